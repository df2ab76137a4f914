#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// Distinct rows of a batch in any order, at least one; or nothing, which stands for all. The caller owns
/// them.
using TaskRows = std::optional<std::span<const std::size_t>>;

/// One target to learn. A task names its data, and holds none.
struct LearningTask {
    std::size_t target = 0;    ///< a dimension of the batch's y
    std::size_t appended = 0;  ///< how many leading appended columns it sees after the features
    TaskRows rows;
};

/// The tasks `first` to `first + count - 1` of a batch, which can share one packed copy of their inputs.
struct TaskRun {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// One-target tasks over one matrix: all dimensions, all pairs of them, or all links of a chain.
struct TaskBatch {
    Features x;               ///< n x d
    Targets y;                ///< n rows; its groups decide the inner folds, and its weights are all above 0
    Matrix<double> appended;  ///< n x e, or empty
    std::vector<LearningTask> tasks;

    enum class Alike { rows, rows_and_columns };

    /// A task for each dimension of y, on all rows and the features alone.
    [[nodiscard]] static TaskBatch of_each_target(const Features& x, const Targets& y);
    [[nodiscard]] bool is_of_each_target() const;

    /// Throws std::invalid_argument if a task names data that the batch lacks.
    void check() const;
    [[nodiscard]] std::vector<std::size_t> rows_of(const LearningTask& task) const;
    /// The longest runs of tasks that name the same list of rows and, if asked, the same columns.
    [[nodiscard]] std::vector<TaskRun> runs(Alike alike) const;
    /// The run's tasks over their own rows alone, with target t for task t. Where that is all of x or of y,
    /// it is the same object, so shared work recognises it.
    [[nodiscard]] TaskBatch packed(const TaskRun& run) const;
};

/// x, then the first `count` columns of `appended`; x itself if that is none.
[[nodiscard]] Features with_appended(const Features& x, const Matrix<double>& appended, std::size_t count);

}  // namespace mdcbench
