#include "experiments/run/plan/folded_dataset.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "core/numeric/random.hpp"
#include "core/support/json.hpp"
#include "core/support/phrases.hpp"
#include "core/support/place.hpp"
#include "core/support/sha256.hpp"
#include "core/table/content_hash.hpp"
#include "core/table/inner_folds.hpp"
#include "core/table/weights.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/suite.hpp"

namespace mdcbench {
namespace {

std::vector<Split> take_stored_folds(LabelledTable& data, const FoldOptions& options, DatasetRecord& record) {
    const std::size_t count = data.stored_folds.size();
    record.protocol.source = count == 1 ? SplitSource::train_test : SplitSource::stored;
    record.protocol.folds = count;
    const bool other_count = options.folds != count && options.folds != FoldOptions{}.folds;
    if (other_count || options.repeats > 1 || options.stratified || !data.y.groups().empty() ||
        !data.y.times().empty()) {
        record.warnings.push_back(
            {.kind = "protocol_unused",
             .text = "its own folds are used, so the number of folds, repeats, stratification, groups and "
                     "times do not apply",
             .cure = R"("stored_folds": false draws new ones, and "seeds" repeats the methods on these)"});
    }
    return std::move(data.stored_folds);
}

std::vector<Split> cut_time_folds(const LabelledTable& data, const FoldOptions& options,
                                  DatasetRecord& record) {
    std::vector<Split> splits = outer_splits(data.y, options);
    record.protocol.source = SplitSource::time;
    record.protocol.folds = splits.size();
    if (splits.size() < options.folds) {
        record.warnings.push_back(
            {.kind = "fewer_folds", .text = "its times allow only " + counted(splits.size(), "fold")});
    }
    if (options.repeats > 1 || options.stratified) {
        record.warnings.push_back(
            {.kind = "protocol_unused",
             .text = "its folds go by time, so repeats and stratification do not apply"});
    }
    return splits;
}

std::vector<Split> draw_folds(const LabelledTable& data, const Protocol& protocol,
                              DatasetRecord& record) try {
    const FoldOptions& options = protocol.folds;
    if (protocol.test_share) {
        std::vector<Split> splits = holdout_splits(data.y, *protocol.test_share, options);
        record.protocol.source = SplitSource::holdout;
        record.protocol.folds = 1;
        record.protocol.repeats = splits.size();
        return splits;
    }
    if (!data.y.times().empty()) return cut_time_folds(data, options, record);
    record.protocol.source = !data.y.groups().empty() ? SplitSource::grouped
                             : options.stratified     ? SplitSource::stratified
                                                      : SplitSource::random;
    record.protocol.folds = options.folds;
    record.protocol.repeats = options.repeats;
    return outer_splits(data.y, options);
} catch (const InputError& error) {
    throw placed(error, {.key = "data set " + record.name});
}

// These keep the random numbers of a handicap apart from each other, and from a method's.
constexpr std::uint64_t sample_seed_key = 0x73616d70;
constexpr std::uint64_t label_seed_key = 0x6c61626c;

/// `y` has the listed rows of a table. Each cell of the table has its own random numbers, so a cell that is
/// changed under one handicap is changed alike under a harder one. A wrong class is one that `y` has.
Targets with_spoilt_labels(const Targets& y, std::span<const std::size_t> rows, const Handicap& handicap,
                           std::uint64_t seed) {
    if (!handicap.changes_labels()) return y;
    Matrix<ClassId> classes = y.classes();
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        const std::vector<ClassId> column = y.classes().column(j);
        std::set<ClassId> distinct(column.begin(), column.end());
        distinct.erase(no_class);
        const std::vector<ClassId> present(distinct.begin(), distinct.end());
        for (std::size_t i = 0; i < y.rows(); ++i) {
            Random random(derive_seed(seed, rows[i] * y.dimensions() + j));
            const bool is_blank = random.uniform() < handicap.blank_labels;
            const bool is_wrong = random.uniform() < handicap.label_noise;
            if (is_blank || column[i] == no_class) {
                classes(i, j) = no_class;
            } else if (is_wrong && present.size() > 1) {
                const ClassId other = present[random.below(present.size() - 1)];
                classes(i, j) = other == column[i] ? present.back() : other;
            }
        }
    }
    return {std::move(classes), y.class_counts(), y.positive(), y.metadata()};
}

}  // namespace

