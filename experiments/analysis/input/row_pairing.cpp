#include "experiments/analysis/input/row_pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/model/predictions.hpp"
#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

using Names = std::vector<std::string>;

/// 0, 1, 2 or 1, 2, 3 and so on: a new data frame's index, which says nothing of where its rows came from.
bool counts_rows(const Names& cells) {
    const double first = cells.empty() ? 0 : plain_number(cells.front()).value_or(-1);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (plain_number(cells[i]) != first + static_cast<double>(i)) return false;
    }
    return first == 0 || first == 1;
}

/// Whether a column has a value of its own in each row or, if it is long, in most.
bool names_rows(const AnswerFile& file, const std::string& name) {
    const std::vector<std::size_t> counts = file.column(name).category_counts(file.rows());
    const std::size_t values = counts.size() - static_cast<std::size_t>(std::ranges::count(counts, 0U));
    const bool distinct = std::ranges::all_of(counts, [](std::size_t count) { return count <= 1; });
    return lower_case(name) == "id" || (2 * values > file.rows() && values >= (distinct ? 5 : 10));
}

class Pairing {
public:
    Pairing(const AnswerFile& truth, const AnswerFile& predicted, const Names& targets)
        : truth_(truth), predicted_(predicted), files_{truth, predicted, {}, {}, targets} {
        for (const std::string& name : truth.header()) {
            const Column* other = predicted.find(name);
            if (other == nullptr || other->kind != ColumnKind::nominal || is_among(name, targets)) continue;
            (truth.is_index(name) ? indexes_ : shared_).push_back(name);
        }
    }

    PairedFiles pair(Names ids, Warnings& warnings) {
        if (ids.empty()) ids = default_ids();
        std::erase_if(shared_, [&](const std::string& name) { return is_among(name, ids); });
        if (ids.empty() || keys(truth_, ids) == keys(predicted_, ids)) {
            pair_by_position();
        } else {
            pair_by_ids(ids, warnings);
        }
        if (files_.targets.empty()) choose_targets(warnings);
        return std::move(files_);
    }

private:
    /// A column of either file, spelt as in the true one.
    [[nodiscard]] Names cells(const AnswerFile& file, const std::string& name) const {
        Column column = file.column(name);
        NameIndex(truth_.column(name).categories).respell(column.categories);
        return file.texts(column);
    }

    [[nodiscard]] Names keys(const AnswerFile& file, const Names& ids) const {
        Names joined = cells(file, ids.front());
        for (const std::string& name : std::span(ids).subspan(1)) {
            const Names more = cells(file, name);
            for (std::size_t i = 0; i < joined.size(); ++i) joined[i] += '\t' + more[i];
        }
        return joined;
    }

    [[nodiscard]] bool is_id(const std::string& name) const {
        return predicted_.scores_of(name).empty() &&
               (names_rows(truth_, name) || names_rows(predicted_, name));
    }

    /// The identifier with the most values, or else an index that has kept track of the rows.
    [[nodiscard]] Names default_ids() const {
        Names found = shared_;
        std::erase_if(found, [&](const std::string& name) { return !is_id(name); });
        const auto values = [&](const std::string& name) { return truth_.column(name).categories.size(); };
        if (!found.empty()) return {*std::ranges::max_element(found, {}, values)};
        for (const std::string& name : indexes_) {
            const Names left = cells(truth_, name);
            const Names right = cells(predicted_, name);
            if (left == right) continue;
            const bool covered = std::ranges::includes(std::set(right.begin(), right.end()),
                                                       std::set(left.begin(), left.end()));
            if (covered && counts_rows(right) && left.size() == right.size()) {
                predicted_.refuse(fmt::format("its index {} counts its rows, and that of {} is shuffled, so "
                                              "the rows may be in the same order or not",
                                              in_quotes(name), truth_.name()),
                                  "name the index to pair them by it, or write either file without one to "
                                  "pair them by position",
                                  {{"id"}});
            }
            if (covered || !(counts_rows(left) || counts_rows(right))) return {name};
        }
        return {};
    }

    /// Spreadsheets leave rows of empty cells, which other programs answer or skip.
    void pair_by_position() {
        files_.true_rows = all_rows(truth_.rows());
        files_.predicted_rows = all_rows(predicted_.rows());
        const auto uneven = [&] { return files_.true_rows.size() != files_.predicted_rows.size(); };
        if (uneven()) files_.true_rows = truth_.filled_rows(truth_.header());
        if (uneven()) files_.predicted_rows = predicted_.filled_rows(predicted_.header());
        if (!uneven()) return;
        predicted_.refuse(fmt::format("has {}, but {} has {}", counted(predicted_.rows(), "row"),
                                      truth_.name(), truth_.rows()),
                          "give one prediction per row, in the same order, under a header; or name the rows",
                          {{"id"}});
    }

