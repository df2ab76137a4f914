// Categories: one-hot, with a missing cell as the last category if a training row has one. Two categories
// share one column, and a single one gets none. A category that training lacked gives zeros. In a shared
// column, where 0 stands for the first category, it gives the training mean, and so does a missing cell.

#include <fmt/format.h>

#include <limits>
#include <unordered_map>
#include <unordered_set>

#include "core/support/archive_texts.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/table/encoders/encoder.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

class CategoryEncoder final : public Encoder {
public:
    CategoryEncoder(const Column& column, const RowSelection& rows, Scaling scaling) {
        const Column cells = rows.select(column);
        const std::vector<std::size_t> counts = cells.category_counts(rows.size());
        marks_missing_ = cells.missing_cells() > 0;
        std::vector<std::size_t> kept;
        std::vector<std::string> names;
        const bool as_declared = column.declared && scaling == Scaling::fold;
        for (std::size_t c = 0; c < counts.size(); ++c) {
            if (counts[c] == 0 && !as_declared) continue;
            kept.push_back(c);
            names.push_back(column.categories[c]);
        }
        const std::vector<std::size_t> order = as_declared ? all_rows(names.size()) : category_order(names);
        for (const std::size_t c : order) categories_.push_back(names[c]);
        if (categories_.size() == 2 && !marks_missing_ && rows.size() > 0)
            mean_ = static_cast<double>(counts[kept[order[1]]]) / static_cast<double>(rows.size());
    }

    // The model file has the fields of a number around the categories: two for its scale, the mean, and
    // two for its range.
    CategoryEncoder(ArchiveReader& archive, std::size_t format) {
        for (int field = 0; field < 2; ++field) static_cast<void>(archive.read_number());
        mean_ = archive.read_number();
        marks_missing_ = archive.read_size() != 0;
        categories_ = read_texts(archive);
        ArchiveReader::require(known().size() == categories_.size(), "a feature's categories");
        ArchiveReader::require(mean_ == 0 || (mean_ > 0 && mean_ <= 1 && values() == 2), "a feature's mean");
        for (int field = 0; format > 1 && field < 2; ++field) static_cast<void>(archive.read_number());
    }

    void save(ArchiveWriter& archive) const override {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        for (const double field : {0.0, 1.0, mean_}) archive.write_number(field);
        archive.write_size(marks_missing_ ? 1 : 0);
        write_texts(archive, categories_);
        for (const double field : {-infinity, infinity}) archive.write_number(field);
    }

    [[nodiscard]] std::size_t width() const override { return values() > 2 ? values() : values() / 2; }
    [[nodiscard]] bool marks_missing() const override { return marks_missing_; }
    [[nodiscard]] std::vector<std::string> categories() const override { return categories_; }

    [[nodiscard]] std::vector<std::string> column_names(const std::string& feature) const override {
        std::vector<std::string> names;
        for (std::size_t c = values() - width(); c < values(); ++c)
            names.push_back(feature + (c < categories_.size() ? "=" + categories_[c] : " (missing)"));
        return names;
    }

    void encode(const Column& column, const RowSelection& rows, EntryWriter out) const override {
        struct Entry {
            std::size_t column = 0;
            double value = 0;
        };
        const std::size_t first = values() - width();  // the first value that has a column
        const auto entry_of = [&](std::size_t c) { return c < first ? Entry{} : Entry{c - first, 1}; };
        const Entry unknown{0, mean_};
        std::unordered_map<std::string_view, std::size_t> by_name;
        for (std::size_t c = 0; c < categories_.size(); ++c) by_name.emplace(categories_[c], c);
        std::vector<Entry> entries;  // for each category of `column`, and then for a missing cell
        for (const std::string& name : column.categories) {
            const auto found = by_name.find(name);
            entries.push_back(found == by_name.end() ? unknown : entry_of(found->second));
        }
        entries.push_back(marks_missing_ ? entry_of(categories_.size()) : unknown);
        const auto visit = [&](std::size_t i, double value) {
            const Entry entry = is_missing(value) ? entries.back() : entries[static_cast<std::size_t>(value)];
            if (entry.value != 0) out.add(i, entry.column, entry.value);
        };
        entries.front().value == 0 ? rows.for_each_stored(column, visit) : rows.for_each(column, visit);
    }

    void count_unusual(const Column& column, const RowSelection& rows, UnusualCells& cells) const override {
        const std::unordered_set<std::string_view> names = known();
        const auto unseen =
            mapped(column.categories, [&](const std::string& name) { return !names.contains(name); });
        rows.for_each(column, [&](std::size_t, double value) {
            if (!is_missing(value) && unseen[static_cast<std::size_t>(value)] && cells.outside++ == 0)
                cells.example = column.text(value);
        });
    }

    [[nodiscard]] std::optional<Warning> judge(const std::string& feature,
                                               const UnusualCells& cells) const override {
        if (cells.outside == 0) return std::nullopt;
        return Warning{.kind = "new_category",
                       .column = feature,
                       .count = cells.outside,
                       .text = fmt::format("column {} has a category that training did not, in {}",
                                           in_quotes(feature), counted(cells.outside, "row")),
                       .cells = fmt::format("such as {}, which counts as {}", in_quotes(cells.example),
                                            width() == 1 && mean_ == 0 ? in_quotes(categories_.front())
                                                                       : "none of the known ones")};
    }

private:
    [[nodiscard]] std::size_t values() const { return categories_.size() + (marks_missing_ ? 1 : 0); }
    [[nodiscard]] std::unordered_set<std::string_view> known() const {
        return {categories_.begin(), categories_.end()};
    }

    std::vector<std::string> categories_;
    bool marks_missing_ = false;
    double mean_ = 0;  // of the column that two categories share; 0 in the files of earlier releases
};

}  // namespace

EncoderKind category_encoder() {
    return {
        .reads = ColumnKind::nominal,
        .fit = [](const Column& column, const RowSelection& rows, EncoderOptions options) -> SharedEncoder {
            return std::make_shared<CategoryEncoder>(column, rows, options.scaling);
        },
        .load = [](ArchiveReader& archive, std::size_t format) -> SharedEncoder {
            return std::make_shared<CategoryEncoder>(archive, format);
        }};
}

}  // namespace mdcbench
