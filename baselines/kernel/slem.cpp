// Sparse label encoding (Jia and Zhang, 2021). V is the indicators of the groups' joint classes. Each round
// fits a kernel regression with a bias to the code of (V + gamma1 W) / (1 + gamma1), with a ridge of
// 1 / (2 lambda (1 + gamma1)), and recovers W, at first random, from what it fits. New rows are decoded by
// matching pursuit. See sparse_code.hpp.

#include <algorithm>
#include <vector>

#include "baselines/kernel/kernel_systems.hpp"
#include "baselines/kernel/sparse_code.hpp"
#include "baselines/parts/joint_classes.hpp"
#include "baselines/parts/majority_vote.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/products.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/table/class_columns.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

struct SlemOptions {
    double lambda = 1;
    double gamma1 = 1;
    double gamma2 = 1;
    std::size_t rounds = 10;
};

struct FittedSlem {
    Shape shape;
    KernelRows kernel;
    std::vector<JointClasses> groups;
    std::vector<std::size_t> starts{0};  ///< of each group among the words, and their number
    Matrix<double> words;
    Matrix<double> weights;
    std::vector<double> biases;

    void add_group(JointClasses group) {
        starts.push_back(starts.back() + group.size());
        groups.push_back(std::move(group));
    }

    static FittedSlem fit(const Features& x, const Targets& y, const SlemOptions& options, Context& context) {
        FittedSlem fitted{Shape::of(x, y), KernelRows(x, KernelForm::half_linear)};
        const ClassColumns columns(y);
        std::vector<std::size_t> present(y.dimensions());
        for (std::size_t j = 0; j < present.size(); ++j) present[j] = columns.count(j);
        const std::vector<JointLabels> labels = joint_labels_of_each(y, slem_groups(present));
        for (const JointLabels& group : labels) fitted.add_group(group.classes);

        const std::size_t s = fitted.starts.back();
        constexpr std::size_t matrices = 10;
        require_memory(static_cast<double>(matrices * s * sizeof(double)) * static_cast<double>(x.rows() + s),
                       "SLEM over " + std::to_string(s) + " class combinations");
        Matrix<double> v(y.rows(), s);
        for (std::size_t g = 0; g < labels.size(); ++g) {
            for (std::size_t i = 0; i < y.rows(); ++i) v(i, fitted.starts[g] + labels[g].labels[i]) = 1;
        }
        fitted.alternate({fitted.kernel, x, options.rounds, context}, v, options, Random(context.seed()));
        return fitted;
    }

    void alternate(KernelSystems systems, const Matrix<double>& v, const SlemOptions& options,
                   Random random) {
        constexpr double least_move = 1e-4;
        words = random_words(v.cols(), random);
        Matrix<double> w(v.rows(), v.cols());
        for (double& entry : w.values()) entry = random.uniform();
        const double ridge = 1 / (2 * options.lambda * (1 + options.gamma1));
        // The regression solves (G + ridge I) weights + 1 biases' = Z, with weights that sum to 0. Whatever Z
        // is, each row has the same share in the biases.
        Matrix<double> shares = systems.solve(Matrix<double>(v.rows(), 1, 1.0), std::vector{ridge});
        scale(shares, 1 / column_sums(shares)[0]);
        for (std::size_t round = 1;; ++round) {
            Matrix<double> blend = v;
            add_scaled(blend, options.gamma1, w);
            scale(blend, 1 / (1 + options.gamma1));
            Matrix<double> z = multiply(blend, words);
            biases = multiply_transposed(z, shares).column(0);
            Matrix<double> centred = z;
            add_to_rows(centred, -1, biases);
            const Matrix<double> before =
                std::exchange(weights, systems.solve(centred, std::vector(z.cols(), ridge), weights));
            if (round == options.rounds || z.empty() ||
                (round > 1 && largest_change(before, weights) < least_move))
                return;
            add_scaled(z, -ridge, weights);  // what the regression fits
            w = recover_near(v, words, z, options.gamma2 / static_cast<double>(v.cols()));
        }
    }

    static FittedSlem load(ArchiveReader& archive, const Shape& shape, const SlemOptions& /*options*/) {
        FittedSlem fitted{shape, KernelRows::load(archive, shape, KernelForm::half_linear)};
        DimensionSet covered;
        for (std::size_t left = archive.read_count(); left > 0; --left) {
            fitted.add_group(JointClasses::load(archive, shape));
            extend(covered, fitted.groups.back().dimensions);
        }
        std::ranges::sort(covered);
        ArchiveReader::require(covered == all_rows(shape.dimensions()), "the sets of dimensions");
        const std::size_t s = fitted.starts.back();
        fitted.words = archive.read_matrix<double>();
        fitted.weights = fitted.kernel.load_weights(archive, s - 1);
        fitted.biases = archive.read_vector<double>();
        ArchiveReader::require(
            fitted.words.rows() == s && fitted.words.cols() == s - 1 && fitted.biases.size() == s - 1,
            "the code");
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        kernel.save(archive);
        archive.write_size(groups.size());
        for (const JointClasses& group : groups) group.save(archive);
        archive.write_matrix(words);
        archive.write_matrix(weights);
        archive.write_vector(biases);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        constexpr std::size_t rows_per_task = 64;
        Matrix<double> signals = kernel.expand(x, weights);
        add_to_rows(signals, 1, biases);
        Matrix<ClassId> classes(x.rows(), shape.dimensions());
        parallel_chunks(x.rows(), rows_per_task, [&](std::size_t first, std::size_t last) {
            for (std::size_t i = first; i < last; ++i) {
                const std::vector<std::size_t> chosen = pursue_words(signals.row(i), words, starts);
                for (std::size_t g = 0; g < groups.size(); ++g) groups[g].expand(chosen[g], classes.row(i));
            }
        });
        return majority_vote({&classes, 1}, shape, VoteTie::lower);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Predicts a random code of the classes by a kernel regression on its " +
                           std::to_string(kernel.size()) +
                           " training rows, and decodes it; every feature counts alike."};
    }
};

}  // namespace

MethodEntry slem_entry() {
    return {
        .name = "SLEM",
        .help =
            "Sparse label encoding: kernel regression on a random code of the classes of paired dimensions.",
        .note =
            "with few class combinations its scores depend heavily on the random code, as the published ones "
            "do",
        .version = 5,
        .scores = ScoreKind::share,
        .build = [](ParameterBinder& bind) {
            SlemOptions options;
            bind.reduce_text();
            bind.number("lambda", options.lambda, Range::positive(), "weight of the regression's loss");
            bind.tune_over({"1", "0.1", "10"});
            bind.number("gamma1", options.gamma1, Range::at_least(0),
                        "weight of the recovered classes against the true");
            bind.number("gamma2", options.gamma2, Range::at_least(0),
                        "pull of the recovered classes towards the true");
            bind.integer("rounds", options.rounds, Range::at_least(1), "most regressions");
            return method_of<FittedSlem>(options);
        }};
}

}  // namespace mdcbench
