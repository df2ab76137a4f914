#include "baselines/multilabel/cmlfs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "baselines/parts/dense.hpp"
#include "core/numeric/products.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

constexpr double hinge_width = 0.5;

class RankingHinge {
public:
    explicit RankingHinge(const Matrix<double>& indicators)
        : labels_(indicators.rows(), indicators.cols()), relevant_(indicators.rows()) {
        for (std::size_t i = 0; i < labels_.rows(); ++i) {
            const std::span<std::uint32_t> row = labels_.row(i);
            std::iota(row.begin(), row.end(), 0U);
            const auto others = std::stable_partition(row.begin(), row.end(),
                                                      [&](std::uint32_t j) { return indicators(i, j) != 0; });
            relevant_[i] = static_cast<std::size_t>(others - row.begin());
        }
    }

    double operator()(const Matrix<double>& scores, Matrix<double>* gradient) const {
        if (gradient != nullptr) std::fill(gradient->values().begin(), gradient->values().end(), 0.0);
        std::vector<std::uint32_t> rivals(scores.cols());
        std::vector<double> discarded(scores.cols());
        double sum = 0;
        for (std::size_t i = 0; i < scores.rows(); ++i) {
            sum += add_row(i, scores.row(i), gradient != nullptr ? gradient->row(i) : discarded, rivals);
        }
        return sum;
    }

private:
    double add_row(std::size_t i, std::span<const double> s, std::span<double> slopes,
                   std::span<std::uint32_t> rivals) const {
        const std::span<const std::uint32_t> relevant = labels_.row(i).first(relevant_[i]);
        const std::span<const std::uint32_t> others = labels_.row(i).subspan(relevant_[i]);
        if (relevant.empty() || others.empty()) return 0;
        // Near the optimum most labels clear the margin of every relevant one, and add nothing.
        double lowest = s[relevant.front()];
        for (const std::uint32_t j : relevant) lowest = std::min(lowest, s[j]);
        std::size_t count = 0;
        for (const std::uint32_t k : others) {
            rivals[count] = k;
            count += s[k] > lowest - 1 ? 1U : 0U;
        }
        const double weight = 1 / static_cast<double>(relevant.size() * others.size());
        double sum = 0;
        for (const std::uint32_t j : relevant) {
            double pull = 0;
            for (const std::uint32_t k : rivals.first(count)) {
                const double z = 1 - s[j] + s[k];
                const double slope = std::min(std::max(z / hinge_width, 0.0), 1.0);
                sum += slope * (z - hinge_width / 2 * slope);
                slopes[k] += weight * slope;
                pull += slope;
            }
            slopes[j] -= weight * pull;
        }
        return weight * sum;
    }

    Matrix<std::uint32_t> labels_;  // each row's relevant labels, then its others
    std::vector<std::size_t> relevant_;
};

std::size_t features_to_keep(const CmlfsOptions& options, std::size_t d) {
    require_enough_features(options, d);
    if (options.r) return *options.r;
    constexpr double round_off = 1e-12;  // keeps a whole product, such as 0.07 * 100, from rounding up
    const double share = std::min(options.feature_share, 1.0) * (1 - round_off);
    return static_cast<std::size_t>(std::ceil(share * static_cast<double>(d)));
}

/// The listed columns, which must rise, in the same kind of storage.
Features select_features(const Features& x, const std::vector<std::size_t>& kept) {
    std::vector<std::size_t> place(x.cols(), kept.size());
    for (std::size_t at = 0; at < kept.size(); ++at) place[kept[at]] = at;
    SparseRows rows{.cols = kept.size()};
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t f, double value) {
            if (place[f] == kept.size()) return;
            rows.columns.push_back(static_cast<std::uint32_t>(place[f]));
            rows.values.push_back(value);
        });
        rows.starts.push_back(rows.values.size());
    }
    const Features selected(std::move(rows));
    return x.sparse() != nullptr ? selected : Features(selected.to_dense());
}

