// What is not data is not read as data, and what is data is not lost.

#include <fmt/format.h>

#include "core/io/csv/csv_read.hpp"
#include "core/io/table_reader.hpp"
#include "core/table/content_hash.hpp"
#include "tests/data/reading.hpp"

namespace mdcbench::testing {
namespace {

const std::string header = "x,c,y\n";
const std::string rows = "1.5,p,a\n2.5,q,b\n4.5,p,b\n7.5,q,a\n";

void expect_clean_rows(const std::string& bytes, const std::string& warning) {
    const LabelledTable data = read_bytes(bytes);
    EXPECT_EQ(content_hash(data), content_hash(read_bytes(header + rows))) << bytes;
    EXPECT_MENTIONS(warnings_of(data), warning);
}

TEST(NotData, StrayQuotesSwallowNoRow) {
    EXPECT_MENTIONS(refusal_of([] {
                        return read_case("ditto_marks.csv", {.targets = {"lot", "fate"}});
                    }),
                    ":6: the quotes on line 6 and line 13");
    EXPECT_MENTIONS(refusal(header + "1,\",a\n2,\",b\n"), "line 2 and line 3");
    EXPECT_MENTIONS(refusal("x;y;c\n1;a;\"big\n2;b;p\n\n3;a;12\"\n"), "line 2 and line 5");
    EXPECT_MENTIONS(refusal(header + "1,\"big,a\n2,12\",b\n" + rows), "line 2 and line 3");
    EXPECT_EQ(feature_cells(read_bytes("c,y\n\"well, no\nthen again\",a\n"), 0),
              Texts{"well, no\nthen again"});
    EXPECT_EQ(warnings_of(read_bytes(header + "1,\"one, two\nand three\",a\n" + rows)), "");
    EXPECT_EQ(
        read_bytes(header + "1,\",a\n2,\",b\n", {.targets = {"y"}, .format = {.header_line = 1}}).y.rows(),
        1U);
}

TEST(NotData, FurtherLinesOfTheHeaderAreSkipped) {
    const LabelledTable survey = read_case("survey_header.csv", {.targets = {"Q3", "Q4"}});
    EXPECT_EQ(class_tally(survey, 0), "bike 8, bus 8, car 8");
    EXPECT_EQ(survey.feature_counts.numeric, 1U);
    EXPECT_MENTIONS(warnings_of(survey), "lines 2 to 3 look like more header");

    std::string words = "Where?,Why?\n";
    for (int i = 0; i < 6; ++i) words += "1.5,a\n2.5,b\n";
    EXPECT_EQ(class_tally(read_bytes("c,y\n" + words), 0), "a 6, b 6");
    EXPECT_MENTIONS(refusal("c,y\n" + words, {.targets = {"y"}, .format = {.header_line = 1}}),
                    ":2: 'Where?'");
    std::string rare = "c,y\nharbour,z\n";
    for (int i = 0; i < 6; ++i) rare += "town,a\ncountry,b\n";
    EXPECT_EQ(class_tally(read_bytes(rare + "harbour,z\n"), 0), "a 6, b 6, z 2");
    EXPECT_EQ(class_tally(read_bytes("x,z,y\ncm,kg,class\n1,2,a\n3,4,b\n"), 0), "a 1, b 1");
    // A first row with a slip, or with a rare class, is a row.
    EXPECT_MENTIONS(refusal(header + "broken,p,a\n" + rows), ":2: 'broken'");
    EXPECT_EQ(read_bytes(header + "1,odd,rare\n" + rows + rows + rows).y.rows(), 13U);
}

TEST(NotData, ARepeatedHeaderIsSkipped) {
    const LabelledTable joined = read_case("joined_exports.csv", {.targets = {"check", "shift"}});
    EXPECT_EQ(class_tally(joined, 0), "fail 12, pass 12");
    EXPECT_EQ(worded(joined.warnings), Texts{"line 14 repeats the header and was skipped"});
    expect_clean_rows(header + rows + "\xef\xbb\xbf\"X\",C,Y\n", "line 6 repeats");
    expect_clean_rows("Sales\n" + header + rows.substr(0, 8) + "Sales\n" + header + rows.substr(8),
                      "line 4 (like 1 more)");
    EXPECT_MENTIONS(refusal(header + rows + "x,y,c\n1,a,p\n"), ":6: this line repeats the header with");
    // Labels that are named after their classes.
    EXPECT_EQ(parse_csv("spam,urgent\nspam,no\nspam,urgent\nham,urgent\n", "file").rows.size(), 3U);
}

TEST(NotData, AFileWithoutAHeaderLosesNoRow) {
    EXPECT_EQ(class_tally(read_case("no_header_gap.csv", {.targets = {"3", "4"}}), 0), "1 12, 2 12");
    for (const char* first : {"3,p,a", "NA,3,4", "?,4,4", "3,,", "-9,gone,7"}) {
        const CsvFile csv = parse_csv(first + ("\n" + rows), "file", {.missing = {"gone"}});
        EXPECT_EQ(csv.header, (Texts{"1", "2", "3"})) << first;
        EXPECT_EQ(csv.rows.size(), 5U) << first;
    }
    EXPECT_EQ(parse_csv("2024-01-01,5\n2024-01-02,7\n", "file").rows.size(), 2U);
    EXPECT_EQ(parse_csv("low,low,a\nlow,high,b\nhigh,low,a\n", "file").rows.size(), 3U);
    EXPECT_MENTIONS(parse_csv("low,a\nlow,b\nhigh,a\n", "file").warnings.at(0).kind, "header_like_row");
    EXPECT_MENTIONS(parse_csv("1,2,3\n1,1,3\n2,2,1\n", "file").warnings.at(0).kind, "header_like_row");
    EXPECT_MENTIONS(parse_csv("l.5,2,0\n1.5,3,0\n2.5,4,1\n", "file").warnings.at(0).kind, "header_like_row");
    EXPECT_MENTIONS(refusal("low,a\nlow,b\nhigh,a\n", {.targets = {"2"}}), "may be its header or a row");
    EXPECT_EQ(warnings_of(read_bytes("low,a\nlow,b\nhigh,a\n", {.targets = {"a"}})), "");
    EXPECT_EQ(parse_csv("name,2019,2020\np,1,2\nq,3,4\n", "file").rows.size(), 2U);
}

TEST(NotData, CommentsAreSkipped) {
    const LabelledTable buoy = read_case("comment_lines.csv", {.targets = {"sea", "tide"}});
    EXPECT_EQ(class_tally(buoy, 0), "calm 12, rough 12");
    EXPECT_EQ(buoy.feature_counts.numeric, 2U);
    expect_clean_rows("#one, two, three\n" + header + rows, "comments above line 2");
    expect_clean_rows(header + "# a, \"b, c\n#note\n" + rows + "# d, e, f\n",
                      "line 2 (like 2 more) is a comment");
    std::string licence;
    for (int i = 0; i < 300; ++i) licence += "# this; that\n";
    expect_clean_rows(licence + header + rows, "comments above line 301");
}

TEST(NotData, ARowOrAHeaderMayStartWithAHash) {
    EXPECT_EQ(read_bytes("# made here\n# x,c,y\n" + rows).features.names(), (Texts{"# x", "c"}));
    EXPECT_EQ(read_bytes("#,c,y\n" + rows).features.names(), (Texts{"#", "c"}));
    EXPECT_EQ(read_bytes("c,y\n#fff,a\n#000,b\n# 3,b\n").y.rows(), 3U);
    EXPECT_MENTIONS(refusal("c,x,y\np,1,a\nq,2,b\n# 3,4,a\np,5,b\n"), ":4: this line starts like a comment");
    EXPECT_EQ(read_bytes(header + "#N/A,p,a\n" + rows).y.rows(), 5U);
}

TEST(NotData, ABareNaIsMissingWhereAllTextIsQuoted) {
    const LabelledTable from_r = read_case("r_missing.csv", {.targets = {"grade", "sex"}});
    EXPECT_EQ(class_tally(from_r, 0), "mild 11, severe 11");
    const LabelledTable both = read_bytes("\"c\",\"y\"\nNA,\"NA\"\n\"p\",\"EU\"\n\"p\",NA\n");
    EXPECT_EQ(class_tally(both, 0), "EU 1, NA 1");
    EXPECT_EQ(both.features.columns[0].spelling.missing, Texts{"NA"});
    const LabelledTable regions = read_case("spreadsheet_export.csv", {.targets = {"region", "damage"}});
    EXPECT_EQ(class_tally(regions, 0), "AS 6, EU 9, NA 9");
    EXPECT_EQ(warnings_of(regions), "");
    expect_clean_rows(header + rows + "1,p,NA\n", "1 row with a missing target");
    EXPECT_EQ(class_tally(read_bytes("x,y\n1,YES\n2,NA\n3,NO\n"), 0), "NO 1, YES 1");
    EXPECT_EQ(class_tally(read_bytes("x,y\n1,EMEA\n2,NA\n"), 0), "EMEA 1, NA 1");
    EXPECT_EQ(class_tally(read_bytes("x,y\n1,low\n2,NA\n", {.targets = {"y"}, .nominal = {"y"}}), 0),
              "NA 1, low 1");
    EXPECT_EQ(
        feature_cells(
            read_bytes("x,y\n-999.0,a\n1.5,b\n", {.targets = {"y"}, .format = {.missing = {"-999"}}}), 0),
        (Texts{"", "1.5"}));
}

TEST(NotData, RowsOfTotalsAndAveragesEndTheTable) {
    expect_clean_rows(header + rows + "16,Total,a\n", "line 6 holds totals");
    const std::string named = "c,x,y\np,1.5,0\nq,2.5,1\np,4.5,1\n";
    for (const char* tail : {"Total,8.5,2\n", "Average:,2.83,0.67\nSD,1.53,0.58\n"})
        EXPECT_EQ(class_tally(read_bytes(named + tail), 0), "0 1, 1 2") << tail;
    // A category of that name is data.
    EXPECT_EQ(warnings_of(read_bytes(named + "Average,9.5,1\n")), "");
    EXPECT_EQ(read_bytes("c,x,y\nAverage,1.5,0\nq,2.5,1\nAverage,2.0,1\n").y.rows(), 3U);

    std::string unlabelled = "x,z,y\n";
    for (int i = 1; i <= 20; ++i) unlabelled += fmt::format("{}.5,{}.25,0\n", i, 2 * i);
    EXPECT_MENTIONS(refusal(unlabelled + "11.000,21.250,0\n"), ":22: this row may hold totals or averages");
    EXPECT_EQ(read_bytes(unlabelled + "11.000,21.250,0\n", {.targets = {"y"}, .format = {.header_line = 1}})
                  .y.rows(),
              21U);
    EXPECT_EQ(read_bytes(unlabelled + "220.0,425.00,0\n").y.rows(), 20U);
    EXPECT_EQ(warnings_of(read_bytes(unlabelled + "11.000,21.750,0\n")), "");
}

TEST(NotData, SubtotalsAndRoundedTotalsAreSkipped) {
    // The totals are those of unrounded figures.
    std::string table = "y,x\n";
    for (const char* site : {"east", "Österreich"}) {
        for (int i = 1; i <= 12; ++i) table += fmt::format("{},{}.0\n", site, i);
        table += fmt::format("{} total,78.3\n", site);
    }
    const LabelledTable data = read_bytes(table + "Grand Total,156.6\n");
    EXPECT_EQ(class_tally(data, 0), "east 12, Österreich 12");
    EXPECT_MENTIONS(warnings_of(data), "line 14 (like 2 more) holds totals or averages and was skipped");

    std::string firms = "y,x\n";
    for (int i = 1; i <= 12; ++i) firms += fmt::format("{},{}.5\n", i == 3 ? "" : "Esso", i);
    EXPECT_EQ(read_bytes(firms + "Total,84.0\n").class_names[0], (Texts{"(blank)", "Esso"}));
    EXPECT_EQ(class_tally(read_bytes(firms + "Total,9.5\n"), 0), "Esso 11, Total 1");
    EXPECT_MENTIONS(refusal(firms + "Total,400.0\n"), ":14: this row may hold totals");
}

/// The first column of a file whose header is known to have `names`.
Texts rows_below(const Texts& names, std::string_view bytes) {
    const auto reader = open_table(memory_source(bytes), "file", {});
    reader->expect(names);
    const std::vector<ColumnRequest> requests{{reader->finder().named(names[0], ""), ColumnKind::nominal},
                                              {1}};
    const Column column = reader->read(requests).table.columns[0];
    Texts cells;
    for (const double value : column.values) cells.push_back(column.text(value));
    return cells;
}

TEST(NotData, BelowAKnownHeaderEveryLineIsARow) {
    EXPECT_EQ(rows_below({"c", "x"}, "Sales\nc,x\n# p,1\nq,2\nr,4\nTotal,7\n"),
              (Texts{"# p", "q", "r", "Total"}));
    EXPECT_EQ(rows_below({"c", "d"}, "c,d\np,q\nc,d\n"), (Texts{"p", "c"}));
    EXPECT_EQ(rows_below({"2019", "2024"}, "2019,2024\n1,2\n3,4\n"), (Texts{"1", "3"}));
    EXPECT_EQ(rows_below({"1", "2"}, "5,6\n1,2\n"), (Texts{"5", "1"}));
    EXPECT_MENTIONS(refusal_of([] {
                        return rows_below({"c", "x"}, "c,x\np,1\nq,2\nr");
                    }),
                    ":4: this row has 1 cell");
}

TEST(NotData, ADataFramesIndexIsLeftOut) {
    EXPECT_EQ(read_case("shuffled_index.csv", {.targets = {"group", "flag"}}).left_out, Texts{"column 1"});
    const std::string twice = ",Unnamed: 0,x,y\n0,7,1.5,a\n1,3,2.5,b\n0,9,3.5,b\n";
    EXPECT_EQ(read_bytes(twice).features.names(), Texts{"x"});
    EXPECT_EQ(read_bytes(twice, {.targets = {"y"}, .numeric = {"1"}}).left_out, Texts{"Unnamed: 0"});
    EXPECT_EQ(read_bytes(",y\n1.5,a\n2.5,b\n").features.names(), Texts{"column 1"});
}

TEST(NotData, ABlankLineIsARowOfATableOfOneColumn) {
    const auto reader = open_table(memory_source("x\n1\n\n\n2\n\n"), "file", {});
    const Column column = reader->read(std::vector<ColumnRequest>(1)).table.columns.at(0);
    ASSERT_EQ(column.values.size(), 4U);
    EXPECT_EQ(column.missing_cells(), 2U);
    EXPECT_EQ(column.values.back(), 2);
}

}  // namespace
}  // namespace mdcbench::testing
