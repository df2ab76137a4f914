#include "core/model/decider.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/model/decisions.hpp"
#include "core/support/lists.hpp"
#include "core/table/splitter.hpp"
#include "core/table/targets.hpp"

namespace mdcbench {

namespace {

/// Wilson's one-sided 95% bound on a share that was observed in so many independent trials.
double upper_bound_of(double share, double trials) {
    constexpr double z = 1.645;
    const double pull = z * z / trials;
    return (share + pull / 2 + std::sqrt(pull * share * (1 - share) + pull * pull / 4)) / (1 + pull);
}

}  // namespace

Decider::ErrorCurve Decider::ErrorCurve::of(std::vector<Answer> answers) {
    constexpr double least_step = 0.98;  // between two errors worth keeping, as a ratio
    std::ranges::stable_sort(answers, {}, &Answer::confidence);
    auto wrong = static_cast<double>(std::ranges::count(answers, true, &Answer::wrong));
    ErrorCurve curve{.accuracy = 1 - wrong / std::max(1.0, static_cast<double>(answers.size())),
                     .sorted_confidences = mapped(answers, &Answer::confidence)};
    // The rows of a case may all be right or wrong together, so n answers are worth n^2 / sum(size^2) trials.
    std::map<std::size_t, double> sizes;
    double squares = 0;
    for (const Answer& answer : answers) squares += 2 * sizes[answer.of_case]++ + 1;
    for (std::size_t at = 0; at < answers.size(); ++at) {
        const auto left = static_cast<double>(answers.size() - at);
        const double error = upper_bound_of(wrong / left, left * left / squares);
        if (at == 0 || (answers[at].confidence > answers[at - 1].confidence &&
                        error < least_step * curve.errors.back())) {
            curve.confidence.push_back(at == 0 ? 0 : answers[at].confidence);
            curve.errors.push_back(error);
        }
        wrong -= answers[at].wrong ? 1 : 0;
        squares -= 2 * --sizes[answers[at].of_case] + 1;
    }
    std::ranges::reverse(curve.confidence);
    std::ranges::reverse(curve.errors);
    return curve;
}

double Decider::ErrorCurve::least_confidence(double max_error) const {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t at = 0; at < errors.size() && errors[at] <= max_error; ++at) least = confidence[at];
    return least;
}

Decider Decider::fit(const Prediction& out_of_fold, const Targets& y, const Prediction& checked,
                     const Targets& truth) {
    Decider decider(Shape{0, y.class_counts()});
    const Matrix<double> probabilities = probabilities_of(checked, decider.shape_);
    const std::vector<std::size_t> cases = cases_of(truth);
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        std::vector<Answer> answers;
        for (const std::size_t i : rows_with_class(truth, j)) {
            const ClassId answer = checked.classes(i, j);
            answers.push_back({probabilities(i, decider.offsets_[j] + answer), answer != truth(i, j),
                               cases.empty() ? i : cases[i]});
        }
        decider.curves_.push_back(ErrorCurve::of(std::move(answers)));
    }
    decider.known_ = KnownTargets::fit(probabilities_of(out_of_fold, decider.shape_), y);
    return decider;
}

Decider Decider::load(ArchiveReader& archive, const Shape& shape) {
    Decider decider(shape);
    for (std::size_t j = 0; j < shape.dimensions(); ++j) {
        ErrorCurve curve{archive.read_vector<double>(), archive.read_vector<double>(), archive.read_number()};
        ArchiveReader::require(curve.confidence.size() == curve.errors.size(),
                               "a target's out-of-fold errors");
        decider.curves_.push_back(std::move(curve));
    }
    decider.known_ = KnownTargets::load(archive, shape);
    return decider;
}

void Decider::save(ArchiveWriter& archive) const {
    for (const ErrorCurve& curve : curves_) {
        archive.write_vector(curve.confidence);
        archive.write_vector(curve.errors);
        archive.write_number(curve.accuracy);
    }
    known_.save(archive);
}

std::vector<double> Decider::accuracies() const {
    return mapped(curves_, &ErrorCurve::accuracy);
}

double Decider::share_answered(std::size_t j, double max_error) const {
    const std::vector<double>& all = curves_[j].sorted_confidences;
    const auto answered = all.end() - std::ranges::lower_bound(all, curves_[j].least_confidence(max_error));
    return static_cast<double>(answered) / std::max(1.0, static_cast<double>(all.size()));
}

Prediction Decider::decide(Prediction prediction, const Matrix<ClassId>& known,
                           std::span<const double> class_weights, const Nesting& nesting,
                           std::optional<double> max_error) const {
    if (known.cols() == 0 && !max_error) return prediction;
    Matrix<double> probabilities = probabilities_of(prediction, shape_);
    const auto is_known = [&](std::size_t i, std::size_t j) {
        return known.cols() > 0 && known(i, j) != no_class;
    };
    for (std::size_t i = 0; i < probabilities.rows(); ++i) {
        const bool knows =
            known.cols() > 0 && std::ranges::any_of(known.row(i), [](ClassId a) { return a != no_class; });
        if (!knows) continue;
        known_.apply(probabilities.row(i), known.row(i), offsets_);
        nesting.condition(probabilities.row(i), known.row(i));
        choose_classes(probabilities.row(i), class_weights, offsets_, prediction.classes.row(i));
        // The weights of a threshold can rule out even a class that is certain.
        for (std::size_t j = 0; j < known.cols(); ++j) {
            if (is_known(i, j)) prediction.classes(i, j) = known(i, j);
        }
        nesting.mend(probabilities.row(i), class_weights, known.row(i), prediction.classes.row(i));
    }
    for (std::size_t j = 0; max_error && j < shape_.dimensions(); ++j) {
        const double least = curves_[j].least_confidence(*max_error);
        for (std::size_t i = 0; i < probabilities.rows(); ++i) {
            ClassId& answer = prediction.classes(i, j);
            if (!is_known(i, j) && probabilities(i, offsets_[j] + answer) < least) answer = no_class;
        }
    }
    if (known.cols() > 0 && prediction.kind != ScoreKind::none)
        return {std::move(prediction.classes), std::move(probabilities), ScoreKind::probability};
    return prediction;
}

}  // namespace mdcbench
