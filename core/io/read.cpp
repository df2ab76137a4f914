#include "core/io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/classes.hpp"
#include "core/io/column_roles.hpp"
#include "core/io/feature_columns.hpp"
#include "core/io/table_reader.hpp"
#include "core/support/decoder.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/support/place.hpp"
#include "core/support/sha256.hpp"
#include "core/support/unpack.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/copies.hpp"
#include "core/table/dates.hpp"
#include "core/table/novelty.hpp"
#include "core/table/screening.hpp"

namespace mdcbench {
namespace {

/// A file read whole, so that its checksum is that of the bytes we parse.
struct OpenFile {
    OpenFile(const std::filesystem::path& path, const TextFormat& format, LabelledTable& data)
        : bytes(read_data_file(path)), reader(open_table(memory_source(bytes), path, format)) {
        data.files.push_back({path, sha256(bytes)});
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    std::string bytes;
    std::unique_ptr<TableReader> reader;
};

void require_rows(const Batch& batch, const std::string& file) {
    if (batch.table.rows > 0) return;
    if (batch.unlabelled == 0)
        throw InputError(
            {.file = file, .cause = "the table has no rows", .cure = "add rows below the header"});
    throw InputError({.file = file,
                      .cause = fmt::format("a target is missing in all {}", counted(batch.unlabelled, "row")),
                      .cure = "fill in the classes; `predict` needs none"});
}

Batch read_rows(TableReader& reader, std::span<const ColumnRequest> requests) {
    reader.pass_over_empty_rows();
    Batch batch = reader.read(requests);
    require_rows(batch, reader.file());
    if (batch.places.empty()) batch.places = all_rows(batch.table.rows);
    return batch;
}

/// Moves the last column into the batch's weights, and multiplies it by any that the format gave.
void take_weight_column(Batch& batch) {
    const std::vector<double> weights = batch.table.columns.back().dense_values(batch.table.rows);
    batch.table.columns.pop_back();
    batch.weights.resize(weights.size(), 1);
    std::ranges::transform(weights, batch.weights, batch.weights.begin(), std::multiplies<>());
}

/// Takes the rows of weight 0 out of `kept`, and leaves the weights of the others in the batch.
void keep_weighted_rows(Batch& batch, const std::string& column, std::vector<std::size_t>& kept) {
    if (batch.weights.empty() || kept.empty()) return;
    const std::string source = column.empty() ? "the weight" : "the weight in column " + in_quotes(column);
    for (const std::size_t i : kept) {
        const double weight = batch.weights[i];
        if (weight >= 0 && std::isfinite(weight)) continue;
        throw InputError({.cause = fmt::format("{} is {} in row {}", source,
                                               is_missing(weight) ? "missing"
                                               : weight < 0       ? "negative"
                                                                  : "too large",
                                               batch.places[i] + 1),
                          .cure = "give every row a number of 0 or more; 0 leaves the row out"});
    }
    std::erase_if(kept, [&](std::size_t i) { return batch.weights[i] == 0; });
    if (kept.empty())
        throw InputError(
            {.cause = source + " is zero in every row", .cure = "give some rows a weight above 0"});
    batch.weights = mapped(kept, [&](std::size_t i) { return batch.weights[i]; });
    if (std::ranges::all_of(batch.weights, [](double weight) { return weight == 1; })) batch.weights.clear();
}

/// Appends the rows of the test file, whose columns are found by name and typed like the training file's.
void append_test_rows(Batch& batch, const ColumnRoles& roles, const ReadOptions& options,
                      LabelledTable& data) {
    const OpenFile test(options.test, options.format, data);
    test.reader->expect(batch.table.names());
    const ColumnFinder finder = test.reader->finder();
    std::vector<ColumnRequest> requests = roles.requests;
    requests.resize(batch.table.columns.size());  // test rows need no weights
    for (std::size_t j = 0; j < requests.size(); ++j) {
        requests[j].index = finder.named(batch.table.columns[j].name, "the training file has");
        requests[j].kind = batch.table.columns[j].kind;
        requests[j].spelling = batch.table.columns[j].spelling;
    }
    Batch more = read_rows(*test.reader, requests);
    for (std::size_t j = 0; j < requests.size(); ++j) {
        Column& column = more.table.columns[j];
        if (column.kind != ColumnKind::nominal) continue;
        Column trained = batch.table.columns[j];
        if (j < roles.features && is_free_text(trained, batch.table.rows, roles, j)) continue;
        if (!requests[j].target || !roles.as_written[j - roles.features]) {
            clear_missing_marks(trained, batch.table.rows);
            tidy_categories(trained, batch.table.rows);
        }
        NameIndex(trained.categories).respell(column.categories);
        if (requests[j].target) screen_test_classes(trained, column, more.table.rows, data.warnings);
    }
    for (const Warning& warning : test.reader->warnings()) data.warnings.push_back(warning.from("test file"));
    data.stored_folds = {holdout_split(batch.table.rows, more.table.rows)};
    append_rows(batch.table, more.table);
    if (!batch.weights.empty()) batch.weights.resize(batch.table.rows, 1);
    extend(batch.places, more.places);
    batch.unlabelled += more.unlabelled;
}

/// Renumbers the rows of stored folds once only the `kept` rows are left.
void keep_fold_rows(std::vector<Split>& folds, const std::vector<std::size_t>& kept) {
    for (Split& split : folds) {
        for (std::vector<std::size_t>* part : {&split.train, &split.test}) {
            std::vector<std::size_t> rows;
            for (const std::size_t row : *part) {
                const auto found = std::lower_bound(kept.begin(), kept.end(), row);
                if (found != kept.end() && *found == row)
                    rows.push_back(static_cast<std::size_t>(found - kept.begin()));
            }
            if (rows.empty()) {
                throw InputError(
                    {.cause =
                         "the training or the test part has no row with all its targets and a weight above 0",
                     .cure = "fill in the missing classes or weights"});
            }
            *part = std::move(rows);
        }
    }
}

void tidy_targets(Table& table, const ColumnRoles& roles, Warnings& warnings) {
    const auto targets = std::span(table.columns).subspan(roles.features, roles.targets);
    for (std::size_t j = 0; j < targets.size(); ++j) {
        Column& target = targets[j];
        if (roles.as_written[j] && !target.declared) {
            drop_unused_categories(target, table.rows);
            sort_categories(target, table.rows);
            target.declared = true;
        }
        tidy_cells(target, table.rows, warnings);
    }
    fill_unticked(targets, table.rows);
}

/// Leaves out the rows that lack their targets, or whose weight is 0.
void drop_unused_rows(Batch& batch, const ColumnRoles& roles, const ReadOptions& options,
                      LabelledTable& data) {
    const bool keeps_blanks = options.keeps_blanks;
    Table& table = batch.table;
    std::vector<std::size_t> blanks(table.rows);
    for (const Column& target : std::span(table.columns).subspan(roles.features, roles.targets)) {
        for (std::size_t e = 0; e < target.values.size(); ++e) {
            if (is_missing(target.values[e])) ++blanks[target.sparse ? target.rows[e] : e];
        }
    }
    std::vector<std::size_t> kept = all_rows(table.rows);
    batch.unlabelled += std::erase_if(
        kept, [&](std::size_t i) { return blanks[i] > 0 && (!keeps_blanks || blanks[i] == roles.targets); });
    keep_weighted_rows(batch, options.weight, kept);
    if (kept.size() < table.rows) table = table.select_rows(kept);
    for (const std::size_t i : kept) data.file_rows.push_back(batch.places[i]);
    require_rows(batch, {});
    keep_fold_rows(data.stored_folds, kept);
    if (batch.unlabelled > 0) {
        data.warnings.push_back(
            {.kind = "unlabelled_rows",
             .count = batch.unlabelled,
             .text = fmt::format("{} with {} {} left out", counted(batch.unlabelled, "row"),
                                 keeps_blanks ? "no target at all" : "a missing target",
                                 batch.unlabelled == 1 ? "was" : "were")});
    }
}

/// A row without a group is a group of its own.
std::vector<std::size_t> group_numbers(Column column, std::size_t rows) {
    merge_spellings(column, rows);
    std::vector<std::size_t> groups;
    std::size_t unused = column.categories.size();
    for (const double value : column.dense_values(rows)) {
        groups.push_back(is_missing(value) ? unused++ : static_cast<std::size_t>(value));
    }
    return groups;
}

/// Whether these are months that were stored as numbers, which puts them out of order: 2022.11 below 2022.2,
/// or 3.2021 above 1.2022.
bool are_months_as_numbers(std::span<const double> times) {
    bool late = false;
    bool early = false;
    for (const double time : times) {
        const std::string text = fmt::format(fmt::runtime(time < 13 ? "{:.4f}" : "{}"), time);
        if (text.find('.') == std::string::npos || !written_period(text)) return false;
        late = late || time < 13 || text.ends_with(".11") || text.ends_with(".12");
        early = early || time < 13 || time - std::floor(time) > 0.15;
    }
    return late && early;
}

std::vector<double> times_in(const Column& column, std::size_t rows) {
    if (column.kind == ColumnKind::nominal || column.missing_cells() > 0) {
        throw InputError({.key = "time",
                          .cause = "column " + in_quotes(column.name) +
                                   (column.kind == ColumnKind::nominal
                                        ? " holds neither dates nor numbers"
                                        : " is empty in " + counted(column.missing_cells(), "row")),
                          .cure = "give every row a number, or a date such as 2024-03-31"});
    }
    std::vector<double> times = column.dense_values(rows);
    if (column.kind == ColumnKind::date || !are_months_as_numbers(times)) return times;
    throw InputError({.key = "time",
                      .cause = "column " + in_quotes(column.name) +
                               " seems to hold months, but as numbers they are out of order",
                      .cure = "write them like 2024-03"});
}

/// Gives `data`, which has its targets, the rows' groups, times, weights and ids. `columns` are the group,
/// the time and the ids that `options` name, in this order. Throws InputError, without a file.
void set_row_metadata(LabelledTable& data, std::span<Column> columns, std::vector<double> weights,
                      const ReadOptions& options) {
    const std::size_t rows = data.y.rows();
    RowMetadata metadata{.weights = std::move(weights)};
    auto next = columns.begin();
    if (!options.group.empty()) metadata.groups = group_numbers(*next++, rows);
    if (rows_by_group(metadata.groups).size() == 1 && rows > 1) {
        throw InputError({.key = "group",
                          .cause = "column " + in_quotes(columns.front().name) +
                                   " has one value, so no group can be held out",
                          .cure = "name another column, or none"});
    }
    if (!options.time.empty()) metadata.times = times_in(*next++, rows);
    data.y = data.y.with_metadata(std::move(metadata));
    data.ids = {rows, {next, columns.end()}};
}

void check_test_features(LabelledTable& data) {
    const Split& split = data.stored_folds.front();
    const Encoding encoding(data, split.train, Scaling::fold);
    NoveltyCheck novelty(encoding);
    novelty.add(data.features, split.test);
    for (const Warning& warning : novelty.warnings()) data.warnings.push_back(warning.from("test file"));
}

[[noreturn]] void refuse_without_targets(const FileFacts& facts, std::string_view more) {
    throw InputError({.cause = fmt::format("the file names no target{}", more),
                      .cure = "choose the columns to predict from " + some_names(facts.names),
                      .options = {{"targets"}}});
}

/// A first line that may be a row is the header if it has the targets' names. If those are given by number,
/// nothing tells.
void settle_header(const TableReader& reader, const ReadOptions& options, Warnings& warnings) {
    const auto doubt = std::ranges::find(warnings, "header_like_row", &Warning::kind);
    if (doubt == warnings.end() || options.targets.empty()) return;
    const NameIndex names(reader.facts().names);
    if (std::ranges::none_of(options.targets,
                             [&](const std::string& name) { return names.find(name).has_value(); })) {
        throw InputError({.cause = "the first line of the table may be its header or a row",
                          .cure = "name the header's line, or 0 for none",
                          .options = {{"header_line"}}});
    }
    warnings.erase(doubt);
}

void fill_labelled(TableReader& reader, const ReadOptions& options, TargetNeed need,
                   LabelledTable& data) try {
    const FileFacts& facts = reader.facts();
    const ColumnRoles roles = assign_roles(reader, options, data);
    // Where kinds are inferred, a fault may go away once the targets are known.
    const bool lacks_targets = roles.targets == 0 && need == TargetNeed::required;
    if (lacks_targets && !facts.declares_kinds) refuse_without_targets(facts, "");
    Batch batch = read_rows(reader, roles.requests);
    if (lacks_targets) refuse_without_targets(facts, "");
    data.warnings = reader.warnings();
    settle_header(reader, options, data.warnings);
    data.encoded = facts.encoded;
    data.stored_folds = facts.folds;
    if (!options.weight.empty()) take_weight_column(batch);
    if (!options.test.empty()) append_test_rows(batch, roles, options, data);
    tidy_targets(batch.table, roles, data.warnings);
    drop_unused_rows(batch, roles, options, data);

    Table& table = batch.table;
    Table targets{.rows = table.rows};
    for (Column& column : std::span(table.columns).subspan(roles.features, roles.targets))
        targets.columns.push_back(std::move(column));
    set_targets(data, std::move(targets), options);
    set_row_metadata(data, std::span(table.columns).subspan(roles.features + roles.targets),
                     std::move(batch.weights), options);
    std::optional<Column> time = options.cleans ? time_feature(table, roles) : std::nullopt;
    table.columns.resize(roles.features);
    if (options.cleans) {
        treat_features(table, roles, data.warnings);
    } else {
        for (Column& column : table.columns) tidy_categories(column, table.rows);
    }
    if (options.cleans && roles.targets > 0) mark_copies(data, table.columns);
    set_features(data, std::move(table), roles, facts, options.cleans, std::move(time));
    if (roles.targets == 0 && facts.declares_kinds && data.feature_counts.nominal == 0) {
        refuse_without_targets(facts, " and has only numeric or date attributes");
    }
    if (!options.test.empty()) check_test_features(data);
    const bool as_stored =
        data.feature_counts.nominal == 0 && roles.features + facts.targets.size() == facts.names.size();
    if (facts.feature_counts && as_stored) data.feature_counts = *facts.feature_counts;
} catch (const InputError& error) {
    throw placed(error, {.file = reader.file()});
}

}  // namespace

LabelledTable read_labelled_table(const std::filesystem::path& path, const ReadOptions& options,
                                  TargetNeed need) {
    LabelledTable data;
    const OpenFile file(path, options.format, data);
    fill_labelled(*file.reader, options, need, data);
    return data;
}

LabelledTable label_table(TableReader& reader, const ReadOptions& options) {
    LabelledTable data;
    fill_labelled(reader, options, TargetNeed::required, data);
    return data;
}

LabelledTable label_table(Table table, const std::string& name, const ReadOptions& options) {
    MemoryTableReader reader(std::move(table), name);
    return label_table(reader, options);
}

std::string dataset_name(const std::filesystem::path& path) {
    return as_utf8(without_packing(path).stem().string());
}

}  // namespace mdcbench
