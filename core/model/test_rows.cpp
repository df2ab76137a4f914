#include "core/model/test_rows.hpp"

#include <fmt/format.h>

#include "core/io/classes.hpp"
#include "core/io/feature_stream.hpp"
#include "core/support/phrases.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {
namespace {

/// Each row's class by the numbers of `classes`, which gains those that it lacks; missing stays missing.
std::vector<double> class_numbers(Column column, std::size_t rows, std::vector<std::string>& classes,
                                  std::vector<std::string>& warnings) {
    clear_missing_marks(column, rows);
    tidy_categories(column, rows);
    const NameIndex known(classes);
    const std::vector<std::size_t> counts = column.category_counts(rows);
    std::vector<double> numbers;
    std::vector<std::string> unseen;
    for (std::size_t c = 0; c < counts.size(); ++c) {
        const std::optional<std::size_t> found = known.find(column.categories[c]);
        numbers.push_back(static_cast<double>(found.value_or(classes.size() + unseen.size())));
        if (!found && counts[c] > 0) unseen.push_back(column.categories[c]);
    }
    if (!unseen.empty()) {
        warnings.push_back(fmt::format("target {} has {}, which training did not; its classes were {}",
                                       in_quotes(column.name), some_names(unseen), some_names(classes)));
    }
    classes.insert(classes.end(), unseen.begin(), unseen.end());
    std::vector<double> cells = column.dense_values(rows);
    for (double& cell : cells) {
        if (!is_missing(cell)) cell = numbers[static_cast<std::size_t>(cell)];
    }
    return cells;
}

}  // namespace

Dataset read_test_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader) {
    const std::string file = reader->file();
    std::vector<std::string> wanted;
    wanted.reserve(trained.targets.size());
    for (const DimensionRecord& target : trained.targets) wanted.push_back(target.name);
    reader->expect(wanted);
    const ColumnFinder finder = reader->finder();
    Dataset data{.feature_names = trained.encoding.column_names()};
    std::vector<std::size_t> columns;
    std::vector<ClassId> positive;
    for (const DimensionRecord& target : trained.targets) {
        columns.push_back(finder.named(target.name, "the model predicts"));
        data.target_names.push_back(target.name);
        data.class_names.push_back(target.classes);
        positive.push_back(target.positive);
    }
    FeatureStream stream(std::move(reader), trained.encoding, columns);
    FeatureChunk chunk = stream.next(true).value_or(FeatureChunk{});
    data.warnings = stream.warnings();

    const std::size_t rows = chunk.x.rows();
    Matrix<ClassId> classes(rows, columns.size());
    std::vector<bool> unlabelled(rows);
    std::vector<std::size_t> counts;
    for (Column& column : chunk.others.columns) {
        const std::size_t j = counts.size();
        const std::vector<double> cells =
            class_numbers(std::move(column), rows, data.class_names[j], data.warnings);
        for (std::size_t i = 0; i < rows; ++i) {
            unlabelled[i] = unlabelled[i] || is_missing(cells[i]);
            if (!unlabelled[i]) classes(i, j) = static_cast<ClassId>(cells[i]);
        }
        counts.push_back(data.class_names[j].size());
    }
    std::vector<std::size_t> kept = all_rows(rows);
    if (const std::size_t left_out = std::erase_if(kept, [&](std::size_t i) { return unlabelled[i]; });
        left_out > 0)
        data.warnings.push_back("left out for a missing target: " + counted(left_out, "row"));
    if (kept.empty()) {
        throw InputError({.file = file,
                          .cause = "no row has all its targets",
                          .cure = "fill in the classes; `predict` needs none"});
    }
    data.x = chunk.x.select_rows(kept);
    data.y = Targets(classes.select_rows(kept), std::move(counts), std::move(positive));
    return data;
}

}  // namespace mdcbench
