#include <algorithm>
#include <variant>

#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/table/class_columns.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

struct FittedMajority {
    static constexpr bool takes_weights = true;

    ClassColumns columns;
    std::vector<double> shares;

    static FittedMajority fit(const Features& /*x*/, const Targets& y, std::monostate /*options*/,
                              Context& /*context*/) {
        ClassColumns columns(y);
        std::vector<double> shares(columns.size());
        for (std::size_t i = 0; i < y.rows(); ++i) {
            for (std::size_t j = 0; j < y.dimensions(); ++j)
                shares[columns.column(j, y(i, j))] += y.weight(i);
        }
        const double total = total_weight(y);
        for (double& share : shares) share /= total;
        return {std::move(columns), std::move(shares)};
    }

    static FittedMajority load(ArchiveReader& archive, const Shape& shape, std::monostate /*options*/) {
        FittedMajority fitted{ClassColumns::load(archive, shape), archive.read_vector<double>()};
        ArchiveReader::require(fitted.shares.size() == fitted.columns.size(), "the class shares");
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        columns.save(archive);
        archive.write_vector(shares);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        Matrix<double> scores(x.rows(), columns.size());
        for (std::size_t i = 0; i < x.rows(); ++i) std::ranges::copy(shares, scores.row(i).begin());
        return columns.decode(scores, ScoreKind::probability);
    }

    [[nodiscard]] static Explanation explain() {
        return {.summary =
                    "Predicts the most frequent training class of each dimension and uses no feature."};
    }
};

}  // namespace

MethodEntry majority_entry() {
    return {.name = "Majority",
            .help = "The most frequent training class of each dimension; shows what a score is worth.",
            .scores = ScoreKind::probability,
            .splits_by_target = true,
            .build = [](ParameterBinder& /*bind*/) { return method_of<FittedMajority>(std::monostate{}); }};
}

}  // namespace mdcbench
