#include "core/model/target_cells.hpp"

#include <algorithm>

#include "core/io/classes.hpp"
#include "core/io/feature_stream.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/screening.hpp"

namespace mdcbench {

TargetCells::TargetCells(const TrainedModel& trained, TableReader& reader, bool needs_all)
    : targets_(trained.targets),
      all_are_given_(needs_all),
      names_(mapped(targets_, &DimensionRecord::classes)) {
    const std::vector<std::string> wanted = mapped(targets_, &DimensionRecord::name);
    if (needs_all) reader.expect(wanted);
    const NameIndex present(reader.facts().names);
    const bool has_any =
        std::ranges::any_of(wanted, [&](const std::string& name) { return present.find(name).has_value(); });
    const ColumnFinder finder = reader.finder();
    for (std::size_t j = 0; j < wanted.size(); ++j) {
        if (!needs_all && has_any && !present.find(wanted[j])) continue;
        columns_.push_back(finder.named(wanted[j], "the model predicts"));
        dimensions_.push_back(j);
    }
}

Matrix<ClassId> TargetCells::read(std::span<const Column> columns, std::size_t rows) {
    Matrix<ClassId> classes(rows, targets_.size(), no_class);
    for (std::size_t at = 0; at < columns.size(); ++at) {
        Column column = columns[at];
        const NameIndex trained(targets_[dimensions_[at]].classes);
        spell_as_trained(column, rows, trained);
        const auto unticked = all_are_given_ ? trained.find(std::string(not_ticked)) : std::nullopt;
        std::vector<std::string>& names = names_[dimensions_[at]];
        const NameIndex known(names);
        const std::vector<std::size_t> counts = column.category_counts(rows);
        std::vector<ClassId> numbers;
        for (std::size_t c = 0; c < counts.size(); ++c) {
            numbers.push_back(static_cast<ClassId>(known.find(column.categories[c]).value_or(names.size())));
            if (numbers.back() == names.size() && counts[c] > 0) names.push_back(column.categories[c]);
        }
        const std::vector<double> cells = column.dense_values(rows);
        for (std::size_t i = 0; i < rows; ++i) {
            classes(i, dimensions_[at]) = is_missing(cells[i])
                                              ? static_cast<ClassId>(unticked.value_or(no_class))
                                              : numbers[static_cast<std::size_t>(cells[i])];
        }
    }
    return classes;
}

Matrix<ClassId> TargetCells::as_trained(Matrix<ClassId> classes) const {
    for (std::size_t i = 0; i < classes.rows(); ++i) {
        for (std::size_t j = 0; j < classes.cols(); ++j) {
            if (classes(i, j) >= targets_[j].classes.size()) classes(i, j) = no_class;
        }
    }
    return classes;
}

Warnings TargetCells::warnings() const {
    Warnings warnings;
    for (std::size_t j = 0; j < targets_.size(); ++j) {
        const auto unseen = std::span(names_[j]).subspan(targets_[j].classes.size());
        if (!unseen.empty())
            warnings.push_back(new_classes_warning(targets_[j].name, unseen, targets_[j].classes));
    }
    return warnings;
}

Dataset read_test_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader) {
    const std::string file = reader->file();
    TargetCells cells(trained, *reader, true);
    FeatureStream stream(std::move(reader), trained.encoding, cells.columns());
    const FeatureChunk chunk = stream.next(TableReader::all).value_or(FeatureChunk{});
    const Matrix<ClassId> classes = cells.read(chunk.others.columns, chunk.x.rows());
    Dataset data{.feature_names = trained.encoding.column_names(),
                 .target_names = mapped(trained.targets, &DimensionRecord::name),
                 .class_names = cells.class_names()};
    Warnings warnings = stream.warnings();
    extend(warnings, cells.warnings());

    std::vector<std::size_t> kept = all_rows(classes.rows());
    const std::size_t left_out =
        std::erase_if(kept, [&](std::size_t i) { return std::ranges::count(classes.row(i), no_class) > 0; });
    if (left_out > 0)
        warnings.push_back({.kind = "unlabelled_rows",
                            .count = left_out,
                            .text = "left out for a missing target: " + counted(left_out, "row")});
    if (kept.empty()) {
        throw InputError({.file = file,
                          .cause = "no row has all its targets",
                          .cure = "fill in the classes; `predict` needs none"});
    }
    data.x = chunk.x.select_rows(kept);
    const auto counts = mapped(data.class_names, [](const auto& names) { return names.size(); });
    data.y = Targets(classes.select_rows(kept), counts, mapped(trained.targets, &DimensionRecord::positive));
    data.warnings = publish(warnings);
    return data;
}

}  // namespace mdcbench
