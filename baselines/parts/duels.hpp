#pragma once

#include <cstddef>
#include <vector>

#include "core/table/class_columns.hpp"

namespace mdcbench {

/// Two classes of one dimension, of which the first is the lower.
struct Duel {
    std::size_t dimension = 0;
    ClassId first = 0;
    ClassId second = 0;

    /// +1 if row i has the first class, -1 if it has the second, and else 0.
    [[nodiscard]] double code(const Targets& y, std::size_t i) const {
        return y(i, dimension) == first ? 1 : y(i, dimension) == second ? -1 : 0;
    }
    /// The rows whose code is not 0.
    [[nodiscard]] std::vector<std::size_t> rows_of(const Targets& y) const;
};

/// The T duels among the classes that the training rows have, by dimension and then in lexicographic order.
class DuelList {
public:
    /// Throws InputError if there are too many for this machine.
    explicit DuelList(ClassColumns columns);

    [[nodiscard]] const ClassColumns& columns() const { return columns_; }
    [[nodiscard]] std::size_t size() const { return duels_.size(); }
    [[nodiscard]] const Duel& operator[](std::size_t t) const { return duels_[t]; }

    /// n x T.
    [[nodiscard]] Matrix<double> codes(const Targets& y) const;
    /// Lets n x T values vote: see duel_votes.hpp.
    [[nodiscard]] Prediction decode(const Matrix<double>& values) const;
    /// Turns T rows, each for the first class of its duel, into one for each class: its mean over its duels.
    [[nodiscard]] Matrix<double> class_means(const Matrix<double>& by_duel) const;

private:
    ClassColumns columns_;
    std::vector<Duel> duels_;
};

}  // namespace mdcbench
