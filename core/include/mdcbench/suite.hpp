#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "mdcbench/dataset.hpp"
#include "mdcbench/export.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// A Method of your own, as a column of a suite's tables.
struct OwnMethod {
    std::string name;
    std::shared_ptr<const Method> method;
    ScoreKind scores = ScoreKind::none;  ///< what its predictions' scores are, for the metrics that need them
    /// Stored results are reused while this text stays the same, so change it with the method's code and
    /// parameters. If it is empty, they are never reused.
    std::string version;
    /// If it is set, it takes the place of `method`, and the config may give the method "parameters", a
    /// "grid" and "tune". It is called for each combination, with a JSON object.
    std::function<std::shared_ptr<const Method>(const std::string& parameters)> with_parameters;
    /// Its units then run one by one, after the others, so that nothing disturbs them or their times.
    bool alone = false;
    /// For the manifest: the SHA-256 of each source file and the version of each package, by name.
    std::map<std::string, std::string> files;
    std::map<std::string, std::string> packages;
};

struct SuiteOptions {
    /// The config may name these among its "methods". Those that it does not name come first, in this order.
    std::vector<OwnMethod> methods;
    std::filesystem::path data_dir;  ///< of the catalog's files; by default where the command line looks
    std::string config_text;         ///< unless it is empty, it stands for the content of the config file
    bool fresh = false;              ///< reuse no stored unit
};

struct SuiteOutcome {
    std::string tables;  ///< what `mdcbench run` prints
    std::vector<std::string> warnings;
    std::vector<std::string> failures;  ///< a line for each (data set, method, fold) that failed
};

/// Does what `mdcbench run CONFIG --out FOLDER` does: runs what the folder lacks, and writes the scores and
/// the report there. Throws InputError on a fault in the config or the data.
[[nodiscard]] MDCBENCH_API SuiteOutcome run_suite(const std::filesystem::path& config,
                                                  const std::filesystem::path& folder,
                                                  const SuiteOptions& options = {});

struct FoldedSet {
    struct Fold {
        std::vector<std::size_t> train;
        std::vector<std::size_t> test;
    };

    Dataset data;  ///< encoded on all its rows
    std::vector<Fold> folds;
};

/// An entry of a config's "datasets", as JSON, with the folds of the default protocol. Throws InputError.
[[nodiscard]] MDCBENCH_API FoldedSet load_folded_set(const std::string& entry,
                                                     const std::filesystem::path& data_dir = {});

}  // namespace mdcbench
