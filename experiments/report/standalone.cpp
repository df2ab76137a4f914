#include "experiments/report/standalone.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/score_tables.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using nlohmann::json;

json wilcoxon_json(const PairAnalysis& pair) {
    const Wilcoxon& test = pair.wilcoxon;
    return {{"p", pair.plain.p},
            {"verdict", verdict_name(pair.plain.verdict)},
            {"holm_p", pair.holm.p},
            {"holm_verdict", verdict_name(pair.holm.verdict)},
            {"datasets", pair.datasets()},
            {"enough_datasets", pair.datasets() >= fewest_sets_for_wilcoxon(significance_level)},
            {"n", test.n},
            {"zeros", test.zeros},
            {"w_plus", test.w_plus},
            {"w_minus", test.w_minus}};
}

json t_test_json(const ScoreBoard& board, const PairAnalysis& pair) {
    json by_set = json::array();
    for (std::size_t d = 0; d < pair.by_set.size(); ++d) {
        if (!pair.by_set[d]) continue;
        by_set.push_back({{"dataset", board.datasets[d]},
                          {"p", pair.by_set[d]->p},
                          {"verdict", verdict_name(pair.by_set[d]->verdict)}});
    }
    return {{"wins", pair.count(Verdict::win)},
            {"ties", pair.count(Verdict::tie)},
            {"losses", pair.count(Verdict::loss)},
            {"by_dataset", by_set}};
}

/// JSON has no infinity, so an infinite F is null.
json friedman_json(const ScoreBoard& board, const MetricScores& metric, const RankAnalysis& ranks) {
    const Friedman& test = ranks.friedman;
    json averages = json::object();
    for (std::size_t at = 0; at < ranks.methods.size(); ++at)
        averages[board.methods[ranks.methods[at]]] = test.average_ranks[at];
    return {{"metric", metric.key},
            {"datasets", ranks.datasets.size()},
            {"dataset_names", names_at(board.datasets, ranks.datasets)},
            {"average_ranks", averages},
            {"chi2", test.chi2},
            {"p", test.p},
            {"iman_davenport_f", test.iman_davenport_f},
            {"iman_davenport_p", test.iman_davenport_p},
            {"distribution",
             std::array{"exact", "sampled", "asymptotic"}[static_cast<std::size_t>(test.distribution)]},
            {"asymptotic_p", test.asymptotic_p},
            {"asymptotic_iman_davenport_p", test.asymptotic_f_p},
            {"critical_difference", ranks.critical_difference}};
}

std::size_t compared_method(const ScoreBoard& board, const std::string& option, const std::string& name) {
    if (const std::optional<std::size_t> method = position_of(name, board.methods)) return *method;
    throw InputError({.cause = "the scores have no method '" + name + "'",
                      .cure = did_you_mean(name, board.methods),
                      .options = {{option}}});
}

/// For each dimension its answers together, and then those of each class that was answered.
doc::Table answers_table(const ScoredPredictions& scored) {
    doc::Panel panel{.columns = {{"Dimension"}, {"Answer"}}};
    panel.add_columns({"Rows", "Share answered", "Wrong", "Error"}, doc::Align::right);
    for (std::size_t j = 0; j < scored.dimensions.size(); ++j) {
        const DimensionAnswers& own = scored.answers[j];
        const auto add = [&](const std::string& dimension, const std::string& answer, AnswerCounts counts) {
            const auto [answers, wrong] = counts;
            panel.rows.push_back(
                {{dimension},
                 {answer},
                 {std::to_string(answers)},
                 {fmt::format("{:.1f}%", 100 * share_of(answers, own.asked))},
                 {std::to_string(wrong)},
                 {answers > 0 ? fmt::format("{:.1f}%", 100 * share_of(wrong, answers)) : "undefined"}});
        };
        add(scored.dimensions[j].name, "(any)", own.all);
        for (std::size_t a = 0; a < own.by_class.size(); ++a) {
            if (own.by_class[a].answers > 0) add("", scored.dimensions[j].classes[a], own.by_class[a]);
        }
    }
    return {.caption = "Without the cells that have no prediction", .panels = {panel}};
}

void add_answers(const DimensionRecord& dimension, const DimensionAnswers& own, json& result) {
    const auto [answers, wrong] = own.all;
    result["answered"][dimension.name] = share_of(answers, own.asked);
    result["accuracy_of_answers"][dimension.name] =
        answers > 0 ? json(share_of(answers - wrong, answers)) : json();
    json& by_answer = result["by_answer"][dimension.name] = json::object();
    for (std::size_t a = 0; a < own.by_class.size(); ++a) {
        const AnswerCounts& counts = own.by_class[a];
        if (counts.answers > 0)
            by_answer[dimension.classes[a]] = {{"rows", counts.answers},
                                               {"error", share_of(counts.wrong, counts.answers)}};
    }
}

}  // namespace

Analysis requested_analysis(const ScoreBoard& board, const std::optional<std::string>& control,
                            const std::vector<std::string>& against) {
    const std::size_t first = control ? compared_method(board, "control", *control) : 0;
    std::vector<std::size_t> others;
    for (const std::string& name : against) {
        const std::size_t method = compared_method(board, "against", name);
        if (method == first) {
            throw InputError({.cause = "'" + name + "' is the control",
                              .cure = "name other methods for it to meet",
                              .options = {{"against"}}});
        }
        std::erase(others, method);
        others.push_back(method);
    }
    return analyse(board, first, others);
}

