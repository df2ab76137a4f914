// The filters of the neighbour search. kernels.cpp includes this once per instruction set.

template <std::size_t Height, std::size_t Count>
HWY_INLINE void close_tile(const float* const* queries, const float* floors, const PackedPoints& points,
                           std::size_t first, float* closeness, std::uint64_t* hits) {
    const Tag<float> d;
    Tile<float, Height, Count> tile;
    tile.multiply(queries, 1, {points.coordinates + first, points.width}, points.dimensions);
    MDCBENCH_UNROLL
    for (std::size_t at = 0; at < Height * Count; ++at) {
        const std::size_t i = at / Count;
        const std::size_t r = first + at % Count * lanes<float>;
        const Vector<float> value = hn::Add(tile.sums[i][at % Count], hn::LoadU(d, points.offsets + r));
        hn::StoreU(value, d, closeness + 64 * i + r);
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(d, hn::Ge(value, hn::Set(d, floors[i])), bits);
        hits[i] |= (bits[0] | std::uint64_t{bits[1]} << 8U) << r;
    }
}

template <std::size_t Height>
void close_rows(const float* const* queries, const float* floors, std::size_t count,
                const PackedPoints& points, float* closeness, std::uint64_t* hits) {
    std::size_t i = 0;
    for (; i + Height <= count; i += Height) {
        std::size_t r = 0;
        for (; r + 2 * lanes<float> <= points.width; r += 2 * lanes<float>) {
            close_tile<Height, 2>(queries + i, floors + i, points, r, closeness + 64 * i, hits + i);
        }
        if (r < points.width)
            close_tile<Height, 1>(queries + i, floors + i, points, r, closeness + 64 * i, hits + i);
    }
    if constexpr (Height > 1) {
        close_rows<Height == 6 ? 4 : Height / 2>(queries + i, floors + i, count - i, points,
                                                 closeness + 64 * i, hits + i);
    }
}

void close_points(const float* const* queries, const float* floors, std::size_t count,
                  const PackedPoints& points, float* closeness, std::uint64_t* hits) {
    std::fill_n(hits, count, 0);
    close_rows<6>(queries, floors, count, points, closeness, hits);
}

void box_distances(const PackedPoints& points, const float* low, const float* high, float* distances) {
    const Tag<float> d;
    constexpr std::size_t count = 16 / lanes<float>;
    for (std::size_t r = 0; r < points.width; r += 16) {
        Vector<float> sums[count];
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < count; ++v) sums[v] = hn::Zero(d);
        for (std::size_t k = 0; k < points.dimensions; ++k) {
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < count; ++v) {
                const Vector<float> x =
                    hn::LoadU(d, points.coordinates + k * points.width + r + v * lanes<float>);
                const Vector<float> gap =
                    hn::Sub(x, hn::Min(hn::Max(x, hn::Set(d, low[k])), hn::Set(d, high[k])));
                sums[v] = hn::MulAdd(gap, gap, sums[v]);
            }
        }
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < count; ++v) hn::StoreU(sums[v], d, distances + r + v * lanes<float>);
    }
}
