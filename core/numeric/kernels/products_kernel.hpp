// Dense and sparse matrix products. kernels.cpp includes this once per instruction set.

template <typename T>
using Tag = hn::ScalableTag<T>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;
template <typename T>
constexpr std::size_t lanes = hn::MaxLanes(Tag<T>{});

#define MDCBENCH_UNROLL _Pragma("GCC unroll 16")

/// Height x Count vectors of sums, which stay in registers.
template <typename T, std::size_t Height, std::size_t Count>
struct Tile {
    Vector<T> sums[Height][Count];

    /// sums = a b, where a[r] is row r of a and its entries lie `step` apart. Meanwhile it prefetches the
    /// next tile's rows of a, if `next` says where they start.
    HWY_INLINE void multiply(const T* const* a, std::size_t step, Rows<const T> b, std::size_t depth,
                             std::optional<const T*> next = {}) {
        // The widest panels of b outgrow the first-level cache.
        constexpr bool prefetches_b = Count > 2 && sizeof(T) > sizeof(float);
        constexpr std::size_t rows_ahead = 6;
        const Tag<T> d;
        MDCBENCH_UNROLL
        for (std::size_t at = 0; at < Height * Count; ++at) sums[at / Count][at % Count] = hn::Zero(d);
        for (std::size_t k = 0; k < depth; ++k) {
            if (next) __builtin_prefetch(*next + k * std::max(step, Height), 0, 2);
            Vector<T> right[Count];
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < Count; ++v) {
                right[v] = hn::LoadU(d, b.data + k * b.stride + v * lanes<T>);
                if (next && prefetches_b)
                    __builtin_prefetch(b.data + (k + rows_ahead) * b.stride + v * lanes<T>);
            }
            MDCBENCH_UNROLL
            for (std::size_t r = 0; r < Height; ++r) {
                const Vector<T> left = hn::Set(d, a[r][k * step]);
                MDCBENCH_UNROLL
                for (std::size_t v = 0; v < Count; ++v) sums[r][v] = hn::MulAdd(left, right[v], sums[r][v]);
            }
        }
    }
};

template <typename T>
HWY_INLINE void add_to(T* to, Vector<T> value) {
    hn::StoreU(hn::Add(hn::LoadU(Tag<T>{}, to), value), Tag<T>{}, to);
}

template <typename T, std::size_t Height, std::size_t Count>
void dense_panel(Rows<T> c, Strided<T> a, Rows<const T> b, std::size_t rows, std::size_t depth) {
    std::size_t i = 0;
    for (; i + Height <= rows; i += Height) {
        const T* left[Height];
        MDCBENCH_UNROLL
        for (std::size_t r = 0; r < Height; ++r) left[r] = a.data + (i + r) * a.row_stride;
        Tile<T, Height, Count> tile;
        tile.multiply(left, a.column_stride, b, depth, left[0] + Height * a.row_stride);
        MDCBENCH_UNROLL
        for (std::size_t at = 0; at < Height * Count; ++at) {
            add_to(c.data + (i + at / Count) * c.stride + at % Count * lanes<T>,
                   tile.sums[at / Count][at % Count]);
        }
    }
    if constexpr (Height > 1) {
        if (i == rows) return;
        dense_panel<T, Height == 6 ? 4 : Height / 2, Count>(
            {c.data + i * c.stride, c.stride}, {a.data + i * a.row_stride, a.row_stride, a.column_stride}, b,
            rows - i, depth);
    }
}

template <typename T>
void dense_product(Rows<T> c, Strided<T> a, Rows<const T> b, std::size_t rows, std::size_t depth,
                   std::size_t width) {
    std::size_t j = 0;
    if constexpr (sizeof(Vector<T>) == 64) {  // AVX-512 has twice the registers
        for (; j + 3 * lanes<T> <= width && j + 4 * lanes<T> != width; j += 3 * lanes<T>)
            dense_panel<T, 8, 3>({c.data + j, c.stride}, a, {b.data + j, b.stride}, rows, depth);
    }
    for (; j + 2 * lanes<T> <= width; j += 2 * lanes<T>) {
        dense_panel<T, 6, 2>({c.data + j, c.stride}, a, {b.data + j, b.stride}, rows, depth);
    }
    if (j < width) dense_panel<T, 8, 1>({c.data + j, c.stride}, a, {b.data + j, b.stride}, rows, depth);
}

/// Count vectors of c += a b. With Ones, the entries of a are all 1 and nothing is multiplied.
template <typename T, std::size_t Count, bool Ones>
void gather_panel(Rows<T> c, SparseView<T> a, Rows<const T> b) {
    const Tag<T> d;
    for (std::size_t i = 0; i < a.rows; ++i) {
        Vector<T> sums[Count];
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < Count; ++v) sums[v] = hn::LoadU(d, c.data + i * c.stride + v * lanes<T>);
        for (std::size_t e = a.starts[i], end = a.starts[i + 1]; e < end; ++e) {
            const T* from = b.data + a.columns[e] * b.stride;
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < Count; ++v) {
                const Vector<T> right = hn::LoadU(d, from + v * lanes<T>);
                sums[v] =
                    Ones ? hn::Add(sums[v], right) : hn::MulAdd(hn::Set(d, a.values[e]), right, sums[v]);
            }
        }
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < Count; ++v) hn::StoreU(sums[v], d, c.data + i * c.stride + v * lanes<T>);
    }
}

/// Count vectors of c += a' b.
template <typename T, std::size_t Count, bool Ones>
void scatter_panel(Rows<T> c, SparseView<T> a, Rows<const T> b) {
    const Tag<T> d;
    for (std::size_t i = 0; i < a.rows; ++i) {
        Vector<T> right[Count];
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < Count; ++v) right[v] = hn::LoadU(d, b.data + i * b.stride + v * lanes<T>);
        for (std::size_t e = a.starts[i], end = a.starts[i + 1]; e < end; ++e) {
            T* to = c.data + a.columns[e] * c.stride;
            const Vector<T> left = hn::Set(d, Ones ? T{1} : a.values[e]);
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < Count; ++v)
                add_to(to + v * lanes<T>, Ones ? right[v] : hn::Mul(left, right[v]));
        }
    }
}

/// Covers `width` with panels of Count vectors, then with narrower ones.
template <typename T, std::size_t Count, bool Transposed>
void sparse_panels(Rows<T> c, SparseView<T> a, Rows<const T> b, std::size_t width) {
    constexpr auto ones = Transposed ? scatter_panel<T, Count, true> : gather_panel<T, Count, true>;
    constexpr auto general = Transposed ? scatter_panel<T, Count, false> : gather_panel<T, Count, false>;
    for (; width >= Count * lanes<T>; width -= Count * lanes<T>) {
        (a.values == nullptr ? ones : general)(c, a, b);
        c.data += Count * lanes<T>;
        b.data += Count * lanes<T>;
    }
    if constexpr (Count > 1) sparse_panels<T, Count == 8 ? 4 : Count - 1, Transposed>(c, a, b, width);
}

template <typename T>
void sparse_product(Rows<T> c, SparseView<T> a, Rows<const T> b, std::size_t width) {
    sparse_panels<T, 8, false>(c, a, b, width);
}

template <typename T>
void sparse_product_transposed(Rows<T> c, SparseView<T> a, Rows<const T> b, std::size_t width) {
    sparse_panels<T, 8, true>(c, a, b, width);
}
