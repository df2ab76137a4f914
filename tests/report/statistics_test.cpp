#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "core/io/csv/csv_read.hpp"
#include "core/numeric/random.hpp"
#include "core/support/files.hpp"
#include "core/support/json.hpp"
#include "core/support/text.hpp"
#include "experiments/analysis/input/score_csv.hpp"
#include "experiments/analysis/published/published.hpp"
#include "experiments/analysis/statistics/significance.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/score_tables.hpp"
#include "tests/report/example_suite.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench {
namespace {

using testing::source_path;

/// Tries every pattern of signs. The differences are whole numbers.
double enumerated_p(std::vector<double> differences) {
    std::erase(differences, 0.0);
    std::vector<double> ranks;
    double observed = 0;
    for (const double d : differences) {
        double rank = 0.5;
        for (const double e : differences)
            rank += std::abs(e) == std::abs(d) ? 0.5 : static_cast<double>(std::abs(e) < std::abs(d));
        ranks.push_back(rank);
        observed += std::copysign(rank, d);
    }
    const std::size_t patterns = std::size_t{1} << ranks.size();
    double extreme = 0;
    for (std::size_t signs = 0; signs < patterns; ++signs) {
        double sum = 0;
        for (std::size_t i = 0; i < ranks.size(); ++i) sum += (signs >> i & 1U) != 0 ? ranks[i] : -ranks[i];
        extreme += std::abs(sum) >= std::abs(observed) ? 1 : 0;
    }
    return extreme / static_cast<double>(patterns);
}

TEST(Wilcoxon, EqualsEnumerationWithTiesZerosAndRoundingNoise) {
    std::mt19937 random(2);
    for (std::size_t trial = 0; trial < 200; ++trial) {
        std::vector<double> whole(trial % 12);
        std::vector<double> noisy;
        for (double& d : whole) {
            d = static_cast<double>(random() % 9) - 3;
            const double base = static_cast<double>(random() % 100) / 100;
            noisy.push_back((base + d / 1000) - base);
        }
        EXPECT_EQ(wilcoxon(noisy).p, enumerated_p(whole));
    }
}

TEST(Wilcoxon, TheApproximationContinuesTheExactTest) {
    std::vector<double> differences;
    for (std::size_t i = 1; i <= most_exact_differences; ++i)
        differences.push_back(static_cast<double>(i) * (i % 9 < 4 ? -1 : 1));
    const double exact = wilcoxon(differences).p;
    differences.push_back(0.5);
    EXPECT_LT(exact, 0.1);
    EXPECT_NEAR(wilcoxon(differences).p / exact, 1, 0.05);
}

TEST(Wilcoxon, NeedsSixDataSets) {
    for (const double level : {0.01, 0.05, 0.125}) {
        EXPECT_GE(wilcoxon(std::vector<double>(fewest_sets_for_wilcoxon(level) - 1, 1)).p, level);
        EXPECT_LT(wilcoxon(std::vector<double>(fewest_sets_for_wilcoxon(level), 1)).p, level);
    }
}

TEST(Holm, StepsDownAndNeverFalls) {
    EXPECT_EQ(holm_adjusted(std::vector{0.75, 0.125, 0.0625, 0.15625}),
              (std::vector{0.75, 0.375, 0.25, 0.375}));
    EXPECT_EQ(holm_adjusted(std::vector{0.75, 0.625}), (std::vector{1.0, 1.0}));
}

TEST(Friedman, ThreeMethodsHaveClosedForms) {
    // Rank sums 5, 8 and 11. With 2 degrees of freedom, the tails are exp(-x / 2) and (1 + x / 3)^-3.
    const auto losses = Matrix<double>::from_values(4, 3, {1, 2, 3, 1, 2, 3, 1, 3, 2, 2, 1, 3});
    const Friedman test = friedman(losses, Better::lower);
    EXPECT_EQ(test.average_ranks, (std::vector{1.25, 2.0, 2.75}));
    EXPECT_DOUBLE_EQ(test.chi2, 4.5);
    EXPECT_NEAR(test.asymptotic_p, std::exp(-2.25), 1e-14);
    EXPECT_DOUBLE_EQ(test.iman_davenport_f, 27.0 / 7);
    EXPECT_NEAR(test.asymptotic_f_p, std::pow(1 + 9.0 / 7, -3), 1e-14);
    EXPECT_EQ(friedman(losses, Better::higher).average_ranks, (std::vector{2.75, 2.0, 1.25}));
}

/// Tries every order of every row from `row` on, and counts those with a statistic of at least `observed`.
double share_as_extreme(Matrix<double> scores, std::size_t row, double observed) {
    if (row == scores.rows()) {
        std::vector<double> sums(scores.cols());
        for (std::size_t i = 0; i < scores.rows(); ++i) {
            for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += scores(i, j);
        }
        return std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) >= observed ? 1 : 0;
    }
    const std::span<double> ranks = scores.row(row);
    std::sort(ranks.begin(), ranks.end());
    double sum = 0;
    double orders = 0;
    do {
        sum += share_as_extreme(scores, row + 1, observed);
        ++orders;
    } while (std::next_permutation(ranks.begin(), ranks.end()));
    return sum / orders;
}

