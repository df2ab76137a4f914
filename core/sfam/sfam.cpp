#include "mdcbench/sfam.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/sfam/augmenter_set.hpp"
#include "core/sfam/selective_model.hpp"

namespace mdcbench {
namespace {

class SfamModel final : public Model {
public:
    SfamModel(Shape shape, AugmenterSet augmenters, SelectiveModel selective)
        : Model(std::move(shape)), augmenters_(std::move(augmenters)), selective_(std::move(selective)) {}

    void save(ArchiveWriter& archive) const override {
        augmenters_.save(archive);
        selective_.save(archive);
    }

    [[nodiscard]] Explanation explain() const override { return selective_.explain(augmenters_.names()); }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        return selective_.columns().decode(selective_.scores(x, augmenters_.transform(x, context)),
                                           ScoreKind::decision);
    }

    AugmenterSet augmenters_;
    SelectiveModel selective_;
};

class Sfam final : public Method {
public:
    Sfam(Augmenters augmenters, const SfamOptions& options)
        : augmenters_(std::move(augmenters)), options_(options) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        AugmenterSet set = AugmenterSet::load(augmenters_, archive, shape);
        SelectiveModel selective = SelectiveModel::load(archive, shape, augmenters_.size());
        set.require_width(shape, selective.columns().size());
        return std::make_unique<SfamModel>(shape, std::move(set), std::move(selective));
    }

    [[nodiscard]] std::size_t neighbours() const override { return neighbours_of(augmenters_); }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        std::vector<Matrix<double>> blocks;
        AugmenterSet set = AugmenterSet::fit(augmenters_, x, y, context, blocks);
        return std::make_unique<SfamModel>(Shape::of(x, y), std::move(set),
                                           SelectiveModel::fit(x, blocks, y, options_, context));
    }

    Augmenters augmenters_;
    SfamOptions options_;
};

}  // namespace

std::unique_ptr<const Method> make_sfam(Augmenters augmenters, const SfamOptions& options) {
    if (std::find(augmenters.begin(), augmenters.end(), nullptr) != augmenters.end()) {
        throw std::invalid_argument("an augmenter is null");
    }
    if (!(options.lambda > 0 && options.tolerance > 0))
        throw std::invalid_argument("lambda and tolerance must be above 0");
    return std::make_unique<Sfam>(std::move(augmenters), options);
}

}  // namespace mdcbench
