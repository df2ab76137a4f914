#include "experiments/report/class_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "core/support/lists.hpp"
#include "core/table/dimension.hpp"
#include "core/table/folds.hpp"
#include "experiments/document/drawing/chart.hpp"
#include "experiments/document/drawing/heat_map.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/suite_tables.hpp"
#include "experiments/results/class_tally.hpp"

namespace mdcbench {
namespace {

/// In at most four characters.
std::string count_text(double count) {
    if (count == 0) return {};
    return count < 1e4   ? fmt::format("{:.0f}", count)
           : count < 1e6 ? fmt::format("{:.0f}k", count / 1e3)
                         : fmt::format("{:.0f}M", count / 1e6);
}

struct ClassCounts {
    std::size_t rows = 0;
    std::size_t answers = 0;
    std::size_t right = 0;
};

std::vector<ClassCounts> counts_of(const ClassTally& tally, const DimensionRecord& target) {
    std::vector<ClassCounts> counts(target.classes.size());
    for (const auto& [classes, cells] : tally.confusion) {
        counts[classes.first].rows += cells;
        counts[classes.second].answers += cells;
        if (classes.first == classes.second) counts[classes.first].right += cells;
    }
    return counts;
}

/// The sorted numbers of the classes that have the most rows.
std::vector<std::size_t> commonest_classes(const std::vector<ClassCounts>& counts) {
    constexpr std::size_t most = 22;
    std::vector<std::size_t> kept = all_rows(counts.size());
    std::ranges::stable_sort(kept, std::greater(), [&](std::size_t a) { return counts[a].rows; });
    if (kept.size() > most + 1) kept.resize(most);
    std::ranges::sort(kept);
    return kept;
}

/// Of the commonest classes, with the others as one. The tally must have a cell.
doc::Figure confusion_figure(const ClassTally& tally, const DimensionRecord& target,
                             const std::string& method) {
    const std::vector<std::size_t> drawn = commonest_classes(counts_of(tally, target));
    svg::HeatMap map{.title = svg::label(target.name) + ": true (down), answered (across)",
                     .scale_title = "share of the true class",
                     .scale_end = 1};
    for (const std::size_t a : drawn) map.rows.push_back({svg::label(target.classes[a])});
    if (drawn.size() < target.classes.size()) map.rows.push_back({"(others)", 1});
    map.columns = map.rows;
    const auto place = [&](std::size_t a) {
        return static_cast<std::size_t>(std::ranges::find(drawn, a) - drawn.begin());
    };
    Matrix<double> values(map.rows.size(), map.rows.size());
    for (const auto& [classes, cells] : tally.confusion)
        values(place(classes.first), place(classes.second)) += static_cast<double>(cells);
    std::vector<std::string> texts;
    for (std::size_t a = 0; a < values.rows(); ++a) {
        const double rows = std::accumulate(values.row(a).begin(), values.row(a).end(), 0.0);
        for (double& value : values.row(a)) {
            texts.push_back(count_text(value));
            value /= std::max(rows, 1.0);
        }
    }
    map.blocks.push_back({{}, std::move(values), std::move(texts)});
    return {fmt::format(
                "What {} answers for the test rows of each class of {}. Right answers lie on the diagonal.",
                method, target.name),
            svg::draw_heat_map(map)};
}

/// A calibration plot: accuracy against confidence, with a line for each tally; nothing if none has a
/// point.
std::optional<doc::Figure> reliability_figure(std::span<const ClassTally> tallies,
                                              std::span<const DimensionRecord> targets,
                                              const std::string& method) {
    constexpr std::size_t least_answers = 20;
    constexpr double side = 220;
    constexpr double legend_step = 16;
    const svg::Axis axis = svg::Axis({0, 1}, false).within(0, 1);
    const svg::Plot plot{{svg::Plot::left_margin, 34}, side, side, axis, axis};
    const std::string title = "Reliability of " + svg::label(method);
    svg::Canvas canvas;
    canvas.text({12, 18}, title, {.size = 12, .bold = true});
    plot.draw_axes(canvas, "probability of the answer", "share that is right");
    canvas.line({plot.at(0, 0), plot.at(1, 1)}, {.colour = "#888", .width = 0.8});
    std::vector<std::string> labels;
    const double left = plot.corner.x + side + 12;
    for (std::size_t j = 0; j < tallies.size(); ++j) {
        std::vector<svg::Point> points;
        for (const CalibrationBin& bin : tallies[j].bins) {
            if (bin.answers < least_answers) continue;
            const double confidence = bin.probability / static_cast<double>(bin.answers);
            points.push_back(plot.at(confidence, share_of(bin.right, bin.answers)));
        }
        if (points.empty()) continue;
        const double y = plot.corner.y + legend_step * (static_cast<double>(labels.size()) + 0.5);
        canvas.line(points, svg::series_stroke(j));
        canvas.line({{left, y}, {left + 24, y}}, svg::series_stroke(j));
        points.push_back({left + 12, y});
        for (const svg::Point& point : points) svg::draw_marker(canvas, point, j);
        canvas.text({left + 29, y}, labels.emplace_back(svg::label(targets[j].name)));
    }
    if (labels.empty()) return std::nullopt;
    return doc::Figure{
        fmt::format("How often {} is right against its confidence. On the diagonal its probabilities mean "
                    "what they say, and below it they are too high. A point has at least {} answers.",
                    method, least_answers),
        canvas.finish(left + 39 + svg::widest(labels), plot.corner.y + side + svg::Plot::bottom_margin,
                      title)};
}

std::string share_text(std::size_t part, std::size_t whole) {
    return whole > 0 ? score_text(share_of(part, whole)) : "–";
}

/// How often the method is right, and which classes it finds never or in under a quarter of their rows.
std::string findings(const std::string& method, const std::vector<ClassCounts>& counts,
                     const DimensionRecord& target) {
    constexpr std::size_t most_named = 6;
    ClassCounts all;
    std::size_t commonest = 0;
    std::vector<std::string> never;
    std::vector<std::string> seldom;
    for (std::size_t a = 0; a < counts.size(); ++a) {
        const auto [rows, answers, right] = counts[a];
        all.rows += rows;
        all.right += right;
        commonest = std::max(commonest, rows);
        if (4 * right >= rows) continue;
        (right == 0 ? never : seldom)
            .push_back(fmt::format("{} ({} of {})", in_quotes(target.classes[a]), right, rows));
    }
    if (all.rows == 0) return {};
    std::string text =
        fmt::format(" {} is right in {:.1f}% of the rows, and the commonest class has {:.1f}%.", method,
                    100 * share_of(all.right, all.rows), 100 * share_of(commonest, all.rows));
    if (!never.empty()) text += " Never found: " + listed(never, most_named) + ".";
    if (!seldom.empty()) text += " Seldom found: " + listed(seldom, most_named) + ".";
    return text;
}

std::string predictability(const SuiteResults& suite, const TallyRecord& best, std::size_t j) {
    const TallyRecord* ablest = nullptr;
    const auto merit = [j](const TallyRecord& record) {
        const BrierGain& brier = record.targets[j].brier;
        return std::pair(brier.is_beyond_chance(), brier.skill());
    };
    for (const TallyRecord& record : suite.tallies) {
        // Majority's probabilities are the class shares, which the other methods are measured against.
        if (record.dataset != best.dataset || record.targets[j].brier.cases == 0 ||
            suite.methods[record.method].base == "Majority")
            continue;
        if (ablest == nullptr || merit(record) > merit(*ablest)) ablest = &record;
    }
    if (ablest == nullptr) return "not judged, which takes a method with probabilities, such as Auto.";
    const auto [beyond_chance, skill] = merit(*ablest);
    if (!beyond_chance)
        return "not predictable from these rows: no method's probabilities beat the class shares beyond "
               "chance.";
    return fmt::format(
        "predictable: {}'s probabilities have {:.{}f}% less squared error than the class shares.",
        suite.methods[ablest->method].name, 100 * skill, skill < 0.1 ? 1 : 0);
}

const TallyRecord* tallies_of(const SuiteResults& suite, std::size_t dataset, std::size_t method) {
    for (const TallyRecord& record : suite.tallies) {
        if (record.dataset == dataset && record.method == method) return &record;
    }
    return nullptr;
}

/// A row for each class of a data set, and a column for each of its `records`.
doc::Panel recall_panel(const SuiteResults& suite, const std::vector<const TallyRecord*>& records) {
    const DatasetRecord& dataset = suite.datasets[records.front()->dataset];
    doc::Panel panel{.title = dataset.name, .columns = {{"Class"}, {"Rows", doc::Align::right}}};
    for (const TallyRecord* record : records)
        panel.columns.push_back({suite.methods[record->method].name, doc::Align::right});
    for (std::size_t j = 0; j < dataset.dimensions.size(); ++j) {
        const DimensionRecord& target = dataset.dimensions[j];
        const auto by_method =
            mapped(records, [&](const TallyRecord* record) { return counts_of(record->targets[j], target); });
        for (std::size_t a = 0; a < target.classes.size(); ++a) {
            doc::Row& row = panel.rows.emplace_back(
                doc::Row{{target.name + "=" + target.classes[a]}, {std::to_string(by_method[0][a].rows)}});
            for (const std::vector<ClassCounts>& counts : by_method)
                row.push_back({share_text(counts[a].right, counts[a].rows)});
        }
    }
    return panel;
}

}  // namespace

std::optional<std::size_t> best_method(const SuiteResults& suite, const ScoreBoard& board,
                                       std::size_t dataset) {
    const MetricScores& metric = board.metrics.front();
    std::optional<std::size_t> best;
    for (const std::size_t method : main_methods(suite)) {
        const ScoreCell& cell = metric.cells(dataset, method);
        if (cell.scored() && (!best || metric.lead(cell.mean, metric.cells(dataset, *best).mean) > 0))
            best = method;
    }
    return best;
}

const TallyRecord* best_tallies(const SuiteResults& suite, const ScoreBoard& board, std::size_t dataset) {
    if (suite.datasets.size() > 1 && suite.datasets[dataset].kind != DatasetKind::user) return nullptr;
    const std::optional<std::size_t> best = best_method(suite, board, dataset);
    return best ? tallies_of(suite, dataset, *best) : nullptr;
}

std::optional<doc::Table> recall_table(const SuiteResults& suite) {
    std::vector<doc::Panel> panels;
    for (std::size_t dataset = 0; dataset < suite.datasets.size(); ++dataset) {
        std::vector<const TallyRecord*> records;
        for (const std::size_t method : main_methods(suite)) {
            if (const TallyRecord* record = tallies_of(suite, dataset, method)) records.push_back(record);
        }
        if (!records.empty()) panels.push_back(recall_panel(suite, records));
    }
    if (panels.empty()) return std::nullopt;
    return doc::Table{
        .caption = "Recall per class",
        .panels = panels,
        .notes = {"Recall is the share of a class's test rows that are found, over the folds of "
                  "the first repeat and seed."},
        .divisible = true};
}

doc::List target_verdicts(const SuiteResults& suite, const TallyRecord& best) {
    const DatasetRecord& dataset = suite.datasets[best.dataset];
    const std::string& method = suite.methods[best.method].name;
    doc::List list;
    for (std::size_t j = 0; j < best.targets.size(); ++j) {
        const DimensionRecord& target = dataset.dimensions[j];
        list.items.push_back(target.name + " is " + predictability(suite, best, j) +
                             findings(method, counts_of(best.targets[j], target), target));
    }
    return list;
}

doc::Table class_table(const SuiteResults& suite, const TallyRecord& best) {
    const DatasetRecord& dataset = suite.datasets[best.dataset];
    const std::string& method = suite.methods[best.method].name;
    doc::Panel panel{.columns = {{"Target"}, {"Class"}}};
    panel.add_columns({"Rows", "Recall", "Precision"}, doc::Align::right);
    for (std::size_t j = 0; j < best.targets.size(); ++j) {
        const DimensionRecord& target = dataset.dimensions[j];
        const std::vector<ClassCounts> counts = counts_of(best.targets[j], target);
        for (std::size_t a = 0; a < counts.size(); ++a) {
            const auto [rows, answers, right] = counts[a];
            panel.rows.push_back({{a == 0 ? target.name : ""},
                                  {target.classes[a]},
                                  {std::to_string(rows)},
                                  {share_text(right, rows)},
                                  {share_text(right, answers)}});
        }
    }
    return {.caption = fmt::format("Each class of {}, as {} finds it", dataset.name, method),
            .panels = {panel},
            .notes = {"Recall is the share of a class's test rows that are found. Precision is the share of "
                      "its answers that are right."}};
}

std::vector<std::pair<std::string, doc::Figure>> class_figures(const SuiteResults& suite,
                                                               const TallyRecord& best) {
    const DatasetRecord& dataset = suite.datasets[best.dataset];
    const std::string& method = suite.methods[best.method].name;
    constexpr std::size_t most_targets = 12;
    const std::span<const ClassTally> tallies =
        std::span(best.targets).first(std::min(best.targets.size(), most_targets));
    std::vector<std::pair<std::string, doc::Figure>> all;
    for (std::size_t j = 0; j < tallies.size(); ++j) {
        const DimensionRecord& target = dataset.dimensions[j];
        if (!tallies[j].confusion.empty())
            all.emplace_back("confusion-" + dataset.name + "-" + target.name,
                             confusion_figure(tallies[j], target, method));
    }
    if (std::optional<doc::Figure> figure = reliability_figure(tallies, dataset.dimensions, method))
        all.emplace_back("reliability-" + dataset.name, std::move(*figure));
    return all;
}

}  // namespace mdcbench
