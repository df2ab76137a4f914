#include "core/io/feature_stream.hpp"

#include <algorithm>

#include "core/io/table_reader.hpp"
#include "core/support/phrases.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/novelty.hpp"

namespace mdcbench {

struct FeatureStream::State {
    const Encoding& encoding;
    std::unique_ptr<TableReader> reader;
    std::vector<ColumnRequest> requests;  // the features, then the others
    std::vector<NameIndex> categories;    // of each feature, to give its cells the spelling of training
    NoveltyCheck novelty{encoding};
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
        state_->requests.push_back({.index = j, .kind = code.kind, .spelling = code.spelling});
        state_->categories.emplace_back(code.categories);
    }
    for (const std::size_t j : others) state_->requests.push_back({j, ColumnKind::nominal});
}

FeatureStream::~FeatureStream() = default;

std::optional<FeatureChunk> FeatureStream::next(std::size_t most) {
    const std::size_t width = std::max(state_->reader->facts().names.size(), state_->encoding.cols());
    if (most != TableReader::all) most = std::min(most, std::max<std::size_t>(most_cells / width, 16));
    Table table = state_->reader->read(state_->requests, most).table;
    if (table.rows == 0) return std::nullopt;
    FeatureChunk chunk{.others = {.rows = table.rows}};
    for (Column& column : std::span(table.columns).subspan(state_->categories.size()))
        chunk.others.columns.push_back(std::move(column));
    table.columns.resize(state_->categories.size());
    for (std::size_t j = 0; j < table.columns.size(); ++j)
        state_->categories[j].respell(table.columns[j].categories);
    const std::vector<std::size_t> rows = all_rows(table.rows);
    state_->novelty.add(table, rows);
    chunk.x = state_->encoding.apply(table, rows);
    chunk.features = std::move(table);
    return chunk;
}

std::vector<std::string> FeatureStream::warnings() const {
    std::vector<std::string> messages = state_->reader->warnings();
    for (std::string& message : state_->novelty.warnings()) messages.push_back(std::move(message));
    return messages;
}

}  // namespace mdcbench
