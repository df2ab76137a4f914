#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/analysis/verify/published.hpp"
#include "experiments/document/document.hpp"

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
    DatasetKind kind = DatasetKind::rebuilt;
    ScoreCell ours;
    Agreement agreement = Agreement::within;
    std::optional<KnownDifference> listed;
};

struct CheckedTest {
    PublishedTest published;
    Finding ours;
};

/// A suite beside the paper. A cell is compared if the suite has that catalog set, that metric, and that
/// method under its own name; a test, if both methods have scores on all of the paper's sets.
struct Verification {
    double tolerance = default_verify_tolerance;
    std::size_t published_means = 0;
    std::vector<CheckedMean> means;
    std::vector<CheckedTest> tests;
    std::vector<std::string> other_protocol;  ///< the compared sets that were not run as in the paper

    [[nodiscard]] std::size_t count(Agreement agreement) const;
    [[nodiscard]] bool passed() const { return count(Agreement::differs) + count(Agreement::unscored) == 0; }
};

[[nodiscard]] Verification verify(const SuiteResults& suite, const Published& published,
                                  double tolerance = default_verify_tolerance);

/// "292 of the 300 means compared are within 0.01 of the SFAM paper's; ..."
[[nodiscard]] std::string verification_sentence(const Verification& verification);
/// A summary, the cells that differ, the verdicts, and then every cell.
[[nodiscard]] std::vector<doc::Block> verification_blocks(const Verification& verification);

}  // namespace mdcbench
