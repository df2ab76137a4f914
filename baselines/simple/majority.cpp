#include "baselines/simple/majority.hpp"

#include <algorithm>

#include "core/model/registry.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

class MajorityModel final : public Model {
public:
    MajorityModel(Shape shape, ClassColumns columns, std::vector<double> shares)
        : Model(std::move(shape)), columns_(std::move(columns)), shares_(std::move(shares)) {}

    void save(ArchiveWriter& archive) const override {
        columns_.save(archive);
        archive.write_vector(shares_);
    }

    [[nodiscard]] Explanation explain() const override {
        return {.summary =
                    "Predicts the most frequent training class of each dimension and uses no feature."};
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        Matrix<double> scores(x.rows(), columns_.size());
        for (std::size_t i = 0; i < x.rows(); ++i)
            std::copy(shares_.begin(), shares_.end(), scores.row(i).begin());
        return columns_.decode(scores, ScoreKind::probability);
    }

    ClassColumns columns_;
    std::vector<double> shares_;
};

class Majority final : public Method {
public:
    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        ClassColumns columns = ClassColumns::load(archive, shape);
        std::vector<double> shares = archive.read_vector<double>();
        ArchiveReader::require(shares.size() == columns.size(), "the class shares");
        return std::make_unique<MajorityModel>(shape, std::move(columns), std::move(shares));
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& /*context*/) const override {
        ClassColumns columns(y);
        std::vector<double> shares(columns.size());
        for (std::size_t i = 0; i < y.rows(); ++i) {
            for (std::size_t j = 0; j < y.dimensions(); ++j) shares[columns.column(j, y(i, j))] += 1;
        }
        for (double& share : shares) share /= static_cast<double>(y.rows());
        return std::make_unique<MajorityModel>(Shape::of(x, y), std::move(columns), std::move(shares));
    }
};

std::unique_ptr<const Method> build_majority(ParameterBinder& /*bind*/) {
    return make_majority();
}

}  // namespace

std::unique_ptr<const Method> make_majority() {
    return std::make_unique<Majority>();
}

MethodEntry majority_entry() {
    return {.name = "Majority",
            .help = "The most frequent training class of each dimension; shows what a score is worth.",
            .scores = ScoreKind::probability,
            .splits_by_target = true,
            .build = build_majority};
}

}  // namespace mdcbench
