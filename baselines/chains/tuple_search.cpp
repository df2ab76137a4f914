#include "baselines/chains/tuple_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/convergence.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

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

}  // namespace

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

Matrix<ClassId> best_of_draws(const Chain& chain, const Features& x, std::size_t draws, std::uint64_t seed) {
    std::vector<Random> randoms;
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

}  // namespace mdcbench