    void pair_by_ids(const Names& ids, Warnings& warnings) {
        const Names wanted = keys(truth_, ids);
        const Names given = keys(predicted_, ids);
        std::unordered_multimap<std::string_view, std::size_t> places;
        for (const std::size_t i : predicted_.filled_rows(ids)) places.emplace(given[i], i);
        const std::size_t answers = places.size();
        std::vector<bool> used(given.size());
        const std::vector<std::size_t> labelled =
            truth_.filled_rows(files_.targets.empty() ? shared_ : files_.targets);
        for (const std::size_t i : truth_.filled_rows(truth_.header())) {
            const auto found = places.find(wanted[i]);
            if (found == places.end() && !std::ranges::binary_search(labelled, i)) continue;
            if (places.count(wanted[i]) != 1 || used[found->second]) {
                predicted_.refuse(
                    fmt::format(
                        "{} whose {} is {}, as in row {} of {}",
                        found == places.end() ? "has no row" : "cannot be paired, as there are several rows",
                        some_names(ids), in_quotes(wanted[i]), i + 1, truth_.name()),
                    "give each row one answer under the same id, or name the ids and the targets",
                    {{"id"}, {"targets"}});
            }
            used[found->second] = true;
            files_.true_rows.push_back(i);
            files_.predicted_rows.push_back(found->second);
        }
        if (const std::size_t unused = answers - files_.true_rows.size(); unused > 0) {
            warnings.push_back({.kind = "unmatched_rows",
                                .count = unused,
                                .text = fmt::format("left out {} of {} with an id that no true row has",
                                                    counted(unused, "row"), predicted_.name())});
        }
    }

    /// Whether a column is the same in both files and has no scores, as one that was copied from the input.
    [[nodiscard]] bool may_be_copy(const std::string& name) const {
        const Names left = cells(truth_, name);
        const Names right = cells(predicted_, name);
        return predicted_.scores_of(name).empty() &&
               std::ranges::equal(files_.true_rows, files_.predicted_rows,
                                  [&](std::size_t a, std::size_t b) { return left[a] == right[b]; });
    }

    /// Whether two columns have two classes between them, as the labels of multi-label data do.
    [[nodiscard]] bool are_like_labels(const std::string& one, const std::string& other) const {
        std::set<std::string_view> classes;
        for (const std::string* name : {&one, &other}) {
            for (const std::string& category : truth_.column(*name).categories) classes.insert(category);
        }
        return classes.size() <= 2;
    }

    void choose_targets(Warnings& warnings) {
        const bool has_scores = std::ranges::any_of(
            shared_, [&](const std::string& name) { return !predicted_.scores_of(name).empty(); });
        const auto refuse = [&](const std::string& name, const std::string& doubt) {
            predicted_.refuse(fmt::format("column {} {}", in_quotes(name), doubt),
                              "name the columns to score, or give the model", {{"targets"}, {"model"}});
        };
        Names perfect;
        Names imperfect;
        for (const std::string& name : shared_) {
            const bool copy = may_be_copy(name);
            if (copy && (has_scores || is_id(name))) continue;
            if (is_id(name)) refuse(name, "looks like an id, but differs from that of " + truth_.name());
            (copy ? perfect : imperfect).push_back(name);
            files_.targets.push_back(name);
        }
        for (const std::string& name : imperfect.empty() ? Names() : perfect) {
            if (std::ranges::none_of(imperfect,
                                     [&](const std::string& other) { return are_like_labels(name, other); }))
                refuse(name, "is right in every row, so it may be a target or a copy of the input");
        }
        if (files_.targets.empty()) {
            predicted_.refuse("has no target column in common with " + truth_.name(),
                              "start both files with a header that names the targets, or name them",
                              {{"targets"}});
        }
        const Names confidences = mapped(files_.targets, confidence_column);
        for (const Column& column : predicted_.table().columns) {
            if (column.kind != ColumnKind::nominal || is_among(column.name, confidences) ||
                truth_.find(column.name) != nullptr || predicted_.is_index(column.name))
                continue;
            warnings.push_back({.kind = "unscored_column",
                                .column = column.name,
                                .text = fmt::format("{} is not scored, as {} has no such column",
                                                    in_quotes(column.name), truth_.name())});
        }
    }

    const AnswerFile& truth_;
    const AnswerFile& predicted_;
    PairedFiles files_;
    Names indexes_;  // of data frames, in both files
    Names shared_;   // the other columns of both files that have no role yet
};

}  // namespace

PairedFiles pair_files(const AnswerFile& truth, const AnswerFile& predicted, Names ids, const Names& targets,
                       Warnings& warnings) {
    return Pairing(truth, predicted, targets).pair(std::move(ids), warnings);
}

}  // namespace mdcbench
