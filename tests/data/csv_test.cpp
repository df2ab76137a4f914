#include "core/io/csv/csv_read.hpp"
#include "core/io/csv/csv_write.hpp"
#include "core/io/output_file.hpp"
#include "core/numeric/random.hpp"
#include "core/support/files.hpp"
#include "core/support/limits.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text_input.hpp"
#include "core/table/content_hash.hpp"
#include "core/table/dates.hpp"
#include "tests/data/reading.hpp"

#include <set>

namespace mdcbench::testing {
namespace {

using namespace std::string_literals;

const std::string plain_table = "size,colour,y\n1234.5,grün,a\n2.25,red,b\n-3,red,a\n";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string as_utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
    }
    return bytes;
}

std::string packed(const std::string& text, const std::string& ending = ".gz") {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / ("a.csv" + ending);
    OutputFile file(path);
    file.write(text);
    file.commit();
    return read_file(path);
}

/// A table of `rows` rows whose column x holds cell(row).
template <typename Cell>
std::string column_of(std::size_t rows, const Cell& cell) {
    std::string text = "x,z,y\n";
    for (std::size_t i = 0; i < rows; ++i)
        text += cell(i) + (i % 3 == 0 ? ",0.5" : ",1.5") + (i % 2 == 0 ? ",a\n" : ",b\n");
    return text;
}

TEST(Csv, EveryWayOfSavingATableGivesTheSameData) {
    const std::u16string wide = u"size\tcolour\ty\r\n1234.5\tgrün\ta\r\n2.25\tred\tb\r\n-3\tred\ta\r\n";
    const std::string expected = content_hash(read_bytes(plain_table));
    for (const std::string& variant : {replaced(plain_table, ",", ";"),
                                       replaced(plain_table, ",", "\t"),
                                       replaced(plain_table, ",", "|"),
                                       replaced(plain_table, ",", " , "),
                                       replaced(plain_table, "\n", "\r\n"),
                                       replaced(plain_table, "\n", "\r"),
                                       replaced(plain_table, "\n", ",\n"),
                                       replaced(plain_table, "\n", "\n\n  \n,,\n"),
                                       replaced(plain_table, "ü", "\xfc"),
                                       replaced(plain_table, "red", "\"red\""),
                                       replaced(plain_table, "1234.5", "\"1,234.5\""),
                                       replaced(plain_table, "2.25", "$2.25"),
                                       replaced(plain_table, "-3", "(3)"),
                                       replaced(plain_table, "2.25", "２．２５"),
                                       replaced(plain_table, "2.25", "225E-2"),
                                       "size;colour;y\n1.234,5;grün;a\n2,25;red;b\n-3;red;a"s,
                                       "size,colour,y\n\"1\u00a0234,5\",grün,a\n\"2,25\",red,b\n−3,red,a"s,
                                       "\xef\xbb\xbf" + plain_table,
                                       "sep=,\n" + plain_table,
                                       "Sales of March\n\n" + plain_table,
                                       "Sales,,\nExported,2024-01-31,\n" + plain_table,
                                       "Features,,Target\n" + plain_table,
                                       plain_table + "Source: the shop\n",
                                       plain_table + "Total,,\n",
                                       replaced(plain_table, "y\n", "y\ncm,,\n"),
                                       packed(plain_table),
                                       packed(plain_table.substr(0, 20)) + packed(plain_table.substr(20)),
                                       as_utf16(u"\ufeff" + wide, false),
                                       as_utf16(u"\ufeff" + wide, true),
                                       packed(as_utf16(u"\ufeff" + wide, true))}) {
        EXPECT_EQ(content_hash(read_bytes(variant)), expected) << variant;
    }
    EXPECT_EQ(feature_cells(read_bytes(plain_table), 0), (Texts{"1234.5", "2.25", "-3"}));
    EXPECT_EQ(feature_cells(read_bytes(plain_table), 1), (Texts{"grün", "red", "red"}));
}

