// The svm learner beside LIBSVM. Both sides are the same method over another learner, fitting and predicting.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "baselines/chains/chain_ensemble.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/gram/kernel_matrix.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/support/stopwatch.hpp"
#include "mdcbench/methods.hpp"
#include "tests/support/libsvm.hpp"
#include "tools/benchmarks/harness.hpp"

namespace mdcbench::benchmarks {
namespace {

using testing::LibsvmOptions;
using SvmOf = std::function<SharedLearner(const LibsvmOptions&)>;
using MethodOver = std::unique_ptr<const Method> (*)(const SvmOf&);

SharedLearner our_svm(const LibsvmOptions& options) {
    ParameterBinder bind({{"learner", "svm"},
                          {"learner.cost", fmt::format("{}", options.cost)},
                          {"learner.gamma_factor", fmt::format("{}", options.gamma_factor)}});
    return bind_learner(bind);
}

SharedLearner their_svm(const LibsvmOptions& options) {
    return std::make_shared<testing::LibsvmLearner>(options);
}

/// A learner that keeps the classifiers which it fits, on one thread.
class KeepingLearner final : public Learner {
public:
    KeepingLearner(SharedLearner inner, Classifiers& kept)
        : Learner(inner->traits()), inner_(std::move(inner)), kept_(kept) {}

    void score_each(const Classifiers& classifiers, const Features& x, Context& context,
                    const ScoreVisitor& visit) const override {
        inner_->score_each(classifiers, x, context, visit);
    }
    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* previous) const override {
        return inner_->load(archive, shape, previous);
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        Classifiers fitted = inner_->fit(batch, context);
        extend(kept_, fitted);
        return fitted;
    }

    SharedLearner inner_;
    Classifiers& kept_;
};

std::unique_ptr<const Method> br_over(const SvmOf& svm) {
    return make_br(svm({}));
}

std::unique_ptr<const Method> tuned_br_over(const SvmOf& svm) {
    std::vector<std::shared_ptr<const Method>> grid;
    for (const double cost : {1.0, 10.0, 100.0}) {
        for (const double gamma_factor : {1.0, 4.0, 16.0})
            grid.push_back(make_br(svm({.cost = cost, .gamma_factor = gamma_factor})));
    }
    return make_tuned(std::move(grid), {.folds = 3});
}

/// CP is BR on the class combinations.
Workload with_powerset(Workload workload) {
    const JointLabels joint = joint_labels(workload.y, all_rows(workload.y.dimensions()));
    workload.y =
        Targets(Matrix<ClassId>::from_values(joint.labels.size(), 1, joint.labels), {joint.classes.size()});
    return workload;
}

std::unique_ptr<const Method> ecc_over(const SvmOf& svm) {
    const ChainOptions options{.links = {.learner = svm({})}};
    const auto plan = [options](const Features& /*x*/, const Targets& y, Random& random,
                                Context& /*context*/) {
        std::vector<std::size_t> rows = sample_rows(y.rows(), options.sample_share, random);
        return ChainPlan{rows, plain_labels_of(y.select_rows(rows), random.permutation(y.dimensions()))};
    };
    return make_chain_ensemble(plan, options, {});
}

Matrix<ClassId> fitted_and_predicted(const Method& method, const Workload& workload, const Split& split) {
    return method.fit(workload.x.select_rows(split.train), workload.y.select_rows(split.train))
        ->predict(workload.x.select_rows(split.test))
        .classes;
}

/// One side of a comparison on one fold.
struct SvmRun {
    std::map<std::pair<double, double>, Classifiers> classifiers;  ///< by cost and gamma
    Matrix<ClassId> predicted;
    double seconds;

