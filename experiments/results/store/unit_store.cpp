#include "experiments/results/store/unit_store.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "experiments/results/figure_contents.hpp"
#include "experiments/results/old_formats.hpp"
#include "experiments/results/store/sealed.hpp"
#include "mdcbench/archive.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// The stored layout, once for both directions. Over an ArchiveWriter it writes the values that it is called
/// with, and over an ArchiveReader it fills them in, which must be new.
template <typename Archive>
struct StoredFields {
    static constexpr bool reads = std::is_same_v<Archive, ArchiveReader>;
    Archive archive;

    void operator()(auto&... values) { (transfer(values), ...); }

private:
    void transfer(StoredUnit& unit) {
        std::vector<std::string> sentences;  // written empty; see old_formats.hpp
        (*this)(unit.failure, unit.metrics, unit.accuracy, unit.seconds.fit, unit.seconds.predict,
                unit.seconds.shared, sentences, unit.chosen, unit.predictions, unit.model);
        if (goes_on()) (*this)(unit.cpu_seconds);
        if (goes_on()) (*this)(unit.tallies, unit.probabilities);
        if (goes_on()) (*this)(unit.warnings);
        extend(unit.warnings, mapped(sentences, stored::old_warning));
    }
    void transfer(Warning& one) {
        (*this)(one.kind, one.column, one.count, one.text, one.cure, one.options, one.source);
    }
    void transfer(OptionHint& option) { (*this)(option.key, option.value); }
    void transfer(Setting& setting) { (*this)(setting.name, setting.value); }
    void transfer(ClassTally& tally) {
        BrierGain& brier = tally.brier;
        (*this)(tally.confusion, brier.cases, brier.of_shares, brier.gain, brier.squared_gains);
        for (CalibrationBin& bin : tally.bins) (*this)(bin.answers, bin.right, bin.probability);
    }
    void transfer(ModelSummary& model) {
        (*this)(model.class_count, model.feature_count, model.rows, model.blocks, model.correlations,
                model.feature_names, model.feature_weights);
    }
    void transfer(ModelSummary::Row& row) {
        (*this)(row.dimension, row.class_name, row.features_used, row.strongest);
    }
    void transfer(Explanation::Block& block) { (*this)(block.name, block.weights); }
    void transfer(ParameterValue& value) {
        const std::vector<ParameterValue> blanks{Automatic{}, false,         std::size_t{0},
                                                 0.0,         std::string(), std::vector<std::string>()};
        const std::size_t type = count(value.index());
        ArchiveReader::require(type < blanks.size(), "a parameter");
        if (reads) value = blanks[type];
        std::visit([this](auto& held) { this->transfer(held); }, value);
    }
    void transfer(Automatic& /*nothing*/) {}

    void transfer(bool& value) { value = count(value ? 1 : 0) != 0; }
    template <typename First, typename Second>
    void transfer(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }
    template <typename T>
    void transfer(std::optional<T>& value) {
        if (count(value ? 1 : 0) != 0) transfer(value ? *value : value.emplace());
    }
    template <typename T>
    void transfer(std::vector<T>& values) {
        for (std::size_t i = 0, size = count(values.size()); i < size; ++i)
            transfer(reads ? values.emplace_back() : values[i]);
    }
    template <typename Key, typename Value, typename Less>
    void transfer(std::map<Key, Value, Less>& values) {
        std::vector<std::pair<Key, Value>> entries(values.begin(), values.end());
        transfer(entries);
        values.insert(entries.begin(), entries.end());
    }

    void transfer(std::size_t& value) {
        transfer(value, &ArchiveReader::read_size, &ArchiveWriter::write_size);
    }
    void transfer(double& value) {
        transfer(value, &ArchiveReader::read_number, &ArchiveWriter::write_number);
    }
    void transfer(std::string& value) {
        transfer(value, &ArchiveReader::read_text, &ArchiveWriter::write_text);
    }
    template <typename T>
    void transfer(Matrix<T>& value) {
        transfer(value, &ArchiveReader::read_matrix<T>, &ArchiveWriter::write_matrix<T>);
    }
    void transfer(auto& value, auto read, auto write) {
        if constexpr (reads)
            value = std::invoke(read, archive);
        else
            std::invoke(write, archive, value);
    }

    /// Writes `known` and returns it, or returns the number that is stored in its place.
    std::size_t count(std::size_t known) {
        transfer(known);
        return known;
    }
    /// A unit of an earlier release ends before the newer fields.
    [[nodiscard]] bool goes_on() const {
        if constexpr (reads) return !archive.at_end();
        return true;
    }
};

/// Each column's mean over the rows that have a value there.
MetricRow column_means(const std::vector<MetricRow>& rows) {
    MetricRow means(rows.front().size());
    for (std::size_t c = 0; c < means.size(); ++c) {
        // Summing the distances from the first value keeps equal values exactly as they are.
        double distances = 0;
        double count = 0;
        for (const MetricRow& row : rows) {
            if (!row[c]) continue;
            if (!means[c]) means[c] = row[c];
            distances += *row[c] - *means[c];
            ++count;
        }
        if (means[c]) *means[c] += distances / count;
    }
    return means;
}