TEST(Csv, CompressedFilesAreReadWholeOrRefused) {
    const std::string table = column_of(20000, [](std::size_t i) { return std::to_string(i * i % 9973); });
    const std::string expected = content_hash(read_bytes(table));
    for (const auto& [ending, magic] : {std::pair{".gz"s, "\x1f\x8b"}, {".bz2", "BZh"}, {".xz", "\xfd"}}) {
        const std::string bytes = packed(table, ending);
        EXPECT_TRUE(bytes.starts_with(magic)) << ending;
        EXPECT_EQ(content_hash(read_bytes(bytes)), expected) << ending;
        const std::string joined = packed(table.substr(0, 20), ending) + packed(table.substr(20), ending);
        EXPECT_EQ(content_hash(read_bytes(joined)), expected) << ending;
        EXPECT_EQ(dataset_name("data/cars.csv" + ending), "cars");
        for (const std::size_t size : {bytes.size() / 2, bytes.size() - 1})
            EXPECT_MENTIONS(refusal(bytes.substr(0, size)), "damaged or cut short");
        // Only a checksum shows that a byte of the trailer was altered.
        std::string altered = bytes;
        altered[bytes.size() - (ending == ".bz2" ? 3 : 6)] ^= 1;
        EXPECT_MENTIONS(refusal(altered), "damaged or cut short");
    }
}

TEST(Csv, AWesternFileIsReadRightlyWhereverItsOneAccentIs) {
    // Statistical detectors take several of these for Central European. "ß“" alone would be valid UTF-8.
    for (const auto& [bytes, word] : {std::pair{"Espa\xf1"
                                                "a",
                                                "España"},
                                      {"cr\xe8me", "crème"},
                                      {"\xc5rhus", "Århus"},
                                      {"\x9cuf", "œuf"},
                                      {"\x84"
                                       "Fu\xdf\x93",
                                       "„Fuß“"}}) {
        for (const std::size_t rows : {0U, 20000U}) {
            const std::string plain = column_of(rows, [](std::size_t) { return "town"s; });
            EXPECT_EQ(feature_cells(read_bytes(plain + bytes + ",1,a\n"), 0).back(), word);
        }
    }
    EXPECT_EQ(feature_cells(read_bytes("x,y\né,a\n\xe8,a\nü,a\n"), 0), (Texts{"é", "è", "ü"}));
    EXPECT_EQ(decode_text("\xff\xfe\0\0\xe9\0\0\0"s, "file"), "é\n");  // UTF-32
}

TEST(Csv, AWarningKeepsCellsApartFromItsText) {
    std::string table = "SECRET title\nunit,kind,code,share,y\n";
    for (int i = 0; i < 12; ++i)
        table += std::to_string(i % 3) + " SECRET," + (i % 2 == 0 ? "SECRET" : "SECRET.") + ",07" +
                 std::to_string(i % 2) + "77,5%,a\n";
    const TemporaryFolder folder;
    const auto test = folder.write("test", "unit,kind,code,share,y\n7777,SECRET,77777777,5%,SECRET3\n");
    std::set<std::string> kinds;
    for (const Warning& warning :
         read_bytes(table + "SECRET note\n", {.targets = {"y"}, .test = test}).warnings) {
        if (!warning.cells.empty()) kinds.insert(warning.kind);
        for (const char* unwanted : {"SECRET", "77", "--"})
            EXPECT_EQ((warning.text + warning.cure).find(unwanted), std::string::npos) << warning.text;
    }
    EXPECT_EQ(kinds, (std::set<std::string>{"merged_spellings", "new_category", "new_class", "outside_range",
                                            "skipped_footer", "skipped_title"}));
}

TEST(Csv, WhatIsSkippedOrAssumedIsSaid) {
    EXPECT_EQ(warnings_of(read_bytes(plain_table)), "");
    EXPECT_MENTIONS(warnings_of(read_bytes("Sales\n" + plain_table)),
                    "above line 2 was skipped as a title ('Sales')");
    EXPECT_MENTIONS(warnings_of(read_bytes(plain_table + "7")), "from line 5 on");
    EXPECT_MENTIONS(warnings_of(read_bytes(replaced(plain_table, "ü", "\xfc"))), "line 2 is not UTF-8");
    EXPECT_MENTIONS(warnings_of(read_bytes("c,x,y\np,1,1\nq,2,1\nTotal:,3,2\n")), "line 4 holds totals");
    EXPECT_MENTIONS(warnings_of(read_bytes("x,x,y\n1,2,a\n")), "'x (2)'");
    EXPECT_MENTIONS(warnings_of(read_bytes("1.5,2,a\n2.5,3,a\n", {.targets = {"3"}})),
                    "line 1 looks like a row");
}

TEST(Csv, LinesAndCharactersSurviveAnyChunking) {
    const std::string bytes = as_utf16(u"\ufeff" + std::u16string(70000, u'x') + u"\r\n😀é\r\rlast", false);
    std::size_t at = 0;
    TextInput input([&] { return at < bytes.size() ? bytes.substr(at++, 1) : ""; }, "file");
    input.release();
    Texts lines;
    while (const auto line = input.next()) lines.emplace_back(*line);
    EXPECT_EQ(lines, (Texts{std::string(70000, 'x'), "😀é", "", "last"}));
}

