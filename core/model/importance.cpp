#include "core/model/importance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/feature_stream.hpp"
#include "core/model/method.hpp"
#include "core/model/target_cells.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/softmax.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/phrases.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {
namespace {

/// A permutation test's rows: row rows[i] gets one feature's cell from row donors[i].
struct Swaps {
    std::vector<std::size_t> rows;
    std::vector<std::size_t> donors;
};

/// The rows that the swaps of one feature change. Most cells of a rare category or a blank text are equal, so
/// there may be few.
struct SwappedRows {
    std::vector<std::size_t> swaps;  // the position of each among the Swaps
    Features x;
};

/// The feature has the encoded columns from `first` to before `last`.
SwappedRows swapped(const Features& x, const Swaps& swaps, std::size_t first, std::size_t last) {
    using Entries = std::vector<std::pair<std::size_t, double>>;
    const auto entries = [&](std::size_t row, std::size_t from, std::size_t to) {
        Entries found;
        x.for_each_nonzero(row, [&](std::size_t j, double value) {
            if (j >= from && j < to) found.emplace_back(j, value);
        });
        return found;
    };
    SparseRows rows{.cols = x.cols()};
    const auto append = [&](const Entries& more) {
        for (const auto& [j, value] : more) add_entry(rows, j, value);
    };
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < swaps.rows.size(); ++i) {
        const Entries donated = entries(swaps.donors[i], first, last);
        if (donated == entries(swaps.rows[i], first, last)) continue;
        changed.push_back(i);
        append(entries(swaps.rows[i], 0, first));
        append(donated);
        append(entries(swaps.rows[i], last, x.cols()));
        end_row(rows);
    }
    const Features sparse(std::move(rows));
    return {std::move(changed), x.sparse() != nullptr ? sparse : Features(sparse.to_dense())};
}

/// How the model does on some rows against their n x q `wanted` classes.
struct Outcome {
    Matrix<double> probability;  // of the wanted class; 0 for one that training lacked
    Matrix<double> right;

    Outcome(const TrainedModel& trained, const Features& x, const Matrix<ClassId>& wanted)
        : probability(wanted.rows(), wanted.cols()), right(probability) {
        Context context(trained.training.seed);
        const Prediction prediction = trained.answer(x, context);
        const Shape& shape = trained.model->shape();
        const Matrix<double> all = probabilities_of(prediction, shape);
        const std::vector<std::size_t> offsets = shape.score_offsets();
        for (std::size_t i = 0; i < wanted.rows(); ++i) {
            for (std::size_t j = 0; j < wanted.cols(); ++j) {
                if (wanted(i, j) < shape.class_counts[j])
                    probability(i, j) = all(i, offsets[j] + wanted(i, j));
                right(i, j) = prediction.classes(i, j) == wanted(i, j) ? 1 : 0;
            }
        }
    }

    /// This outcome of all swaps, with the `changed` ones predicted anew.
    [[nodiscard]] Outcome with(const TrainedModel& trained, const SwappedRows& changed,
                               const Matrix<ClassId>& wanted) const {
        if (changed.swaps.empty()) return *this;
        const Outcome part(trained, changed.x, wanted.select_rows(changed.swaps));
        Outcome whole = *this;
        for (std::size_t at = 0; at < changed.swaps.size(); ++at) {
            std::ranges::copy(part.probability.row(at), whole.probability.row(changed.swaps[at]).begin());
            std::ranges::copy(part.right.row(at), whole.right.row(changed.swaps[at]).begin());
        }
        return whole;
    }
};

/// The mean of some values, and its standard error.
class Mean {
public:
    void add(double value) {
        ++count_;
        sum_ += value;
        squares_ += value * value;
    }
    [[nodiscard]] double value() const { return sum_ / std::max(count_, 1.0); }
    [[nodiscard]] double standard_error() const {
        return count_ > 1 ? std::sqrt(std::max(squares_ - sum_ * value(), 0.0) / (count_ - 1) / count_) : 0;
    }

private:
    double count_ = 0;
    double sum_ = 0;
    double squares_ = 0;
};

/// `wanted` has a row for each swap. Each run of `repeats` swaps is one observation, and `cost` takes a
/// probability.
void measure_swaps(const TrainedModel& trained, const Features& x, const Swaps& swaps, std::size_t repeats,
                   const Matrix<ClassId>& wanted, double (*cost)(double), Explained& result) {
    const Outcome before(trained, x.select_rows(swaps.rows), wanted);
    std::vector<std::size_t> starts{0};
    for (const FeatureCode& feature : trained.encoding.features())
        starts.push_back(starts.back() + feature.encoder->width());
    Importance& importance = result.importance;
    importance.values = importance.standard_errors = importance.accuracy_lost =
        Matrix<double>(wanted.cols(), starts.size() - 1);
    parallel_for(starts.size() - 1, [&](std::size_t f) {
        const Outcome after = before.with(trained, swapped(x, swaps, starts[f], starts[f + 1]), wanted);
        for (std::size_t j = 0; j < wanted.cols(); ++j) {
            Mean rise;
            Mean lost;
            for (std::size_t first = 0; first < wanted.rows(); first += repeats) {
                if (wanted(first, j) == no_class) continue;
                Mean own;
                for (std::size_t i = first; i < first + repeats; ++i) {
                    own.add(cost(after.probability(i, j)) - cost(before.probability(i, j)));
                    lost.add(before.right(i, j) - after.right(i, j));
                }
                rise.add(own.value());
            }
            importance.values(j, f) = rise.value();
            importance.standard_errors(j, f) = rise.standard_error();
            importance.accuracy_lost(j, f) = lost.value();
        }
    });
    for (std::size_t j = 0; j < wanted.cols(); ++j) {
        Mean accuracy;
        for (std::size_t i = 0; i < wanted.rows(); ++i) {
            if (wanted(i, j) != no_class)
                accuracy.add(result.row ? before.probability(i, j) : before.right(i, j));
        }
        result.accuracy.push_back(accuracy.value());
    }
}

