#include "experiments/registry/registry.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/support/text.hpp"
#include "experiments/registry/families.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

template <typename Named>
const Named* named(const std::vector<Named>& items, std::string_view name) {
    const std::string wanted = lower_case(name);
    for (const Named& item : items) {
        if (lower_case(item.name) == wanted) return &item;
    }
    return nullptr;
}

template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) names.push_back(item.name);
    return names;
}

std::vector<MethodEntry> collect_methods() {
    std::vector<MethodEntry> entries;
    for (const auto family : {sfam_methods, baseline_methods, tree_methods, multilabel_methods}) {
        for (MethodEntry& entry : family()) {
            ParameterBinder binder;
            entry.build(binder);
            entry.parameters = binder.parameters();
            entries.push_back(std::move(entry));
        }
    }
    return entries;
}

}  // namespace

const Parameter& MethodEntry::parameter(std::string_view wanted) const {
    if (const Parameter* found = named(parameters, wanted)) return *found;
    const std::vector<std::string> names = names_of(parameters);
    throw InputError({.key = std::string(wanted),
                      .cause = name + " has no such parameter",
                      .cure = names.empty() ? "it takes none, so remove this one"
                                            : fmt::format("did you mean '{}'? It takes {}",
                                                          nearest_name(wanted, names), join(names, ", "))});
}

const std::vector<MethodEntry>& registered_methods() {
    static const std::vector<MethodEntry> entries = collect_methods();
    return entries;
}

std::vector<std::string> method_names() {
    return names_of(registered_methods());
}

const MethodEntry* method_named(std::string_view name) {
    return named(registered_methods(), name);
}

const MethodEntry& find_method(std::string_view name) {
    if (const MethodEntry* found = method_named(name)) return *found;
    throw InputError({.cause = fmt::format("there is no method '{}'", name),
                      .cure = fmt::format("did you mean '{}'? `mdcbench methods` lists them all",
                                          nearest_name(name, method_names()))});
}

MethodSettings::MethodSettings(const MethodEntry& entry) : entry_(&entry) {
    for (const Parameter& parameter : entry.parameters) values_.push_back(parameter.default_value);
}

std::size_t MethodSettings::position(std::string_view name) const {
    return static_cast<std::size_t>(&entry_->parameter(name) - entry_->parameters.data());
}

const ParameterValue& MethodSettings::value(std::string_view name) const {
    return values_[position(name)];
}

void MethodSettings::set(std::string_view name, const nlohmann::json& value) {
    const std::size_t at = position(name);
    values_[at] = entry_->parameters[at].from_json(value);
}

void MethodSettings::set_from_text(std::string_view assignment) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string_view::npos) {
        throw InputError({.cause = fmt::format("'{}' does not set a parameter", assignment),
                          .cure = "write it as key=value"});
    }
    const std::size_t at = position(trim(assignment.substr(0, sign)));
    values_[at] = entry_->parameters[at].from_text(assignment.substr(sign + 1));
}

std::vector<std::string> MethodSettings::to_text() const {
    std::vector<std::string> assignments;
    for (std::size_t at = 0; at < values_.size(); ++at) {
        assignments.push_back(entry_->parameters[at].name + "=" + value_text(values_[at]));
    }
    return assignments;
}

std::unique_ptr<const Method> MethodSettings::make() const {
    ParameterBinder binder(values_);
    return entry_->build(binder);
}

void MethodSettings::check(const Shape& shape) const {
    ParameterBinder binder(values_);
    entry_->build(binder);
    for (const ParameterBinder::Requirement& requirement : binder.requirements()) requirement(shape);
}

MethodSettings MethodSettings::from_json(const MethodEntry& entry, const nlohmann::json& given) {
    if (!given.is_object()) {
        throw InputError({.cause = "the parameters of " + entry.name + " are not a JSON object",
                          .cure = R"(write them as {"name": value})"});
    }
    MethodSettings settings(entry);
    for (auto member = given.begin(); member != given.end(); ++member) settings.set(member.key(), *member);
    return settings;
}

nlohmann::json MethodSettings::to_json() const {
    nlohmann::json object = nlohmann::json::object();
    for (std::size_t at = 0; at < values_.size(); ++at) {
        object[entry_->parameters[at].name] = value_json(values_[at]);
    }
    return object;
}

}  // namespace mdcbench
