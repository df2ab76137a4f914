#pragma once

// Debian gives LIBSVM's header a folder; conda-forge does not.
#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "core/learners/svm_classifier.hpp"
#include "core/table/folds.hpp"

namespace mdcbench::testing {

/// The listed rows of x as LIBSVM takes them.
class LibsvmRows {
public:
    LibsvmRows(const Features& x, std::span<const std::size_t> rows) {
        std::vector<std::size_t> starts;
        for (const std::size_t i : rows) {
            starts.push_back(nodes_.size());
            x.for_each_nonzero(i, [&](std::size_t j, double value) {
                nodes_.push_back({static_cast<int>(j + 1), value});
            });
            nodes_.push_back({-1, 0});
        }
        for (const std::size_t start : starts) rows_.push_back(&nodes_[start]);
    }
    LibsvmRows(const LibsvmRows&) = delete;
    LibsvmRows& operator=(const LibsvmRows&) = delete;

    [[nodiscard]] svm_node** data() { return rows_.data(); }

private:
    std::vector<svm_node> nodes_;
    std::vector<svm_node*> rows_;
};

struct LibsvmOptions {
    int kernel = RBF;
    double cost = 1;
    double gamma_factor = 1;  ///< gamma is this over the number of columns
    double tolerance = 1e-3;
};

/// LIBSVM's model. It scores 1 for the class that it predicts, and 0 for the others.
class LibsvmClassifier final : public Classifier {
public:
    /// rows: of x, by increasing label, so that LIBSVM orders the pairs and breaks ties as we do.
    LibsvmClassifier(std::vector<ClassId> classes, const Features& x, std::span<const std::size_t> rows,
                     std::vector<double> labels, const LibsvmOptions& options)
        : Classifier(std::move(classes), x.cols()), rows_(x, rows) {
        const svm_problem problem{static_cast<int>(rows.size()), labels.data(), rows_.data()};
        const svm_parameter parameters{.svm_type = C_SVC,
                                       .kernel_type = options.kernel,
                                       .gamma = options.gamma_factor / static_cast<double>(x.cols()),
                                       .cache_size = 3000,  // megabytes, the most that our store takes
                                       .eps = options.tolerance,
                                       .C = options.cost,
                                       .shrinking = 1};
        svm_set_print_string_function(note_objective);
        model_.reset(svm_train(&problem, &parameters),
                     [](svm_model* model) { svm_free_and_destroy_model(&model); });
        objectives_.swap(printed_objectives);
    }

    /// The dual objective of each pair of classes, to the six decimals that LIBSVM prints.
    [[nodiscard]] const std::vector<double>& objectives() const { return objectives_; }

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override {
        LibsvmRows queries(with_appended(x, appended, inputs() - x.cols()), all_rows(x.rows()));
        Matrix<double> result(x.rows(), classes().size());
        for (std::size_t i = 0; i < x.rows(); ++i) {
            const auto label = static_cast<ClassId>(svm_predict(model_.get(), queries.data()[i]));
            result(i, static_cast<std::size_t>(std::ranges::find(classes(), label) - classes().begin())) = 1;
        }
        return result;
    }
    [[nodiscard]] Matrix<double> input_weights() const override { return {}; }
    void save(ArchiveWriter& /*archive*/, const Classifier* /*previous*/) const override {
        throw std::logic_error("LIBSVM's models are not saved");
    }

private:
    static inline thread_local std::vector<double> printed_objectives;

    static void note_objective(const char* printed) {
        constexpr std::string_view mark = "obj = ";
        const std::string_view text = printed;
        if (text.starts_with(mark))
            std::from_chars(text.data() + mark.size(), text.data() + text.size(),
                            printed_objectives.emplace_back());
    }

    LibsvmRows rows_;  // the model points into them
    std::shared_ptr<svm_model> model_;
    std::vector<double> objectives_;
};

/// Calls LIBSVM once for each task.
class LibsvmLearner final : public Learner {
public:
    explicit LibsvmLearner(const LibsvmOptions& options) : Learner({"LIBSVM"}), options_(options) {}

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& /*archive*/,
                                                         const ClassifierShape& /*shape*/,
                                                         const Classifier* /*previous*/) const override {
        throw std::logic_error("LIBSVM's models are not saved");
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& /*context*/) const override {
        Classifiers classifiers;
        for (const LearningTask& task : batch.tasks) {
            const auto label = [&](std::size_t row) { return batch.y(row, task.target); };
            std::vector<std::size_t> rows = batch.rows_of(task);
            std::ranges::stable_sort(rows, {}, label);
            std::vector<double> labels;
            std::vector<ClassId> classes;
            for (const std::size_t row : rows) {
                labels.push_back(label(row));
                if (classes.empty() || classes.back() != label(row)) classes.push_back(label(row));
            }
            classifiers.push_back(std::make_shared<LibsvmClassifier>(
                classes, with_appended(batch.x, batch.appended, task.appended), rows, labels, options_));
        }
        return classifiers;
    }

    LibsvmOptions options_;
};

/// c'K c / 2 - sum |c| for each pair of classes of our SVM, in double precision.
inline std::vector<double> dual_objectives(const Classifier& classifier) {
    const PairwiseSvms& svms = dynamic_cast<const SvmClassifier&>(classifier).svms();
    const Points<double>& points = svms.support->points;
    const SparseRows& pairs = *svms.coefficients.sparse();
    constexpr std::size_t width = Points<double>::panel_width;
    std::vector<double> objectives(svms.biases.size());
    std::vector<double> kernel;
    for (std::size_t t = 0; t < objectives.size(); ++t) {
        const RowIds rows =
            RowIds(pairs.columns).subspan(pairs.starts[t], pairs.starts[t + 1] - pairs.starts[t]);
        const double* c = pairs.values.data() + pairs.starts[t];
        kernel.resize(rows.size() * width);
        for (std::size_t first = 0; first < rows.size(); first += width) {
            const RowIds some = rows.subspan(first, std::min(width, rows.size() - first));
            points.distances(rows, points, some, {kernel.data(), width});
            if (svms.gamma > 0)
                product_kernels<double>().gaussian(kernel.data(), kernel.size(), svms.gamma, 600);
            for (std::size_t j = 0; j < some.size(); ++j) {
                double sum = 0;
                for (std::size_t i = 0; i < rows.size(); ++i) sum += c[i] * kernel[i * width + j];
                objectives[t] += c[first + j] * sum / (svms.gamma > 0 ? 2 : -4) - std::abs(c[first + j]);
            }
        }
    }
    return objectives;
}

/// The largest relative difference between the dual objectives of our classifier and of LIBSVM's.
inline double largest_objective_gap(const Classifier& ours, const Classifier& libsvm) {
    const std::vector<double> found = dual_objectives(ours);
    const std::vector<double>& expected = dynamic_cast<const LibsvmClassifier&>(libsvm).objectives();
    if (found.size() != expected.size()) throw std::logic_error("the two SVMs have different classes");
    double gap = 0;
    for (std::size_t t = 0; t < found.size(); ++t) gap = std::max(gap, std::abs(found[t] / expected[t] - 1));
    return gap;
}

}  // namespace mdcbench::testing
