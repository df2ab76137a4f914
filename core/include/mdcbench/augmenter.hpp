#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "mdcbench/export.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// Computes one block of augmented features for new rows.
class MDCBENCH_API FittedAugmenter {
public:
    FittedAugmenter() = default;
    FittedAugmenter(const FittedAugmenter&) = delete;
    FittedAugmenter& operator=(const FittedAugmenter&) = delete;
    virtual ~FittedAugmenter() = default;

    /// x: n x d. Returns n x L, with the columns of Augmentation::training_values.
    [[nodiscard]] virtual Matrix<double> transform(const Features& x, Context& context) const = 0;
    /// Writes the state that Augmenter::load reads back. By default it throws: saving is optional.
    virtual void save(ArchiveWriter& archive) const;
};

struct Augmentation {
    std::shared_ptr<const FittedAugmenter> fitted;
    /// n x L: a column for each class that the training rows have, by dimension and then by class.
    /// These may differ from transform(x), so that a row need not see its own label.
    Matrix<double> training_values;
};

/// A source of label-informed features for SFAM. The values need no scaling: SFAM does that.
class MDCBENCH_API Augmenter {
public:
    Augmenter() = default;
    Augmenter(const Augmenter&) = delete;
    Augmenter& operator=(const Augmenter&) = delete;
    virtual ~Augmenter() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual Augmentation fit(const Features& x, const Targets& y, Context& context) const = 0;
    /// Reads what FittedAugmenter::save wrote. By default it throws.
    [[nodiscard]] virtual std::shared_ptr<const FittedAugmenter> load(ArchiveReader& archive,
                                                                      const Shape& shape) const;
    /// See Method::neighbours.
    [[nodiscard]] virtual std::size_t neighbours() const { return 0; }
};

}  // namespace mdcbench
