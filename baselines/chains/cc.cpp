// One chain over all dimensions, in which each link sees the classes of all the earlier ones. CC, PCC
// and MCC differ in how they search it for a row's tuple of classes, which depends on that row alone.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "baselines/chains/chain.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"
#include "core/table/class_columns.hpp"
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
    std::size_t draws = 10;  ///< for the sampled search
    /// Each swaps two places in the order, and keeps that if more training rows then match exactly.
    std::size_t order_steps = 0;
    LinkOptions links;
};

/// The labels of a chain's links, and the log of the product of their probabilities, for each row.
struct ScoredLabels {
    Matrix<ClassId> labels;
    std::vector<double> log_probabilities;
};

/// choose(row, a link's scores, their log-probabilities) picks one of the link's K classes.
template <typename Choose>
ScoredLabels scored_walk(const Chain& chain, const Features& x, const Choose& choose) {
    std::vector<double> sums(x.rows());
    Matrix<ClassId> labels = chain.walk(x, [&](std::size_t t, const Matrix<double>& scores) {
        const Matrix<double> logs = chain.learner().log_probabilities(scores);
        std::vector<ClassId> chosen(x.rows());
        for (std::size_t i = 0; i < x.rows(); ++i) {
            const std::size_t c = choose(i, scores.row(i), logs.row(i));
            chosen[i] = chain.links()[t].classifier->classes()[c];
            sums[i] += logs(i, c);
        }
        return chosen;
    });
    return {std::move(labels), std::move(sums)};
}

ScoredLabels scored_greedy(const Chain& chain, const Features& x) {
    return scored_walk(chain, x, [](std::size_t, auto scores, auto /*logs*/) { return argmax(scores); });
}

/// A row's labels, of which the first few are decided.
struct Prefix {
    std::vector<ClassId> labels;
    double log_probability = 0;
};

class RowSearch {
public:
    RowSearch(const Chain& chain, const Features& x, std::size_t row, Prefix greedy)
        : chain_(chain), x_(x), row_(row), best_(std::move(greedy)), tie_order_(chain.links().size()) {
        for (std::size_t t = 0; t < tie_order_.size(); ++t)
            tie_order_[tie_order_.size() - 1 - chain.links()[t].joint.dimensions.front()] = t;
        extend(0, {Prefix{std::vector<ClassId>(chain.links().size())}});
    }

    [[nodiscard]] const std::vector<ClassId>& best() const { return best_.labels; }
    [[nodiscard]] bool gave_up() const { return asked_ > most_prefixes; }

private:
    static constexpr std::size_t most_prefixes = 1'000'000;
    static constexpr std::size_t prefixes_per_call = 64;

    [[nodiscard]] bool beats(const Prefix& a, const Prefix& b) const {
        if (a.log_probability != b.log_probability) return a.log_probability > b.log_probability;
        const auto differs =
            std::ranges::find_if(tie_order_, [&](std::size_t t) { return a.labels[t] != b.labels[t]; });
        return differs != tie_order_.end() && a.labels[*differs] < b.labels[*differs];
    }

    /// prefixes: those that link t extends, likeliest first.
    void extend(std::size_t t, const std::vector<Prefix>& prefixes) {
        const auto is_alive = [&](const Prefix& one) { return one.log_probability >= best_.log_probability; };
        for (std::span<const Prefix> left = prefixes;
             !left.empty() && is_alive(left.front()) && !gave_up();) {
            const std::span<const Prefix> some = left.first(std::min(left.size(), prefixes_per_call));
            left = left.subspan(some.size());
            std::vector<Prefix> longer = children(t, some);
            if (longer.empty()) continue;
            std::ranges::sort(longer, [&](const Prefix& a, const Prefix& b) { return beats(a, b); });
            if (t + 1 < chain_.links().size()) {
                extend(t + 1, longer);
            } else if (beats(longer.front(), best_)) {
                best_ = longer.front();
            }
        }
    }

    /// Those that may still lead to the best tuple.
    [[nodiscard]] std::vector<Prefix> children(std::size_t t, std::span<const Prefix> prefixes) {
        asked_ += prefixes.size();
        Matrix<ClassId> labels(prefixes.size(), best_.labels.size());
        for (std::size_t p = 0; p < prefixes.size(); ++p)
            std::ranges::copy(prefixes[p].labels, labels.row(p).begin());
        const Matrix<double> logs = chain_.learner().log_probabilities(
            chain_.scores(t, x_.select_rows(std::vector(prefixes.size(), row_)), labels));
        std::vector<Prefix> result;
        for (std::size_t p = 0; p < prefixes.size(); ++p) {
            for (std::size_t c = 0; c < logs.cols(); ++c) {
                const double log_probability = prefixes[p].log_probability + logs(p, c);
                if (!(log_probability >= best_.log_probability)) continue;
                result.push_back({prefixes[p].labels, log_probability});
                result.back().labels[t] = chain_.links()[t].classifier->classes()[c];
            }
        }
        return result;
    }

    const Chain& chain_;
    const Features& x_;
    std::size_t row_;
    Prefix best_;
    std::vector<std::size_t> tie_order_;  // the links, from that of the last dimension to that of the first
    std::size_t asked_ = 0;
};

/// The tuple with the highest product of link probabilities; of equals, the first when the first dimension
/// counts fastest. It searches depth first, and drops a prefix whose product is below the best tuple's. After
/// a million prefixes of one row it takes the best so far, and leaves a warning.
Matrix<ClassId> likeliest_labels(const Chain& chain, const Features& x, Context& context) {
    ScoredLabels best = scored_greedy(chain, x);
    parallel_for(x.rows(), [&](std::size_t i) {
        const std::span<ClassId> row = best.labels.row(i);
        const RowSearch search(chain, x, i, {{row.begin(), row.end()}, best.log_probabilities[i]});
        std::ranges::copy(search.best(), row.begin());
        if (search.gave_up()) {
            warn_not_converged(context,
                               "PCC stopped the search of some rows after a million prefixes, and took the "
                               "best tuple so far",
                               "MCC suits so many uncertain targets better");
        }
    });
    return std::move(best.labels);
}

/// The greedy tuple, or the likeliest of `draws` that are drawn link by link, if that is likelier still.
Matrix<ClassId> best_of_draws(const Chain& chain, const Features& x, std::size_t draws, std::uint64_t seed) {
    std::vector<Random> randoms;
    randoms.reserve(x.rows());
    // A row's draws follow its values, since its place among the other rows must not matter.
    for (std::size_t i = 0; i < x.rows(); ++i) randoms.emplace_back(row_hash(x, i, seed));
    const auto draw_class = [&](std::size_t i, std::span<const double>, std::span<const double> logs) {
        double left = randoms[i].uniform();
        std::size_t c = 0;
        for (; c + 1 < logs.size() && left >= std::exp(logs[c]); ++c) left -= std::exp(logs[c]);
        return c;
    };
    ScoredLabels best = scored_greedy(chain, x);
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const ScoredLabels drawn = scored_walk(chain, x, draw_class);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            if (!(drawn.log_probabilities[i] > best.log_probabilities[i])) continue;
            best.log_probabilities[i] = drawn.log_probabilities[i];
            std::ranges::copy(drawn.labels.row(i), best.labels.row(i).begin());
        }
    }
    return std::move(best.labels);
}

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