TEST(Csv, QuotesFollowRfc4180AndStrayOnesStayText) {
    const CsvFile csv = parse_csv("a,b\n\"1,\"\"2\"\"\r\n3\",\" x \"\n6\" pipe,\"Big\" Joe\n", "file");
    ASSERT_EQ(csv.rows.size(), 2U);
    EXPECT_EQ(csv.rows[0].cells, (Texts{"1,\"2\"\n3", " x "}));
    EXPECT_EQ(csv.rows[1].cells, (Texts{"6\" pipe", "\"Big\" Joe"}));
    EXPECT_EQ(csv.rows[1].line, 4U);
}

TEST(Csv, DamagedFilesAreRefusedWithTheirLine) {
    EXPECT_MENTIONS(refusal(""), "empty");
    EXPECT_MENTIONS(refusal("x,y\n"), "no rows");
    EXPECT_MENTIONS(refusal(plain_table + "4,red\n"), ":5: this row has 2 cells");
    EXPECT_MENTIONS(refusal(plain_table + "4,red,a,b\n"), ":5: this row has 4 cells");
    EXPECT_MENTIONS(refusal(plain_table + "4\n5,red,a\n"), ":5: this row has 1 cell");
    EXPECT_MENTIONS(refusal(plain_table + "4,\"red,a\n5,red,a\n"), ":5: a field opens with a quote");
    EXPECT_MENTIONS(refusal(plain_table + "4,\"red,a\n5,\"red\",a\n"), ":5: a field opens with a quote");
    EXPECT_MENTIONS(refusal(packed(plain_table).substr(0, 40)), "cut short");
    EXPECT_MENTIONS(refusal("\x01\x02\x03\x04\x05\x06"), "not a text file");
    EXPECT_MENTIONS(refusal(as_utf16(u"x,y\n1,a\n", false)), "UTF-16 without a byte-order mark");
}

TEST(Csv, ColumnsAreFoundByLooseNameNumberOrRange) {
    const std::string table = " Größe ,b,c,7,Kind \n1,2,p,q,r\n";
    EXPECT_EQ(read_bytes(table, {.targets = {"kind", "GRÖßE"}}).target_names, (Texts{"Kind", "Größe"}));
    EXPECT_EQ(read_bytes(table, {.targets = {"2-3", "7"}}).target_names, (Texts{"b", "c", "7"}));
    EXPECT_MENTIONS(refusal(table, {.targets = {"knid"}}), "did you mean 'Kind'?");
    EXPECT_MENTIONS(refusal(table, {.targets = {"4-6"}}), "no column '4-6'");
    EXPECT_MENTIONS(refusal(table, {.targets = {"b", "2"}}), "list it once");
    EXPECT_MENTIONS(refusal(table, {.targets = {"b"}, .ignore = {"b"}}), "list it once");
    EXPECT_MENTIONS(refusal(table, {.targets = {"1-5"}}), "no column is left");
    EXPECT_MENTIONS(refusal(table, {}), R"(option "targets")");
}

TEST(Csv, AFileMayLackAHeaderOrANameForItsIndex) {
    const LabelledTable from_r = read_bytes("x,y\nr1,1.5,a\nr2,2.5,b\n");
    EXPECT_EQ(feature_cells(from_r, 1), (Texts{"1.5", "2.5"}));
    EXPECT_MENTIONS(warnings_of(from_r), "one name short");
    EXPECT_EQ(read_bytes("1.5,2,0\n2.5,3,1\n", {.targets = {"3"}}).features.rows, 2U);
    EXPECT_EQ(read_bytes("p,a\nq,b\n", {.targets = {"2"}, .format = {.header_line = 0}}).features.rows, 2U);
    EXPECT_EQ(read_bytes("0,1,2\n2.5,3,1\n", {.targets = {"2"}}).features.names(), (Texts{"0", "1"}));
    EXPECT_EQ(read_bytes(",x,y\n0,p,a\n1,q,b\n").features.names(), Texts{"x"});
    EXPECT_EQ(
        read_bytes("a,b\nx,y\n1,p\n", {.targets = {"y"}, .format = {.header_line = 2}}).features.names(),
        Texts{"x"});
    EXPECT_EQ(feature_cells(
                  read_bytes("x   y\n  1  a\n 20  b\n", {.targets = {"y"}, .format = {.delimiter = ' '}}), 0),
              (Texts{"1", "20"}));
}

