#include "experiments/report/report.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <pugixml.hpp>

#include "core/support/files.hpp"
#include "core/support/shell_word.hpp"
#include "experiments/document/drawing/chart.hpp"
#include "experiments/document/drawing/heat_map.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"
#include "experiments/report/suite_tables.hpp"
#include "experiments/results/result_folder.hpp"
#include "tests/report/example_suite.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;
using testing::example_suite;
using testing::has_text;
using testing::varied_suite;

/// A suite's folder, with its report written.
struct Reported {
    testing::TemporaryFolder folder;
    std::string terminal;

    explicit Reported(const SuiteResults& suite) {
        write_results(suite, folder.path());
        terminal = write_report(folder.path());
    }
    [[nodiscard]] std::string file(const std::string& name) const { return read_file(folder.path() / name); }
    /// The terminal's text, with one blank for any run of blanks and line ends.
    [[nodiscard]] std::string words() const {
        std::string text;
        for (const char c : terminal) {
            if (c != ' ' && c != '\n') {
                text += c;
            } else if (!text.ends_with(' ')) {
                text += ' ';
            }
        }
        return text;
    }
};

std::vector<std::string> row_texts(const doc::Row& row) {
    std::vector<std::string> texts;
    for (const doc::Cell& cell : row) texts.push_back(cell.text + (cell.marked ? "*" : ""));
    return texts;
}

using Texts = std::vector<std::string>;

TEST(Wording, PrintsNumbersAsThePaperDoes) {
    EXPECT_EQ(score_text(0.9245), ".925");
    EXPECT_EQ(score_text(0.9996), "1.00");
    EXPECT_EQ(score_text(4.6511), "4.651");
    EXPECT_EQ(score_text(-0.0001), ".000");
    EXPECT_EQ(score_text(-0.25), "-.250");
    EXPECT_EQ(p_text(1.0 / 32), "3.13e-02");
    EXPECT_EQ(p_text(1), "1.00e+00");
    EXPECT_EQ((Texts{seconds_text(0.0042), seconds_text(1.254), seconds_text(99.96)}),
              (Texts{"0.004", "1.25", "100"}));
    EXPECT_EQ(listed({"a", "b", "c", "d"}, 2), "a, b and 2 more");
    EXPECT_EQ(display_width("é±中"), 4U);
    EXPECT_EQ(display_width("✅ก\u0e34"), 3U);
}

TEST(ScoreTable, RanksTheMeansAsPrinted) {
    const std::vector<ScoreCell> cells{ScoreCell::of({0.9, 0.9508}),
                                       ScoreCell::of({0.9246}),
                                       ScoreCell::of({0.93}),
                                       ScoreCell::of({0.5}),
                                       {.state = CellState::failed}};
    EXPECT_EQ(row_texts(ranked_cells(cells, Better::higher)),
              (Texts{".925±.036(2)", ".925(2)", ".930(1)*", ".500(4)", "failed"}));
    EXPECT_EQ(row_texts(ranked_cells(cells, Better::lower)),
              (Texts{".925±.036(2)", ".925(2)", ".930(4)", ".500(1)*", "failed"}));
}

TEST(ScoreTable, AMetricOfTinyValuesGetsMoreDecimals) {
    const auto cells =
        Matrix<ScoreCell>::from_values(1, 2, {ScoreCell::of({0.00012}), ScoreCell::of({0.00034})});
    const ScoreBoard board{{"a"}, {"A", "B"}, {{"error", "Error", "E", Better::lower, cells}}};
    EXPECT_EQ(row_texts(score_table(board, {0, 1}).panels.at(0).rows.at(0)), (Texts{"A", ".00012(1)*"}));
}

TEST(ScoreTable, ManyMethodsAreSplitAndNoneIsLost) {
    Texts methods;
    for (int m = 0; m < 17; ++m) methods.push_back("M" + std::to_string(m));
    SuiteResults suite = example_suite({"a", "b"}, methods);
    suite.metrics.resize(1);
    const ScoreBoard board = score_board(suite);
    Texts shown;
    for (const doc::Panel& panel :
         score_table(board, board.all_methods()).panels_within(doc::terminal_characters)) {
        EXPECT_LE(panel.columns.size(), 7U);
        EXPECT_EQ(panel.rows[1].front().text, "b");
        for (std::size_t c = 1; c < panel.columns.size(); ++c) shown.push_back(panel.columns[c].title);
    }
    EXPECT_EQ(shown, methods);
}

