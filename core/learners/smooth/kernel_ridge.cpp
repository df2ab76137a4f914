// Ridge regression on the class indicators of all dimensions, over squashed features (see Squashing). The
// kernel is x.x' or exp(-|x - x'| / (3 * the median distance)), through some training rows as centres
// (Williams and Seeger, 2001), or through random Fourier features (Rahimi and Recht, 2007). Each dimension
// takes the penalty with the least out-of-fold squared error. Its probabilities are softmax(t * values + u *
// log(class shares)), with t and u fitted on the out-of-fold values.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/learners/all_targets.hpp"
#include "core/learners/smooth/link.hpp"
#include "core/learners/smooth/ridge_path.hpp"
#include "core/learners/smooth/squashing.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

enum class RidgeKernel { linear, laplace, fourier };

struct KernelRidgeOptions {
    RidgeKernel kernel = RidgeKernel::laplace;
    std::size_t centres = 1000;

    /// The most columns that the basis can have.
    [[nodiscard]] double widest(double rows, double columns) const {
        if (kernel == RidgeKernel::fourier) return static_cast<double>(centres);
        return std::min({static_cast<double>(centres), rows, kernel == RidgeKernel::linear ? columns : rows});
    }
};

/// The most centres or waves, since they are made dense.
std::size_t most_dense_rows(std::size_t features) {
    constexpr std::size_t most_cells = std::size_t{1} << 24U;
    return 1 + most_cells / (features + 1);
}

/// Three times the median distance between the rows.
double laplace_reach(const Features& rows) {
    const Matrix<double> all = squared_distances(rows, rows);
    std::vector<double> squares;
    std::ranges::copy_if(all.values(), std::back_inserter(squares), [](double square) { return square > 0; });
    const auto middle = squares.begin() + std::ssize(squares) / 2;
    std::ranges::nth_element(squares, middle);
    return squares.empty() ? 1 : 3 * std::sqrt(*middle);
}

/// Random features a cos(w'x + b), whose products approximate the Laplace kernel. They follow from a seed,
/// and hold nothing of the data. The kernel's w is normal, times s / reach with 1 / s half normal. Here s
/// runs evenly through its logarithms, which spends fewer waves on nearly linear functions, and a makes up
/// for it.
struct Waves {
    std::uint64_t seed = 0;
    Matrix<double> frequencies;  ///< d x m
    std::vector<double> phases;
    std::vector<double> amplitudes;

    static Waves of(std::size_t features, std::size_t count, double reach, std::uint64_t seed) {
        constexpr double least_scale = 1;
        constexpr double most_scale = 16;
        const double step = std::log(most_scale / least_scale) / static_cast<double>(count);
        Waves waves{seed, {features, count}};
        Random random(seed);
        for (std::size_t m = 0; m < count; ++m) {
            const double s = least_scale * std::exp(step * static_cast<double>(m));
            const double density =
                std::sqrt(2 / std::numbers::pi) * std::exp(-0.5 / (s * s)) / s;  // of log s
            waves.amplitudes.push_back(std::sqrt(2 * density * step));
            waves.phases.push_back(2 * std::numbers::pi * random.uniform());
            for (std::size_t j = 0; j < features; ++j) waves.frequencies(j, m) = random.normal() * s / reach;
        }
        return waves;
    }

    [[nodiscard]] Matrix<double> operator()(const Features& x) const {
        Matrix<double> values = multiply(x, frequencies);
        for (std::size_t i = 0; i < values.rows(); ++i) {
            for (std::size_t m = 0; m < values.cols(); ++m)
                values(i, m) = amplitudes[m] * std::cos(values(i, m) + phases[m]);
        }
        return values;
    }
};

/// What the regression sees of a squashed row: its kernel with each centre, its waves, or else its columns.
struct KernelBasis {
    Features centres;
    double reach = 0;  ///< of the Laplace kernel; 0 for the linear one
    std::optional<Waves> waves;

    static KernelBasis of(const Features& x, const KernelRidgeOptions& options, std::uint64_t seed) {
        constexpr std::size_t waves_per_row = 2;
        if (options.kernel == RidgeKernel::linear && x.cols() > 0 &&
            x.cols() <= std::min(options.centres, x.rows()))
            return {};
        const std::size_t most = std::min(options.centres, most_dense_rows(x.cols()));
        std::vector<std::size_t> rows = Random(seed).permutation(x.rows());
        rows.resize(std::min(rows.size(), most));
        const Features centres = x.select_rows(rows);
        if (options.kernel == RidgeKernel::linear) return {centres};
        const double reach = laplace_reach(centres);
        if (options.kernel == RidgeKernel::laplace) return {centres, reach};
        return {{}, reach, Waves::of(x.cols(), std::min(most, waves_per_row * x.rows()), reach, seed)};
    }

