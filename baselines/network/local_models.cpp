#include "baselines/network/local_models.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/support/lists.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

std::size_t position_in(const ClassColumns& columns, std::size_t j, ClassId a) {
    return columns.column(j, a) - columns.first(j);
}

std::vector<std::vector<std::size_t>> rows_by_part(const Targets& y, const DimensionSet& parents) {
    const ClassColumns columns(y);
    std::size_t count = 1;
    for (const std::size_t j : parents) count *= columns.count(j);
    std::vector<std::vector<std::size_t>> parts(count);
    for (std::size_t i = 0; i < y.rows(); ++i) {
        std::size_t part = 0;
        for (const std::size_t j : parents) part = part * columns.count(j) + position_in(columns, j, y(i, j));
        parts[part].push_back(i);
    }
    return parts;
}

}  // namespace

LocalModel LocalModel::fit(const Features& x, const Targets& y, std::size_t dimension,
                           const DimensionSet& parents, const Learner& learner, Context& context) {
    LocalModel model{dimension, parents};
    for (const std::vector<std::size_t>& rows : rows_by_part(y, parents)) {
        TaskBatch batch{x.select_rows(rows), y.select_rows(rows)};
        batch.tasks.push_back({.target = dimension});
        model.parts.push_back(rows.empty() ? nullptr : learner.fit(batch, context).front());
    }
    return model;
}

LocalModel LocalModel::load(ArchiveReader& archive, std::size_t dimension, const Shape& shape,
                            const ClassColumns& columns, const Learner& learner) {
    LocalModel model{dimension, archive.read_vector<std::size_t>()};
    const std::vector<std::uint32_t> has_rows = archive.read_vector<std::uint32_t>();
    std::size_t count = 1;
    for (std::size_t at = 0; at < model.parents.size(); ++at) {
        const std::size_t j = model.parents[at];
        ArchiveReader::require(
            j < shape.dimensions() && (at == 0 || j > model.parents[at - 1]) && count <= has_rows.size(),
            "a dimension's parents");
        count *= columns.count(j);
    }
    ArchiveReader::require(count == has_rows.size(), "a dimension's parts");
    const auto is_known = [&](ClassId a) {
        return columns.classes()[columns.column(dimension, a)] == ClassRef{dimension, a};
    };
    for (const std::uint32_t flag : has_rows) {
        const auto& part = model.parts.emplace_back(
            flag == 0 ? nullptr
                      : learner.load(archive, {shape.features, shape.class_counts[dimension]}, nullptr));
        ArchiveReader::require(!part || std::ranges::all_of(part->classes(), is_known), "a part's classes");
    }
    return model;
}

void LocalModel::save(ArchiveWriter& archive) const {
    archive.write_vector(parents);
    archive.write_vector(mapped(parts, [](const auto& part) -> std::uint32_t { return part ? 1 : 0; }));
    for (const auto& part : parts) {
        if (part) part->save(archive, nullptr);
    }
}

Matrix<double> LocalModel::tables(const Features& x, const ClassColumns& columns,
                                  const Learner& learner) const {
    const std::size_t k = columns.count(dimension);
    Matrix<double> result(x.rows(), parts.size() * k);
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const Matrix<double> logs =
            parts[p] ? learner.log_probabilities(parts[p]->scores(x, {})) : Matrix<double>();
        for (std::size_t i = 0; i < x.rows(); ++i) {
            const std::span<double> table = result.row(i).subspan(p * k, k);
            if (!parts[p]) std::ranges::fill(table, 1 / static_cast<double>(k));
            for (std::size_t c = 0; c < logs.cols(); ++c)
                table[position_in(columns, dimension, parts[p]->classes()[c])] = std::exp(logs(i, c));
        }
    }
    return result;
}

std::map<std::size_t, double> log_likelihoods_above(const std::map<std::size_t, double>& floors,
                                                    const Features& x, const Targets& y,
                                                    const DimensionSet& parents, const Learner& learner,
                                                    Context& context) {
    // An out-of-fold probability can be 0, as for the only row of a class, and one row must not rule out a
    // set of parents.
    const double least_log = learner.traits().memorises ? -std::log(total_weight(y) + 1)
                                                        : -std::numeric_limits<double>::infinity();
    std::map<std::size_t, double> sums;
    for (const auto& [j, floor] : floors) sums[j] = 0;
    // Every part lowers a sum, and the largest lower it most.
    std::vector<std::vector<std::size_t>> parts = rows_by_part(y, parents);
    std::ranges::stable_sort(parts, std::greater(), std::ranges::size);
    for (const std::vector<std::size_t>& rows : parts) {
        if (rows.empty() || sums.empty()) break;
        TaskBatch batch{x.select_rows(rows), y.select_rows(rows)};
        for (const auto& [j, sum] : sums) batch.tasks.push_back({.target = j});
        const OutOfFoldFit fit = learner.fit_for_stacking(batch, context);
        for (std::size_t t = 0; t < batch.tasks.size(); ++t) {
            const std::size_t j = batch.tasks[t].target;
            const std::vector<ClassId>& classes = fit.classifiers[t]->classes();
            const Matrix<double> logs = learner.log_probabilities(fit.scores[t]);
            double& sum = sums[j];
            for (std::size_t i = 0; i < rows.size(); ++i) {
                const auto own = std::ranges::lower_bound(classes, batch.y(i, j)) - classes.begin();
                sum += batch.y.weight(i) * std::max(logs(i, static_cast<std::size_t>(own)), least_log);
            }
            if (sum < floors.at(j)) sums.erase(j);
        }
    }
    return sums;
}

}  // namespace mdcbench
