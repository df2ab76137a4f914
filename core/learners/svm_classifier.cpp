#include "core/learners/svm_classifier.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "core/learners/one_vs_one.hpp"
#include "core/numeric/aligned.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/sparse.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t query_lanes = Points<double>::panel_width;

/// Stands first in a saved SVM. Version 1 of the learner has the number of classes there, which is never 0.
constexpr std::size_t svm_layout_mark = 0;

std::shared_ptr<const SupportVectors> read_support(ArchiveReader& archive, std::size_t inputs) {
    Features rows = archive.read_features();
    ArchiveReader::require(rows.cols() == inputs, "an SVM");
    return std::make_shared<const SupportVectors>(std::move(rows));
}

/// Reads LIBSVM's layout, in which the support vectors come class after class, and each has a coefficient
/// against every other class.
PairwiseSvms read_libsvm_layout(ArchiveReader& archive, std::size_t inputs, std::size_t k, double gamma) {
    const auto support = read_support(archive, inputs);
    const std::vector<std::uint32_t> counts = archive.read_vector<std::uint32_t>();
    const Matrix<double> by_other = archive.read_matrix<double>();
    std::vector<double> biases = archive.read_vector<double>();
    std::vector<std::size_t> starts{0};
    for (const std::size_t count : counts) starts.push_back(starts.back() + count);
    ArchiveReader::require(counts.size() == k && starts.back() == support->rows.rows() &&
                               by_other.rows() == k - 1 && by_other.cols() == starts.back() &&
                               all_finite(by_other.values()) && biases.size() == class_pair_count(k),
                           "an SVM");
    const std::vector<double> norms = squared_norms(support->rows);
    SparseRows coefficients{.cols = starts.back()};
    auto bias = biases.begin();
    const auto add_class = [&](std::size_t own, std::size_t other) {
        for (std::size_t s = starts[own]; s < starts[own + 1]; ++s) {
            const double coefficient = by_other(other < own ? other : other - 1, s);
            if (coefficient == 0) continue;
            add_entry(coefficients, s, coefficient);
            if (gamma == 0) *bias += coefficient * norms[s] / 2;  // its linear kernel is x.s
        }
    };
    for (std::size_t a = 0; a < k; ++a) {
        for (std::size_t b = a + 1; b < k; ++b, ++bias) {
            *bias = -*bias;
            add_class(a, b);
            add_class(b, a);
            end_row(coefficients);
        }
    }
    return {support, Features(std::move(coefficients)), std::move(biases), gamma};
}

/// The support vectors of `previous`, if it is an SVM.
std::shared_ptr<const SupportVectors> support_of(const Classifier* previous) {
    const auto* svm = dynamic_cast<const SvmClassifier*>(previous);
    return svm != nullptr ? svm->svms().support : nullptr;
}

PairwiseSvms read_svms(ArchiveReader& archive, std::size_t inputs, const Classifier* previous) {
    const bool shares = archive.read_size() != 0;
    return {.support = shares ? support_of(previous) : read_support(archive, inputs),
            .coefficients = archive.read_features(),
            .biases = archive.read_vector<double>(),
            .gamma = archive.read_number()};
}

/// Leaves in `scores`, which has a row for each of the k classes and a lane for each query, what
/// one_vs_one_scores gives. `kernel` has such a row for each column of `coefficients`.
void count_votes(SparseView<double> coefficients, std::span<const double> biases, std::size_t k,
                 const double* kernel, AlignedVector<double>& scores) {
    scores.assign(k * query_lanes, 0);
    AlignedVector<double> values((k - 1) * query_lanes);
    for (std::size_t a = 0; a + 1 < k; ++a) {
        coefficients.rows = k - 1 - a;  // the pairs of a with a later class
        for (std::size_t t = 0; t < coefficients.rows; ++t)
            std::fill_n(&values[t * query_lanes], query_lanes, biases[t]);
        product_kernels<double>().sparse({values.data(), query_lanes}, coefficients, {kernel, query_lanes},
                                         query_lanes);
        std::array<double, query_lanes> won{};
        for (std::size_t t = 0; t < coefficients.rows; ++t) {
            for (std::size_t i = 0; i < query_lanes; ++i) {
                const double vote = values[t * query_lanes + i] >= 0 ? 1 : 0;
                won[i] += vote;
                scores[(a + 1 + t) * query_lanes + i] += 1 - vote;
            }
        }
        add_scaled({&scores[a * query_lanes], query_lanes}, 1, won);
        coefficients.starts += coefficients.rows;
        biases = biases.subspan(coefficients.rows);
    }
    for (std::size_t i = 0; k == 2 && i < query_lanes; ++i) {
        scores[i] = values[i];
        scores[query_lanes + i] = -values[i];
    }
}

}  // namespace

