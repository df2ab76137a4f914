#include "experiments/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/support/safe_name.hpp"
#include "core/support/text.hpp"
#include "experiments/analysis/verify/agreement.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/class_report.hpp"
#include "experiments/report/factors.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/model_document.hpp"
#include "experiments/report/score_tables.hpp"
#include "experiments/report/suite_tables.hpp"
#include "experiments/report/verify_tables.hpp"
#include "experiments/results/figure_contents.hpp"
#include "experiments/results/outputs.hpp"
#include "experiments/results/result_folder.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_terminal_problems = 12;
constexpr std::size_t most_terminal_rows = 20;

enum class Shown { in_files, everywhere };

/// One comparison, on its own data sets and metrics.
struct Compared {
    Comparison entry;
    std::string label;  ///< in the names of its files
    SuiteResults part;
    ScoreBoard board;
    Analysis analysis;

    Compared(const SuiteResults& suite, Comparison comparison, std::size_t number)
        : entry(std::move(comparison)),
          label(entry.name.empty() ? std::to_string(number) : entry.name),
          part(part_for(entry, suite)),
          board(score_board(part)) {
        const std::vector<std::string> names = method_names(suite);
        const auto position = [&](const std::string& name) { return position_of(name, names).value(); };
        analysis = analyse(board, position(entry.control), mapped(entry.against, position), entry.test);
    }

    [[nodiscard]] bool has_marks() const { return entry.test.is_on_folds(); }
    /// Whether the test that goes with its scores is that on the average ranks.
    [[nodiscard]] bool by_ranks() const {
        return entry.test.kind == TestKind::bonferroni_dunn && !analysis.rankings.empty();
    }
    [[nodiscard]] std::string titled(const std::string& text) const {
        return entry.title.empty() ? text : entry.title + (entry.title.ends_with('.') ? " " : ". ") + text;
    }
};

std::vector<Compared> suite_comparisons(const SuiteResults& suite) {
    std::vector<Compared> all;
    all.reserve(suite.comparisons.size());
    for (const Comparison& comparison : suite.comparisons)
        all.emplace_back(suite, comparison, all.size() + 1);
    if (all.empty()) all.emplace_back(suite, Comparison{.control = suite.methods.front().name}, 1);
    return all;
}

/// The data sets under one handicap, which for most suites is all of them.
struct Condition {
    std::string title;  ///< empty, or a sentence and a blank
    SuiteResults part;
    ScoreBoard board = score_board(part);
};

std::vector<Condition> suite_conditions(const SuiteResults& suite) {
    return sets_by_handicap(suite).map([&](const std::string& label, const std::vector<std::string>& names) {
        return Condition{label.empty() ? "" : "With " + label + ". ", part_for({.datasets = names}, suite)};
    });
}

doc::LatexNames latex_names(const SuiteResults& suite) {
    doc::LatexNames names;
    for (const MethodRecord& method : suite.methods) {
        if (!method.latex.empty()) names[method.entry_name()] = method.latex;
    }
    if (names.empty()) return names;
    for (const MethodRecord& method : suite.methods) names.try_emplace(method.entry_name());
    return names;
}

Shown shown_if_short(const doc::Table& table) {
    std::size_t rows = 0;
    for (const doc::Panel& panel : table.panels) rows += panel.rows.size();
    return rows <= most_terminal_rows ? Shown::everywhere : Shown::in_files;
}

/// Builds the whole report and, from the same blocks, the terminal's. A page is read from its top and
/// a terminal from its end, so that is where each has the summary.
class ReportBuilder {
public:
    explicit ReportBuilder(const SuiteResults& suite)
        : suite_(suite),
          board_(score_board(suite)),
          conditions_(suite_conditions(suite)),
          comparisons_(suite_comparisons(suite)),
          verification_(verify(suite, published_sources().front())),
          problems_(unit_problems(suite)) {
        whole.title = terminal.title = suite.name;
        whole.latex_names = latex_names(suite);
        if (!suite.description.empty()) add(doc::Paragraph{suite.description}, Shown::everywhere);
        extend(whole.blocks, verdicts_of_one_table());
        add(doc::Heading{"Summary"});
        add(summary());
        add_scores();
        add_factors();
        if (!problems_.empty()) add_section("Failures and warnings", {doc::List{problems_}});
        add_requested_figures();
        for (const Compared& compared : comparisons_) add_statistics(compared);
        add_classes();
        add_dimensions_and_time();
        if (repeats_paper()) add_section("Against the paper", verification_blocks(verification_));
        add_agreement();
        add_section("Provenance", provenance(suite));
        end_terminal();
    }

