#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The inner loops, compiled once per instruction set and chosen at run time. Most put independent problems
// or points in the lanes of a vector, and a lane's result does not depend on its neighbours. No result
// depends on the vector width.

namespace mdcbench {

/// Rows of a matrix, `stride` elements apart.
template <typename T>
struct Rows {
    T* data;
    std::size_t stride;
};

/// A matrix read entry by entry; swapping the two strides transposes it.
template <typename T>
struct Strided {
    const T* data;
    std::size_t row_stride;
    std::size_t column_stride;
};

/// `rows` compressed sparse rows. Null `values` means that every entry is 1.
template <typename T>
struct SparseView {
    const std::size_t* starts;
    const std::uint32_t* columns;
    const T* values;
    std::size_t rows;
};

/// Rows of bins, each with the values that it adds to a histogram's cells.
template <typename T>
struct BinnedRows {
    static constexpr std::size_t cell_lanes = 32 / sizeof(T);

    Rows<const std::uint8_t> bins;
    const T* values;  ///< count x cell_lanes
    std::size_t count;
};

struct HistogramFeature {
    std::size_t column;      ///< in a row of bins
    std::size_t first_cell;  ///< that of its bin 0
};

/// Row numbers. 32 bits are what a vector instruction gathers by.
using RowIds = std::span<const std::uint32_t>;

/// Points with their squared norms: dense rows, or compressed sparse rows if `starts` is not null.
template <typename T>
struct PointRows {
    /// How many points are packed side by side, to be measured against these.
    static constexpr std::size_t panel_width = 256 / sizeof(T);

    const std::size_t* starts;
    const std::uint32_t* columns;
    const T* values;
    const T* norms;
    std::size_t dimensions;
};

/// The kernels for one precision. Every `width` must be a multiple of `lanes`.
template <typename T>
struct ProductKernels {
    std::size_t lanes;

    /// c += a b, for a: rows x depth and b: depth x width.
    void (*dense)(Rows<T> c, Strided<T> a, Rows<const T> b, std::size_t rows, std::size_t depth,
                  std::size_t width);
    /// c += a b.
    void (*sparse)(Rows<T> c, SparseView<T> a, Rows<const T> b, std::size_t width);
    /// c += a' b.
    void (*sparse_transposed)(Rows<T> c, SparseView<T> a, Rows<const T> b, std::size_t width);

    /// For `rows` (at most 64) scores s in each of `lanes` columns: replaces s by p = 1 / (1 + exp(-s)),
    /// writes p (1 - p) to `curvature` (rows x lanes), and leaves for each column the two parts of
    /// sum log(1 + exp(s)) = hinge + log(product).
    void (*logistic)(Rows<T> scores, std::size_t rows, float* curvature, T* hinge, T* product);

    /// Adds each row in turn to the cell of its bin, for each of `count` features.
    void (*add_to_histogram)(T* histogram, const BinnedRows<T>& rows, const HistogramFeature* features,
                             std::size_t count);

    /// Writes or adds to row k of `out` the squared distances from point rows[k] to those of the panel, which
    /// has a row for each dimension and then one of squared norms. Dense and sparse rows give the same bits.
    void (*distances)(const PointRows<T>& points, RowIds rows, const T* panel, Rows<T> out, bool add);
    /// Replaces each v by exp(-gamma v), or by 0 where gamma v is above `cutoff`, which is at most 80 in
    /// single precision and 700 in double.
    void (*gaussian)(T* values, std::size_t width, T gamma, T cutoff);

