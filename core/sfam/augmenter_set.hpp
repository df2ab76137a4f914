#pragma once

#include <string>
#include <vector>

#include "mdcbench/sfam.hpp"

namespace mdcbench {

/// A list of augmenters, each with what it fitted.
class AugmenterSet {
public:
    /// Fits each augmenter, side by side where threads are idle, and leaves its n x L block for the
    /// training rows in `training_blocks`.
    [[nodiscard]] static AugmenterSet fit(const Augmenters& augmenters, const Features& x, const Targets& y,
                                          Context& context, std::vector<Matrix<double>>& training_blocks);
    [[nodiscard]] static AugmenterSet load(const Augmenters& augmenters, ArchiveReader& archive,
                                           const Shape& shape);
    void save(ArchiveWriter& archive) const;
    /// After load: throws InputError unless every block has the `width` that the rest of the model expects.
    void require_width(const Shape& shape, std::size_t width) const;

    [[nodiscard]] const Augmenters& augmenters() const { return augmenters_; }
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] const FittedAugmenter& operator[](std::size_t at) const { return *fitted_[at]; }
    /// A block for each augmenter.
    [[nodiscard]] std::vector<Matrix<double>> transform(const Features& x, Context& context) const;

private:
    explicit AugmenterSet(const Augmenters& augmenters)
        : augmenters_(augmenters), fitted_(augmenters.size()) {}

    Augmenters augmenters_;
    std::vector<std::shared_ptr<const FittedAugmenter>> fitted_;
};

/// Those of a model of SFAM, or of KRAM; null for any other. The second is defined with the baselines.
[[nodiscard]] const AugmenterSet* sfam_augmenters(const Model& model);
[[nodiscard]] const AugmenterSet* kram_augmenters(const Model& model);

/// The most neighbours that any of them uses.
[[nodiscard]] std::size_t neighbours_of(const Augmenters& augmenters);

}  // namespace mdcbench
