#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

namespace mdcbench {

/// Hands out units that come in groups, a fold each. A worker keeps to its own fold, then opens the next,
/// and joins another's only when none is left to open. So no more folds are open than there are workers,
/// and workers seldom wait for each other's shared work.
class FoldQueue {
public:
    struct Ticket {
        std::size_t fold = 0;
        std::size_t unit = 0;  ///< within the fold
    };

    /// The number of units in each fold, at least one, in the order in which to open them.
    explicit FoldQueue(const std::vector<std::size_t>& sizes);

    /// The next unit for a worker whose last was `previous`; nothing once all are handed out.
    [[nodiscard]] std::optional<Ticket> take(const std::optional<Ticket>& previous);
    /// Returns whether that was the last unfinished unit of its fold.
    [[nodiscard]] bool finish(const Ticket& ticket);
    /// Hands out nothing more.
    void close();

private:
    struct Fold {
        std::size_t size = 0;
        std::size_t taken = 0;
        std::size_t finished = 0;
    };

    std::mutex mutex_;
    std::vector<Fold> folds_;
    std::size_t opened_ = 0;
    bool closed_ = false;
};

}  // namespace mdcbench