    [[nodiscard]] std::size_t width(std::size_t features) const {
        if (waves) return waves->phases.size();
        return centres.rows() > 0 ? centres.rows() : features;
    }

    [[nodiscard]] Features operator()(const Features& x) const {
        if (waves) return Features((*waves)(x));
        if (centres.rows() == 0) return x;
        if (reach == 0) return Features(row_products(x, centres));
        Matrix<double> values = squared_distances(x, centres);
        for (double& value : values.values()) value = std::exp(-std::sqrt(value) / reach);
        return Features(std::move(values));
    }
};

/// The weights of a linear kernel's centres as weights of the columns, so that no row need be kept. The last
/// row of both has the biases.
Matrix<double> column_weights(const Features& centres, const Matrix<double>& weights) {
    const Matrix<double> slopes = multiply_transposed(centres, row_range(weights, 0, centres.rows()));
    Matrix<double> result(slopes.rows() + 1, slopes.cols());
    std::ranges::copy(slopes.values(), result.values().begin());
    std::ranges::copy(weights.row(centres.rows()), result.row(slopes.rows()).begin());
    return result;
}

class KernelRidge final : public TargetsFit {
public:
    KernelRidge(ClassColumns columns, Squashing squashing, KernelBasis basis, Matrix<double> weights)
        : TargetsFit(std::move(columns)),
          squashing_(std::move(squashing)),
          basis_(std::move(basis)),
          weights_(std::move(weights)) {}

    static std::shared_ptr<const TargetsFit> load(ArchiveReader& archive, const Shape& shape,
                                                  RidgeKernel kernel) {
        ClassColumns columns = ClassColumns::load(archive, shape);
        Squashing squashing = Squashing::load(archive, shape.features);
        KernelBasis basis{archive.read_features(), archive.read_number()};
        Matrix<double> weights = archive.read_matrix<double>();
        if (kernel == RidgeKernel::fourier) {
            ArchiveReader::require(weights.cols() > 0 && weights.rows() > 1 &&
                                       weights.rows() - 1 <= most_dense_rows(shape.features) &&
                                       basis.reach > 1e-200,
                                   "the waves of a kernel");
            basis.waves = Waves::of(shape.features, weights.rows() - 1, basis.reach, archive.read_size());
        }
        ArchiveReader::require(
            (basis.centres.rows() == 0 || basis.centres.cols() == shape.features) && basis.reach >= 0 &&
                std::ranges::all_of(squared_norms(basis.centres), is_moderate<double>) &&
                weights.rows() == basis.width(shape.features) + 1 && weights.cols() == columns.size() &&
                std::ranges::all_of(weights.values(), is_moderate<double>),
            "a kernel ridge regression");
        return std::make_shared<KernelRidge>(std::move(columns), std::move(squashing), std::move(basis),
                                             std::move(weights));
    }

    void save(ArchiveWriter& archive) const override {
        columns().save(archive);
        squashing_.save(archive);
        archive.write_features(basis_.centres);
        archive.write_number(basis_.reach);
        archive.write_matrix(weights_);
        if (basis_.waves) archive.write_size(basis_.waves->seed);
    }

    [[nodiscard]] Matrix<double> probabilities(const Features& x) const override {
        const Matrix<double> slopes = row_range(weights_, 0, weights_.rows() - 1);
        return by_chunks(x, [&](const Features& some) {
            Matrix<double> values = multiply(basis_(squashing_.apply(some)), slopes);
            add_to_rows(values, 1, weights_.row(slopes.rows()));
            return columns().softmax(std::move(values));
        });
    }

private:
    Squashing squashing_;
    KernelBasis basis_;
    Matrix<double> weights_;  // (width + 1) x L, with the biases last
};

double squared_error(const Matrix<double>& values, std::span<const ClassId> labels,
                     std::span<const double> evidence) {
    double sum = 0;
    for (std::size_t i = 0; i < labels.size(); ++i)
        sum += evidence[i] * (dot(values.row(i), values.row(i)) + 1 - 2 * values(i, labels[i]));
    return sum;
}

