#include "core/learners/all_targets.hpp"

#include <algorithm>
#include <limits>

#include "core/numeric/random.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"
#include "core/table/splitter.hpp"

namespace mdcbench {
namespace {

struct ShapedFit {
    std::shared_ptr<const TargetsFit> fit;
    Shape shape;
};

/// One dimension of a fit.
class TargetClassifier final : public Classifier {
public:
    TargetClassifier(std::shared_ptr<const ShapedFit> all, std::size_t dimension)
        : Classifier(all->fit->columns().classes_of(dimension), all->shape.features),
          all_(std::move(all)),
          dimension_(dimension) {}

    [[nodiscard]] std::size_t dimension() const { return dimension_; }
    /// Null unless `classifier` is one of these.
    [[nodiscard]] static std::shared_ptr<const ShapedFit> fit_of(const Classifier* classifier) {
        const auto* const known = dynamic_cast<const TargetClassifier*>(classifier);
        return known != nullptr ? known->all_ : nullptr;
    }

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override {
        return all_->fit->probabilities_of(dimension_, with_appended(x, appended, inputs() - x.cols()));
    }

    [[nodiscard]] Matrix<double> input_weights() const override {
        const std::span<const float> shares = all_->fit->importances_of(dimension_);
        if (shares.empty()) return {};
        Matrix<double> weights(classes().size(), inputs());
        for (std::size_t c = 0; c < weights.rows(); ++c) std::ranges::copy(shares, weights.row(c).begin());
        return weights;
    }

    /// The class counts and the fit, or no counts if it is that of `previous`; then the dimension.
    void save(ArchiveWriter& archive, const Classifier* previous) const override {
        const bool is_new = fit_of(previous) != all_;
        archive.write_vector(is_new ? all_->shape.class_counts : std::vector<std::size_t>());
        if (is_new) all_->fit->save(archive);
        archive.write_size(dimension_);
    }

private:
    std::shared_ptr<const ShapedFit> all_;
    std::size_t dimension_;
};

class TargetsLearner final : public Learner {
public:
    explicit TargetsLearner(TargetsRecipe recipe)
        : Learner({.description = recipe.description,
                   .scores = ScoreKind::probability,
                   .weights = recipe.weights,
                   .memorises = true}),
          recipe_(std::move(recipe)) {}

    [[nodiscard]] bool has_free_out_of_fold(const Targets& y) const override {
        return recipe_.out_of_fold == OutOfFoldCost::free ||
               (recipe_.out_of_fold == OutOfFoldCost::free_for_independent_rows && out_of_bag_serves(y));
    }

    /// A fit goes through the rows once for all its classifiers, and for all methods that share it.
    void score_each(const Classifiers& classifiers, const Features& x, Context& context,
                    const ScoreVisitor& visit) const override {
        std::shared_ptr<const ShapedFit> current;
        std::shared_ptr<const Matrix<double>> probabilities;
        for (std::size_t t = 0; t < classifiers.size(); ++t) {
            if (const auto all = TargetClassifier::fit_of(classifiers[t].get()); all != current) {
                current = all;
                probabilities =
                    SharedWork::share<Matrix<double>>(context, "probabilities", {all->fit, x.identity()},
                                                      [&](Context&) { return all->fit->probabilities(x); });
            }
            const std::size_t j = dynamic_cast<const TargetClassifier&>(*classifiers[t]).dimension();
            visit(t, current->fit->columns().of_dimension(j, *probabilities));
        }
    }

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* previous) const override {
        std::shared_ptr<const ShapedFit> all = TargetClassifier::fit_of(previous);
        if (const Shape own{shape.inputs, archive.read_vector<std::size_t>()}; own.dimensions() > 0) {
            const std::size_t most = *std::max_element(own.class_counts.begin(), own.class_counts.end());
            ArchiveReader::require(most <= std::numeric_limits<ClassId>::max(), "the classes of a fit");
            all = std::make_shared<ShapedFit>(ShapedFit{recipe_.load(archive, own), own});
        }
        const std::size_t j = archive.read_size();
        ArchiveReader::require(all && all->shape.features == shape.inputs && j < all->shape.dimensions() &&
                                   all->shape.class_counts[j] == shape.class_count,
                               "a classifier's fit");
        return std::make_shared<TargetClassifier>(std::move(all), j);
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        return fit_runs(batch, false, context).classifiers;
    }

    [[nodiscard]] OutOfFoldFit do_fit_out_of_fold(const TaskBatch& batch, Context& context) const override {
        // The recipe's own cross-fitting is shared work, which only a fit on the caller's very data can be.
        const bool by_recipe =
            recipe_.out_of_fold != OutOfFoldCost::cross_fitting || batch.is_of_each_target();
        return by_recipe ? fit_runs(batch, true, context) : Learner::do_fit_out_of_fold(batch, context);
    }

    [[nodiscard]] OutOfFoldFit fit_runs(const TaskBatch& batch, bool out_of_fold, Context& context) const {
        OutOfFoldFit fit{Classifiers(batch.tasks.size()), std::vector<Matrix<double>>(batch.tasks.size())};
        const std::vector<TaskRun> runs = batch.runs(TaskBatch::Alike::rows_and_columns);
        parallel_for(runs.size(), [&](std::size_t r) {
            const TaskBatch packed = batch.packed(runs[r]);
            const Features x = with_appended(packed.x, packed.appended, packed.tasks.front().appended);
            // No other method can ask for a fit on a private copy, and shared work would keep it alive.
            Context apart(derive_seed(context.seed(), r));
            Context& used = x.identity() == batch.x.identity() ? context : apart;
            const WithOutOfFold<TargetsFit> made = recipe_.fit(x, packed.y, out_of_fold, used);
            const Classifiers classifiers = classifiers_of(made.fit, Shape::of(x, packed.y));
            for (std::size_t t = 0; t < classifiers.size(); ++t) {
                fit.classifiers[runs[r].first + t] = classifiers[t];
                if (out_of_fold)
                    fit.scores[runs[r].first + t] = made.fit->columns().of_dimension(t, *made.probabilities);
            }
        });
        return fit;
    }

    TargetsRecipe recipe_;
};

}  // namespace

Matrix<double> TargetsFit::by_chunks(const Features& x,
                                     const std::function<Matrix<double>(const Features&)>& of_some) const {
    constexpr std::size_t rows_at_once = 512;
    Matrix<double> result(x.rows(), columns_.size());
    parallel_chunks(x.rows(), rows_at_once, [&](std::size_t first, std::size_t last) {
        const Matrix<double> part = of_some(row_range(x, first, last - first));
        std::ranges::copy(part.values(), result.row(first).data());
    });
    return result;
}

Matrix<double> TargetsFit::probabilities_of(std::size_t j, const Features& x) const {
    return columns_.of_dimension(j, probabilities(x));
}

bool out_of_bag_serves(const Targets& y) {
    return rows_are_independent(y) && y.weights().empty();
}

SharedLearner make_targets_learner(TargetsRecipe recipe) {
    return std::make_shared<TargetsLearner>(std::move(recipe));
}

Classifiers classifiers_of(const std::shared_ptr<const TargetsFit>& fit, const Shape& shape) {
    const auto all = std::make_shared<const ShapedFit>(ShapedFit{fit, shape});
    Classifiers classifiers;
    for (std::size_t j = 0; j < shape.dimensions(); ++j)
        classifiers.push_back(std::make_shared<TargetClassifier>(all, j));
    return classifiers;
}

}  // namespace mdcbench
