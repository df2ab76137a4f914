#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "core/learners/trees/class_tree.hpp"
#include "core/learners/trees/gradient_tree.hpp"
#include "core/learners/trees/node_table.hpp"
#include "core/learners/trees/rare_counts.hpp"
#include "core/learners/trees/traversal.hpp"
#include "core/numeric/sparse.hpp"
#include "core/table/folds.hpp"
#include "tests/numeric/instruction_sets.hpp"
#include "tests/support/generated.hpp"

namespace mdcbench {
namespace {

using GrowthRows = std::vector<RowId>;

Features one_column(const std::vector<double>& values) {
    return Features(Matrix<double>::from_values(values.size(), 1, values));
}

GrowthRows first_rows(std::size_t count) {
    GrowthRows rows(count);
    std::iota(rows.begin(), rows.end(), RowId{0});
    return rows;
}

/// The sides of `rows` by the numbers themselves, with no bins.
std::pair<GrowthRows, GrowthRows> sides_of(const Matrix<double>& x, const GrowthRows& rows,
                                           std::size_t feature, double border) {
    std::pair<GrowthRows, GrowthRows> sides;
    for (const RowId row : rows) (x(row, feature) <= border ? sides.first : sides.second).push_back(row);
    return sides;
}

/// The greatest worth(left) + worth(right) of any split, by trying all; 0 if none is allowed.
template <typename Worth>
double best_by_trial(const Matrix<double>& x, const GrowthRows& rows, std::size_t min_leaf,
                     const Worth& worth) {
    double best = 0;
    for (std::size_t j = 0; j < x.cols(); ++j) {
        for (const RowId row : rows) {
            const auto [left, right] = sides_of(x, rows, j, x(row, j));
            if (std::min(left.size(), right.size()) >= min_leaf)
                best = std::max(best, worth(left) + worth(right));
        }
    }
    return best;
}

/// The rows that reach each node.
std::vector<GrowthRows> rows_by_node(const GrownTree& tree, const Matrix<double>& x,
                                     const BinBorders& borders) {
    std::vector<GrowthRows> rows(tree.nodes.size());
    rows[0] = first_rows(x.rows());
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const TreeNode& node = tree.nodes[at];
        if (node.is_leaf()) continue;
        std::tie(rows[at + 1], rows[node.link]) =
            sides_of(x, rows[at], node.feature, borders.of(node.feature)[node.last_left]);
    }
    return rows;
}

/// Dense numbers, and rare columns of both signs, so that every way of storing a column occurs.
testing::Generated mixed_columns(std::size_t classes, bool sparse) {
    const auto data = testing::generate({.rows = 100,
                                         .numeric = 2,
                                         .binary = 6,
                                         .density = 0.04,
                                         .class_counts = {classes},
                                         .noise = 1,
                                         .seed = classes});
    Matrix<double> x = data.x.to_dense();
    for (std::size_t i = 0; i < x.rows(); ++i) {
        for (std::size_t j = 5; j < x.cols(); ++j) x(i, j) *= x(i, 0) - 0.5;
    }
    return {sparse ? to_sparse(Features(x)) : Features(x), data.y};
}

/// One dense column, and rare ones that hold 1, -1, or numbers of both signs.
testing::Generated rare_words(std::size_t rows, bool sparse) {
    const auto data =
        testing::generate({.rows = rows, .numeric = 1, .binary = 60, .density = 0.02, .class_counts = {4}});
    Matrix<double> x = data.x.to_dense();
    for (std::size_t i = 0; i < x.rows(); ++i) {
        for (std::size_t j = 35; j < x.cols(); ++j) x(i, j) *= j < 40 ? -1 : x(i, 0) - 0.5;
    }
    return {sparse ? to_sparse(Features(x)) : Features(x), data.y};
}

TEST(Bins, FewValuesAreKeptApartWithBordersMidway) {
    const BinBorders borders(one_column({3, -1, 0, 3, 0, 7}), {.least_rows = 5});
    EXPECT_EQ(std::vector(borders.of(0).begin(), borders.of(0).end()), (std::vector{-0.5, 1.5, 5.0}));
}

TEST(Bins, NeighbouringAndHugeValuesAreKeptApart) {
    constexpr double huge = std::numeric_limits<double>::max();
    const double odd = std::nextafter(1.0, 2.0);
    const Features x = one_column({-huge, 1, odd, std::nextafter(odd, 2.0), huge / 2, huge});
    const BinBorders borders(x, {});
    EXPECT_EQ(BinnedFeatures(x, borders).columns[0].dense, (std::vector<Bin>{0, 1, 2, 3, 4, 5}));
}

TEST(Bins, ManyValuesShareBinsEvenlyBesideAFrequentOne) {
    std::vector<double> values(3000);
    std::iota(values.begin(), values.begin() + 1000, 1);
    const Features x = one_column(values);
    const BinBorders borders(x, {.bins = 101});
    const BinnedFeatures binned(x, borders);
    std::vector<std::size_t> rows(borders.bins(0));
    for (const Bin bin : binned.columns[0].dense) ++rows[bin];
    std::vector<std::size_t> expected(101, 10);
    expected[0] = 2000;
    EXPECT_EQ(rows, expected);
}

TEST(Bins, RareColumnsOfSparseDataStaySparse) {
    const Features x =
        testing::generate({.rows = 500, .numeric = 0, .binary = 50, .density = 0.005, .sparse = true}).x;
    const BinBorders borders(x, {});
    for (const BinnedColumn& column : BinnedFeatures(x, borders).columns) EXPECT_TRUE(column.dense.empty());
}

TEST(Bins, ASplitLiesInTheMiddleOfItsGapByValue) {
    const Features x = one_column({0, 1, 2, 3, 4, 40, 60, 100});
    const BinBorders borders(x, {});
    const BinnedFeatures binned(x, borders);
    EXPECT_EQ(borders.of(0)[binned.columns[0].midway(0, 7)], 50);
    EXPECT_EQ(binned.columns[0].midway(3, 4), 3);
}

void expect_best_gini_splits(const testing::Generated& data, std::size_t min_leaf) {
    const Matrix<double> x = data.x.to_dense();
    const ClassLabels labels{data.y.classes().column(0), data.y.class_counts()[0]};
    const auto shares_in = [&](const GrowthRows& rows) {
        std::map<ClassId, double> shares;
        for (const RowId row : rows) shares[labels.of_row[row]] += 1 / static_cast<double>(rows.size());
        return shares;
    };
    const auto purity = [&](const GrowthRows& rows) {
        double sum = 0;
        for (const auto& [label, share] : shares_in(rows)) sum += share * share;
        return sum * static_cast<double>(rows.size());
    };
    const BinBorders borders(data.x, {});
    Random random(1);
    const GrownTree tree = grow_class_tree(BinnedFeatures(data.x, borders), labels, first_rows(x.rows()),
                                           {x.cols(), min_leaf}, random);
    const std::vector<GrowthRows> rows = rows_by_node(tree, x, borders);
    ASSERT_GT(tree.nodes.size(), 10);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const TreeNode& node = tree.nodes[at];
        const double best = best_by_trial(x, rows[at], min_leaf, purity);
        ASSERT_GE(rows[at].size(), min_leaf);
        if (!node.is_leaf()) {
            EXPECT_NEAR(purity(rows[at + 1]) + purity(rows[node.link]), best, 1e-9);
            EXPECT_NEAR(tree.gains[at], best - purity(rows[at]), 1e-4);
            continue;
        }
        const std::map<ClassId, double> shares = shares_in(rows[at]);
        EXPECT_TRUE(shares.size() == 1 || best == 0);
        ASSERT_EQ(tree.leaves[node.link].size(), shares.size());
        for (const LeafValue& entry : tree.leaves[node.link])
            EXPECT_NEAR(entry.value, shares.at(entry.column), 1e-6);
    }
}

