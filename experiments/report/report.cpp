#include "experiments/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/support/files.hpp"
#include "core/support/safe_name.hpp"
#include "experiments/analysis/verify/agreement.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/model_figures.hpp"
#include "experiments/report/score_tables.hpp"
#include "experiments/report/suite_tables.hpp"
#include "experiments/results/figure_contents.hpp"
#include "experiments/results/result_folder.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_terminal_problems = 12;
constexpr std::size_t most_terminal_rows = 20;

enum class Shown { in_files, everywhere };

std::vector<Analysis> suite_analyses(const SuiteResults& suite, const ScoreBoard& board) {
    if (suite.comparisons.empty()) return {analyse(board, 0)};
    const std::vector<std::string> names = method_names(suite);
    std::vector<Analysis> analyses;
    for (const Comparison& comparison : suite.comparisons) {
        std::vector<std::size_t> against;
        against.reserve(comparison.against.size());
        for (const std::string& name : comparison.against)
            against.push_back(position_of(name, names).value());
        analyses.push_back(analyse(board, position_of(comparison.control, names).value(), against));
    }
    return analyses;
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
          analyses_(suite_analyses(suite, board_)),
          verification_(verify(suite, published_sources().front())),
          problems_(unit_problems(suite)) {
        whole.title = terminal.title = suite.name;
        if (!suite.description.empty()) add(doc::Paragraph{suite.description}, Shown::everywhere);
        add(doc::Heading{"Summary"});
        add(summary());
        add_scores();
        add_problems();
        add_requested_figures();
        add_statistics();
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
        if (auto* table = std::get_if<doc::Table>(&block)) table->number = ++tables_;
        if (shown == Shown::everywhere) terminal.blocks.push_back(block);
        whole.blocks.push_back(std::move(block));
    }

    void add_section(std::string heading, std::vector<doc::Block> blocks) {
        add(doc::Heading{std::move(heading)});
        for (doc::Block& block : blocks) add(std::move(block));
    }

    void add_figure(doc::Figure figure, const std::string& name) {
        const std::string stem = "figures/" + safe_name(name);
        figure.file = stem + ".svg";
        for (int copy = 2; !figure_files_.insert(figure.file).second; ++copy)
            figure.file = fmt::format("{}-{}.svg", stem, copy);
        add(std::move(figure));
    }

    /// With other folds, a comparison with print would mislead; `verify` still makes it, and says so.
    [[nodiscard]] bool repeats_paper() const {
        return !verification_.means.empty() && verification_.other_protocol.empty();
    }

    [[nodiscard]] doc::List summary() const {
        doc::List list{plain_summary(board_, board_.all_methods(), analyses_)};
        if (repeats_paper()) list.items.push_back(verification_sentence(verification_));
        const auto [planned, failed, missing, warned] = count_units(suite_);
        std::vector<std::string> troubles;
        if (failed > 0) troubles.push_back(fmt::format("{} failed", failed));
        if (missing > 0) troubles.push_back(fmt::format("{} missing", missing));
        if (warned > 0) troubles.push_back(fmt::format("{} with a warning", warned));
        const std::size_t quoted = board_.quoted.size();
        list.items.push_back(fmt::format(
            "{}{} on {}: {} (a method on a fold), {}.", counted(suite_.methods.size() - quoted, "method"),
            quoted > 0 ? fmt::format(" and {} quoted ({})", quoted, quoted_mark) : "",
            counted(suite_.datasets.size(), "data set"), counted(planned, "unit"),
            troubles.empty() ? "all done without a warning" : listed(troubles)));
        return list;
    }

    void add_score_table(const std::vector<std::size_t>& methods) {
        doc::Table table = score_table(board_, methods);
        for (std::string& note : reading_notes(suite_, methods)) table.notes.push_back(std::move(note));
        add(std::move(table), Shown::everywhere);
    }

    /// The paper's Tables 1 to 5: the data, then each comparison's scores and test.
    void add_scores() {
        add(doc::Heading{"Scores"});
        add(dataset_table(suite_), Shown::everywhere);
        std::vector<std::size_t> uncompared = board_.all_methods();
        for (const Analysis& analysis : analyses_) {
            add_score_table(analysis.methods());
            for (const std::size_t method : analysis.methods()) std::erase(uncompared, method);
            if (analysis.against.empty()) continue;
            add(wilcoxon_table(board_, analysis), Shown::everywhere);
            if (!analysis.has_enough_sets() && analysis.has_t_tests())
                add(t_test_table(board_, analysis), Shown::everywhere);
        }
        if (!uncompared.empty()) add_score_table(uncompared);
        if (suite_.datasets.size() == 1) add_accuracy();
        if (const std::optional<doc::Table> tuning = tuning_table(suite_))
            add(*tuning, shown_if_short(*tuning));
    }

    void add_accuracy() {
        const doc::Table accuracy = accuracy_table(suite_);
        add(accuracy, suite_.datasets.size() == 1 ? shown_if_short(accuracy) : Shown::in_files);
    }

    void add_problems() {
        if (!problems_.empty()) add_section("Failures and warnings", {doc::List{problems_}});
    }

    void add_requested_figures() {
        if (!suite_.figures.empty()) add(doc::Heading{"Figures"});
        for (const FigureRequest& request : suite_.figures) {
            if (!request.is_curve()) {
                for (const std::size_t dataset : figure_datasets(suite_, request))
                    add_model_figure(request, dataset);
            } else if (std::optional<doc::Figure> curve = curve_figure(suite_, board_, request)) {
                add_figure(std::move(*curve), request.type == FigureType::curve ? "curve-" + request.parameter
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
        const std::string& type = figure_type_name(request.type);
        const auto model = std::find_if(
            suite_.models.begin(), suite_.models.end(),
            [&](const ModelRecord& each) { return each.dataset == dataset && each.method == method; });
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
        add_figure(std::move(*figure), type + "-" + board_.methods[method] + "-" + board_.datasets[dataset]);
        if (request.type == FigureType::features) add(features_table(model->summary, subject));
    }

    void add_statistics() {
        if (board_.datasets.size() < 2) return;
        for (std::size_t index = 0; index < analyses_.size(); ++index) {
            const Analysis& analysis = analyses_[index];
            if (analysis.against.empty()) continue;
            add(doc::Heading{"More tests: " + board_.methods[analysis.control] + " against " +
                             listed(names_at(board_.methods, analysis.against), 2)});
            if (analysis.has_enough_sets() && analysis.against.size() > 1) add(holm_table(board_, analysis));
            if (analysis.has_enough_sets() && analysis.has_t_tests()) add(t_test_table(board_, analysis));
            if (analysis.has_t_tests()) add(t_test_details(board_, analysis));
            for (const Ranking& ranking : analysis.rankings) {
                add(rank_table(board_, analysis, ranking));
                for (auto& [name, figure] : rank_figures(board_, analysis, ranking))
                    add_figure(std::move(figure), fmt::format("ranks-{}-{}", index + 1, name));
            }
        }
    }

    void add_dimensions_and_time() {
        if (suite_.datasets.size() > 1) {
            add(doc::Heading{"Dimensions"});
            add_accuracy();
        }
        add_section("Time", {timing_table(suite_)});
        if (std::optional<doc::Figure> figure = time_figure(suite_, board_))
            add_figure(std::move(*figure), "time");
    }

    /// The SFAM paper has its own section, and a rough guide alone is not worth one.
    void add_agreement() {
        std::vector<MethodAgreement> rows = measure_agreement(std::span(&suite_, 1));
        std::erase_if(rows,
                      [&](const MethodAgreement& row) { return row.source == verification_.source->name; });
        if (std::any_of(rows.begin(), rows.end(), [](const MethodAgreement& row) { return !row.rough; }))
            add_section("Against later papers", {agreement_table(rows)});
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
    }

    const SuiteResults& suite_;
    ScoreBoard board_;
    std::vector<Analysis> analyses_;
    Verification verification_;
    std::vector<std::string> problems_;
    std::size_t tables_ = 0;
    std::set<std::string> figure_files_;
};

/// Removes the figures that the folder's last report linked and the new one does not. Others stay.
void remove_stale_figures(const std::filesystem::path& folder, const std::string& markdown) {
    if (!std::filesystem::is_regular_file(folder / "tables.md") ||
        !std::filesystem::is_directory(folder / "figures"))
        return;
    const std::string old_markdown = read_file(folder / "tables.md");
    for (const auto& entry : std::filesystem::directory_iterator(folder / "figures")) {
        const std::string link = "![Figure](figures/" + entry.path().filename().string() + ")";
        if (old_markdown.find(link) != std::string::npos && markdown.find(link) == std::string::npos)
            std::filesystem::remove(entry);
    }
}

}  // namespace

void write_document(const doc::Document& document, const std::filesystem::path& folder) {
    const std::string markdown = doc::to_markdown(document);
    remove_stale_figures(folder, markdown);
    for (const doc::Block& block : document.blocks) {
        if (const auto* figure = std::get_if<doc::Figure>(&block))
            write_file(folder / figure->file, figure->svg);
    }
    write_file(folder / "tables.txt", doc::to_text(document));
    write_file(folder / "tables.md", markdown);
    write_file(folder / "tables.tex", doc::to_latex(document));
    write_file(folder / "report.html", doc::to_html(document));
}

std::string write_report(const std::filesystem::path& folder) {
    const SuiteResults suite = read_results(folder);
    const ReportBuilder report(suite);
    write_document(report.whole, folder);
    return doc::to_text(report.terminal);
}

}  // namespace mdcbench
