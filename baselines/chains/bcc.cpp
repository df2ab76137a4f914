// Bayesian chain classifier (Zaragoza and others, 2011): a chain whose links follow a tree of the dimensions,
// so that each sees the class of its parent alone.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "baselines/chains/chain.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/table/folds.hpp"
#include "core/table/weights.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

struct BccOptions {
    std::size_t root = 0;
    LinkOptions links;
};

/// The weight of the rows in each class.
std::vector<double> class_weights(const JointLabels& joint, const Targets& y) {
    std::vector<double> weights(joint.classes.size());
    for (std::size_t i = 0; i < y.rows(); ++i) weights[joint.labels[i]] += y.weight(i);
    return weights;
}

/// The mutual information of dimensions r and s over the rows of `y`, in nats.
double mutual_information(const Targets& y, std::size_t r, std::size_t s) {
    const JointLabels pairs = joint_labels(y, {r, s});
    const Matrix<ClassId>& tuples = pairs.classes.tuples;
    const std::vector<double> both = class_weights(pairs, y);
    const std::vector<double> first = class_weights(plain_labels(y, r), y);
    const std::vector<double> second = class_weights(plain_labels(y, s), y);
    const double m = total_weight(y);
    double sum = 0;
    for (std::size_t t = 0; t < both.size(); ++t)
        sum += both[t] * std::log(both[t] * m / (first[tuples(t, 0)] * second[tuples(t, 1)]));
    return sum / m;
}

struct DependenceTree {
    std::vector<std::size_t> order;    ///< the dimensions, breadth first
    std::vector<ParentLinks> parents;  ///< for each, its parent's place in `order`; the root has none
};

/// The spanning tree of the dimensions with the most mutual information (Kruskal; ties go to the lower pair),
/// directed away from `root`.
DependenceTree dependence_tree(const Targets& y, std::size_t root) {
    struct Edge {
        std::size_t r;
        std::size_t s;
        double weight;
    };
    const std::size_t q = y.dimensions();
    std::vector<Edge> edges;
    for (std::size_t r = 0; r < q; ++r) {
        for (std::size_t s = r + 1; s < q; ++s) edges.push_back({r, s, mutual_information(y, r, s)});
    }
    std::ranges::stable_sort(edges, std::greater(), &Edge::weight);

    std::vector<std::size_t> component = all_rows(q);
    std::vector<std::vector<std::size_t>> adjacent(q);
    for (const Edge& edge : edges) {
        const std::size_t kept = component[edge.r];
        const std::size_t merged = component[edge.s];
        if (kept == merged) continue;
        std::ranges::replace(component, merged, kept);
        adjacent[edge.r].push_back(edge.s);
        adjacent[edge.s].push_back(edge.r);
    }

    DependenceTree tree{{root}, {ParentLinks{}}};
    for (std::size_t t = 0; t < tree.order.size(); ++t) {
        const std::size_t parent = tree.order[t];
        for (const std::size_t child : adjacent.at(parent)) {
            std::erase(adjacent[child], parent);
            tree.order.push_back(child);
            tree.parents.push_back({t, t + 1});
        }
    }
    return tree;
}

struct FittedTree {
    static constexpr bool takes_weights = true;

    Shape shape;
    Chain chain;

    static FittedTree fit(const Features& x, const Targets& y, const BccOptions& options, Context& context) {
        const DependenceTree tree = dependence_tree(y, options.root);
        return {Shape::of(x, y),
                Chain::fit(x, y, plain_labels_of(y, tree.order), options.links, context, {}, tree.parents)};
    }

    static FittedTree load(ArchiveReader& archive, const Shape& shape, const BccOptions& options) {
        return {shape, Chain::load_with_parents(archive, shape, options.links)};
    }

    void save(ArchiveWriter& archive) const { chain.save_with_parents(archive); }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        return chain.prediction_of(x, chain.greedy(x), shape);
    }

    [[nodiscard]] Explanation explain() const {
        return chain.explain("Predicts along a tree of the dimensions, each with the class of its parent",
                             shape);
    }
};

}  // namespace

MethodEntry bcc_entry() {
    return {.name = "BCC",
            .help = "Bayesian chain classifier: a chain along a tree of the most dependent dimensions.",
            .build = [](ParameterBinder& bind) {
                BccOptions options;
                bind.integer("root", options.root, Range::at_least(0),
                             "the dimension that comes first, counted from 0");
                bind.require([root = options.root](const Shape& shape) {
                    if (root < shape.dimensions()) return;
                    throw InputError({.key = "root",
                                      .cause = fmt::format("is {}, but the targets count from 0 to {}", root,
                                                           shape.dimensions() - 1),
                                      .cure = "choose one of those"});
                });
                options.links = bind_links(bind);
                bind.scores(options.links.learner->traits().scores);
                return method_of<FittedTree>(options);
            }};
}

}  // namespace mdcbench
