// Generalised Bayesian network classifier (Nguyen, Yang and de Campos, 2023). p(y | x) is the product of the
// dimensions' local models over the best acyclic graph, and each row is inferred exactly.

#include <fmt/format.h>

#include <algorithm>

#include "baselines/network/elimination.hpp"
#include "baselines/network/structure.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

struct GbncOptions {
    bool whole_tuple = false;  ///< it predicts the likeliest tuple, not each dimension's likeliest class
    std::size_t parents = 3;
    SharedLearner learner;
    std::string key;  ///< of the network, which both ways of predicting share
};

using Network = std::vector<LocalModel>;

Network learn_network(const Features& x, const Targets& y, const GbncOptions& options, Context& context) {
    const std::vector<DimensionSet> graph =
        best_graph(candidate_parents(x, y, options.parents, *options.learner, context));
    Network network(graph.size());
    parallel_for(graph.size(), [&](std::size_t j) {
        network[j] = LocalModel::fit(x, y, j, graph[j], *options.learner, context);
    });
    return network;
}

bool is_acyclic(const Network& network) {
    std::vector<bool> placed(network.size());
    for (std::size_t round = 0; round < network.size(); ++round) {
        for (const LocalModel& model : network)
            placed[model.dimension] =
                std::ranges::all_of(model.parents, [&](std::size_t j) { return placed[j]; });
    }
    return std::ranges::count(placed, false) == 0;
}

Elimination plan_inference(const Network& network, const ClassColumns& columns) {
    std::vector<std::vector<std::size_t>> scopes;
    std::vector<std::size_t> sizes;
    for (const LocalModel& model : network) {
        scopes.emplace_back(model.parents).push_back(model.dimension);
        sizes.push_back(columns.count(model.dimension));
    }
    return {std::move(scopes), std::move(sizes)};
}

struct FittedGbnc {
    static constexpr bool takes_weights = true;

    GbncOptions options;
    ClassColumns columns;
    Network network;
    Elimination inference = plan_inference(network, columns);

    static FittedGbnc fit(const Features& x, const Targets& y, const GbncOptions& options, Context& context) {
        return {
            options, ClassColumns(y),
            *SharedWork::share<Network>(context, options.key, {x.identity(), y.identity()},
                                        [&](Context& inner) { return learn_network(x, y, options, inner); })};
    }

    static FittedGbnc load(ArchiveReader& archive, const Shape& shape, const GbncOptions& options) {
        ClassColumns columns = ClassColumns::load(archive, shape);
        Network network;
        for (std::size_t j = 0; j < shape.dimensions(); ++j)
            network.push_back(LocalModel::load(archive, j, shape, columns, *options.learner));
        ArchiveReader::require(network.size() <= most_network_dimensions && is_acyclic(network),
                               "the network");
        return {options, std::move(columns), std::move(network)};
    }

    void save(ArchiveWriter& archive) const {
        columns.save(archive);
        for (const LocalModel& model : network) model.save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        constexpr std::size_t rows_per_task = 256;
        Matrix<double> marginals(x.rows(), columns.size());
        Matrix<ClassId> tuples(x.rows(), network.size());
        parallel_chunks(x.rows(), rows_per_task, [&](std::size_t first, std::size_t last) {
            const Features some = row_range(x, first, last - first);
            const auto of_rows = mapped(network, [&](const LocalModel& model) {
                return model.tables(some, columns, *options.learner);
            });
            Elimination::Tables tables(network.size());
            for (std::size_t i = first; i < last; ++i) {
                for (std::size_t j = 0; j < tables.size(); ++j) tables[j] = of_rows[j].row(i - first);
                std::ranges::transform(inference.marginals(tables), marginals.row(i).begin(),
                                       [](double p) { return std::min(p, 1.0); });
                if (!options.whole_tuple) continue;
                const std::vector<std::size_t> best = inference.likeliest(tables);
                for (std::size_t j = 0; j < best.size(); ++j)
                    tuples(i, j) = columns.classes()[columns.first(j) + best[j]].class_id;
            }
        });
        Prediction prediction = columns.decode(marginals, ScoreKind::probability);
        if (options.whole_tuple) prediction.classes = std::move(tuples);
        return prediction;
    }

    [[nodiscard]] Explanation explain() const {
        std::size_t arcs = 0;
        for (const LocalModel& model : network) arcs += model.parents.size();
        return {
            .summary = fmt::format(
                "Predicts the likeliest {} under a Bayesian network of the dimensions with {} arc{}; each "
                "dimension is learned by {}, once for each combination of its parents' classes.",
                options.whole_tuple ? "combination of classes" : "class of each dimension", arcs,
                arcs == 1 ? "" : "s", options.learner->traits().description)};
    }
};

template <bool WholeTuple>
std::unique_ptr<const Method> build_gbnc(ParameterBinder& bind) {
    GbncOptions options{.whole_tuple = WholeTuple};
    bind.integer("parents", options.parents, Range::between(0, 5), "most parents of a dimension");
    options.learner = bind_learner(bind);
    options.key = "network " + bind.text();
    bind.require([](const Shape& shape) {
        if (shape.dimensions() <= most_network_dimensions) return;
        throw InputError(
            {.cause = fmt::format("GBNC's exact search takes {} targets at most, and there are {}",
                                  most_network_dimensions, shape.dimensions()),
             .cure = "use BCC, which learns a tree over any number"});
    });
    return method_of<FittedGbnc>(options);
}

constexpr const char* gbnc_note =
    "its authors learn the local models by stochastic gradient descent, and let nominal features be parents";

}  // namespace

MethodEntry gbnc_h_entry() {
    return {.name = "GBNC-H",
            .help = "A learned Bayesian network of the dimensions, decoded for Hamming Score.",
            .note = gbnc_note,
            .version = 2,
            .scores = ScoreKind::probability,
            .build = build_gbnc<false>};
}

MethodEntry gbnc_s_entry() {
    return {.name = "GBNC-S",
            .help = "The same network, decoded for Exact Match.",
            .note = gbnc_note,
            .version = 2,
            .scores = ScoreKind::probability,
            .build = build_gbnc<true>};
}

}  // namespace mdcbench
