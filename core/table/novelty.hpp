#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/table/encoding.hpp"

namespace mdcbench {

/// Compares new rows with those that an encoding was fitted on, and names the columns in which they differ so
/// much that a model's answers are guesses.
class NoveltyCheck {
public:
    /// `encoding` must outlive this object.
    explicit NoveltyCheck(const Encoding& encoding);

    /// Takes the listed rows, which must rise, of a table that Encoding::apply takes.
    void add(const Table& table, std::span<const std::size_t> rows);
    /// For all rows so far.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Tally {
        std::size_t missing = 0;
        std::size_t outside = 0;  ///< numbers beyond the training range, or categories that training lacked
        std::size_t far = 0;      ///< numbers far beyond it
        double excess = 0;        ///< of the farthest
        std::string example;
    };

    static void count_numbers(const FeatureCode& code, const Column& column, const RowSelection& rows,
                              Tally& tally);
    static void count_categories(const FeatureCode& code, const Column& column, const RowSelection& rows,
                                 Tally& tally);
    [[nodiscard]] std::string finding(const FeatureCode& code, const Tally& tally) const;

    const Encoding* encoding_;
    std::vector<Tally> tallies_;
    std::size_t rows_ = 0;
};

}  // namespace mdcbench
