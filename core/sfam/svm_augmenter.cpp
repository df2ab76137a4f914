#include <algorithm>
#include <stdexcept>

#include "core/numeric/logistic/one_vs_rest.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/svm.hpp"
#include "core/sfam/augmenter_choice.hpp"
#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"
#include "core/table/class_columns.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/sfam.hpp"

namespace mdcbench {
namespace {

class FittedMargins final : public FittedAugmenter {
public:
    explicit FittedMargins(Matrix<double> weights) : weights_(std::move(weights)) {}

    [[nodiscard]] Matrix<double> transform(const Features& x, Context& /*context*/) const override {
        return linear_scores(x, {}, weights_);
    }
    void save(ArchiveWriter& archive) const override { archive.write_matrix(weights_); }

private:
    Matrix<double> weights_;  // (d + 1) x L
};

Augmentation fit_margins(const Features& x, const Targets& y, double gamma, Context& context) {
    const ClassColumns columns(y);
    Matrix<double> weights(x.cols() + 1, columns.size());
    std::vector<std::size_t> slowest_first = all_rows(y.dimensions());
    std::stable_sort(slowest_first.begin(), slowest_first.end(),
                     [&](std::size_t a, std::size_t b) { return columns.count(a) > columns.count(b); });
    parallel_for(y.dimensions(), [&](std::size_t at) {
        const std::size_t j = slowest_first[at];
        const SvmFit fit = fit_svm(x, columns.labels(y, j), columns.count(j),
                                   {.cost = gamma, .seed = derive_seed(context.seed(), j)});
        if (!fit.converged)
            context.warn("the SVM reached its iteration limit before its tolerance; lower gamma");
        for (std::size_t f = 0; f < weights.rows(); ++f) {
            std::copy_n(fit.weights.row(f).begin(), columns.count(j), &weights(f, columns.first(j)));
        }
    });
    const auto fitted = std::make_shared<const FittedMargins>(std::move(weights));
    return {fitted, fitted->transform(x, context)};
}

class MarginAugmenter final : public Augmenter {
public:
    explicit MarginAugmenter(const SvmOptions& options) : options_(options) {
        if (!(options.gamma > 0)) throw std::invalid_argument("gamma must be above 0");
    }

    [[nodiscard]] std::string name() const override { return "svm_margin"; }

    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        return *SharedWork::share<Augmentation>(
            context, work_key("svm margins", options_, bind_svm), {x.identity(), y.identity()},
            [&](Context& inner) { return fit_margins(x, y, options_.gamma, inner); });
    }

    [[nodiscard]] std::shared_ptr<const FittedAugmenter> load(ArchiveReader& archive,
                                                              const Shape& shape) const override {
        Matrix<double> weights = archive.read_matrix<double>();
        ArchiveReader::require(
            weights.rows() == shape.features + 1 && weights.cols() <= shape.score_offsets().back(),
            "the SVM's weights");
        return std::make_shared<const FittedMargins>(std::move(weights));
    }

private:
    SvmOptions options_;
};

}  // namespace

std::shared_ptr<const Augmenter> svm_margin(const SvmOptions& options) {
    return std::make_shared<MarginAugmenter>(options);
}

}  // namespace mdcbench
