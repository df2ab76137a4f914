#include "experiments/results/store/unit_store.hpp"

#include <algorithm>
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

/// The stored layout, once for both directions: `each` is a FieldWriter or a FieldReader.
template <typename Each, typename T>
void visit_fields(Each& each, T& value) {
    using Plain = std::remove_const_t<T>;
    const auto all = [&](auto&... fields) { (each(fields), ...); };
    if constexpr (std::is_same_v<Plain, StoredUnit>) {
        std::vector<std::string> sentences;  // written empty; see old_formats.hpp
        all(value.failure, value.metrics, value.accuracy, value.seconds.fit, value.seconds.predict,
            value.seconds.shared, sentences, value.chosen, value.predictions, value.model);
        if (!each.at_end()) all(value.cpu_seconds);
        if (!each.at_end()) all(value.tallies, value.probabilities);
        if (!each.at_end()) all(value.warnings);
        if constexpr (!std::is_const_v<T>) {
            for (std::string& sentence : sentences)
                value.warnings.push_back(stored::old_warning(std::move(sentence)));
        }
    } else if constexpr (std::is_same_v<Plain, Warning>) {
        all(value.kind, value.column, value.count, value.text, value.cure, value.options, value.source);
    } else if constexpr (std::is_same_v<Plain, OptionHint>) {
        all(value.key, value.value);
    } else if constexpr (std::is_same_v<Plain, ClassTally>) {
        all(value.confusion, value.brier.cases, value.brier.of_shares, value.brier.gain,
            value.brier.squared_gains);
        for (auto& bin : value.bins) all(bin.answers, bin.right, bin.probability);
    } else if constexpr (std::is_same_v<Plain, decltype(ClassTally::confusion)::key_type>) {
        all(value.first, value.second);
    } else if constexpr (std::is_same_v<Plain, ModelSummary>) {
        all(value.class_count, value.feature_count, value.rows, value.blocks, value.correlations,
            value.feature_names, value.feature_weights);
    } else if constexpr (std::is_same_v<Plain, ModelSummary::Row>) {
        all(value.dimension, value.class_name, value.features_used, value.strongest);
    } else if constexpr (std::is_same_v<Plain, Explanation::Block>) {
        all(value.name, value.weights);
    } else if constexpr (std::is_same_v<Plain, Setting>) {
        all(value.name, value.value);
    } else {
        static_assert(std::is_same_v<Plain, Automatic>);
    }
}

struct FieldWriter {
    ArchiveWriter archive;

    [[nodiscard]] static bool at_end() { return false; }
    void operator()(bool value) { archive.write_size(value ? 1 : 0); }
    void operator()(std::size_t value) { archive.write_size(value); }
    void operator()(double value) { archive.write_number(value); }
    void operator()(const std::string& value) { archive.write_text(value); }
    void operator()(const ParameterValue& value) {
        archive.write_size(value.index());
        std::visit(*this, value);
    }
    template <typename... Types>
    void operator()(const std::map<Types...>& values) {
        archive.write_size(values.size());
        for (const auto& [key, value] : values) {
            (*this)(key);
            (*this)(value);
        }
    }
    template <typename T>
    void operator()(const Matrix<T>& value) {
        archive.write_matrix(value);
    }
    template <typename T>
    void operator()(const std::optional<T>& value) {
        (*this)(value.has_value());
        if (value) (*this)(*value);
    }
    template <typename T>
    void operator()(const std::vector<T>& values) {
        archive.write_size(values.size());
        for (const T& value : values) (*this)(value);
    }
    template <typename T>
    void operator()(const T& value) {
        visit_fields(*this, value);
    }
};

struct FieldReader {
    ArchiveReader archive;

    [[nodiscard]] bool at_end() const { return archive.at_end(); }
    void operator()(bool& value) { value = archive.read_size() != 0; }
    void operator()(std::size_t& value) { value = archive.read_size(); }
    void operator()(double& value) { value = archive.read_number(); }
    void operator()(std::string& value) { value = archive.read_text(); }
    void operator()(ParameterValue& value) {
        const std::vector<ParameterValue> blanks{Automatic{}, false,         std::size_t{0},
                                                 0.0,         std::string(), std::vector<std::string>()};
        const std::size_t type = archive.read_size();
        ArchiveReader::require(type < blanks.size(), "a parameter");
        value = blanks[type];
        std::visit(*this, value);
    }
    template <typename Key, typename... Rest>
    void operator()(std::map<Key, Rest...>& values) {
        for (std::size_t left = archive.read_count(); left > 0; --left) {
            Key key;
            (*this)(key);
            (*this)(values[key]);
        }
    }
    template <typename T>
    void operator()(Matrix<T>& value) {
        value = archive.read_matrix<T>();
    }
    template <typename T>
    void operator()(std::optional<T>& value) {
        if (archive.read_size() != 0) (*this)(value.emplace());
    }
    template <typename T>
    void operator()(std::vector<T>& values) {
        for (std::size_t left = archive.read_count(); left > 0; --left) (*this)(values.emplace_back());
    }
    template <typename T>
    void operator()(T& value) {
        visit_fields(*this, value);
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
        for (const Warning& warning : unit.warnings) {
            if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
        }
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
        FieldReader reader{ArchiveReader(*content)};
        if (reader.archive.read_text() != key) return std::nullopt;
        StoredUnit unit;
        reader(unit);
        return unit;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void UnitStore::save(const std::string& key, const StoredUnit& unit) const {
    FieldWriter writer;
    writer(key);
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