TEST(Report, HasThePapersFiveTables) {
    SuiteResults suite = example_suite({"a", "b", "c", "d", "e", "f"}, {"A", "B", "C", "D"});
    suite.comparisons = {{"A", {"B"}}, {"C", {"A"}}};
    suite.datasets[1].kind = DatasetKind::rebuilt;
    suite.methods[1].note = "A reconstruction";
    const Reported report(suite);
    EXPECT_MENTIONS(report.terminal,
                    "Hamming Score\n"
                    "Data Set  A             B\n"
                    "------------------------------------\n"
                    "a         .900±.010(1)  .800±.010(2)\n");
    for (const std::string part :
         {"b 30 2 3,2 2n, 1x rebuilt 3 random", "Table 3. Wilcoxon", "A against HS EM SEM", "B win[3.13e-02]",
          "Table 5. Wilcoxon", "A loss[3.13e-02]", "Data Set D", "own files: b.", "B: A reconstruction.",
          "A is significantly better than B"}) {
        EXPECT_MENTIONS(report.words(), part);
    }
    EXPECT_MENTIONS(report.file("tables.md"), "| a | **.900±.010(1)** | .800±.010(2) |");
    EXPECT_MENTIONS(report.file("tables.tex"), "a & \\textbf{.900$\\pm$.010(1)} & .800$\\pm$.010(2) \\\\");
    EXPECT_MENTIONS(report.file("report.html"), "<td class=\"marked\">.900±.010(1)</td>");
    EXPECT_MENTIONS(report.file("figures/ranks-2-exact_match.svg"), "C (2.00)");
}

TEST(Report, OneDataSetGetsAccuraciesAndNoRowOfTies) {
    const Reported report(varied_suite({"a"}, {"A", "B"}));
    EXPECT_MENTIONS(report.words(), "Too few data sets");
    EXPECT_MENTIONS(report.words(), "Method colour size");
    EXPECT_MENTIONS(report.words(), "B .750±.010(2) .850±.010(2)");
    EXPECT_FALSE(has_text(report.terminal, "tie["));
}

TEST(Report, NamesFailedAndMissingUnitsWarningsAndChoices) {
    SuiteResults suite = example_suite({"a", "b"}, {"A", "B"});
    suite.units[0].warnings = suite.units[1].warnings = {{.text = "stopped at the cap"}};
    suite.units[0].chosen = suite.units[2].chosen = {{"k", std::size_t{8}}};
    suite.units[4].failure = "exit status 3";
    suite.units.pop_back();
    const Reported report(suite);
    for (const std::string part :
         {"a .900±.010(1) failed", "b .899±.010(1) missing", "Failed: B on a, fold 2: exit status 3",
          "Missing: B on b, fold 3", "Warning: A on a, folds 1-2: stopped at the cap", "a A k=8 2",
          "1 failed, 1 missing and 2 with a warning"}) {
        EXPECT_MENTIONS(report.words(), part);
    }
    EXPECT_MENTIONS(report.file("scores.csv"), "\na,B,2,hamming_score,\n");
}

TEST(Report, ADashHasItsReasonAndThePositiveClassIsStated) {
    SuiteResults suite = example_suite({"a"}, {"A", "B"});
    suite.datasets[0].dimensions = {{"x", {"0", "1"}, 1}, {"y", {"0", "1"}, 1}};
    suite.metrics[2] = find_metric("coverage");
    suite.methods[0].score_kind = ScoreKind::decision;
    suite.units[0].scores.metrics[2].reset();  // undefined on one fold, which is left out
    for (std::size_t u = 3; u < 6; ++u) suite.units[u].scores.metrics[2].reset();
    const Reported report(suite);
    for (const std::string part :
         {".905±.007(1) B .800±.010(2) .800±.010(2) –",
          "Coverage: the metric needs a method that gives scores", "Lower is better for Coverage",
          "positive class is '1' for every label of a"}) {
        EXPECT_MENTIONS(report.words(), part);
    }
}

