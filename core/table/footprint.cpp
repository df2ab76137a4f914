#include "core/table/footprint.hpp"

#include <algorithm>
#include <numeric>

#include "core/numeric/sparse.hpp"
#include "core/support/text.hpp"
#include "core/table/splitter.hpp"

namespace mdcbench {
namespace {

JobSize size_of(const Targets& y, std::size_t columns, std::size_t entries) {
    const auto rows = static_cast<double>(y.rows());
    return {rows,
            std::max(1.0, static_cast<double>(columns)),
            static_cast<double>(entries) / rows,
            static_cast<double>(y.dimensions()),
            std::accumulate(y.class_counts().begin(), y.class_counts().end(), 0.0),
            !units_to_hold_out(y).empty() || !y.weights().empty()};
}

}  // namespace

JobSize job_size(const Features& x, const Targets& y) {
    return size_of(y, x.cols(), nonzero_count(x));
}

JobSize job_size(const LabelledTable& data, std::size_t encoded_columns) {
    std::size_t cells = 0;  // each gives about one encoded entry that is not zero
    for (const Column& column : data.features.columns) cells += column.values.size();
    return size_of(data.y, encoded_columns, cells);
}

double fit_cost(const JobSize& job) {
    return job.rows * (job.entries + job.classes) * job.classes;
}

std::optional<Warning> long_search_warning(const LabelledTable& data,
                                           const std::vector<std::string>& methods) {
    if (methods.empty()) return std::nullopt;
    const JobSize job = job_size(data, data.features.columns.size());
    // In few columns most rows can be skipped. Else, this many multiply-adds take one core about a minute.
    if (job.columns < 12 || job.rows * job.rows * (job.entries + 16) < 3e12) return std::nullopt;
    return Warning{.kind = "long_search",
                   .count = data.y.rows(),
                   .text = "the exact neighbour search of " + join(methods, ", ") +
                           " may take minutes or hours on " + std::to_string(data.y.rows()) + " rows",
                   .cure = job.rows < 1e6 ? "" : "where a method has it, approximate=true grows more slowly"};
}

}  // namespace mdcbench
