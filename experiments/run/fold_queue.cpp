#include "experiments/run/fold_queue.hpp"

#include <algorithm>

namespace mdcbench {

FoldQueue::FoldQueue(const std::vector<std::size_t>& sizes) {
    for (const std::size_t size : sizes) folds_.push_back({.size = size});
}

std::optional<FoldQueue::Ticket> FoldQueue::take(const std::optional<Ticket>& previous) {
    const std::scoped_lock lock(mutex_);
    if (closed_ || folds_.empty()) return std::nullopt;
    const auto left = [](const Fold& fold) { return fold.size - fold.taken; };
    std::size_t chosen = 0;
    if (previous && left(folds_[previous->fold]) > 0) {
        chosen = previous->fold;
    } else if (opened_ < folds_.size()) {
        chosen = opened_++;
    } else {
        const auto fullest = std::ranges::max_element(folds_, {}, left);
        if (left(*fullest) == 0) return std::nullopt;
        chosen = static_cast<std::size_t>(fullest - folds_.begin());
    }
    return Ticket{chosen, folds_[chosen].taken++};
}

bool FoldQueue::finish(const Ticket& ticket) {
    const std::scoped_lock lock(mutex_);
    Fold& fold = folds_[ticket.fold];
    return ++fold.finished == fold.size;
}

void FoldQueue::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
}

}  // namespace mdcbench