TEST(ClassTree, EverySplitIsTheBestThatTryingAllFinds) {
    for (const std::size_t classes : {2U, 5U, 12U}) {
        expect_best_gini_splits(mixed_columns(classes, false), 3);
        expect_best_gini_splits(mixed_columns(classes, true), 1);
    }
}

TEST(ClassTree, SumsTheEntropiesOfSeveralTargets) {
    const Features x = one_column({1, 2, 3, 4});
    const BinBorders borders(x, {});
    const BinnedFeatures binned(x, borders);
    const ClassLabels labels{{0, 2, 0, 3, 1, 3, 1, 3}, 4, 2};  // the classes 00, 01, 11 and 11
    for (const std::uint32_t each : {1U, 100000U}) {
        Random random(1);
        const std::vector<std::uint32_t> copies(4, each);
        const GrownTree tree =
            grow_class_tree(binned, labels, first_rows(4), {.impurity = Impurity::entropy}, random, copies);
        EXPECT_EQ(tree.nodes[0].last_left, 1);
        EXPECT_NEAR(tree.gains[0] / (4.0 * each), 1.311278, 1e-6);
    }
}

/// Three targets with 2, 3 and 2 classes, and rows with one to three copies.
void expect_best_multi_target_splits(Impurity impurity, bool sparse) {
    const testing::Generated data = mixed_columns(3, sparse);
    const Matrix<double> x = data.x.to_dense();
    ClassLabels labels{{}, 7, 3};
    std::vector<std::uint32_t> copies;
    for (std::uint32_t i = 0; i < x.rows(); ++i) {
        labels.of_row.insert(labels.of_row.end(),
                             {x(i, 0) > 0.5 ? 1U : 0U, 2 + data.y(i, 0), i % 7 == 0 ? 6U : 5U});
        copies.push_back(1 + i % 3);
    }
    const auto size_of = [&](const GrowthRows& rows) {
        return std::accumulate(rows.begin(), rows.end(), 0.0,
                               [&](double sum, RowId row) { return sum + copies[row]; });
    };
    const auto shares_in = [&](const GrowthRows& rows) {
        const double size = size_of(rows);
        std::map<ClassId, double> shares;
        for (const RowId row : rows) {
            for (std::size_t j = 0; j < 3; ++j)
                shares[labels.of_row[std::size_t{3} * row + j]] += copies[row] / size;
        }
        return shares;
    };
    const auto purity = [&](const GrowthRows& rows) {
        double sum = 10;  // keeps it above 0
        for (const auto& [label, share] : shares_in(rows))
            sum += share * (impurity == Impurity::gini ? share : std::log2(share));
        return sum * size_of(rows);
    };
    const auto if_allowed = [&](const GrowthRows& rows) { return size_of(rows) >= 3 ? purity(rows) : -1e9; };
    const BinBorders borders(data.x, {});
    Random random(1);
    const GrownTree tree = grow_class_tree(
        BinnedFeatures(data.x, borders), labels, first_rows(x.rows()),
        {.features_per_split = x.cols(), .min_leaf = 3, .impurity = impurity}, random, copies);
    const std::vector<GrowthRows> rows = rows_by_node(tree, x, borders);
    ASSERT_GT(tree.nodes.size(), 20);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const TreeNode& node = tree.nodes[at];
        const double best = best_by_trial(x, rows[at], 1, if_allowed);
        if (!node.is_leaf()) {
            EXPECT_NEAR(if_allowed(rows[at + 1]) + if_allowed(rows[node.link]), best, 1e-9);
            EXPECT_NEAR(tree.gains[at], best - purity(rows[at]), 1e-4);
            continue;
        }
        EXPECT_LT(best, purity(rows[at]) + 1e-4);
        const std::map<ClassId, double> shares = shares_in(rows[at]);
        ASSERT_EQ(tree.leaves[node.link].size(), shares.size());
        for (const LeafValue& entry : tree.leaves[node.link])
            EXPECT_NEAR(entry.value, shares.at(entry.column), 1e-6);
    }
}