    doc::Document whole;
    doc::Document terminal;

private:
    void add(doc::Block block, Shown shown = Shown::in_files) {
        if (auto* table = std::get_if<doc::Table>(&block)) {
            table->number = ++tables_;
            if (!table->name.empty()) table->name = unique_name(table->name, table_names_);
        }
        if (shown == Shown::everywhere) terminal.blocks.push_back(block);
        whole.blocks.push_back(std::move(block));
    }

    /// Names a comparison's table KIND-LABEL, and starts its caption with the title.
    void add(const Compared& compared, const std::string& kind, doc::Block block,
             Shown shown = Shown::in_files) {
        if (auto* table = std::get_if<doc::Table>(&block)) table->caption = compared.titled(table->caption);
        add(named(std::move(block), kind + "-" + compared.label), shown);
    }

    static std::string unique_name(const std::string& wanted, std::set<std::string>& taken) {
        std::string name = safe_name(wanted);
        for (int copy = 2; !taken.insert(name).second; ++copy)
            name = fmt::format("{}-{}", safe_name(wanted), copy);
        return name;
    }

    void add_section(std::string heading, std::vector<doc::Block> blocks) {
        add(doc::Heading{std::move(heading)});
        for (doc::Block& block : blocks) add(std::move(block));
    }

    void add_figure(doc::Figure figure, const std::string& name) {
        figure.file = "figures/" + unique_name(name, figure_names_) + ".svg";
        add(std::move(figure));
    }

    /// With other folds, a comparison with published results would mislead; `verify` still makes it, and says
    /// so.
    [[nodiscard]] bool repeats_paper() const {
        return !verification_.means.empty() && verification_.other_protocol.empty();
    }

    /// With one table, the first question is which of its targets can be predicted at all.
    [[nodiscard]] std::vector<doc::Block> verdicts_of_one_table() const {
        const TallyRecord* best = suite_.datasets.size() == 1 ? best_tallies(suite_, board_, 0) : nullptr;
        if (best == nullptr) return {};
        return {doc::Heading{"Targets"}, target_verdicts(suite_, *best)};
    }

    [[nodiscard]] doc::List summary() const {
        doc::List list;
        for (const Condition& each : conditions_) {
            for (const std::string& sentence : plain_summary(each.board, board_.all_methods()))
                list.items.push_back(each.title + sentence);
        }
        for (const Compared& each : comparisons_) {
            for (const std::string& sentence : control_summary(each.board, each.analysis))
                list.items.push_back(each.titled(sentence));
        }
        if (repeats_paper()) list.items.push_back(verification_sentence(verification_));
        const auto [planned, failed, missing] = count_units(suite_);
        const auto warned = std::ranges::count_if(
            suite_.units, [](const UnitResult& unit) { return !unit.warnings.empty(); });
        std::vector<std::string> troubles;
        if (failed > 0) troubles.push_back(fmt::format("{} failed", failed));
        if (missing > 0) troubles.push_back(fmt::format("{} missing", missing));
        if (warned > 0) troubles.push_back(fmt::format("{} with a warning", warned));
        const std::size_t quoted = board_.quoted.size();
        std::vector<std::string> warned_sets;
        for (const DatasetRecord& dataset : suite_.datasets) {
            if (!dataset.warnings.empty()) warned_sets.push_back(dataset.name);
        }
        if (troubles.empty())
            troubles.emplace_back(warned_sets.empty() ? "all done without a warning" : "all done");
        list.items.push_back(fmt::format(
            "{}{} on {}: {} (a method on a fold), {}.", counted(suite_.methods.size() - quoted, "method"),
            quoted > 0 ? fmt::format(" and {} quoted ({})", quoted, quoted_mark) : "",
            counted(suite_.datasets.size(), "data set"), counted(planned, "unit"), listed(troubles)));
        if (!warned_sets.empty())
            list.items.push_back("Reading " + listed(warned_sets) +
                                 " gave warnings, which the report lists under Provenance.");
        return list;
    }

