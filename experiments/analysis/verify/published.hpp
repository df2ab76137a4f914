#pragma once

#include <string>
#include <vector>

#include "experiments/analysis/statistics/analysis.hpp"

// The figures of configs/published, which are built into the program.
namespace mdcbench {

struct PublishedCell {
    std::string dataset;
    std::string method;
    std::string metric;
    bool operator==(const PublishedCell&) const = default;
};

struct PublishedMean {
    PublishedCell cell;
    double mean = 0;
};

/// SFAM against another method.
struct PublishedTest {
    std::string against;
    std::string metric;
    Finding finding;
};

/// A cell that we know to differ from print, and what we get in its place.
struct KnownDifference {
    PublishedCell cell;
    double expected = 0;
    std::string reason;
};

struct Published {
    std::vector<PublishedMean> means;  ///< each cell once, though the paper prints SFAM's twice
    std::vector<PublishedTest> tests;
    std::vector<KnownDifference> known_differences;
};

/// Tables 2 to 5 of the SFAM paper.
[[nodiscard]] Published published_figures();

}  // namespace mdcbench
