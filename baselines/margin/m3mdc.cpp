// Maximum margin MDC (Jia and Zhang, 2020): the SVMs of fit_coupled_svms vote.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "baselines/parts/class_pairs.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/gram/smo.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

constexpr double violation_tolerance = 1e-3;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The dual of one linear SVM with a free bias and a cost of 1, whose weights w = scale * v + offset have a
/// fixed share from other SVMs. With v = sum_i alpha_i y_i x_i, it maximises
///     sum_i alpha_i - scale |v|^2 / 2 - v.offset,    where 0 <= alpha <= 1 and sum_i alpha_i y_i = 0.
/// In terms of scale * alpha, that is the dual of a plain SVM with a cost of `scale`, whose errors start at
/// e_i = y_i - w.x_i.
class CoupledSvm {
public:
    /// signs: y for the listed rows of x, with +1 and -1 both among them. It starts from alpha = 0.
    CoupledSvm(Features x, std::vector<std::size_t> rows, std::vector<double> signs)
        : x_(std::move(x)),
          rows_(std::move(rows)),
          signs_(std::move(signs)),
          signed_alphas_(signs_.size()),
          v_(x_.cols()) {}

    /// Goes on from the present alpha, and says whether the largest violation fell to the tolerance of `smo`,
    /// which has the linear kernel on x.
    [[nodiscard]] bool solve(Smo& smo, double scale, std::span<const double> offset) {
        // A pair that the covariance has dropped takes its weights from the others, but still needs a bias.
        constexpr double least_scale = 1e-12;
        std::vector<double> w(offset.begin(), offset.end());
        add_scaled(w, scale, v_);
        const std::vector<double> e = errors(w);
        const double cost = std::max(scale, least_scale);
        SvmDual dual;
        for (std::size_t i = 0; i < rows_.size(); ++i)
            dual.add(static_cast<std::uint32_t>(rows_[i]), cost * signs_[i], cost * signed_alphas_[i], e[i]);
        const bool converged = smo.solve(dual).converged;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (dual.coefficients[i] == cost * signed_alphas_[i]) continue;
            const double now = dual.coefficients[i] / cost;
            const double move = now - std::exchange(signed_alphas_[i], now);
            x_.for_each_nonzero(rows_[i], [&](std::size_t j, double value) { v_[j] += move * value; });
        }
        return converged;
    }

    [[nodiscard]] const std::vector<double>& v() const { return v_; }
    [[nodiscard]] double alpha(std::size_t i) const { return signs_[i] * signed_alphas_[i]; }

    struct Optimality {
        double bias = 0;
        std::size_t violations = 0;  ///< rows whose alpha and margin disagree by more than 0.01
    };
    /// The best bias for the weights w and the present alpha, and how well the three agree.
    [[nodiscard]] Optimality check(std::span<const double> w) const {
        constexpr double slack = 0.01;
        const auto is_low = [&](std::size_t i) { return alpha(i) <= slack; };
        const auto is_high = [&](std::size_t i) { return alpha(i) >= 1 - slack; };
        const std::vector<double> e = errors(w);
        double free_sum = 0;
        double free_count = 0;
        double least = -unbounded;  // that the bias can be
        double most = unbounded;
        for (std::size_t i = 0; i < e.size(); ++i) {
            if (!is_low(i) && !is_high(i)) {
                free_sum += e[i];
                free_count += 1;
            } else if (is_low(i) == (signs_[i] > 0)) {
                least = std::max(least, e[i]);
            } else {
                most = std::min(most, e[i]);
            }
        }
        Optimality result{free_count > 0        ? free_sum / free_count
                          : least == -unbounded ? most
                          : most == unbounded   ? least
                                                : (least + most) / 2};
        for (std::size_t i = 0; i < e.size(); ++i) {
            const double excess = signs_[i] * (result.bias - e[i]);  // of the margin over 1
            const double fault = is_low(i) ? -excess : is_high(i) ? excess : alpha(i) * std::abs(excess);
            result.violations += fault > slack ? 1U : 0U;
        }
        return result;
    }

