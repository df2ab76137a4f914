#include "core/table/row_facts.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>

#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

template <typename T>
std::vector<T> picked(const std::vector<T>& values, std::span<const std::size_t> places) {
    if (values.empty()) return {};
    std::vector<T> result;
    result.reserve(places.size());
    for (const std::size_t at : places) result.push_back(values[at]);
    return result;
}

template <typename T>
Matrix<T> picked_columns(const Matrix<T>& matrix, std::span<const std::size_t> columns) {
    Matrix<T> result(matrix.rows(), columns.size());
    for (std::size_t i = 0; i < result.rows(); ++i) {
        for (std::size_t c = 0; c < columns.size(); ++c) result(i, c) = matrix(i, columns[c]);
    }
    return result;
}

}  // namespace

const RowFacts& RowFacts::of(const Targets& y) {
    static const RowFacts none;
    return y.data_->facts ? *y.data_->facts : none;
}

Targets RowFacts::attached_to(const Targets& y) const {
    const auto fits = [&](std::size_t count) { return count == 0 || count == y.rows(); };
    if (!fits(groups.size()) || !fits(times.size()) || !fits(blank.rows()) ||
        (!blank.empty() && blank.cols() != y.dimensions())) {
        throw std::invalid_argument("the facts are not those of these rows");
    }
    const auto kept = std::make_shared<RowFacts>(*this);
    if (std::ranges::count(blank.values(), 1) == 0) kept->blank = {};
    Targets result;
    result.data_ = std::make_shared<const Targets::Data>(
        Targets::Data{y.classes(), y.class_counts(), y.positive(), kept});
    return result;
}

RowFacts RowFacts::select_rows(std::span<const std::size_t> rows) const {
    return {picked(groups, rows), picked(times, rows), blank.empty() ? blank : blank.select_rows(rows)};
}

Matrix<ClassId> classes_or_blank(const Targets& y) {
    Matrix<ClassId> classes = y.classes();
    const std::span<const std::uint8_t> blank = RowFacts::of(y).blank.values();
    for (std::size_t at = 0; at < blank.size(); ++at) {
        if (blank[at] != 0) classes.values()[at] = no_class;
    }
    return classes;
}

std::vector<std::size_t> rows_with_class(const Targets& y, std::size_t j) {
    std::vector<std::size_t> rows = all_rows(y.rows());
    std::erase_if(rows, [&](std::size_t i) { return is_blank(y, i, j); });
    return rows;
}

std::vector<std::size_t> whole_rows(const Targets& y) {
    std::vector<std::size_t> rows = all_rows(y.rows());
    if (has_blanks(y))
        std::erase_if(rows,
                      [&](std::size_t i) { return std::ranges::count(RowFacts::of(y).blank.row(i), 1); });
    return rows;
}

Targets select_dimensions(const Targets& y, std::span<const std::size_t> dimensions) {
    const RowFacts& facts = RowFacts::of(y);
    return RowFacts{facts.groups, facts.times, picked_columns(facts.blank, dimensions)}.attached_to(
        {picked_columns(y.classes(), dimensions), picked(y.class_counts(), dimensions),
         picked(y.positive(), dimensions)});
}

std::vector<std::size_t> periods_of(const std::vector<double>& times, std::size_t periods) {
    std::vector<double> sorted = times;
    std::ranges::sort(sorted);
    std::vector<std::size_t> numbers;
    numbers.reserve(sorted.size());
    for (const double time : times) {
        // Rows of one time go where the middle one of them does.
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), time);
        const auto middle = static_cast<std::size_t>(first - sorted.begin() + (last - first) / 2);
        numbers.push_back(middle * periods / sorted.size());
    }
    return numbers;
}

std::vector<std::size_t> held_out_together(const Targets& y, std::size_t periods) {
    const RowFacts& facts = RowFacts::of(y);
    return facts.groups.empty() ? periods_of(facts.times, periods) : facts.groups;
}

RowLists units_to_hold_out(const Targets& y) {
    constexpr std::size_t periods = 12;
    RowLists units = rows_by_group(held_out_together(y, periods));
    return units.size() > 1 ? units : RowLists();
}

std::vector<bool> in_scarce_groups(const Targets& y, std::size_t j, std::size_t enough) {
    const std::vector<std::size_t>& groups = RowFacts::of(y).groups;
    std::vector<bool> scarce(y.rows());
    if (groups.empty()) return scarce;
    const std::vector<std::size_t> rows = rows_with_class(y, j);
    std::vector<std::set<std::size_t>> groups_with(y.class_counts()[j]);
    for (const std::size_t i : rows) groups_with[y(i, j)].insert(groups[i]);
    for (const std::size_t i : rows) scarce[i] = groups_with[y(i, j)].size() < enough;
    return scarce;
}

std::vector<double> evidence_of_rows(const Targets& y, std::size_t j) {
    constexpr double most_of_a_group = 10;
    std::vector<std::size_t> rows = rows_with_class(y, j);
    const std::vector<bool> lone = in_scarce_groups(y, j, 2);
    if (std::ranges::count(lone, true) < std::ssize(rows))
        std::erase_if(rows, [&](std::size_t i) { return lone[i]; });
    std::vector<double> evidence(y.rows());
    for (const std::size_t i : rows) evidence[i] = 1;
    for (const std::vector<std::size_t>& group : rows_by_group(RowFacts::of(y).groups)) {
        for (const std::size_t i : group)
            evidence[i] *= std::min(1.0, most_of_a_group / static_cast<double>(group.size()));
    }
    return evidence;
}

}  // namespace mdcbench
