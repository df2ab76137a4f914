// The classifier that LIBSVM defines. For each pair of classes a < b it minimises on the rows of those two
//     |w|^2 / 2 + cost * sum_i weight_i max(0, 1 - y_i (w.phi(x_i) + bias)),
// where the bias is not penalised. These classifiers then vote: see one_vs_one.hpp.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "core/learners/one_vs_one.hpp"
#include "core/learners/svm_classifier.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/gram/smo.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {
namespace {

enum class SvmKernel {
    linear,
    rbf,  ///< exp(-gamma |x - x'|^2)
};

struct SvmLearnerOptions {
    SvmKernel kernel = SvmKernel::rbf;
    double cost = 1;
    double tolerance = 1e-3;
    ParameterValue gamma;  ///< a number, "scale", or by default 1 / the columns that a task sees
    double gamma_factor = 1;

    /// The gamma of PairwiseSvms. variance: of all the numbers that a task sees, if gamma is "scale".
    [[nodiscard]] double gamma_for(std::size_t inputs, double variance = 1) const {
        if (kernel == SvmKernel::linear) return 0;
        const double* given = std::get_if<double>(&gamma);
        const double spread = static_cast<double>(inputs) * variance;
        const double usual = given != nullptr ? *given : spread > 0 ? 1 / spread : 1;
        return std::clamp(gamma_factor * usual, 1e-300, 1e300);
    }
};

/// Of all the numbers in the listed rows of x, zeros included. weights: one for each row of x, or none.
double variance_of_entries(const Features& x, std::span<const std::size_t> rows,
                           std::span<const double> weights) {
    const auto mean_of = [&](const auto& term) {
        double sum = 0;
        double count = 0;
        for (const std::size_t i : rows) {
            const double weight = weights.empty() ? 1 : weights[i];
            std::size_t zeros = x.cols();
            x.for_each_nonzero(i, [&](std::size_t, double value) {
                sum += weight * term(value);
                --zeros;
            });
            sum += weight * static_cast<double>(zeros) * term(0.0);
            count += weight * static_cast<double>(x.cols());
        }
        return count > 0 ? sum / count : 0;
    };
    const double mean = mean_of(std::identity());
    return finite_or_throw(mean_of([&](double value) { return (value - mean) * (value - mean); }));
}

/// A task's classifiers, whose coefficients still have a column for each row of the batch.
struct SolvedTask {
    std::vector<ClassId> classes;
    SparseRows coefficients;
    std::vector<double> biases;
    double gamma = 0;

    void append(const SolvedTask& more) {
        for (const std::size_t end : std::span(more.coefficients.starts).subspan(1))
            coefficients.starts.push_back(coefficients.values.size() + end);
        extend(coefficients.columns, more.coefficients.columns);
        extend(coefficients.values, more.coefficients.values);
        extend(biases, more.biases);
    }
};

/// Gives the tasks' classifiers one set of support vectors: the rows of `inputs` that any of them uses.
Classifiers with_support_vectors(std::span<SolvedTask* const> tasks, const Features& inputs) {
    std::vector<std::uint32_t> places(inputs.rows());
    for (const SolvedTask* task : tasks) {
        for (const std::uint32_t row : task->coefficients.columns) places[row] = 1;
    }
    std::vector<std::size_t> used;
    for (std::size_t row = 0; row < places.size(); ++row) {
        if (std::exchange(places[row], static_cast<std::uint32_t>(used.size())) != 0) used.push_back(row);
    }
    const auto support = std::make_shared<const SupportVectors>(inputs.select_rows(used));
    return mapped(tasks, [&](SolvedTask* task) -> std::shared_ptr<const Classifier> {
        task->coefficients.cols = used.size();
        for (std::uint32_t& row : task->coefficients.columns) row = places[row];
        return std::make_shared<SvmClassifier>(std::move(task->classes),
                                               PairwiseSvms{support, Features(std::move(task->coefficients)),
                                                            std::move(task->biases), task->gamma});
    });
}

class SvmLearner final : public Learner {
public:
    // It does not count as memorising: the published SEEM and MDKNN stack its in-sample predictions.
    explicit SvmLearner(SvmLearnerOptions options)
        : Learner(options.kernel == SvmKernel::rbf
                      ? LearnerTraits{.description = "an SVM with the rbf kernel"}
                      : LearnerTraits{.description = "a linear SVM", .weights = InputWeights::linear}),
          options_(std::move(options)) {}

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* previous) const override {
        return SvmClassifier::load(archive, shape, previous, options_.gamma_for(shape.inputs));
    }

