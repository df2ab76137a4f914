#include "core/model/telling_words.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/model/method.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "core/support/words.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

struct WordRows {
    std::string word;
    std::vector<std::size_t> rows;  ///< sorted
};

Prediction answers_to(const TrainedModel& trained, const Table& table) {
    Context context(trained.training.seed);
    Prediction prediction = trained.answer(trained.encoding.apply(table, all_rows(table.rows)), context);
    prediction.scores = probabilities_of(prediction, trained.model->shape());
    return prediction;
}

/// The words that the encoder knows and some row has.
std::vector<WordRows> words_in(const Column& column, const Encoder& encoder) {
    std::map<std::string, std::vector<std::size_t>> rows;
    for (const std::string& word : encoder.words()) rows[word];
    for (std::size_t i = 0; i < column.values.size(); ++i) {
        for (const std::string& word : words_of(column.text(column.values[i]))) {
            const auto found = rows.find(word);
            if (found != rows.end() && (found->second.empty() || found->second.back() != i))
                found->second.push_back(i);
        }
    }
    std::vector<WordRows> words;
    for (auto& [word, own] : rows) {
        if (!own.empty()) words.push_back({word, std::move(own)});
    }
    return words;
}

/// Keeps, for each target, the `most` words whose rows' answers differ most from those of all rows with a
/// word, by the G statistic.
void keep_likeliest(std::vector<WordRows>& words, const Matrix<ClassId>& answers, std::size_t most) {
    std::set<std::size_t> rows;
    for (const WordRows& word : words) rows.insert(word.rows.begin(), word.rows.end());
    std::set<std::string> kept;
    for (std::size_t j = 0; j < answers.cols(); ++j) {
        const auto shares_in = [&](const auto& some) {
            std::map<ClassId, double> shares;
            for (const std::size_t i : some) shares[answers(i, j)] += 1 / static_cast<double>(some.size());
            return shares;
        };
        const std::map<ClassId, double> usual = shares_in(rows);
        std::vector<std::pair<double, std::string>> ranked;
        for (const WordRows& word : words) {
            double divergence = 0;
            for (const auto& [answer, share] : shares_in(word.rows))
                divergence += share * std::log(share / usual.at(answer));
            ranked.emplace_back(divergence * static_cast<double>(word.rows.size()), word.word);
        }
        std::ranges::sort(ranked, std::greater());
        for (std::size_t at = 0; at < std::min(most, ranked.size()); ++at) kept.insert(ranked[at].second);
    }
    std::erase_if(words, [&](const WordRows& word) { return !kept.contains(word.word); });
}

/// What the word is to each target. `before` has the answers to all rows of `table`.
std::vector<TellingWord> try_without(const TrainedModel& trained, const Table& table,
                                     const Prediction& before, std::size_t feature, const WordRows& word) {
    constexpr std::size_t most_rows = 30;
    std::vector<std::size_t> rows;
    for (std::size_t at = 0; at < word.rows.size(); at += 1 + word.rows.size() / most_rows)
        rows.push_back(word.rows[at]);
    Table changed = table.select_rows(rows);
    Column& column = changed.columns[feature];
    std::vector<std::string> texts;
    CategoryIndex index(texts);
    for (double& value : column.values) {
        std::vector<std::string> others = words_of(column.text(value));
        std::erase(others, word.word);
        value = index.add(join(others, " "));
    }
    column.categories = texts;
    const Prediction after = answers_to(trained, changed);

    const Shape& shape = trained.model->shape();
    const std::vector<std::size_t> offsets = shape.score_offsets();
    std::vector<TellingWord> found;
    for (std::size_t j = 0; j < shape.dimensions(); ++j) {
        std::vector<double> falls(shape.class_counts[j]);  // by the answer
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const ClassId answer = before.classes(rows[at], j);
            falls[answer] +=
                before.scores(rows[at], offsets[j] + answer) - after.scores(at, offsets[j] + answer);
        }
        found.push_back(
            {feature, word.word, static_cast<ClassId>(argmax(falls)), word.rows.size(),
             std::accumulate(falls.begin(), falls.end(), 0.0) / static_cast<double>(rows.size())});
    }
    return found;
}

}  // namespace

std::vector<std::vector<TellingWord>> telling_words(const TrainedModel& trained, const Table& features,
                                                    std::vector<std::size_t> rows) {
    constexpr double least_effect = 0.02;
    const std::size_t most_tried = rows.size() == 1 ? 200 : 25;
    std::vector<std::vector<TellingWord>> telling(trained.targets.size());
    const std::vector<FeatureCode>& codes = trained.encoding.features();
    if (std::ranges::count(codes, Treatment::text, &FeatureCode::treatment) == 0) return telling;
    std::ranges::sort(rows);
    const Table table = features.select_rows(rows);
    const Prediction before = answers_to(trained, table);
    for (std::size_t f = 0; f < codes.size(); ++f) {
        if (codes[f].treatment() != Treatment::text || table.columns[f].sparse) continue;
        std::vector<WordRows> words = words_in(table.columns[f], *codes[f].encoder);
        keep_likeliest(words, before.classes, most_tried);
        std::vector<std::vector<TellingWord>> tried(words.size());
        parallel_for(words.size(),
                     [&](std::size_t w) { tried[w] = try_without(trained, table, before, f, words[w]); });
        for (const std::vector<TellingWord>& word : tried) {
            for (std::size_t j = 0; j < telling.size(); ++j) {
                if (word[j].effect >= least_effect) telling[j].push_back(word[j]);
            }
        }
    }
    for (std::vector<TellingWord>& own : telling) {
        std::ranges::stable_sort(own, std::greater(), [](const TellingWord& word) {
            return word.effect * static_cast<double>(word.rows);
        });
    }
    return telling;
}

}  // namespace mdcbench
