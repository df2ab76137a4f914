// The two passes of a step of SMO. kernels.cpp includes this once per instruction set.

/// The first place of the largest value, among vectors that come in order.
class FirstLargest {
public:
    HWY_INLINE FirstLargest()
        : largest_(hn::Set(Tag<float>{}, -std::numeric_limits<float>::infinity())),
          places_(hn::Zero(Tag<float>{})),
          next_(hn::Iota(Tag<float>{}, 0)) {}

    HWY_INLINE void see(Vector<float> values) {
        places_ = hn::IfThenElse(hn::Gt(values, largest_), next_, places_);
        largest_ = hn::Max(values, largest_);
        next_ = hn::Add(next_, hn::Set(Tag<float>{}, float{lanes<float>}));
    }

    [[nodiscard]] HWY_INLINE SmoPick pick() const {
        const Tag<float> d;
        const Vector<float> largest = hn::MaxOfLanes(d, largest_);
        // If a value is not a number, the place must still be a valid one.
        const Vector<float> last = hn::MaxOfLanes(d, places_);
        const Vector<float> first =
            hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(largest_, largest), places_, last));
        return {static_cast<std::uint32_t>(hn::GetLane(first)), hn::GetLane(largest)};
    }

private:
    Vector<float> largest_;
    Vector<float> places_;
    Vector<float> next_;
};

SmoPick smo_step(const SmoLanes& smo, const float* risen, const float* fallen, float amount) {
    const Tag<float> d;
    const auto [errors, cannot_rise, cannot_fall, width] = smo;
    FirstLargest best;
    for (std::size_t j = 0; j < width; j += lanes<float>) {
        const Vector<float> change = hn::Sub(hn::LoadU(d, risen + j), hn::LoadU(d, fallen + j));
        const Vector<float> error = hn::MulAdd(hn::Set(d, amount), change, hn::LoadU(d, errors + j));
        hn::StoreU(error, d, errors + j);
        best.see(hn::Sub(error, hn::LoadU(d, cannot_rise + j)));
    }
    return best.pick();
}

SmoPick smo_partner(const SmoLanes& smo, float error, const float* dissimilarities) {
    const Tag<float> d;
    FirstLargest best;
    Vector<float> least = hn::Set(d, std::numeric_limits<float>::infinity());
    for (std::size_t j = 0; j < smo.width; j += lanes<float>) {
        const Vector<float> other = hn::Add(hn::LoadU(d, smo.errors + j), hn::LoadU(d, smo.cannot_fall + j));
        least = hn::Min(least, other);
        const Vector<float> gap = hn::Max(hn::Sub(hn::Set(d, error), other), hn::Zero(d));
        const Vector<float> half_curvature =
            hn::Max(hn::LoadU(d, dissimilarities + j), hn::Set(d, least_curvature / 2));
        best.see(hn::Div(hn::Mul(gap, gap), half_curvature));
    }
    return {best.pick().at, hn::GetLane(hn::MinOfLanes(d, least))};
}
