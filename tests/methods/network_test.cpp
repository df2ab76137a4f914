#include <map>
#include <numeric>

#include "baselines/network/elimination.hpp"
#include "baselines/network/structure.hpp"
#include "core/numeric/random.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/methods.hpp"
#include "tests/methods/plain_readings.hpp"

namespace mdcbench::testing {
namespace {

using Values = std::vector<std::size_t>;

/// Every list whose entry j is below sizes[j].
std::vector<Values> combinations_below(const Values& sizes) {
    std::vector<Values> all(1);
    for (const std::size_t size : sizes) {
        std::vector<Values> longer;
        for (const Values& start : all) {
            for (std::size_t value = 0; value < size; ++value) longer.emplace_back(start).push_back(value);
        }
        all = longer;
    }
    return all;
}

struct Enumerated {
    std::vector<double> marginals;
    Values likeliest;
};

Enumerated enumerate(const Values& sizes, const std::function<double(const Values&)>& probability) {
    Enumerated result{std::vector<double>(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}))};
    double best = -1;
    for (const Values& values : combinations_below(sizes)) {
        const double p = probability(values);
        for (std::size_t j = 0, first = 0; j < sizes.size(); first += sizes[j++])
            result.marginals[first + values[j]] += p;
        if (p > best) result.likeliest = values;
        best = std::max(best, p);
    }
    return result;
}

/// A distribution over `size` classes for each of the parts, with some zeros.
std::vector<double> random_table(std::size_t parts, std::size_t size, Random& random) {
    std::vector<double> table;
    for (std::size_t at = 0; at < parts * size; ++at) {
        const double left = 1 - std::accumulate(table.end() - static_cast<long>(at % size), table.end(), 0.0);
        table.push_back((at + 1) % size == 0 ? left : random.below(5) == 0 ? 0 : left * random.uniform());
    }
    return table;
}

TEST(Elimination, AgreesWithEnumerationOnRandomNetworks) {
    Random random(3);
    for (int trial = 0; trial < 40; ++trial) {
        Values sizes(1 + random.below(6));
        for (std::size_t& size : sizes) size = 1 + random.below(4);
        const Values order = random.permutation(sizes.size());
        std::vector<Values> scopes;
        std::vector<std::vector<double>> tables;
        for (std::size_t t = 0; t < order.size(); ++t) {
            Values& scope = scopes.emplace_back();
            std::size_t parts = 1;
            for (std::size_t earlier = 0; earlier < t; ++earlier) {
                if (random.below(2) == 0) parts *= sizes[scope.emplace_back(order[earlier])];
            }
            const std::size_t size = sizes[scope.emplace_back(order[t])];
            tables.push_back(random_table(parts, size, random));
        }
        const Enumerated expected = enumerate(sizes, [&](const Values& values) {
            double product = 1;
            for (std::size_t t = 0; t < scopes.size(); ++t) {
                std::size_t at = 0;
                for (const std::size_t j : scopes[t]) at = at * sizes[j] + values[j];
                product *= tables[t][at];
            }
            return product;
        });
        const Elimination plan(scopes, sizes);
        EXPECT_EQ(plan.likeliest({tables.begin(), tables.end()}), expected.likeliest);
        const std::vector<double> marginals = plan.marginals({tables.begin(), tables.end()});
        for (std::size_t at = 0; at < marginals.size(); ++at)
            EXPECT_NEAR(marginals[at], expected.marginals[at], 1e-12);
    }
}

TEST(Gbnc, ThePenaltyIsAsWorkedByHand) {
    EXPECT_NEAR(parents_penalty(100, 3, 8), 36.841, 1e-3);
}

/// GBNC by its definition: every set of parents, every order of the dimensions and every tuple.
class PlainNetwork {
public:
    PlainNetwork(Features x, Targets y) : x_(std::move(x)), y_(std::move(y)) {
        const std::size_t q = y_.dimensions();
        std::map<std::pair<std::size_t, DimensionSet>, double> scores;
        double best = -std::numeric_limits<double>::infinity();
        Values order = all_rows(q);
        do {
            std::vector<DimensionSet> graph(q);
            double total = 0;
            for (std::size_t t = 0; t < q; ++t) {
                double top = -std::numeric_limits<double>::infinity();
                for (const Values& taken : combinations_below(Values(t, 2))) {
                    DimensionSet parents;
                    for (std::size_t at = 0; at < t; ++at) {
                        if (taken[at] == 1) parents.push_back(order[at]);
                    }
                    std::ranges::sort(parents);
                    if (!scores.contains({order[t], parents}))
                        scores[{order[t], parents}] = score(order[t], parents);
                    if (scores[{order[t], parents}] > top) graph[order[t]] = parents;
                    top = std::max(top, scores[{order[t], parents}]);
                }
                total += top;
            }
            if (total > best) graph_ = graph;
            best = std::max(best, total);
        } while (std::next_permutation(order.begin(), order.end()));
    }

    [[nodiscard]] const std::vector<DimensionSet>& graph() const { return graph_; }

