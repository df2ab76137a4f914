// A linear support vector machine for each class against the rest, made for wide sparse features. With
// y_i = 1 or -1, and a constant 1 among the features, it minimises
//     |w|^2 / 2 + cost * sum_i weight_i max(0, 1 - y_i w'x_i)^2
// by coordinate descent on the dual (Hsieh et al., 2008, Algorithm 1). The classes of all dimensions lie side
// by side in the lanes of a vector, so that a pass reads each row once for many of them, at O(non-zeros * L).
// Each dimension takes the cost with the least out-of-fold log loss, and its probabilities come from a Link.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/learners/early_stopping.hpp"
#include "core/learners/smooth/linear_odds.hpp"
#include "core/learners/smooth/link.hpp"
#include "core/numeric/aligned.hpp"
#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/softmax.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/table/splitter.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

/// Each starts from the solution of the one before.
constexpr std::array<float, 3> svm_costs{0.04F, 0.16F, 0.64F};
constexpr std::size_t classes_at_once = 64;

/// The rows in single precision, each column scaled to at most 1, and with a last column of ones.
class SvmRows {
public:
    explicit SvmRows(const Features& x) : scales_(x.cols(), 1) {
        // A category's column would outweigh the terms of a text, which share a length of 1.
        constexpr double indicator_scale = 0.6;
        std::vector<double> largest(x.cols(), 1);
        std::vector<bool> is_indicator(x.cols(), true);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            x.for_each_nonzero(i, [&](std::size_t j, double value) {
                largest[j] = std::max(largest[j], std::abs(value));
                if (value != 1) is_indicator[j] = false;
            });
        }
        for (std::size_t j = 0; j < x.cols(); ++j)
            scales_[j] = is_indicator[j] ? indicator_scale : 1 / largest[j];
        scales_.push_back(1);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            squares_.push_back(0);
            const auto add = [&](std::size_t j, double value) {
                columns_.push_back(static_cast<std::uint32_t>(j));
                values_.push_back(static_cast<float>(value * scales_[j]));
                squares_.back() += values_.back() * values_.back();
            };
            x.for_each_nonzero(i, add);
            add(x.cols(), 1);
            starts_.push_back(values_.size());
        }
    }

    [[nodiscard]] std::size_t cols() const { return scales_.size(); }
    [[nodiscard]] double scale(std::size_t j) const { return scales_[j]; }
    [[nodiscard]] float square(std::size_t i) const { return squares_[i]; }
    [[nodiscard]] SparseView<float> row(std::size_t i) const {
        return {&starts_[i], columns_.data(), values_.data(), 1};
    }

private:
    std::vector<double> scales_;
    std::vector<std::size_t> starts_{0};
    std::vector<std::uint32_t> columns_;
    std::vector<float> values_;
    std::vector<float> squares_;
};

/// The machines of some classes, on some rows.
class SvmBlock {
public:
    SvmBlock(const SvmRows& x, const Targets& y, std::span<const ClassRef> classes,
             std::vector<std::size_t> rows)
        : x_(x),
          y_(y),
          row_weights_(tempered_weights(y)),
          classes_(classes),
          rows_(std::move(rows)),
          width_(product_kernels<float>().padded(classes.size())),
          weights_(x.cols() * width_),
          duals_(y.rows(), classes.size()),
          scores_(width_),
          steps_(width_) {}

    /// With a cost for each class. It ends when a pass finds little left to gain.
    void solve(std::span<const float> costs, Random& random) {
        constexpr int most_passes = 12;
        constexpr double tolerance = 0.03;  // of the dual objective
        for (int pass = 0; pass < most_passes; ++pass) {
            stop_point();
            random.shuffle<std::size_t>(rows_);
            double gain = 0;
            for (const std::size_t i : rows_) gain += step(i, costs);
            objective_ += gain;
            if (gain <= tolerance * objective_) break;
        }
    }

    [[nodiscard]] std::span<const float> scores(std::size_t i) {
        std::ranges::fill(scores_, 0);
        product_kernels<float>().sparse({scores_.data(), width_}, x_.row(i), {weights_.data(), width_},
                                        width_);
        return std::span(scores_).first(classes_.size());
    }

    /// Of a column of the unscaled features.
    [[nodiscard]] double weight(std::size_t j, std::size_t c) const {
        return weights_[j * width_ + c] * x_.scale(j);
    }

private:
    /// Sets row i's dual variables to their best values, and returns what the objective gains.
    float step(std::size_t i, std::span<const float> costs) {
        const std::span<const float> values = scores(i);
        const float row_weight = row_weights_.empty() ? 1 : static_cast<float>(row_weights_[i]);
        float gain = 0;
        for (std::size_t c = 0; c < values.size(); ++c) {
            const float sign = y_(i, classes_[c].dimension) == classes_[c].class_id ? 1 : -1;
            const float ridge = 0.5F / (costs[c] * row_weight);
            const float curvature = x_.square(i) + ridge;
            const float slope = 1 - sign * values[c] - ridge * duals_(i, c);
            const float change = std::max(slope / curvature, -duals_(i, c));
            duals_(i, c) += change;
            steps_[c] = sign * change;
            gain += change * (slope - 0.5F * curvature * change);
        }
        if (std::ranges::any_of(steps_, [](float step) { return step != 0; })) {
            product_kernels<float>().sparse_transposed({weights_.data(), width_}, x_.row(i),
                                                       {steps_.data(), width_}, width_);
        }
        return gain;
    }

