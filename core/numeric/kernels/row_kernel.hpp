// One sparse row against a weight matrix, for coordinate descent. kernels.cpp includes this once per
// instruction set.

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

void row_update(SparseRow row, float* weights, std::size_t width, const float* steps) {
    const Tag<float> d;
    for (std::size_t at = 0; at < width; at += lanes<float>) {
        const Vector<float> step = hn::LoadU(d, steps + at);
        for (std::size_t e = 0; e < row.size; e += 4) {
            MDCBENCH_UNROLL
            for (std::size_t k = e; k < e + 4; ++k) {
                add_to(weights + at + row.offsets[k],
                       row.values == nullptr ? step : hn::Mul(hn::Set(d, row.values[k]), step));
            }
        }
    }
}