    static doc::Table with_reading_notes(doc::Table table, const SuiteResults& suite,
                                         const std::vector<std::size_t>& methods) {
        extend(table.notes, reading_notes(suite, methods));
        return table;
    }

    void add_comparison(const Compared& compared) {
        const auto& [entry, label, part, board, analysis] = compared;
        const std::vector<std::size_t> methods = analysis.methods();
        doc::Table scores =
            compared.has_marks() ? marked_score_table(board, analysis) : score_table(board, methods);
        add(compared, "scores", with_reading_notes(std::move(scores), part, methods), Shown::everywhere);
        if (compared.by_ranks()) {
            add_rankings(compared, Shown::everywhere);
        } else if (!analysis.against.empty() && !compared.has_marks()) {
            add(compared, "wilcoxon", wilcoxon_table(board, analysis), Shown::everywhere);
            if (!analysis.has_enough_sets() && analysis.has_t_tests())
                add(compared, "t-test", t_test_table(board, analysis), Shown::everywhere);
        }
        if (const std::optional<doc::Table> seeds = seeds_table(part, methods))
            add(compared, "seeds", *seeds, shown_if_short(*seeds));
    }

    /// The paper's Tables 1 to 5: the data, then each comparison's scores and test.
    void add_scores() {
        add(doc::Heading{"Scores"});
        add(doc::named(dataset_table(suite_), "datasets"), Shown::everywhere);
        std::vector<std::size_t> others = board_.all_methods();
        for (const Compared& compared : comparisons_) {
            add_comparison(compared);
            for (const std::size_t method : compared.analysis.methods()) std::erase(others, method);
        }
        for (const auto& [title, part, board] : conditions_) {
            if (others.empty()) break;
            doc::Table scores = with_reading_notes(score_table(board, others), part, others);
            scores.caption.insert(0, title);
            add(doc::named(std::move(scores), "other-scores"), Shown::everywhere);
            if (const std::optional<doc::Table> seeds = seeds_table(part, others))
                add(doc::named(*seeds, "other-seeds"));
        }
        if (suite_.datasets.size() == 1) add_accuracy();
        if (const std::optional<doc::Table> tuning = tuning_table(suite_))
            add(doc::named(*tuning, "tuning"), shown_if_short(*tuning));
    }

    void add_factors() {
        const std::optional<Factors> factors = factors_of(suite_);
        if (!factors) return;
        add(doc::Heading{"Methods by learners"});
        for (const auto& [title, part, board] : conditions_) {
            for (doc::Block& block : factor_blocks(board, *factors)) {
                if (auto* table = std::get_if<doc::Table>(&block)) {
                    table->caption.insert(0, title);
                    add(std::move(block), Shown::everywhere);
                } else {
                    doc::Figure figure = std::get<doc::Figure>(std::move(block));
                    figure.caption.insert(0, title);
                    add_figure(figure, figure.file);
                }
            }
        }
    }

    void add_accuracy() {
        const doc::Table accuracy = accuracy_table(suite_, main_methods(suite_));
        add(doc::named(accuracy, "dimensions"),
            suite_.datasets.size() == 1 ? shown_if_short(accuracy) : Shown::in_files);
    }

