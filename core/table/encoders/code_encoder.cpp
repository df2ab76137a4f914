// Codes, which are categories of which some are rare: one column for all rare and new values, one for a
// missing cell, and one for each frequent value, the commonest first. If many rows have a rare value, the
// terms that several values share follow (see Vocabulary). So a rare postcode still tells its district, and a
// rare company that it is a bank.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/support/archive_texts.hpp"
#include "core/support/phrases.hpp"
#include "core/table/encoders/encoder.hpp"
#include "core/table/encoders/vocabulary.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_stored_codes = 20'000;
constexpr std::size_t codes_in_view = 1'000;

class CodeEncoder final : public Encoder {
public:
    explicit CodeEncoder(const DistinctTexts& cells) : marks_missing_(cells.has_missing) {
        constexpr double share_that_needs_terms = 0.02;
        std::vector<std::size_t> order = all_rows(cells.texts.size());
        std::ranges::sort(order, std::greater(),
                          [&](std::size_t t) { return std::pair(cells.counts[t], cells.texts[t]); });
        for (const std::size_t t : order) {
            if (cells.counts[t] >= least_rows_stored && codes_.size() < most_stored_codes) {
                codes_.emplace_back(cells.texts[t]);
            } else {
                pooled_share_ +=
                    static_cast<double>(cells.counts[t]) / static_cast<double>(cells.of_row.size());
            }
        }
        pooled_share_ = std::min(pooled_share_, 1.0);
        if (pooled_share_ >= share_that_needs_terms) vocabulary_ = Vocabulary(cells, 2);
        index_codes();
    }

    explicit CodeEncoder(ArchiveReader& archive)
        : marks_missing_(archive.read_size() != 0),
          pooled_share_(archive.read_number()),
          codes_(read_texts(archive)),
          vocabulary_(Vocabulary::load(archive)) {
        index_codes();
        ArchiveReader::require(pooled_share_ >= 0 && pooled_share_ <= 1 && places_.size() == codes_.size(),
                               "a feature's codes");
    }

    void save(ArchiveWriter& archive) const override {
        archive.write_size(marks_missing_ ? 1 : 0);
        archive.write_number(pooled_share_);
        write_texts(archive, codes_);
        vocabulary_.save(archive);
    }

    [[nodiscard]] std::size_t width() const override { return first_term() + vocabulary_.terms().size(); }
    [[nodiscard]] bool marks_missing() const override { return marks_missing_; }
    [[nodiscard]] std::vector<std::string> categories() const override { return codes_; }
    [[nodiscard]] bool takes_new_values() const override { return pooled_share_ >= 0.1; }

    [[nodiscard]] std::vector<InView> in_view() const override {
        std::vector<InView> columns(first_code() + std::min(codes_in_view, codes_.size()), InView::kept);
        columns.resize(width(), InView::dropped);
        return columns;
    }

    [[nodiscard]] std::vector<std::string> column_names(const std::string& feature) const override {
        std::vector<std::string> names{feature + " (rare)", feature + " (missing)"};
        names.resize(first_code());
        for (const std::string& code : codes_) names.push_back((feature + "=").append(code));
        for (const std::string& term : vocabulary_.terms()) names.push_back((feature + ": ").append(term));
        return names;
    }

    void encode(const Column& column, const RowSelection& rows, EntryWriter out) const override {
        constexpr double term_scale = 0.5;  // so that all terms together weigh less than the code itself
        const DistinctTexts cells(column, rows);
        const Features weights = vocabulary_.weights(cells.texts);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::size_t t = cells.of_row[i];
            if (t == DistinctTexts::missing) {
                if (marks_missing_) out.add(i, 1, 1);
                continue;
            }
            const auto found = places_.find(cells.texts[t]);
            out.add(i, found != places_.end() ? first_code() + found->second : 0, 1);
            weights.for_each_nonzero(
                t, [&](std::size_t j, double value) { out.add(i, first_term() + j, term_scale * value); });
        }
    }

    void count_unusual(const Column& column, const RowSelection& rows, UnusualCells& cells) const override {
        const DistinctTexts distinct(column, rows);
        for (std::size_t t = 0; t < distinct.texts.size(); ++t) {
            if (places_.contains(distinct.texts[t])) continue;
            if (cells.outside == 0) cells.example = distinct.texts[t];
            cells.outside += distinct.counts[t];
        }
    }

    /// A new value cannot be told from a rare one, so it takes far more of them than training had.
    [[nodiscard]] std::optional<Warning> judge(const std::string& feature,
                                               const UnusualCells& cells) const override {
        const bool by_chance = takes_new_values() && cells.rows < UnusualCells::enough_rows;
        if (by_chance ||
            static_cast<double>(cells.outside) <= std::sqrt(pooled_share_) * static_cast<double>(cells.rows))
            return std::nullopt;
        return Warning{
            .kind = "new_category",
            .column = feature,
            .count = cells.outside,
            .text = fmt::format("column {} has a category that training had rarely or never, in {}",
                                in_quotes(feature), counted(cells.outside, "row")),
            .cells = "such as " + in_quotes(cells.example)};
    }

private:
    void index_codes() {
        for (std::size_t c = 0; c < codes_.size(); ++c) places_.emplace(codes_[c], c);
    }
    [[nodiscard]] std::size_t first_code() const { return marks_missing_ ? 2 : 1; }
    [[nodiscard]] std::size_t first_term() const { return first_code() + codes_.size(); }

    bool marks_missing_;
    double pooled_share_ = 0;  // of the training rows
    std::vector<std::string> codes_;
    Vocabulary vocabulary_;
    std::unordered_map<std::string_view, std::size_t> places_;  // in codes_
};

}  // namespace

EncoderKind code_encoder() {
    return {.reads = ColumnKind::nominal,
            .treatment = Treatment::codes,
            .fit = [](const Column& column, const RowSelection& rows, EncoderOptions) -> SharedEncoder {
                return std::make_shared<CodeEncoder>(DistinctTexts(column, rows));
            },
            .load = [](ArchiveReader& archive, std::size_t) -> SharedEncoder {
                return std::make_shared<CodeEncoder>(archive);
            }};
}

}  // namespace mdcbench
