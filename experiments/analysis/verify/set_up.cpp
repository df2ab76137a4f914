#include <algorithm>

#include "core/model/registry.hpp"
#include "experiments/analysis/verify/verify.hpp"

namespace mdcbench {
namespace {

/// A stored whole number reads back as a real one.
bool same_value(const ParameterValue& a, const ParameterValue& b) {
    const auto widened = [](const ParameterValue& value) {
        const auto* whole = std::get_if<std::size_t>(&value);
        return value_text(whole != nullptr ? ParameterValue(static_cast<double>(*whole)) : value);
    };
    return widened(a) == widened(b);
}

}  // namespace

bool has_set_up(const MethodRecord& method, const PublishedColumn& column) {
    const MethodEntry* entry = method_named(column.method);
    if (entry == nullptr || method.base != entry->name || !method.grid.empty()) return false;
    const MethodSettings wanted = MethodSettings::from_text(*entry, column.settings);
    const auto is_free = [&](const std::string& name) { return position_of(name, column.free).has_value(); };
    for (const Setting& given : method.parameters) {
        const BoundParameter* expected = wanted.find(given.name);
        if (!is_free(given.name) && (expected == nullptr || !same_value(expected->value, given.value)))
            return false;
    }
    // What a record does not list has its default: the usual learner, and parameters newer than the record.
    const MethodSettings defaults(*entry);
    return std::all_of(wanted.bound().begin(), wanted.bound().end(), [&](const BoundParameter& expected) {
        const BoundParameter* usual = defaults.find(expected.parameter.name);
        return (usual != nullptr && usual->value == expected.value) ||
               std::any_of(method.parameters.begin(), method.parameters.end(),
                           [&](const Setting& given) { return wanted.find(given.name) == &expected; });
    });
}

}  // namespace mdcbench