TEST(Report, ExplainsSkippedAndQuotedCellsInEveryFormat) {
    SuiteResults suite = example_suite({"a", "b", "c", "d", "e", "f", "g", "h"}, {"A", "B", "C"});
    suite.metrics.resize(1);
    for (UnitResult& unit : suite.units) unit.scores.metrics.resize(1);
    testing::skip(suite, 1, 7, "too slow");
    Quotation quotation{"Queue", "A paper"};
    for (const std::string set : {"a", "b", "c", "d", "e", "f"})
        quotation.cells.push_back({set, "hamming_score", 0.85, 0.02, set == "b" ? "other folds" : ""});
    suite.methods.push_back({.name = "Q", .quoted = quotation});
    const Reported report(suite);
    for (const std::string part :
         {"a .900±.010(1) .800±.010(3) .700±.010(4) .850±.020†(2)", ".850±.020‡(2)",
          "h .893±.010(1) – .679±.010(2) –", "‡ On b: quoted, but measured on other folds.",
          "Against B, it covers 7 of the 8 data sets (all but h).", "Q† win[3.13e-02]",
          "Among 2 methods on 8 data sets", "3 methods and 1 quoted (†) on 8 data sets: 69 units",
          "all done without a warning"}) {
        EXPECT_MENTIONS(report.words(), part);
    }
    for (const std::string file : {"tables.txt", "tables.md", "tables.tex", "report.html"}) {
        EXPECT_MENTIONS(report.file(file), "A dash for B on h: too slow.");
        EXPECT_MENTIONS(report.file(file), "Q (there Queue): quoted from A paper.");
        EXPECT_FALSE(has_text(report.file(file), "missing")) << file;
    }
    EXPECT_MENTIONS(report.file("tables.tex"), ".850$\\pm$.020\\dag{}(2)");
    EXPECT_MENTIONS(report.file("tables.md"), "| Q† | – |");  // no test across folds
    EXPECT_MENTIONS(report.file("figures/ranks-1-hamming_score.svg"), "(all but g and h)");
    EXPECT_MENTIONS(report.file("figures/ranks-1-measured-hamming_score.svg"), "Leaves out Q†.");
    EXPECT_MENTIONS(report.file("figures/ranks-1-all-sets-hamming_score.svg"), "Leaves out B and Q†.");
}

TEST(Report, ChargesSharedWorkToTheMethod) {
    const doc::Table table = timing_table(example_suite({"a", "b"}, {"A", "B"}), {0, 1}, TimeDetail::parts);
    EXPECT_EQ(row_texts(table.panels.front().rows.front()), (Texts{"a", "4.50", "7.50"}));
    EXPECT_EQ(row_texts(table.panels.back().rows.back()), (Texts{"All sets", "0.000", "6.00"}));
}

TEST(Report, AnUnknownTimeIsADashAndWallTimeIsNamed) {
    SuiteResults suite = example_suite({"a"}, {"A", "B"});
    suite.methods[1].base.clear();
    for (std::size_t u = 3; u < 6; ++u) suite.units[u].seconds = {};
    EXPECT_MENTIONS(Reported(suite).file("tables/time.tex"), "a & 4.50 & -- \\\\");
    EXPECT_MENTIONS(Reported(suite).file("timings.csv"), "\na,B,1,,,\n");
    EXPECT_MENTIONS(Reported(suite).file("tables/time.tex"), "CPU seconds, summed");
    suite.cpu_seconds = false;
    EXPECT_MENTIONS(Reported(suite).file("tables/time.tex"), "Wall-clock seconds, summed");
}

TEST(PaperTables, TwelveMethodsFitOneWideTableAndThreeANarrowOne) {
    Texts methods;
    for (int m = 0; m < 12; ++m) methods.push_back("M" + std::to_string(m));
    SuiteResults suite = example_suite({"a", "b"}, methods);
    suite.comparisons = {{"M0", methods}, {"M0", {"M1", "M2"}, "few"}};
    const Reported report(suite);
    EXPECT_MENTIONS(report.file("tables/scores-1.tex"), "\\begin{table*}");
    EXPECT_MENTIONS(report.file("tables/scores-1.tex"),
                    "M0 & M1 & M2 & M3 & M4 & M5 & M6 & M7 & M8 & M9 & M10 & M11");
    EXPECT_MENTIONS(report.file("tables/scores-few.tex"), "\\begin{table}");
    EXPECT_MENTIONS(report.file("tables/scores-few.tex"), "\\label{tab:scores-few}");
}

