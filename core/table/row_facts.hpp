#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mdcbench/targets.hpp"

namespace mdcbench {

/// What is known of the rows besides their classes. It travels with the Targets, through select_rows too, so
/// it reaches any method, however deeply that is wrapped in others. What does not apply is empty.
struct RowFacts {
    std::vector<std::size_t> groups;  ///< rows with equal numbers stay in one fold
    std::vector<double> times;        ///< later rows have greater ones
    Matrix<std::uint8_t> blank;       ///< n x q: 1 where the class is unknown, and the Targets hold class 0

    [[nodiscard]] static const RowFacts& of(const Targets& y);
    /// `y` with these facts in place of its own. Throws std::invalid_argument if they do not fit it.
    [[nodiscard]] Targets attached_to(const Targets& y) const;
    [[nodiscard]] RowFacts select_rows(std::span<const std::size_t> rows) const;
};

[[nodiscard]] inline bool has_blanks(const Targets& y) {
    return !RowFacts::of(y).blank.empty();
}
[[nodiscard]] inline bool is_blank(const Targets& y, std::size_t i, std::size_t j) {
    return has_blanks(y) && RowFacts::of(y).blank(i, j) != 0;
}
/// The classes, with no_class in the blank cells.
[[nodiscard]] Matrix<ClassId> classes_or_blank(const Targets& y);
/// The rising rows that have a class in dimension j.
[[nodiscard]] std::vector<std::size_t> rows_with_class(const Targets& y, std::size_t j);
/// Those that have one in every dimension.
[[nodiscard]] std::vector<std::size_t> whole_rows(const Targets& y);
/// The listed dimensions, with their facts.
[[nodiscard]] Targets select_dimensions(const Targets& y, std::span<const std::size_t> dimensions);

/// Which of `periods` equally full spans each time lies in, from 0. Equal times share a span, so some may be
/// empty.
[[nodiscard]] std::vector<std::size_t> periods_of(const std::vector<double>& times, std::size_t periods);
/// A number for each row, equal for rows that must be held out together: its group, or else its period. Empty
/// if the rows have neither.
[[nodiscard]] std::vector<std::size_t> held_out_together(const Targets& y, std::size_t periods);

using RowLists = std::vector<std::vector<std::size_t>>;
/// The rising rows of each group, or of each of a dozen periods, for a fit that holds out one at a time.
/// Empty if there are under two, so that single rows must do.
[[nodiscard]] RowLists units_to_hold_out(const Targets& y);

/// For each row, whether fewer than `enough` groups have its class in dimension j. Holding out such a group
/// takes away much of the class, and says little of how it will do on a new group.
[[nodiscard]] std::vector<bool> in_scarce_groups(const Targets& y, std::size_t j, std::size_t enough);

/// How much each row's honest value should count in a choice for dimension j. It is 0 in a blank cell, and in
/// a group that alone has its class, unless all are such. A large group is hardly more evidence than a small
/// one, so its rows share a weight of ten. Any other row has 1.
[[nodiscard]] std::vector<double> evidence_of_rows(const Targets& y, std::size_t j);

}  // namespace mdcbench