FoldedDataset::FoldedDataset(LoadedDataset dataset, const Protocol& protocol, const ReadOptions& read)
    : data_(std::make_shared<LabelledTable>(std::move(dataset.data))),
      whole_encoding_(*data_, all_rows(data_->y.rows()), dataset.scaling),
      size_(job_size(*data_, whole_encoding_.cols())) {
    record_ = {.name = dataset.name,
               .kind = dataset.kind,
               .credit = dataset.credit,
               .rows = data_->y.rows(),
               .numeric_features = data_->feature_counts.numeric,
               .nominal_features = data_->feature_counts.nominal,
               .encoded_features = whole_encoding_.cols(),
               .dimensions = dimensions_of(*data_),
               .protocol = {.seed = protocol.folds.seed,
                            .scaled_per_fold = dataset.scaling == Scaling::fold,
                            .group = read.group,
                            .time = read.time},
               .warnings = data_->warnings};
    if (!data_->y.weights().empty())
        record_.protocol.weights = read.weight.empty() ? "the file's own weights" : read.weight;
    for (const SourceFile& file : data_->files)
        record_.checksums.push_back({file.path.filename().string(), file.sha256});
    splits_ = protocol.stored_folds && !protocol.test_share && !data_->stored_folds.empty()
                  ? take_stored_folds(*data_, protocol.folds, record_)
                  : draw_folds(*data_, protocol, record_);
    for (const Split& split : splits_) record_.splits.push_back({split.train.size(), split.test.size()});
    content_hash_ = content_hash(*data_);
}

FoldedDataset FoldedDataset::under(const Handicap& handicap) const {
    FoldedDataset harder = *this;
    harder.record_.name = handicap.labelled(record_.name);
    harder.record_.protocol.handicap = handicap;
    if (handicap.train_share == 1) return harder;
    for (std::size_t fold = 0; fold < splits_.size(); ++fold) {
        std::vector<std::size_t>& train = harder.splits_[fold].train;
        const double kept = std::round(handicap.train_share * static_cast<double>(train.size()));
        Random random(derive_seed(seed(fold), sample_seed_key));
        train = sampled_rows(train, static_cast<std::size_t>(std::max(1.0, kept)), random);
        harder.record_.splits[fold].train = train.size();
    }
    return harder;
}

std::string FoldedDataset::fingerprint(std::size_t fold) const {
    const ProtocolRecord& protocol = record_.protocol;
    ArchiveWriter parts;
    parts.write_text(content_hash_);
    parts.write_text(scaling_name(protocol.scaled_per_fold ? Scaling::fold : Scaling::dataset));
    parts.write_vector(splits_[fold].train);
    parts.write_vector(splits_[fold].test);
    if (protocol.handicap.changes_labels()) parts.write_text(protocol.handicap.text());
    return sha256(parts.bytes());
}

std::uint64_t FoldedDataset::seed(std::size_t fold, std::size_t draw) const {
    // On a train/test split, the model is the one that training on the same rows with this seed gives.
    const ProtocolRecord& protocol = record_.protocol;
    const std::uint64_t first =
        protocol.source == SplitSource::train_test ? protocol.seed : derive_seed(protocol.seed, fold);
    return draw == 0 ? first : derive_seed(~first, draw);
}

FoldTask FoldedDataset::task(std::size_t fold) const {
    const Split& split = splits_[fold];
    const Encoding encoding =
        record_.protocol.scaled_per_fold ? Encoding(*data_, split.train, Scaling::fold) : whole_encoding_;
    return {.dataset = record_.name,
            .fold = fold,
            .fingerprint = fingerprint(fold),
            .seed = seed(fold),
            .train_x = record_.protocol.scaled_per_fold
                           ? RowOrigin::encoded({data_, &data_->features}, encoding, split.train)
                           : encoding.apply(data_->features, split.train),
            .train_y = with_training_weights(with_spoilt_labels(data_->y.select_rows(split.train),
                                                                split.train, record_.protocol.handicap,
                                                                derive_seed(seed(fold), label_seed_key))),
            .test_x = encoding.apply(data_->features, split.test),
            .feature_names = encoding.column_names(),
            .dimensions = record_.dimensions};
}

Targets FoldedDataset::test_labels(std::size_t fold) const {
    return data_->y.select_rows(splits_[fold].test);
}

Dataset FoldedDataset::whole() const {
    return {all_features(),      data_->y,           whole_encoding_.column_names(),
            data_->target_names, data_->class_names, worded(record_.warnings)};
}

Features FoldedDataset::all_features() const {
    return whole_encoding_.apply(data_->features, all_rows(record_.rows));
}

FoldedSet load_folded_set(const std::string& entry, const std::filesystem::path& data_dir) {
    const DatasetOptions options = dataset_from_json(JsonValue::parse(entry, "").raw(), {}, "");
    const std::filesystem::path folder = data_folder(data_dir);
    require_catalog_files({&options, 1}, folder);
    const FoldedDataset dataset(open_dataset(options, folder), Protocol(), options.read);
    publish(dataset.record().warnings);
    FoldedSet set{dataset.whole()};
    for (const Split& split : dataset.splits()) set.folds.push_back({split.train, split.test});
    return set;
}

}  // namespace mdcbench
