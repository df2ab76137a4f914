#include "core/learners/batch.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"
#include "core/table/folds.hpp"
#include "core/table/targets.hpp"

namespace mdcbench {
namespace {

bool same_list(const TaskRows& a, const TaskRows& b) {
    return a && b ? a->data() == b->data() && a->size() == b->size() : !a && !b;
}

/// `y` itself if the tasks name its dimensions in order.
Targets targets_of(const Targets& y, std::span<const LearningTask> tasks) {
    const auto dimensions = mapped(tasks, &LearningTask::target);
    return dimensions == all_rows(y.dimensions()) ? y : select_dimensions(y, dimensions);
}

}  // namespace

TaskBatch TaskBatch::of_each_target(const Features& x, const Targets& y) {
    TaskBatch batch{x, y};
    for (std::size_t j = 0; j < y.dimensions(); ++j) batch.tasks.push_back({.target = j});
    return batch;
}

bool TaskBatch::is_of_each_target() const {
    for (std::size_t t = 0; t < tasks.size(); ++t) {
        if (tasks[t].target != t || tasks[t].appended > 0 || tasks[t].rows) return false;
    }
    return tasks.size() == y.dimensions();
}

void TaskBatch::check() const {
    const auto exists = [&](std::size_t row) { return row < x.rows(); };
    const auto fits = [&](const LearningTask& task) {
        return task.target < y.dimensions() && task.appended <= appended.cols() &&
               (!task.rows ||
                (!task.rows->empty() && std::all_of(task.rows->begin(), task.rows->end(), exists)));
    };
    if (x.rows() == 0 || y.rows() != x.rows() || (appended.cols() > 0 && appended.rows() != x.rows()) ||
        !std::ranges::all_of(tasks, fits)) {
        throw std::invalid_argument("a learning task does not fit its data");
    }
}

std::vector<std::size_t> TaskBatch::rows_of(const LearningTask& task) const {
    return task.rows ? std::vector(task.rows->begin(), task.rows->end()) : all_rows(x.rows());
}

std::vector<TaskRun> TaskBatch::runs(Alike alike) const {
    std::vector<TaskRun> found;
    for (std::size_t t = 0; t < tasks.size(); ++t) {
        const bool joins = t > 0 && same_list(tasks[t - 1].rows, tasks[t].rows) &&
                           (alike == Alike::rows || tasks[t - 1].appended == tasks[t].appended);
        if (!joins) found.push_back({.first = t});
        ++found.back().count;
    }
    return found;
}

TaskBatch TaskBatch::packed(const TaskRun& run) const {
    const std::span<const LearningTask> own = std::span(tasks).subspan(run.first, run.count);
    const TaskRows& rows = own.front().rows;
    TaskBatch batch{rows ? x.select_rows(*rows) : x, targets_of(rows ? y.select_rows(*rows) : y, own)};
    if (appended.cols() > 0) batch.appended = rows ? appended.select_rows(*rows) : appended;
    for (std::size_t t = 0; t < own.size(); ++t) batch.tasks.push_back({t, own[t].appended});
    return batch;
}

Features with_appended(const Features& x, const Matrix<double>& appended, std::size_t count) {
    if (count == 0) return x;
    if (count > appended.cols() || appended.rows() != x.rows()) {
        throw std::invalid_argument("a classifier was given the wrong number of inputs");
    }
    SparseRows joined{.cols = x.cols() + count};
    const auto add = [&](std::size_t column, double value) { add_entry(joined, column, value); };
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, add);
        for (std::size_t j = 0; j < count; ++j) {
            if (appended(i, j) != 0) add(x.cols() + j, appended(i, j));
        }
        end_row(joined);
    }
    const Features sparse(std::move(joined));
    return x.sparse() != nullptr ? sparse : Features(sparse.to_dense());
}

}  // namespace mdcbench
