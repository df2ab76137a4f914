#include "core/io/formats.hpp"

#include "core/io/csv/csv_read.hpp"
#include "core/io/feature_stream.hpp"
#include "core/io/output_file.hpp"
#include "core/numeric/random.hpp"
#include "core/support/files.hpp"
#include "core/support/limits.hpp"
#include "core/table/content_hash.hpp"
#include "tests/data/reading.hpp"

namespace mdcbench::testing {
namespace {

TEST(Encodings, AnyCanBeNamed) {
    const ReadOptions unnamed{.targets = {"判定", "工場"}};
    const std::string message = refusal_of([&] { return read_case("shift_jis.csv", unnamed); });
    EXPECT_MENTIONS(message, ":1: this line is not UTF-8");
    EXPECT_MENTIONS(message, R"(option "encoding")");
    const LabelledTable data =
        read_case("shift_jis.csv", {.targets = unnamed.targets, .format = {.encoding = "cp932"}});
    EXPECT_EQ(class_tally(data, 0), "不合格 12, 合格 12");
    EXPECT_EQ(warnings_of(data), "");

    const auto in = [](const std::string& encoding) {
        return ReadOptions{.targets = {"y"}, .format = {.encoding = encoding}};
    };
    const std::string arff = "@relation r\n@attribute x real\n@attribute y {\xe4\xe0}\n@data\n1,\xe4\xe0\n";
    EXPECT_EQ(class_tally(read_bytes(arff, in("CP1251")), 0), "да 1");
    EXPECT_MENTIONS(refusal(arff), ":3: this line is not UTF-8");
    EXPECT_EQ(class_tally(read_bytes(std::string("x\0,\0y\0\n\0001\0,\0\xe9\0", 14), in("UTF-16LE")), 0),
              "é 1");
    EXPECT_EQ(class_tally(read_bytes("\xef\xbb\xbfx,y\n1,é\n", in("CP1251")), 0), "é 1");
    EXPECT_MENTIONS(refusal("x,y\n1,a\n2,\xe9\n", in("UTF-8")),
                    ":3: this line is not valid in the encoding UTF-8");
    EXPECT_MENTIONS(refusal("x,y\n1,a\n2,b\x82", in("CP932")), ":3: this line is not valid");
    EXPECT_MENTIONS(refusal("x,y\n1,a\n", in("Klingon")), "'Klingon' is not known");
}

TEST(Libsvm, LabelsAndFeaturesAreRead) {
    const LabelledTable data = read_case("libsvm_labels.txt");
    EXPECT_EQ(data.target_names, (Texts{"y0", "y1", "y2"}));
    EXPECT_EQ(class_tally(data, 0), "0 6, 1 18");
    EXPECT_EQ(class_tally(data, 1), "0 12, 1 12");
    EXPECT_EQ(data.feature_counts.numeric, 6U);
    EXPECT_EQ(feature_cells(data, 2)[0], "0.432");

    const LabelledTable odd = read_bytes("# by hand\n2, 7\n 0:1.5 2:-1 # no label\n7\t2:3 1:nan\n", {});
    EXPECT_EQ(odd.features.names(), (Texts{"x0", "x1", "x2"}));
    EXPECT_EQ(feature_cells(odd, 2), (Texts{"0", "-1", "3"}));
    EXPECT_EQ(class_tally(odd, 1), "0 1, 1 2");
    EXPECT_EQ(class_tally(read_bytes("+1 1:0.5\n-1 2:1\n1 1:2\n", {}), 0), "-1 1, 1 2");
    EXPECT_EQ(read_bytes("2 2 2\n0,1 0:1\n1 1:1\n", {}).y.rows(), 2U);
    EXPECT_EQ(read_bytes("1\t17:30\n2\t18:45\n", {.targets = {"1"}}).features.columns[0].kind,
              ColumnKind::date);
}

TEST(Libsvm, ALineOfBlanksIsARowOfZeros) {
    EXPECT_EQ(feature_cells(read_bytes("0,1 1:4\n \n\n  # remark\n1 1:5\n \n", {}), 0),
              (Texts{"4", "0", "5", "0"}));
    EXPECT_EQ(class_tally(read_bytes("3 2 2\n0 1:4\n \n1 1:5\n", {}), 1), "0 2, 1 1");
    EXPECT_MENTIONS(refusal("0 1:4\n \n1 1:5\n", {}), ":2: this line of blanks");
}

TEST(Libsvm, ATestFileNeedNotMentionEveryColumn) {
    const TemporaryFolder folder;
    const LabelledTable data =
        read_bytes("0,1 1:1 3:1\n2 2:1\n", {.test = folder.write("test", "1 1:5\n9 2:5\n")});
    EXPECT_EQ(feature_cells(data, 2), (Texts{"1", "0", "0", "0"}));
    EXPECT_EQ(class_tally(data, 1), "0 2, 1 2");
    EXPECT_MENTIONS(warnings_of(data), "1 label that the training file lacks will not be scored (such as 9)");
}

TEST(Libsvm, NewRowsNeedNotMentionEveryFeature) {
    const LabelledTable data = read_bytes("0,1 1:1 3:1\n2 2:1\n", {});
    const Encoding encoding(data, all_rows(2), Scaling::dataset);
    FeatureStream stream(open_table(memory_source(" 1:0.5\n"), "file", {}), encoding, {});
    EXPECT_EQ(stream.next().value().x.to_dense(), Matrix<double>::from_values(1, 3, {0.5, 0, 0}));
}

TEST(Libsvm, FaultsAreReportedWithTheirLine) {
    for (const auto& [line, message] : {std::pair{"1 2:x", "'2:x' is not"},
                                        {"1 2:1 3", "'3' is not"},
                                        {"1 2:1 2:1", "feature 2 is given twice"},
                                        {"1 qid:1 2:1", "'qid:1'"},
                                        {"1 9999999:1", "feature 9999999 is beyond"}}) {
        EXPECT_MENTIONS(refusal(std::string("0,1 1:1\n") + line, {}), std::string(":2: ") + message);
    }
    EXPECT_MENTIONS(refusal("3 2 2\n0,1 0:1\n", {}), "announces 3 rows");
}

TEST(Workbook, CellsComeOutAsTheyAreShown) {
    for (const char* name : {"report.xlsx", "report_1904.xlsx"}) {
        const LabelledTable data = read_case(name, {.targets = {"y", "wet"}, .nominal = {"code"}});
        EXPECT_EQ(data.features.names(), (Texts{"site", "sown", "mass (kg)", "share", "code", "twice"}));
        EXPECT_EQ(feature_cells(data, 0), (Texts{"north", "north", "south"}));
        EXPECT_EQ(feature_cells(data, 1), (Texts{"19753", "19754.75", ""}));
        EXPECT_EQ(feature_cells(data, 2), (Texts{"1.234", "100000", "-0.5"}));
        EXPECT_EQ(feature_cells(data, 3), (Texts{"0.07", "0.125", "1"}));
        EXPECT_TRUE(data.features.columns[3].spelling.percent);
        EXPECT_EQ(feature_cells(data, 4), (Texts{"01067", "80331", "01067"}));
        EXPECT_EQ(feature_cells(data, 5), (Texts{"2.468", "", "-1"}));
        EXPECT_EQ(class_tally(data, 0), "a, b 1, é 2");
        EXPECT_EQ(class_tally(data, 1), "FALSE 1, TRUE 2");
        EXPECT_MENTIONS(warnings_of(data), "only 'Plots' is read");
        EXPECT_MENTIONS(warnings_of(data), "above line 3 was skipped as a title ('Harvest, 2024')");
    }
}

TEST(Workbook, ASheetIsChosenByNameOrNumber) {
    const auto read = [](const TextFormat& format) {
        return read_case("report.xlsx", {.targets = {"y"}, .format = format});
    };
    EXPECT_MENTIONS(refusal_of([&] { return read({.sheet = "other"}); }),
                    "A2 in column 'x' has the text '1,500'");
    EXPECT_EQ(feature_cells(read({.decimal = DecimalMark::comma, .sheet = "3"}), 0), Texts{"1.5"});
    EXPECT_EQ(feature_cells(read({.decimal = DecimalMark::comma, .encoding = "UTF-16LE"}), 2)[0], "1.234");
    EXPECT_MENTIONS(refusal_of([&] { return read({.sheet = "4"}); }), "one of 'Notes', 'Plots', 'Other'");
    EXPECT_MENTIONS(refusal_of([] { return read_case("report.xlsx", {.targets = {"x"}}); }),
                    R"(option "sheet")");
    EXPECT_EQ(read_csv(case_path("report.xlsx"), {.decimal = DecimalMark::point, .sheet = "Other"}).header,
              (Texts{"x", "y"}));
}

/// The header and the rows of a sheet of sheets.xlsx, with commas between the cells.
Texts sheet_lines(const std::string& sheet, std::optional<std::size_t> header_line = {}) {
    const CsvFile csv = read_csv(case_path("sheets.xlsx"), {.header_line = header_line, .sheet = sheet});
    Texts lines{join(csv.header, ",")};
    for (const CsvRow& row : csv.rows) lines.push_back(join(row.cells, ","));
    return lines;
}

std::string sheet_refusal(const std::string& sheet) {
    return refusal_of([&] { return sheet_lines(sheet); });
}

LabelledTable read_test_sheet(const std::string& sheet) {
    return read_case("sheets.xlsx", {.targets = {"y"}, .format = {.sheet = sheet}});
}

TEST(Workbook, ADeclaredTableGivesItsRangeHeaderAndTotals) {
    EXPECT_EQ(sheet_lines("Declared"), (Texts{"2023,2024,y", "1,2,p", "3,4,q"}));
    EXPECT_MENTIONS(warnings_of(read_test_sheet("Declared")), "cells such as F4 are not read");
    EXPECT_EQ(sheet_lines("Right"), (Texts{"x,y", "3,p", "4,q"}));
}

TEST(Workbook, TablesOfLikeLengthAreNotChosenAmong) {
    EXPECT_MENTIONS(sheet_refusal(""), "may be the data: 'Legend', 'Declared'");
    EXPECT_MENTIONS(sheet_refusal("Two"), "may be the data: 'Left', 'Right'");
}

TEST(Workbook, AHeaderOfMergedRowsIsOneRow) {
    EXPECT_EQ(sheet_lines("Merged"),
              (Texts{"site,tons 2023,tons 2024,early,late,y", "a,1,2,3,4,p", "a,5,6,7,8,q"}));
    EXPECT_EQ(sheet_lines("Merged", 2), sheet_lines("Merged"));
    EXPECT_EQ(sheet_lines("Merged", 3).front(), "site,2023,2024,early,late,y");
    EXPECT_EQ(sheet_lines("Grouped"), (Texts{"site,tons 2023,tons 2024,y", "a,1,2,p"}));
}

TEST(Workbook, CellsKeepTheirValues) {
    EXPECT_EQ(sheet_lines("Cells", 1),
              (Texts{"lap,shift,stamp,sum,serial,share,text,zero",
                     "00:01:01.250,06:00:00,2024-01-31 12:00:00,0.3,1234567890123456,0.07,a_x0041_b,0",
                     "00:01:01.500,36:00:00,?,0.3,1234567890123457,0.5,bell\a and more,1"}));
}

TEST(Workbook, HiddenColumnsAreLeftOut) {
    const LabelledTable data = read_test_sheet("Hidden");
    EXPECT_EQ(data.features.names(), Texts{"x"});
    EXPECT_MENTIONS(warnings_of(data), "hidden columns are left out: 'hint'");
}

TEST(Workbook, CellsOfUnknownValueAreRefused) {
    EXPECT_MENTIONS(refusal_of([] { return read_case("uncalculated.xlsx"); }),
                    "cell B2 in column 'twice' has a formula");
    EXPECT_MENTIONS(sheet_refusal("Zeros"), "cell B2 in column 'twice' has a formula");
    EXPECT_MENTIONS(sheet_refusal("Swapped"), "cell A3 in column 'sent' has a date as text");
    EXPECT_EQ(feature_cells(read_test_sheet("Typed"), 0), (Texts{"19846", "19807", "19856"}));
}

TEST(Workbook, DamageGivesTheSameDataOrAnInputError) {
    const std::string bytes = read_file(case_path("report.xlsx"));
    EXPECT_MENTIONS(refusal(bytes.substr(0, bytes.size() / 2)), "damaged or cut short");
    const std::string expected = content_hash(read_bytes(bytes));
    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
        std::string altered = bytes;
        altered[4 + random.below(bytes.size() - 4)] ^= 0x55;
        if (refusal(altered) != "(accepted)") continue;
        EXPECT_EQ(content_hash(read_bytes(altered)), expected) << trial;
    }
}

TEST(PackedFile, IsMeasuredBeforeItIsParsed) {
    const TemporaryFolder folder;
    OutputFile out(folder.path() / "part.csv.gz");
    out.write(std::string(max_rows / 100 + 1, '\n'));
    out.commit();
    const std::string part = read_data_file(folder.path() / "part.csv.gz");
    std::string whole;
    for (int i = 0; i < 100; ++i) whole += part;
    EXPECT_MENTIONS(refusal_of([&] { return read_data_file(folder.write("whole.gz", whole)); }),
                    "beyond the limit");
}

TEST(OtherFormats, AreRefusedByName) {
    EXPECT_MENTIONS(refusal("PAR1\x15\x04"), "pandas.read_parquet");
    EXPECT_MENTIONS(refusal_of([] { return parse_csv("PAR1\x15\x04", "file"); }), "Python package");
    EXPECT_MENTIONS(refusal("\xd0\xcf\x11\xe0"), ".xls workbook");
    EXPECT_EQ(read_bytes("PAR1,y\n1,a\n").y.rows(), 1U);
    EXPECT_EQ(data_file_phrase(), "a CSV, TSV, ARFF, LIBSVM, MAT or XLSX file");
}

TEST(OutputFile, FollowsTheEndingOfItsName) {
    const TemporaryFolder folder;
    Random random(1);
    std::string text = "x,y\n";
    for (int i = 0; i < 10000; ++i) text += std::to_string(random.next()) + ",a\n";
    for (const std::string name : {"a.csv", "a.CSV.gz", "a"}) {
        OutputFile out(folder.path() / name);
        out.write(text.substr(0, 9));
        out.write(text.substr(9));
        EXPECT_FALSE(std::filesystem::exists(folder.path() / name));
        out.commit();
        const std::string bytes = read_file(folder.path() / name);
        EXPECT_EQ(bytes.starts_with("\x1f\x8b"), name.ends_with(".gz"));
        EXPECT_EQ(decode_text(bytes, name), text);
    }
    for (const char* name : {"b/a.xlsx", "b/a.tsv.gz", "b/a.csv.zip"})
        EXPECT_MENTIONS(refusal_of([&] { return OutputFile(folder.path() / name); }), "end the name in .csv");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "b"));
}

}  // namespace
}  // namespace mdcbench::testing