std::shared_ptr<const Classifier> SvmClassifier::load(ArchiveReader& archive, const ClassifierShape& shape,
                                                      const Classifier* previous, double usual_gamma) {
    const bool is_old = ArchiveReader(archive.rest()).read_size() != svm_layout_mark;
    if (!is_old) static_cast<void>(archive.read_size());
    std::vector<ClassId> classes = shape.read_classes(archive);
    PairwiseSvms svms = is_old ? read_libsvm_layout(archive, shape.inputs, classes.size(), usual_gamma)
                               : read_svms(archive, shape.inputs, previous);
    const std::size_t pairs = class_pair_count(classes.size());
    ArchiveReader::require(svms.support && svms.support->rows.cols() == shape.inputs &&
                               svms.coefficients.sparse() != nullptr && svms.coefficients.rows() == pairs &&
                               svms.coefficients.cols() == svms.support->rows.rows() &&
                               svms.biases.size() == pairs && all_finite(svms.biases) &&
                               (usual_gamma > 0 ? svms.gamma > 0 : svms.gamma == 0),
                           "an SVM");
    return std::make_shared<SvmClassifier>(std::move(classes), std::move(svms));
}

void SvmClassifier::save(ArchiveWriter& archive, const Classifier* previous) const {
    archive.write_size(svm_layout_mark);
    archive.write_vector(classes());
    const bool shares = support_of(previous) == svms_.support;
    archive.write_size(shares ? 1 : 0);
    if (!shares) archive.write_features(svms_.support->rows);
    archive.write_features(svms_.coefficients);
    archive.write_vector(svms_.biases);
    archive.write_number(svms_.gamma);
}

Matrix<double> SvmClassifier::scores(const Features& x, const Matrix<double>& appended) const {
    return std::move(
        scores_of_each(std::array{this}, with_appended(x, appended, inputs() - x.cols())).front());
}

std::vector<Matrix<double>> SvmClassifier::scores_of_each(std::span<const SvmClassifier* const> classifiers,
                                                          const Features& x) {
    constexpr std::size_t rows_per_task = 8 * query_lanes;
    constexpr double cutoff = 600;  // above it, products would be slow subnormal numbers
    const SupportVectors& support = *classifiers.front()->svms_.support;
    const double gamma = classifiers.front()->svms_.gamma;
    if (x.cols() != support.rows.cols())
        throw std::invalid_argument("a classifier was given the wrong number of inputs");

    // The kernel has a row for each support vector that these classifiers use.
    std::vector<std::uint32_t> used;
    std::vector<std::uint32_t> places(support.rows.rows());
    for (const SvmClassifier* one : classifiers) {
        for (const std::uint32_t s : one->svms_.coefficients.sparse()->columns) places[s] = 1;
    }
    for (std::uint32_t s = 0; s < places.size(); ++s) {
        if (std::exchange(places[s], static_cast<std::uint32_t>(used.size())) != 0) used.push_back(s);
    }
    const auto columns = mapped(classifiers, [&](const SvmClassifier* one) {
        return mapped(one->svms_.coefficients.sparse()->columns, [&](std::uint32_t s) { return places[s]; });
    });

    auto results = mapped(classifiers, [&](const SvmClassifier* one) {
        return Matrix<double>(x.rows(), one->classes().size());
    });
    const Points<double> queries(x, support.centre);
    const std::vector<std::uint32_t> all = all_row_ids(x.rows());
    parallel_chunks(x.rows(), rows_per_task, [&](std::size_t first, std::size_t last) {
        AlignedVector<double> kernel(std::max<std::size_t>(used.size(), 1) * query_lanes);
        AlignedVector<double> scores;
        for (; first < last; first += query_lanes) {
            const RowIds some = RowIds(all).subspan(first, std::min(query_lanes, last - first));
            support.points.distances(used, queries, some, {kernel.data(), query_lanes});
            if (gamma > 0) {
                product_kernels<double>().gaussian(kernel.data(), kernel.size(), gamma, cutoff);
            } else {
                for (double& value : kernel) value /= -2;
            }
            for (std::size_t t = 0; t < classifiers.size(); ++t) {
                const PairwiseSvms& svms = classifiers[t]->svms_;
                const SparseRows& sparse = *svms.coefficients.sparse();
                const std::size_t k = results[t].cols();
                count_votes({sparse.starts.data(), columns[t].data(), sparse.values.data()}, svms.biases, k,
                            kernel.data(), scores);
                for (std::size_t i = 0; i < some.size(); ++i) {
                    for (std::size_t a = 0; a < k; ++a)
                        results[t](first + i, a) = scores[a * query_lanes + i];
                }
            }
        }
    });
    return results;
}

Matrix<double> SvmClassifier::input_weights() const {
    if (svms_.gamma > 0) return {};
    const std::size_t k = classes().size();
    Matrix<double> weights(k, inputs());
    for (std::size_t a = 0, t = 0; a < k; ++a) {
        for (std::size_t b = a + 1; b < k; ++b, ++t) {
            svms_.coefficients.for_each_nonzero(t, [&](std::size_t s, double coefficient) {
                const double factor = coefficient / static_cast<double>(k - 1);
                svms_.support->rows.for_each_nonzero(s, [&](std::size_t j, double value) {
                    weights(a, j) += factor * value;
                    weights(b, j) -= factor * value;
                });
            });
        }
    }
    return weights;
}

}  // namespace mdcbench
