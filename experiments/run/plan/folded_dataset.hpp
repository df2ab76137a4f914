#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/table/footprint.hpp"
#include "experiments/results/suite_results.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "experiments/suite/config/protocol.hpp"
#include "mdcbench/dataset.hpp"

namespace mdcbench {

/// All that a method may know of one fold. The test rows' classes are not here.
struct FoldTask {
    std::string dataset;
    std::size_t fold = 0;     ///< from 0
    std::string fingerprint;  ///< see FoldedDataset::fingerprint
    std::uint64_t seed = 0;
    Features train_x;
    Targets train_y;
    Features test_x;
    std::vector<std::string> feature_names;
    std::vector<DimensionRecord> dimensions;
};

/// A data set with its folds. It never changes, and may be used from several threads.
class FoldedDataset {
public:
    /// Throws InputError if the folds cannot be made.
    FoldedDataset(LoadedDataset dataset, const Protocol& protocol, const ReadOptions& read = {});

    /// The same table and folds, with a handicap on the training rows. This one must have none.
    [[nodiscard]] FoldedDataset under(const Handicap& handicap) const;

    [[nodiscard]] const DatasetRecord& record() const { return record_; }
    [[nodiscard]] const LabelledTable& table() const { return *data_; }
    [[nodiscard]] const std::vector<Split>& splits() const { return splits_; }
    [[nodiscard]] Shape shape() const { return {record_.encoded_features, data_->y.class_counts()}; }
    /// Of all rows.
    [[nodiscard]] const JobSize& size() const { return size_; }
    [[nodiscard]] double unit_cost() const { return fit_cost(size_); }

    /// A checksum of the data's content, its scaling, this fold's rows and what is done to their labels.
    [[nodiscard]] std::string fingerprint(std::size_t fold) const;
    /// `draw` counts a method's seeds from 0.
    [[nodiscard]] std::uint64_t seed(std::size_t fold, std::size_t draw = 0) const;

    [[nodiscard]] FoldTask task(std::size_t fold) const;
    [[nodiscard]] Targets test_labels(std::size_t fold) const;
    /// Every row, encoded as one. The folds are rows of this unless the protocol scales per fold.
    [[nodiscard]] Features all_features() const;
    /// Those, with their classes and all names.
    [[nodiscard]] Dataset whole() const;

private:
    std::shared_ptr<LabelledTable> data_;
    Encoding whole_encoding_;
    std::vector<Split> splits_;
    std::string content_hash_;
    DatasetRecord record_;
    JobSize size_;
};

}  // namespace mdcbench