TEST(ClassTree, EverySplitOfSeveralTargetsIsTheBestThatTryingAllFinds) {
    for (const Impurity impurity : {Impurity::gini, Impurity::entropy}) {
        for (const bool sparse : {false, true}) expect_best_multi_target_splits(impurity, sparse);
    }
}

TEST(ClassTree, DrawsMoreFeaturesWhileAllAreConstant) {
    Matrix<double> x(4, 30, 1);
    x(2, 17) = x(3, 17) = 2;
    const BinBorders borders(Features(x), {});
    Random random(1);
    const GrownTree tree =
        grow_class_tree(BinnedFeatures(Features(x), borders), {{0, 0, 1, 1}, 2}, first_rows(4), {}, random);
    EXPECT_EQ(tree.nodes[0].feature, 17);
}

std::vector<std::array<std::uint32_t, 3>> grown(const BinnedFeatures& x, const ClassLabels& labels,
                                                const ClassTreeOptions& options, RowCopies copies = {}) {
    Random random(1);
    const GrownTree tree = grow_class_tree(x, labels, first_rows(x.rows), options, random, copies);
    EXPECT_GT(tree.nodes.size(), 50U);
    std::vector<std::array<std::uint32_t, 3>> nodes;
    nodes.reserve(tree.nodes.size());
    for (const TreeNode& node : tree.nodes) nodes.push_back({node.feature, node.link, node.last_left});
    return nodes;
}

