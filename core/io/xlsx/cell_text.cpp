#include "core/io/xlsx/cell_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/support/text.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

using StyleKind = NumberStyle::Kind;

/// The built-in formats of ECMA-376, part 1, 18.8.30. 46 is a duration, which stays a number of days.
NumberStyle built_in_style(unsigned id) {
    if (id == 9 || id == 10) return {StyleKind::percent};
    const bool east_asian_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return {(id >= 14 && id <= 22) || id == 45 || id == 47 || east_asian_date ? StyleKind::date
                                                                              : StyleKind::plain};
}

/// The first section of a format code, less its literal texts, colours and locale.
std::string format_symbols(std::string_view code) {
    std::string symbols;
    while (!code.empty() && code.front() != ';') {
        const char symbol = code.front();
        std::size_t last = symbol == '\\' || symbol == '_' || symbol == '*' ? 1 : 0;
        if (symbol == '"' || symbol == '[')
            last = std::min(code.find(symbol == '"' ? '"' : ']', 1), code.size());
        if (last == 0) symbols += symbol;
        code.remove_prefix(std::min(last + 1, code.size()));
    }
    return lower_case(symbols);
}

NumberStyle custom_style(std::string_view code) {
    const std::string symbols = format_symbols(code);
    const bool duration = lower_case(code).find("[h") != std::string::npos || code.find("[m") != code.npos;
    if (symbols.find_first_of("ymdhs") != std::string::npos && !duration) return {StyleKind::date};
    if (symbols.find('%') != std::string::npos) return {StyleKind::percent};
    return {StyleKind::plain,
            code.find_first_not_of('0') == code.npos ? std::min<std::size_t>(code.size(), 30) : 0};
}

std::string serial_date_text(double serial, bool dates_from_1904) {
    constexpr double serial_of_1970 = 25569;
    constexpr double serial_of_1904 = 1462;
    constexpr double first_after_false_leap_day = 61;  // the 1900 system has a 29 February 1900
    const double seconds = std::round(serial * 86400);
    const double day = std::floor(seconds / 86400);
    const auto second = static_cast<int>(seconds - day * 86400);
    std::string time = fmt::format("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    if (day == 0) return time;
    const double shift = dates_from_1904                               ? serial_of_1904
                         : day > 0 && day < first_after_false_leap_day ? 1
                                                                       : 0;
    const double days = day + shift - serial_of_1970;
    const std::string date = days == 0 ? "1970-01-01" : date_text(days);
    return second == 0 ? date : date + " " + time;
}

}  // namespace

std::string string_item_text(const pugi::xml_node& item) {
    std::string text = item.child_value("t");
    for (const pugi::xml_node& run : item.children("r")) text += run.child_value("t");
    // Excel writes a carriage return as this escape.
    constexpr std::string_view escape = "_x000D_";
    for (std::size_t at = text.find(escape); at != std::string::npos; at = text.find(escape, at))
        text.erase(at, escape.size());
    return text;
}

std::vector<NumberStyle> number_styles(const pugi::xml_node& style_sheet) {
    std::map<unsigned, NumberStyle> custom;
    for (const pugi::xml_node& format : style_sheet.child("numFmts").children("numFmt"))
        custom[format.attribute("numFmtId").as_uint()] = custom_style(format.attribute("formatCode").value());
    std::vector<NumberStyle> styles;
    for (const pugi::xml_node& style : style_sheet.child("cellXfs").children("xf")) {
        const unsigned id = style.attribute("numFmtId").as_uint();
        styles.push_back(custom.contains(id) ? custom[id] : built_in_style(id));
    }
    return styles;
}

std::string number_cell_text(double value, NumberStyle style, bool dates_from_1904, DecimalMark mark) {
    constexpr double first_serial = -693000;  // about the year 1
    constexpr double last_serial = 2957000;   // and 9999
    if (style.kind == StyleKind::date && value > first_serial && value < last_serial)
        return serial_date_text(value, dates_from_1904);
    if (style.least_digits > 1 && value >= 0 && value == std::floor(value))
        return fmt::format("{:0{}.0f}", value, style.least_digits);
    std::string text =
        style.kind == StyleKind::percent && (value == 0 || (std::abs(value) > 1e-6 && std::abs(value) < 1e12))
            ? fmt::format("{:.15g}%", 100 * value)
            : fmt::format("{}", value);
    if (mark == DecimalMark::comma) std::replace(text.begin(), text.end(), '.', ',');
    return text;
}

}  // namespace mdcbench