/// The `count` feature rows v of the weights with the largest penalty v Q v', rising.
std::vector<std::size_t> strongest_features(const CovarianceFit& fit, std::size_t count) {
    const std::vector<double> merits =
        column_products(transposed(fit.weights), transposed(multiply(fit.weights, fit.penalty)));
    std::vector<std::size_t> order(fit.weights.rows() - 1);
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return merits[a] > merits[b]; });
    order.resize(count);
    std::sort(order.begin(), order.end());
    return order;
}

/// Midway between the `on` highest scores and the rest.
double threshold_for(const Matrix<double>& scores, std::size_t on) {
    std::vector<double> sorted(scores.values().begin(), scores.values().end());
    std::sort(sorted.begin(), sorted.end(), std::greater<>());
    const double above = on > 0 ? sorted[on - 1] : sorted.front() + 1;
    const double below = on < sorted.size() ? sorted[on] : sorted.back() - 1;
    return (above + below) / 2;
}

LinearFit thresholded_model(const Design& design, const CovarianceFit& fit,
                            const std::vector<std::size_t>& kept, std::size_t d,
                            const Matrix<double>& indicators) {
    LinearFit model{Matrix<double>(d, indicators.cols()), design.biases(fit.weights), fit.correlations};
    for (std::size_t at = 0; at < kept.size(); ++at) {
        std::copy_n(fit.weights.row(at).begin(), indicators.cols(), model.weights.row(kept[at]).begin());
    }
    const auto on =
        static_cast<std::size_t>(std::count(indicators.values().begin(), indicators.values().end(), 1.0));
    const double threshold = threshold_for(design.times(fit.weights), on);
    for (double& bias : model.biases) bias -= threshold;
    return model;
}

}  // namespace

void require_enough_features(const CmlfsOptions& options, std::size_t d) {
    if (options.r && *options.r > d) {
        throw InputError({.key = "r",
                          .cause = fmt::format("CMLFS cannot keep {} of {} encoded features", *options.r, d),
                          .cure = "lower r, or give feature_share in its place"});
    }
}

ScoreLoss ranking_hinge(const Matrix<double>& indicators) {
    return RankingHinge(indicators);
}

CmlfsFit fit_cmlfs(const Features& x, const Matrix<double>& indicators, const CmlfsOptions& options,
                   Context& context) {
    const std::size_t r = features_to_keep(options, x.cols());
    const double beta = options.beta.value_or(0.5 / static_cast<double>(indicators.cols()));
    const ScoreLoss loss = ranking_hinge(indicators);
    std::vector<std::size_t> kept(x.cols());
    std::iota(kept.begin(), kept.end(), std::size_t{0});
    Matrix<double> start(kept.size() + 1, indicators.cols());
    while (true) {
        const Design design(select_features(x, kept), {.centred = true, .constant = true});
        CovarianceFit fit = minimise_with_covariance({design, loss, options.alpha, beta}, std::move(start),
                                                     options.stop, context);
        if (kept.size() == r) {
            LinearFit model = thresholded_model(design, fit, kept, x.cols(), indicators);
            return {std::move(model), std::move(kept), std::move(fit)};
        }
        std::vector<std::size_t> rows = strongest_features(fit, std::max(r, (kept.size() + 1) / 2));
        for (std::size_t at = 0; at < rows.size(); ++at) kept[at] = kept[rows[at]];
        kept.resize(rows.size());
        rows.push_back(fit.weights.rows() - 1);
        start = fit.weights.select_rows(rows);
    }
}

std::unique_ptr<const Method> make_cmlfs(const CmlfsOptions& options) {
    return make_linear_method(
        {.outputs = Outputs::ranked_labels,
         .fit = [options](const Features& x, const Matrix<double>& indicators,
                          Context& context) { return fit_cmlfs(x, indicators, options, context).model; },
         .summary = "Ranks the labels by linear scores on one selection of features that they all share, "
                    "chosen greedily, which simplifies the authors' algorithm."});
}

}  // namespace mdcbench