WithOutOfFold<TargetsFit> fit_kernel_ridge(const Features& given, const Targets& y,
                                           const KernelRidgeOptions& options, std::uint64_t seed) {
    const ClassColumns columns(y);
    const Squashing squashing(given, y.weights());
    const Features x = squashing.apply(given);
    const std::vector<double> penalties = options.kernel == RidgeKernel::linear
                                              ? std::vector{0.01, 0.1, 1.0, 10.0, 100.0, 1e3, 1e4}
                                              : std::vector{0.003, 0.015, 0.07, 0.35, 1.8, 10.0};
    const double most = options.widest(static_cast<double>(x.rows()), static_cast<double>(x.cols()));
    require_memory(
        (8 * most * most + static_cast<double>((penalties.size() + 2) * x.rows() * columns.size())) *
            sizeof(double),
        "a kernel ridge regression with these centres and classes");
    KernelBasis basis = KernelBasis::of(x, options, seed);
    const RidgePath path([&](std::span<const std::size_t> rows) { return basis(x.select_rows(rows)); },
                         basis.width(x.cols()),
                         basis.waves ? Matrix<double>() : basis(basis.centres).to_dense(),
                         class_indicators(y, columns.classes()), tempered_weights(y));
    const std::vector<Matrix<double>> values = path.out_of_fold(penalties, units_to_hold_out(y));
    const auto solutions = mapped(penalties, [&](double penalty) { return path.weights(penalty); });

    Matrix<double> weights(solutions[0].rows(), columns.size());
    Matrix<double> out_of_fold(x.rows(), columns.size());
    parallel_for(y.dimensions(), [&](std::size_t j) {
        const std::vector<double> evidence = evidence_of_rows(y, j);
        const std::vector<ClassId> labels = columns.labels(y, j);
        const auto judged = [&](std::size_t p) { return columns.of_dimension(j, values[p]); };
        std::vector<double> merits(values.size());
        for (std::size_t p = 0; p < merits.size(); ++p)
            merits[p] = -squared_error(judged(p), labels, evidence);
        const std::size_t best = argmax(merits);
        const Link link = Link::fit(judged(best), labels, evidence, y.weights());
        for (std::size_t k = 0, c = columns.first(j); k < columns.count(j); ++k, ++c) {
            for (std::size_t i = 0; i < x.rows(); ++i)
                out_of_fold(i, c) = link.slope * values[best](i, c) + link.offsets[k];
            for (std::size_t a = 0; a < weights.rows(); ++a)
                weights(a, c) = link.slope * solutions[best](a, c);
            weights(weights.rows() - 1, c) += link.offsets[k];
        }
    });
    if (options.kernel == RidgeKernel::linear && basis.centres.rows() > 0)
        weights = column_weights(std::exchange(basis.centres, {}), weights);
    return {std::make_shared<KernelRidge>(columns, squashing, std::move(basis), std::move(weights)),
            std::make_shared<Matrix<double>>(columns.softmax(std::move(out_of_fold)))};
}

SharedLearner build_kernel_ridge_learner(ParameterBinder& bind) {
    KernelRidgeOptions options;
    bind.reduce_text();
    bind.choice("kernel", options.kernel, {"linear", "laplace", "fourier"},
                "laplace is exp(-distance / (3 * the median distance)), and keeps training rows; fourier "
                "approximates it by random waves, and keeps none");
    bind.integer("centres", options.centres, Range::between(1, 20000),
                 "most training rows that the kernel is taken with, or waves; time grows with its square");
    return make_targets_learner(
        {.description =
             options.kernel == RidgeKernel::linear ? "ridge regression" : "kernel ridge regression",
         .fit = [options](const Features& x, const Targets& y, bool /*out_of_fold*/,
                          Context& context) { return fit_kernel_ridge(x, y, options, context.seed()); },
         .load = [options](
                     ArchiveReader& archive,
                     const Shape& shape) { return KernelRidge::load(archive, shape, options.kernel); }});
}

}  // namespace

LearnerEntry kernel_ridge_learner_entry() {
    return {"kernel_ridge",
            "Kernel ridge regression on the class indicators, with the penalty that leave-one-out chooses.",
            build_kernel_ridge_learner};
}

}  // namespace mdcbench
