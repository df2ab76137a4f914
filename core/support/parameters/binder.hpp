#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/support/parameters/parameter.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// Ties parameters to the fields of options structs. An entry's `build` function is all it takes:
///
///     std::unique_ptr<const Method> knn(ParameterBinder& bind) {
///         KnnOptions options;
///         bind.integer("k", options.k, Range::at_least(1), "neighbours that vote");
///         return make_knn(options);
///     }
///
/// Each call records the field's present value as the default, then stores the user's value in the
/// field. So `build` must make the same calls in the same order whatever the values are.
class ParameterBinder {
public:
    /// Throws InputError to refuse data of some shape.
    using Requirement = std::function<void(const Shape&)>;

    /// values: one per parameter in order, or none to keep the defaults.
    explicit ParameterBinder(std::span<const ParameterValue> values = {}) : values_(values) {}

    void boolean(std::string name, bool& field, std::string help);
    void integer(std::string name, std::size_t& field, Range range, std::string help);
    void number(std::string name, double& field, Range range, std::string help);
    /// An empty optional is "auto"; the help should say what that stands for.
    void integer(std::string name, std::optional<std::size_t>& field, Range range, std::string help);
    void number(std::string name, std::optional<double>& field, Range range, std::string help);
    void names(std::string name, std::vector<std::string>& field, std::vector<std::string> choices,
               std::string help);

    /// choices: the names of the enumerators 0, 1, 2 and so on.
    template <typename Enum>
    void choice(std::string name, Enum& field, std::vector<std::string> choices, std::string help) {
        field = static_cast<Enum>(
            choose(std::move(name), static_cast<std::size_t>(field), std::move(choices), std::move(help)));
    }

    /// Has every data set checked before any work starts.
    void require(Requirement requirement) { requirements_.push_back(std::move(requirement)); }

    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
    [[nodiscard]] const std::vector<Requirement>& requirements() const { return requirements_; }

private:
    template <typename Field>
    void bind(Parameter parameter, Field& field);
    std::size_t choose(std::string name, std::size_t chosen, std::vector<std::string> choices,
                       std::string help);

    std::span<const ParameterValue> values_;
    std::vector<Parameter> parameters_;
    std::vector<Requirement> requirements_;
};

}  // namespace mdcbench
