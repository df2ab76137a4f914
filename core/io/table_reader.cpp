#include "core/io/table_reader.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/support/place.hpp"

namespace mdcbench {
namespace {

class MemoryTableReader final : public TableReader {
public:
    MemoryTableReader(Table table, std::string file, FileFacts facts)
        : TableReader(std::move(file)), table_(std::move(table)) {
        facts_ = std::move(facts);
        facts_.names = table_.names();
    }

private:
    Batch do_read(std::span<const ColumnRequest> requests, std::size_t most) override {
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

    Table table_;
    std::size_t next_ = 0;
};

}  // namespace

Batch TableReader::read(std::span<const ColumnRequest> requests, std::size_t most) try {
    Batch batch = do_read(requests, most);
    for (std::size_t j = 0; j < requests.size(); ++j) {
        if (requests[j].kind == ColumnKind::nominal) {
            make_nominal(batch.table.columns[j], batch.table.rows);
        } else if (requests[j].kind) {
            make_numeric(batch.table.columns[j], batch.table.rows);
        }
    }
    return batch;
} catch (const InputError& error) {
    throw placed(error, {.file = file_});
}

std::unique_ptr<TableReader> open_table(Table table, std::string file, FileFacts facts) {
    return std::make_unique<MemoryTableReader>(std::move(table), std::move(file), std::move(facts));
}

Table read_table(const std::filesystem::path& path, const TextFormat& format) {
    const std::unique_ptr<TableReader> reader = open_table(file_source(path), path, format);
    std::vector<ColumnRequest> requests(reader->facts().names.size());
    for (std::size_t j = 0; j < requests.size(); ++j) requests[j].index = j;
    return reader->read(requests).table;
}

}  // namespace mdcbench