/// One result from the stored units of each seed, none of which failed.
UnitResult averaged(const std::vector<StoredUnit>& seeds, const UnitAddress& address,
                    const Metrics& metrics) {
    UnitResult result{address.dataset, address.method, address.fold};
    result.chosen = seeds.front().chosen;
    std::vector<MetricRow> accuracy;
    for (const StoredUnit& unit : seeds) {
        MetricRow& row = result.by_seed.emplace_back();
        for (const Metric* metric : metrics) row.push_back(unit.metrics.find(metric->key)->second);
        accuracy.emplace_back(unit.accuracy.begin(), unit.accuracy.end());
        for (const auto part : {&UnitSeconds::fit, &UnitSeconds::predict, &UnitSeconds::shared})
            result.seconds.*part += unit.seconds.*part / static_cast<double>(seeds.size());
        for (const Warning& warning : unit.warnings) add_once(result.warnings, warning);
    }
    result.scores.metrics = column_means(result.by_seed);
    for (const std::optional<double>& mean : column_means(accuracy))
        result.scores.accuracy.push_back(mean.value());
    if (seeds.size() == 1) result.by_seed.clear();
    return result;
}

/// The sums of the tallies that have come so far, and of how many folds, by data set and method.
using TallySums =
    std::map<std::pair<std::size_t, std::size_t>, std::pair<std::vector<ClassTally>, std::size_t>>;

void add_tallies(const StoredUnit& unit, const UnitAddress& address, SuiteResults& suite, TallySums& sums) {
    const std::size_t folds = suite.datasets[address.dataset].protocol.folds;
    if (address.fold >= folds || unit.tallies.empty()) return;
    auto& [targets, count] = sums[{address.dataset, address.method}];
    targets.resize(unit.tallies.size());
    for (std::size_t j = 0; j < targets.size(); ++j) targets[j].add(unit.tallies[j]);
    if (++count == folds) suite.tallies.push_back({address.dataset, address.method, targets});
}

/// By method: whether its seeds gave other predictions on some fold.
using SeedEffects = std::map<std::size_t, bool>;

/// `draws` are the addresses of one method's seeds on one fold.
void collect_fold(SuiteResults& suite, std::span<const UnitAddress> draws, const UnitStore& store,
                  TallySums& sums, SeedEffects& effects) {
    const UnitAddress& first = draws.front();
    std::vector<StoredUnit> seeds;
    for (const UnitAddress& address : draws) {
        std::optional<StoredUnit> unit = store.load(address.key);
        if (unit && unit->failure) {
            suite.units.push_back({first.dataset, first.method, first.fold, unit->failure});
            return;
        }
        if (unit && serves(*unit, suite, address)) seeds.push_back(*std::move(unit));
    }
    if (seeds.size() < draws.size()) return;
    for (const StoredUnit& unit : seeds) {
        suite.cpu_seconds = suite.cpu_seconds && (unit.cpu_seconds || unit.seconds.total() == 0);
        effects[first.method] |=
            unit.predictions != seeds.front().predictions || unit.metrics != seeds.front().metrics;
    }
    suite.units.push_back(averaged(seeds, first, suite.metrics));
    add_tallies(seeds.front(), first, suite, sums);
    if (needs_model(suite, first))
        suite.models.push_back({first.dataset, first.method, seeds.front().model.value()});
}

}  // namespace

bool UnitStore::has_file(const std::string& key) const {
    std::error_code absent;
    return std::filesystem::exists(path_of(key), absent);
}

std::optional<StoredUnit> UnitStore::load(const std::string& key) const {
    const std::optional<std::string> content = read_sealed(path_of(key), "unit");
    if (!content) return std::nullopt;
    try {
        StoredFields<ArchiveReader> reader{ArchiveReader(*content)};
        if (reader.archive.read_text() != key) return std::nullopt;
        StoredUnit unit;
        reader(unit);
        return unit;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void UnitStore::save(const std::string& key, StoredUnit unit) const {
    StoredFields<ArchiveWriter> writer;
    writer.archive.write_text(key);
    writer(unit);
    write_sealed(path_of(key), "unit", writer.archive.bytes());
}

bool needs_model(const SuiteResults& suite, const UnitAddress& address) {
    return address.fold == 0 && address.draw == 0 && needs_model(suite, address.dataset, address.method);
}

bool serves(const StoredUnit& unit, const SuiteResults& suite, const UnitAddress& address) {
    return !unit.failure && (unit.model || !needs_model(suite, address)) &&
           unit.accuracy.size() == suite.datasets[address.dataset].dimensions.size() &&
           std::ranges::all_of(suite.metrics,
                               [&](const Metric* metric) { return unit.metrics.contains(metric->key); });
}

SuiteResults collect_units(SuiteResults suite, const std::vector<UnitAddress>& units,
                           const UnitStore& store) {
    suite.cpu_seconds = true;
    TallySums sums;
    SeedEffects effects;
    for (auto first = units.begin(); first != units.end();) {
        const auto end =
            std::find_if(first + 1, units.end(), [](const UnitAddress& unit) { return unit.draw == 0; });
        collect_fold(suite, {first, end}, store, sums, effects);
        first = end;
    }
    // A user's method may ignore its seed, and copies of one run say nothing about the spread over seeds.
    for (const auto& [m, differ] : effects) {
        MethodRecord& method = suite.methods[m];
        if (differ || !method.base.empty() || method.seeds == 1) continue;
        method.note = "All of its seeds gave the same predictions, so it counts as one run.";
        method.seeds = 1;
    }
    return suite;
}

}  // namespace mdcbench
