#include "experiments/analysis/input/answer_file.hpp"

#include <algorithm>

#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

bool holds_scores(const std::string& name, const NameIndex& names) {
    for (std::size_t sign = name.find('='); sign != std::string::npos; sign = name.find('=', sign + 1)) {
        const std::optional<std::size_t> target = names.find(name.substr(0, sign));
        if (target && name.starts_with(names.names()[*target] + "=")) return true;
    }
    return false;
}

}  // namespace

AnswerFile::AnswerFile(TableReader& reader, bool may_have_scores) : name_(reader.file()) {
    names_ = NameIndex(reader.facts().names);
    indexes_ = reader.facts().row_labels;
    std::vector<ColumnRequest> requests;
    for (const std::string& name : header()) {
        const bool scores = may_have_scores && holds_scores(name, names_);
        requests.push_back({requests.size(), scores ? ColumnKind::numeric : ColumnKind::nominal});
    }
    table_ = reader.read(requests).table;
    for (const Warning& warning : reader.warnings()) warnings_.push_back(warning.from(name_));
}

const Column* AnswerFile::find(const std::string& column) const {
    const std::optional<std::size_t> found = names_.find(column);
    return found ? &table_.columns[*found] : nullptr;
}

const Column& AnswerFile::column(const std::string& name) const {
    if (const Column* found = find(name)) return *found;
    refuse("has no column " + in_quotes(name), did_you_mean(name, header()));
}

bool AnswerFile::is_index(const std::string& column) const {
    return std::ranges::any_of(indexes_, [&](std::size_t j) { return header()[j] == column; });
}

std::vector<std::pair<std::string, const Column*>> AnswerFile::scores_of(const std::string& target) const {
    const std::string prefix = column(target).name + "=";
    std::vector<std::pair<std::string, const Column*>> scores;
    for (const Column& one : table_.columns) {
        if (one.kind != ColumnKind::nominal && one.name.starts_with(prefix))
            scores.emplace_back(one.name.substr(prefix.size()), &one);
    }
    return scores;
}

std::vector<std::string> AnswerFile::texts(const Column& column) const {
    return mapped(column.dense_values(rows()), [&](double value) { return column.text(value); });
}

std::vector<std::size_t> AnswerFile::filled_rows(const std::vector<std::string>& columns) const {
    std::vector<bool> filled(rows());
    for (const std::string& name : columns) {
        const std::vector<double> cells = column(name).dense_values(rows());
        for (std::size_t i = 0; i < rows(); ++i) filled[i] = filled[i] || !is_missing(cells[i]);
    }
    std::vector<std::size_t> kept = all_rows(rows());
    std::erase_if(kept, [&](std::size_t i) { return !filled[i]; });
    return kept;
}

void AnswerFile::refuse(std::string cause, std::string cure, std::vector<OptionHint> options) const {
    throw InputError(
        {.file = name_, .cause = std::move(cause), .cure = std::move(cure), .options = std::move(options)});
}

}  // namespace mdcbench
