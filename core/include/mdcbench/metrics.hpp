#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/frame.hpp"
#include "mdcbench/matrix.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

// truth, predicted: n x q classes. A true cell of no_class is blank, and is passed over. Each throws
// std::invalid_argument if the shapes differ, or there is no class to score.

/// The share of the n * q classes that are right.
[[nodiscard]] MDCBENCH_API double hamming_score(const Matrix<ClassId>& truth,
                                                const Matrix<ClassId>& predicted);
/// The share of rows with no wrong dimension.
[[nodiscard]] MDCBENCH_API double exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);
/// The share of rows with at most one wrong dimension.
[[nodiscard]] MDCBENCH_API double sub_exact_match(const Matrix<ClassId>& truth,
                                                  const Matrix<ClassId>& predicted);

struct MetricDescription {
    std::string name;  ///< as in a config
    std::string title;
    bool higher_is_better = true;
    bool needs_scores = false;
};

[[nodiscard]] MDCBENCH_API std::vector<MetricDescription> describe_metrics();

struct Measurement {
    std::optional<double> value;  ///< empty if the metric is undefined on these rows
    std::vector<std::string> warnings;
};

/// Any metric, as `mdcbench score` measures it. Every column of `truth` is a target, and `predicted` has the
/// same ones, with scores in columns named TARGET=CLASS. Throws InputError, also if it does not apply.
[[nodiscard]] MDCBENCH_API Measurement measure(std::string_view metric, const Frame& truth,
                                               const Frame& predicted);

}  // namespace mdcbench