    const SvmRows& x_;
    const Targets& y_;
    std::vector<double> row_weights_;
    std::span<const ClassRef> classes_;
    std::vector<std::size_t> rows_;
    std::size_t width_;
    AlignedVector<float> weights_;  // columns x width
    Matrix<float> duals_;
    AlignedVector<float> scores_;
    AlignedVector<float> steps_;
    double objective_ = 0;  // roughly, once the costs have changed
};

/// For each cost, the n x L values of machines that did not see the row.
std::vector<Matrix<double>> held_out_values(const SvmRows& x, const Targets& y,
                                            std::span<const ClassRef> classes, std::span<const Split> splits,
                                            std::uint64_t seed) {
    std::vector<Matrix<double>> values(svm_costs.size(), Matrix<double>(y.rows(), classes.size()));
    parallel_for(splits.size(), [&](std::size_t part) {
        parallel_chunks(classes.size(), classes_at_once, [&](std::size_t first, std::size_t last) {
            SvmBlock block(x, y, classes.subspan(first, last - first), splits[part].train);
            Random random(derive_seed(seed, part));
            for (std::size_t at = 0; at < svm_costs.size(); ++at) {
                block.solve(std::vector(last - first, svm_costs.at(at)), random);
                for (const std::size_t i : splits[part].test)
                    std::ranges::copy(block.scores(i), &values[at](i, first));
            }
        });
    });
    return values;
}

double log_loss_of_odds(Matrix<double> odds, std::span<const ClassId> labels,
                        std::span<const double> evidence) {
    double loss = 0;
    for (std::size_t i = 0; i < odds.rows(); ++i) {
        softmax(odds.row(i));
        loss += evidence[i] * bounded_log_loss(odds(i, labels[i]));
    }
    return loss;
}

WithOutOfFold<TargetsFit> fit_linear_svms(const Features& given, const Targets& y, std::size_t parts,
                                          std::uint64_t seed) {
    const ClassColumns columns(y);
    const std::span<const ClassRef> classes = columns.classes();
    require_memory(static_cast<double>(columns.size() * (2 * given.cols() * sizeof(float) +
                                                         (svm_costs.size() + 2) * y.rows() * sizeof(double))),
                   "a linear SVM with these features and classes");
    const SvmRows x(given);
    const std::vector<Matrix<double>> values =
        held_out_values(x, y, classes, validation_splits(y, seed, parts), seed);

    std::vector<float> costs(columns.size());
    std::vector<Link> links(y.dimensions());
    Matrix<double> out_of_fold(y.rows(), columns.size());
    parallel_for(y.dimensions(), [&](std::size_t j) {
        const std::vector<double> evidence = evidence_of_rows(y, j);
        const std::vector<ClassId> labels = columns.labels(y, j);
        double least = 0;
        for (std::size_t at = 0; at < svm_costs.size(); ++at) {
            Matrix<double> own = columns.of_dimension(j, values[at]);
            Link link = Link::fit(own, labels, evidence, y.weights());
            link.apply(own);
            const double loss = log_loss_of_odds(own, labels, evidence);
            if (at > 0 && loss >= least) break;
            least = loss;
            links[j] = std::move(link);
            std::fill_n(&costs[columns.first(j)], columns.count(j), svm_costs.at(at));
            for (std::size_t i = 0; i < y.rows(); ++i)
                std::ranges::copy(own.row(i), &out_of_fold(i, columns.first(j)));
        }
    });

    Matrix<float> weights(x.cols(), columns.size());
    parallel_chunks(classes.size(), classes_at_once, [&](std::size_t first, std::size_t last) {
        SvmBlock block(x, y, classes.subspan(first, last - first), all_rows(y.rows()));
        Random random(seed);
        block.solve(std::span(costs).subspan(first), random);
        for (std::size_t a = 0; a < x.cols(); ++a) {
            for (std::size_t c = first; c < last; ++c)
                weights(a, c) = static_cast<float>(block.weight(a, c - first));
        }
    });
    for (std::size_t j = 0; j < links.size(); ++j) links[j].apply_to_weights(weights, columns.first(j));
    return {std::make_shared<LinearOdds>(columns, std::move(weights)),
            std::make_shared<Matrix<double>>(columns.softmax(std::move(out_of_fold)))};
}

SharedLearner build_linear_svm_learner(ParameterBinder& bind) {
    std::size_t parts = 4;
    bind.integer("parts", parts, Range::between(2, 100),
                 "folds of the cross-validation that chooses the cost");
    return make_targets_learner(
        {.description = "linear support vector machines",
         .fit = [parts](const Features& x, const Targets& y, bool /*out_of_fold*/,
                        Context& context) { return fit_linear_svms(x, y, parts, context.seed()); },
         .load = LinearOdds::load});
}

}  // namespace

LearnerEntry linear_svm_learner_entry() {
    return {"linear_svm",
            "One-vs-rest linear SVMs for text and other sparse features, with the cost that cross-validation "
            "chooses.",
            build_linear_svm_learner};
}

}  // namespace mdcbench
