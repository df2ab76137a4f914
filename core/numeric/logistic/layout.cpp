#include "core/numeric/logistic/layout.hpp"

#include <algorithm>

namespace mdcbench {
namespace {

enum class Storage : std::uint8_t { dense, ones, flipped, others };

/// Calls visit(variable, value) for at least the non-zero entries of z_i.
template <typename Visit>
void for_each_entry(const Features& x, const Matrix<double>& extra, std::size_t i, const Visit& visit) {
    visit(0, 1.0);
    if (const Matrix<double>* dense = x.dense()) {
        for (std::size_t j = 0; j < dense->cols(); ++j) visit(1 + j, (*dense)(i, j));
    } else {
        x.for_each_nonzero(i, [&](std::size_t j, double value) { visit(1 + j, value); });
    }
    for (std::size_t j = 0; j < extra.cols(); ++j) visit(1 + x.cols() + j, extra(i, j));
}

struct Census {
    std::vector<Storage> kinds;
    std::size_t ones = 0;
    std::size_t others = 0;
};

Census take_census(const Features& x, const Matrix<double>& extra) {
    // A sparse entry costs about three dense ones, and twice that if it has a value to multiply by.
    constexpr std::size_t cost_of_one = 3;
    constexpr std::size_t cost_of_other = 6;
    const std::size_t variables = 1 + x.cols() + extra.cols();
    std::vector<std::uint32_t> nonzero(variables);
    std::vector<std::uint32_t> ones(variables);
    for (std::size_t i = 0; i < x.rows(); ++i) {
        for_each_entry(x, extra, i, [&](std::size_t j, double value) {
            nonzero[j] += value != 0 ? 1U : 0U;
            ones[j] += value == 1 ? 1U : 0U;
        });
    }
    Census census{.kinds = std::vector<Storage>(variables, Storage::dense)};
    for (std::size_t j = 1; j < variables; ++j) {
        const std::size_t zeros = x.rows() - nonzero[j];
        if (nonzero[j] != ones[j]) {
            if (nonzero[j] * cost_of_other >= x.rows()) continue;
            census.kinds[j] = Storage::others;
            census.others += nonzero[j];
        } else if (const std::size_t rarer = std::min<std::size_t>(ones[j], zeros);
                   rarer * cost_of_one < x.rows()) {
            census.kinds[j] = zeros < ones[j] ? Storage::flipped : Storage::ones;
            census.ones += rarer;
        }
    }
    return census;
}

}  // namespace

template <typename T>
Layout<T>::Layout(const Features& x, const Matrix<double>& extra) {
    const Census census = take_census(x, extra);
    const std::vector<Storage>& kinds = census.kinds;
    slot_of.resize(kinds.size());
    std::uint32_t next = 0;
    const auto number = [&](Storage kind) {
        for (std::size_t j = 0; j < kinds.size(); ++j) {
            if (kinds[j] == kind) slot_of[j] = next++;
        }
        return next;
    };
    dense = Matrix<T>(x.rows(), number(Storage::dense));
    flipped_end = number(Storage::flipped);
    number(Storage::ones);
    number(Storage::others);

    // A slot is written even where it does not belong, and then overwritten: that saves a branch.
    ones.slots.resize(census.ones + 1);
    std::size_t ones_end = 0;
    const auto add_one = [&](std::size_t slot, bool belongs) {
        ones.slots[ones_end] = static_cast<std::uint32_t>(slot);
        ones_end += belongs ? 1U : 0U;
    };
    others.slots.reserve(census.others);
    others.values.reserve(census.others);
    std::vector<T> row(kinds.size());
    for (std::size_t i = 0; i < x.rows(); ++i) {
        std::fill_n(row.begin(), flipped_end, T{0});
        for_each_entry(x, extra, i, [&](std::size_t j, double value) {
            row[slot_of[j]] = static_cast<T>(value);
            add_one(slot_of[j], kinds[j] == Storage::ones && value != 0);
            if (kinds[j] == Storage::others && value != 0) {
                others.slots.push_back(slot_of[j]);
                others.values.push_back(static_cast<T>(value));
            }
        });
        std::copy_n(row.begin(), dense.cols(), dense.row(i).begin());
        for (std::size_t slot = dense.cols(); slot < flipped_end; ++slot) add_one(slot, row[slot] == 0);
        ones.starts.push_back(ones_end);
        others.starts.push_back(others.slots.size());
    }
    ones.slots.pop_back();
}

template struct Layout<float>;
template struct Layout<double>;

}  // namespace mdcbench