TEST(PaperTables, AComparisonHasItsOwnSetsMetricsTestAndLevel) {
    SuiteResults suite = varied_suite({"a", "b", "c"}, {"α≥1", "B", "B+"});
    suite.methods[1].latex = "\\textsc{Bee}";
    suite.comparisons = {
        {"B", {"α≥1", "B+"}, "own", "B at work", {"c", "a"}, {"exact_match"}, {TestKind::paired_t, 0.01}},
        {.control = "B",
         .against = {"B+"},
         .name = "few",
         .datasets = {"b"},
         .test = {TestKind::corrected_t}}};
    const Reported report(suite);
    EXPECT_MENTIONS(
        report.words(),
        "c .796±.010 .898±.010○ .694±.010● a .800±.010 .900±.010○ .700±.010● Mean .798 .899 .697 Mean rank "
        "2.00 1.00 3.00 "
        "Win/tie/loss 0/0/2 2/0/0 ●/○: B is significantly better/worse (paired t-test over the folds, at "
        "level 0.01)");
    EXPECT_MENTIONS(report.words(), "B wins 2, ties 0 and loses 2");
    EXPECT_MENTIONS(report.words(), "B+ .697±.010● .697±.010● .697±.010●");
    const std::string table = report.file("tables/scores-own.tex");
    EXPECT_MENTIONS(table, R"(\caption{{\textsc{Bee}} at work. Scores)");
    EXPECT_MENTIONS(table, R"(Data Set & {\textsc{Bee}} & $\alpha$$\geq$1 & B+ \\)");
    EXPECT_FALSE(has_text(table, "Hamming"));
    EXPECT_MENTIONS(report.file("tables/time-own.tex"), "All sets & 15.0 & 9.00 & 21.0");
}

/// "Base", and a user's method "Mine" with a grid over "C".
SuiteResults suite_with_grid() {
    SuiteResults suite = example_suite({"a", "b"}, {"Mine(C=1)", "Mine(C=2)", "Base"});
    for (std::size_t m = 0; m < 2; ++m)
        suite.methods[m] = {.name = suite.methods[m].name, .parameters = {{"C", m + 1}}, .grid = {"C"}};
    suite.units[0].scores.metrics[0] = suite.units[1].scores.metrics[0] = 1;
    suite.figures = {{.type = FigureType::curve, .method = "mine", .parameter = "c"}};
    return suite;
}

TEST(PaperTables, AGridStaysOutOfDimensionsAndTime) {
    const Reported report(suite_with_grid());
    for (const std::string file : {"tables/dimensions.tex", "tables/time.tex"}) {
        EXPECT_MENTIONS(report.file(file), "Base");
        EXPECT_FALSE(has_text(report.file(file), "Mine")) << file;
    }
}

TEST(PaperFigures, AUsersCurveHasARowPerMetricAndEndsAtOne) {
    const Reported report(suite_with_grid());
    pugi::xml_document svg;
    ASSERT_TRUE(svg.load_string(report.file("figures/curve-c.svg").c_str()));
    EXPECT_LE(svg.first_child().attribute("width").as_int(), 400);
    EXPECT_EQ(svg.select_nodes("//text[@transform]").size(), 3U);
    EXPECT_EQ(svg.select_nodes("//text[. = 'Mine']").size(), 1U);
    EXPECT_EQ(svg.select_nodes("//text[@text-anchor = 'end' and . = 1]").size(), 1U);
    EXPECT_EQ(svg::Axis({0.8, 1.05}, false).within(0, 1).share(1), 1);
}

TEST(PaperFigures, APdfHasNoDateAndTheSameBytesAgain) {
    const std::string pdf = Reported(suite_with_grid()).file("figures/curve-c.pdf");
    EXPECT_TRUE(pdf.starts_with("%PDF-1.5"));
    EXPECT_FALSE(has_text(pdf, "Date"));
    EXPECT_EQ(pdf, Reported(suite_with_grid()).file("figures/curve-c.pdf"));
}

