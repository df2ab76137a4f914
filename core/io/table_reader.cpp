#include "core/io/table_reader.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/support/phrases.hpp"
#include "core/support/place.hpp"

namespace mdcbench {
namespace {

/// After training on 45%, a 45 may be 45% or 4,500%.
void require_percent_as_trained(const Column& column, const Spelling& training) {
    const auto matters = [](double value) { return value != 0 && !is_missing(value); };
    if (column.kind != ColumnKind::numeric || column.spelling.percent == training.percent ||
        std::ranges::none_of(column.values, matters)) {
        return;
    }
    throw InputError({.cause = "column " + in_quotes(column.name) + " has percent signs " +
                               (training.percent ? "in the training file but not here"
                                                 : "here but not in the training file"),
                      .cure = "write it as in the training file"});
}

}  // namespace

MemoryTableReader::MemoryTableReader(Table table, std::string file, FileFacts facts)
    : TableReader(std::move(file)), table_(std::move(table)) {
    facts_ = std::move(facts);
    facts_.names = table_.names();
}

Batch MemoryTableReader::do_read(std::span<const ColumnRequest> requests, std::size_t most) {
    std::vector<std::size_t> rows(std::min(most, table_.rows - next_));
    std::iota(rows.begin(), rows.end(), next_);
    next_ += rows.size();
    const RowSelection selection(table_, rows);
    Batch batch{.table = {.rows = rows.size()}};
    for (const ColumnRequest& request : requests) {
        batch.table.columns.push_back(selection.select(table_.columns[request.index]));
    }
    return batch;
}

ColumnFinder TableReader::finder() const {
    return {facts_.names, file_, warnings()};
}

Batch TableReader::read(std::span<const ColumnRequest> requests, std::size_t most) try {
    Batch batch = do_read(requests, most);
    for (std::size_t j = 0; j < requests.size(); ++j) {
        if (requests[j].kind == ColumnKind::nominal) {
            make_nominal(batch.table.columns[j], batch.table.rows);
        } else if (requests[j].kind) {
            make_numeric(batch.table.columns[j], batch.table.rows);
        }
        if (requests[j].spelling) require_percent_as_trained(batch.table.columns[j], *requests[j].spelling);
    }
    return batch;
} catch (const InputError& error) {
    throw placed(error, {.file = file_});
}

Table read_table(const std::filesystem::path& path, const TextFormat& format) {
    const std::unique_ptr<TableReader> reader = open_table(file_source(path), path, format);
    reader->pass_over_empty_rows();
    std::vector<ColumnRequest> requests(reader->facts().names.size());
    for (std::size_t j = 0; j < requests.size(); ++j) requests[j].index = j;
    return reader->read(requests).table;
}

}  // namespace mdcbench
