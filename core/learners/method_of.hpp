#pragma once

#include <memory>
#include <utility>

#include "mdcbench/method.hpp"

// A Method and its Model, from one plain struct of what is learned:
//
//     struct Fitted {
//         static Fitted fit(const Features&, const Targets&, const Options&, Context&);
//         static Fitted load(ArchiveReader&, const Shape&, const Options&);
//         void save(ArchiveWriter&) const;
//         Prediction predict(const Features&, Context&) const;
//         Explanation explain() const;
//         static constexpr bool takes_weights = true;  // only if `fit` uses the rows' weights
//     };

namespace mdcbench {

template <typename Fitted>
class ModelOf final : public Model {
public:
    ModelOf(Shape shape, Fitted fitted) : Model(std::move(shape)), fitted_(std::move(fitted)) {}

    [[nodiscard]] const Fitted& fitted() const { return fitted_; }
    void save(ArchiveWriter& archive) const override { fitted_.save(archive); }
    [[nodiscard]] Explanation explain() const override { return fitted_.explain(); }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        return fitted_.predict(x, context);
    }

    Fitted fitted_;
};

template <typename Fitted, typename Options>
class MethodOf final : public Method {
public:
    MethodOf(Options options, std::size_t neighbours)
        : options_(std::move(options)), neighbours_(neighbours) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<ModelOf<Fitted>>(shape, Fitted::load(archive, shape, options_));
    }

    [[nodiscard]] std::size_t neighbours() const override { return neighbours_; }
    [[nodiscard]] bool takes_weights() const override {
        return requires { requires Fitted::takes_weights; };
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        return std::make_unique<ModelOf<Fitted>>(Shape::of(x, y), Fitted::fit(x, y, options_, context));
    }

    Options options_;
    std::size_t neighbours_;
};

/// neighbours: see Method::neighbours.
template <typename Fitted, typename Options>
[[nodiscard]] std::unique_ptr<const Method> method_of(const Options& options, std::size_t neighbours = 0) {
    return std::make_unique<MethodOf<Fitted, Options>>(options, neighbours);
}

}  // namespace mdcbench
