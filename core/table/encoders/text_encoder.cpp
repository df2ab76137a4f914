// Free text: a mark for a missing cell, the text's length, its topics, and the TF-IDF weight of each term
// (see Vocabulary). The topics are the weights' products with their leading singular vectors, as in latent
// semantic analysis. They stand in for the terms in a reduced view, beside the commonest words.

#include <algorithm>
#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/random.hpp"
#include "core/support/lists.hpp"
#include "core/support/unicode.hpp"
#include "core/table/encoders/encoder.hpp"
#include "core/table/encoders/vocabulary.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_topics = 32;
constexpr std::size_t words_in_view = 500;

/// The `count` leading left singular vectors of `a`, which has few columns; fewer if its rank is less.
Matrix<double> leading_directions(const Matrix<double>& a, std::size_t count) {
    const SymmetricEigen eigen = symmetric_eigen(multiply_transposed(a, a));
    const auto is_clear = [&](double value) { return value > 1e-9 * eigen.values.back(); };
    Matrix<double> mix(
        a.cols(), std::min(count, static_cast<std::size_t>(std::ranges::count_if(eigen.values, is_clear))));
    for (std::size_t k = 0; k < mix.cols(); ++k) {
        const std::size_t e = a.cols() - 1 - k;
        for (std::size_t j = 0; j < a.cols(); ++j)
            mix(j, k) = eigen.vectors(j, e) / std::sqrt(eigen.values[e]);
    }
    return multiply(a, mix);
}

/// terms x topics, by randomised subspace iteration (Halko, Martinsson and Tropp, 2011) on evenly spaced
/// texts.
Matrix<double> fit_topics(const Vocabulary& vocabulary, std::span<const std::string_view> texts) {
    constexpr std::size_t most_texts = 10'000;
    constexpr std::size_t texts_per_topic = 25;  // with as many topics as texts, they would spell those out
    constexpr std::size_t spare_topics = 8;
    constexpr int iterations = 3;
    const std::size_t terms = vocabulary.terms().size();
    const std::size_t count = std::min({most_topics, texts.size() / texts_per_topic, terms});
    if (count == 0) return {terms, 0};
    std::vector<std::string_view> sample;
    for (std::size_t t = 0; t < texts.size(); t += 1 + texts.size() / most_texts) sample.push_back(texts[t]);
    const Features weights = vocabulary.weights(sample);
    Matrix<double> topics(terms, count + spare_topics);
    Random random(0);
    for (double& value : topics.values()) value = random.uniform() - 0.5;
    for (int left = iterations; left > 0 && topics.cols() > 0; --left) {
        topics = leading_directions(multiply_transposed(weights, multiply(weights, topics)),
                                    left > 1 ? topics.cols() : count);
    }
    return topics;
}

/// The same numbers in another precision.
template <typename To, typename From>
Matrix<To> converted(const Matrix<From>& a) {
    return Matrix<To>::from_values(a.rows(), a.cols(),
                                   mapped(a.values(), [](From value) { return static_cast<To>(value); }));
}

class TextEncoder final : public Encoder {
public:
    explicit TextEncoder(const DistinctTexts& cells)
        : marks_missing_(cells.has_missing),
          vocabulary_(cells, 1),
          topics_(converted<double>(converted<float>(fit_topics(vocabulary_, cells.texts)))) {}

    explicit TextEncoder(ArchiveReader& archive)
        : marks_missing_(archive.read_size() != 0),
          vocabulary_(Vocabulary::load(archive)),
          topics_(converted<double>(archive.read_matrix<float>())) {
        ArchiveReader::require(
            topics_.rows() == vocabulary_.terms().size() && topics_.cols() <= most_topics &&
                std::ranges::all_of(topics_.values(), [](double value) { return std::abs(value) < 2; }),
            "the topics of a text");
    }

    void save(ArchiveWriter& archive) const override {
        archive.write_size(marks_missing_ ? 1 : 0);
        vocabulary_.save(archive);
        archive.write_matrix(converted<float>(topics_));
    }

    [[nodiscard]] std::size_t width() const override { return first_term() + vocabulary_.terms().size(); }
    [[nodiscard]] bool marks_missing() const override { return marks_missing_; }
    [[nodiscard]] bool takes_new_values() const override { return true; }

    [[nodiscard]] std::vector<std::string> words() const override {
        const auto words = std::span(vocabulary_.terms()).first(vocabulary_.words());
        return {words.begin(), words.end()};
    }

    [[nodiscard]] std::vector<InView> in_view() const override {
        std::vector<InView> columns(first_term(), InView::kept);
        columns.resize(first_term() + std::min(words_in_view, vocabulary_.words()), InView::presence);
        columns.resize(width(), InView::dropped);
        return columns;
    }

    [[nodiscard]] std::vector<std::string> column_names(const std::string& feature) const override {
        std::vector<std::string> names{feature + " (missing)", feature + " (length)"};
        for (std::size_t k = 1; k <= topics_.cols(); ++k)
            names.push_back(feature + " (topic " + std::to_string(k) + ")");
        for (const std::string& term : vocabulary_.terms()) names.push_back((feature + ": ").append(term));
        return names;
    }

    [[nodiscard]] std::string cell_text(const Column& column, double value) const override {
        constexpr std::size_t most_shown = 60;
        const std::string text = column.text(value);
        const std::vector<std::string_view> letters = characters_of(text);
        return letters.size() <= most_shown ? text
                                            : std::string(text.data(), letters[most_shown].data()) + "...";
    }

    void encode(const Column& column, const RowSelection& rows, EntryWriter out) const override {
        constexpr double log_of_long = 10;  // 22,000 bytes
        const DistinctTexts cells(column, rows);
        const Features weights = vocabulary_.weights(cells.texts);
        const Matrix<double> topics = multiply(weights, topics_);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::size_t t = cells.of_row[i];
            if (t == DistinctTexts::missing) {
                if (marks_missing_) out.add(i, 0, 1);
                continue;
            }
            out.add(i, 1, std::log(2 + static_cast<double>(cells.texts[t].size())) / log_of_long);
            for (std::size_t k = 0; k < topics.cols(); ++k) {
                if (topics(t, k) != 0) out.add(i, first_topic + k, topics(t, k));
            }
            weights.for_each_nonzero(
                t, [&](std::size_t j, double value) { out.add(i, first_term() + j, value); });
        }
    }

private:
    static constexpr std::size_t first_topic = 2;
    [[nodiscard]] std::size_t first_term() const { return first_topic + topics_.cols(); }

    bool marks_missing_;
    Vocabulary vocabulary_;
    Matrix<double> topics_;  // terms x topics, rounded to the single precision that is saved
};

}  // namespace

EncoderKind text_encoder() {
    return {.reads = ColumnKind::nominal,
            .treatment = Treatment::text,
            .fit = [](const Column& column, const RowSelection& rows, EncoderOptions) -> SharedEncoder {
                return std::make_shared<TextEncoder>(DistinctTexts(column, rows));
            },
            .load = [](ArchiveReader& archive, std::size_t) -> SharedEncoder {
                return std::make_shared<TextEncoder>(archive);
            }};
}

}  // namespace mdcbench
