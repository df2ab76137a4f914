#include "core/model/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/by_target.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

bool answers_to(const Parameter& parameter, std::string_view name) {
    const std::string wanted = lower_case(name);
    return lower_case(parameter.name) == wanted || (!wanted.empty() && parameter.alias == wanted);
}

/// The assignment that would bring a parameter of this name, such as "learner=forest" for "learner.trees".
std::optional<std::string> part_with(const std::vector<BoundParameter>& bound, std::string_view name) {
    for (const BoundParameter& one : bound) {
        const Parameter& part = one.parameter;
        for (std::size_t kind = 0; part.parameters_of && kind < part.choices.size(); ++kind) {
            for (const Parameter& parameter : part.parameters_of(kind)) {
                if (answers_to(parameter, name)) return part.name + "=" + part.choices[kind];
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::unique_ptr<const Method> MethodEntry::make(ParameterBinder& bind) const {
    return splits_by_target ? split_by_target(build(bind)) : build(bind);
}

std::vector<Parameter> MethodEntry::parameters() const {
    ParameterBinder binder;
    build(binder);
    return binder.parameters();
}

std::vector<std::string> method_names() {
    std::vector<std::string> names;
    for (const MethodEntry& entry : registered_methods()) names.push_back(entry.name);
    return names;
}

const MethodEntry* method_named(std::string_view name) {
    for (const MethodEntry& entry : registered_methods()) {
        if (lower_case(entry.name) == lower_case(name)) return &entry;
    }
    return nullptr;
}

const MethodEntry& find_method(std::string_view name) {
    if (const MethodEntry* found = method_named(name)) return *found;
    throw InputError({.cause = fmt::format("there is no method '{}'", name),
                      .cure = fmt::format("did you mean '{}'? `mdcbench methods` lists them all",
                                          nearest_name(name, method_names()))});
}

MethodSettings::MethodSettings(const MethodEntry& entry, std::vector<Assignment> given)
    : entry_(&entry), given_(std::move(given)), binder_(given_) {
    entry.build(binder_);
    if (!binder_.unused().empty()) refuse_unknown(binder_.unused().front().name);
}

MethodSettings MethodSettings::from_text(const MethodEntry& entry, const std::vector<std::string>& given) {
    std::vector<Assignment> assignments;
    assignments.reserve(given.size());
    for (const std::string& text : given) assignments.push_back(Assignment::from_text(text));
    return MethodSettings(entry, std::move(assignments));
}

void MethodSettings::refuse_unknown(std::string_view name) const {
    std::vector<std::string> names;
    std::vector<std::string> spellings;
    std::string nested;  // the parameter of a part that the user named without the part
    for (const BoundParameter& one : bound()) {
        names.push_back(one.parameter.name);
        spellings.push_back(one.parameter.name);
        if (!one.parameter.alias.empty()) spellings.push_back(one.parameter.alias);
        if (one.parameter.name.ends_with(fmt::format(".{}", lower_case(name)))) nested = one.parameter.name;
    }
    std::string cure = "it takes none, so remove this one";
    if (const std::optional<std::string> part = part_with(bound(), name)) {
        cure = fmt::format("it has with {}. As it is set, it takes {}", *part, join(names, ", "));
    } else if (!names.empty()) {
        cure = fmt::format("did you mean '{}'? It takes {}",
                           nested.empty() ? nearest_name(name, spellings) : nested, join(names, ", "));
    }
    throw InputError({.key = std::string(name),
                      .cause = entry_->name + " has no such parameter",
                      .cure = std::move(cure)});
}

const BoundParameter* MethodSettings::find(std::string_view name) const {
    for (const BoundParameter& one : bound()) {
        if (answers_to(one.parameter, name)) return &one;
    }
    return nullptr;
}

const Parameter& MethodSettings::parameter(std::string_view name) const {
    if (const BoundParameter* found = find(name)) return found->parameter;
    refuse_unknown(name);
}

Setting MethodSettings::setting(std::string_view name) const {
    const Parameter& found = parameter(name);
    return {lower_case(name) == found.alias ? found.alias : found.name, find(name)->value};
}

std::vector<Setting> MethodSettings::settings() const {
    std::vector<Setting> settings;
    for (const BoundParameter& one : bound()) {
        if (!one.stored_name.empty()) settings.push_back({one.stored_name, one.value});
    }
    return settings;
}

std::vector<std::string> MethodSettings::to_text() const {
    std::vector<std::string> texts;
    for (const Setting& one : settings()) texts.push_back(setting_text(one));
    return texts;
}

bool MethodSettings::is_deterministic() const {
    // The other learners may draw samples or starting weights.
    const auto has = [&](std::string_view name, std::string_view value) {
        const BoundParameter* parameter = find(name);
        return parameter != nullptr && value_text(parameter->value) == value;
    };
    return entry_->deterministic &&
           (find("learner") == nullptr || has("learner", "logistic") || has("learner", "svm"));
}

std::unique_ptr<const Method> MethodSettings::make() const {
    ParameterBinder binder(given_);
    return entry_->make(binder);
}

void MethodSettings::check(const Shape& shape) const {
    for (const ParameterBinder::Requirement& requirement : binder_.requirements()) requirement(shape);
}

}  // namespace mdcbench
