#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/suite/catalog/dataset_options.hpp"
#include "experiments/suite/config/method_config.hpp"
#include "experiments/suite/config/protocol.hpp"

namespace mdcbench {

/// A suite as its config describes it. All that can be checked without the data has been checked.
struct Config {
    std::string file;              ///< for messages
    std::filesystem::path folder;  ///< where its paths start, and where its commands run
    std::string name;
    std::filesystem::path origin;  ///< the file that the suite is named after, if it has no name of its own
    std::string description;
    std::vector<DatasetOptions> datasets;
    std::vector<MethodConfig> methods;
    Protocol protocol;
    Metrics metrics = default_metrics();
    std::vector<Comparison> comparisons;  ///< by the names that expand_grid gives
    std::vector<FigureRequest> figures;
    /// The Python program that runs the suite, if one does. It has the classes that are its objects.
    std::shared_ptr<Python> python;
};

/// Both throw InputError with the file, the line and the JSON path. `own`: see SuiteOptions::methods.
[[nodiscard]] Config read_config(const std::filesystem::path& path, const std::vector<OwnMethod>& own = {});
[[nodiscard]] Config parse_config(std::string_view bytes, const std::filesystem::path& path,
                                  const std::vector<OwnMethod>& own = {});

/// Whether a file is meant as a config and not as data: by its ending, or else by its first character.
[[nodiscard]] bool is_config_file(const std::filesystem::path& path);

/// The comparison that a data file gets with no config: of these methods, or else of a default set.
[[nodiscard]] Config default_config(DatasetOptions dataset, std::vector<std::string> methods);

/// The config as JSON with every default filled in. parse_config reads it back.
[[nodiscard]] std::string config_text(const Config& config);

/// The JSON Schema of a config, with every registered method's parameters.
[[nodiscard]] std::string config_schema_text();

}  // namespace mdcbench
