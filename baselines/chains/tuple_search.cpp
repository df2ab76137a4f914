#include "baselines/chains/tuple_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/numeric/random.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// A tuple whose first links are decided.
struct Prefix {
    std::vector<ClassId> classes;
    double log_probability = 0;

    [[nodiscard]] bool beats(const Prefix& other) const {
        if (log_probability != other.log_probability) return log_probability > other.log_probability;
        return std::lexicographical_compare(classes.rbegin(), classes.rend(), other.classes.rbegin(),
                                            other.classes.rend());
    }
};

class RowSearch {
public:
    RowSearch(const SingleChain& chain, const Features& x, std::size_t row, Prefix greedy)
        : chain_(chain), x_(x), row_(row), best_(std::move(greedy)) {
        extend(0, {Prefix{std::vector<ClassId>(chain.links().size())}});
    }

    [[nodiscard]] const std::vector<ClassId>& best() const { return best_.classes; }
    [[nodiscard]] bool gave_up() const { return asked_ > most_prefixes; }

private:
    static constexpr std::size_t most_prefixes = 1'000'000;
    static constexpr std::size_t prefixes_per_call = 64;

    /// prefixes: those that link t extends, likeliest first.
    void extend(std::size_t t, const std::vector<Prefix>& prefixes) {
        const auto is_alive = [&](const Prefix& one) { return one.log_probability >= best_.log_probability; };
        for (std::span<const Prefix> left = prefixes;
             !left.empty() && is_alive(left.front()) && !gave_up();) {
            const std::span<const Prefix> some = left.first(std::min(left.size(), prefixes_per_call));
            left = left.subspan(some.size());
            std::vector<Prefix> longer = children(t, some);
            if (longer.empty()) continue;
            std::sort(longer.begin(), longer.end(), std::mem_fn(&Prefix::beats));
            if (t + 1 < chain_.links().size()) {
                extend(t + 1, longer);
            } else if (longer.front().beats(best_)) {
                best_ = longer.front();
            }
        }
    }

    /// Those that may still lead to the best tuple.
    [[nodiscard]] std::vector<Prefix> children(std::size_t t, std::span<const Prefix> prefixes) {
        asked_ += prefixes.size();
        Matrix<ClassId> tuples(prefixes.size(), best_.classes.size());
        for (std::size_t p = 0; p < prefixes.size(); ++p)
            std::ranges::copy(prefixes[p].classes, tuples.row(p).begin());
        const Matrix<double> logs =
            chain_.log_probabilities(t, x_.select_rows(std::vector(prefixes.size(), row_)), tuples);
        std::vector<Prefix> result;
        for (std::size_t p = 0; p < prefixes.size(); ++p) {
            for (std::size_t c = 0; c < logs.cols(); ++c) {
                const double log_probability = prefixes[p].log_probability + logs(p, c);
                if (!(log_probability >= best_.log_probability)) continue;
                result.push_back({prefixes[p].classes, log_probability});
                result.back().classes[chain_.links()[t].dimension] = chain_.classes(t)[c];
            }
        }
        return result;
    }

    const SingleChain& chain_;
    const Features& x_;
    std::size_t row_;
    Prefix best_;
    std::size_t asked_ = 0;
};

/// It follows the row's values, since its place among the other rows must not matter.
Random random_for_row(const Features& x, std::size_t i, std::uint64_t seed) {
    x.for_each_nonzero(i, [&](std::size_t j, double value) {
        seed = derive_seed(seed + j, std::bit_cast<std::uint64_t>(value));
    });
    return Random(seed);
}

}  // namespace

Matrix<ClassId> likeliest_tuples(const SingleChain& chain, const Features& x, Context& context) {
    Tuples tuples = chain.greedy(x);
    parallel_for(x.rows(), [&](std::size_t i) {
        const std::span<ClassId> row = tuples.classes.row(i);
        const RowSearch search(chain, x, i, {{row.begin(), row.end()}, tuples.log_probabilities[i]});
        std::ranges::copy(search.best(), row.begin());
        if (search.gave_up()) {
            context.warn(
                "PCC stopped the search of some rows after a million prefixes, and took the best tuple "
                "so far; MCC suits so many uncertain targets better");
        }
    });
    return std::move(tuples.classes);
}

Matrix<ClassId> best_of_draws(const SingleChain& chain, const Features& x, std::size_t draws,
                              std::uint64_t seed) {
    std::vector<Random> randoms;
    for (std::size_t i = 0; i < x.rows(); ++i) randoms.push_back(random_for_row(x, i, seed));
    const auto draw_class = [&](std::size_t i, std::span<const double>, std::span<const double> logs) {
        double left = randoms[i].uniform();
        std::size_t c = 0;
        for (; c + 1 < logs.size() && left >= std::exp(logs[c]); ++c) left -= std::exp(logs[c]);
        return c;
    };
    Tuples best = chain.greedy(x);
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const Tuples drawn = chain.walk(x, draw_class);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            if (!(drawn.log_probabilities[i] > best.log_probabilities[i])) continue;
            best.log_probabilities[i] = drawn.log_probabilities[i];
            std::ranges::copy(drawn.classes.row(i), best.classes.row(i).begin());
        }
    }
    return std::move(best.classes);
}

}  // namespace mdcbench
