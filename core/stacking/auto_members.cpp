// Every size follows from one number, the effort, which is 1 for the usual model. A member's seconds are a
// rough fit to its times on one core of an AMD EPYC; they only choose the effort, so a result never depends
// on a clock.

#include "core/stacking/auto_members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/table/footprint.hpp"
#include "core/table/inner_folds.hpp"

namespace mdcbench {
namespace {

struct Recipe {
    std::vector<std::string> kinds;
    std::vector<Setting> settings;
    double seconds = 0;

    void add(std::string kind, const std::vector<Setting>& own, double own_seconds) {
        kinds.push_back(std::move(kind));
        for (const Setting& one : own)
            settings.push_back({fmt::format("members.{}.{}", kinds.size(), one.name), one.value});
        seconds += own_seconds;
    }
};

ParameterValue whole(double count) {
    return static_cast<std::size_t>(std::round(count));
}

/// Each of a member's models lacks one part of the rows, and a small table misses them most.
double parts_for(const JobSize& job, double effort) {
    const double effort_for_six = job.rows <= 3000 ? 1 : 2;
    return effort < 0.1 ? 2 : effort < 0.25 ? 3 : effort < effort_for_six ? 4 : 6;
}

void add_boosting(Recipe& recipe, const JobSize& job, double effort) {
    const double parts = parts_for(job, effort);
    const double rate = std::clamp(0.15 / std::sqrt(effort), 0.03, 0.5);
    const double rounds = std::round(std::clamp(600 * effort, 15.0, 3000.0));
    const double leaves = std::round(std::clamp(std::sqrt(job.rows) / 14, 8.0, 48.0));
    const double drawn = std::clamp(12 / job.columns, 0.25, 0.8);
    const double per_tree =
        job.rows * (5e-8 + 2e-9 * job.classes / job.targets + 3e-9 * drawn * job.entries) +
        2e-6 * drawn * job.columns;
    const double likely_rounds = std::min(rounds, 22 / rate * std::max(1.0, std::cbrt(job.rows / 1e4)));
    recipe.add("boost",
               {{"rounds", whole(rounds)},
                {"rate", std::round(1000 * rate) / 1000},
                {"leaves", whole(leaves)},
                {"min_leaf", whole(10)},
                {"patience", whole(3 / rate)},
                {"parts", whole(parts)}},
               parts * job.targets * likely_rounds * per_tree);
}

void add_forest(Recipe& recipe, const JobSize& job, double effort) {
    const double trees = std::round(std::min(100 * effort, 500.0));
    if (trees < 20) return;
    const double fits = job.grouped ? 3 : 1;
    recipe.add(
        "forest", {{"trees", whole(trees)}},
        4e-9 * fits * trees * job.targets * job.rows * std::log2(job.rows + 1) * std::sqrt(job.columns));
}

void add_ridges(Recipe& recipe, const JobSize& job, double effort) {
    const auto seconds = [&](double width) {
        return job.rows * width * (2.6e-10 * width + 1e-9 * job.classes + 1e-10 * job.entries + 2e-8) +
               6e-10 * std::pow(width, 3);
    };
    const double centres = std::round(std::min(1400 * std::sqrt(effort), 5000.0));
    recipe.add("kernel_ridge", {{"kernel", "linear"}, {"centres", whole(centres)}},
               seconds(std::min({centres, job.rows, job.columns})));
    if (centres >= 150)
        recipe.add("kernel_ridge", {{"kernel", "fourier"}, {"centres", whole(centres)}},
                   seconds(std::min(centres, 2 * job.rows)));
}

void add_network(Recipe& recipe, const JobSize& job, double effort) {
    const double epochs = std::round(40 * std::sqrt(effort));
    if (epochs < 3) return;
    const double width = effort < 2 ? 64 : 128;
    const double parts = parts_for(job, effort);
    const double per_row = 1e-6 + 1.6e-10 * width * (job.entries + width + job.classes);
    const double per_epoch = job.rows * per_row + 1e-9 * std::max(16.0, job.rows / 240) * width * job.columns;
    recipe.add("mlp", {{"width", whole(width)}, {"epochs", whole(epochs)}, {"parts", whole(parts)}},
               0.7 * epochs * (parts - 1) * per_epoch);
}

void add_linear_svm(Recipe& recipe, const JobSize& job, double effort) {
    const double parts = parts_for(job, effort);
    recipe.add("linear_svm", {{"parts", whole(parts)}},
               parts * job.rows * (job.classes + 8) * (3e-9 * job.entries + 2e-7));
}

void add_naive_bayes(Recipe& recipe, const JobSize& job) {
    recipe.add("naive_bayes", {},
               job.classes * (job.rows * (5e-10 * job.entries + 1e-7) + 3e-8 * job.columns));
}

/// The data as the members get them.
struct AutoJob {
    JobSize whole;
    JobSize reduced;
    bool has_terms = false;  ///< of texts or codes, among which the ridge regressions add nothing to the SVM
};

/// The costly members come first, so that the threads end together.
Recipe recipe_for(const AutoJob& data, double effort) {
    const JobSize& job = data.reduced;
    Recipe recipe;
    add_boosting(recipe, job, effort);
    const bool is_sparse = 3 * data.whole.entries < data.whole.columns;  // however they are stored
    if (is_sparse || data.has_terms) add_linear_svm(recipe, data.whole, effort);
    // Squared errors say little about a hundred rare classes, and each class costs them a regression.
    if (!data.has_terms && job.classes <= 40 * job.targets) add_ridges(recipe, job, effort);
    add_network(recipe, job, effort);
    // A split on a word peels off a few rows, so such trees are deep, and they add little.
    add_forest(recipe, job, data.has_terms ? 0.4 * effort : effort);
    if (data.has_terms) add_naive_bayes(recipe, data.whole);
    return recipe;
}

}  // namespace

std::vector<Setting> auto_members(const Features& x, const Targets& y, std::optional<double> seconds) {
    const ReducedView* const view = RowOrigin::view_of(x);
    const AutoJob job{job_size(x, y), job_size(view != nullptr ? view->apply(x) : x, y), view != nullptr};
    constexpr int least_step = -20;
    const double budget = seconds.value_or(20 * std::sqrt(std::max(1.0, job.whole.rows / 1e4)));
    for (int step = seconds ? 8 : 0;; --step) {
        Recipe recipe = recipe_for(job, std::exp2(step / 2.0));
        if (recipe.seconds > budget && step > least_step) continue;
        recipe.settings.push_back({"members", recipe.kinds});
        return recipe.settings;
    }
}

}  // namespace mdcbench
