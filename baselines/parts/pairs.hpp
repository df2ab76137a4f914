#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "baselines/parts/block_classifier.hpp"

namespace mdcbench {

// SEEM and MDKNN fit a classifier to each pair of dimensions. That gives a dimension one opinion from
// each of its partners, in rising order of the partner.

struct PairwiseOptions {
    std::size_t k = 10;
    LearnerOptions learner;
};

/// The pairs of q dimensions in lexicographic order. A lone dimension is a block by itself.
[[nodiscard]] std::vector<Block> pair_blocks(std::size_t q);
[[nodiscard]] std::size_t opinions_per_dimension(std::size_t q);
/// Numbers all opinions, by dimension and then by partner: this is the one of `pair` on pair[at].
[[nodiscard]] std::size_t opinion_number(const Block& pair, std::size_t at, std::size_t q);

/// Throws InputError if this machine cannot hold the pairs' classifiers, with `inputs` inputs each,
/// and their opinions on the rows of `y`. Both grow with the square of the dimensions.
void require_memory_for_pairs(const Targets& y, std::size_t inputs);

/// Reads a classifier for each of pair_blocks; `inputs` says how many inputs a pair's must have.
[[nodiscard]] std::vector<BlockClassifier> load_pairs(ArchiveReader& archive, const Shape& shape,
                                                      const std::function<std::size_t(const Block&)>& inputs);

/// (q * opinions_per_dimension) x n: the class that each opinion gives to each row.
[[nodiscard]] Matrix<ClassId> gather_opinions(std::span<const BlockClassifier> pairs,
                                              const BlockInputs& inputs, std::size_t rows, std::size_t q);

/// Which opinions are right on which training rows.
class TrackRecord {
public:
    /// opinions: from gather_opinions on the rows of `y`.
    TrackRecord(const Matrix<ClassId>& opinions, const Targets& y);
    [[nodiscard]] static TrackRecord load(ArchiveReader& archive, std::size_t rows, std::size_t q);
    void save(ArchiveWriter& archive) const;

    /// For each opinion on dimension j, on how many of the listed training rows it is right.
    void count_right(std::span<const std::uint32_t> rows, std::size_t j,
                     std::span<std::uint32_t> counts) const;

private:
    explicit TrackRecord(Matrix<char> right) : right_(std::move(right)) {}

    Matrix<char> right_;  // training rows x opinions
};

}  // namespace mdcbench
