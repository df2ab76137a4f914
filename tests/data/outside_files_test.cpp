// Files from other programs, against the facts that Weka, SciPy and h5py give for them.

#include "core/io/table_reader.hpp"
#include "tests/data/reading.hpp"

namespace mdcbench::testing {
namespace {

struct KnownFile {
    std::string path;
    Texts targets;
    std::string shape;  ///< rows, numeric and nominal features, missing cells, stored folds
    Texts classes;      ///< of the first dimensions
};

LabelledTable read_outside(const std::string& path, const Texts& targets = {}) {
    return read_labelled_table(outside_path(path), {.targets = targets});
}

std::string shape_of(const LabelledTable& data) {
    std::size_t missing = 0;
    for (const Column& column : data.features.columns) missing += column.missing_cells();
    Texts numbers;
    for (const std::size_t number : {data.features.rows, data.feature_counts.numeric,
                                     data.feature_counts.nominal, missing, data.stored_folds.size()}) {
        numbers.push_back(std::to_string(number));
    }
    return join(numbers, " ");
}

TEST(OutsideFiles, HaveTheirKnownShapesAndClasses) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    const std::vector<KnownFile> files{
        {"cases/rare_class.arff", {}, "30 2 0 0 0", {"low 15, rare 1, unused 0, high 14", "off 15, on 15"}},
        {"cases/constant_target.arff", {}, "24 3 0 0 0", {"a 13, b 11", "other 0, same 24", "p 13, q 11"}},
        {"cases/single_target.arff", {}, "24 2 0 0 0", {"red 10, green 8, blue 6"}},
        {"cases/sparse_first_value.arff",
         {},
         "24 2 1 1 0",
         {"2 11, 1 8, 0 5", "plain 13, two words 7, odd 4"}},
        {"cases/quoting.arff",
         {},
         "24 1 1 0 0",
         {"bed, double 10, chef's 8, 50% off 6", "ab 11, AB 7,  ab 6"}},
        {"cases/targets_last.arff", {}, "24 1 2 0 0", {"s 11, m 8, l 5", "ok 15, worn 9"}},
        {"cases/stale_relation.arff", {}, "24 1 3 0 0", {"0 15, 1 9", "0 10, 1 14", "0 18, 1 6"}},
        {"cases/knn_offset.csv", {"zone", "team"}, "30 2 0 0 0", {"far 14, near 16", "a 16, b 14"}},
        {"cases/knn_ties.csv", {"letter", "answer"}, "24 2 0 0 0", {"a 9, b 8, c 7", "no 13, yes 11"}},
        {"cases/cache_before.csv", {"t1", "t2"}, "24 2 0 0 0", {"a 12, b 12", "p 12, q 12"}},
        {"cases/cache_after.csv", {"t1", "t2"}, "24 2 0 0 0", {"a 12, b 11, c 1", "p 12, q 11, r 1"}},
        {"cases/spreadsheet_export.csv",
         {"region", "damage"},
         "24 1 1 0 0",
         {"AS 6, EU 9, NA 9", "None 11, Some 13"}},
        {"cases/narrow_v5.mat", {}, "270 3 0 0 3", {"1 78, 2 107, 3 85", "1 144, 2 126"}},
        {"cases/layout_v73.mat", {}, "30 4 0 0 3", {"1 13, 2 8, 3 9", "1 15, 2 15", "1 8, 2 4, 3 3, 4 15"}},
        {"data/formats/Music.arff", {}, "592 71 0 0 0", {"0 419, 1 173", "0 426, 1 166", "0 328, 1 264"}},
        {"data/formats/solar_flare.arff",
         {},
         "323 0 10 0 0",
         {"0 287, 1 29, 2 7, 3 0, 4 0", "0 291, 1 24, 2 6, 3 0, 4 2"}},
        {"data/formats/thyroid-L7.arff", {}, "9172 7 22 14629 0", {}},
        {"data/formats/scipy_quoted_nominal.arff", {"smoker"}, "6 1 0 0 0", {"yes 2, no 4"}},
        {"data/formats/scipy_quoted_nominal_spaces.arff", {"smoker"}, "6 1 0 0 0", {"  yes 2, no   4"}},
        {"data/formats/scipy_test5.arff", {"class"}, "3 4 0 0 0", {"class0 0, class1 1, class2 1, class3 1"}},
        {"data/formats/scipy_test11.arff",
         {"class"},
         "3 4 0 0 0",
         {"class0 0, class1 1, class2 1, class3 1"}},
        {"data/formats/liac_issue69.arff", {"y"}, "4 0 3 0 0", {"0 2, 1 2"}},
    };
    for (const KnownFile& file : files) {
        const LabelledTable data = read_outside(file.path, file.targets);
        EXPECT_EQ(shape_of(data), file.shape) << file.path;
        for (std::size_t j = 0; j < file.classes.size(); ++j)
            EXPECT_EQ(class_tally(data, j), file.classes[j]) << file.path;
    }
}

TEST(OutsideFiles, HaveTheirKnownCells) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    EXPECT_EQ(feature_cells(read_outside("cases/sparse_first_value.arff"), 1)[0], "dark");
    EXPECT_EQ(feature_cells(read_outside("cases/sparse_first_value.arff"), 2)[2], "");
    EXPECT_EQ(feature_cells(read_outside("cases/quoting.arff"), 1)[0], "say \"grey\"");
    EXPECT_EQ(feature_cells(read_outside("cases/quoting.arff"), 1)[1], "back\\slash");
    EXPECT_EQ(feature_cells(read_outside("cases/targets_last.arff"), 2)[0], "1.66");
    EXPECT_EQ(feature_cells(read_outside("cases/knn_offset.csv", {"zone"}), 0)[0], "10000000000.73");
    EXPECT_EQ(feature_cells(read_outside("cases/spreadsheet_export.csv", {"1-2"}), 1)[0], "6\" pipe, bent");
    EXPECT_EQ(feature_cells(read_outside("data/formats/Music.arff"), 0)[0], "0.132498");
    EXPECT_EQ(feature_cells(read_outside("data/formats/liac_issue69.arff", {"y"}), 1)[0], "\\\"mean\\\"");
    EXPECT_EQ(read_outside("cases/narrow_v5.mat").stored_folds[0].test[2], 5U);
    EXPECT_EQ(read_outside("cases/layout_v73.mat").stored_folds[0].test[2], 14U);
    const Table dates = read_table(outside_path("data/formats/scipy_test7.arff"));
    EXPECT_EQ(dates.rows, 6U);
    EXPECT_EQ(dates.columns.back().missing_cells(), 3U);
}

TEST(OutsideFiles, ThatAreNoDataSetsAreRefused) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    const std::vector<std::pair<std::string, std::string>> files{
        {"Music_missing_classes", "missing in all 592 rows"},
        {"scipy_missing", "names no target"},
        {"scipy_test7", "only numeric or date"},
        {"scipy_test9", ":3: attribute 'attr_date_number' is relational"},
        {"scipy_test3", ":3: attribute 'attr0' has the unknown type"},
        {"scipy_nodata", "no rows"}};
    for (const auto& [name, message] : files) {
        const std::filesystem::path path = outside_path("data/formats/" + name + ".arff");
        EXPECT_MENTIONS(refusal_of([&] { return read_labelled_table(path, {}, TargetNeed::optional); }),
                        message);
    }
}

}  // namespace
}  // namespace mdcbench::testing
