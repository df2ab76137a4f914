#include "baselines/chains/chain_ensemble.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/parts/majority_vote.hpp"
#include "core/learners/method_of.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {
namespace {

struct ChainRecipe {
    ChainPlanner plan;
    ChainOptions options;
    Summary summary;
};

struct FittedChainEnsemble {
    static constexpr bool takes_weights = true;

    Shape shape;
    Summary summary;
    std::vector<Chain> members;

    static FittedChainEnsemble fit(const Features& x, const Targets& y, const ChainRecipe& recipe,
                                   Context& context) {
        std::vector<Chain> members(recipe.options.members);
        parallel_for(members.size(), [&](std::size_t member) {
            Random random = member_random(context.seed(), member);
            ChainPlan plan = recipe.plan(x, y, random, context);
            members[member] =
                Chain::fit(x, y, std::move(plan.links), recipe.options.links, context, plan.rows);
        });
        return {Shape::of(x, y), recipe.summary, std::move(members)};
    }

    static FittedChainEnsemble load(ArchiveReader& archive, const Shape& shape, const ChainRecipe& recipe) {
        std::vector<Chain> members;
        for (std::size_t left = archive.read_count(); left > 0; --left)
            members.push_back(Chain::load(archive, shape, recipe.options.links));
        ArchiveReader::require(!members.empty(), "an ensemble without a member");
        return {shape, recipe.summary, std::move(members)};
    }

    void save(ArchiveWriter& archive) const {
        archive.write_size(members.size());
        for (const Chain& chain : members) chain.save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        std::vector<Matrix<ClassId>> votes(members.size());
        parallel_for(members.size(), [&](std::size_t member) {
            votes[member] = members[member].classes_of(members[member].greedy(x), shape.dimensions());
        });
        return majority_vote(votes, shape, VoteTie::lower);
    }

    [[nodiscard]] Explanation explain() const {
        JointClassifiers links;
        for (const Chain& chain : members) extend(links, chain.links());
        return explain_joint(links, members.front().learner(), shape, summary);
    }
};

}  // namespace

ChainOptions bind_chains(ParameterBinder& bind) {
    ChainOptions options;
    bind.integer("members", options.members, Range::between(1, 10000), "chains that vote");
    bind.number("sample_share", options.sample_share, Range::share(),
                "share of the training rows that a chain learns from");
    options.links = bind_links(bind);
    return options;
}

Random member_random(std::uint64_t seed, std::size_t member) {
    return Random(derive_seed(seed, member));
}

std::vector<std::size_t> sample_rows(std::size_t rows, double share, Random& random) {
    std::vector<std::size_t> sample = random.permutation(rows);
    const auto wanted = static_cast<std::size_t>(std::round(share * static_cast<double>(rows)));
    sample.resize(std::clamp<std::size_t>(wanted, 1, rows));
    return sample;
}

std::unique_ptr<const Method> make_chain_ensemble(ChainPlanner plan, const ChainOptions& options,
                                                  Summary summary) {
    return method_of<FittedChainEnsemble>(ChainRecipe{std::move(plan), options, std::move(summary)});
}

}  // namespace mdcbench