    void score_each(const Classifiers& classifiers, const Features& x, Context& /*context*/,
                    const ScoreVisitor& visit) const override {
        const auto svms =
            mapped(classifiers, [](const auto& one) { return &dynamic_cast<const SvmClassifier&>(*one); });
        const auto kernel_of = [&](std::size_t t) {
            return std::pair(svms[t]->svms().support.get(), svms[t]->svms().gamma);
        };
        for (std::size_t first = 0, last = 0; first < svms.size(); first = last) {
            while (last < svms.size() && kernel_of(last) == kernel_of(first)) ++last;
            const auto scores =
                SvmClassifier::scores_of_each(std::span(svms).subspan(first, last - first), x);
            for (std::size_t t = first; t < last; ++t) visit(t, scores[t - first]);
        }
    }

private:
    using RowsByClass = std::vector<std::vector<std::uint32_t>>;

    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        double passes = 0;  // a task reads the kernel among its rows about twice
        for (const LearningTask& task : batch.tasks) {
            const std::size_t rows = task.rows ? task.rows->size() : batch.x.rows();
            passes += 2 * std::pow(static_cast<double>(rows) / static_cast<double>(batch.x.rows()), 2);
        }
        const std::shared_ptr<const KernelStore> store =
            KernelStore::of(batch.x, options_.kernel == SvmKernel::rbf ? passes : 0, context);

