#include "baselines/parts/linear_method.hpp"

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

struct OutputCoding {
    ClassColumns columns;
    std::vector<ClassId> positive;  // empty where there is an output per class

    [[nodiscard]] std::vector<ClassRef> outputs() const {
        if (positive.empty()) return columns.classes();
        std::vector<ClassRef> labels(positive.size());
        for (std::size_t j = 0; j < labels.size(); ++j) labels[j] = {j, positive[j]};
        return labels;
    }

    [[nodiscard]] Prediction decode(const Matrix<double>& scores, const Shape& shape) const {
        if (positive.empty()) return columns.decode(scores, ScoreKind::decision);
        const std::vector<std::size_t> offsets = shape.score_offsets();
        Prediction result{Matrix<ClassId>(scores.rows(), positive.size()),
                          Matrix<double>(scores.rows(), offsets.back()), ScoreKind::decision};
        for (std::size_t i = 0; i < scores.rows(); ++i) {
            for (std::size_t j = 0; j < positive.size(); ++j) {
                const double s = scores(i, j);
                for (ClassId a = 0; a < shape.class_counts[j]; ++a) {
                    result.scores(i, offsets[j] + a) = a == positive[j] ? s : -s;
                }
                const ClassId by_sign = s > 0 ? positive[j] : 1 - positive[j];
                result.classes(i, j) =
                    columns.count(j) == 1 ? columns.classes()[columns.first(j)].class_id : by_sign;
            }
        }
        return result;
    }
};

OutputCoding load_coding(ArchiveReader& archive, const Shape& shape) {
    OutputCoding coding{ClassColumns::load(archive, shape), archive.read_vector<ClassId>()};
    ArchiveReader::require(coding.positive.empty() || coding.positive.size() == shape.dimensions(),
                           "the positive classes");
    for (std::size_t j = 0; j < coding.positive.size(); ++j) {
        ArchiveReader::require(coding.positive[j] < shape.class_counts[j] && shape.class_counts[j] <= 2,
                               "a positive class");
    }
    return coding;
}

class LinearModel final : public Model {
public:
    LinearModel(Shape shape, OutputCoding coding, LinearFit fit, std::string summary)
        : Model(std::move(shape)),
          coding_(std::move(coding)),
          fit_(std::move(fit)),
          summary_(std::move(summary)) {}

    void save(ArchiveWriter& archive) const override {
        coding_.columns.save(archive);
        archive.write_vector(coding_.positive);
        archive.write_matrix(fit_.weights);
        archive.write_vector(fit_.biases);
        archive.write_matrix(fit_.correlations);
    }

    [[nodiscard]] Explanation explain() const override {
        return {.summary = summary_,
                .classes = coding_.outputs(),
                .feature_weights = transposed(fit_.weights),
                .correlations = fit_.correlations};
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        Matrix<double> scores = multiply(x, fit_.weights);
        add_to_rows(scores, 1, fit_.biases);
        return coding_.decode(scores, shape());
    }

    OutputCoding coding_;
    LinearFit fit_;
    std::string summary_;
};

class LinearMethod final : public Method {
public:
    explicit LinearMethod(LinearRecipe recipe) : recipe_(std::move(recipe)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        OutputCoding coding = load_coding(archive, shape);
        LinearFit fit{archive.read_matrix<double>(), archive.read_vector<double>(),
                      archive.read_matrix<double>()};
        const std::size_t l = coding.outputs().size();
        ArchiveReader::require(
            fit.weights.rows() == shape.features && fit.weights.cols() == l && fit.biases.size() == l,
            "the weights");
        ArchiveReader::require(fit.correlations.rows() == fit.correlations.cols() &&
                                   (fit.correlations.empty() || fit.correlations.rows() == l),
                               "the label correlations");
        return std::make_unique<LinearModel>(shape, std::move(coding), std::move(fit), recipe_.summary);
    }

    [[nodiscard]] std::size_t neighbours() const override { return recipe_.neighbours; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        const bool by_label = y.is_multi_label() && recipe_.outputs != Outputs::classes &&
                              (recipe_.outputs == Outputs::labels || y.dimensions() > 1);
        OutputCoding coding{ClassColumns(y), by_label ? y.positive() : std::vector<ClassId>()};
        LinearFit fit = recipe_.fit(x, class_indicators(y, coding.outputs()), context);
        finite_or_throw(inner_product(fit.weights, fit.weights));
        return std::make_unique<LinearModel>(Shape::of(x, y), std::move(coding), std::move(fit),
                                             recipe_.summary);
    }

    LinearRecipe recipe_;
};

}  // namespace

std::unique_ptr<const Method> make_linear_method(LinearRecipe recipe) {
    return std::make_unique<LinearMethod>(std::move(recipe));
}

}  // namespace mdcbench