private:
    [[nodiscard]] std::vector<double> errors(std::span<const double> w) const {
        std::vector<double> e = signs_;
        for (std::size_t i = 0; i < e.size(); ++i) {
            if (x_.dense() != nullptr) {
                e[i] -= dot(x_.dense()->row(rows_[i]), w);
            } else {
                x_.for_each_nonzero(rows_[i], [&](std::size_t j, double value) { e[i] -= value * w[j]; });
            }
            finite_or_throw(e[i]);
        }
        return e;
    }

    Features x_;
    std::vector<std::size_t> rows_;
    std::vector<double> signs_;
    std::vector<double> signed_alphas_;
    std::vector<double> v_;
};

struct M3mdcOptions {
    double lambda1 = 0.001;
    double lambda2 = 0.1;
    std::size_t rounds = 3;
};

struct Hyperplanes {
    Matrix<double> weights;  ///< T x d
    std::vector<double> biases;
};

std::vector<CoupledSvm> svm_for_each_pair(const Features& x, const Targets& y, const ClassPairs& pairs) {
    std::size_t copies = 0;  // of each row, among the SVMs
    for (std::size_t j = 0; j < y.dimensions(); ++j) copies += pairs.columns().count(j) - 1;
    const auto t = static_cast<double>(pairs.size());
    require_memory((3 * static_cast<double>(copies) * static_cast<double>(x.rows()) +
                    6 * t * (t + static_cast<double>(x.cols()))) *
                       sizeof(double),
                   "M3MDC over " + std::to_string(pairs.size()) + " pairs of classes");
    std::vector<CoupledSvm> svms;
    for (std::size_t at = 0; at < pairs.size(); ++at) {
        const std::vector<std::size_t> rows = pairs[at].rows_of(y);
        svms.emplace_back(x, rows, mapped(rows, [&](std::size_t i) { return pairs[at].code(y, i); }));
    }
    return svms;
}

/// sum_u shares[u] v_u.
std::vector<double> mixed_weights(const std::vector<CoupledSvm>& svms, std::span<const double> shares) {
    std::vector<double> w(svms.front().v().size());
    for (std::size_t u = 0; u < svms.size(); ++u) add_scaled(w, shares[u], svms[u].v());
    return w;
}

/// mixing: the M with w_t = sum_u M_tu v_u.
Hyperplanes sweep_until_settled(std::vector<CoupledSvm>& svms, Smo& smo, const Matrix<double>& mixing,
                                Context& context) {
    constexpr std::size_t most_sweeps = 51;
    constexpr std::size_t most_repeats = 5;
    Hyperplanes planes{Matrix<double>(svms.size(), svms.front().v().size()),
                       std::vector<double>(svms.size())};
    std::size_t before = 0;
    for (std::size_t sweep = 0, repeats = 0; sweep < most_sweeps && repeats < most_repeats; ++sweep) {
        for (std::size_t t = 0; t < svms.size(); ++t) {
            std::vector<double> others(mixing.row(t).begin(), mixing.row(t).end());
            others[t] = 0;
            if (!svms[t].solve(smo, mixing(t, t), mixed_weights(svms, others)))
                warn_not_converged(context, "an SVM of M3MDC stopped at its limit of steps",
                                   "scale the features or raise lambda1");
        }
        std::size_t violations = 0;
        for (std::size_t t = 0; t < svms.size(); ++t) {
            std::ranges::copy(mixed_weights(svms, mixing.row(t)), planes.weights.row(t).begin());
            const CoupledSvm::Optimality result = svms[t].check(planes.weights.row(t));
            planes.biases[t] = result.bias;
            violations += result.violations;
        }
        if (violations == 0) break;
        repeats = std::exchange(before, violations) == violations ? repeats + 1 : 0;
    }
    return planes;
}

