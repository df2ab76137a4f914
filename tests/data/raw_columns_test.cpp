#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>

#include "core/numeric/random.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/words.hpp"
#include "core/table/content_hash.hpp"
#include "core/table/encoding.hpp"
#include "core/table/inner_folds.hpp"
#include "tests/data/reading.hpp"

namespace mdcbench::testing {
namespace {

using CellOfRow = std::function<std::string(std::size_t)>;

/// The column "c", a measurement and the target.
std::string table_with(std::size_t count, const CellOfRow& cell) {
    std::string text = "c,m,y\n";
    Random random(1);
    for (std::size_t i = 0; i < count; ++i)
        text += fmt::format("\"{}\",{},{}\n", cell(i), random.uniform(), random.below(2));
    return text;
}

/// Nothing if the column is left out.
std::optional<Treatment> treatment_of(std::size_t count, const CellOfRow& cell) {
    const Column first = read_bytes(table_with(count, cell)).features.columns.at(0);
    return first.name == "c" ? std::optional(first.treatment) : std::nullopt;
}

Encoding encoding_of_all_rows(const LabelledTable& data) {
    return {data, all_rows(data.features.rows), Scaling::fold};
}

/// The entries of a row that are not 0, by their columns' names.
std::map<std::string, double> named_entries(const LabelledTable& data, std::size_t row) {
    const Encoding encoding = encoding_of_all_rows(data);
    const Texts names = encoding.column_names();
    std::map<std::string, double> entries;
    encoding.apply(data.features, {&row, 1}).for_each_nonzero(0, [&](std::size_t j, double value) {
        entries[names[j]] = value;
    });
    return entries;
}

TEST(Words, AreFoldedAndFoundInAnyScript) {
    EXPECT_EQ(words_of("CAT on Roof,B15; Straße ＡＢ cafe\u0301 5€🙂"),
              (Texts{"cat", "on", "roof", "b15", "strasse", "ab", "café", "5", "€", "🙂"}));
    EXPECT_EQ(words_of("我喜欢北京"), (Texts{"我", "喜欢", "北京"}));
    EXPECT_EQ(words_of("แมวกินปลา"), (Texts{"แมว", "กิน", "ปลา"}));
    EXPECT_EQ(words_of("हिन्दी भाषा"), (Texts{"हिन्दी", "भाषा"}));
    EXPECT_EQ(words_of("a\xff"
                       "b -- "),
              (Texts{"a", "b"}));
}

TEST(RawColumns, TextsCodesAndIdentifiersAreToldApart) {
    const auto of = [](std::string_view pattern, std::size_t values) {
        return treatment_of(300,
                            [=](std::size_t i) { return fmt::format(fmt::runtime(pattern), i % values); });
    };
    EXPECT_EQ(of("the printer on floor {} is jammed", 300), Treatment::text);
    EXPECT_EQ(of("我的打印机昨天坏了{}", 300), Treatment::text);
    EXPECT_EQ(of("the printer on floor {} is jammed", 20), Treatment::plain);
    EXPECT_EQ(of("shop {}", 70), Treatment::codes);
    EXPECT_EQ(of("INV-EU-X-{}", 300), std::nullopt);
    EXPECT_EQ(of("Ada Lovelace{}", 300), std::nullopt);
    EXPECT_EQ(of("ada.b.lovelace{}@example.org", 300), std::nullopt);
    // A few frequent values make codes of a column whose other values are all different.
    EXPECT_EQ(treatment_of(300, [](std::size_t i) { return fmt::format("z{}", i % 4 == 0 ? i % 3 : i); }),
              Treatment::codes);
    EXPECT_EQ(treatment_of(300,
                           [](std::size_t i) {
                               return i < 2 ? fmt::format("33{}XX", i) : std::to_string(21000 + i % 30);
                           }),
              Treatment::codes);
}

TEST(RawColumns, TheTextOptionDecidesAndChangesTheContentHash) {
    const std::string bytes =
        table_with(60, [](std::size_t i) { return i % 2 == 0 ? "red hat" : "red shoe"; });
    const LabelledTable data = read_bytes(bytes, {.targets = {"y"}, .text = {"c"}});
    EXPECT_EQ(encoding_of_all_rows(data).features()[0].encoder->words(), (Texts{"red", "shoe", "hat"}));
    EXPECT_NE(content_hash(data), content_hash(read_bytes(bytes)));
    EXPECT_EQ(
        read_bytes(bytes, {.targets = {"y"}, .text = {"c"}, .cleans = false}).features.columns[0].treatment,
        Treatment::plain);
    EXPECT_MENTIONS(refusal(bytes, {.targets = {"y"}, .numeric = {"c"}, .text = {"c"}}),
                    "again under 'text'");
}

TEST(RawColumns, TermsHaveTheWeightsOfTfIdf) {
    const auto cell = [](std::size_t i) { return i == 0 ? "a b b rare" : i < 5 ? "b" : "a"; };
    const auto entries =
        named_entries(read_bytes(table_with(12, cell), {.targets = {"y"}, .text = {"c"}}), 0);
    const double a = 1 + std::log(13.0 / 9);
    const double b = (1 + std::log(2)) * (1 + std::log(13.0 / 6));
    EXPECT_NEAR(entries.at("c: a"), a / std::hypot(a, b), 1e-6);
    EXPECT_NEAR(entries.at("c: b"), b / std::hypot(a, b), 1e-6);
    EXPECT_NEAR(entries.at("c: #_b_"), b / std::hypot(a, b), 1e-6);
    EXPECT_FALSE(entries.contains("c: rare"));
    EXPECT_FALSE(entries.contains("c: a b"));
}

TEST(RawColumns, TheVocabularyComesFromTheTrainingRowsAndTheViewTravelsWithThem) {
    const LabelledTable data = read_bytes(table_with(200, [](std::size_t i) {
        return fmt::format("a {} note, number {}", i < 196 ? "plain" : "late", i);
    }));
    const Encoding encoding(data, all_rows(4), Scaling::fold);
    EXPECT_EQ(encoding.features()[0].encoder->words(), Texts());
    const Encoding whole = encoding_of_all_rows(data);
    EXPECT_EQ(whole.features()[0].encoder->words(), (Texts{"number", "note", "a", "plain"}));
    const Features x = whole.apply(data.features, all_rows(200)).select_rows(all_rows(3));
    ASSERT_NE(RowOrigin::view_of(x), nullptr);
    const Texts names = whole.column_names();
    const Texts seen = mapped(RowOrigin::view_of(x)->sources(), [&](std::size_t j) { return names[j]; });
    EXPECT_TRUE(is_among("c: plain", seen) && is_among("c (topic 1)", seen) && is_among("m", seen));
    EXPECT_FALSE(is_among("c: #lai", seen));
    EXPECT_EQ(RowOrigin::view_of(x)->apply(x).to_dense()(0, seen.size() - 2), 1);
}

TEST(RawColumns, RareCodesArePooledAndKeepWhatTheyShare) {
    const LabelledTable data = read_bytes(table_with(
        200, [](std::size_t i) { return i < 100 ? fmt::format("N{}", i % 4) : fmt::format("SE{}", i); }));
    EXPECT_EQ(encoding_of_all_rows(data).features()[0].encoder->categories(),
              (Texts{"N3", "N2", "N1", "N0"}));
    EXPECT_EQ(named_entries(data, 1).at("c=N1"), 1);
    const auto rare = named_entries(data, 150);
    EXPECT_EQ(rare.at("c (rare)"), 1);
    EXPECT_TRUE(rare.contains("c: #_se1"));
    EXPECT_FALSE(rare.contains("c: se150"));
}

TEST(RawColumns, DatesGiveTheirHourWeekdayAndMonth) {
    const auto cell = [](std::size_t i) {
        return i == 0 ? "1969-12-28 23:00"
                      : fmt::format("{}-{:02}-{:02} {:02}:30", 2020 + i % 3, 1 + i % 12, 1 + i % 28, i % 24);
    };
    auto entries = named_entries(read_bytes(table_with(200, cell)), 0);
    entries.erase("m");
    EXPECT_EQ(entries, (std::map<std::string, double>{{"c (hour)", 23.0 / 24},
                                                      {"c (hour 23)", 1},
                                                      {"c (weekday)", 6.0 / 7},
                                                      {"c (weekday 7)", 1},
                                                      {"c (month)", 11.0 / 12},
                                                      {"c (month 12)", 1}}));
    const auto clock = [](std::size_t i) { return fmt::format("{:02}:15", i % 24); };
    EXPECT_EQ(encoding_of_all_rows(read_bytes(table_with(200, clock))).cols(), 1 + 25 + 1U);
}

TEST(RawColumns, TheTimeColumnGivesNoTrend) {
    const std::string bytes = table_with(
        280, [](std::size_t i) { return fmt::format("2024-{:02}-{:02}", 1 + i / 28, 1 + i % 28); });
    // Within one year, the month would be the trend.
    const Texts names =
        encoding_of_all_rows(read_bytes(bytes, {.targets = {"y"}, .time = "c"})).column_names();
    EXPECT_EQ(names.size(), 1 + 8U);
    EXPECT_EQ(names.at(1), "c (weekday)");
    EXPECT_EQ(read_bytes(bytes, {.targets = {"y"}, .ignore = {"c"}, .time = "c"}).features.names(),
              Texts{"m"});
}

TEST(RawColumns, AnOverlongTextIsRefused) {
    const auto cell = [](std::size_t i) {
        return i == 7 ? std::string(max_text_bytes + 1, 'a') : fmt::format("one of many {}", i);
    };
    EXPECT_MENTIONS(refusal(table_with(20, cell)),
                    "row 8 of column 'c' has 1000001 bytes, beyond the limit of 1000000");
}

}  // namespace
}  // namespace mdcbench::testing
