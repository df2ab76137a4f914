#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/analysis/published/published.hpp"

namespace mdcbench {

constexpr double default_verify_tolerance = 0.01;

enum class Agreement {
    within,    ///< the tolerance
    known,     ///< beyond it, but listed, and within it of the listed value
    differs,   ///< beyond it
    unscored,  ///< failed or missing
};

struct CheckedMean {
    PublishedMean published;
    PublishedColumn column;
    std::string dataset;  ///< as the suite names it
    std::string method;   ///< likewise
    DatasetKind kind = DatasetKind::rebuilt;
    ScoreCell ours;
    Agreement agreement = Agreement::within;
    std::optional<KnownDifference> listed;

    [[nodiscard]] double difference() const { return ours.mean - published.mean; }
};

struct CheckedTest {
    PublishedTest published;
    Finding ours;
};

/// A suite beside a paper, or beside an earlier run.
struct Verification {
    const Published* source = nullptr;  ///< null for an earlier run
    std::string title;                  ///< "the SFAM paper", or the earlier run's folder
    double tolerance = default_verify_tolerance;
    std::size_t published_means = 0;
    std::size_t absent_means = 0;  ///< those of them that the suite does not have
    std::vector<CheckedMean> means;
    std::vector<CheckedMean> rough;  ///< on another file, other folds or another set-up: these cannot fail
    std::vector<CheckedTest> tests;
    std::vector<std::string> other_protocol;    ///< the sets among `means` that were run otherwise there
    std::vector<std::string> other_parameters;  ///< the same for the methods

    [[nodiscard]] bool empty() const { return means.empty() && rough.empty(); }
    [[nodiscard]] std::size_t count(Agreement agreement) const;
    [[nodiscard]] bool passed() const { return count(Agreement::differs) + count(Agreement::unscored) == 0; }
};

/// A cell is compared if the suite has that catalog set, that metric, and a method with the column's set-up
/// or an outside one with its name; a test, if both methods have scores on all of the paper's sets. `source`
/// must outlive the result.
[[nodiscard]] Verification verify(const SuiteResults& suite, const Published& source,
                                  double tolerance = default_verify_tolerance);

/// Compares the cells that both suites ran under the same names.
[[nodiscard]] Verification verify_rerun(const SuiteResults& suite, const SuiteResults& earlier,
                                        const std::string& title,
                                        double tolerance = default_verify_tolerance);

/// Whether a method is the column's registered one, with the same value for each parameter that is not free.
/// A point of a grid never is.
[[nodiscard]] bool has_set_up(const MethodRecord& method, const PublishedColumn& column);

}  // namespace mdcbench
