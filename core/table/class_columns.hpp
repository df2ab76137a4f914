#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// The index of the largest value; ties go to the lowest.
[[nodiscard]] std::size_t argmax(std::span<const double> values);

/// A column for each of `classes`, with 1 in the rows of `y` that have it and 0 in the others.
[[nodiscard]] Matrix<double> class_indicators(const Targets& y, std::span<const ClassRef> classes);

/// Numbers the classes that some training row has: by dimension, then by class. A model keeps a
/// column for these alone, so that an absent class is never predicted.
class ClassColumns {
public:
    explicit ClassColumns(const Targets& y);
    [[nodiscard]] static ClassColumns load(ArchiveReader& archive, const Shape& shape);
    void save(ArchiveWriter& archive) const;

    /// L, the number of columns.
    [[nodiscard]] std::size_t size() const { return classes_.size(); }
    [[nodiscard]] std::size_t dimensions() const { return first_.size() - 1; }
    /// Dimension j has the columns first(j) to first(j) + count(j) - 1.
    [[nodiscard]] std::size_t first(std::size_t j) const { return first_[j]; }
    [[nodiscard]] std::size_t count(std::size_t j) const { return first_[j + 1] - first_[j]; }
    /// The class that each column stands for.
    [[nodiscard]] const std::vector<ClassRef>& classes() const { return classes_; }
    /// Those of dimension j.
    [[nodiscard]] std::vector<ClassId> classes_of(std::size_t j) const;
    /// The column of a class that is present.
    [[nodiscard]] std::size_t column(std::size_t j, ClassId a) const { return column_[offsets_[j] + a]; }

    /// Dimension j of y, numbered as its columns are. A blank cell gives 0.
    [[nodiscard]] std::vector<ClassId> labels(const Targets& y, std::size_t j) const;
    /// Turns n x L log-odds into each dimension's probabilities.
    [[nodiscard]] Matrix<double> softmax(Matrix<double> values) const;
    /// Divides each dimension's columns by their sum, which must be above 0.
    [[nodiscard]] Matrix<double> normalised(Matrix<double> values) const;
    /// Dimension j's columns of an n x L matrix.
    [[nodiscard]] Matrix<double> of_dimension(std::size_t j, const Matrix<double>& values) const;
    /// The L columns among scores that have one for every class.
    [[nodiscard]] Matrix<double> of_scores(const Matrix<double>& scores) const;
    /// scores: n x L. Predicts each dimension's best column and spreads the scores over all classes.
    [[nodiscard]] Prediction decode(const Matrix<double>& scores, ScoreKind kind) const;

private:
    ClassColumns(std::vector<std::size_t> offsets, const std::vector<std::uint32_t>& present);

    std::vector<std::size_t> offsets_;  // Shape::score_offsets
    std::vector<std::size_t> first_;
    std::vector<std::size_t> column_;
    std::vector<ClassRef> classes_;
};

}  // namespace mdcbench
