#include "core/io/feature_stream.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/table_reader.hpp"
#include "core/support/phrases.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {
namespace {

/// Gives a nominal feature's cells the model's spelling, and counts those that it has never seen.
class CategoryMatcher {
public:
    explicit CategoryMatcher(const FeatureCode& code) : code_(&code), index_(code.categories) {}

    void match(Column& column, std::size_t rows) {
        if (column.kind != ColumnKind::nominal) return;
        index_.respell(column.categories);
        const std::vector<std::size_t> counts = column.category_counts(rows);
        for (std::size_t c = 0; c < counts.size(); ++c) {
            if (counts[c] == 0 || index_.find(column.categories[c])) continue;
            if (unseen_ == 0) example_ = column.categories[c];
            unseen_ += counts[c];
        }
    }

    void report(std::vector<std::string>& warnings) const {
        if (unseen_ == 0) return;
        warnings.push_back(
            fmt::format("column {} has a category that training did not, such as {}, in {}; it counts as "
                        "none of the known ones",
                        in_quotes(code_->name), in_quotes(example_), counted(unseen_, "row")));
    }

private:
    const FeatureCode* code_;
    NameIndex index_;
    std::size_t unseen_ = 0;
    std::string example_;
};

}  // namespace

struct FeatureStream::State {
    const Encoding& encoding;
    std::unique_ptr<TableReader> reader;
    std::vector<ColumnRequest> requests;  // the features, then the others
    std::vector<CategoryMatcher> matchers;
    std::size_t missing_cells = 0;
};

FeatureStream::FeatureStream(std::unique_ptr<TableReader> reader, const Encoding& encoding,
                             const std::vector<std::size_t>& others)
    : state_(std::make_unique<State>(State{encoding, std::move(reader)})) {
    std::vector<std::string> wanted;
    for (const FeatureCode& code : encoding.features()) wanted.push_back(code.name);
    state_->reader->expect(wanted);
    const std::vector<std::string>& names = state_->reader->facts().names;
    const ColumnFinder finder = state_->reader->finder();
    std::vector<bool> taken(names.size());
    for (const FeatureCode& code : encoding.features()) {
        const std::size_t j = finder.named(code.name, "the model needs");
        if (taken[j]) {
            throw InputError(
                {.file = state_->reader->file(),
                 .cause = "column " + in_quotes(names[j]) + " matches two of the model's features",
                 .cure = "give each a column, spelled as in training"});
        }
        taken[j] = true;
        state_->requests.push_back({j, code.kind});
        state_->matchers.emplace_back(code);
    }
    for (const std::size_t j : others) state_->requests.push_back({j, ColumnKind::nominal});
}

FeatureStream::~FeatureStream() = default;

std::optional<FeatureChunk> FeatureStream::next(bool all) {
    constexpr std::size_t cells_per_chunk = 4'000'000;
    const std::size_t width = std::max(state_->reader->facts().names.size(), state_->encoding.cols());
    const std::size_t most =
        all ? TableReader::all : std::clamp<std::size_t>(cells_per_chunk / width, 16, 8192);
    Table table = state_->reader->read(state_->requests, most).table;
    if (table.rows == 0) return std::nullopt;
    FeatureChunk chunk{.others = {.rows = table.rows}};
    for (Column& column : std::span(table.columns).subspan(state_->matchers.size()))
        chunk.others.columns.push_back(std::move(column));
    table.columns.resize(state_->matchers.size());
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
        state_->matchers[j].match(table.columns[j], table.rows);
        state_->missing_cells += table.columns[j].missing_cells();
    }
    chunk.x = state_->encoding.apply(table, all_rows(table.rows));
    return chunk;
}

std::vector<std::string> FeatureStream::warnings() const {
    std::vector<std::string> messages = state_->reader->warnings();
    for (const CategoryMatcher& matcher : state_->matchers) matcher.report(messages);
    if (state_->missing_cells > 0) {
        messages.push_back(counted(state_->missing_cells, "missing feature cell") +
                           " had to be imputed from the training rows");
    }
    return messages;
}

}  // namespace mdcbench
