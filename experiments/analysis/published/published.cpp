#include "experiments/analysis/published/published.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/support/embedded.hpp"
#include "core/support/numbers.hpp"

namespace mdcbench {
namespace {

/// `names` are in the order of the enumeration.
template <typename Enum>
Enum named_value(const std::string& name, const std::vector<std::string>& names) {
    return static_cast<Enum>(position_of(name, names).value());
}

std::vector<std::string> blank_separated(const std::string& text) {
    std::istringstream words(text);
    return {std::istream_iterator<std::string>(words), {}};
}

/// The other cells of a file's rows that belong to a source. A row that names none is the SFAM paper's.
std::vector<std::vector<std::string>> rows_of(const std::string& source, const std::string& file) {
    CsvFile csv = published_file(file);
    const std::optional<std::size_t> column = position_of("source", csv.header);
    std::vector<std::vector<std::string>> rows;
    for (auto& [line, cells] : csv.rows) {
        std::string owner;
        if (column) {
            owner = cells[*column];
            cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(*column));
        }
        if ((owner.empty() ? "sfam" : owner) == source) rows.push_back(std::move(cells));
    }
    return rows;
}

Published read_source(const std::vector<std::string>& entry) {
    const std::string scores = entry.at(0) + "-scores.csv";
    Published source{.name = entry.at(0),
                     .title = entry.at(1),
                     .citation = entry.at(4),
                     .folds = named_value<SourceFolds>(entry.at(2), {"collection", "own"}),
                     .checks_rebuilt = entry.at(3) == "all",
                     .means = read_mean_table(published_file(scores), scores)};
    for (const auto& cells : rows_of(source.name, "columns.csv")) {
        source.columns.push_back({.name = cells.at(0),
                                  .method = cells.at(1),
                                  .settings = blank_separated(cells.at(2)),
                                  .free = blank_separated(cells.at(3)),
                                  .match = named_value<Match>(cells.at(4), {"close", "random", "rough"}),
                                  .note = cells.at(5)});
    }
    for (const auto& cells : rows_of(source.name, "unusable.csv"))
        source.unusable.push_back({cells.at(0), cells.at(1), cells.at(2)});
    for (const auto& cells : rows_of(source.name, "sfam-wilcoxon.csv")) {
        const auto verdict = named_value<Verdict>(cells.at(3), {"win", "tie", "loss"});
        source.tests.push_back({cells.at(1), cells.at(2), {plain_number(cells.at(4)).value(), verdict}});
    }
    for (const auto& cells : rows_of(source.name, "known-differences.csv")) {
        source.known_differences.push_back(
            {{cells.at(0), cells.at(1), cells.at(2)}, plain_number(cells.at(3)).value(), cells.at(4)});
    }
    return source;
}

}  // namespace

std::vector<std::string> Published::column_names() const {
    std::vector<std::string> names;
    for (const PublishedMean& mean : means) add_once(names, mean.cell.method);
    return names;
}

PublishedColumn Published::column(const std::string& column_name) const {
    const auto found = std::ranges::find(columns, column_name, &PublishedColumn::name);
    return found == columns.end() ? PublishedColumn{.name = column_name} : *found;
}

const UnusableCells* Published::objection_to(const PublishedCell& cell) const {
    const auto found = std::ranges::find_if(unusable, [&](const UnusableCells& each) {
        return each.column == cell.method && (each.dataset.empty() || each.dataset == cell.dataset);
    });
    return found == unusable.end() ? nullptr : &*found;
}

const std::vector<Published>& published_sources() {
    static const std::vector<Published> sources =
        mapped(published_file("sources.csv").rows, [](const CsvRow& row) { return read_source(row.cells); });
    return sources;
}

std::vector<std::string> source_names() {
    return mapped(published_sources(), &Published::name);
}

bool follows_papers(const DatasetRecord& dataset) {
    const ProtocolRecord& protocol = dataset.protocol;
    const SplitSource source =
        dataset.kind == DatasetKind::original ? SplitSource::stored : SplitSource::random;
    return protocol.source == source && dataset.splits.size() == ProtocolRecord{}.folds &&
           protocol.repeats == 1 && !protocol.scaled_per_fold && protocol.handicap.text().empty();
}

CsvFile published_file(const std::string& name) {
    const std::string path = "configs/published/" + name;
    return parse_csv(embedded_file(path), path, {.delimiter = ',', .header_line = 1});
}

}  // namespace mdcbench