    void add_requested_figures() {
        if (!suite_.figures.empty()) add(doc::Heading{"Figures"});
        for (const FigureRequest& request : suite_.figures) {
            if (!request.is_curve()) {
                for (const std::size_t dataset : figure_datasets(suite_, request))
                    add_model_figure(request, dataset);
            } else if (std::optional<doc::Figure> curve = curve_figure(suite_, board_, request)) {
                add_figure(std::move(*curve), request.type == FigureType::curve
                                                  ? "curve-" + lower_case(request.parameter)
                                                  : "features-kept");
            } else {
                add(doc::Paragraph{"A curve is not drawn, as none of its points has a value."},
                    Shown::everywhere);
            }
        }
    }

    void add_model_figure(const FigureRequest& request, std::size_t dataset) {
        const std::size_t method = figure_methods(suite_, request).at(0);
        const std::string subject = board_.methods[method] + " on " + board_.datasets[dataset];
        const std::string& type = name_of(request.type, figure_types);
        const auto model = std::ranges::find_if(suite_.models, [&](const ModelRecord& each) {
            return each.dataset == dataset && each.method == method;
        });
        const auto draw = request.type == FigureType::weights    ? weights_figure
                          : request.type == FigureType::features ? features_figure
                                                                 : correlations_figure;
        std::optional<doc::Figure> figure =
            model == suite_.models.end() ? std::nullopt : draw(model->summary, subject);
        if (!figure) {
            const std::string_view why =
                model == suite_.models.end() ? "no model of the first fold is stored" : "its model has none";
            return add(doc::Paragraph{fmt::format("The {} of {} are not drawn: {}.", type, subject, why)},
                       Shown::everywhere);
        }
        figure->caption += " The model is the first fold's.";
        const std::string name = type + "-" + board_.methods[method] + "-" + board_.datasets[dataset];
        add_figure(std::move(*figure), name);
        if (request.type == FigureType::features)
            add(doc::named(features_table(model->summary, subject), name));
    }

    void add_statistics(const Compared& compared) {
        const auto& [entry, label, part, board, analysis] = compared;
        if (board.datasets.size() < 2 || analysis.against.empty()) return;
        add(doc::Heading{"More tests: " + (entry.title.empty()
                                               ? board.methods[analysis.control] + " against " +
                                                     listed(names_at(board.methods, analysis.against), 2)
                                               : entry.title)});
        const bool enough = analysis.has_enough_sets();
        const bool has_other_test = compared.has_marks() || compared.by_ranks();
        if (enough && has_other_test) add(compared, "wilcoxon", wilcoxon_table(board, analysis));
        if (enough && analysis.against.size() > 1) add(compared, "holm", holm_table(board, analysis));
        if (analysis.has_t_tests()) {
            if (enough || has_other_test) add(compared, "t-test", t_test_table(board, analysis));
            add(compared, "p-values", t_test_details(board, analysis));
        }
        if (!compared.by_ranks()) add_rankings(compared, Shown::in_files);
    }

    void add_rankings(const Compared& compared, Shown shown) {
        const auto& [entry, label, part, board, analysis] = compared;
        for (const Ranking& ranking : analysis.rankings) {
            const std::string name = "ranks-" + label + scope_suffix(ranking.scope);
            doc::Table ranks = rank_table(board, analysis, ranking);
            ranks.caption = compared.titled(ranks.caption);
            add(doc::named(std::move(ranks), name), shown);
            for (auto& [metric, figure] : rank_figures(board, analysis, ranking))
                add_figure(std::move(figure), fmt::format("{}-{}", name, metric));
        }
    }

    void add_classes() {
        for (std::size_t dataset = 0; dataset < suite_.datasets.size(); ++dataset) {
            const TallyRecord* best = best_tallies(suite_, board_, dataset);
            if (best == nullptr) continue;
            const std::string& name = board_.datasets[dataset];
            if (suite_.datasets.size() == 1) {
                add(doc::Heading{"Classes"});
            } else {
                add_section("Targets and classes of " + name, {target_verdicts(suite_, *best)});
            }
            add(doc::named(class_table(suite_, *best), "classes-" + name));
            for (auto& [file, figure] : class_figures(suite_, *best)) add_figure(std::move(figure), file);
        }
    }

