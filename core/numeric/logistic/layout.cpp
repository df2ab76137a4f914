#include "core/numeric/logistic/layout.hpp"

namespace mdcbench {
namespace {

enum class Kind : std::uint8_t { dense, ones, others };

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
    std::vector<Kind> kinds;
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
    Census census{.kinds = std::vector<Kind>(variables, Kind::dense)};
    for (std::size_t j = 1; j < variables; ++j) {
        const bool binary = nonzero[j] == ones[j];
        if (nonzero[j] * (binary ? cost_of_one : cost_of_other) >= x.rows()) continue;
        census.kinds[j] = binary ? Kind::ones : Kind::others;
        (binary ? census.ones : census.others) += nonzero[j];
    }
    return census;
}

}  // namespace

template <typename T>
Layout<T>::Layout(const Features& x, const Matrix<double>& extra) {
    const Census census = take_census(x, extra);
    const std::vector<Kind>& kinds = census.kinds;
    slot_of.resize(kinds.size());
    std::uint32_t next = 0;
    for (std::size_t j = 0; j < kinds.size(); ++j) {
        if (kinds[j] == Kind::dense) slot_of[j] = next++;
    }
    dense = Matrix<T>(x.rows(), next);
    for (std::size_t j = 0; j < kinds.size(); ++j) {
        if (kinds[j] != Kind::dense) slot_of[j] = next++;
    }

    ones.slots.resize(census.ones + 1);  // a zero is written too, and then overwritten: that saves a branch
    others.slots.reserve(census.others);
    others.values.reserve(census.others);
    std::size_t ones_end = 0;
    for (std::size_t i = 0; i < x.rows(); ++i) {
        T* row = dense.row(i).data();
        for_each_entry(x, extra, i, [&](std::size_t j, double value) {
            if (kinds[j] == Kind::dense) {
                row[slot_of[j]] = static_cast<T>(value);
            } else if (kinds[j] == Kind::ones) {
                ones.slots[ones_end] = slot_of[j];
                ones_end += value != 0 ? 1U : 0U;
            } else if (value != 0) {
                others.slots.push_back(slot_of[j]);
                others.values.push_back(static_cast<T>(value));
            }
        });
        ones.starts.push_back(ones_end);
        others.starts.push_back(others.slots.size());
    }
    ones.slots.pop_back();
}

template struct Layout<float>;
template struct Layout<double>;

}  // namespace mdcbench
