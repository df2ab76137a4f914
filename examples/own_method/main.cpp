// Compares a method of our own, the nearest class centroid, with built-in ones. Then tunes and saves a model.
// Usage: own_method CONFIG TABLE OUT

#include <cstdio>
#include <exception>
#include <limits>
#include <mdcbench/pipeline.hpp>
#include <mdcbench/suite.hpp>

using namespace mdcbench;

class CentroidModel final : public Model {
public:
    /// centroids: a row for each class, by dimension and then by class; NaN for one that training lacked.
    CentroidModel(Shape shape, Matrix<double> centroids)
        : Model(std::move(shape)), centroids_(std::move(centroids)) {}

    void save(ArchiveWriter& archive) const override { archive.write_matrix(centroids_); }
    [[nodiscard]] Explanation explain() const override { return {.summary = "The nearest centroid wins."}; }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        const Matrix<double> rows = x.to_dense();
        const std::vector<std::size_t> offsets = shape().score_offsets();
        Prediction prediction{.classes = Matrix<ClassId>(x.rows(), shape().dimensions())};
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t j = 0; j < shape().dimensions(); ++j) {
                double least = std::numeric_limits<double>::infinity();
                for (ClassId a = 0; a < shape().class_counts[j]; ++a) {
                    double distance = 0;
                    for (std::size_t f = 0; f < x.cols(); ++f) {
                        const double difference = rows(i, f) - centroids_(offsets[j] + a, f);
                        distance += difference * difference;
                    }
                    if (distance < least) {
                        least = distance;
                        prediction.classes(i, j) = a;
                    }
                }
            }
        }
        return prediction;
    }

    Matrix<double> centroids_;
};

class Centroid final : public Method {
public:
    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        Matrix<double> centroids = archive.read_matrix<double>();
        ArchiveReader::require(
            centroids.rows() == shape.score_offsets().back() && centroids.cols() == shape.features,
            "the centroids");
        return std::make_unique<CentroidModel>(shape, std::move(centroids));
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& /*context*/) const override {
        const Shape shape = Shape::of(x, y);
        const std::vector<std::size_t> offsets = shape.score_offsets();
        Matrix<double> centroids(offsets.back(), x.cols());
        std::vector<double> sizes(offsets.back());
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t j = 0; j < y.dimensions(); ++j) {
                const std::size_t c = offsets[j] + y(i, j);
                sizes[c] += 1;
                x.for_each_nonzero(i, [&](std::size_t f, double value) { centroids(c, f) += value; });
            }
        }
        for (std::size_t c = 0; c < sizes.size(); ++c) {
            for (double& sum : centroids.row(c)) sum /= sizes[c];
        }
        return std::make_unique<CentroidModel>(shape, std::move(centroids));
    }
};

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fputs("usage: own_method CONFIG TABLE OUT\n", stderr);
        return 2;
    }
    try {
        const std::filesystem::path out = argv[3];
        const SuiteOutcome outcome = run_suite(
            argv[1], out, {.methods = {{.name = "Centroid", .method = std::make_shared<Centroid>()}}});
        std::fputs(outcome.tables.c_str(), stdout);

        const auto tuned = make_tuned({make_method("KNN", {{"k", "1"}}), make_method("KNN", {{"k", "9"}})});
        Pipeline::fit(*tuned, argv[2], {.targets = {"species", "island", "sex"}}).save(out / "knn.model");
        const Pipeline pipeline = Pipeline::load(out / "knn.model");
        std::printf("With k = %s, the first penguin is of the species %s.\n",
                    pipeline.parameters().at("k").c_str(),
                    pipeline.class_names()[0][pipeline.predict(argv[2]).classes(0, 0)].c_str());
        return outcome.failures.empty() ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
