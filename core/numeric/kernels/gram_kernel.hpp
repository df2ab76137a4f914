// Squared distances, and the Gaussian kernel on them. kernels.cpp includes this once per instruction set.

/// Turns the products of one point with a vector of a panel into squared distances.
template <typename T>
HWY_INLINE void put_distances(Vector<T> products, T norm, const T* panel_norms, T* out, bool add) {
    const Tag<T> d;
    const Vector<T> norms = hn::Add(hn::Set(d, norm), hn::LoadU(d, panel_norms));
    const Vector<T> squares = hn::NegMulAdd(hn::Set(d, T{2}), products, norms);
    // Double precision serves points that are far from the centre, where a copy must still be at distance 0.
    const Vector<T> round_off =
        sizeof(T) == sizeof(double) ? hn::Mul(norms, hn::Set(d, static_cast<T>(1e-14))) : hn::Zero(d);
    const Vector<T> kept = hn::IfThenZeroElse(hn::Lt(squares, round_off), squares);
    hn::StoreU(add ? hn::Add(hn::LoadU(d, out), kept) : kept, d, out);
}

template <typename T, std::size_t Height>
void dense_distances(const PointRows<T>& points, RowIds rows, const T* panel, Rows<T> out, bool add) {
    constexpr std::size_t width = PointRows<T>::panel_width;
    constexpr std::size_t count = sizeof(Vector<T>) == 64 ? 4 : 2;  // AVX-512 has twice the registers
    const T* panel_norms = panel + points.dimensions * width;
    for (; rows.size() >= Height; rows = rows.subspan(Height), out.data += Height * out.stride) {
        const T* left[Height];
        MDCBENCH_UNROLL
        for (std::size_t r = 0; r < Height; ++r) left[r] = points.values + rows[r] * points.dimensions;
        for (std::size_t j = 0; j < width; j += count * lanes<T>) {
            Tile<T, Height, count> tile;
            tile.multiply(left, 1, {panel + j, width}, points.dimensions);
            MDCBENCH_UNROLL
            for (std::size_t r = 0; r < Height; ++r) {
                const T norm = points.norms[rows[r]];
                MDCBENCH_UNROLL
                for (std::size_t v = 0; v < count; ++v) {
                    const std::size_t at = j + v * lanes<T>;
                    put_distances(tile.sums[r][v], norm, panel_norms + at, out.data + r * out.stride + at,
                                  add);
                }
            }
        }
    }
    if constexpr (Height > 1) dense_distances<T, Height == 6 ? 2 : 1>(points, rows, panel, out, add);
}

template <typename T>
void sparse_distances(const PointRows<T>& points, RowIds rows, const T* panel, Rows<T> out, bool add) {
    const Tag<T> d;
    constexpr std::size_t width = PointRows<T>::panel_width;
    constexpr std::size_t count = std::min<std::size_t>(8, width / lanes<T>);
    const T* panel_norms = panel + points.dimensions * width;
    for (const std::size_t i : rows) {
        for (std::size_t j = 0; j < width; j += count * lanes<T>) {
            Vector<T> sums[count];
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < count; ++v) sums[v] = hn::Zero(d);
            for (std::size_t e = points.starts[i], end = points.starts[i + 1]; e < end; ++e) {
                const Vector<T> left = hn::Set(d, points.values[e]);
                const T* right = panel + points.columns[e] * width + j;
                MDCBENCH_UNROLL
                for (std::size_t v = 0; v < count; ++v)
                    sums[v] = hn::MulAdd(left, hn::LoadU(d, right + v * lanes<T>), sums[v]);
            }
            const T norm = points.norms[i];
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < count; ++v)
                put_distances(sums[v], norm, panel_norms + j + v * lanes<T>, out.data + j + v * lanes<T>,
                              add);
        }
        out.data += out.stride;
    }
}

template <typename T>
void distances(const PointRows<T>& points, RowIds rows, const T* panel, Rows<T> out, bool add) {
    (points.starts == nullptr ? dense_distances<T, 6> : sparse_distances<T>)(points, rows, panel, out, add);
}

/// 2^x = whole * (1 + excess), for an x at which that is a normal number. Highway's Exp and Expm1 cover every
/// case, in twice the instructions.
template <typename T>
struct PowerOfTwo {
    Vector<T> whole;
    Vector<T> excess;