    [[nodiscard]] std::size_t padded(std::size_t width) const { return (width + lanes - 1) / lanes * lanes; }
};

/// At most 64 points, stored coordinate by coordinate and padded to a multiple of 16 points.
struct PackedPoints {
    const float* coordinates;  ///< dimensions x width
    const float* offsets;      ///< one per point; -infinity in the padding
    std::size_t width;
    std::size_t dimensions;
};

/// One sparse row. Null `values` means that every entry is 1. The size is padded to a multiple of 4
/// with entries at offset 0: the kernels keep that first row of the weights at zero.
struct SparseRow {
    const std::uint32_t* offsets;  ///< where each entry's row of weights starts
    const float* values;
    std::size_t size;
};

/// `size` weights, a multiple of 16, with what Adam keeps for each and their moving average.
struct AdamState {
    float* weights;
    float* gradients;
    float* means;
    float* squares;
    float* averages;
    std::size_t size;
};

struct AdamStep {
    float rate;
    float mean_share;     ///< of the new gradient, in its moving mean
    float square_share;   ///< likewise
    float average_share;  ///< of the new weight
    float decay;          ///< the share of each weight that is taken away
};

/// The variables that SMO works on, padded to a multiple of 16.
struct SmoLanes {
    float* errors;
    const float* cannot_rise;  ///< infinity for a variable at its upper bound and in the padding, else 0
    const float* cannot_fall;  ///< likewise
    std::size_t width;
};

/// The variable that SMO picks, and an error. Ties go to the first.
struct SmoPick {
    std::size_t at;
    float error;
};

/// The least curvature that SMO assumes between two variables, as in LIBSVM.
inline constexpr float least_curvature = 1e-12F;

struct Kernels {
    const char* instruction_set;
    ProductKernels<float> floats;
    ProductKernels<double> doubles;

    /// For each query i and point r, computes closeness = query.point + offset. Sets bit r of hits[i]
    /// where that is at least floors[i], and writes it to closeness[64 i + r].
    void (*close_points)(const float* const* queries, const float* floors, std::size_t count,
                         const PackedPoints& points, float* closeness, std::uint64_t* hits);
    /// The squared distance from each point to the box with corners `low` and `high`.
    void (*box_distances)(const PackedPoints& points, const float* low, const float* high, float* distances);

    /// scores = row * weights, for `width` columns of weights.
    void (*row_scores)(SparseRow row, const float* weights, std::size_t width, float* scores);
    /// Takes amount * row from one column of the weights and adds it to another.
    void (*row_transfer)(SparseRow row, float* weights, std::size_t width, std::size_t from, std::size_t to,
                         float amount);
    /// Moves the weights, and clears the gradients.
    void (*adam)(const AdamState& state, const AdamStep& step);

    /// Replaces squared distances d, a multiple of 16, by the dissimilarities 1 - exp(-gamma d), or by d / 2
    /// if gamma is 0.
    void (*dissimilarities)(float* squares, std::size_t width, float gamma);
    /// sums += factors[k] * the dissimilarities of row k, for each k in turn, over a multiple of 32.
    void (*add_dissimilarities)(Rows<const float> squares, std::span<const double> factors, std::size_t width,
                                float gamma, double* sums);
    /// sums += factor * row, over a multiple of 16.
    void (*add_floats)(const float* row, std::size_t width, double factor, double* sums);
    /// errors += amount * (risen - fallen). Picks the largest error of a variable that can rise.
    SmoPick (*smo_step)(const SmoLanes& smo, const float* risen, const float* fallen, float amount);
    /// Picks the variable whose fall gains most beside the rise of one with this error and these
    /// dissimilarities. The error that it gives is the least of all that can fall.
    SmoPick (*smo_partner)(const SmoLanes& smo, float error, const float* dissimilarities);

    /// products[k] = dot(v, others[k]).
    void (*dots)(std::span<const double> v, std::span<const double* const> others, double* products);
    /// add_scaled(to, factors[k], others[k]) for each k in turn.
    void (*add_multiples)(std::span<double> to, const double* factors, std::span<const double* const> others);
    /// Replaces v by (L L')^-1 v. The triangle holds the rows of L, each up to its diagonal.
    void (*substitute)(const double* triangle, std::span<double> v);
};

/// The kernels for the best instruction set that this CPU has.
[[nodiscard]] const Kernels& kernels();

template <typename T>
[[nodiscard]] const ProductKernels<T>& product_kernels() {
    if constexpr (sizeof(T) == sizeof(float)) {
        return kernels().floats;
    } else {
        return kernels().doubles;
    }
}

/// The instruction sets that are built in and that this CPU has, best first.
[[nodiscard]] std::vector<std::string> instruction_sets();
/// For tests and benchmarks: makes kernels() use one of instruction_sets(). Not thread-safe.
void use_instruction_set(const std::string& name);

}  // namespace mdcbench
