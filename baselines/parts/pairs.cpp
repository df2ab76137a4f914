#include "baselines/parts/pairs.hpp"

#include <algorithm>

#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {

std::vector<Block> pair_blocks(std::size_t q) {
    if (q == 1) return single_blocks(1);
    std::vector<Block> pairs;
    for (std::size_t r = 0; r < q; ++r) {
        for (std::size_t s = r + 1; s < q; ++s) pairs.push_back({r, s});
    }
    return pairs;
}

std::size_t opinions_per_dimension(std::size_t q) {
    return q == 1 ? 1 : q - 1;
}

std::size_t opinion_number(const Block& pair, std::size_t at, std::size_t q) {
    if (q == 1) return 0;
    return pair[at] * (q - 1) + (at == 0 ? pair[1] - 1 : pair[0]);
}

void require_memory_for_pairs(const Targets& y, std::size_t inputs) {
    const std::size_t q = y.dimensions();
    const std::size_t per_opinion = y.rows() * (sizeof(ClassId) + sizeof(char)) + inputs * sizeof(double);
    require_memory(static_cast<double>(q * opinions_per_dimension(q)) * static_cast<double>(per_opinion),
                   "a classifier for every pair of " + std::to_string(q) + " targets");
}

std::vector<BlockClassifier> load_pairs(ArchiveReader& archive, const Shape& shape,
                                        const std::function<std::size_t(const Block&)>& inputs) {
    std::vector<BlockClassifier> pairs;
    for (const Block& pair : pair_blocks(shape.dimensions())) {
        pairs.push_back(BlockClassifier::load(archive, shape, inputs(pair)));
        ArchiveReader::require(pairs.back().joint.dimensions == pair, "the pairs of dimensions");
    }
    return pairs;
}

Matrix<ClassId> gather_opinions(std::span<const BlockClassifier> pairs, const BlockInputs& inputs,
                                std::size_t rows, std::size_t q) {
    Matrix<ClassId> opinions(q * opinions_per_dimension(q), rows);
    parallel_for(pairs.size(), [&](std::size_t p) {
        const JointClasses& joint = pairs[p].joint;
        const std::vector<ClassId> labels = pairs[p].classifier.predict(inputs(joint.dimensions));
        for (std::size_t at = 0; at < joint.dimensions.size(); ++at) {
            const std::span<ClassId> opinion = opinions.row(opinion_number(joint.dimensions, at, q));
            for (std::size_t i = 0; i < rows; ++i) opinion[i] = joint.tuples(labels[i], at);
        }
    });
    return opinions;
}

TrackRecord::TrackRecord(const Matrix<ClassId>& opinions, const Targets& y)
    : right_(y.rows(), opinions.rows()) {
    const std::size_t each = opinions_per_dimension(y.dimensions());
    for (std::size_t o = 0; o < opinions.rows(); ++o) {
        const std::vector<ClassId> truth = y.classes().column(o / each);
        for (std::size_t i = 0; i < truth.size(); ++i) right_(i, o) = opinions(o, i) == truth[i] ? 1 : 0;
    }
}

TrackRecord TrackRecord::load(ArchiveReader& archive, std::size_t rows, std::size_t q) {
    const std::string bytes = archive.read_text();
    const std::size_t opinions = q * opinions_per_dimension(q);
    ArchiveReader::require(bytes.size() % opinions == 0 && bytes.size() / opinions == rows,
                           "the record of the pairs' predictions");
    return TrackRecord(Matrix<char>::from_values(rows, opinions, {bytes.begin(), bytes.end()}));
}

void TrackRecord::save(ArchiveWriter& archive) const {
    archive.write_text({right_.values().data(), right_.values().size()});
}

void TrackRecord::count_right(std::span<const std::uint32_t> rows, std::size_t j,
                              std::span<std::uint32_t> counts) const {
    std::fill(counts.begin(), counts.end(), 0);
    for (const std::uint32_t i : rows) {
        const std::span<const char> right = right_.row(i).subspan(j * counts.size());
        for (std::size_t o = 0; o < counts.size(); ++o) counts[o] += right[o] != 0 ? 1U : 0U;
    }
}

}  // namespace mdcbench