TEST(Friedman, SmallTablesGetThePermutationsP) {
    const Friedman signs =
        friedman(Matrix<double>::from_values(5, 2, {2, 1, 2, 1, 2, 1, 2, 1, 1, 1}), Better::higher);
    EXPECT_NEAR(signs.asymptotic_p, 0.0455, 1e-4);
    EXPECT_EQ(signs.p, 0.125);
    EXPECT_EQ(signs.iman_davenport_p, 0.125);

    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        Matrix<double> ranks(seed % 2 == 0 ? 5 : 3, seed % 2 == 0 ? 3 : 4);
        std::vector<double> sums(ranks.cols());
        for (std::size_t i = 0; i < ranks.rows(); ++i) {
            for (double& score : ranks.row(i)) score = static_cast<double>(random.below(4));
            const std::vector<double> tied = midranks(ranks.row(i));
            for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += ranks(i, j) = tied[j];
        }
        const double p =
            share_as_extreme(ranks, 0, std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0));
        EXPECT_NEAR(friedman(ranks, Better::lower).p, p, 1e-12);
        EXPECT_NEAR(friedman(ranks, Better::higher).p, p, 1e-12);
        EXPECT_NEAR(sampled_rank_spread_tail(ranks), p, 0.006);
    }
}

TEST(Friedman, LargerTablesAreSampledAndThenApproximated) {
    Random random(1);
    for (const std::size_t sets : {25U, 40U}) {
        Matrix<double> scores(sets, 7);
        for (double& score : scores.values()) score = random.uniform();
        const Friedman test = friedman(scores, Better::higher);
        EXPECT_EQ(test.distribution, sets == 25 ? RankDistribution::sampled : RankDistribution::asymptotic);
        EXPECT_NEAR(test.p, test.asymptotic_f_p, 0.02);
    }
}

TEST(Nemenyi, TwoMethodsGiveTheNormalQuantile) {
    EXPECT_NEAR(std::erfc(nemenyi_q(2, 0.05) / std::numbers::sqrt2), 0.05, 1e-10);
}

TEST(Nemenyi, BarsJoinOnlyTheLongestRuns) {
    using Runs = std::vector<std::pair<std::size_t, std::size_t>>;
    EXPECT_EQ(indistinct_runs({1, 1.5, 1.75, 2.5, 5}, 1), (Runs{{0, 2}, {2, 3}}));
    EXPECT_EQ(indistinct_runs({1, 2, 3}, 1), Runs{});
}

TEST(CorrectedTTest, ThreeFoldsHaveAClosedForm) {
    // Mean 2 and variance 1. With 2 degrees of freedom, p = 1 - t / sqrt(2 + t^2).
    const double t = 2 / std::sqrt(1.0 / 3 + 0.5);
    EXPECT_NEAR(corrected_t_test(std::vector{1.0, 2.0, 3.0}, 0.5), 1 - t / std::sqrt(2 + t * t), 1e-14);
    EXPECT_EQ(corrected_t_test(std::vector{0.0, 0.0}, 1), 1);
    EXPECT_EQ(corrected_t_test(std::vector{0.1, 0.1}, 1), 0.5);  // two heads or two tails
}

