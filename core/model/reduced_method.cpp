#include "core/model/reduced_method.hpp"

#include <limits>
#include <utility>

#include "core/model/method.hpp"
#include "core/table/inner_folds.hpp"

namespace mdcbench {
namespace {

/// No method has this version, so in its place it announces a view.
constexpr std::size_t view_follows = std::numeric_limits<std::size_t>::max();

class ReducedModel final : public Model {
public:
    ReducedModel(Shape shape, ReducedView view, std::unique_ptr<const Model> inner)
        : Model(std::move(shape)), view_(std::move(view)), inner_(std::move(inner)) {}

    [[nodiscard]] const ReducedView& view() const { return view_; }
    [[nodiscard]] const Model& inner() const { return *inner_; }

    void save(ArchiveWriter& archive) const override {
        archive.write_size(view_follows);
        view_.save(archive);
        inner_->save(archive);
    }

    [[nodiscard]] Explanation explain() const override {
        Explanation explanation = inner_->explain();
        const Matrix<double>& seen = explanation.feature_weights;
        if (seen.empty()) return explanation;
        Matrix<double> all(seen.rows(), shape().features);
        for (std::size_t c = 0; c < seen.rows(); ++c) {
            for (std::size_t j = 0; j < seen.cols(); ++j) all(c, view_.sources()[j]) = seen(c, j);
        }
        explanation.feature_weights = std::move(all);
        return explanation;
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        return inner_->predict(view_.apply(x), context);
    }

    ReducedView view_;
    std::unique_ptr<const Model> inner_;
};

class ReducedMethod final : public MethodWrapper {
public:
    using MethodWrapper::MethodWrapper;

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        if (ArchiveReader(archive.rest()).read_size() != view_follows) return inner().load(archive, shape);
        static_cast<void>(archive.read_size());
        ReducedView view = ReducedView::load(archive, shape.features);
        auto model = inner().load(archive, {view.sources().size(), shape.class_counts});
        return std::make_unique<ReducedModel>(shape, std::move(view), std::move(model));
    }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        const ReducedView* const view = RowOrigin::view_of(x);
        if (view == nullptr) return inner().fit(x, y, context, wanted);
        FitResult fitted = inner().fit(view->apply(x), y, context, wanted);
        return {std::make_unique<ReducedModel>(Shape::of(x, y), *view, std::move(fitted.model)),
                std::move(fitted.out_of_fold)};
    }
};

}  // namespace

std::unique_ptr<const Method> make_reduced(std::shared_ptr<const Method> method) {
    return std::make_unique<ReducedMethod>(std::move(method));
}

const Model& within_view(const Model& model, Features& x) {
    const auto* reduced = find_wrapped<ReducedModel>(model);
    if (reduced == nullptr) return model;
    x = reduced->view().apply(x);
    return reduced->inner();
}

}  // namespace mdcbench
