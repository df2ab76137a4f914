// Multinomial naive Bayes, which takes the features for counts. With N_kj for the sum of feature j over the
// rows of class k, a row's value for that class is
//     sum_j x_j log((N_kj + smoothing) / sum_f (N_kf + smoothing)).
// Such values are far too confident, so the probabilities come from a Link that is fitted out of fold. It
// costs O(non-zeros * L + d L) for each fold.

#include <algorithm>
#include <cmath>

#include "core/learners/early_stopping.hpp"
#include "core/learners/smooth/linear_odds.hpp"
#include "core/learners/smooth/link.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/table/encoders/vocabulary.hpp"
#include "core/table/splitter.hpp"

namespace mdcbench {
namespace {

/// For each column, whether it can be a count.
std::vector<bool> never_negative(const Features& x) {
    std::vector<bool> counts(x.cols(), true);
    for (std::size_t i = 0; i < x.rows(); ++i)
        x.for_each_nonzero(i, [&](std::size_t j, double value) { counts[j] = counts[j] && value > 0; });
    return counts;
}

/// The logarithms above, from the listed rows, as the weights of a LinearOdds without biases. A class with
/// very few rows counts none of them, since its weights would spell those rows out.
Matrix<float> log_frequencies(const Features& x, const std::vector<bool>& is_count, const Targets& y,
                              const ClassColumns& columns, std::span<const std::size_t> rows,
                              double smoothing) {
    std::vector<std::size_t> class_rows(columns.size());
    for (const std::size_t i : rows) {
        for (std::size_t j = 0; j < y.dimensions(); ++j) ++class_rows[columns.column(j, y(i, j))];
    }
    Matrix<double> sums(x.cols(), columns.size());
    for (const std::size_t i : rows) {
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            const std::size_t c = columns.column(j, y(i, j));
            if (class_rows[c] < least_rows_stored) continue;
            x.for_each_nonzero(
                i, [&](std::size_t f, double value) { sums(f, c) += is_count[f] ? y.weight(i) * value : 0; });
        }
    }
    const auto counts = static_cast<double>(std::ranges::count(is_count, true));
    std::vector<double> of_unseen = column_sums(sums);
    for (double& total : of_unseen)
        total = -std::log(std::max(1.0, counts + finite_or_throw(total / smoothing)));
    Matrix<float> logs(x.cols() + 1, columns.size());
    for (std::size_t f = 0; f < x.cols(); ++f) {
        for (std::size_t c = 0; is_count[f] && c < logs.cols(); ++c) {
            const double sum = sums(f, c);
            logs(f, c) = static_cast<float>(of_unseen[c] + (sum > 0 ? std::log1p(sum / smoothing) : 0));
        }
    }
    return logs;
}

WithOutOfFold<TargetsFit> fit_naive_bayes(const Features& x, const Targets& y, double smoothing,
                                          std::uint64_t seed) {
    constexpr std::size_t parts = 6;
    const ClassColumns columns(y);
    require_memory(static_cast<double>(columns.size() * 2 * (x.cols() + y.rows()) * sizeof(double)),
                   "naive Bayes with these features and classes");
    const std::vector<bool> is_count = never_negative(x);
    Matrix<double> out_of_fold(y.rows(), columns.size());
    for (const Split& split : validation_splits(y, seed, parts)) {
        stop_point();
        const LinearOdds model(columns, log_frequencies(x, is_count, y, columns, split.train, smoothing));
        for (const std::size_t i : split.test) model.add_odds(x, i, out_of_fold.row(i));
    }
    Matrix<float> weights = log_frequencies(x, is_count, y, columns, all_rows(y.rows()), smoothing);
    parallel_for(y.dimensions(), [&](std::size_t j) {
        Matrix<double> own = columns.of_dimension(j, out_of_fold);
        const Link link = Link::fit(own, columns.labels(y, j), evidence_of_rows(y, j), y.weights(), 0);
        link.apply(own);
        link.apply_to_weights(weights, columns.first(j));
        for (std::size_t i = 0; i < y.rows(); ++i)
            std::ranges::copy(own.row(i), &out_of_fold(i, columns.first(j)));
    });
    return {std::make_shared<LinearOdds>(columns, std::move(weights)),
            std::make_shared<Matrix<double>>(columns.softmax(std::move(out_of_fold)))};
}

SharedLearner build_naive_bayes_learner(ParameterBinder& bind) {
    double smoothing = 0.02;
    bind.number("smoothing", smoothing, Range::between(1e-9, 1e9), "what is added to every count");
    bind.tune_over({"0.02", "0.2", "1"});
    return make_targets_learner(
        {.description = "naive Bayes",
         .fit = [smoothing](const Features& x, const Targets& y, bool /*out_of_fold*/,
                            Context& context) { return fit_naive_bayes(x, y, smoothing, context.seed()); },
         .load = LinearOdds::load});
}

}  // namespace

LearnerEntry naive_bayes_learner_entry() {
    return {"naive_bayes",
            "Multinomial naive Bayes for text and other counts, with calibrated probabilities.",
            build_naive_bayes_learner};
}

}  // namespace mdcbench