TEST(Analysis, FollowsTheMetricsDirectionAndLeavesOutBrokenCells) {
    SuiteResults suite = testing::varied_suite({"a", "b", "c", "d", "e", "f", "g"}, {"A", "B", "C"});
    suite.metrics[1] = find_metric("hamming_loss");
    suite.units.back().failure = "broken";
    const Analysis analysis = analyse(score_board(suite), 0);
    EXPECT_EQ(finding_text(analysis.pairs(0, 0).plain), "win[1.56e-02]");
    EXPECT_EQ(finding_text(analysis.pairs(1, 0).plain), "loss[1.56e-02]");
    EXPECT_EQ(finding_text(analysis.pairs(1, 0).holm), "loss[3.13e-02]");
    EXPECT_EQ(analysis.pairs(0, 1).datasets(), 6U);
    EXPECT_EQ(analysis.pairs(0, 1).count(Verdict::win), 6U);
    EXPECT_EQ(analysis.pairs(1, 0).count(Verdict::loss), 7U);
    EXPECT_EQ(analysis.rankings.at(0).by_metric[1]->datasets.size(), 6U);
    EXPECT_EQ(analysis.rankings.at(0).by_metric[1]->friedman.average_ranks, (std::vector{3.0, 2.0, 1.0}));
}

TEST(Analysis, RanksOnlyBlocksWithoutAnEmptyCell) {
    // A is best and B second wherever they run. B skips d; Q has a, b and d, and leads on a.
    SuiteResults suite = testing::example_suite({"a", "b", "c", "d"}, {"A", "B", "C"});
    testing::skip(suite, 1, 3, "slow");
    suite.methods.push_back({.name = "Q",
                             .quoted = Quotation{.cells = {{"a", "hamming_score", 0.95},
                                                           {"b", "hamming_score", 0.75},
                                                           {"d", "hamming_score", 0.1}}}});
    const Analysis analysis = analyse(score_board(suite), 0);
    using Indices = std::vector<std::size_t>;
    const std::vector<std::tuple<Indices, Indices, std::vector<double>>> expected{
        {{0, 1, 2, 3}, {0, 1}, {1.5, 2.5, 4, 2}},
        {{0, 1, 2}, {0, 1, 2}, {1, 2, 3}},
        {{0, 2}, {0, 1, 2, 3}, {1, 2}}};
    ASSERT_EQ(analysis.rankings.size(), expected.size());
    for (std::size_t r = 0; r < expected.size(); ++r) {
        const RankAnalysis& ranks = analysis.rankings[r].by_metric[0].value();
        EXPECT_EQ(std::tie(ranks.methods, ranks.datasets, ranks.friedman.average_ranks), expected[r]) << r;
    }
    const PairAnalysis& quoted = analysis.pairs(0, 2);
    EXPECT_EQ(quoted.datasets(), 3U);
    EXPECT_EQ(quoted.wilcoxon.w_minus, 1);
    EXPECT_EQ(std::count(quoted.by_set.begin(), quoted.by_set.end(), std::nullopt), 4);
    EXPECT_EQ(analyse(score_board(suite), 0, {2}).rankings.size(), 1U);
}

std::size_t place_of(const std::string& name, const std::vector<std::string>& names) {
    return position_of(name, names).value();
}

const std::vector<std::string> paper_metrics{"hamming_score", "exact_match", "sub_exact_match"};

TEST(PublishedScores, GiveThePapers330Ranks) {
    const auto path = source_path("configs/published/sfam-scores.csv");
    const ScoreBoard board = read_score_csv(path, {.metrics = paper_metrics});
    const std::map<std::string, std::vector<std::string>> columns{
        {"2", {"SFAM", "BR", "CP", "ECC", "ESC", "gMML", "SEEM"}}, {"4", {"SFAM", "DeV1", "DeV2", "DeV3"}}};
    std::map<std::string, doc::Table> tables;
    for (const auto& [number, names] : columns) {
        std::vector<std::size_t> methods;
        for (const std::string& name : names) methods.push_back(place_of(name, board.methods));
        tables[number] = score_table(board, methods);
    }
    const std::vector<CsvRow> published = read_csv(path).rows;
    ASSERT_EQ(published.size(), 330U);
    for (const auto& [line, cells] : published) {
        const doc::Row& row = tables.at(cells[0])
                                  .panels.at(place_of(cells[3], paper_metrics))
                                  .rows.at(place_of(cells[1], board.datasets));
        const std::string mean = cells[4] == "1.000" ? "1.00" : cells[4].substr(1);
        EXPECT_EQ(row.at(1 + place_of(cells[2], columns.at(cells[0]))).text, mean + "(" + cells[6] + ")")
            << line;
    }
}