TEST(ClassTree, IsTheSameWhenRareFeaturesKeepTheirCounts) {
    const testing::Generated data = rare_words(900, false);
    const ClassLabels labels{data.y.classes().column(0), 4};
    const BinBorders borders(data.x, {});
    const BinnedFeatures dense(data.x, borders);
    const BinnedFeatures sparse(to_sparse(data.x), borders);
    const std::optional<RareFeatures> rare = RareFeatures::of(sparse, 8, 4);
    ASSERT_TRUE(rare);
    for (const bool random_cuts : {false, true})
        EXPECT_EQ(grown(sparse, labels, {8, 1, random_cuts, &*rare}),
                  grown(dense, labels, {8, 1, random_cuts}));
}

TEST(ClassTree, CountsCopiesAsItWouldRepeatedRows) {
    const testing::Generated data = rare_words(900, false);
    std::vector<std::uint32_t> copies(900);
    std::vector<std::size_t> repeated;
    for (std::size_t i = 0; i < copies.size(); ++i) {
        copies[i] = static_cast<std::uint32_t>(1 + i % 4);
        repeated.insert(repeated.end(), copies[i], i);
    }
    const BinBorders borders(data.x, {});
    const BinnedFeatures sparse(to_sparse(data.x), borders);
    const std::optional<RareFeatures> rare = RareFeatures::of(sparse, 8, 4);
    const auto expected = grown(BinnedFeatures(data.x.select_rows(repeated), borders),
                                {data.y.select_rows(repeated).classes().column(0), 4}, {8, 3});
    for (const RareFeatures* counted : {&rare.value(), static_cast<const RareFeatures*>(nullptr)})
        EXPECT_EQ(grown(sparse, {data.y.classes().column(0), 4}, {8, 3, false, counted}, copies), expected);
}

TEST(TargetTrees, KeepTheirSumsWithOnlyTheBordersThatTheyUse) {
    const testing::Generated data = testing::generate({.rows = 300, .binary = 4});
    BinBorders borders(data.x, {});
    Random random(1);
    const GrownTree tree = grow_class_tree(BinnedFeatures(data.x, borders), {data.y.classes().column(0), 3},
                                           first_rows(300), {3, 10}, random);
    std::set<std::pair<std::uint32_t, Bin>> used;
    for (const TreeNode& node : tree.nodes) {
        if (!node.is_leaf()) used.emplace(node.feature, node.last_left);
    }
    TargetTrees trees({tree}, 9, 3);
    const Features fresh = testing::generate({.rows = 500, .binary = 4, .seed = 2}).x;
    const Matrix<double> before = trees.sums(BinnedFeatures(fresh, borders));
    TargetTrees::drop_unused_borders({&trees, 1}, borders);
    EXPECT_EQ(trees.sums(BinnedFeatures(fresh, borders)), before);
    std::size_t kept = 0;
    for (std::size_t j = 0; j < 9; ++j) kept += borders.of(j).size();
    EXPECT_EQ(kept, used.size());
}

