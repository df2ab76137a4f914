#include "core/learners/trees/tree_learner.hpp"

#include <algorithm>
#include <limits>

#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

struct ShapedTrees {
    std::shared_ptr<const TreeEnsemble> trees;
    Shape shape;
};

std::vector<ClassId> classes_in(const ClassColumns& columns, std::size_t j) {
    std::vector<ClassId> classes(columns.count(j));
    for (std::size_t c = 0; c < classes.size(); ++c)
        classes[c] = columns.classes()[columns.first(j) + c].class_id;
    return classes;
}

/// One dimension of an ensemble.
class TreeClassifier final : public Classifier {
public:
    TreeClassifier(std::shared_ptr<const ShapedTrees> all, std::size_t dimension)
        : Classifier(classes_in(all->trees->columns(), dimension), all->shape.features),
          all_(std::move(all)),
          dimension_(dimension) {}

    /// Null unless `classifier` is one of these.
    [[nodiscard]] static std::shared_ptr<const ShapedTrees> ensemble_of(const Classifier* classifier) {
        const auto* const known = dynamic_cast<const TreeClassifier*>(classifier);
        return known != nullptr ? known->all_ : nullptr;
    }

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override {
        return all_->trees->probabilities_of(dimension_, with_appended(x, appended, inputs() - x.cols()));
    }

    /// This classifier's columns of the ensemble's n x L probabilities.
    [[nodiscard]] Matrix<double> own_part(const Matrix<double>& probabilities) const {
        Matrix<double> part(probabilities.rows(), classes().size());
        const std::size_t first = all_->trees->columns().first(dimension_);
        for (std::size_t i = 0; i < part.rows(); ++i) {
            std::copy_n(&probabilities(i, first), part.cols(), part.row(i).begin());
        }
        return part;
    }

    [[nodiscard]] Matrix<double> input_weights() const override {
        const std::vector<float>& shares = all_->trees->importances_of(dimension_);
        Matrix<double> weights(classes().size(), inputs());
        for (std::size_t c = 0; c < weights.rows(); ++c)
            std::copy(shares.begin(), shares.end(), weights.row(c).begin());
        return weights;
    }

    /// The class counts and the ensemble, or no counts if it is that of `previous`; then the dimension.
    void save(ArchiveWriter& archive, const Classifier* previous) const override {
        const bool is_new = ensemble_of(previous) != all_;
        archive.write_vector(is_new ? all_->shape.class_counts : std::vector<std::size_t>());
        if (is_new) all_->trees->save(archive);
        archive.write_size(dimension_);
    }

private:
    std::shared_ptr<const ShapedTrees> all_;
    std::size_t dimension_;
};

Matrix<double> own_part(const Classifier& classifier, const Matrix<double>& probabilities) {
    return dynamic_cast<const TreeClassifier&>(classifier).own_part(probabilities);
}

class TreeLearner final : public Learner {
public:
    explicit TreeLearner(TreeGrower grower)
        : Learner({.description = grower.description,
                   .scores = ScoreKind::probability,
                   .weights = InputWeights::importances,
                   .memorises = true}),
          grower_(std::move(grower)) {}

    /// An ensemble bins the rows once for all its classifiers.
    void score_each(const Classifiers& classifiers, const Features& x, Context& context,
                    const ScoreVisitor& visit) const override {
        std::shared_ptr<const ShapedTrees> current;
        std::shared_ptr<const Matrix<double>> probabilities;
        for (std::size_t t = 0; t < classifiers.size(); ++t) {
            if (const auto all = TreeClassifier::ensemble_of(classifiers[t].get()); all != current) {
                current = all;
                probabilities = shared_probabilities(all->trees, x, context);
            }
            visit(t, own_part(*classifiers[t], *probabilities));
        }
    }

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* previous) const override {
        std::shared_ptr<const ShapedTrees> all = TreeClassifier::ensemble_of(previous);
        if (const Shape own{shape.inputs, archive.read_vector<std::size_t>()}; own.dimensions() > 0) {
            const std::size_t most = *std::max_element(own.class_counts.begin(), own.class_counts.end());
            ArchiveReader::require(most <= std::numeric_limits<ClassId>::max(), "the classes of the trees");
            all = std::make_shared<ShapedTrees>(
                ShapedTrees{TreeEnsemble::load(archive, own, grower_.output), own});
        }
        const std::size_t j = archive.read_size();
        ArchiveReader::require(all && all->shape.features == shape.inputs && j < all->shape.dimensions() &&
                                   all->shape.class_counts[j] == shape.class_count,
                               "a classifier's trees");
        return std::make_shared<TreeClassifier>(std::move(all), j);
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        return grow(batch, false, context).classifiers;
    }

    [[nodiscard]] HonestFit do_fit_honestly(const TaskBatch& batch, Context& context) const override {
        return grower_.fit_held_out ? grow(batch, true, context) : Learner::do_fit_honestly(batch, context);
    }

    [[nodiscard]] HonestFit grow(const TaskBatch& batch, bool held_out, Context& context) const {
        HonestFit fit{Classifiers(batch.tasks.size()), std::vector<Matrix<double>>(batch.tasks.size())};
        const std::vector<TaskRun> runs = batch.runs(TaskBatch::Alike::rows_and_columns);
        parallel_for(runs.size(), [&](std::size_t r) {
            const TaskBatch packed = batch.packed(runs[r]);
            const Features x = with_appended(packed.x, packed.appended, packed.tasks.front().appended);
            // No other method can ask for trees on a private copy, and shared work would keep it alive.
            Context apart(derive_seed(context.seed(), r));
            Context& used = x.identity() == batch.x.identity() ? context : apart;
            const HeldOutTrees grown = held_out ? grower_.fit_held_out(x, packed.y, used)
                                                : HeldOutTrees{grower_.fit(x, packed.y, used)};
            const Classifiers classifiers = tree_classifiers(grown.trees, Shape::of(x, packed.y));
            for (std::size_t t = 0; t < classifiers.size(); ++t) {
                fit.classifiers[runs[r].first + t] = classifiers[t];
                if (held_out) fit.scores[runs[r].first + t] = own_part(*classifiers[t], *grown.probabilities);
            }
        });
        return fit;
    }

    TreeGrower grower_;
};

}  // namespace

SharedLearner make_tree_learner(TreeGrower grower) {
    return std::make_shared<TreeLearner>(std::move(grower));
}

Classifiers tree_classifiers(const std::shared_ptr<const TreeEnsemble>& trees, const Shape& shape) {
    const auto all = std::make_shared<const ShapedTrees>(ShapedTrees{trees, shape});
    Classifiers classifiers;
    for (std::size_t j = 0; j < shape.dimensions(); ++j)
        classifiers.push_back(std::make_shared<TreeClassifier>(all, j));
    return classifiers;
}

}  // namespace mdcbench
