#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/table/table.hpp"
#include "mdcbench/archive.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// A model stores no term and no code that fewer training rows have.
inline constexpr std::size_t least_rows_stored = 5;

/// The distinct texts that some rows have in a nominal column, in the order of their first rows.
struct DistinctTexts {
    static constexpr std::size_t missing = SIZE_MAX;

    DistinctTexts(const Column& column, const RowSelection& rows);

    std::vector<std::string_view> texts;  ///< they refer to the column
    std::vector<std::size_t> counts;      ///< of each text's rows
    std::vector<std::size_t> of_row;      ///< a place in `texts`, or `missing`
    bool has_missing = false;
};

/// The terms of a column's texts: words, pairs of neighbouring words, and the character 3- and 4-grams of
/// each word. In Chinese, Japanese and Korean, single characters are terms too.
///
/// A term that occurs c times in a text, and in m of the n training rows, has the TF-IDF weight
/// (1 + log c) (1 + log((1 + n) / (1 + m))). A text's weights are then scaled to length 1, once for the words
/// and pairs and once for the n-grams.
class Vocabulary {
public:
    Vocabulary() = default;
    /// Takes the commonest of the terms that `least_rows_stored` rows and `least_texts` distinct texts have.
    Vocabulary(const DistinctTexts& cells, std::size_t least_texts);
    [[nodiscard]] static Vocabulary load(ArchiveReader& archive);
    void save(ArchiveWriter& archive) const;

    /// "cat", "on roof", and "#_ca" for an n-gram at the start of a word. The words come first, then the
    /// pairs and the n-grams; of each sort, the commonest first.
    [[nodiscard]] const std::vector<std::string>& terms() const { return terms_; }
    /// How many of the terms are words.
    [[nodiscard]] std::size_t words() const;
    /// A sparse row for each text, with a column for each term.
    [[nodiscard]] Features weights(std::span<const std::string_view> texts) const;

private:
    void add(std::string term, float rarity);

    std::vector<std::string> terms_;
    std::vector<float> rarities_;  // the inverse document frequencies
    std::unordered_map<std::string, std::uint32_t> places_;
};

}  // namespace mdcbench