TEST(Report, TheSummaryNamesOnlyTestedOpponentsAndTellsOfTheDatasWarnings) {
    SuiteResults suite = example_suite({"a", "b"}, {"A", "B"});
    suite.methods.push_back(
        {.name = "Q", .quoted = Quotation{"Q", "A paper", {{"a", "hamming_score", 0.75}}}});
    suite.comparisons = {{.control = "A", .against = {"B", "Q"}, .test = {TestKind::paired_t}}};
    suite.datasets[1].warnings = {{.kind = "identifier", .text = "a column is left out"}};
    const std::string words = Reported(suite).words();
    EXPECT_MENTIONS(words, "of its meetings with B on 2 data sets");
    EXPECT_MENTIONS(words, "all done. - Reading b gave warnings");
}

TEST(Report, RemovesItsOwnStaleFilesAndNoOthers) {
    const Reported report(example_suite({"a", "b"}, {"A", "B"}));
    const fs::path mine = report.folder.write("figures/mine.svg", "<svg/>");
    const fs::path my_table = report.folder.write("tables/mine.tex", "% mine");
    const Texts stale{"figures/ranks-1-hamming_score.svg", "figures/ranks-1-hamming_score.pdf",
                      "tables/ranks-1.tex"};
    for (const std::string& file : stale) ASSERT_TRUE(fs::exists(report.folder.path() / file));
    write_results(example_suite({"a"}, {"A", "B"}), report.folder.path());
    (void)write_report(report.folder.path());
    for (const std::string& file : stale) EXPECT_FALSE(fs::exists(report.folder.path() / file));
    EXPECT_TRUE(fs::exists(mine) && fs::exists(my_table));
}

TEST(Axis, TicksAreRoundFewAndInside) {
    for (const bool logarithmic : {false, true}) {
        for (const auto& values : std::vector<std::vector<double>>{
                 {0.912, 0.9131}, {1, 1}, {0.01, 100}, {3, 1449}, {1e-6, 1e9}, {11, 13}}) {
            const svg::Axis axis(values, logarithmic);
            EXPECT_GE(axis.ticks().size(), 2U) << values[0];
            EXPECT_LE(axis.ticks().size(), 8U) << values[0];
            for (const svg::Axis::Tick& tick : axis.ticks()) {
                EXPECT_NEAR(axis.share(tick.value), 0.5, 0.5 + 1e-9);
                EXPECT_NEAR(std::stod(tick.text), tick.value, 1e-9 * std::abs(tick.value));
            }
        }
    }
}

TEST(HeatMap, DrawsTheLargestAndTheSmallestNumbers) {
    for (const double size : {1.7e308, 5e-324}) {
        const std::string drawn =
            svg::draw_heat_map({.rows = {{"a"}},
                                .columns = {{"b"}, {"c"}},
                                .blocks = {{"", Matrix<double>::from_values(1, 2, {size, -size})}}});
        EXPECT_EQ(drawn.find("nan"), std::string::npos);
        EXPECT_EQ(drawn.find("inf"), std::string::npos);
        EXPECT_TRUE(svg::round_ticks(-size, size).empty());
    }
}

const Texts hostile_names{"<script>alert(1)</script>",
                          "%_&\\#$^~{}",
                          "=1+1",
                          "a\"b'c,d;e",
                          "two\r\nlines",
                          "../../up",
                          "[x](y)|*z*`",
                          " \x1b[31m",
                          "中文 λ é ħ 🙂",
                          "\\end{tabular}",
                          "bad\xff"};

SuiteResults hostile_suite() {
    SuiteResults suite = example_suite(hostile_names, hostile_names);
    suite.name = suite.description = suite.environment.cpu = hostile_names[0] + hostile_names[1];
    for (const std::string& name : hostile_names) suite.units[0].warnings.push_back({.text = name});
    for (std::size_t i = 0; i < hostile_names.size(); ++i) {
        const std::string& name = hostile_names[i];
        suite.datasets[i].dimensions = {{name, {name, "b", "c"}, 2}, {"size", {"s", name}, 1}};
        suite.datasets[i].credit = suite.methods[i].note = name;
        suite.methods[i].parameters = {{"k", i + 1}, {"word", name}};
        suite.methods[i].grid = {"k", "word"};
        suite.methods[i].base = "KNN";
        suite.models.push_back({i, 0, testing::example_model(suite.datasets[i], {name, "f", name + "2"})});
    }
    for (const FigureType type : {FigureType::weights, FigureType::features, FigureType::correlations})
        suite.figures.push_back({type, hostile_names[0]});
    suite.figures.push_back(
        {.type = FigureType::curve, .method = "KNN", .datasets = {hostile_names[0]}, .parameter = "k"});
    return suite;
}

