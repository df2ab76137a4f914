#include "core/model/honest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/learners/cross_fit.hpp"
#include "core/metrics/metric.hpp"
#include "core/numeric/softmax.hpp"
#include "core/support/parallel.hpp"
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
    const std::vector<Split> splits = cross_fit_splits(y, context.seed());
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

bool needs_whole_rows(const Method& method, const Targets& y) {
    const auto* const own = dynamic_cast<const HonestMethod*>(&method);
    return has_blanks(y) && (own == nullptr || !own->takes_blanks());
}

std::string whole_rows_warning(const Targets& y) {
    return fmt::format(
        "this method needs whole rows, so it did not learn from the {} of {} with a blank target cell",
        y.rows() - whole_rows(y).size(), y.rows());
}

std::vector<std::size_t> take_whole_rows(const Targets& y, Context& context) {
    std::vector<std::size_t> rows = whole_rows(y);
    if (rows.empty()) {
        throw InputError(
            {.cause = "this method needs whole rows, and every training row has a blank target cell",
             .cure = "choose one that learns each target from the rows that have it, such as Auto"});
    }
    context.warn(whole_rows_warning(y));
    return rows;
}

HonestModel fit_honestly(const Method& method, const Features& x, const Targets& y, HoldOut hold_out,
                         Context& context) {
    if (needs_whole_rows(method, y))
        return fit_honestly(method, x, y, take_whole_rows(y, context), hold_out, context);
    const auto* const own = dynamic_cast<const HonestMethod*>(&method);
    HonestModel fitted;
    with_team([&] {
        fitted = own != nullptr ? own->do_fit_honestly(x, y, hold_out, context)
                                : HonestModel{method.fit(x, y, context)};
        if (hold_out != HoldOut::always || !fitted.held_out.classes.empty()) return;
        // A lone row has nothing to be held out from.
        fitted.held_out =
            y.rows() > 1 ? cross_predicted(method, x, y, context) : fitted.model->predict(x, context);
    });
    return fitted;
}

HonestModel fit_honestly(const Method& method, const Features& x, const Targets& y,
                         std::span<const std::size_t> rows, HoldOut hold_out, Context& context) {
    if (rows.size() == y.rows()) return fit_honestly(method, x, y, hold_out, context);
    HonestModel fitted = fit_honestly(method, x.select_rows(rows), y.select_rows(rows), hold_out, context);
    if (fitted.held_out.classes.empty()) return fitted;
    std::vector<std::size_t> others = all_rows(y.rows());
    std::erase_if(others, [&](std::size_t i) { return std::ranges::binary_search(rows, i); });
    Prediction whole;
    place(fitted.held_out, rows, y.rows(), whole);
    place(fitted.model->predict(x.select_rows(others), context), others, y.rows(), whole);
    return {std::move(fitted.model), std::move(whole)};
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
