// Gives SFAM a fourth kind of augmented feature: how near a row is to each class's centroid.
// Usage: custom_augmenter FILE [TARGET...]

#include <cstdio>
#include <exception>
#include <mdcbench/dataset.hpp>
#include <mdcbench/metrics.hpp>
#include <mdcbench/sfam.hpp>

using namespace mdcbench;

using Centroids = std::vector<std::vector<double>>;

class CentroidNearness final : public FittedAugmenter {
public:
    explicit CentroidNearness(Centroids centroids) : centroids_(std::move(centroids)) {}

    /// Minus the squared distance from each row to each centroid.
    [[nodiscard]] Matrix<double> transform(const Features& x, Context& /*context*/) const override {
        const Matrix<double> rows = x.to_dense();
        Matrix<double> nearness(x.rows(), centroids_.size());
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t c = 0; c < centroids_.size(); ++c) {
                for (std::size_t f = 0; f < x.cols(); ++f) {
                    const double difference = rows(i, f) - centroids_[c][f];
                    nearness(i, c) -= difference * difference;
                }
            }
        }
        return nearness;
    }

private:
    Centroids centroids_;
};

class CentroidAugmenter final : public Augmenter {
public:
    [[nodiscard]] std::string name() const override { return "centroid"; }

    /// One column for each class that the training rows have, by dimension and then by class.
    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        Centroids centroids;
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            Centroids sums(y.class_counts()[j], std::vector<double>(x.cols()));
            std::vector<double> sizes(sums.size());
            for (std::size_t i = 0; i < x.rows(); ++i) {
                sizes[y(i, j)] += 1;
                x.for_each_nonzero(i, [&](std::size_t f, double value) { sums[y(i, j)][f] += value; });
            }
            for (std::size_t a = 0; a < sums.size(); ++a) {
                if (sizes[a] == 0) continue;
                for (double& sum : sums[a]) sum /= sizes[a];
                centroids.push_back(sums[a]);
            }
        }
        const auto fitted = std::make_shared<CentroidNearness>(std::move(centroids));
        return {fitted, fitted->transform(x, context)};
    }
};

/// Tests on every fifth row, after training on the others.
void evaluate(const char* name, const Augmenters& augmenters, const Dataset& data) {
    std::vector<std::size_t> train;
    std::vector<std::size_t> test;
    for (std::size_t i = 0; i < data.x.rows(); ++i) (i % 5 == 0 ? test : train).push_back(i);

    const auto model = make_sfam(augmenters)->fit(data.x.select_rows(train), data.y.select_rows(train));
    const Matrix<ClassId> predicted = model->predict(data.x.select_rows(test)).classes;
    const Matrix<ClassId> truth = data.y.classes().select_rows(test);
    std::printf("%-20s Hamming score %.3f, exact match %.3f\n", name, hamming_score(truth, predicted),
                exact_match(truth, predicted));
}

int main(int argc, char** argv) {
    if (argc < 2) {
        std::fputs("usage: custom_augmenter FILE [TARGET...]\n", stderr);
        return 2;
    }
    try {
        const Dataset data = load_dataset(argv[1], {argv + 2, argv + argc});
        const auto centroid = std::make_shared<CentroidAugmenter>();
        evaluate("SFAM", {knn_count(), knn_weighted(), svm_margin()}, data);
        evaluate("SFAM with centroids", {knn_count(), knn_weighted(), svm_margin(), centroid}, data);
        evaluate("centroids alone", {centroid}, data);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
