#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mdcbench {

/// Exact inference by variable elimination, for a product of tables that sums to 1. It is planned once for
/// the tables' variables, always taking next the variable that makes the smallest table, and then serves any
/// values.
class Elimination {
public:
    /// One value for each combination of a table's variables, of which the last counts fastest.
    using Tables = std::vector<std::span<const double>>;

    /// scopes: each table's variables. sizes: how many values each variable has; each must be in some table.
    /// Throws InputError if a step cannot fit in memory.
    Elimination(std::vector<std::vector<std::size_t>> scopes, std::vector<std::size_t> sizes);

    /// Each variable's distribution, one after the other.
    [[nodiscard]] std::vector<double> marginals(const Tables& tables) const;
    /// The values with the largest product.
    [[nodiscard]] std::vector<std::size_t> likeliest(const Tables& tables) const;

private:
    /// It multiplies the tables that have a variable, and makes one over their other variables.
    struct Step {
        std::size_t variable = 0;
        std::vector<std::size_t> others;
        std::size_t cells = 1;            ///< combinations of the others
        std::vector<std::size_t> inputs;  ///< the given tables count first, and then those of the steps
        /// For each input, where it has the value of each cell and value of the variable.
        std::vector<std::vector<std::uint32_t>> places;
    };
    /// Of each step: the products by cell and value, and the table that it makes of them.
    struct Sweep {
        std::vector<std::vector<double>> products;
        std::vector<std::vector<double>> made;
    };

    [[nodiscard]] std::vector<std::uint32_t> places_in(std::span<const std::size_t> scope,
                                                       const Step& step) const;
    [[nodiscard]] Sweep sweep(Tables tables, bool maximise) const;

    std::vector<std::size_t> sizes_;
    std::vector<Step> steps_;
};

}  // namespace mdcbench
