#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// Values by name, written as `mdcbench train --set` takes them:
/// {{"learner", "forest"}, {"learner.trees", "50"}}.
using Parameters = std::map<std::string, std::string>;

/// The names of the built-in methods, in the order of `mdcbench methods`.
[[nodiscard]] MDCBENCH_API std::vector<std::string> method_names();

/// A built-in method; names ignore letter case. Throws InputError, with the nearest valid name or the valid
/// values, on an unknown method or parameter or an invalid value.
[[nodiscard]] MDCBENCH_API std::unique_ptr<const Method> make_method(std::string_view name,
                                                                     const Parameters& parameters = {});

struct MethodDescription {
    struct Parameter {
        std::string name;
        std::string value;               ///< as JSON
        std::string help;                ///< with the valid values
        std::vector<std::string> parts;  ///< if it chooses a part that has parameters, such as a learner: all
    };

    std::string name;
    std::string help;
    ScoreKind scores = ScoreKind::none;
    std::vector<Parameter> parameters;  ///< all that it has with the parts chosen
};

/// What make_method would make. Throws as that does.
[[nodiscard]] MDCBENCH_API MethodDescription describe_method(std::string_view name,
                                                             const Parameters& parameters = {});

struct TuningOptions {
    std::size_t folds = 5;
    std::string metric = "hamming_score";  ///< a metric's key, as in a config
    bool stratified = false;               ///< spread every class evenly over the folds
    std::size_t rows = 0;                  ///< choose on a random sample of at most so many rows; 0 for all
};

/// A method that cross-validates each candidate on the training rows and then fits the best on all of them.
/// Ties go to the first. Throws InputError on an unknown metric, fewer than two folds or no candidate; its
/// fit does if the metric does not apply to the data or to a candidate's scores.
[[nodiscard]] MDCBENCH_API std::unique_ptr<const Method> make_tuned(
    std::vector<std::shared_ptr<const Method>> candidates, const TuningOptions& options = {});

}  // namespace mdcbench
