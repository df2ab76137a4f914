#pragma once

#include <linear.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "core/learners/logistic_learner.hpp"

// LIBLINEAR as an oracle and a peer, and the objectives by which it and our solvers are judged.

namespace mdcbench::testing {

/// Rows (x, leading columns of `appended`, 1) in LIBLINEAR's form.
class LiblinearRows {
public:
    explicit LiblinearRows(const Features& x, const Matrix<double>& appended = {}, std::size_t used = 0)
        : inputs_(x.cols() + used) {
        std::vector<std::size_t> starts;
        const auto add = [&](std::size_t j, double value) {
            nodes_.push_back({static_cast<int>(j + 1), value});
        };
        for (std::size_t i = 0; i < x.rows(); ++i) {
            starts.push_back(nodes_.size());
            x.for_each_nonzero(i, add);
            for (std::size_t j = 0; j < used; ++j) {
                if (appended(i, j) != 0) add(x.cols() + j, appended(i, j));
            }
            add(inputs_, 1);
            nodes_.push_back({-1, 0});
        }
        for (const std::size_t start : starts) rows_.push_back(&nodes_[start]);
    }

    /// solver: L2R_LR (-s 0), MCSVM_CS (-s 4) or L1R_LR (-s 6), with -B 1.
    [[nodiscard]] LinearClassifier train(std::span<const ClassId> labels, int solver, double tolerance,
                                         double cost = 1) {
        set_print_string_function([](const char*) {});
        std::vector<double> targets(labels.begin(), labels.end());
        const problem data{static_cast<int>(rows_.size()), static_cast<int>(inputs_ + 1), targets.data(),
                           rows_.data(), 1};
        const parameter settings{.solver_type = solver, .eps = tolerance, .C = cost};
        model* fitted = ::train(&data, &settings);
        std::vector<ClassId> classes(fitted->label, fitted->label + fitted->nr_class);
        std::sort(classes.begin(), classes.end());
        const std::size_t count = classes.size();
        const bool one_vector = count == 2 && solver != MCSVM_CS;
        Matrix<double> weights(inputs_ + 1, count);
        for (std::size_t a = 0; a < count; ++a) {
            const auto own =
                std::lower_bound(classes.begin(), classes.end(), static_cast<ClassId>(fitted->label[a]));
            for (std::size_t j = 0; j <= inputs_; ++j) {
                weights(j, static_cast<std::size_t>(own - classes.begin())) =
                    one_vector ? (a == 0 ? 1 : -1) * fitted->w[j] : fitted->w[j * count + a];
            }
        }
        free_and_destroy_model(&fitted);
        return {std::move(classes), std::move(weights)};
    }

private:
    std::size_t inputs_;
    std::vector<feature_node> nodes_;
    std::vector<feature_node*> rows_;
};

inline double softplus(double s) {
    return std::max(s, 0.0) + std::log1p(std::exp(-std::abs(s)));
}

/// The base learner's objective for each class.
inline std::vector<double> logistic_objectives(const LinearClassifier& classifier, const Features& x,
                                               const Matrix<double>& appended,
                                               std::span<const ClassId> labels, double cost = 1) {
    const Matrix<double> scores = classifier.scores(x, appended);
    std::vector<double> objectives(scores.cols());
    for (std::size_t a = 0; a < objectives.size(); ++a) {
        for (const double w : classifier.weights().column(a)) objectives[a] += w * w / 2;
    }
    for (std::size_t i = 0; i < x.rows(); ++i) {
        for (std::size_t a = 0; a < objectives.size(); ++a) {
            objectives[a] +=
                cost * softplus(labels[i] == classifier.classes()[a] ? -scores(i, a) : scores(i, a));
        }
    }
    return objectives;
}

/// The Crammer-Singer objective, for labels that count the classifier's columns.
inline double svm_objective(const Matrix<double>& weights, const Features& x, std::span<const ClassId> labels,
                            double cost = 1) {
    const Matrix<double> scores = LinearClassifier({}, weights).scores(x, {});
    const std::span<const double> w = weights.values();
    double objective = std::inner_product(w.begin(), w.end(), w.begin(), 0.0) / 2;
    for (std::size_t i = 0; i < x.rows(); ++i) {
        double worst = 0;
        for (std::size_t a = 0; a < scores.cols(); ++a) {
            if (a != labels[i]) worst = std::max(worst, 1 + scores(i, a) - scores(i, labels[i]));
        }
        objective += cost * worst;
    }
    return objective;
}

}  // namespace mdcbench::testing
