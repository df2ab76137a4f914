// One sparse row against a weight matrix, for coordinate descent. kernels.cpp includes this once per
// instruction set.

constexpr float lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

template <bool Ones>
HWY_INLINE Vector<float> row_term(SparseRow row, std::size_t e, const float* weights, Vector<float> sum) {
    const Tag<float> d;
    const Vector<float> weight = hn::LoadU(d, weights + row.offsets[e]);
    return Ones ? hn::Add(sum, weight) : hn::MulAdd(hn::Set(d, row.values[e]), weight, sum);
}

template <bool Ones>
HWY_INLINE Vector<float> row_sum(SparseRow row, const float* weights) {
    // Four sums, so that no addition waits for the one before.
    Vector<float> sums[4];
    MDCBENCH_UNROLL
    for (Vector<float>& sum : sums) sum = hn::Zero(Tag<float>{});
    for (std::size_t e = 0; e < row.size; e += 4) {
        MDCBENCH_UNROLL
        for (std::size_t k = 0; k < 4; ++k) sums[k] = row_term<Ones>(row, e + k, weights, sums[k]);
    }
    return hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
}

void row_scores(SparseRow row, const float* weights, std::size_t width, float* scores) {
    for (std::size_t at = 0; at < width; at += lanes<float>) {
        hn::StoreU(
            row.values == nullptr ? row_sum<true>(row, weights + at) : row_sum<false>(row, weights + at),
            Tag<float>{}, scores + at);
    }
}

template <bool Ones>
HWY_INLINE void row_add(SparseRow row, float* weights, Vector<float> step) {
    for (std::size_t e = 0; e < row.size; e += 4) {
        MDCBENCH_UNROLL
        for (std::size_t k = 0; k < 4; ++k) {
            const Vector<float> term = Ones ? step : hn::Mul(hn::Set(Tag<float>{}, row.values[e + k]), step);
            add_to(weights + row.offsets[e + k], term);
        }
    }
}

void row_transfer(SparseRow row, float* weights, std::size_t width, std::size_t from, std::size_t to,
                  float amount) {
    const Tag<float> d;
    for (std::size_t at = 0; at < width; at += lanes<float>) {
        if (from - at >= lanes<float> && to - at >= lanes<float>) continue;
        const auto only = [&](std::size_t column) HWY_ATTR {
            const Vector<float> lane = hn::Set(d, static_cast<float>(static_cast<std::int64_t>(column - at)));
            return hn::IfThenElseZero(hn::Eq(hn::LoadU(d, lane_numbers), lane), hn::Set(d, amount));
        };
        const Vector<float> step = hn::Sub(only(to), only(from));
        row.values == nullptr ? row_add<true>(row, weights + at, step)
                              : row_add<false>(row, weights + at, step);
        hn::StoreU(hn::Zero(d), d, weights + at);
    }
}
