#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// A unit's place in its suite, and the key that its result is stored under.
struct UnitAddress {
    std::size_t dataset = 0;
    std::size_t method = 0;
    std::size_t fold = 0;
    std::string key;  ///< a SHA-256 of all that the result depends on
    /// Which of the method's seeds, from 0. In a list, those of one fold follow each other.
    std::size_t draw = 0;
};

/// What is kept of a unit. It knows no suite: any unit with the same key may use it.
struct StoredUnit {
    std::optional<std::string> failure;  ///< kept for reports only; such a unit always runs again
    /// Every metric there is, by its key, so that a config's list can change without a rerun.
    std::map<std::string, std::optional<double>, std::less<>> metrics;
    std::vector<double> accuracy;
    UnitSeconds seconds;
    Warnings warnings;
    std::vector<Setting> chosen;
    Matrix<ClassId> predictions;  ///< test rows x dimensions
    std::optional<ModelSummary> model;
    bool cpu_seconds = false;         ///< false in a unit of release 1.0, which took wall time
    std::vector<ClassTally> tallies;  ///< of each dimension; none in a unit of release 1.0
    Matrix<float> probabilities;      ///< test rows x classes, if the method gives such; likewise
};

/// The units of a result folder, a file each. Any number of threads and processes may use one store.
class UnitStore {
public:
    explicit UnitStore(const std::filesystem::path& result_folder) : folder_(result_folder / "units") {}

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] bool has_file(const std::string& key) const;
    /// Nothing if the unit is absent or damaged. Throws InputError if a newer version wrote it.
    [[nodiscard]] std::optional<StoredUnit> load(const std::string& key) const;
    /// Atomic. Throws std::runtime_error.
    void save(const std::string& key, StoredUnit unit) const;

private:
    [[nodiscard]] std::filesystem::path path_of(const std::string& key) const {
        return folder_ / (key + ".unit");
    }

    std::filesystem::path folder_;
};

/// Whether a figure of the suite draws this unit's model.
[[nodiscard]] bool needs_model(const SuiteResults& suite, const UnitAddress& address);

/// Whether `unit` succeeded and holds all that the suite wants of it.
[[nodiscard]] bool serves(const StoredUnit& unit, const SuiteResults& suite, const UnitAddress& address);

/// Adds the listed units to a suite that has none, as far as the store has them. The seeds of a fold become
/// one unit, which needs them all.
[[nodiscard]] SuiteResults collect_units(SuiteResults suite, const std::vector<UnitAddress>& units,
                                         const UnitStore& store);

}  // namespace mdcbench