    void add_dimensions_and_time() {
        if (suite_.datasets.size() > 1) {
            add(doc::Heading{"Dimensions"});
            add_accuracy();
            if (const std::optional<doc::Table> recall = recall_table(suite_))
                add(doc::named(*recall, "recall"));
        }
        const std::vector<std::size_t> methods = main_methods(suite_);
        add_section("Time", {doc::named(timing_table(suite_, methods, TimeDetail::parts), "time")});
        if (std::optional<doc::Figure> figure = time_figure(suite_, board_, methods))
            add_figure(std::move(*figure), "time");
        for (const Compared& compared : comparisons_) {
            const std::vector<std::size_t> timed = compared.board.measured(compared.analysis.methods());
            if (compared.entry.name.empty() || timed.empty()) continue;
            add(compared, "time", timing_table(compared.part, timed, TimeDetail::total));
            if (std::optional<doc::Figure> figure = time_figure(compared.part, compared.board, timed))
                add_figure(std::move(*figure), "time-" + compared.label);
        }
    }

    /// The SFAM paper has its own section, and figures that are only a rough guide get none.
    void add_agreement() {
        std::vector<MethodAgreement> rows = measure_agreement(std::span(&suite_, 1));
        std::erase_if(rows,
                      [&](const MethodAgreement& row) { return row.source == verification_.source->name; });
        if (std::ranges::any_of(rows, [](const MethodAgreement& row) { return !row.rough; }))
            add_section("Against later papers", {doc::named(agreement_table(rows), "agreement")});
    }

    void end_terminal() {
        if (!problems_.empty()) {
            doc::List list{problems_};
            if (problems_.size() > most_terminal_problems) {
                list.items.resize(most_terminal_problems);
                list.items.push_back(
                    fmt::format("tables.txt lists {} more.", problems_.size() - most_terminal_problems));
            }
            terminal.blocks.insert(terminal.blocks.end(), {doc::Heading{"Failures and warnings"}, list});
        }
        terminal.blocks.insert(terminal.blocks.end(), {doc::Heading{"Summary"}, summary()});
        extend(terminal.blocks, verdicts_of_one_table());
    }

    const SuiteResults& suite_;
    ScoreBoard board_;
    std::vector<Condition> conditions_;
    std::vector<Compared> comparisons_;
    Verification verification_;
    std::vector<std::string> problems_;
    std::size_t tables_ = 0;
    std::set<std::string> table_names_;
    std::set<std::string> figure_names_;
};

}  // namespace

void write_document(const doc::Document& document, const std::filesystem::path& folder) {
    OutputFolder output(folder);
    for (const doc::Block& block : document.blocks) {
        if (const auto* figure = std::get_if<doc::Figure>(&block)) {
            output.add(figure->file, figure->svg);
            output.add(std::filesystem::path(figure->file).replace_extension("pdf"),
                       svg::to_pdf(figure->svg));
        } else if (const auto* table = std::get_if<doc::Table>(&block);
                   table != nullptr && !table->name.empty()) {
            output.add("tables/" + table->name + ".tex",
                       "% Written by mdcbench, which replaces this file. It needs the packages booktabs and "
                       "graphicx.\n" +
                           doc::to_latex(*table, document.latex_names));
        }
    }
    output.add("tables.txt", doc::to_text(document));
    output.add("tables.md", doc::to_markdown(document));
    output.add("tables.tex", doc::to_latex(document));
    output.add("report.html", doc::to_html(document));
    // A paper must not go on showing a table or figure that the suite no longer has.
    output.commit({"tables/*.tex", "figures/*.svg", "figures/*.pdf"});
}

doc::Document report_document(const SuiteResults& suite) {
    return ReportBuilder(suite).whole;
}

std::string write_report(const std::filesystem::path& folder, doc::Document* whole) {
    const SuiteResults suite = read_results(folder);
    const ReportBuilder report(suite);
    write_document(report.whole, folder);
    if (whole != nullptr) *whole = report.whole;
    return doc::to_text(report.terminal);
}

}  // namespace mdcbench