    SvmRun(MethodOver method_over, const SvmOf& svm, const Workload& workload, const Split& split) {
        const auto method = method_over([&](const LibsvmOptions& options) {
            return std::make_shared<KeepingLearner>(svm(options),
                                                    classifiers[{options.cost, options.gamma_factor}]);
        });
        seconds = cpu_seconds([&] { predicted = fitted_and_predicted(*method, workload, split); });
    }
};

Figures compare_with_libsvm(MethodOver method_over, const Workload& workload) {
    Figures figures;
    double equal = 0;
    double predictions = 0;
    for (const Split& split : workload.splits) {
        const SvmRun ours(method_over, our_svm, workload, split);
        const SvmRun peer(method_over, their_svm, workload, split);
        figures["ours_s"] += ours.seconds;
        figures["peer_s"] += peer.seconds;
        const std::span<const ClassId> found = ours.predicted.values();
        equal += std::inner_product(found.begin(), found.end(), peer.predicted.values().begin(), 0.0,
                                    std::plus(), std::equal_to());
        predictions += static_cast<double>(found.size());
        for (const auto& [setting, own] : ours.classifiers) {
            const Classifiers& other =
                peer.classifiers.at(setting);  // fewer or more, if tuning chose another
            for (std::size_t t = 0; t < std::min(own.size(), other.size()); ++t)
                figures["objective_gap"] =
                    std::max(figures["objective_gap"], testing::largest_objective_gap(*own[t], *other[t]));
        }
    }
    figures["unequal_percent"] = 100 * (1 - equal / predictions);
    return figures;
}

/// Wall time, with one thread as the peer.
Figures compare_svm_threads(const Workload& workload) {
    Figures figures;
    for (const auto& [key, threads] : {std::pair{"peer_s", 1U}, {"ours_s", 2U}}) {
        set_thread_count(threads);
        const Stopwatch clock;
        for (const Split& split : workload.splits) fitted_and_predicted(*br_over(our_svm), workload, split);
        figures[key] = clock.seconds();
    }
    return figures;
}

/// The kernel's values among uniform rows, computed in blocks and summed as the solver does.
Figures kernel_share_of_peak(std::size_t columns) {
    constexpr std::size_t rows = 16384;
    constexpr std::size_t block = 256;
    const Features x = testing::generate({.rows = rows, .numeric = columns}).x;
    Context context;
    const KernelMatrix kernel(KernelStore::of(x, 0, context), x, 1 / static_cast<double>(columns));
    const std::vector<std::uint32_t> all = all_row_ids(rows);
    const std::vector<double> factors(block, 1);
    std::vector<double> sums(rows);
    const double seconds = cpu_seconds([&] {
        for (std::size_t first = 0; first < rows; first += block)
            kernel.add_rows(RowIds(all).subspan(first, block), factors, all, sums);
    });
    const double flops = 2.0 * rows * rows * static_cast<double>(columns) / seconds;
    const double peak = peak_flops();
    return {{"gflops", flops / 1e9}, {"peak_gflops", peak / 1e9}, {"share_of_peak", flops / peak}};
}

/// Its matrix would take 40 GB.
Workload hundred_thousand_rows() {
    constexpr std::size_t training_rows = 100'000;
    const testing::Generated data =
        testing::generate({.rows = training_rows + 10'000, .numeric = 30, .class_counts = {2}});
    const std::vector<std::size_t> rows = all_rows(data.y.rows());
    return {data.x,
            data.y,
            {{{rows.begin(), rows.begin() + training_rows}, {rows.begin() + training_rows, rows.end()}}}};
}

}  // namespace

void add_kernel_benchmarks(const Settings& settings) {
    Settings one_fold = settings;  // LIBSVM needs hours for ten
    one_fold.folds = 1;
    for (const std::string name : {"WaterQuality", "BeLaE", "Thyroid", "Rf1", "Adult"}) {
        const auto load = [=] { return load_workload(name, one_fold); };
        add_benchmark("rbf_BR", name, [=] { return compare_with_libsvm(br_over, load()); });
        add_benchmark("rbf_tuned", name, [=] { return compare_with_libsvm(tuned_br_over, load()); });
        add_benchmark("rbf_CP", name, [=] { return compare_with_libsvm(br_over, with_powerset(load())); });
        add_benchmark("rbf_ECC", name, [=] { return compare_with_libsvm(ecc_over, load()); });
        add_benchmark("rbf_two_threads", name, [=] { return compare_svm_threads(load()); });
    }
    add_benchmark("rbf_large", "100000",
                  [] { return compare_with_libsvm(br_over, hundred_thousand_rows()); });
    for (const std::size_t columns : {64U, 256U})
        add_benchmark("rbf_peak", std::to_string(columns), [=] { return kernel_share_of_peak(columns); });
}

}  // namespace mdcbench::benchmarks
