// What vectors.hpp computes, to the same bits, on wider registers. kernels.cpp includes this once per
// instruction set.

HWY_INLINE double wide_dot(const double* a, const double* b, std::size_t size) {
    const hn::CappedTag<double, dot_sums> d;
    constexpr std::size_t width = hn::MaxLanes(d);
    hn::Vec<decltype(d)> parts[dot_sums / width];
    MDCBENCH_UNROLL
    for (auto& part : parts) part = hn::Zero(d);
    std::size_t i = 0;
    for (; i + dot_sums <= size; i += dot_sums) {
        MDCBENCH_UNROLL
        for (std::size_t k = 0; k < dot_sums; k += width) {
            const auto product = hn::Mul(hn::LoadU(d, a + i + k), hn::LoadU(d, b + i + k));
            parts[k / width] = hn::Add(parts[k / width], product);
        }
    }
    std::array<double, dot_sums> sums;
    MDCBENCH_UNROLL
    for (std::size_t k = 0; k < dot_sums; k += width) hn::StoreU(parts[k / width], d, &sums[k]);
    return finish_dot(sums, {a + i, size - i}, {b + i, size - i});
}

void dots(std::span<const double> v, std::span<const double* const> others, double* products) {
    for (const double* other : others) *products++ = wide_dot(v.data(), other, v.size());
}

void add_multiples(std::span<double> to, const double* factors, std::span<const double* const> others) {
    const Tag<double> d;
    constexpr std::size_t count = 4;
    std::size_t i = 0;
    for (; i + count * lanes<double> <= to.size(); i += count * lanes<double>) {
        Vector<double> sums[count];
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < count; ++v) sums[v] = hn::LoadU(d, &to[i + v * lanes<double>]);
        for (std::size_t k = 0; k < others.size(); ++k) {
            MDCBENCH_UNROLL
            for (std::size_t v = 0; v < count; ++v) {
                const Vector<double> other = hn::LoadU(d, others[k] + i + v * lanes<double>);
                sums[v] = hn::Add(sums[v], hn::Mul(hn::Set(d, factors[k]), other));
            }
        }
        MDCBENCH_UNROLL
        for (std::size_t v = 0; v < count; ++v) hn::StoreU(sums[v], d, &to[i + v * lanes<double>]);
    }
    for (std::size_t k = 0; k < others.size(); ++k)
        add_scaled(to.subspan(i), factors[k], {others[k] + i, to.size() - i});
}

void substitute(const double* triangle, std::span<double> v) {
    const double* row = triangle;
    for (std::size_t i = 0; i < v.size(); row += ++i) v[i] = (v[i] - wide_dot(v.data(), row, i)) / row[i];
    for (std::size_t i = v.size(); i-- > 0;) {
        row -= i + 1;
        v[i] /= row[i];
        add_scaled(v.first(i), -v[i], {row, i});
    }
}