TEST(ClassTree, IsTheSameWhenSmallNodesGetTablesOfTheirOwn) {
    const auto data =
        testing::generate({.rows = 6000, .numeric = 40, .binary = 60, .density = 0.02, .sparse = true});
    const ClassLabels labels{data.y.classes().column(0), 3};
    const BinBorders borders(data.x, {});
    const BinnedFeatures binned(data.x, borders);
    const Matrix<Bin> by_rows = bins_by_rows(binned);
    ASSERT_FALSE(by_rows.empty());
    for (const bool random_cuts : {false, true})
        EXPECT_EQ(grown(binned, labels, {8, 2, random_cuts, nullptr, &by_rows}),
                  grown(binned, labels, {8, 2, random_cuts}));
}

template <typename T>
void expect_plain_histogram() {
    constexpr std::size_t lanes = BinnedRows<T>::cell_lanes;
    Random random(2);
    Matrix<std::uint8_t> bins(50, 9);
    for (std::uint8_t& bin : bins.values()) bin = static_cast<std::uint8_t>(random.below(4) * 85);
    Matrix<T> values(bins.rows(), lanes);
    for (T& value : values.values()) value = static_cast<T>(random.uniform());
    std::vector<HistogramFeature> features;
    Matrix<T> expected(7 * 256, lanes);
    for (std::size_t f = 0; f < 7; ++f) {
        features.push_back({f + 2, 256 * f});
        for (std::size_t at = 0; at < bins.rows() * lanes; ++at)
            expected(256 * f + bins(at / lanes, f + 2), at % lanes) += values.values()[at];
    }
    Matrix<T> found(expected.rows(), lanes);
    product_kernels<T>().add_to_histogram(&found(0, 0),
                                          {{&bins(0, 0), bins.cols()}, &values(0, 0), bins.rows()},
                                          features.data(), features.size());
    EXPECT_EQ(found, expected);
}

TEST(GradientTree, FillsItsHistogramsAsAPlainLoopDoes) {
    testing::on_every_instruction_set(expect_plain_histogram<float>);
    testing::on_every_instruction_set(expect_plain_histogram<double>);
}

TEST(GradientTree, TakesTheBestSplitsAndNewtonSteps) {
    const Features features = mixed_columns(2, true).x;
    const Matrix<double> x = features.to_dense();
    Random random(5);
    std::vector<ScalarSums> derivatives(x.rows());
    for (std::size_t i = 0; i < x.rows(); ++i)
        derivatives[i] = {{random.uniform() - 0.5 + 9 * x(i, 6), random.uniform(), 1}};
    const auto sum_of = [&](const GrowthRows& rows) {
        ScalarSums sum{{0, 1}};
        for (const RowId row : rows) sum += derivatives[row];
        return sum;
    };
    const auto gain = [&](const GrowthRows& rows) {
        return std::pow(sum_of(rows).lanes[0], 2) / sum_of(rows).curvature();
    };

    const BinBorders borders(features, {});
    const BinnedFeatures binned(features, borders);
    Matrix<double> scores(x.rows(), 2);
    const auto newton = [&](const NodeRows& leaf, const ScalarSums& sums) {
        const double step = -0.5 * sums.lanes[0] / (sums.curvature() + GradientTrees::ridge);
        for (const RowId row : leaf.training) scores(row, 1) = step;
        return std::vector<LeafValue>{{1, static_cast<float>(step)}};
    };
    GrowthRows all(x.rows());
    std::iota(all.begin(), all.end(), RowId{0});
    const GradientTrees grower(binned, {.leaves = 8, .min_leaf = 2});
    const auto of_rows = [&](std::span<const RowId> some, std::span<ScalarSums> sums) {
        std::ranges::transform(some, sums.begin(), [&](RowId row) { return derivatives[row]; });
    };
    const GrownTree tree = grower.grow<ScalarSums>(of_rows, {all}, all_rows(grower.features()), newton);
    const std::vector<GrowthRows> rows = rows_by_node(tree, x, borders);
    ASSERT_EQ(tree.leaves.size(), 8);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const TreeNode& node = tree.nodes[at];
        if (!node.is_leaf()) {
            EXPECT_NEAR(gain(rows[at + 1]) + gain(rows[node.link]), best_by_trial(x, rows[at], 2, gain),
                        1e-9);
            continue;
        }
        const double step = -0.5 * sum_of(rows[at]).lanes[0] / sum_of(rows[at]).curvature();
        EXPECT_NEAR(tree.leaves[node.link][0].value, step, 1e-6);
        for (const RowId row : rows[at]) EXPECT_NEAR(scores(row, 1), step, 1e-6);
    }
}

