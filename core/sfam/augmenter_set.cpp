#include "core/sfam/augmenter_set.hpp"

#include <algorithm>

#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"
#include "core/support/warning.hpp"

namespace mdcbench {
namespace {

/// Runs `body` with shared work, the caller's or else its own: two augmenters need the same neighbours.
void with_shared_work(Context& context, const std::function<void(Context&)>& body) {
    if (SharedWork::of(context)) return body(context);
    Context inner(context.seed());
    SharedWork::attach(inner, std::make_shared<SharedWork>());
    body(inner);
    for (Warning& warning : warnings_of(inner)) warn(context, std::move(warning));
}

}  // namespace

std::vector<std::string> AugmenterSet::names() const {
    return mapped(augmenters_, &Augmenter::name);
}

AugmenterSet AugmenterSet::fit(const Augmenters& augmenters, const Features& x, const Targets& y,
                               Context& context, std::vector<Matrix<double>>& training_blocks) {
    AugmenterSet set(augmenters);
    training_blocks.assign(augmenters.size(), {});
    with_shared_work(context, [&](Context& shared) {
        // Those that use neighbours go in turn, since each would only wait for the first one's search.
        parallel_for(2, [&](std::size_t group) {
            for (std::size_t at = 0; at < augmenters.size(); ++at) {
                if ((augmenters[at]->neighbours() > 0) != (group == 1)) continue;
                Augmentation augmentation = augmenters[at]->fit(x, y, shared);
                set.fitted_[at] = std::move(augmentation.fitted);
                training_blocks[at] = std::move(augmentation.training_values);
            }
        });
    });
    return set;
}

AugmenterSet AugmenterSet::load(const Augmenters& augmenters, ArchiveReader& archive, const Shape& shape) {
    AugmenterSet set(augmenters);
    for (std::size_t at = 0; at < augmenters.size(); ++at)
        set.fitted_[at] = augmenters[at]->load(archive, shape);
    return set;
}

void AugmenterSet::require_width(const Shape& shape, std::size_t width) const {
    Context context;
    for (const Matrix<double>& block : transform(Features(SparseRows{.cols = shape.features}), context)) {
        ArchiveReader::require(block.cols() == width, "an augmenter's classes");
    }
}

void AugmenterSet::save(ArchiveWriter& archive) const {
    for (const auto& fitted : fitted_) fitted->save(archive);
}

std::vector<Matrix<double>> AugmenterSet::transform(const Features& x, Context& context) const {
    std::vector<Matrix<double>> blocks;
    with_shared_work(context, [&](Context& shared) {
        for (const auto& fitted : fitted_) blocks.push_back(fitted->transform(x, shared));
    });
    return blocks;
}

std::size_t neighbours_of(const Augmenters& augmenters) {
    std::size_t most = 0;
    for (const auto& augmenter : augmenters) most = std::max(most, augmenter->neighbours());
    return most;
}

}  // namespace mdcbench
