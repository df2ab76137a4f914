#include "core/support/parameters/binder.hpp"

#include <algorithm>

namespace mdcbench {
namespace {

template <typename T>
ParameterValue read(const T& field) {
    return field;
}

template <typename T>
ParameterValue read(const std::optional<T>& field) {
    return field ? ParameterValue(*field) : ParameterValue(Automatic{});
}

template <typename T>
void write(T& field, const ParameterValue& value) {
    field = std::get<T>(value);
}

template <typename T>
void write(std::optional<T>& field, const ParameterValue& value) {
    if (const T* given = std::get_if<T>(&value)) field = *given;
}

}  // namespace

template <typename Field>
void ParameterBinder::bind(Parameter parameter, Field& field) {
    parameter.default_value = read(field);
    if (parameters_.size() < values_.size()) write(field, values_[parameters_.size()]);
    parameters_.push_back(std::move(parameter));
}

void ParameterBinder::boolean(std::string name, bool& field, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::boolean}, field);
}

void ParameterBinder::integer(std::string name, std::size_t& field, Range range, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::integer, {}, range}, field);
}

void ParameterBinder::integer(std::string name, std::optional<std::size_t>& field, Range range,
                              std::string help) {
    bind({std::move(name), std::move(help), ParameterType::integer, {}, range}, field);
}

void ParameterBinder::number(std::string name, double& field, Range range, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::number, {}, range}, field);
}

void ParameterBinder::number(std::string name, std::optional<double>& field, Range range, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::number, {}, range}, field);
}

void ParameterBinder::names(std::string name, std::vector<std::string>& field,
                            std::vector<std::string> choices, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::names, {}, {}, std::move(choices)}, field);
}

std::size_t ParameterBinder::choose(std::string name, std::size_t chosen, std::vector<std::string> choices,
                                    std::string help) {
    std::string field = choices.at(chosen);
    bind({std::move(name), std::move(help), ParameterType::choice, {}, {}, std::move(choices)}, field);
    const std::vector<std::string>& all = parameters_.back().choices;
    return static_cast<std::size_t>(std::find(all.begin(), all.end(), field) - all.begin());
}

}  // namespace mdcbench