TEST(PublishedScores, GiveThePapers27VerdictsAnd22OfItsPValues) {
    const ScoreBoard board =
        read_score_csv(source_path("configs/published/sfam-scores.csv"), {.metrics = paper_metrics});
    const std::vector<PublishedTest> tests = published_sources().front().tests;
    ASSERT_EQ(tests.size(), 27U);
    std::size_t same_p = 0;
    for (const PublishedTest& test : tests) {
        const Analysis analysis =
            analyse(board, place_of("SFAM", board.methods), {place_of(test.against, board.methods)});
        const Finding& ours = analysis.pairs(place_of(test.metric, paper_metrics), 0).plain;
        EXPECT_EQ(ours.verdict, test.finding.verdict) << test.against << " " << test.metric;
        same_p += p_text(ours.p) == p_text(test.finding.p) ? 1U : 0U;
    }
    EXPECT_EQ(same_p, 22U);
}

std::vector<JsonValue> outside_cases(const std::string& kind) {
    const auto path = testing::outside_path("cases/statistics.json");
    return JsonValue::parse(read_file(path), path.string()).at(kind).items();
}

std::vector<double> case_numbers(const JsonValue& list) {
    std::vector<double> numbers;
    for (const JsonValue& item : list.items())
        numbers.push_back(item.is_number() ? item.number() : std::nan(""));
    return numbers;
}

void expect_case_value(double ours, const JsonValue& example, const std::string& key) {
    const JsonValue expected = example.at("expected").at(key);
    if (expected.is_text()) {
        EXPECT_TRUE(std::isinf(ours));
    } else {
        EXPECT_NEAR(ours, expected.number(), 1e-9 * expected.number())
            << example.at("name").text() << " " << key;
    }
}

TEST(OutsideCases, WilcoxonThroughACsvFile) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    const testing::TemporaryFolder folder;
    const std::vector<JsonValue> cases = outside_cases("wilcoxon");
    ASSERT_EQ(cases.size(), 12U);
    for (const JsonValue& example : cases) {
        const std::vector<double> a = case_numbers(example.at("a"));
        const std::vector<double> b = case_numbers(example.at("b"));
        std::string csv = "dataset,a,b\n";
        for (std::size_t i = 0; i < a.size(); ++i)
            csv += "set" + std::to_string(i) + "," + exact_number(a[i]) + "," + exact_number(b[i]) + "\n";
        const Wilcoxon test = analyse(read_score_csv(folder.write("pairs.csv", csv)), 0).pairs(0, 0).wilcoxon;
        expect_case_value(static_cast<double>(test.n), example, "n");
        expect_case_value(static_cast<double>(test.zeros), example, "zeros");
        expect_case_value(test.w_plus, example, "w_plus");
        expect_case_value(test.w_minus, example, "w_minus");
        expect_case_value(test.p, example, "p");
    }
}

TEST(OutsideCases, Friedman) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    const std::vector<JsonValue> cases = outside_cases("friedman");
    ASSERT_EQ(cases.size(), 5U);
    for (const JsonValue& example : cases) {
        const std::vector<JsonValue> rows = example.at("scores").items();
        Matrix<double> scores(rows.size(), rows.front().items().size());
        for (std::size_t i = 0; i < rows.size(); ++i)
            std::copy_n(case_numbers(rows[i]).begin(), scores.cols(), scores.row(i).begin());
        const Friedman test =
            friedman(scores, example.at("higher_is_better").boolean() ? Better::higher : Better::lower);
        EXPECT_EQ(test.average_ranks, case_numbers(example.at("expected").at("average_ranks")));
        expect_case_value(test.chi2, example, "chi2");
        expect_case_value(test.asymptotic_p, example, "p");
        expect_case_value(test.iman_davenport_f, example, "iman_davenport_f");
        expect_case_value(test.asymptotic_f_p, example, "iman_davenport_p");
    }
}

TEST(OutsideCases, HolmAndNemenyi) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    ASSERT_EQ(outside_cases("holm").size() + outside_cases("nemenyi").size(), 8U);
    for (const JsonValue& example : outside_cases("holm")) {
        const std::vector<double> ours = holm_adjusted(case_numbers(example.at("p")));
        const std::vector<double> expected = case_numbers(example.at("expected").at("adjusted"));
        for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_DOUBLE_EQ(ours.at(i), expected[i]);
    }
    for (const JsonValue& example : outside_cases("nemenyi")) {
        const std::size_t methods = example.at("methods").whole_number(2, 100);
        const double alpha = example.at("alpha").number();
        EXPECT_NEAR(nemenyi_q(methods, alpha), example.at("expected").at("q").number(), 1e-6);
        EXPECT_NEAR(critical_difference(methods, example.at("datasets").whole_number(2, 100), alpha),
                    example.at("expected").at("critical_difference").number(), 1e-6);
    }
}

}  // namespace
}  // namespace mdcbench