void expect_sums_of_single_walks(const testing::Generated& data) {
    const Matrix<double> x = data.x.to_dense();
    const BinBorders borders(data.x, {});
    const BinnedFeatures binned(data.x, borders);
    const auto allowed = [](std::size_t tree, RowId row) { return (tree + row) % 3 != 0; };
    Random random(2);
    std::vector<GrownTree> trees;
    Matrix<double> expected(x.rows(), 4);
    for (std::size_t t = 0; t < 5; ++t) {
        const GrownTree& tree = trees.emplace_back(grow_class_tree(
            binned, {data.y.classes().column(0), 4}, first_rows(x.rows() * 7 / 10), {2, 2}, random));
        for (RowId row = 0; row < x.rows(); ++row) {
            const TreeNode* node = tree.nodes.data();
            while (!node->is_leaf()) {
                node = x(row, node->feature) <= borders.of(node->feature)[node->last_left]
                           ? node + 1
                           : &tree.nodes[node->link];
            }
            for (const LeafValue& entry : tree.leaves[node->link])
                expected(row, entry.column) += allowed(t, row) ? entry.value : 0;
        }
    }
    EXPECT_EQ(TargetTrees(trees, x.cols(), 4).sums(binned, allowed), expected);
}

TEST(TargetTrees, SumsWhatWalkingEachRowDownEachTreeGives) {
    expect_sums_of_single_walks(mixed_columns(4, true));
    for (const bool sparse : {false, true}) expect_sums_of_single_walks(rare_words(2000, sparse));
}

TEST(TargetTrees, SumsTheSameWhenLargeTreesAreWalkedAbreast) {
    const testing::Generated data = testing::generate(
        {.rows = 30001, .numeric = 3, .binary = 2, .class_counts = {4}, .noise = 1, .sparse = true});
    const BinBorders borders(data.x, {});
    const BinnedFeatures binned(data.x, borders);
    Random random(2);
    const GrownTree tree =
        grow_class_tree(binned, {data.y.classes().column(0), 4}, first_rows(15000), {2, 1}, random);
    ASSERT_TRUE(walking_pays(binned, tree.nodes.size()));
    ASSERT_LT(2 * tree.nodes.size(), binned.rows);
    std::vector<RowId> rows = first_rows(binned.rows);
    std::vector<RowId> spare = rows;
    std::erase_if(rows, [](RowId row) { return row % 3 == 0; });
    Matrix<double> expected(binned.rows, 4);
    part_rows(tree.nodes, binned, rows, spare, {tree.leaves, expected});
    const auto allowed = [](std::size_t /*tree*/, RowId row) { return row % 3 != 0; };
    EXPECT_EQ(TargetTrees({tree}, data.x.cols(), 4).sums(binned, allowed), expected);
}

}  // namespace
}  // namespace mdcbench
