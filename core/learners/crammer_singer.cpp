#include "core/learners/crammer_singer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/learners/logistic_learner.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/svm.hpp"
#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"
#include "core/table/class_columns.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

class CrammerSingerLearner final : public Learner {
public:
    explicit CrammerSingerLearner(double cost)
        : Learner({.description = "a linear multi-class SVM", .weights = InputWeights::linear}), cost_(cost) {
        if (!(cost > 0)) throw std::invalid_argument("the weight of an SVM's loss must be above 0");
    }

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* previous) const override {
        return make_logistic_learner()->load(archive, shape, previous);
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        Classifiers classifiers(batch.tasks.size());
        for (const TaskRun& run : batch.runs(TaskBatch::Alike::rows_and_columns)) {
            const TaskBatch own = batch.packed(run);
            const Features x = with_appended(own.x, own.appended, own.tasks.front().appended);
            const auto fitted = SharedWork::share<Classifiers>(
                context, fmt::format("Crammer-Singer {}", cost_), {x.identity(), own.y.identity()},
                [&](Context& inner) { return fit_each_target(x, own.y, inner); });
            std::ranges::copy(*fitted, &classifiers[run.first]);
        }
        return classifiers;
    }

    [[nodiscard]] Classifiers fit_each_target(const Features& x, const Targets& y, Context& context) const {
        const ClassColumns columns(y);
        std::vector<std::size_t> slowest_first = all_rows(y.dimensions());
        std::ranges::stable_sort(slowest_first, std::greater<>(),
                                 [&](std::size_t j) { return columns.count(j); });
        Classifiers classifiers(y.dimensions());
        parallel_for(y.dimensions(), [&](std::size_t at) {
            const std::size_t j = slowest_first[at];
            SvmFit fit = fit_svm(x, columns.labels(y, j), columns.count(j),
                                 {.cost = cost_, .seed = derive_seed(context.seed(), j)}, y.weights());
            if (!fit.converged)
                warn_not_converged(context, "the SVM reached its iteration limit before its tolerance",
                                   "lower gamma");
            classifiers[j] =
                std::make_shared<LinearClassifier>(columns.classes_of(j), std::move(fit.weights));
        });
        return classifiers;
    }

    double cost_;
};

}  // namespace

SharedLearner make_crammer_singer_learner(double cost) {
    return std::make_shared<CrammerSingerLearner>(cost);
}

}  // namespace mdcbench
