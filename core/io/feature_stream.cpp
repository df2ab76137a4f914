#include "core/io/feature_stream.hpp"

#include <algorithm>

#include "core/io/classes.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/table/screening.hpp"

namespace mdcbench {

FeatureStream::FeatureStream(std::unique_ptr<TableReader> reader, const Encoding& encoding,
                             const std::vector<std::size_t>& others)
    : encoding_(&encoding), reader_(std::move(reader)), novelty_(encoding) {
    reader_->expect(encoding.feature_names());
    const std::vector<std::string>& names = reader_->facts().names;
    const ColumnFinder finder = reader_->finder();
    std::vector<bool> taken(names.size());
    for (const FeatureCode& code : encoding.features()) {
        categories_.emplace_back(code.encoder->categories());
        lacks_time_ = &code == &encoding.features().back() && code.treatment() == Treatment::cycles &&
                      !NameIndex(names).find(code.name);
        if (lacks_time_) break;
        const std::size_t j = finder.named(code.name, "the model needs");
        if (taken[j]) {
            throw InputError(
                {.file = reader_->file(),
                 .cause = "column " + in_quotes(names[j]) + " matches two of the model's features",
                 .cure = "give each a column, spelled as in training"});
        }
        taken[j] = true;
        requests_.push_back({.index = j,
                             .kind = code.kind,
                             .spelling = code.spelling,
                             .time = code.treatment() == Treatment::cycles});
    }
    for (const std::size_t j : others) requests_.push_back({j, ColumnKind::nominal});
}

std::optional<FeatureChunk> FeatureStream::next(std::size_t most) {
    const ReducedView* const view = encoding_->reduced_view();  // what it drops is never made dense
    const std::size_t width =
        std::max(reader_->facts().names.size(), view != nullptr ? view->sources().size() : encoding_->cols());
    if (most != TableReader::all) most = std::min(most, std::max<std::size_t>(most_cells / width, 16));
    Table table = reader_->read(requests_, most).table;
    if (table.rows == 0) return std::nullopt;
    if (lacks_time_) {
        table.columns.insert(table.columns.begin() + std::ssize(categories_) - 1,
                             {.name = encoding_->features().back().name,
                              .kind = ColumnKind::date,
                              .values = std::vector(table.rows, missing_value)});
    }
    FeatureChunk chunk{.others = {.rows = table.rows}};
    for (Column& column : std::span(table.columns).subspan(categories_.size()))
        chunk.others.columns.push_back(std::move(column));
    table.columns.resize(categories_.size());
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
        spell_as_trained(table.columns[j], table.rows, categories_[j]);
        try {
            if (encoding_->features()[j].treatment() == Treatment::text)
                require_short_texts(table.columns[j], rows_read_);
        } catch (const InputError& error) {
            throw InputError({.file = reader_->file(), .cause = error.details().cause, .cure = "shorten it"});
        }
    }
    rows_read_ += table.rows;
    const std::vector<std::size_t> rows = all_rows(table.rows);
    novelty_.add(table, rows);
    chunk.x = encoding_->apply(table, rows);
    chunk.features = std::move(table);
    return chunk;
}

Warnings FeatureStream::warnings() const {
    Warnings all = reader_->warnings();
    extend(all, novelty_.warnings());
    return all;
}

}  // namespace mdcbench