TEST(Csv, AnAmbiguousNumberIsSettledByTheFileOrByAnOption) {
    EXPECT_EQ(feature_cells(read_bytes("x;z;y\n1.234;0,5;a\n"), 0), Texts{"1234"});
    EXPECT_EQ(feature_cells(read_bytes("x;z;y\n1.234;0.5;a\n"), 0), Texts{"1.234"});
    EXPECT_EQ(feature_cells(read_bytes("x,y\n1.234,a\n"), 0), Texts{"1.234"});
    EXPECT_MENTIONS(refusal("x;y\n987;a\n1.234;a\n"), ":3: '1.234' in column 'x' may have");
    EXPECT_MENTIONS(refusal("x\ty\n1,234\ta\n"), R"("decimal": "point")");
    EXPECT_EQ(feature_cells(read_bytes("x,y\n\"1,234\",a\n"), 0), Texts{"1234"});
    EXPECT_MENTIONS(refusal("x,z,y\n640,0.5,a\n2.075,0.5,a\n910,0.5,a\n"),
                    ":3: '2.075' in column 'x' may have");
    EXPECT_EQ(feature_cells(read_bytes("x,y\n3,a\n2.075,a\n999,a\n"), 0)[1], "2.075");
    EXPECT_EQ(
        feature_cells(
            read_bytes("x;y\n1,234;a\n", {.targets = {"y"}, .format = {.decimal = DecimalMark::comma}}), 0),
        Texts{"1.234"});
    EXPECT_MENTIONS(refusal("x;y\n1,5;a\n2,5;a\n3.5;a\n"),
                    ":4: '3.5' in column 'x' is not a number with a decimal comma");
}

TEST(Csv, NumbersAreReadAsPeopleWriteThem) {
    const std::vector<std::pair<std::string, double>> numbers{{"+1.5", 1.5},
                                                              {".5", 0.5},
                                                              {"1,234,567.25", 1234567.25},
                                                              {"12,34,567", 1234567},
                                                              {"1'000", 1000},
                                                              {"12.5%", 0.125},
                                                              {"-$4", -4},
                                                              {"4.50-", -4.5},
                                                              {"$-4", -4},
                                                              {"($1,000)", -1000},
                                                              {"4 €", 4}};
    for (const auto& [text, value] : numbers)
        EXPECT_EQ(written_number(text, DecimalMark::point), value) << text;
    for (const char* text :
         {"",    "-",   "$",     "%",   "e5",  "1e",   "1,23", "0,123", "1234,567", "1.2.3",
          "--1", "+-1", "1e999", "inf", "nan", "0x10", "1 2",  "(-1)",  "12 kg",    "2-"}) {
        EXPECT_FALSE(written_number(text, DecimalMark::point)) << text;
    }
    EXPECT_EQ(written_number("1,5E+03", DecimalMark::comma), 1500);
    EXPECT_FALSE(written_number("192.168.1.1", DecimalMark::comma));
}

TEST(Csv, DatesBecomeDaysSince1970) {
    constexpr double day = 19753;  // date -ud 2024-01-31 +%s, over 86400
    for (const char* text :
         {"2024-01-31", "2024/1/31", "31.01.2024", "31/01/24", "31-Jan-24", "31 January 2024", "Jan 31, 2024",
          "2024-01-31T02:00:00+02:00", "2024-01-31 12:00 AM"}) {
        EXPECT_EQ(written_date(text, DateOrder::day_first), day) << text;
    }
    EXPECT_EQ(written_date("1/31/2024 6:00:00 PM", DateOrder::month_first), day + 0.75);
    EXPECT_EQ(date_text(day + 0.75), "2024-01-31 18:00");
    for (const char* text :
         {"2023-02-29", "2024-13-01", "1970-73", "1.2.3", "25:60", "Mayday 1 2024", "2024-01-31x"}) {
        EXPECT_FALSE(written_date(text, DateOrder::day_first)) << text;
    }
    EXPECT_EQ(feature_cells(read_bytes("x,y\n2/1/2024,a\n1/31/2024,a\n,a\n"), 0),
              (Texts{"19754", "19753", ""}));
    EXPECT_MENTIONS(refusal("x,y\n01/02/2024,a\n"), R"("dates": "day-first")");
    EXPECT_EQ(feature_cells(read_bytes("x,y\n01/02/2024,a\n",
                                       {.targets = {"y"}, .format = {.dates = DateOrder::day_first}}),
                            0),
              Texts{"19754"});
}

