#include <algorithm>
#include <cmath>

#include "core/io/read.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/numeric/sparse.hpp"
#include "core/table/encoding.hpp"
#include "mdcbench/error.hpp"
#include "tests/numeric/instruction_sets.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {
namespace {

template <typename Draw>
Features drawn(std::size_t rows, std::size_t cols, const Draw& draw) {
    Matrix<double> x(rows, cols);
    for (double& value : x.values()) value = draw();
    return Features(std::move(x));
}

template <typename Draw>
void expect_brute_force(std::size_t rows, std::size_t cols, const Draw& draw) {
    const Features x = drawn(rows, cols, draw);
    const Features queries = drawn(70, cols, draw);
    const NeighbourLists own = brute_force_neighbours(x, nullptr, 9);
    const NeighbourLists others = brute_force_neighbours(x, &queries, 9);
    on_every_instruction_set([&] {
        EXPECT_EQ(nearest_other_rows(x, 9), own);
        EXPECT_EQ(nearest_other_rows(to_sparse(x), 9), own);
        EXPECT_EQ(nearest_rows(x, to_sparse(queries), 9), others);
        EXPECT_EQ(nearest_rows(to_sparse(x), queries, 9), others);
    });
    const std::vector<std::size_t> few{0, 1, 2};
    for (const Features& reference : {x, to_sparse(x)})
        EXPECT_EQ(nearest_rows(reference, queries.select_rows(few), 9), others.select_rows(few));
}

TEST(Neighbours, EqualBruteForceOnScatteredRows) {
    Random random(1);
    for (const std::size_t cols : {1U, 3U, 33U})
        expect_brute_force(400, cols, [&] { return random.uniform(); });
}

TEST(Neighbours, GiveTiesToTheLowerRow) {
    Random random(2);
    expect_brute_force(400, 4, [&] { return static_cast<double>(random.below(4)) / 3; });
    for (const std::size_t cols : {2U, 5U, 6U})  // many, about k, and a few copies of each row
        expect_brute_force(400, cols, [&] { return static_cast<double>(random.below(2)); });
    expect_brute_force(300, 200, [&] { return random.below(400) == 0 ? 1.0 : 0.0; });
    expect_brute_force(1200, 1, [] { return 0.1; });
    expect_brute_force(100, 0, [] { return 0.0; });
}

TEST(Neighbours, SurviveOffsetsOutliersAndExtremeScales) {
    Random random(3);
    expect_brute_force(300, 2, [&] { return 1e10 + random.uniform(); });
    expect_brute_force(300, 2, [&] { return (random.below(2) == 0 ? 1e9 : -1e9) + random.uniform(); });
    expect_brute_force(300, 3, [&] { return random.below(200) == 0 ? 1e60 : random.uniform(); });
    expect_brute_force(300, 3, [&] { return 1e-5 * random.uniform(); });
    expect_brute_force(300, 3, [&] { return 1e-200 * random.uniform(); });
    EXPECT_THROW(static_cast<void>(nearest_other_rows(drawn(3, 1, [] { return 1e200; }), 1)), InputError);
}

TEST(Neighbours, EqualBruteForceOnWideSparseRows) {
    Random random(4);
    expect_brute_force(120, 400,
                       [&] { return random.below(50) == 0 ? static_cast<double>(random.below(3)) : 0; });
}

TEST(Neighbours, ShrinkKToFit) {
    Random random(5);
    for (const std::size_t rows : {1U, 2U, 9U, 10U})
        expect_brute_force(rows, 2, [&] { return random.uniform(); });
}

TEST(Neighbours, EqualBruteForceOnTheOutsideCasesRawAndScaled) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    for (const std::string name : {"knn_ties", "knn_offset"}) {
        const std::vector<std::string> targets = name == "knn_ties"
                                                     ? std::vector<std::string>{"letter", "answer"}
                                                     : std::vector<std::string>{"zone", "team"};
        LabelledTable table =
            read_labelled_table(outside_path("cases/" + name + ".csv"), {.targets = targets});
        const std::vector<std::size_t> rows = all_rows(table.y.rows());
        for (const bool raw : {false, true}) {
            table.encoded = raw;
            const Features x = Encoding(table, rows, Scaling::dataset).apply(table.features, rows);
            EXPECT_EQ(x.to_dense()(0, 0) > 1e9, raw && name == "knn_offset");
            const NeighbourLists lists = nearest_other_rows(x, 6);
            EXPECT_EQ(lists, brute_force_neighbours(x, nullptr, 6));
            if (name != "knn_ties") continue;
            EXPECT_EQ(std::vector(lists.row(0).begin(), lists.row(0).end()),
                      (std::vector<std::uint32_t>{1, 5, 14, 15, 3, 8}));
        }
    }
}

TEST(NeighbourRanking, GivesEachFoldItsOwnSearchEvenWhenTooShallow) {
    const Features all = generate({.rows = 300, .numeric = 1, .binary = 6}).x;
    for (const std::size_t every : {2U, 10U}) {
        std::vector<std::size_t> training_rows;
        std::vector<std::size_t> test_rows;
        for (std::size_t i = 0; i < all.rows(); ++i)
            (i % every == 0 ? test_rows : training_rows).push_back(i);
        const Features training = all.select_rows(training_rows);
        const Features test = all.select_rows(test_rows);

        const auto work = std::make_shared<SharedWork>();
        NeighbourRanking(all, 8, 0.99, 10).serve(*work, training, training_rows, test, test_rows);
        Context context;
        SharedWork::attach(context, work);
        for (const std::size_t k : {3U, 8U, 20U}) {
            EXPECT_EQ(*training_neighbours(training, k, context),
                      brute_force_neighbours(training, nullptr, k));
            EXPECT_EQ(*query_neighbours(training, test, k, context),
                      brute_force_neighbours(training, &test, k));
        }
        EXPECT_EQ(*query_neighbours(training, training, 2, context),
                  brute_force_neighbours(training, &training, 2));
    }
}

}  // namespace
}  // namespace mdcbench::testing