double commonest_share(const std::vector<ClassId>& classes) {
    std::map<ClassId, double> counts;
    double all = 0;
    double most = 0;
    for (const ClassId a : classes) {
        if (a == no_class) continue;
        ++all;
        most = std::max(most, ++counts[a]);
    }
    return most / std::max(all, 1.0);
}

/// `rows` are in a random order, so the next few rows serve as random donors for each.
void explain_all(const TrainedModel& trained, const Features& x, const Matrix<ClassId>& truth,
                 std::span<const std::size_t> rows, Explained& result) {
    // Few rows are shuffled several times, as far as the predictions for all features together allow.
    constexpr std::size_t swaps_of_one = 3000;
    constexpr std::size_t swaps_of_all = 30'000;
    const std::size_t features = std::max<std::size_t>(trained.encoding.features().size(), 1);
    const std::size_t wanted_swaps = std::min(swaps_of_one, swaps_of_all / features);
    const std::size_t repeats = std::clamp<std::size_t>(wanted_swaps / rows.size(), 1, rows.size() - 1);
    Swaps swaps;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        for (std::size_t step = 1; step <= repeats; ++step) {
            swaps.rows.push_back(rows[at]);
            swaps.donors.push_back(rows[(at + step) % rows.size()]);
        }
    }
    result.rows = rows.size();
    const Matrix<ClassId> wanted = truth.select_rows(swaps.rows);
    for (std::size_t j = 0; j < wanted.cols(); ++j)
        result.commonest.push_back(commonest_share(wanted.column(j)));
    measure_swaps(trained, x, swaps, repeats, wanted, bounded_log_loss, result);
}

void explain_one(const TrainedModel& trained, const Features& x, std::size_t row,
                 std::vector<std::size_t> others, Explained& result) {
    constexpr std::size_t most_donors = 200;
    std::erase(others, row);
    others.resize(std::min(others.size(), most_donors));
    const Swaps swaps{std::vector(others.size(), row), others};
    Context context(trained.training.seed);
    const Matrix<ClassId> answers = trained.answer(x.select_rows(swaps.rows), context).classes;
    for (std::size_t j = 0; j < answers.cols(); ++j)
        result.answers.push_back(trained.targets[j].classes[answers(0, j)]);
    result.rows = others.size();
    measure_swaps(
        trained, x, swaps, 1, answers, [](double probability) { return -probability; }, result);
}

std::vector<std::string> unused_columns(const TrainedModel& trained, const std::vector<std::string>& header) {
    std::vector<std::string> used = mapped(trained.targets, &DimensionRecord::name);
    for (const FeatureCode& feature : trained.encoding.features()) {
        if (feature.encoder->width() > 0) used.push_back(feature.name);
    }
    const NameIndex index(used);
    std::vector<std::string> unused = header;
    std::erase_if(unused, [&](const std::string& name) { return index.find(name).has_value(); });
    return unused;
}

}  // namespace

Explained explain_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                       std::optional<std::size_t> row) {
    constexpr std::size_t most_rows = 5000;
    const std::string file = reader->file();
    std::optional<TargetCells> cells;
    if (!row) cells.emplace(trained, *reader, true);
    reader->expect(trained.encoding.feature_names());
    Explained result{.row = row, .unused = unused_columns(trained, reader->facts().names)};
    FeatureStream stream(std::move(reader), trained.encoding,
                         cells ? cells->columns() : std::vector<std::size_t>());
    const FeatureChunk chunk = stream.next(TableReader::all).value_or(FeatureChunk{});
    const std::size_t count = chunk.x.rows();
    if (row && *row >= count)
        throw InputError(
            {.file = file, .cause = "it has only " + counted(count, "row"), .cure = "choose one of those"});
    if (count < 2) {
        throw InputError(
            {.file = file,
             .cause = "a column is judged by swapping its cells between rows, and there are under two",
             .cure = "give a table with more rows, best some hundreds"});
    }
    Warnings warnings = stream.warnings();
    std::vector<std::size_t> rows = Random(trained.training.seed).permutation(count);
    rows.resize(std::min(count, most_rows));
    if (row) {
        for (std::size_t f = 0; f < chunk.features.columns.size(); ++f) {
            const Column& column = chunk.features.columns[f];
            result.cells.push_back(
                trained.encoding.features()[f].encoder->cell_text(column, column.dense_values(count)[*row]));
        }
        with_team([&] { explain_one(trained, chunk.x, *row, rows, result); });
    } else if (cells) {
        const Matrix<ClassId> truth = cells->read(chunk.others.columns, count);
        if (std::ranges::count(truth.values(), no_class) == std::ssize(truth.values()))
            throw InputError({.file = file,
                              .cause = "its targets are all blank",
                              .cure = "fill in the true classes, or explain one row"});
        extend(warnings, cells->warnings());
        with_team([&] { explain_all(trained, chunk.x, truth, rows, result); });
    }
    with_team([&] { result.words = telling_words(trained, chunk.features, row ? std::vector{*row} : rows); });
    result.importance.warnings = publish(warnings);
    return result;
}

}  // namespace mdcbench
