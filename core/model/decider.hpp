#pragma once

#include <optional>
#include <vector>

#include "core/model/known_targets.hpp"
#include "core/model/nesting.hpp"

namespace mdcbench {

/// What PredictOptions need: how a row's known targets bear on its others, and how confident an answer must
/// be for a given share of errors. Both are learnt from out-of-fold predictions of the training rows.
class Decider {
public:
    /// `checked` are the predictions, of the rows `truth`, that the errors are judged by. They are
    /// `out_of_fold` again, unless the rows have times.
    [[nodiscard]] static Decider fit(const Prediction& out_of_fold, const Targets& y,
                                     const Prediction& checked, const Targets& truth);
    [[nodiscard]] static Decider load(ArchiveReader& archive, const Shape& shape);
    void save(ArchiveWriter& archive) const;

    /// The out-of-fold accuracy of each target, on the training rows that have it.
    [[nodiscard]] std::vector<double> accuracies() const;
    /// The share of those rows in which target j is answered at `max_error`. Only a Decider that was fitted
    /// knows it, and not one that was loaded.
    [[nodiscard]] double share_answered(std::size_t j, double max_error) const;

    /// known: n x q with no_class where a row does not know its class, or empty. With it the scores become
    /// probabilities, and classes are chosen anew by `class_weights` (see choose_classes) within `nesting`.
    /// With `max_error`, the cells on which the model abstains become no_class.
    [[nodiscard]] Prediction decide(Prediction prediction, const Matrix<ClassId>& known,
                                    std::span<const double> class_weights, const Nesting& nesting,
                                    std::optional<double> max_error) const;

private:
    struct Answer {
        double confidence = 0;  ///< the probability of the class that was answered
        bool wrong = false;
        std::size_t of_case = 0;  ///< see cases_of
    };

    /// errors[i] is an upper 95% confidence bound on the share of wrong answers among those with at least
    /// confidence[i]. The confidences fall and the errors rise, and the last entry takes in all answers.
    struct ErrorCurve {
        std::vector<double> confidence;
        std::vector<double> errors;
        double accuracy = 0;
        std::vector<double> sorted_confidences;  ///< of all answers; not saved

        [[nodiscard]] static ErrorCurve of(std::vector<Answer> answers);
        [[nodiscard]] double least_confidence(double max_error) const;
    };

    explicit Decider(Shape shape) : shape_(std::move(shape)), offsets_(shape_.score_offsets()) {}

    Shape shape_;
    std::vector<std::size_t> offsets_;
    std::vector<ErrorCurve> curves_;  // of each target
    KnownTargets known_;
};

}  // namespace mdcbench
