#include "core/model/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/learners/python/python.hpp"
#include "core/model/built_in_method.hpp"
#include "core/model/decisions.hpp"
#include "core/model/reduced_method.hpp"
#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Whether `name` is the parameter's own, perhaps without the parts that lead to it.
bool ends_in(const Parameter& parameter, std::string_view name) {
    return ("." + lower_case(parameter.name)).ends_with("." + lower_case(name));
}

/// The assignment that would bring a parameter of this name, such as "learner=forest" for "learner.trees".
std::optional<std::string> part_with(const std::vector<BoundParameter>& bound, std::string_view name) {
    for (const BoundParameter& one : bound) {
        const Parameter& part = one.parameter;
        for (std::size_t kind = 0; part.parameters_of && kind < part.choices.size(); ++kind) {
            for (const Parameter& parameter : part.parameters_of(kind)) {
                if (ends_in(parameter, name))
                    return fmt::format("{} with {}={}", parameter.name, part.name, part.choices[kind]);
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::unique_ptr<const Method> MethodEntry::make(ParameterBinder& bind) const {
    for (const Setting& setting : preset) bind.preset(setting);
    return make(bind, build(bind));
}

std::unique_ptr<const Method> MethodEntry::make(ParameterBinder& bind,
                                                std::shared_ptr<const Method> method) const {
    bind.uses(name, version, deterministic);
    std::unique_ptr<const Method> versioned = make_versioned(*this, std::move(method));
    if (bind.in_part() || !bind.take_text_reduction()) return versioned;
    return make_reduced(std::move(versioned));
}

std::vector<Parameter> MethodEntry::parameters() const {
    const MethodSettings defaults(*this);
    return mapped(defaults.bound(), &BoundParameter::parameter);
}

std::vector<std::string> method_names() {
    std::vector<std::string> names;
    for (const MethodEntry& entry : registered_methods()) {
        if (!entry.in_python) names.push_back(entry.name);
    }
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
                      .cure = did_you_mean(name, mapped(registered_methods(), &MethodEntry::name),
                                           "`mdcbench methods` lists them all")});
}

const MethodEntry& own_method() {
    static const MethodEntry entry{.name = "(own)",
                                   .build = [](ParameterBinder&) { return std::unique_ptr<const Method>(); }};
    return entry;
}

MethodSettings::MethodSettings(const MethodEntry& entry, std::vector<Assignment> given,
                               std::vector<Setting> preset)
    : entry_(&entry), given_(std::move(given)), preset_(std::move(preset)), binder_(given_) {
    static_cast<void>(build(binder_, nullptr));
    if (!binder_.unused().empty()) refuse_unknown(binder_.unused().front().name);
    for (const Setting& one : preset_) {
        if (find(one.name) == nullptr) refuse_unknown(one.name);
    }
}

MethodSettings MethodSettings::from_text(const MethodEntry& entry, const std::vector<std::string>& given) {
    return MethodSettings(entry, mapped(given, Assignment::from_text));
}

MethodSettings MethodSettings::with(const Assignment& change) const {
    std::vector<Assignment> given = given_;
    given.push_back(change);
    return MethodSettings(*entry_, std::move(given), preset_).in(python());
}

MethodSettings MethodSettings::in(std::shared_ptr<Python> python) const {
    MethodSettings connected = *this;
    if (python_classes().empty()) return connected;
    connected.binder_ = ParameterBinder(given_, std::move(python));
    static_cast<void>(build(connected.binder_, nullptr));
    return connected;
}

std::unique_ptr<const Method> MethodSettings::build(ParameterBinder& bind,
                                                    std::shared_ptr<const Method> own) const {
    for (const Setting& setting : preset_) bind.preset(setting);
    return bind_decisions(bind,
                          entry_ == &own_method() ? entry_->make(bind, std::move(own)) : entry_->make(bind));
}

void MethodSettings::refuse_unknown(std::string_view name) const {
    const std::vector<std::string> names = mapped(settings(), &Setting::name);
    const auto nested =
        std::ranges::find_if(bound(), [&](const auto& one) { return ends_in(one.parameter, name); });
    const std::optional<std::string> part = nested == bound().end() ? part_with(bound(), name) : std::nullopt;
    throw InputError(
        {.key = std::string(name),
         .cause = entry_->name + " has no such parameter",
         .cure = part ? fmt::format("it has {}. As it is set, it takes {}", *part, join(names, ", "))
                      : did_you_mean(nested == bound().end() ? name : nested->parameter.name, names,
                                     "it takes " + join(names, ", "))});
}

const BoundParameter* MethodSettings::find(std::string_view name) const {
    for (const BoundParameter& one : bound()) {
        if (lower_case(one.parameter.name) == lower_case(name)) return &one;
    }
    return nullptr;
}

Setting MethodSettings::setting(std::string_view name) const {
    if (const BoundParameter* found = find(name)) return {found->parameter.name, found->value};
    refuse_unknown(name);
}

std::vector<Setting> MethodSettings::settings() const {
    std::vector<Setting> settings;
    for (const BoundParameter& one : bound()) settings.push_back({one.parameter.name, one.value});
    return settings;
}

std::vector<std::string> MethodSettings::to_text() const {
    return mapped(settings(), setting_text);
}

std::string MethodSettings::identity() const {
    return fmt::format("{}: {}", fmt::join(binder_.versions(), ", "), binder_.text());
}

std::unique_ptr<const Method> MethodSettings::make(std::shared_ptr<const Method> own) const {
    ParameterBinder binder(given_, python());
    return make_built_in(*this, build(binder, std::move(own)));
}

void MethodSettings::check(const Shape& shape) const {
    for (const ParameterBinder::Requirement& requirement : binder_.requirements()) requirement(shape);
}

void MethodSettings::require_savable() const {
    if (!python_classes().empty()) refuse_model_file(python_classes().front());
}

MethodSettings settings_named(std::string_view name, const Parameters& parameters) {
    std::vector<Assignment> given;
    for (const auto& [key, value] : parameters) given.push_back({key, value});
    return MethodSettings(find_method(name), std::move(given));
}

std::unique_ptr<const Method> make_method(std::string_view name, const Parameters& parameters) {
    return settings_named(name, parameters).make();
}

MethodDescription describe_method(std::string_view name, const Parameters& parameters) {
    return describe_settings(settings_named(name, parameters));
}

MethodDescription describe_settings(const MethodSettings& settings) {
    const MethodEntry& entry = settings.entry();
    MethodDescription described{
        entry.name, entry.help + (entry.note.empty() ? "" : " Note: " + entry.note + "."), settings.scores()};
    for (const BoundParameter& one : settings.bound()) {
        const Parameter& parameter = one.parameter;
        described.parameters.push_back(
            {parameter.name, one.json_text(), parameter.help + " (" + parameter.valid_values() + ")",
             parameter.parameters_of ? parameter.choices : std::vector<std::string>()});
    }
    return described;
}

}  // namespace mdcbench