    [[nodiscard]] Enumerated infer(const Features& row) {
        return enumerate(y_.class_counts(), [&](const Values& tuple) {
            double product = 1;
            for (std::size_t j = 0; j < tuple.size(); ++j) product *= probability(j, graph_[j], row, tuple);
            return product;
        });
    }

private:
    double probability(std::size_t j, const DimensionSet& parents, const Features& row, const Values& tuple) {
        Values part;
        for (std::size_t i = 0; i < y_.rows(); ++i) {
            if (std::ranges::all_of(parents, [&](std::size_t l) { return y_(i, l) == tuple[l]; }))
                part.push_back(i);
        }
        if (part.empty()) return 1.0 / static_cast<double>(y_.class_counts()[j]);
        if (!fitted_.contains({j, part})) {
            Context context;
            fitted_.emplace(
                std::pair(j, part),
                learn(x_.select_rows(part), y_.select_rows(part).classes().column(j), tight, context));
        }
        const LinearClassifier& classifier = fitted_.at({j, part});
        const Matrix<double> scores = classifier.scores(row, {});
        double own = 0;
        double sum = 0;
        for (std::size_t c = 0; c < scores.cols(); ++c) {
            sum += 1 / (1 + std::exp(-scores(0, c)));
            if (classifier.classes()[c] == tuple[j]) own = 1 / (1 + std::exp(-scores(0, c)));
        }
        return own / sum;
    }

    double score(std::size_t j, const DimensionSet& parents) {
        double sum = -std::log(y_.rows()) / 2 * static_cast<double>(y_.class_counts()[j] - 1);
        for (const std::size_t l : parents) sum *= static_cast<double>(y_.class_counts()[l]);
        for (std::size_t i = 0; i < y_.rows(); ++i) {
            const Values tuple(y_.classes().row(i).begin(), y_.classes().row(i).end());
            sum += std::log(probability(j, parents, x_.select_rows({&i, 1}), tuple));
        }
        return sum;
    }

    Features x_;
    Targets y_;
    std::vector<DimensionSet> graph_;
    std::map<std::pair<std::size_t, Values>, LinearClassifier> fitted_;
};

TEST(Gbnc, AgreesWithEnumerationOfGraphsAndTuples) {
    const Generated data = generate({.rows = 120, .numeric = 2, .class_counts = {2, 3, 2, 2}, .noise = 1});
    Matrix<ClassId> classes = data.y.classes();
    for (std::size_t i = 0; i < classes.rows(); ++i) {
        if (i % 9 != 0) classes(i, 3) = classes(i, 0) ^ classes(i, 2);
        if (i % 4 != 0) classes(i, 1) = 2 * classes(i, 3);
    }
    const Targets y(classes, data.y.class_counts());
    PlainNetwork plain(data.x, y);
    Context context;
    EXPECT_EQ(best_graph(candidate_parents(data.x, y, 3, *make_logistic_learner(tight), context)),
              plain.graph());
    EXPECT_EQ(std::ranges::max(plain.graph(), {}, &DimensionSet::size).size(), 2U);

    const Features test = generate({.rows = 12, .numeric = 2, .seed = 2}).x;
    const Prediction by_class =
        make_method("GBNC-H", {{"learner.tolerance", "1e-6"}})->fit(data.x, y)->predict(test);
    const Prediction by_tuple =
        make_method("GBNC-S", {{"learner.tolerance", "1e-6"}})->fit(data.x, y)->predict(test);
    for (std::size_t i = 0; i < test.rows(); ++i) {
        const Enumerated expected = plain.infer(test.select_rows({&i, 1}));
        EXPECT_EQ(Values(by_tuple.classes.row(i).begin(), by_tuple.classes.row(i).end()), expected.likeliest);
        for (std::size_t c = 0; c < expected.marginals.size(); ++c)
            EXPECT_NEAR(by_class.scores(i, c), expected.marginals[c], 1e-5);
    }
}

TEST(Gbnc, GivesUpOnlyTheModelsThatEndBelowTheirFloors) {
    const Generated data = generate({.rows = 200, .class_counts = {3, 2, 3, 4}, .noise = 1});
    const SharedLearner learner = make_logistic_learner(tight);
    Context context;
    const auto above = [&](const std::map<std::size_t, double>& floors) {
        return log_likelihoods_above(floors, data.x, data.y, {0, 1}, *learner, context);
    };
    const std::map<std::size_t, double> whole = above({{2, -1e9}, {3, -1e9}});
    for (const double share : {0.01, 0.5, 0.999}) {
        EXPECT_EQ(above({{2, share * whole.at(2)}, {3, 1.001 * whole.at(3)}}),
                  (std::map<std::size_t, double>{{3, whole.at(3)}}));
    }
}

TEST(Gbnc, RefusesMoreTargetsThanItsSearchCanTake) {
    const Generated data = generate({.rows = 10, .class_counts = Values(most_network_dimensions + 1, 2)});
    EXPECT_THROW((void)make_method("GBNC-H")->fit(data.x, data.y), InputError);
}

}  // namespace
}  // namespace mdcbench::testing