TEST(HostileNames, StayTextInEveryOutput) {
    const Reported report(hostile_suite());
    for (const std::string& name : Texts{"report.html", "tables.md", "tables.tex", "tables.txt"}) {
        const std::string text = report.file(name);
        EXPECT_EQ(text.find_first_of("\x1b\r\xff"), std::string::npos) << name;
        EXPECT_FALSE(has_text(text, "\nlines")) << name;
        EXPECT_EQ(has_text(text, "<script>"), name == "tables.txt") << name;
    }
    EXPECT_MENTIONS(report.file("tables.md"), "| [x]\\(y)\\|\\*z\\*\\` |");
    EXPECT_FALSE(has_text(report.file("scores.csv"), "\n=") || has_text(report.file("scores.csv"), ",="));
    const Texts stored = dataset_names(read_results(report.folder.path()));
    EXPECT_TRUE(std::equal(stored.begin(), stored.end() - 1, hostile_names.begin()));

    std::size_t figures = 0;
    for (const auto& entry : fs::directory_iterator(report.folder.path() / "figures")) {
        if (entry.path().extension() != ".svg") continue;
        ++figures;
        pugi::xml_document svg;
        ASSERT_TRUE(svg.load_file(entry.path().c_str())) << entry.path();
        EXPECT_TRUE(svg.select_nodes("//script | //text/*").empty()) << entry.path();
    }
    EXPECT_EQ(figures, 3 * hostile_names.size() + 5);
    EXPECT_MENTIONS(report.file("figures/time.svg"), "&#60;script&#62;alert(1)");
}

TEST(HostileNames, StayTextInReasonsAndCitations) {
    SuiteResults suite = example_suite(hostile_names, {"A", "B", "C"});
    const std::string hostile = hostile_names[0] + hostile_names[1] + hostile_names[7];
    testing::skip(suite, 1, 0, hostile);
    Quotation quotation{hostile, hostile};
    for (std::size_t d = 0; d < 4; ++d)
        quotation.cells.push_back({hostile_names[d], "hamming_score", 0.5, {}, hostile});
    suite.methods.push_back({.name = hostile, .quoted = quotation});
    const Reported report(suite);
    for (const std::string& name :
         Texts{"report.html", "tables.md", "tables.tex", "figures/ranks-1-hamming_score.svg",
               "figures/ranks-1-all-sets-hamming_score.svg"}) {
        EXPECT_MENTIONS(report.file(name), "script");
        EXPECT_FALSE(has_text(report.file(name), "<script>") || has_text(report.file(name), "\x1b")) << name;
    }
}

TEST(HostileNames, CompileInLatex) {
    if (std::system("command -v pdflatex >/dev/null") != 0) GTEST_SKIP() << "needs pdflatex";
    const Reported report(hostile_suite());
    std::string paper = "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n";
    for (const auto& table : fs::directory_iterator(report.folder.path() / "tables"))
        paper += "\\input{tables/" + table.path().filename().string() + "}\\clearpage\n";
    std::string letters;
    for (unsigned code = 0xa1; code < 0x400; ++code)
        letters += {static_cast<char>(0xc0U | code >> 6U), static_cast<char>(0x80U | (code & 0x3fU)), ' '};
    report.folder.write(
        "paper.tex",
        paper + doc::to_latex({.panels = {{.columns = {{"a"}}, .rows = {{{"b"}}}}}, .notes = {letters}}) +
            "\\end{document}\n");
    for (const std::string file : {"tables", "paper"}) {
        const std::string command = "cd " + shell_word(report.folder.path().string()) +
                                    " && pdflatex -draftmode -interaction=batchmode -halt-on-error " + file +
                                    " >/dev/null 2>&1";
        EXPECT_EQ(std::system(command.c_str()), 0) << report.file(file + ".log");
    }
}

}  // namespace
}  // namespace mdcbench