/// One linear SVM (w_t, b_t) for each pair of classes, coupled by a T x T covariance C. With W = (w_1 ...
/// w_T), it minimises
///     the SVMs' hinge losses + lambda1 / 2 tr(W W') + lambda2 / 2 tr(W C^-1 W').
/// From C = I, each round sweeps over the SVMs, solving each with the others fixed, until no row violates
/// the optimality conditions, their number has stayed the same five times, or 51 sweeps are done. Then C
/// becomes (W'W)^(1/2), scaled to a trace of 1.
Hyperplanes fit_coupled_svms(const Features& x, const Targets& y, const ClassPairs& pairs,
                             const M3mdcOptions& options, Context& context) {
    if (pairs.size() == 0) return {Matrix<double>(0, x.cols())};
    std::vector<CoupledSvm> svms = svm_for_each_pair(x, y, pairs);
    const KernelMatrix kernel(KernelStore::of(x, 0, context), x, 0);
    Smo smo(kernel, violation_tolerance);
    SymmetricEigen covariance{std::vector<double>(pairs.size(), 1),
                              Matrix<double>(pairs.size(), pairs.size())};
    add_to_diagonal(covariance.vectors, 1);
    for (std::size_t round = 1;; ++round) {
        const Matrix<double> mixing = map_eigenvalues(
            covariance, [&](double c) { return c / (options.lambda1 * c + options.lambda2); });
        Hyperplanes planes = sweep_until_settled(svms, smo, mixing, context);
        if (round == options.rounds) return planes;

        covariance = symmetric_eigen(multiply(planes.weights, transposed(planes.weights)));
        for (double& value : covariance.values) value = std::sqrt(std::max(value, 0.0));
        const double trace = std::accumulate(covariance.values.begin(), covariance.values.end(), 0.0);
        if (trace == 0) return planes;
        for (double& value : covariance.values) value /= trace;
    }
}

struct FittedM3mdc {
    ClassPairs pairs;
    Hyperplanes planes;

    static FittedM3mdc fit(const Features& x, const Targets& y, const M3mdcOptions& options,
                           Context& context) {
        const ClassPairs pairs{ClassColumns(y)};
        return {pairs, fit_coupled_svms(x, y, pairs, options, context)};
    }

    static FittedM3mdc load(ArchiveReader& archive, const Shape& shape, const M3mdcOptions& /*options*/) {
        FittedM3mdc fitted{ClassPairs(ClassColumns::load(archive, shape)),
                           {archive.read_matrix<double>(), archive.read_vector<double>()}};
        const auto& [weights, biases] = fitted.planes;
        ArchiveReader::require(weights.rows() == fitted.pairs.size() && weights.cols() == shape.features &&
                                   biases.size() == fitted.pairs.size(),
                               "the weights");
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        pairs.columns().save(archive);
        archive.write_matrix(planes.weights);
        archive.write_vector(planes.biases);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        Matrix<double> values = multiply(x, transposed(planes.weights));
        add_to_rows(values, 1, planes.biases);
        return pairs.decode(values);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary =
                    "Decides between every two classes by a linear SVM, all learned together; a "
                    "class's weights are its mean over its SVMs.",
                .classes = pairs.columns().classes(),
                .feature_weights = pairs.class_means(planes.weights)};
    }
};

}  // namespace

MethodEntry m3mdc_entry() {
    return {
        .name = "M3MDC",
        .help = "Maximum margin MDC: a linear SVM for every two classes, coupled by a learned covariance.",
        .version = 3,
        .scores = ScoreKind::decision,
        .build = [](ParameterBinder& bind) {
            M3mdcOptions options;
            bind.reduce_text();
            bind.number("lambda1", options.lambda1, Range::positive(), "ridge penalty of each SVM");
            bind.tune_over({"0.001", "0.01", "0.1"});
            bind.number("lambda2", options.lambda2, Range::positive(),
                        "penalty of weights that the SVMs do not share");
            bind.integer("rounds", options.rounds, Range::at_least(1),
                         "fits of the SVMs; in 1 they are independent");
            return method_of<FittedM3mdc>(options);
        }};
}

}  // namespace mdcbench
