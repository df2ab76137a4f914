// The logistic function and loss. kernels.cpp includes this once per instruction set.

template <typename T>
void logistic(Rows<T> scores, std::size_t rows, float* curvature, T* hinge, T* product) {
    const Tag<T> d;
    const Vector<T> one = hn::Set(d, T{1});
    // exp(-40) is lost beside 1 in either precision, and stopping there keeps slow subnormals out.
    const Vector<T> saturated = hn::Set(d, T{40});
    // One loop for everything would be too long a chain for the CPU to overlap its rounds.
    Vector<T> smalls[64];
    for (std::size_t i = 0; i < rows; ++i) {
        const Vector<T> s = hn::LoadU(d, scores.data + i * scores.stride);
        smalls[i] = hn::Neg(hn::Min(hn::Abs(s), saturated));
    }
    for (std::size_t i = 0; i < rows; ++i) smalls[i] = hn::Exp(d, smalls[i]);
    Vector<T> positive_part = hn::Zero(d);
    // A product of 64 factors in [1, 2] stays finite, so the logarithm is left to the caller.
    Vector<T> factors = one;
    for (std::size_t i = 0; i < rows; ++i) {
        T* at = scores.data + i * scores.stride;
        const Vector<T> s = hn::LoadU(d, at);
        const Vector<T> small = smalls[i];
        const Vector<T> sum = hn::Add(one, small);
        const Vector<T> high = hn::Div(one, sum);
        const Vector<T> low = hn::Mul(small, high);
        hn::StoreU(hn::IfThenElse(hn::Gt(s, hn::Zero(d)), high, low), d, at);
        if constexpr (sizeof(T) == sizeof(float)) {
            hn::StoreU(hn::Mul(low, high), d, curvature + i * lanes<T>);
        } else {
            const hn::Rebind<float, Tag<T>> narrow;
            hn::StoreU(hn::DemoteTo(narrow, hn::Mul(low, high)), narrow, curvature + i * lanes<T>);
        }
        positive_part = hn::Add(positive_part, hn::Max(s, hn::Zero(d)));
        factors = hn::Mul(factors, sum);
    }
    hn::StoreU(positive_part, d, hinge);
    hn::StoreU(factors, d, product);
}
