// A step of Adam with decoupled weight decay. kernels.cpp includes this once per instruction set.

void adam(const AdamState& state, const AdamStep& step) {
    const Tag<float> d;
    // Moves the average at `at` a share of the way to `value`.
    const auto follow = [d](float* at, Vector<float> value, float share) HWY_ATTR {
        const Vector<float> old = hn::LoadU(d, at);
        const Vector<float> moved = hn::MulAdd(hn::Set(d, share), hn::Sub(value, old), old);
        hn::StoreU(moved, d, at);
        return moved;
    };
    // It keeps the moments of an idle weight from sinking to slow subnormal numbers.
    const Vector<float> trace = hn::Set(d, 1e-15F);
    const Vector<float> epsilon = hn::Set(d, 1e-8F);
    for (std::size_t i = 0; i < state.size; i += lanes<float>) {
        const Vector<float> gradient = hn::Add(hn::LoadU(d, state.gradients + i), trace);
        const Vector<float> mean = follow(state.means + i, gradient, step.mean_share);
        const Vector<float> square =
            follow(state.squares + i, hn::Mul(gradient, gradient), step.square_share);
        const Vector<float> weight =
            hn::NegMulAdd(hn::Set(d, step.rate), hn::Div(mean, hn::Add(hn::Sqrt(square), epsilon)),
                          hn::Mul(hn::LoadU(d, state.weights + i), hn::Set(d, 1 - step.decay)));
        hn::StoreU(weight, d, state.weights + i);
        follow(state.averages + i, weight, step.average_share);
        hn::StoreU(hn::Zero(d), d, state.gradients + i);
    }
}
