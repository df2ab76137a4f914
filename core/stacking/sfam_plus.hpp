#pragma once

#include <span>
#include <vector>

#include "core/model/method.hpp"
#include "core/sfam/augmenter_set.hpp"
#include "core/stacking/input_bounds.hpp"
#include "core/stacking/selective_member.hpp"

namespace mdcbench {

/// The two members that SFAM+ pools: SFAM's selective model over the augmenters, and "the trees", which is
/// the mean of the augmenters that give probabilities.
struct SfamPlusMembers {
    AugmenterSet augmenters;
    SelectiveMember selective;
    InputBounds bounds;

    /// Reads all but the bounds, which older models lack.
    [[nodiscard]] static SfamPlusMembers load(const Augmenters& augmenters, ArchiveReader& archive,
                                              const Shape& shape);

    /// The n x L probabilities of the selective model and, if there are any, of the trees.
    [[nodiscard]] std::vector<Matrix<double>> probabilities(const Features& rows, Context& context) const;
    [[nodiscard]] Explanation explain(double tree_weight) const;
};

class SfamPlus final : public OutOfFoldMethod {
public:
    explicit SfamPlus(Augmenters augmenters, const SfamPlusOptions& options = {})
        : augmenters_(std::move(augmenters)), options_(options) {}

    [[nodiscard]] const Augmenters& augmenters() const { return augmenters_; }
    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override;
    [[nodiscard]] std::size_t neighbours() const override { return neighbours_of(augmenters_); }

private:
    /// The fit is shared work, so a suite pays once for all ways to decide on its probabilities.
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override;

    Augmenters augmenters_;
    SfamPlusOptions options_;
};

}  // namespace mdcbench
