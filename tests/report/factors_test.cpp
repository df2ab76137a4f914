#include "experiments/report/factors.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "experiments/report/report.hpp"
#include "tests/report/example_suite.hpp"

namespace mdcbench {
namespace {

using testing::has_text;

const std::vector<std::string> seven_sets{"A", "B", "C", "D", "E", "F", "G"};

doc::Table table_called(const SuiteResults& suite, const std::string& name) {
    for (const doc::Block& block : report_document(suite).blocks) {
        if (const auto* table = std::get_if<doc::Table>(&block); table != nullptr && table->name == name)
            return *table;
    }
    throw std::runtime_error("no table " + name);
}

std::vector<std::string> cell_texts(const doc::Row& row) {
    return mapped(row, &doc::Cell::text);
}

// Over the seven sets, the m-th method's mean is 0.9 - 0.1 m - 0.003 (m + 1).
TEST(Factors, PivotTheMeansAndTestEachMethodAgainstBrOverItsLearner) {
    using Cells = std::vector<std::string>;
    const SuiteResults suite =
        testing::example_suite(seven_sets, {"CC/svm", "BR/svm", "BR/forest", "CC/forest", "Auto"});
    const doc::Panel pivot = table_called(suite, "learners-hamming_score").panels[0];
    EXPECT_EQ(cell_texts(pivot.header()), (Cells{"Method", "svm", "forest", "its own"}));
    EXPECT_EQ(cell_texts(pivot.rows[0]), (Cells{"CC", ".897 (1.0)", ".588 (4.0)", ""}));
    EXPECT_EQ(cell_texts(pivot.rows[2]), (Cells{"Auto", "", "", ".485 (5.0)"}));
    // Seven wins of seven have p = 2 / 2^7, and three equal folds are too few for a t-test's verdict.
    EXPECT_EQ(cell_texts(table_called(suite, "learners-tests").panels[0].rows.at(0)),
              (Cells{"CC", "+.103 win[1.56e-02] 0/7/0", "-.103 loss[1.56e-02] 0/7/0"}));
    EXPECT_EQ(cell_texts(table_called(suite, "scores-1").panels[0].rows.back()),
              (Cells{"Mean", ".897", ".794", ".691", ".588", ".485"}));
    EXPECT_FALSE(
        factors_of(testing::example_suite(seven_sets, {"BR w/ SVM", "CC w/ SVM", "A(b=c/d)", "A(b=c/e)"})));
}

TEST(Factors, AMethodThatSkipsSetsLeavesASecondPivotOverAll) {
    SuiteResults suite = testing::example_suite(seven_sets, {"BR/svm", "BR/forest", "CC/svm"});
    testing::skip(suite, 2, 6, "too slow");
    EXPECT_TRUE(has_text(table_called(suite, "learners-hamming_score").caption, "6 of the 7"));
    EXPECT_EQ(table_called(suite, "learners-hamming_score-all-sets").panels[0].rows.size(), 1U);
    EXPECT_EQ(table_called(suite, "scores-1").panels[0].rows.back().back().text, "–");
}

TEST(BonferroniDunn, HasDemsarsCriticalValuesAndMarksWhatLiesBeyond) {
    // Demšar, JMLR 7 (2006), Table 5(b).
    for (const auto& [k, alpha, q] :
         {std::tuple{2U, 0.05, 1.960}, {4U, 0.05, 2.394}, {10U, 0.05, 2.773}, {5U, 0.1, 2.241}})
        EXPECT_NEAR(critical_difference_from_control(k, 14, alpha) / std::sqrt(k * (k + 1) / 84.0), q, 1e-3);

    SuiteResults suite = testing::example_suite(seven_sets, {"P", "Q", "R", "S", "T", "U"});
    suite.comparisons = {{.control = "T", .test = {.kind = TestKind::bonferroni_dunn}}};
    // The critical difference is 2.576, where Nemenyi's is 2.850.
    const doc::Table ranks = table_called(suite, "ranks-1");
    EXPECT_EQ(cell_texts(ranks.panels[0].rows[0]),
              (std::vector<std::string>{"Hamming Score", "5.00", "1.00○", "2.00○", "3.00", "4.00", "6.00"}));
    EXPECT_EQ(ranks.panels[1].rows[0].back().text, "2.58");
}

}  // namespace
}  // namespace mdcbench
