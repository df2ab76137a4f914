#include "core/table/encoders/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "core/numeric/sparse.hpp"
#include "core/support/archive_texts.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/unicode.hpp"
#include "core/support/words.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_terms = 30'000;

enum class TermSort { word, pair, gram };

/// No word holds '#', '_' or a blank.
TermSort sort_of(const std::string& term) {
    if (term.starts_with('#')) return TermSort::gram;
    return term.find(' ') != std::string::npos ? TermSort::pair : TermSort::word;
}

/// The word itself, and its character n-grams.
std::vector<std::string> terms_of_word(const std::string& word) {
    std::vector<std::string> terms{word};
    const std::string padded = "_" + word + "_";
    const std::vector<std::string_view> letters = characters_of(padded);
    for (std::size_t at = 0; at < letters.size(); ++at) {
        std::string term = std::string("#").append(letters[at]);
        if (letters[at].size() > 2 && display_width(letters[at]) == 2) terms.push_back(term);
        for (std::size_t length = 2; length <= 4 && at + length <= letters.size(); ++length) {
            term.append(letters[at + length - 1]);
            if (length >= 3) terms.push_back(term);
        }
    }
    return terms;
}

/// Turns texts into the numbers of their terms. It takes each distinct word apart only once.
class TermNumbers {
public:
    /// number_of: a term's number, or nothing to leave it out.
    explicit TermNumbers(std::function<std::optional<std::uint32_t>(const std::string&)> number_of)
        : number_of_(std::move(number_of)) {}

    /// A term stands as often as it occurs.
    std::vector<std::uint32_t> of(std::string_view text) {
        stop_point();
        std::vector<std::uint32_t> numbers;
        const std::vector<std::string> words = words_of(text);
        for (std::size_t w = 0; w < words.size(); ++w) {
            const auto [known, is_new] = of_word_.try_emplace(words[w]);
            if (is_new) {
                for (const std::string& term : terms_of_word(words[w])) add(term, known->second);
            }
            extend(numbers, known->second);
            if (w > 0) add(words[w - 1] + " " + words[w], numbers);
        }
        return numbers;
    }

private:
    void add(const std::string& term, std::vector<std::uint32_t>& numbers) const {
        if (const std::optional<std::uint32_t> number = number_of_(term)) numbers.push_back(*number);
    }

    std::function<std::optional<std::uint32_t>(const std::string&)> number_of_;
    std::unordered_map<std::string, std::vector<std::uint32_t>> of_word_;
};

}  // namespace

DistinctTexts::DistinctTexts(const Column& column, const RowSelection& rows) : of_row(rows.size(), missing) {
    std::vector<std::size_t> places(column.categories.size(), missing);
    rows.for_each(column, [&](std::size_t i, double value) {
        has_missing = has_missing || is_missing(value);
        if (is_missing(value)) return;
        const auto category = static_cast<std::size_t>(value);
        if (places[category] == missing) {
            places[category] = texts.size();
            texts.emplace_back(column.categories[category]);
            counts.push_back(0);
        }
        of_row[i] = places[category];
        ++counts[of_row[i]];
    });
}

Vocabulary::Vocabulary(const DistinctTexts& cells, std::size_t least_texts) {
    struct Tally {
        std::size_t rows = 0;
        std::size_t texts = 0;
        std::size_t last_text = DistinctTexts::missing;
    };
    std::unordered_map<std::string, std::uint32_t> seen;  // each term's place among the tallies
    TermNumbers numbers([&](const std::string& term) {
        return seen.try_emplace(term, static_cast<std::uint32_t>(seen.size())).first->second;
    });
    std::vector<Tally> tallies;
    std::size_t rows = 0;
    for (std::size_t t = 0; t < cells.texts.size(); ++t) {
        rows += cells.counts[t];
        const std::vector<std::uint32_t> terms = numbers.of(cells.texts[t]);
        tallies.resize(seen.size());
        for (const std::uint32_t term : terms) {
            Tally& tally = tallies[term];
            if (tally.last_text != t) tally = {tally.rows + cells.counts[t], tally.texts + 1, t};
        }
    }
    using Counted = std::pair<std::size_t, std::string>;
    std::vector<Counted> kept;
    for (const auto& [term, place] : seen) {
        const Tally& tally = tallies[place];
        if (tally.rows >= least_rows_stored && tally.texts >= least_texts)
            kept.emplace_back(tally.rows, term);
    }
    std::ranges::sort(kept, std::greater());
    kept.resize(std::min(kept.size(), most_terms));
    std::ranges::stable_sort(kept, {}, [](const Counted& one) { return sort_of(one.second); });
    for (auto& [count, term] : kept) {
        const double rarity = 1 + std::log(static_cast<double>(1 + rows) / static_cast<double>(1 + count));
        add(std::move(term), static_cast<float>(rarity));
    }
}

void Vocabulary::add(std::string term, float rarity) {
    places_.emplace(term, static_cast<std::uint32_t>(terms_.size()));
    terms_.push_back(std::move(term));
    rarities_.push_back(rarity);
}

Vocabulary Vocabulary::load(ArchiveReader& archive) {
    std::vector<std::string> terms = read_texts(archive);
    const std::vector<float> rarities = archive.read_vector<float>();
    ArchiveReader::require(
        rarities.size() == terms.size() && std::ranges::is_sorted(terms, {}, sort_of) &&
            std::ranges::all_of(rarities, [](float rarity) { return rarity >= 1 && rarity < 100; }),
        "the terms of a text");
    Vocabulary vocabulary;
    for (std::size_t t = 0; t < terms.size(); ++t) vocabulary.add(std::move(terms[t]), rarities[t]);
    return vocabulary;
}

void Vocabulary::save(ArchiveWriter& archive) const {
    write_texts(archive, terms_);
    archive.write_vector(rarities_);
}

std::size_t Vocabulary::words() const {
    return static_cast<std::size_t>(std::ranges::count(terms_, TermSort::word, sort_of));
}

Features Vocabulary::weights(std::span<const std::string_view> texts) const {
    SparseRows rows{.cols = terms_.size()};
    std::vector<double> counts(terms_.size());
    const auto first_gram = std::ranges::lower_bound(terms_, TermSort::gram, {}, sort_of) - terms_.begin();
    const auto block_of = [&](std::uint32_t t) { return t < first_gram ? 0U : 1U; };
    TermNumbers numbers([&](const std::string& term) {
        const auto found = places_.find(term);
        return found != places_.end() ? std::optional(found->second) : std::nullopt;
    });
    for (const std::string_view text : texts) {
        for (const std::uint32_t t : numbers.of(terms_.empty() ? "" : text)) {
            if (counts[t]++ == 0) rows.columns.push_back(t);
        }
        const std::size_t first = rows.starts.back();
        std::ranges::sort(std::span(rows.columns).subspan(first));
        std::array<double, 2> squares{};
        for (const std::uint32_t t : std::span(rows.columns).subspan(first)) {
            const double count = std::exchange(counts[t], 0);
            const double weight = (count > 1 ? 1 + std::log(count) : 1) * rarities_[t];
            squares.at(block_of(t)) += weight * weight;
            rows.values.push_back(weight);
        }
        for (std::size_t e = first; e < rows.values.size(); ++e)
            rows.values[e] /= std::sqrt(squares.at(block_of(rows.columns[e])));
        end_row(rows);
    }
    return Features(std::move(rows));
}

}  // namespace mdcbench
