#pragma once

#include "core/learners/all_targets.hpp"

namespace mdcbench {

/// A fitted model whose log-odds are linear in the features.
class LinearOdds final : public TargetsFit {
public:
    /// weights: (d + 1) x L, with the biases last.
    LinearOdds(ClassColumns columns, Matrix<float> weights)
        : TargetsFit(std::move(columns)), weights_(std::move(weights)) {}

    [[nodiscard]] static std::shared_ptr<const TargetsFit> load(ArchiveReader& archive, const Shape& shape);
    void save(ArchiveWriter& archive) const override;

    /// Adds the log-odds of row i of x to `sums`.
    void add_odds(const Features& x, std::size_t i, std::span<double> sums) const;
    [[nodiscard]] Matrix<double> probabilities(const Features& x) const override;

private:
    Matrix<float> weights_;
};

}  // namespace mdcbench
