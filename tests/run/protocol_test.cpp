#include <gtest/gtest.h>

#include <set>

#include "core/model/registry.hpp"
#include "core/table/splitter.hpp"
#include "experiments/run/plan/plan.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench {
namespace {

/// The demo's 1,500 tickets, with two targets that have no blank cell.
Plan tickets_under(const std::string& protocol) {
    return make_plan(
        parse_config(R"({"methods": ["Majority"], "datasets": [{"name": "t", "path": "synthetic_tickets.csv",
        "targets": ["category", "issue"], "ignore": ["ticket", "message", "opened", "priority"]}], "protocol": {)" +
                         protocol + "}}",
                     testing::source_path("data/demo/suite.json")),
        {});
}

TEST(Handicap, FewerRowsAreNestedSamplesAndLeaveTheTestRows) {
    const Plan plain = tickets_under(R"("folds": 3)");
    const Plan plan = tickets_under(R"("folds": 3, "train_share": [0.1, 0.5, 1])");
    EXPECT_EQ(dataset_names(plan.suite),
              (std::vector<std::string>{"t(train_share=0.1)", "t(train_share=0.5)", "t(train_share=1)"}));
    EXPECT_EQ(&plan.datasets[0].table(), &plan.datasets[2].table()) << "the file is read once";
    for (std::size_t fold = 0; fold < 3; ++fold) {
        const auto splits =
            mapped(plan.datasets, [&](const FoldedDataset& set) { return set.splits()[fold]; });
        EXPECT_EQ(splits[0].train.size(), 100U);
        EXPECT_EQ(splits[1].train.size(), 500U);
        EXPECT_GT(splits[0].train.back(), 1200U) << "they are not the first rows";
        EXPECT_TRUE(std::ranges::includes(splits[1].train, splits[0].train));
        EXPECT_TRUE(std::ranges::includes(splits[2].train, splits[1].train));
        EXPECT_EQ(splits[0].test, splits[2].test);
        EXPECT_EQ(plan.datasets[2].fingerprint(fold), plain.datasets[0].fingerprint(fold));
    }
}

TEST(Handicap, SpoilsItsShareOfTheTrainingLabelsAndNoTestLabel) {
    const Plan plan = tickets_under(R"("label_noise": [0, 0.2], "blank_labels": [0, 0.3])");
    const Targets clean = plan.datasets[0].task(0).train_y;
    std::set<std::string> fingerprints;
    for (const FoldedDataset& dataset : plan.datasets) {
        const Matrix<ClassId> spoilt = dataset.task(0).train_y.classes();
        const auto cells = static_cast<double>(spoilt.values().size());
        const auto blank = static_cast<double>(std::ranges::count(spoilt.values(), no_class));
        const double right =
            std::inner_product(spoilt.values().begin(), spoilt.values().end(),
                               clean.classes().values().begin(), 0.0, std::plus(), std::equal_to());
        const Handicap& handicap = dataset.record().protocol.handicap;
        EXPECT_NEAR(blank / cells, handicap.blank_labels, 0.025);
        EXPECT_NEAR(1 - right / (cells - blank), handicap.label_noise, 0.025);
        EXPECT_EQ(dataset.task(0).train_y.classes(), spoilt);
        EXPECT_EQ(dataset.test_labels(0).classes(), plan.datasets[0].test_labels(0).classes());
        fingerprints.insert(dataset.fingerprint(0));
    }
    EXPECT_EQ(fingerprints.size(), 4U);
    EXPECT_EQ(plan.suite.comparisons.size(), 4U) << "the runs of one set must not count as several sets";
}

TEST(Handicap, AQuotedFigureIsFoundUnderTheSetsAlias) {
    const Handicap half{.train_share = 0.5, .varied = {"train_share"}};
    const SuiteResults suite{.metrics = {find_metric("hamming_score")},
                             .datasets = {{.name = half.labelled("WaterQuality"),
                                           .kind = DatasetKind::rebuilt,
                                           .protocol = {.handicap = half}}}};
    QuotedColumn quoted{.column = "Theirs"};
    quoted.figures.means.push_back({{"WQ", "Theirs", "hamming_score"}, 0.64});
    MethodRecord record;
    quote(quoted, suite, record);
    ASSERT_EQ(record.quoted->cells.size(), 1U);
    EXPECT_EQ(record.quoted->cells[0].dataset, "WaterQuality(train_share=0.5)");
    EXPECT_EQ(record.quoted->cells[0].mean, 0.64);
}

TEST(Holdout, TestsItsShareAndKeepsGroupsTimesAndStrata) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        const Targets y = testing::generate({.rows = 300, .class_counts = {2}, .seed = seed}).y;
        const std::vector<Split> plain = holdout_splits(y, 0.3, {.repeats = 2, .seed = seed});
        EXPECT_EQ(plain[0].test.size(), 90U);
        EXPECT_EQ(plain[0].train.size(), 210U);
        EXPECT_NE(plain[0].test, plain[1].test);

        const auto threes = mapped(all_rows(300), [](std::size_t i) { return i / 3; });
        const Split grouped = holdout_splits(y.with_metadata({.groups = threes}), 0.3, {.seed = seed})[0];
        EXPECT_EQ(grouped.test.size(), 90U);
        for (const std::size_t i : grouped.test) EXPECT_TRUE(is_among(i / 3 * 3, grouped.test));

        const auto falling = mapped(threes, [](std::size_t i) { return -static_cast<double>(i); });
        EXPECT_EQ(holdout_splits(y.with_metadata({.times = falling}), 0.3, {.seed = seed})[0].test,
                  all_rows(90));

        const Split even = holdout_splits(y, 0.3, {.seed = seed, .stratified = true})[0];
        const auto ones = [](const Targets& part) {
            return static_cast<double>(std::ranges::count(part.classes().values(), 1U));
        };
        EXPECT_NEAR(ones(y.select_rows(even.test)), 0.3 * ones(y), 1.5);
    }
    const Targets one_group =
        testing::generate({.rows = 9}).y.with_metadata({.groups = std::vector<std::size_t>(9)});
    EXPECT_THROW(static_cast<void>(holdout_splits(one_group, 0.3, {})), InputError);
}

/// Majority, but it notes how many rows each fit gets.
class RowCounter final : public Method {
public:
    mutable std::vector<std::size_t> rows;

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return make_method("Majority")->load(archive, shape);
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        rows.push_back(y.rows());
        return make_method("Majority")->fit(x, y, context);
    }
};

TEST(Tuning, ChoosesOnASampleAndFitsOnAllRows) {
    const testing::Generated data = testing::generate({.rows = 200});
    const auto counter = std::make_shared<RowCounter>();
    static_cast<void>(make_tuned({counter}, {.folds = 3, .rows = 60})->fit(data.x, data.y));
    EXPECT_EQ(counter->rows, (std::vector<std::size_t>{40, 40, 40, 200}));
}

}  // namespace
}  // namespace mdcbench
