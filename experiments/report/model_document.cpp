#include "experiments/report/model_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/model/predictions.hpp"
#include "core/support/lists.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

/// A column of a weight matrix, by the entry that is largest in size among one target's classes.
struct Influence {
    std::size_t block = 0;
    std::size_t column = 0;
    std::size_t row = 0;
    double weight = 0;
    bool shared = false;  ///< all classes have this weight, as with the importances of trees
};

/// Adds the columns that any of `rows` uses. Of two opposite weights, it names the class that gains.
void add_influences(const Matrix<double>& weights, const std::vector<std::size_t>& rows, std::size_t block,
                    std::vector<Influence>& influences) {
    constexpr double same_size = 1 + 1e-3;
    const auto strength = [](double weight) { return weight > 0 ? weight * same_size : -weight; };
    for (std::size_t column = 0; column < weights.cols(); ++column) {
        Influence best{block, column};
        for (const std::size_t row : rows) {
            if (strength(weights(row, column)) > strength(best.weight))
                best = {block, column, row, weights(row, column)};
        }
        best.shared = rows.size() > 1 && std::ranges::all_of(rows, [&](std::size_t row) {
                          return weights(row, column) == best.weight;
                      });
        if (best.weight != 0) influences.push_back(best);
    }
}

void keep_strongest(std::vector<Influence>& influences, std::size_t top) {
    std::ranges::stable_sort(influences, std::greater(),
                             [](const Influence& one) { return std::abs(one.weight); });
    influences.resize(std::min(top, influences.size()));
}

/// The tables of one target.
class TargetTables {
public:
    TargetTables(const TrainedModel& trained, const Explanation& explanation, std::size_t target,
                 std::size_t top)
        : targets_(trained.targets), explanation_(explanation), name_(targets_[target].name), top_(top) {
        for (std::size_t row = 0; row < explanation.classes.size(); ++row) {
            if (explanation.classes[row].dimension == target) rows_.push_back(row);
        }
    }

    [[nodiscard]] doc::Block original(const std::vector<std::string>& feature_names) const {
        std::vector<Influence> influences;
        add_influences(explanation_.feature_weights, rows_, 0, influences);
        if (influences.empty()) return doc::Paragraph{"No original feature has a weight."};
        const std::string caption = fmt::format("Strongest original features for {} ({} of {} are used)",
                                                name_, influences.size(), feature_names.size());
        keep_strongest(influences, top_);
        doc::Panel panel{.columns = {{"feature"}, {"for class"}, {"weight", doc::Align::right}}};
        for (const Influence& one : influences)
            panel.rows.push_back({{feature_names[one.column]}, class_cell(one), weight_cell(one)});
        return doc::Table{caption, {panel}};
    }

    [[nodiscard]] doc::Block augmented() const {
        std::vector<Influence> influences;
        for (std::size_t block = 0; block < explanation_.blocks.size(); ++block)
            add_influences(explanation_.blocks[block].weights, rows_, block, influences);
        if (influences.empty()) return doc::Paragraph{"No augmented feature was selected."};
        const std::string caption =
            fmt::format("Strongest augmented features for {} ({} of {} are selected)", name_,
                        influences.size(), explanation_.blocks.size() * explanation_.classes.size());
        const std::string note = sources(influences);
        keep_strongest(influences, top_);
        doc::Panel panel{.columns = {{"augmenter"},
                                     {"from target"},
                                     {"from class"},
                                     {"for class"},
                                     {"weight", doc::Align::right}}};
        for (const Influence& one : influences) {
            panel.rows.push_back({{explanation_.blocks[one.block].name},
                                  {targets_[explanation_.classes[one.column].dimension].name},
                                  {class_name(one.column)},
                                  class_cell(one),
                                  weight_cell(one)});
        }
        return doc::Table{caption, {panel}, {note}};
    }

private:
    [[nodiscard]] const std::string& class_name(std::size_t row) const {
        const ClassRef& of = explanation_.classes[row];
        return targets_[of.dimension].classes[of.class_id];
    }

    [[nodiscard]] doc::Cell class_cell(const Influence& one) const {
        return {one.shared ? "(all)" : class_name(one.row)};
    }

    [[nodiscard]] static doc::Cell weight_cell(const Influence& one) {
        return {fmt::format("{:.4f}", one.weight)};
    }

