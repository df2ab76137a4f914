#pragma once

#include <optional>
#include <vector>

#include "core/model/known_targets.hpp"

namespace mdcbench {

/// From any model's probabilities to the answers that its user wants. It learns from honest predictions of
/// the training rows.
class Decider {
public:
    /// With `balanced`, it picks the class whose probability is greatest in proportion to the class's share.
    [[nodiscard]] static Decider fit(const Prediction& held_out, const Targets& y, bool balanced);
    [[nodiscard]] static Decider load(ArchiveReader& archive, const Shape& shape);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] bool is_balanced() const { return !class_weights_.empty(); }
    /// Of each target, on the training rows that have it.
    [[nodiscard]] std::vector<double> accuracies() const;

    /// known: n x q with no_class where a row does not know its class, or empty. With it the scores become
    /// probabilities. With `max_error`, the cells that are too unsure become no_class.
    [[nodiscard]] Prediction decide(Prediction prediction, const Matrix<ClassId>& known,
                                    std::optional<double> max_error) const;

private:
    /// Among the held-out answers at least as sure as sureness[i], (wrong + 1) / (answers + 1) was errors[i].
    /// The first falls and the second rises, and the last entry takes in all answers.
    struct ErrorCurve {
        std::vector<double> sureness;
        std::vector<double> errors;
        double accuracy = 0;

        /// answers: each one's probability, and whether it is wrong.
        [[nodiscard]] static ErrorCurve of(std::vector<std::pair<double, bool>> answers);
        [[nodiscard]] double least_sureness(double max_error) const;
    };

    explicit Decider(Shape shape) : shape_(std::move(shape)), offsets_(shape_.score_offsets()) {}
    void choose(std::span<const double> probabilities, std::span<ClassId> classes) const;

    Shape shape_;
    std::vector<std::size_t> offsets_;
    std::vector<double> class_weights_;  // empty unless it is balanced
    std::vector<ErrorCurve> curves_;     // of each target
    KnownTargets known_;
};

}  // namespace mdcbench