TEST(Csv, MissingMarksCountAmongNumbersAndTexts) {
    const LabelledTable data = read_bytes("x,t,y\n1,NA,None\nNA,None,Na\n#N/A,?,a\n-,,a\n2,p,N/A\n");
    EXPECT_EQ(feature_cells(data, 0), (Texts{"1", "", "", ""}));
    EXPECT_EQ(feature_cells(data, 1), (Texts{"", "None", "", ""}));
    EXPECT_EQ(class_tally(data, 0), "Na 1, None 1, a 2");
    EXPECT_MENTIONS(warnings_of(data), "6 missing feature cells in 'x', 't'");
    EXPECT_MENTIONS(warnings_of(read_bytes("x,y\n1,a\n2,b\n3,\n", {.targets = {"y"}, .keeps_blanks = true})),
                    "1 row with no target at all was left out");

    const LabelledTable gaps = read_bytes("x,y\n1,10\n2,NA\n3,\n4,?\n5,9\n");
    EXPECT_EQ(feature_cells(gaps, 0), (Texts{"1", "5"}));
    EXPECT_EQ(class_tally(gaps, 0), "9 1, 10 1");
    EXPECT_MENTIONS(warnings_of(gaps), "3 rows with a missing target were left out");
    EXPECT_MENTIONS(refusal("x,y\n1,\n2,?\n"), "missing in all 2 rows");
}

TEST(Csv, AStrayWordIsReportedWithItsLine) {
    const std::string table =
        column_of(30, [](std::size_t i) { return i == 20 ? "broken" : std::to_string(i % 7); });
    EXPECT_MENTIONS(refusal(table), ":22: 'broken' in column 'x' is not a number");
    EXPECT_EQ(feature_cells(read_bytes(table, {.targets = {"y"}, .format = {.missing = {"broken"}}}), 0)[20],
              "");
    EXPECT_EQ(read_bytes(table, {.targets = {"y"}, .nominal = {"x"}}).feature_counts.nominal, 1U);
    EXPECT_EQ(read_bytes(table, {.targets = {"y"}, .ignore = {"x"}}).left_out, Texts{"x"});
    EXPECT_MENTIONS(refusal(plain_table, {.targets = {"y"}, .numeric = {"colour"}}), ":2: 'grün'");

    const LabelledTable codes =
        read_bytes(column_of(30, [](std::size_t i) { return i % 4 == 3 ? "5+" : std::to_string(i % 4); }));
    EXPECT_EQ(codes.feature_counts.nominal, 1U);
    EXPECT_MENTIONS(warnings_of(codes), "line 5: a word makes the numbers of column 'x' nominal ('5+')");
}

TEST(Csv, IdentifiersAreLeftOut) {
    const std::string names = column_of(40, [](std::size_t i) { return "P-" + std::to_string(i); });
    EXPECT_EQ(read_bytes(names).left_out, Texts{"x"});
    EXPECT_MENTIONS(warnings_of(read_bytes(names)), "identifier");
    EXPECT_EQ(read_bytes(names, {.targets = {"y"}, .nominal = {"x"}}).features.columns.size(), 2U);
    const auto ticket = [](std::size_t i) { return (i % 4 == 0 ? "A/" : "") + std::to_string(i); };
    EXPECT_EQ(read_bytes(column_of(80, ticket)).left_out, Texts{"x"});
    EXPECT_EQ(read_bytes(column_of(4, [](std::size_t) { return ""s; })).left_out, Texts{"x"});
}

TEST(Csv, ATestFileIsMatchedByNameAndBecomesTheOneFold) {
    const TemporaryFolder folder;
    const std::filesystem::path test =
        folder.write("test.csv", "Y;Colour;Size\nc;blue;0,5\n;red;1\nB;RED;7\n");
    const LabelledTable data = read_bytes(plain_table, {.targets = {"y"}, .test = test});
    EXPECT_EQ(data.stored_folds, (std::vector<Split>{{{0, 1, 2}, {3, 4}}}));
    EXPECT_EQ(feature_cells(data, 0), (Texts{"1234.5", "2.25", "-3", "0.5", "7"}));
    EXPECT_EQ(feature_cells(data, 1), (Texts{"grün", "red", "red", "blue", "red"}));
    EXPECT_EQ(class_tally(data, 0), "a 2, b 2, c 1");
    EXPECT_EQ(data.files.size(), 2U);
    EXPECT_MENTIONS(refusal(plain_table, {.targets = {"y"}, .test = folder.write("b.csv", "size,y\n1,a\n")}),
                    "b.csv: there is no column 'colour'");
}

