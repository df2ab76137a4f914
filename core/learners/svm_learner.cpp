#include "core/learners/svm_learner.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <stdexcept>

#include "core/learners/libsvm.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

/// The duels of K classes over S support vectors, laid out as in LIBSVM's svm_model.
struct Duels {
    Features pool;                      ///< holds the support vectors; often the batch's own matrix
    std::vector<std::size_t> support;   ///< S rows of the pool, class after class
    std::vector<std::uint32_t> counts;  ///< how many of those each class has
    Matrix<double> coefficients;        ///< (K - 1) x S: each vector's, against each other class in turn
    std::vector<double> thresholds;     ///< minus the bias of each duel

    [[nodiscard]] bool is_finite() const {
        const auto finite = [](double value) { return std::isfinite(value); };
        return std::all_of(coefficients.values().begin(), coefficients.values().end(), finite) &&
               std::all_of(thresholds.begin(), thresholds.end(), finite);
    }
};

std::size_t duels_among(std::size_t classes) {
    return classes * (classes - 1) / 2;
}

svm_parameter libsvm_parameters(const SvmLearnerOptions& options, std::size_t inputs) {
    svm_parameter parameters{};
    parameters.svm_type = C_SVC;
    parameters.kernel_type = options.kernel == SvmKernel::rbf ? RBF : LINEAR;
    parameters.gamma = options.gamma.value_or(1 / static_cast<double>(std::max<std::size_t>(inputs, 1)));
    parameters.cache_size = 100;  // megabytes, as svm-train has
    parameters.eps = options.tolerance;
    parameters.C = options.cost;
    parameters.shrinking = 1;
    return parameters;
}

/// values: one for each duel. scores: one for each class, all 0.
void count_duels(std::span<const double> values, std::span<double> scores) {
    if (scores.size() == 2) {
        scores[0] = values[0];
        scores[1] = -values[0];
        return;
    }
    auto value = values.begin();
    for (std::size_t a = 0; a < scores.size(); ++a) {
        for (std::size_t b = a + 1; b < scores.size(); ++b) scores[*value++ >= 0 ? a : b] += 1;
    }
}

class SvmClassifier final : public Classifier {
public:
    SvmClassifier(std::vector<ClassId> classes, Duels duels, const SvmLearnerOptions& options)
        : Classifier(std::move(classes), duels.pool.cols()),
          duels_(std::move(duels)),
          parameters_(libsvm_parameters(options, inputs())) {}

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override {
        constexpr std::size_t rows_per_task = 64;
        const std::size_t k = classes().size();
        Matrix<double> result(x.rows(), k);
        if (k == 1) return result;
        LibsvmRows queries(with_appended(x, appended, inputs() - x.cols()), all_rows(x.rows()));

        // LIBSVM only reads a model, but takes no const pointers.
        Duels own = duels_;
        LibsvmRows support(own.pool, own.support);
        std::vector<int> counts(own.counts.begin(), own.counts.end());
        std::vector<int> labels(k);
        std::vector<double*> coefficients(k - 1);
        for (std::size_t a = 0; a + 1 < k; ++a) coefficients[a] = own.coefficients.row(a).data();
        svm_model model{};
        model.param = parameters_;
        model.nr_class = static_cast<int>(k);
        model.l = static_cast<int>(own.support.size());
        model.SV = support.data();
        model.sv_coef = coefficients.data();
        model.rho = own.thresholds.data();
        model.label = labels.data();
        model.nSV = counts.data();

        parallel_chunks(x.rows(), rows_per_task, [&](std::size_t first, std::size_t last) {
            std::vector<double> values(own.thresholds.size());
            for (std::size_t i = first; i < last; ++i) {
                svm_predict_values(&model, queries.data()[i], values.data());
                count_duels(values, result.row(i));
            }
        });
        return result;
    }

    /// With the linear kernel, each class's mean over its duels of the weights that speak for it.
    [[nodiscard]] Matrix<double> input_weights() const override {
        if (parameters_.kernel_type != LINEAR) return {};
        const std::size_t k = classes().size();
        Matrix<double> weights(k, inputs());
        for (std::size_t own = 0, s = 0; own < k; ++own) {
            for (const std::size_t end = s + duels_.counts[own]; s < end; ++s) {
                for (std::size_t at = 0; at + 1 < k; ++at) {
                    const std::size_t other = at < own ? at : at + 1;
                    const double factor = duels_.coefficients(at, s) / static_cast<double>(k - 1);
                    duels_.pool.for_each_nonzero(duels_.support[s], [&](std::size_t j, double value) {
                        weights(std::min(own, other), j) += factor * value;
                        weights(std::max(own, other), j) -= factor * value;
                    });
                }
            }
        }
        return weights;
    }

    void save(ArchiveWriter& archive, const Classifier* /*previous*/) const override {
        archive.write_vector(classes());
        archive.write_features(duels_.pool.select_rows(duels_.support));
        archive.write_vector(duels_.counts);
        archive.write_matrix(duels_.coefficients);
        archive.write_vector(duels_.thresholds);
    }

private:
    Duels duels_;
    svm_parameter parameters_;
};

/// Whether a duel that this thread trained has reached LIBSVM's limit of iterations.
thread_local bool libsvm_stopped_short = false;

/// Takes the place of LIBSVM's printing, which is its only account of how a duel ended.
void read_libsvm_message(const char* text) {
    constexpr long least_limit = 10'000'000;
    constexpr std::string_view mark = "#iter = ";
    const std::size_t at = std::string_view(text).find(mark);
    if (at != std::string_view::npos && std::stol(text + at + mark.size()) >= least_limit) {
        libsvm_stopped_short = true;
    }
}

