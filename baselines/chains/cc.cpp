// One chain over all dimensions, in which each link sees the classes of all the earlier ones.

#include <algorithm>
#include <cstdint>

#include "baselines/chains/tuple_search.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/random.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

enum class ChainOrder { given, random };

/// How a chain picks a row's tuple.
enum class ChainSearch {
    greedy,   ///< CC (Read and others, 2009)
    exact,    ///< PCC (Dembczynski, Cheng and Hullermeier, 2010)
    sampled,  ///< MCC (Read, Martino and Luengo, 2014)
};

struct CcOptions {
    ChainSearch search = ChainSearch::greedy;
    ChainOrder order = ChainOrder::given;
    std::size_t draws = 10;  ///< sampled
    /// Each swaps two places in the order, and keeps that if more training rows then match exactly.
    std::size_t order_steps = 0;
    LinkOptions links;
};

struct FittedChain {
    static constexpr bool takes_weights = true;

    CcOptions options;
    std::uint64_t seed;  ///< of the draws
    Shape shape;
    Chain chain;

    static FittedChain fit(const Features& x, const Targets& y, const CcOptions& options, Context& context) {
        const std::size_t q = y.dimensions();
        Random random(context.seed());
        const std::uint64_t seed = random.next();
        const auto in_order = [&](const std::vector<std::size_t>& order) {
            return FittedChain{options, seed, Shape::of(x, y),
                               Chain::fit(x, y, plain_labels_of(y, order), options.links, context)};
        };
        std::vector<std::size_t> order =
            options.order == ChainOrder::random ? random.permutation(q) : all_rows(q);
        FittedChain best = in_order(order);
        if (options.order_steps == 0 || q == 1) return best;

        double most_right = best.exact_matches(x, y, context);
        for (std::size_t step = 0; step < options.order_steps; ++step) {
            std::vector<std::size_t> swapped = order;
            const std::vector<std::size_t> places = random.permutation(q);
            std::swap(swapped[places[0]], swapped[places[1]]);
            FittedChain candidate = in_order(swapped);
            const double right = candidate.exact_matches(x, y, context);
            if (right <= most_right) continue;
            most_right = right;
            order = std::move(swapped);
            best = std::move(candidate);
        }
        return best;
    }

    static FittedChain load(ArchiveReader& archive, const Shape& shape, const CcOptions& options) {
        return {options, archive.read_size(), shape, Chain::load_with_parents(archive, shape, options.links)};
    }

    void save(ArchiveWriter& archive) const {
        archive.write_size(seed);
        chain.save_with_parents(archive);
    }

    [[nodiscard]] Matrix<ClassId> labels(const Features& x, Context& context) const {
        if (options.search == ChainSearch::exact) return likeliest_labels(chain, x, context);
        return options.search == ChainSearch::sampled ? best_of_draws(chain, x, options.draws, seed)
                                                      : chain.greedy(x);
    }

    [[nodiscard]] double exact_matches(const Features& x, const Targets& y, Context& context) const {
        const Matrix<ClassId> classes = chain.classes_of(labels(x, context), y.dimensions());
        double right = 0;
        for (std::size_t i = 0; i < y.rows(); ++i)
            right += std::ranges::equal(classes.row(i), y.classes().row(i)) ? y.weight(i) : 0;
        return right;
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        return chain.prediction_of(x, labels(x, context), shape);
    }

    [[nodiscard]] Explanation explain() const {
        return chain.explain(
            options.search == ChainSearch::greedy
                ? "Predicts the dimensions in turn, each with the classes predicted before it"
                : "Searches a chain of the dimensions for the likeliest combination of classes",
            shape);
    }
};

template <ChainSearch Search>
std::unique_ptr<const Method> build_cc(ParameterBinder& bind) {
    CcOptions options{.search = Search};
    bind.choice("order", options.order, {"given", "random"}, "of the dimensions in the chain");
    if (Search == ChainSearch::sampled) {
        bind.integer("draws", options.draws, Range::at_least(1), "tuples drawn for each row");
        bind.integer("order_steps", options.order_steps, Range::at_least(0),
                     "swaps in the order that are tried on the training rows");
    }
    options.links = bind_links(bind);
    bind.scores(options.links.learner->traits().scores);
    return method_of<FittedChain>(options);
}

}  // namespace

MethodEntry cc_entry() {
    return {.name = "CC",
            .help = "Classifier chain: each dimension also sees the classes predicted before it.",
            .build = build_cc<ChainSearch::greedy>};
}

MethodEntry pcc_entry() {
    return {
        .name = "PCC",
        .help = "Probabilistic classifier chain: the likeliest combination of classes, by an exact search.",
        .build = build_cc<ChainSearch::exact>};
}

MethodEntry mcc_entry() {
    return {.name = "MCC",
            .help = "Monte Carlo classifier chain: the likeliest of a few drawn combinations of classes.",
            .build = build_cc<ChainSearch::sampled>};
}

}  // namespace mdcbench