doc::Document comparison_document(const ScoreBoard& board, const Analysis& analysis, bool figures) {
    doc::Document document{.title = board.methods[analysis.control] + " against " +
                                    listed(names_at(board.methods, analysis.against), 3)};
    std::vector<doc::Block>& blocks = document.blocks;
    blocks = {named(score_table(board, analysis.methods()), "scores"),
              named(wilcoxon_table(board, analysis), "wilcoxon")};
    if (analysis.has_enough_sets() && analysis.against.size() > 1)
        blocks.push_back(named(holm_table(board, analysis), "holm"));
    if (analysis.has_t_tests()) blocks.push_back(named(t_test_table(board, analysis), "t-test"));
    for (const Ranking& ranking : analysis.rankings)
        blocks.push_back(named(rank_table(board, analysis, ranking), "ranks" + scope_suffix(ranking.scope)));
    std::size_t tables = 0;
    for (doc::Block& block : blocks) {
        if (auto* table = std::get_if<doc::Table>(&block)) table->number = ++tables;
    }
    for (std::size_t r = 0; figures && r < analysis.rankings.size(); ++r) {
        for (auto& [name, figure] : rank_figures(board, analysis, analysis.rankings[r])) {
            figure.file =
                "figures/ranks" + scope_suffix(analysis.rankings[r].scope) + "-" + safe_name(name) + ".svg";
            blocks.emplace_back(std::move(figure));
        }
    }
    doc::List summary{plain_summary(board, analysis.methods())};
    extend(summary.items, control_summary(board, analysis));
    blocks.emplace_back(std::move(summary));
    return document;
}

std::string comparison_json(const ScoreBoard& board, const Analysis& analysis) {
    json result{{"control", board.methods[analysis.control]},
                {"level", significance_level},
                {"wilcoxon", json::array()},
                {"t_test", json::array()},
                {"friedman", json::array()},
                {"friedman_all_sets", json::array()}};
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        for (std::size_t j = 0; j < analysis.against.size(); ++j) {
            const auto add = [&](const char* list, json entry) {
                entry["metric"] = board.metrics[i].key;
                entry["against"] = board.methods[analysis.against[j]];
                result[list].push_back(std::move(entry));
            };
            add("wilcoxon", wilcoxon_json(analysis.pairs(i, j)));
            if (analysis.has_t_tests()) add("t_test", t_test_json(board, analysis.pairs(i, j)));
        }
        for (const Ranking& ranking : analysis.rankings) {
            const char* list = ranking.scope == RankScope::all_methods ? "friedman" : "friedman_all_sets";
            if (const std::optional<RankAnalysis>& ranks = ranking.by_metric[i])
                result[list].push_back(friedman_json(board, board.metrics[i], *ranks));
        }
    }
    return pretty_json(result);
}

doc::Document predictions_document(const ScoredPredictions& scored) {
    doc::Panel metrics{.columns = {{"Metric"}, {"Value", doc::Align::right}, {"Better"}}};
    bool multi_label = false;
    for (std::size_t i = 0; i < scored.metrics.size(); ++i) {
        const Metric& metric = *scored.metrics[i];
        const std::optional<double> value = scored.scores.metrics[i];
        metrics.rows.push_back({{std::string(metric.title)},
                                {value ? fmt::format("{:.6f}", *value) : "undefined"},
                                {metric.better == Better::higher ? "higher" : "lower"}});
        multi_label = multi_label || metric.multi_label_only;
    }
    doc::Panel dimensions{.columns = {{"Dimension"}, {"Accuracy", doc::Align::right}}};
    if (multi_label) dimensions.columns.push_back({"Positive class"});
    for (std::size_t j = 0; j < scored.dimensions.size(); ++j) {
        const DimensionRecord& dimension = scored.dimensions[j];
        dimensions.rows.push_back({{dimension.name}, {fmt::format("{:.6f}", scored.scores.accuracy[j])}});
        if (multi_label) dimensions.rows.back().push_back({dimension.classes[dimension.positive]});
    }
    doc::Document document{.blocks = {doc::Table{.caption = counted(scored.rows, "row") + ", " +
                                                            counted(scored.dimensions.size(), "dimension"),
                                                 .panels = {metrics, dimensions}}}};
    if (std::ranges::any_of(scored.answers,
                            [](const DimensionAnswers& own) { return own.all.answers < own.asked; }))
        document.blocks.emplace_back(answers_table(scored));
    return document;
}

std::string predictions_json(const ScoredPredictions& scored) {
    json result{{"rows", scored.rows}, {"dimensions", scored.dimensions.size()}};
    for (std::size_t i = 0; i < scored.metrics.size(); ++i) {
        const std::optional<double> value = scored.scores.metrics[i];
        result[std::string(scored.metrics[i]->key)] = value ? json(*value) : json();
    }
    for (std::size_t j = 0; j < scored.dimensions.size(); ++j) {
        result["accuracy"][scored.dimensions[j].name] = scored.scores.accuracy[j];
        add_answers(scored.dimensions[j], scored.answers[j], result);
    }
    return pretty_json(result);
}

}  // namespace mdcbench