/// rows: of x, by rising class, so that LIBSVM numbers the classes as we do. labels: one for each.
Duels train_duels(const Features& x, std::span<const std::size_t> rows, std::vector<double> labels,
                  const SvmLearnerOptions& options, Context& context) {
    static std::once_flag silenced;
    std::call_once(silenced, svm_set_print_string_function, read_libsvm_message);

    LibsvmRows nodes(x, rows);
    const svm_problem problem{static_cast<int>(rows.size()), labels.data(), nodes.data()};
    const svm_parameter parameters = libsvm_parameters(options, x.cols());
    const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    libsvm_stopped_short = false;
    const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameters), destroy);
    if (libsvm_stopped_short) {
        context.warn(
            "LIBSVM reached its iteration limit before its tolerance; lower cost or scale the features");
    }

    const auto k = static_cast<std::size_t>(model->nr_class);
    const auto size = static_cast<std::size_t>(model->l);
    Duels duels{.pool = x,
                .counts = {model->nSV, model->nSV + k},
                .coefficients = Matrix<double>(k - 1, size),
                .thresholds = {model->rho, model->rho + duels_among(k)}};
    for (const int from_one : std::span(model->sv_indices, size)) {
        duels.support.push_back(rows[static_cast<std::size_t>(from_one - 1)]);
    }
    for (std::size_t a = 0; a + 1 < k; ++a)
        std::copy_n(model->sv_coef[a], size, duels.coefficients.row(a).begin());
    if (!duels.is_finite()) throw std::runtime_error("the SVM overflowed; scale the features or lower cost");
    return duels;
}

class SvmLearner final : public Learner {
public:
    // It does not count as memorising: the published SEEM and MDKNN stack its in-sample predictions.
    explicit SvmLearner(const SvmLearnerOptions& options)
        : Learner(options.kernel == SvmKernel::rbf
                      ? LearnerTraits{.description = "an SVM with the rbf kernel"}
                      : LearnerTraits{.description = "a linear SVM", .weights = InputWeights::linear}),
          options_(options) {}

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* /*previous*/) const override {
        std::vector<ClassId> classes = shape.read_classes(archive);
        Duels duels{.pool = archive.read_features(),
                    .counts = archive.read_vector<std::uint32_t>(),
                    .coefficients = archive.read_matrix<double>(),
                    .thresholds = archive.read_vector<double>()};
        const std::size_t k = classes.size();
        const std::size_t size = duels.pool.rows();
        ArchiveReader::require(
            duels.pool.cols() == shape.inputs && duels.counts.size() == k && (k > 1 || size == 0) &&
                std::accumulate(duels.counts.begin(), duels.counts.end(), std::size_t{0}) == size &&
                duels.coefficients.rows() == k - 1 && duels.coefficients.cols() == size &&
                duels.thresholds.size() == duels_among(k) && duels.is_finite(),
            "an SVM");
        duels.support = all_rows(size);
        return std::make_shared<SvmClassifier>(std::move(classes), std::move(duels), options_);
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        Classifiers classifiers(batch.tasks.size());
        parallel_for(classifiers.size(),
                     [&](std::size_t t) { classifiers[t] = fit_task(batch, batch.tasks[t], context); });
        return classifiers;
    }

    [[nodiscard]] std::shared_ptr<const Classifier> fit_task(const TaskBatch& batch, const LearningTask& task,
                                                             Context& context) const {
        const auto label = [&](std::size_t row) { return batch.y(row, task.target); };
        std::vector<std::size_t> rows = batch.rows_of(task);
        std::stable_sort(rows.begin(), rows.end(),
                         [&](std::size_t a, std::size_t b) { return label(a) < label(b); });
        std::vector<double> labels;
        std::vector<ClassId> classes;
        for (const std::size_t row : rows) {
            labels.push_back(label(row));
            if (classes.empty() || classes.back() != label(row)) classes.push_back(label(row));
        }
        // LIBSVM's coefficients by duel and by vector, and our copy.
        require_memory(
            3 * static_cast<double>(classes.size()) * static_cast<double>(rows.size() * sizeof(double)),
            "an SVM for " + std::to_string(classes.size()) + " classes or class combinations");

        const Features inputs = with_appended(batch.x, batch.appended, task.appended);
        Duels duels = classes.size() > 1 ? train_duels(inputs, rows, std::move(labels), options_, context)
                                         : Duels{.pool = inputs, .counts = {0}};
        if (task.appended > 0) {  // the pool is this task's alone, so only what it uses is worth keeping
            duels.pool = inputs.select_rows(duels.support);
            duels.support = all_rows(duels.support.size());
        }
        return std::make_shared<SvmClassifier>(std::move(classes), std::move(duels), options_);
    }

    SvmLearnerOptions options_;
};

SharedLearner build_svm_learner(ParameterBinder& bind) {
    SvmLearnerOptions options;
    bind.choice("kernel", options.kernel, {"linear", "rbf"}, "rbf is exp(-gamma * squared distance)");
    bind.number("cost", options.cost, Range::positive(), "weight of the hinge loss, LIBSVM's C");
    bind.number("tolerance", options.tolerance, Range::share(),
                "violation at which a duel stops, as LIBSVM's -e");
    bind.number("gamma", options.gamma, Range::positive(),
                "narrowness of the rbf kernel; auto is 1 / the columns that a classifier sees");
    return make_svm_learner(options);
}

}  // namespace

SharedLearner make_svm_learner(const SvmLearnerOptions& options) {
    return std::make_shared<SvmLearner>(options);
}

LearnerEntry svm_learner_entry() {
    return {"svm", "LIBSVM's support vector machine: every two classes duel, and the most votes win.",
            build_svm_learner};
}

}  // namespace mdcbench
