#include "core/model/built_in_method.hpp"
#include "core/stacking/auto_members.hpp"
#include "core/support/archive_texts.hpp"

// Auto: the Stack that auto_members chooses for the data's shape.

namespace mdcbench {
namespace {

/// It saves the Stack's settings, so it stays readable when the rules that chose them change.
class AutoModel final : public ModelWrapper {
public:
    using ModelWrapper::ModelWrapper;

    void save(ArchiveWriter& archive) const override {
        write_texts(archive, dynamic_cast<const BuiltInModel&>(*inner()).settings().to_text());
        inner()->save(archive);
    }
};

class Auto final : public OutOfFoldMethod {
public:
    explicit Auto(std::optional<double> seconds) : seconds_(seconds) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        const MethodSettings stack = MethodSettings::from_text(find_method("Stack"), read_texts(archive));
        return std::make_unique<AutoModel>(stack.make()->load(archive, shape));
    }
    [[nodiscard]] bool takes_blanks() const override { return true; }
    [[nodiscard]] bool takes_weights() const override { return true; }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        const MethodSettings stack(find_method("Stack"), {}, auto_members(x, y, seconds_));
        FitResult fitted = stack.make()->fit(x, y, context, wanted);
        return {std::make_unique<AutoModel>(std::move(fitted.model)), std::move(fitted.out_of_fold)};
    }

    std::optional<double> seconds_;
};

std::unique_ptr<const Method> build_auto(ParameterBinder& bind) {
    std::optional<double> seconds;
    bind.number("seconds", seconds, Range::positive(),
                "about how long one core may work; it sets the members' sizes from the data's shape, and no "
                "clock is read");
    bind.prefer("nested", true);
    // Only the data decide the members, so any of these may be used.
    for (const MethodEntry* entry : {&find_method("Stack"), &find_method("BR")})
        bind.uses(entry->name, entry->version, false);
    for (const LearnerEntry& learner : registered_learners()) bind.uses(learner.name, learner.version, false);
    return std::make_unique<Auto>(seconds);
}

}  // namespace

MethodEntry auto_entry() {
    return {
        .name = "Auto",
        .help = "The default: a stack of trees, linear models, a kernel and a network, sized to the data.",
        .note =
            "its members and their sizes were chosen while looking at sixteen public tables, none of them "
            "in the catalog",
        .version = 2,
        .scores = ScoreKind::probability,
        .build = build_auto};
}

}  // namespace mdcbench
