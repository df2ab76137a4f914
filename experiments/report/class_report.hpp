#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/analysis/statistics/score_board.hpp"
#include "experiments/document/document.hpp"

// What a report says of single targets and classes.
namespace mdcbench {

/// The method with the best first metric on a data set, of those that ran; the first of equals.
[[nodiscard]] std::optional<std::size_t> best_method(const SuiteResults& suite, const ScoreBoard& board,
                                                     std::size_t dataset);

/// What the tallies say of one data set's best method.
class ClassReport {
public:
    /// Nothing if the suite has no tally of that method.
    [[nodiscard]] static std::optional<ClassReport> of(const SuiteResults& suite, const ScoreBoard& board,
                                                       std::size_t dataset);

    /// For each target: whether any method predicts it, and which classes the best one misses.
    [[nodiscard]] doc::List verdicts() const;
    /// Recall and precision.
    [[nodiscard]] doc::Table class_table() const;
    /// The confusion matrices of the first dozen targets, and their reliability. With each comes a name for
    /// its file.
    [[nodiscard]] std::vector<std::pair<std::string, doc::Figure>> figures() const;

private:
    ClassReport(const SuiteResults& suite, const TallyRecord& best) : suite_(&suite), best_(&best) {}

    [[nodiscard]] const DatasetRecord& dataset() const { return suite_->datasets[best_->dataset]; }
    [[nodiscard]] const std::string& method() const { return suite_->methods[best_->method].name; }
    [[nodiscard]] std::string predictability(std::size_t j) const;

    const SuiteResults* suite_;
    const TallyRecord* best_;
};

}  // namespace mdcbench
