#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// Two targets that are nested, such as a category and its sub-category.
struct NestedPair {
    std::size_t parent = 0;
    std::size_t child = 0;
    /// The parent's classes by the child's: 1 for a pair that exists. A class that training only had beside a
    /// blank cell goes with every class.
    Matrix<std::uint32_t> exists;

    /// Whether class a of target j, which is one of the two, goes with class b of the other.
    [[nodiscard]] bool allows(std::size_t j, std::size_t a, std::size_t b) const {
        return (j == parent ? exists(a, b) : exists(b, a)) != 0;
    }
};

/// Which targets are nested, and which pairs of their classes exist. It holds no counts, and no combination
/// of more than two targets.
///
/// The child is the target with more classes, and has at least three. It is nested in the parent if either
/// holds:
/// - Nearly strictly: knowing the child removes three quarters of the errors in guessing the parent. That is
///   Goodman and Kruskal's lambda, with one row of each child class left out.
/// - Loosely: if the rows were paired at random, at least half as many would get a pair that training lacks
///   as under strict nesting. And at most a tenth of the pairs are single rows of classes that have more, so
///   that few pairs remain to be seen.
/// In both cases such a random pairing must put five rows on pairs that training lacks. The rows of a group,
/// or the copies of a row, count once for each pair that they have.
class Nesting {
public:
    /// No target is nested.
    Nesting() = default;
    [[nodiscard]] static Nesting fit(const Targets& y);
    [[nodiscard]] static Nesting load(ArchiveReader& archive, const Shape& shape);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const std::vector<NestedPair>& pairs() const { return pairs_; }

    /// Gives one row's probability to the classes that go with its known ones. `known` has no_class where the
    /// row does not know its class.
    void condition(std::span<double> probabilities, std::span<const ClassId> known) const;

    /// If one row's `classes` have a pair that does not exist, the targets that are connected with that pair
    /// get the combination with the greatest sum of probabilities, and so of expected Hamming score, among
    /// those in which every pair exists. `weights`, one for each class, and `known` may be empty. Known
    /// classes stay, and so do all if they leave no such combination.
    void mend(std::span<const double> probabilities, std::span<const double> weights,
              std::span<const ClassId> known, std::span<ClassId> classes) const;

private:
    Nesting(std::vector<NestedPair> pairs, const Shape& shape);

    std::vector<NestedPair> pairs_;
    std::vector<std::size_t> offsets_;  // Shape::score_offsets
    // For each target, the least of the targets with which a chain of pairs connects it.
    std::vector<std::size_t> families_;
};

}  // namespace mdcbench
