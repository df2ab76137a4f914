#pragma once

#include <span>
#include <vector>

#include "mdcbench/archive.hpp"

namespace mdcbench {

/// The inputs of the learners that fit smooth functions. A column that is not 0/1 is standardised, and every
/// value z becomes z / sqrt(1 + (z / 4)^2), so that no outlier dominates and no new row lies far out. A
/// column that is mostly 0 is then shifted to keep its zeros.
class Squashing {
public:
    /// weights: one for each row, or none.
    explicit Squashing(const Features& x, std::span<const double> weights = {});
    [[nodiscard]] static Squashing load(ArchiveReader& archive, std::size_t features);
    void save(ArchiveWriter& archive) const;

    /// Sparse or dense by the training rows' zeros, however x is stored.
    [[nodiscard]] Features apply(const Features& x) const;

private:
    Squashing() = default;
    [[nodiscard]] double squashed(std::size_t j, double value) const;

    std::vector<double> centres_;
    std::vector<double> scales_;
    std::vector<double> shifts_;
    bool sparse_ = false;
};

}  // namespace mdcbench