        // The tasks on the features alone share their support vectors. The others see columns of their own.
        std::vector<SolvedTask> solved(batch.tasks.size());
        Classifiers classifiers(solved.size());
        parallel_for(solved.size(), [&](std::size_t t) {
            const LearningTask& task = batch.tasks[t];
            const Features inputs = with_appended(batch.x, batch.appended, task.appended);
            solved[t] = solve_task(batch, task, inputs, store, context);
            if (task.appended > 0)
                classifiers[t] = with_support_vectors(std::array{&solved[t]}, inputs).front();
        });
        std::vector<SolvedTask*> plain;
        for (std::size_t t = 0; t < solved.size(); ++t) {
            if (!classifiers[t]) plain.push_back(&solved[t]);
        }
        const Classifiers sharing = with_support_vectors(plain, batch.x);
        for (std::size_t t = 0, next = 0; t < solved.size(); ++t) {
            if (!classifiers[t]) classifiers[t] = sharing[next++];
        }
        return classifiers;
    }

    [[nodiscard]] SolvedTask solve_task(const TaskBatch& batch, const LearningTask& task,
                                        const Features& inputs,
                                        const std::shared_ptr<const KernelStore>& store,
                                        Context& context) const {
        std::vector<std::size_t> rows = batch.rows_of(task);
        std::ranges::sort(rows);
        std::map<ClassId, std::vector<std::uint32_t>> by_label;
        for (const std::size_t row : rows)
            by_label[batch.y(row, task.target)].push_back(static_cast<std::uint32_t>(row));
        SolvedTask solved;
        RowsByClass members;
        for (auto& [label, own] : by_label) {
            solved.classes.push_back(label);
            members.push_back(std::move(own));
        }
        const auto k = static_cast<double>(members.size());
        // With two support vectors, and a copy while the pairs are joined.
        constexpr double bytes_per_pair = 100;
        require_memory(k * k / 2 * bytes_per_pair,
                       "an SVM for " + std::to_string(members.size()) + " classes or class combinations");

        const bool by_scale = std::holds_alternative<std::string>(options_.gamma);
        solved.gamma = options_.gamma_for(
            inputs.cols(), by_scale ? variance_of_entries(inputs, rows, batch.y.weights()) : 1);
        const KernelMatrix kernel(store, inputs, solved.gamma);

        std::vector<SolvedTask> parts(members.size() - 1);
        parallel_for(parts.size(), [&](std::size_t a) {
            parts[a] = solve_pairs(kernel, members, a, batch.y.weights(), context);
        });
        for (const SolvedTask& part : parts) solved.append(part);
        return solved;
    }

    /// The pairs of class a with each later class.
    [[nodiscard]] SolvedTask solve_pairs(const KernelMatrix& kernel, const RowsByClass& members,
                                         std::size_t a, std::span<const double> weights,
                                         Context& context) const {
        SolvedTask solved;
        Smo smo(kernel, options_.tolerance);
        SvmDual dual;
        const auto add = [&](std::uint32_t row, double sign) {
            dual.add(row, sign * options_.cost * (weights.empty() ? 1 : weights[row]), 0, sign);
        };
        for (const std::vector<std::uint32_t>& others : std::span(members).subspan(a + 1)) {
            dual.clear();
            auto other = others.begin();
            for (const std::uint32_t row : members[a]) {
                for (; other != others.end() && *other < row; ++other) add(*other, -1);
                add(row, 1);
            }
            for (; other != others.end(); ++other) add(*other, -1);

            const Smo::Outcome outcome = smo.solve(dual);
            if (!outcome.converged) {
                warn_not_converged(context, "an SVM reached its limit of steps before its tolerance",
                                   "lower learner.cost or scale the features");
            }
            for (std::size_t i = 0; i < dual.size(); ++i) {
                if (dual.coefficients[i] != 0)
                    add_entry(solved.coefficients, dual.rows[i], dual.coefficients[i]);
            }
            end_row(solved.coefficients);
            solved.biases.push_back(outcome.bias);
        }
        return solved;
    }

    SvmLearnerOptions options_;
};

SharedLearner build_svm_learner(ParameterBinder& bind) {
    SvmLearnerOptions options;
    bind.choice("kernel", options.kernel, {"linear", "rbf"}, "rbf is exp(-gamma * squared distance)");
    bind.number("cost", options.cost, Range::positive(), "weight of the hinge loss, LIBSVM's C");
    bind.tune_over({"1", "10", "100"});
    bind.number("tolerance", options.tolerance, Range::share(),
                "violation at which the solver stops, as LIBSVM's -e");
    bind.number_or_rule(
        "gamma", options.gamma, Range::positive(), {"scale"},
        "narrowness of the rbf kernel; auto is 1 / the columns that a classifier sees, and scale "
        "divides that by the variance of their values");
    // "auto" suits one scale of features only, and a method may append columns of quite another.
    const bool is_rbf = options.kernel == SvmKernel::rbf;
    if (is_rbf) bind.tune_over({"scale"});
    bind.number("gamma_factor", options.gamma_factor, Range::positive(), "multiplies gamma");
    if (is_rbf) bind.tune_over({"1", "0.25", "4"});
    constexpr std::size_t linear_kernel_version = 2;  // for changes that leave the rbf kernel's results alone
    if (!is_rbf) bind.uses("linear kernel", linear_kernel_version, true);
    return std::make_shared<SvmLearner>(std::move(options));
}

}  // namespace

LearnerEntry svm_learner_entry() {
    return {
        .name = "svm",
        .help =
            "A support vector machine as LIBSVM defines it: one-vs-one classifiers, and the most votes win.",
        .declare = build_svm_learner,
        .version = 3,
        .deterministic = true};
}

}  // namespace mdcbench