    [[nodiscard]] std::string sources(const std::vector<Influence>& selected) const {
        std::vector<std::size_t> counts(targets_.size());
        for (const Influence& one : selected) ++counts[explanation_.classes[one.column].dimension];
        std::vector<std::string> parts;
        for (std::size_t j = 0; j < counts.size(); ++j) {
            if (counts[j] > 0) parts.push_back(fmt::format("{} from {}", counts[j], targets_[j].name));
        }
        return fmt::format("Selected: {}.", join(parts, ", "));
    }

    const std::vector<DimensionRecord>& targets_;
    const Explanation& explanation_;
    std::string name_;
    std::size_t top_;
    std::vector<std::size_t> rows_;
};

std::string model_subject(const TrainedModel& trained) {
    return fmt::format("{} on {}", trained.settings.entry().name, trained.training.dataset);
}

doc::List model_facts(const TrainedModel& trained) {
    const TrainingRecord& training = trained.training;
    const MethodEntry& method = trained.settings.entry();
    doc::List facts{{fmt::format("Trained by mdcbench {} on {} rows with seed {}.", training.program_version,
                                 training.rows, training.seed),
                     fmt::format("Features: {}, encoded as {} columns.", trained.encoding.features().size(),
                                 trained.encoding.cols()),
                     fmt::format("The scores are {}.", score_meaning(trained.settings.scores()))}};
    facts.items.push_back("Parameters: " + join(trained.settings.to_text(), " "));
    if (!method.note.empty()) facts.items.push_back("Note: " + method.note + ".");
    for (const std::string& warning : worded(training.warnings))
        facts.items.push_back("Warning from training: " + warning);
    return facts;
}

}  // namespace

doc::Document model_document(const TrainedModel& trained, std::size_t top) {
    const Explanation explanation = trained.model->explain();
    const std::vector<std::string> feature_names = trained.encoding.column_names();
    doc::Document document{model_subject(trained),
                           {doc::Paragraph{explanation.summary}, model_facts(trained)}};
    if (!explanation.feature_weights.empty() || !explanation.blocks.empty()) {
        document.blocks.emplace_back(doc::Paragraph{
            "Each feature is listed with the class on which it weighs most. Weights apply to the encoded "
            "columns: numbers scaled to [0, 1], and a 0 or 1 per category."});
    }
    for (std::size_t j = 0; j < trained.targets.size(); ++j) {
        document.blocks.emplace_back(doc::Heading{trained.targets[j].name});
        document.blocks.emplace_back(doc::Paragraph{"Classes: " + join(trained.targets[j].classes, ", ")});
        const TargetTables tables(trained, explanation, j, top);
        if (!explanation.feature_weights.empty()) document.blocks.push_back(tables.original(feature_names));
        if (!explanation.blocks.empty()) document.blocks.push_back(tables.augmented());
    }
    return document;
}

std::optional<doc::Table> abstention_table(const TrainedModel& trained) {
    constexpr std::array errors{0.01, 0.02, 0.05, 0.1, 0.2, 0.3};
    constexpr std::size_t most_targets = 20;
    if (!trained.decider) return std::nullopt;
    const Decider& decider = *trained.decider;
    std::vector<std::string> targets = mapped(trained.targets, &DimensionRecord::name);
    doc::Table table{.caption =
                         "Share of held-out rows answered at each greatest error (predict --max-error)"};
    if (targets.size() > most_targets) {
        table.notes.push_back(
            fmt::format("These are the first {} of {} targets.", most_targets, targets.size()));
        targets.resize(most_targets);
    }
    table.panels.push_back(doc::Panel::grid(
        "", "target", targets, mapped(errors, [](double error) { return fmt::format("{}", error); }),
        [&](std::size_t j, std::size_t at) {
            return doc::Cell{fmt::format("{:.0f}%", 100 * decider.share_answered(j, errors[at]))};
        },
        doc::Align::right));
    return table;
}

std::vector<doc::Figure> model_heat_maps(const TrainedModel& trained) {
    const ModelSummary summary =
        summarise(trained.model->explain(), trained.targets, trained.encoding.column_names());
    const std::string subject = model_subject(trained);
    std::vector<doc::Figure> figures;
    const auto add = [&](std::optional<doc::Figure> figure, const char* file) {
        if (figure) figures.emplace_back(std::move(*figure)).file = file;
    };
    add(weights_figure(summary, subject), "weights.svg");
    add(features_figure(summary, subject), "features.svg");
    add(correlations_figure(summary, subject), "correlations.svg");
    return figures;
}

}  // namespace mdcbench
