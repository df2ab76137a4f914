#include "baselines/parts/independent_classifiers.hpp"

namespace mdcbench {
namespace {

class IndependentModel final : public Model {
public:
    IndependentModel(Shape shape, JointClassifiers list, SharedLearner learner, Summary summary)
        : Model(std::move(shape)),
          list_(std::move(list)),
          learner_(std::move(learner)),
          summary_(std::move(summary)) {}

    void save(ArchiveWriter& archive) const override {
        archive.write_size(list_.size());
        save_each(archive, list_);
    }

    [[nodiscard]] Explanation explain() const override {
        return explain_joint(list_, *learner_, shape(), summary_);
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        return predict_independently(list_, *learner_, x, shape(), context);
    }

    JointClassifiers list_;
    SharedLearner learner_;
    Summary summary_;
};

}  // namespace

std::unique_ptr<const Model> IndependentClassifiers::load(ArchiveReader& archive, const Shape& shape) const {
    JointClassifiers list;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        load_next(archive, *learner_, shape, shape.features, list);
    }
    require_partition(list, shape);
    return model_of(std::move(list), shape);
}

std::unique_ptr<const Model> IndependentClassifiers::model_of(JointClassifiers list,
                                                              const Shape& shape) const {
    return std::make_unique<IndependentModel>(shape, std::move(list), learner_, summary_);
}

std::unique_ptr<const Model> IndependentClassifiers::do_fit(const Features& x, const Targets& y,
                                                            Context& context) const {
    return model_of(learn_joint(*learner_, x, y, partition_(y), context), Shape::of(x, y));
}

Prediction predict_independently(const JointClassifiers& list, const Learner& learner, const Features& x,
                                 const Shape& shape, Context& context) {
    Prediction prediction = blank_prediction(x.rows(), shape, learner.traits().scores);
    const std::vector<std::size_t> offsets = shape.score_offsets();
    learner.score_each(classifiers_of(list), x, context, [&](std::size_t t, const Matrix<double>& scores) {
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t at = 0; at < list[t].joint.dimensions.size(); ++at) {
                list[t].decode(scores, i, at, offsets, prediction);
            }
        }
    });
    return prediction;
}

}  // namespace mdcbench
