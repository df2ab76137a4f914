#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>

// Numbers and dates each have two notations: the two values of DecimalMark, and those of DateOrder.

namespace mdcbench {

/// How many cells can be read in each notation.
struct NotationTally {
    std::size_t first_only = 0;
    std::size_t second_only = 0;
    std::size_t either = 0;
    std::optional<std::size_t> ambiguous_row;  ///< the first row that the two read differently

    [[nodiscard]] std::size_t readable() const { return first_only + second_only + either; }
    [[nodiscard]] bool shows_notation() const { return first_only + second_only > 0; }
};

/// Gathers what the columns and batches of one file show of its notation, and chooses one per column.
template <typename Notation>
class NotationEvidence {
public:
    /// Call this for every column of a batch before choose(). `trained` is the notation that training used.
    void add(const NotationTally& column, std::optional<Notation> trained) {
        add_to(file_, column);
        if (!trained || shown(column) != trained) add_to(departures_, column);
    }

    /// What the column's earlier batches used, else what its cells show, else what training used or the other
    /// columns show. Nothing if there is no evidence, or if training and the other columns disagree.
    [[nodiscard]] std::optional<Notation> choose(const std::string& name, const NotationTally& column,
                                                 std::optional<Notation> trained) const {
        if (const auto found = used_.find(name); found != used_.end()) return found->second;
        if (const auto own = shown(column)) return own;
        if (!column.ambiguous_row) return std::nullopt;
        if (!trained) return unanimous(file_);
        return unanimous(departures_).value_or(*trained) == *trained ? trained : std::nullopt;
    }

    /// Binds the column's later batches. Returns whether this is its first.
    bool use(const std::string& name, Notation notation) { return used_.emplace(name, notation).second; }

private:
    static void add_to(NotationTally& sum, const NotationTally& column) {
        sum.first_only += column.first_only;
        sum.second_only += column.second_only;
    }
    static std::optional<Notation> shown(const NotationTally& tally) {
        if (!tally.shows_notation()) return std::nullopt;
        return static_cast<Notation>(tally.second_only > tally.first_only);
    }
    static std::optional<Notation> unanimous(const NotationTally& tally) {
        return tally.first_only > 0 && tally.second_only > 0 ? std::nullopt : shown(tally);
    }

    NotationTally file_;
    NotationTally departures_;  // of the columns that are not written as in training
    std::unordered_map<std::string, Notation> used_;
};

}  // namespace mdcbench
