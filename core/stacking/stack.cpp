#include "core/stacking/stack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/learners/method_of.hpp"
#include "core/model/method.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/random.hpp"
#include "core/stacking/input_bounds.hpp"
#include "core/stacking/pool.hpp"
#include "core/support/fit_progress.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using Models = std::vector<std::unique_ptr<const Model>>;

struct StackMember {
    std::string name;
    std::shared_ptr<const Method> method;
};

struct FittedStack {
    std::vector<StackMember> members;
    Models models;
    Pool pool;
    InputBounds bounds;

    void save(ArchiveWriter& archive) const {
        for (const auto& model : models) model->save(archive);
        pool.save(archive);
        bounds.save(archive);
        // Without a bound it was read from a version before 3, and is saved as that.
        if (pool.softening_in_all < Pool::any_softening) archive.write_number(pool.softening_in_all);
    }

    /// With the feature weights of the first member that has any.
    [[nodiscard]] Explanation explain() const {
        Explanation explanation;
        std::string source;
        std::vector<std::string> weighed;
        for (std::size_t m = 0; m < models.size(); ++m) {
            weighed.push_back(fmt::format("{} ({:.2f})", members[m].name, pool.mean_weight(m)));
            if (!source.empty()) continue;
            Explanation own = models[m]->explain();
            if (own.feature_weights.empty()) continue;
            explanation = {.classes = std::move(own.classes),
                           .feature_weights = std::move(own.feature_weights)};
            source = "; the features' weights are those of " + members[m].name;
        }
        explanation.summary = fmt::format("Scores each class by pooling, with these mean weights, {}{}.",
                                          join(weighed, ", "), source);
        return explanation;
    }

    [[nodiscard]] Prediction predict(const Features& rows, Context& context) const {
        const Features x = bounds.clamped(rows);
        std::vector<Matrix<double>> answers(models.size());
        parallel_for(answers.size(), [&](std::size_t m) {
            answers[m] = pool.columns().of_scores(
                probabilities_of(models[m]->predict(x, context), models[m]->shape()));
        });
        return pool.columns().decode(pool(answers), ScoreKind::probability);
    }
};

/// It takes each member's out-of-fold predictions, and fits a Pool to their probabilities. Its members are
/// methods, and learners under binary relevance. Each target learns from all rows that have it, as far as the
/// members do.
class Stack final : public OutOfFoldMethod {
public:
    explicit Stack(std::vector<StackMember> members) : members_(std::move(members)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        Models models;
        for (const StackMember& member : members_) models.push_back(member.method->load(archive, shape));
        FittedStack state{members_, std::move(models), Pool::load(archive, shape, members_.size()),
                          InputBounds::load(archive, shape.features)};
        if (archive.version() >= 3) {
            const double softening = state.pool.softening_in_all = archive.read_number();
            ArchiveReader::require(softening > 1e-9 && softening < 1, "the softening of a stack's members");
        }
        return std::make_unique<ModelOf<FittedStack>>(shape, std::move(state));
    }

    [[nodiscard]] std::size_t neighbours() const override {
        std::size_t most = 0;
        for (const StackMember& member : members_) most = std::max(most, member.method->neighbours());
        return most;
    }

    [[nodiscard]] bool takes_blanks() const override { return true; }
    [[nodiscard]] bool takes_weights() const override {
        return std::ranges::all_of(members_,
                                   [](const StackMember& one) { return one.method->takes_weights(); });
    }

    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        const Shape shape = Shape::of(x, y);
        const ClassColumns columns(y);
        Models models(members_.size());
        std::vector<Matrix<double>> out_of_fold(members_.size());
        FitProgress progress(context, members_.size());
        parallel_for(members_.size(), [&](std::size_t m) {
            // With seeds of their own, the members hold out different parts and err more independently.
            Context own(derive_seed(context.seed(), m));
            FitResult fitted = members_[m].method->fit(x, y, own, OutOfFold::always);
            models[m] = std::move(fitted.model);
            out_of_fold[m] = columns.of_scores(probabilities_of(fitted.out_of_fold, shape));
            for (const Warning& warning : warnings_of(own)) warn(context, warning.from(members_[m].name));
            progress.step();
        });
        constexpr double softening_in_all = 0.01;
        FittedStack state{members_, std::move(models), Pool::fit(out_of_fold, y, softening_in_all),
                          InputBounds(x)};
        Prediction pooled = wanted == OutOfFold::never
                                ? Prediction()
                                : columns.decode(state.pool(out_of_fold), ScoreKind::probability);
        return {std::make_unique<ModelOf<FittedStack>>(shape, std::move(state)), std::move(pooled)};
    }

private:
    std::vector<StackMember> members_;
};

std::vector<PartKind<StackMember>> member_kinds() {
    std::vector<PartKind<StackMember>> kinds;
    for (const LearnerEntry& learner : learner_kinds()) {
        kinds.push_back(
            {learner.name, [&learner](ParameterBinder& bind) {
                 return StackMember{learner.name, find_method("BR").make(bind, make_br(learner.build(bind)))};
             }});
    }
    for (const MethodEntry& method : registered_methods()) {
        if (method.name == "Stack" || method.name == "Auto") continue;
        kinds.push_back({method.name, [&method](ParameterBinder& bind) {
                             return StackMember{method.name, method.make(bind)};
                         }});
    }
    return kinds;
}

}  // namespace

const ClassColumns& stack_columns(const Model& model) {
    return dynamic_cast<const ModelOf<FittedStack>&>(model).fitted().pool.columns();
}

MethodEntry stack_entry() {
    return {
        .name = "Stack",
        .help = "Any learners and methods, pooled for each target by how well they do out of fold.",
        .version = 3,
        .scores = ScoreKind::probability,
        .build = [](ParameterBinder& bind) -> std::unique_ptr<const Method> {
            std::vector<StackMember> members =
                bind.parts("members", member_kinds(), {"extra_trees", "kernel_ridge"},
                           "the learners and methods to pool; members.2.KEY is a parameter of the second");
            if (members.empty()) {
                const Parameter& list = bind.bound().back().parameter;
                throw InputError(
                    {.key = list.name, .cause = "the list is empty", .cure = "give " + list.valid_values()});
            }
            bind.scores(ScoreKind::probability);
            return std::make_unique<Stack>(std::move(members));
        }};
}

}  // namespace mdcbench
