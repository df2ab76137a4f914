#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/table/spelling.hpp"

namespace mdcbench {

/// How a file is written. What is not set is worked out from the file.
struct TextFormat {
    std::optional<char> delimiter;
    std::optional<std::size_t> header_line;  ///< from 1; 0 means none, and columns are named 1, 2, ...
    std::optional<DecimalMark> decimal;
    std::optional<DateOrder> dates;
    std::vector<std::string> missing;  ///< more words that mark a missing cell
    std::string encoding;              ///< a name that iconv knows; a byte-order mark wins over it
    std::string sheet;                 ///< of a workbook: its name, or its number from 1
    bool operator==(const TextFormat&) const = default;
};

struct PositiveClass {
    std::string target;  ///< empty for every target that has the class
    std::string name;
    bool operator==(const PositiveClass&) const = default;
};

/// How a file becomes a data set. A column is given by its name, its number from 1, or a range ("4-9").
struct ReadOptions {
    std::vector<std::string> targets;  ///< by default, those that the file names
    std::vector<std::string> nominal;
    std::vector<std::string> numeric;
    std::vector<std::string> text;
    std::vector<std::string> ignore;
    std::string group;  ///< a column whose equal values keep rows in one fold; it is no feature
    std::string time;   ///< a column of dates or numbers that puts the rows in order; its trend is no feature
    std::string weight;           ///< a column of the rows' weights in training; it is no feature
    std::vector<std::string> id;  ///< columns that name the rows; they are no features
    std::vector<PositiveClass> positive;
    std::filesystem::path test;    ///< a file of test rows, which gives the one stored fold
    std::filesystem::path labels;  ///< a Mulan XML file; by default, where the format has one
    TextFormat format;
    bool keeps_blanks = false;  ///< keep a row that has some of its targets, with no_class for the others
    /// Leave out ids and copies of targets, and merge spellings. It is false for a published set.
    bool cleans = true;
    bool operator==(const ReadOptions&) const = default;
};

}  // namespace mdcbench