    HWY_INLINE explicit PowerOfTwo(Vector<T> x) {
        using Limits = std::numeric_limits<T>;
        constexpr int fraction_bits = Limits::digits - 1;
        constexpr std::size_t degree = sizeof(T) == sizeof(float) ? 7 : 13;
        constexpr std::array taylor = [] {
            std::array<double, degree + 1> terms{1};
            for (std::size_t k = 1; k <= degree; ++k)
                terms[k] = terms[k - 1] * std::numbers::ln2 / static_cast<double>(k);
            return terms;
        }();
        const Tag<T> d;
        // Adding this rounds x, and leaves the exponent of 2^x in the last bits.
        const Vector<T> shift = hn::Set(d, T{1} / Limits::epsilon() + (Limits::max_exponent - 1));
        const Vector<T> shifted = hn::Add(x, shift);
        const Vector<T> rest = hn::Sub(x, hn::Sub(shifted, shift));
        whole = hn::BitCast(
            d, hn::ShiftLeft<fraction_bits>(hn::BitCast(hn::RebindToUnsigned<Tag<T>>{}, shifted)));
        excess = hn::Set(d, static_cast<T>(taylor[degree]));
        MDCBENCH_UNROLL
        for (std::size_t k = degree - 1; k > 0; --k)
            excess = hn::MulAdd(excess, rest, hn::Set(d, static_cast<T>(taylor[k])));
        excess = hn::Mul(excess, rest);
    }
};

template <typename T>
void gaussian(T* values, std::size_t width, T gamma, T cutoff) {
    const Tag<T> d;
    const Vector<T> factor = hn::Set(d, -gamma * std::numbers::log2e_v<T>);
    const Vector<T> least = hn::Set(d, -cutoff * std::numbers::log2e_v<T>);
    for (std::size_t j = 0; j < width; j += lanes<T>) {
        const Vector<T> x = hn::Mul(hn::LoadU(d, values + j), factor);
        const PowerOfTwo<T> power(hn::Max(x, least));
        hn::StoreU(hn::IfThenElseZero(hn::Gt(x, least), hn::MulAdd(power.whole, power.excess, power.whole)),
                   d, values + j);
    }
}

HWY_INLINE Vector<float> dissimilarity(Vector<float> squares, float gamma) {
    const Tag<float> d;
    if (gamma == 0) return hn::Mul(squares, hn::Set(d, 0.5F));
    const Vector<float> x = hn::Mul(squares, hn::Set(d, -gamma * std::numbers::log2e_v<float>));
    const PowerOfTwo<float> power(hn::Max(x, hn::Set(d, -40.0F)));  // 2^-40 is lost beside 1
    return hn::NegMulAdd(power.whole, power.excess, hn::Sub(hn::Set(d, 1.0F), power.whole));
}

void dissimilarities(float* squares, std::size_t width, float gamma) {
    const Tag<float> d;
    for (std::size_t j = 0; j < width; j += lanes<float>)
        hn::StoreU(dissimilarity(hn::LoadU(d, squares + j), gamma), d, squares + j);
}

HWY_INLINE Vector<double> widened(const float* values) {
    return hn::PromoteTo(Tag<double>{}, hn::LoadU(hn::Rebind<float, Tag<double>>{}, values));
}

void add_dissimilarities(Rows<const float> squares, std::span<const double> factors, std::size_t width,
                         float gamma, double* sums) {
    const Tag<double> d;
    constexpr std::size_t count = 4;
    constexpr std::size_t step = count * lanes<double>;
    constexpr std::size_t height = 32;
    // One loop for both halves would be too long a chain for the CPU to overlap its rounds.
    alignas(64) float values[height * step];
    for (std::size_t j = 0; j < width; j += step) {
        Vector<double> own[count];
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < count; ++v) own[v] = hn::LoadU(d, sums + j + v * lanes<double>);
        for (std::size_t first = 0; first < factors.size(); first += height) {
            const std::size_t rows = std::min(height, factors.size() - first);
            for (std::size_t k = 0; k < rows; ++k) {
                const float* from = squares.data + (first + k) * squares.stride + j;
                MDCBENCH_UNROLL
                for (std::size_t at = 0; at < step; at += lanes<float>)
                    hn::Store(dissimilarity(hn::LoadU(Tag<float>{}, from + at), gamma), Tag<float>{},
                              values + k * step + at);
            }
            for (std::size_t k = 0; k < rows; ++k) {
                MDCBENCH_UNROLL
                for (std::size_t v = 0; v < count; ++v)
                    own[v] = hn::MulAdd(hn::Set(d, factors[first + k]),
                                        widened(values + k * step + v * lanes<double>), own[v]);
            }
        }
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < count; ++v) hn::StoreU(own[v], d, sums + j + v * lanes<double>);
    }
}

void add_floats(const float* row, std::size_t width, double factor, double* sums) {
    const Tag<double> d;
    for (std::size_t j = 0; j < width; j += lanes<double>)
        hn::StoreU(hn::MulAdd(hn::Set(d, factor), widened(row + j), hn::LoadU(d, sums + j)), d, sums + j);
}
