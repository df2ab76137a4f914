#include "core/model/method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/metrics/metric.hpp"
#include "core/numeric/softmax.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/table/inner_folds.hpp"
#include "core/table/targets.hpp"
#include "core/table/weights.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Copies `part` to the listed rows of `whole`, which has `count` rows once it has any.
void place(const Prediction& part, std::span<const std::size_t> rows, std::size_t count, Prediction& whole) {
    if (whole.classes.empty()) whole = {{count, part.classes.cols()}, {count, part.scores.cols()}, part.kind};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::ranges::copy(part.classes.row(i), whole.classes.row(rows[i]).begin());
        if (!part.scores.empty()) std::ranges::copy(part.scores.row(i), whole.scores.row(rows[i]).begin());
    }
}

Prediction cross_predicted(const Method& method, const Features& x, const Targets& y, Context& context) {
    const std::vector<Split> splits = out_of_fold_splits(y, context.seed());
    std::vector<Prediction> parts(splits.size());
    parallel_for(splits.size(), [&](std::size_t at) {
        const InnerFold fold(x, y, splits[at]);
        Context apart(context.seed());
        parts[at] = method.fit(fold.train_x, fold.train_y, apart)->predict(fold.test_x, apart);
    });
    Prediction whole;
    for (std::size_t at = 0; at < splits.size(); ++at) place(parts[at], splits[at].test, y.rows(), whole);
    return whole;
}

}  // namespace

std::vector<std::size_t> Shape::score_offsets() const {
    std::vector<std::size_t> offsets{0};
    for (const std::size_t count : class_counts) offsets.push_back(offsets.back() + count);
    return offsets;
}

Prediction Model::predict(const Features& x, Context& context) const {
    if (x.cols() != shape_.features) {
        throw std::invalid_argument("the model takes " + std::to_string(shape_.features) + " features, not " +
                                    std::to_string(x.cols()));
    }
    Prediction prediction;
    with_team([&] { prediction = do_predict(x, context); });
    return prediction;
}

Prediction Model::predict(const Features& x) const {
    Context context;
    return predict(x, context);
}

FitResult Method::fit(const Features& x, const Targets& y, Context& context, OutOfFold wanted) const {
    if (x.rows() != y.rows()) throw std::invalid_argument("the features and targets differ in their rows");
    if (y.rows() == 0 || y.dimensions() == 0) throw std::invalid_argument("a fit needs a row and a target");
    if (const Targets settled = with_training_weights(y); settled.identity() != y.identity())
        return fit(x, settled, context, wanted);
    if (!y.weights().empty() && !takes_weights()) refuse_weights();
    if (is_among(0.0, y.weights())) return fit_on_rows(*this, x, y, rows_with_weight(y), context, wanted);
    if (const std::optional<SpreadCounts> spread = spread_counts(x, y)) {
        FitResult fitted = fit(spread->x, spread->y, context, wanted);
        fitted.out_of_fold = select_rows(fitted.out_of_fold, spread->first_pieces);
        return fitted;
    }
    if (y.has_blanks() && !takes_blanks()) {
        const std::vector<std::size_t> rows = whole_rows(y);
        if (rows.empty()) {
            throw InputError(
                {.cause = "this method needs whole rows, and every training row has a blank target cell",
                 .cure = "choose one that learns each target from the rows that have it, such as Auto"});
        }
        warn(context, blank_rows_warning(y));
        return fit_on_rows(*this, x, y, rows, context, wanted);
    }
    FitResult fitted;
    with_team([&] {
        fitted = do_fit_out_of_fold(x, y, context, wanted);
        if (wanted != OutOfFold::always || !fitted.out_of_fold.classes.empty()) return;
        // A lone row has nothing to be held out from.
        fitted.out_of_fold =
            y.rows() > 1 ? cross_predicted(*this, x, y, context) : fitted.model->predict(x, context);
    });
    return fitted;
}

std::unique_ptr<const Model> Method::fit(const Features& x, const Targets& y, Context& context) const {
    return fit(x, y, context, OutOfFold::never).model;
}

std::unique_ptr<const Model> Method::fit(const Features& x, const Targets& y) const {
    Context context;
    return fit(x, y, context);
}

FitResult Method::do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                     OutOfFold /*wanted*/) const {
    return {do_fit(x, y, context)};
}

FitResult fit_on_rows(const Method& method, const Features& x, const Targets& y,
                      std::span<const std::size_t> rows, Context& context, OutOfFold wanted) {
    if (rows.size() == y.rows()) return method.fit(x, y, context, wanted);
    FitResult fitted = method.fit(x.select_rows(rows), y.select_rows(rows), context, wanted);
    if (fitted.out_of_fold.classes.empty()) return fitted;
    std::vector<std::size_t> others = all_rows(y.rows());
    std::erase_if(others, [&](std::size_t i) { return std::ranges::binary_search(rows, i); });
    Prediction whole;
    place(fitted.out_of_fold, rows, y.rows(), whole);
    place(fitted.model->predict(x.select_rows(others), context), others, y.rows(), whole);
    return {std::move(fitted.model), std::move(whole)};
}

Prediction select_rows(const Prediction& prediction, std::span<const std::size_t> rows) {
    const auto& [classes, scores, kind] = prediction;
    return {classes.empty() ? classes : classes.select_rows(rows),
            scores.empty() ? scores : scores.select_rows(rows), kind};
}

void refuse_weights() {
    throw InputError(
        {.cause = "this method cannot weigh its training rows",
         .cure = "give no weights, or choose a method that takes them, such as Auto, BR or ECC"});
}

Warning blank_rows_warning(const Targets& y) {
    const std::size_t unused = y.rows() - whole_rows(y).size();
    return {
        .kind = std::string(blank_rows_unused),
        .count = unused,
        .text = fmt::format(
            "this method needs whole rows, so it did not learn from the {} of {} with a blank target cell",
            unused, y.rows())};
}

Matrix<double> probabilities_of(const Prediction& prediction, const Shape& shape) {
    if (sums_to_one(prediction.kind)) return prediction.scores;
    const std::vector<std::size_t> offsets = shape.score_offsets();
    const bool scored = prediction.kind == ScoreKind::decision;
    Matrix<double> result =
        scored ? prediction.scores : Matrix<double>(prediction.classes.rows(), offsets.back());
    for (std::size_t i = 0; i < result.rows(); ++i) {
        for (std::size_t j = 0; j < shape.dimensions(); ++j) {
            const std::span<double> own = result.row(i).subspan(offsets[j], shape.class_counts[j]);
            if (scored) {
                shared_sigmoids(own);
            } else {
                own[prediction.classes(i, j)] = 1;
            }
        }
    }
    return result;
}

}  // namespace mdcbench