TEST(Csv, ThePositiveClassHasADefaultAndCanBeSet) {
    const std::string table = "x,a,b,c,d\n1,0,YES,1,cat\n2,1,no,2,dog\n";
    const auto positive = [&](std::vector<PositiveClass> choices) {
        const LabelledTable data = read_bytes(table, {.targets = {"2-5"}, .positive = std::move(choices)});
        Texts names;
        for (std::size_t j = 0; j < 4; ++j) names.push_back(data.class_names[j][data.y.positive()[j]]);
        return names;
    };
    EXPECT_EQ(positive({}), (Texts{"1", "YES", "2", "dog"}));
    EXPECT_EQ(positive({{"a", "0"}, {"", "1"}, {"d", "cat"}}), (Texts{"0", "YES", "1", "cat"}));
    EXPECT_MENTIONS(refusal_of([&] { return positive({{"d", "cow"}}); }), "no class 'cow'");
    EXPECT_MENTIONS(refusal_of([&] { return positive({{"x", "1"}}); }), "'x' is not a target");

    const LabelledTable never_on = read_bytes("x,a,b\n1,0,0\n2,1,0\n", {.targets = {"a", "b"}});
    EXPECT_EQ(class_tally(never_on, 1), "0 2, 1 0");
    EXPECT_EQ(never_on.y.positive(), (std::vector<ClassId>{1, 1}));
}

TEST(Csv, AGroupColumnIsNoFeature) {
    const LabelledTable data =
        read_bytes("g,x,y\np,1,a\nq,2,a\np,3,b\n,4,b\n,5,b\n", {.targets = {"y"}, .group = "g"});
    EXPECT_EQ(data.features.names(), Texts{"x"});
    EXPECT_EQ(data.y.groups(), (std::vector<std::size_t>{0, 1, 0, 2, 3}));
}

TEST(Csv, TheContentHashSeesEveryChangeOfContent) {
    const std::string before = content_hash(read_bytes(plain_table));
    for (const auto& [from, to] :
         {std::pair{"2.25", "2.26"}, {"grün", "green"}, {",b", ",a"}, {",b", ",c"}, {"size", "mass"}}) {
        EXPECT_NE(content_hash(read_bytes(replaced(plain_table, from, to))), before) << to;
    }
}

TEST(Csv, LimitsGiveAClearRefusal) {
    EXPECT_MENTIONS(refusal(column_of(max_classes + 1, [](std::size_t i) { return std::to_string(i); }),
                            {.targets = {"x"}}),
                    "1001 classes");
    EXPECT_MENTIONS(refusal("y" + std::string(max_columns, ',')), "limit of 1000000 columns");
    EXPECT_MENTIONS(refusal_of([] { require_memory(1e18, "this"); }), "GB of memory");
    const TemporaryFolder folder;
    const std::filesystem::path huge = folder.write("huge.csv", plain_table);
    std::filesystem::resize_file(huge, max_file_bytes + 1);
    EXPECT_MENTIONS(refusal_of([&] { return read_labelled_table(huge); }), "4 GB");
}

TEST(CsvWriting, FormulasAreGuardedAndNumbersAreNot) {
    EXPECT_EQ(csv_line(Texts{"=1+1", "@x", "-1", "+2.5", "-", "a,b", "say \"hi\"", "'=x", "it's"}),
              "'=1+1,'@x,-1,+2.5,-,\"a,b\",\"say \"\"hi\"\"\",''=x,it's\n");
}

TEST(CsvWriting, AnyTextReadsBack) {
    constexpr std::string_view alphabet = "'=+-@\t \",;|\n1a";
    Random random(1);
    for (int trial = 0; trial < 500; ++trial) {
        Texts fields{"k", "", ""};
        for (std::size_t left = random.below(9); left > 0; --left)
            fields[1 + left % 2] += alphabet[random.below(alphabet.size())];
        const CsvFile csv = parse_csv("a,b,c\n" + csv_line(fields), "file", {.header_line = 1});
        ASSERT_EQ(csv.rows.size(), 1U) << csv_line(fields);
        EXPECT_EQ(csv.rows[0].cells, fields);
    }
}

}  // namespace
}  // namespace mdcbench::testing
