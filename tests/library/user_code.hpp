#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <sstream>

#include "mdcbench/error.hpp"
#include "mdcbench/methods.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {

/// A user's own method and model, which hand the work to a built-in one.
class Delegate final : public Method {
public:
    explicit Delegate(const std::string& name) : inner_(make_method(name)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<OwnModel>(inner_->load(archive, shape));
    }
    [[nodiscard]] int fits() const { return fits_; }

private:
    class OwnModel final : public Model {
    public:
        explicit OwnModel(std::unique_ptr<const Model> inner)
            : Model(inner->shape()), inner_(std::move(inner)) {}
        void save(ArchiveWriter& archive) const override { inner_->save(archive); }
        [[nodiscard]] Explanation explain() const override { return {}; }

    private:
        [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
            return inner_->predict(x, context);
        }
        std::unique_ptr<const Model> inner_;
    };

    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        ++fits_;
        return std::make_unique<OwnModel>(inner_->fit(x, y, context));
    }

    std::unique_ptr<const Method> inner_;
    mutable std::atomic<int> fits_ = 0;
};

inline std::string bytes_of(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

template <typename Action>
void expect_refusal(const Action& action, const std::string& message) {
    try {
        static_cast<void>(action());
        ADD_FAILURE() << "accepted, where this was due: " << message;
    } catch (const InputError& error) {
        EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
}

}  // namespace mdcbench::testing
