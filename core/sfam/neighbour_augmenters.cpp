#include <cmath>
#include <stdexcept>

#include "core/numeric/shared_neighbours.hpp"
#include "core/table/class_columns.hpp"
#include "mdcbench/sfam.hpp"

namespace mdcbench {
namespace {

enum class Counting { plain, weighted };

/// Adds zeta, which places a class's rank weights between the least and the most that its count allows.
void add_nearness(Matrix<double>& counts, const NeighbourLists& lists,
                  const Matrix<std::uint32_t>& column_of) {
    const std::size_t k = lists.cols();
    std::vector<double> weights(k);
    std::vector<double> first(k + 1);  // first[c]: the sum of the first c weights
    for (std::size_t r = 0; r < k; ++r) {
        weights[r] = 1 / std::sqrt(static_cast<double>(r + 1));
        first[r + 1] = first[r] + weights[r];
    }
    std::vector<double> sums(counts.cols());
    for (std::size_t i = 0; i < counts.rows(); ++i) {
        std::fill(sums.begin(), sums.end(), 0.0);
        for (std::size_t r = 0; r < k; ++r) {
            for (const std::uint32_t column : column_of.row(lists(i, r))) sums[column] += weights[r];
        }
        for (std::size_t column = 0; column < counts.cols(); ++column) {
            const auto count = static_cast<std::size_t>(counts(i, column));
            if (count == 0 || count == k) continue;
            const double least = first[k] - first[k - count];
            counts(i, column) += 0.5 * (sums[column] - least) / (first[count] - least);
        }
    }
}

class FittedNeighbours final : public FittedAugmenter {
public:
    FittedNeighbours(NeighbourIndex index, Targets y, std::size_t k, Counting counting)
        : index_(std::move(index)),
          y_(std::move(y)),
          k_(std::min(k, y_.rows() - 1)),
          counting_(counting),
          column_of_(y_.rows(), y_.dimensions()) {
        const ClassColumns columns(y_);
        width_ = columns.size();
        for (std::size_t i = 0; i < y_.rows(); ++i) {
            for (std::size_t j = 0; j < y_.dimensions(); ++j) {
                column_of_(i, j) = static_cast<std::uint32_t>(columns.column(j, y_(i, j)));
            }
        }
    }

    [[nodiscard]] Matrix<double> training_values(Context& context) const {
        return values(*training_neighbours(index_, k_, context));
    }

    [[nodiscard]] Matrix<double> transform(const Features& x, Context& context) const override {
        return values(*query_neighbours(index_, x, k_, context));
    }

    void save(ArchiveWriter& archive) const override {
        index_.save(archive);
        archive.write_targets(y_);
    }

private:
    [[nodiscard]] Matrix<double> values(const NeighbourLists& lists) const {
        Matrix<double> counts(lists.rows(), width_);
        for (std::size_t i = 0; i < lists.rows(); ++i) {
            for (const std::uint32_t neighbour : lists.row(i)) {
                for (const std::uint32_t column : column_of_.row(neighbour)) counts(i, column) += 1;
            }
        }
        if (counting_ == Counting::weighted) add_nearness(counts, lists, column_of_);
        return counts;
    }

    NeighbourIndex index_;
    Targets y_;
    std::size_t k_;  // the same for new rows as for training rows, which cannot be their own neighbours
    Counting counting_;
    Matrix<std::uint32_t> column_of_;  // of each training row's class in each dimension
    std::size_t width_ = 0;
};

class NeighbourAugmenter final : public Augmenter {
public:
    NeighbourAugmenter(const NeighbourOptions& options, Counting counting)
        : k_(options.k), approximate_(options.approximate), counting_(counting) {
        if (k_ == 0) throw std::invalid_argument("k must be at least 1");
    }

    [[nodiscard]] std::string name() const override {
        return counting_ == Counting::plain ? "knn_count" : "knn_weighted";
    }
    [[nodiscard]] std::size_t neighbours() const override { return approximate_ ? 0 : k_; }

    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        const auto fitted = std::make_shared<const FittedNeighbours>(shared_index(x, approximate_, context),
                                                                     y, k_, counting_);
        return {fitted, fitted->training_values(context)};
    }

    [[nodiscard]] std::shared_ptr<const FittedAugmenter> load(ArchiveReader& archive,
                                                              const Shape& shape) const override {
        NeighbourIndex index = NeighbourIndex::load(archive);
        Targets y = archive.read_targets();
        ArchiveReader::require(index.rows().rows() == y.rows() && Shape::of(index.rows(), y) == shape,
                               "the training rows");
        return std::make_shared<const FittedNeighbours>(std::move(index), std::move(y), k_, counting_);
    }

private:
    std::size_t k_;
    bool approximate_;
    Counting counting_;
};

}  // namespace

std::shared_ptr<const Augmenter> knn_count(const NeighbourOptions& options) {
    return std::make_shared<NeighbourAugmenter>(options, Counting::plain);
}

std::shared_ptr<const Augmenter> knn_weighted(const NeighbourOptions& options) {
    return std::make_shared<NeighbourAugmenter>(options, Counting::weighted);
}

}  // namespace mdcbench
