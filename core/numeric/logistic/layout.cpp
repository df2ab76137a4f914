#include "core/numeric/logistic/layout.hpp"

#include <algorithm>

#include "core/numeric/aligned.hpp"

namespace mdcbench {
namespace {

enum class Storage : std::uint8_t { dense, ones, flipped, others };

/// Calls visit(variable, value) for at least the non-zero entries of z_i. The rows are taken in turn.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_entry(const LogisticInputs& inputs, std::size_t i,
                                                  const Visit& visit) {
    const std::size_t row = inputs.source_of(i);
    const std::size_t later = inputs.source_of(std::min(i + 4, inputs.rows() - 1));
    const auto visit_all = [&](std::size_t first, const Matrix<double>& part) {
        prefetch(part.row(later));
        const std::span<const double> values = part.row(row);
        for (std::size_t j = 0; j < values.size(); ++j) visit(first + j, values[j]);
    };
    visit(0, 1.0);
    if (const SparseRows* sparse = inputs.x.sparse()) {
        const auto of = [&](const auto& entries, std::size_t r) {
            return std::span(entries).subspan(sparse->starts[r], sparse->starts[r + 1] - sparse->starts[r]);
        };
        prefetch(of(sparse->columns, later));
        prefetch(of(sparse->values, later));
        const std::span<const std::uint32_t> columns = of(sparse->columns, row);
        const std::span<const double> values = of(sparse->values, row);
        for (std::size_t e = 0; e < values.size(); ++e) visit(1 + std::size_t{columns[e]}, values[e]);
    } else {
        visit_all(1, *inputs.x.dense());
    }
    if (inputs.extra.cols() > 0) visit_all(1 + inputs.x.cols(), inputs.extra);
}

struct Census {
    std::vector<Storage> kinds;
    std::size_t ones = 0;
    std::size_t others = 0;
};

Census take_census(const LogisticInputs& inputs) {
    // A sparse entry costs about three dense ones, and twice that if it has a value to multiply by.
    constexpr std::size_t cost_of_one = 3;
    constexpr std::size_t cost_of_other = 6;
    const std::size_t variables = 1 + inputs.x.cols() + inputs.extra.cols();
    std::vector<std::uint32_t> nonzero(variables);
    std::vector<std::uint32_t> ones(variables);
    for (std::size_t i = 0; i < inputs.rows(); ++i) {
        for_each_entry(inputs, i, [&](std::size_t j, double value) {
            nonzero[j] += value != 0 ? 1U : 0U;
            ones[j] += value == 1 ? 1U : 0U;
        });
    }
    Census census{.kinds = std::vector<Storage>(variables, Storage::dense)};
    for (std::size_t j = 1; j < variables; ++j) {
        const std::size_t zeros = inputs.rows() - nonzero[j];
        if (nonzero[j] != ones[j]) {
            if (nonzero[j] * cost_of_other >= inputs.rows()) continue;
            census.kinds[j] = Storage::others;
            census.others += nonzero[j];
        } else if (const std::size_t rarer = std::min<std::size_t>(ones[j], zeros);
                   rarer * cost_of_one < inputs.rows()) {
            census.kinds[j] = zeros < ones[j] ? Storage::flipped : Storage::ones;
            census.ones += rarer;
        }
    }
    return census;
}

}  // namespace

template <typename T>
Layout<T>::Layout(const LogisticInputs& inputs) {
    const Census census = take_census(inputs);
    const std::vector<Storage>& kinds = census.kinds;
    slot_of.resize(kinds.size());
    std::uint32_t next = 0;
    const auto number = [&](Storage kind) {
        for (std::size_t j = 0; j < kinds.size(); ++j) {
            if (kinds[j] == kind) slot_of[j] = next++;
        }
        return next;
    };
    dense = Matrix<T>(inputs.rows(), number(Storage::dense));
    flipped_end = number(Storage::flipped);
    number(Storage::ones);
    number(Storage::others);

    // A slot is written even where it does not belong, and then overwritten: that saves a branch.
    ones.slots.resize(census.ones + 1);
    others.slots.resize(census.others);
    others.values.resize(census.others);
    ones.starts.resize(inputs.rows() + 1);
    others.starts.resize(inputs.rows() + 1);
    std::size_t ones_end = 0;
    std::size_t others_end = 0;
    const auto add_one = [&](std::size_t slot, bool belongs) {
        ones.slots[ones_end] = static_cast<std::uint32_t>(slot);
        ones_end += belongs ? 1U : 0U;
    };
    std::vector<T> row(kinds.size());
    for (std::size_t i = 0; i < inputs.rows(); ++i) {
        std::fill_n(row.begin(), flipped_end, T{0});
        for_each_entry(inputs, i, [&](std::size_t j, double value) {
            const std::uint32_t slot = slot_of[j];
            row[slot] = static_cast<T>(value);
            add_one(slot, kinds[j] == Storage::ones && value != 0);
            if (kinds[j] == Storage::others && value != 0) {
                others.slots[others_end] = slot;
                others.values[others_end++] = static_cast<T>(value);
            }
        });
        std::copy_n(row.begin(), dense.cols(), dense.row(i).begin());
        for (std::size_t slot = dense.cols(); slot < flipped_end; ++slot) add_one(slot, row[slot] == 0);
        ones.starts[i + 1] = ones_end;
        others.starts[i + 1] = others_end;
    }
    ones.slots.pop_back();
}

template struct Layout<float>;
template struct Layout<double>;

}  // namespace mdcbench
