#include "baselines/network/elimination.hpp"

#include <limits>
#include <numeric>
#include <set>

#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

using Scopes = std::vector<std::vector<std::size_t>>;

/// `variable`, with all that share a table with it; nothing if it is in none.
std::set<std::size_t> neighbourhood(const Scopes& scopes, std::size_t variable) {
    std::set<std::size_t> all;
    for (const std::vector<std::size_t>& scope : scopes) {
        if (is_among(variable, scope)) all.insert(scope.begin(), scope.end());
    }
    return all;
}

}  // namespace

Elimination::Elimination(Scopes scopes, std::vector<std::size_t> sizes) : sizes_(std::move(sizes)) {
    while (steps_.size() < sizes_.size()) {
        Step& step = steps_.emplace_back();
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t variable = 0; variable < sizes_.size(); ++variable) {
            std::set<std::size_t> near = neighbourhood(scopes, variable);
            double size = 1;
            for (const std::size_t one : near) size *= static_cast<double>(sizes_[one]);
            if (near.erase(variable) == 0 || size >= least) continue;
            least = size;
            step = {variable, {near.begin(), near.end()}};
        }
        constexpr double bytes_per_product = 64;  // with its places, and for each of a few threads
        require_memory(least * bytes_per_product, "exact inference in this network");
        for (const std::size_t other : step.others) step.cells *= sizes_[other];
        for (std::size_t table = 0; table < scopes.size(); ++table) {
            if (!is_among(step.variable, scopes[table])) continue;
            step.inputs.push_back(table);
            step.places.push_back(places_in(scopes[table], step));
            scopes[table].clear();
        }
        scopes.push_back(step.others);
    }
}

std::vector<std::uint32_t> Elimination::places_in(std::span<const std::size_t> scope,
                                                  const Step& step) const {
    std::vector<std::size_t> strides(sizes_.size());
    for (std::size_t at = scope.size(), stride = 1; at-- > 0; stride *= sizes_[scope[at]])
        strides[scope[at]] = stride;
    std::vector<std::size_t> variables = step.others;
    variables.push_back(step.variable);
    std::vector<std::uint32_t> places{0};
    for (const std::size_t variable : variables) {
        std::vector<std::uint32_t> finer;
        for (const std::uint32_t place : places) {
            for (std::size_t value = 0; value < sizes_[variable]; ++value)
                finer.push_back(static_cast<std::uint32_t>(place + value * strides[variable]));
        }
        places = std::move(finer);
    }
    return places;
}

Elimination::Sweep Elimination::sweep(Tables tables, bool maximise) const {
    Sweep result{std::vector<std::vector<double>>(steps_.size()),
                 std::vector<std::vector<double>>(steps_.size())};
    for (std::size_t s = 0; s < steps_.size(); ++s) {
        const Step& step = steps_[s];
        const std::size_t size = sizes_[step.variable];
        std::vector<double>& products = result.products[s] = std::vector<double>(step.cells * size, 1);
        for (std::size_t input = 0; input < step.inputs.size(); ++input) {
            const std::span<const double> table = tables[step.inputs[input]];
            for (std::size_t at = 0; at < products.size(); ++at)
                products[at] *= table[step.places[input][at]];
        }
        for (std::size_t cell = 0; cell < step.cells; ++cell) {
            const std::span<const double> own = std::span(products).subspan(cell * size, size);
            result.made[s].push_back(maximise ? own[argmax(own)]
                                              : std::accumulate(own.begin(), own.end(), 0.0));
        }
        tables.emplace_back(result.made[s]);
    }
    return result;
}

std::vector<double> Elimination::marginals(const Tables& tables) const {
    std::vector<std::size_t> first(sizes_.size() + 1);
    std::partial_sum(sizes_.begin(), sizes_.end(), first.begin() + 1);
    std::vector<double> result(first.back());
    const Sweep sums = sweep(tables, false);

    // Backwards, a step learns the distribution of its cells from the step that took its table.
    std::vector<std::vector<double>> of_cells;
    of_cells.reserve(steps_.size());
    for (const Step& step : steps_) of_cells.emplace_back(step.cells, step.others.empty() ? 1 : 0);
    for (std::size_t s = steps_.size(); s-- > 0;) {
        const Step& step = steps_[s];
        const std::size_t size = sizes_[step.variable];
        for (std::size_t at = 0; at < step.cells * size; ++at) {
            if (!(sums.products[s][at] > 0)) continue;
            const double joint = of_cells[s][at / size] * sums.products[s][at] / sums.made[s][at / size];
            result[first[step.variable] + at % size] += joint;
            for (std::size_t input = 0; input < step.inputs.size(); ++input) {
                if (step.inputs[input] >= tables.size())
                    of_cells[step.inputs[input] - tables.size()][step.places[input][at]] += joint;
            }
        }
    }
    return result;
}

std::vector<std::size_t> Elimination::likeliest(const Tables& tables) const {
    const Sweep maxima = sweep(tables, true);
    std::vector<std::size_t> values(sizes_.size());
    for (std::size_t s = steps_.size(); s-- > 0;) {
        const Step& step = steps_[s];
        std::size_t cell = 0;
        for (const std::size_t other : step.others) cell = cell * sizes_[other] + values[other];
        const std::size_t size = sizes_[step.variable];
        values[step.variable] = argmax(std::span(maxima.products[s]).subspan(cell * size, size));
    }
    return values;
}

}  // namespace mdcbench
