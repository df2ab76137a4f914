// A program written against the headers of release 1.0.0. It must compile, unchanged, with every later
// release, and print expected.txt, which that release printed. Usage: program TABLE

#include <cstdio>
#include <mdcbench/archive.hpp>
#include <mdcbench/augmenter.hpp>
#include <mdcbench/context.hpp>
#include <mdcbench/dataset.hpp>
#include <mdcbench/error.hpp>
#include <mdcbench/features.hpp>
#include <mdcbench/matrix.hpp>
#include <mdcbench/method.hpp>
#include <mdcbench/metrics.hpp>
#include <mdcbench/sfam.hpp>
#include <mdcbench/targets.hpp>

using namespace mdcbench;

namespace {

/// Gives every row the classes of the first training row.
class FirstRowModel final : public Model {
public:
    FirstRowModel(Shape shape, std::vector<ClassId> classes)
        : Model(std::move(shape)), classes_(std::move(classes)) {}
    void save(ArchiveWriter& archive) const override { archive.write_vector(classes_); }
    [[nodiscard]] Explanation explain() const override { return {.summary = "the first row"}; }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        Prediction prediction{Matrix<ClassId>(x.rows(), classes_.size()), {}, ScoreKind::none};
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t j = 0; j < classes_.size(); ++j) prediction.classes(i, j) = classes_[j];
        }
        return prediction;
    }

    std::vector<ClassId> classes_;
};

class FirstRow final : public Method {
public:
    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<FirstRowModel>(shape, archive.read_vector<ClassId>());
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        context.warn("one row is few");
        const auto first = y.classes().row(0);
        return std::make_unique<FirstRowModel>(Shape::of(x, y), std::vector(first.begin(), first.end()));
    }
};

/// Repeats the first feature once for each class.
class RepeatedFeature final : public FittedAugmenter {
public:
    explicit RepeatedFeature(std::size_t columns) : columns_(columns) {}
    [[nodiscard]] Matrix<double> transform(const Features& x, Context& /*context*/) const override {
        const Matrix<double> dense = x.to_dense();
        Matrix<double> values(x.rows(), columns_);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (double& value : values.row(i)) value = dense(i, 0);
        }
        return values;
    }
    void save(ArchiveWriter& archive) const override { archive.write_size(columns_); }

private:
    std::size_t columns_;
};

class Repeater final : public Augmenter {
public:
    [[nodiscard]] std::string name() const override { return "repeater"; }
    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        const auto fitted = std::make_shared<RepeatedFeature>(Shape::of(x, y).score_offsets().back());
        return {fitted, fitted->transform(x, context)};
    }
    [[nodiscard]] std::shared_ptr<const FittedAugmenter> load(ArchiveReader& archive,
                                                              const Shape& /*shape*/) const override {
        return std::make_shared<RepeatedFeature>(archive.read_size());
    }
};

void evaluate(const char* name, const Method& method, const Dataset& data) {
    std::vector<std::size_t> train;
    std::vector<std::size_t> test;
    for (std::size_t i = 0; i < data.x.rows(); ++i) (i % 4 == 3 ? test : train).push_back(i);
    Context context(7);
    const auto fitted = method.fit(data.x.select_rows(train), data.y.select_rows(train), context);
    ArchiveWriter writer;
    fitted->save(writer);
    ArchiveReader reader(writer.bytes());
    const auto model = method.load(reader, fitted->shape());

    const Prediction prediction = model->predict(data.x.select_rows(test));
    const Matrix<ClassId> truth = data.y.classes().select_rows(test);
    std::printf("%s: %.4f %.4f %.4f, %zu neighbours, %zu blocks, %zu warnings, %s\n ", name,
                hamming_score(truth, prediction.classes), exact_match(truth, prediction.classes),
                sub_exact_match(truth, prediction.classes), method.neighbours(),
                model->explain().blocks.size(), context.warnings().size(),
                reader.at_end() ? "read whole" : "bytes left");
    for (const ClassId id : prediction.classes.values()) std::printf("%u", id);
    std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) try {  // NOLINT(bugprone-exception-escape)
    if (argc != 2) return 2;
    const Dataset data = load_dataset(argv[1], {"species", "island", "sex"});
    std::printf("%zu rows, %zu features from %s, %s is on\n", data.y.rows(), data.x.cols(),
                data.feature_names[0].c_str(), data.class_names[2][data.y.positive()[2]].c_str());
    evaluate("SFAM", *make_sfam({knn_count(), knn_weighted(), svm_margin()}), data);
    evaluate("with options", *make_sfam({knn_count({.k = 3}), svm_margin({.gamma = 10})}, {.lambda = 0.1}),
             data);
    evaluate("alternating",
             *make_sfam({knn_weighted()}, {.solver = SfamSolver::alternating, .outer_iterations = 3}), data);
    evaluate("own augmenter", *make_sfam({std::make_shared<Repeater>()}), data);
    evaluate("own method", FirstRow(), data);

    const Features sparse(SparseRows{3, {0, 1}, {2}, {0.5}});
    std::printf("sparse: %.1f\n", sparse.to_dense()(0, 2));
    static_cast<void>(load_dataset(argv[1], {"specis"}));
    return 1;
} catch (const InputError& error) {
    std::printf("refused, %s a cure\n", error.details().cure.empty() ? "without" : "with");
    return 0;
}
