#include "core/support/parameters/binder.hpp"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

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

void write(ParameterValue& field, const ParameterValue& value) {
    field = value;
}

template <typename T>
void write(std::optional<T>& field, const ParameterValue& value) {
    const T* given = std::get_if<T>(&value);
    field = given != nullptr ? std::optional(*given) : std::nullopt;
}

}  // namespace

nlohmann::json BoundParameter::json() const {
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr && parameter.type == ParameterType::any ? any_json(*text) : value_json(value);
}

std::string BoundParameter::json_text() const {
    return one_line_json(json());
}

std::string ParameterBinder::full_name(const std::string& name) const {
    const bool lifted = name.substr(0, name.find('.')) == scope_.lifted_part;
    return (lifted ? scope_.outer_prefix : scope_.prefix) + name;
}

std::optional<ParameterValue> ParameterBinder::take(const Parameter& parameter) {
    const auto matches = [&](const Assignment& given) {
        return lower_case(given.name) == lower_case(parameter.name);
    };
    const auto last = std::find_if(unused_.rbegin(), unused_.rend(), matches);
    if (last == unused_.rend()) return std::nullopt;
    ParameterValue value = last->checked(parameter);
    std::erase_if(unused_, matches);
    return value;
}

template <typename Field>
void ParameterBinder::bind(Parameter parameter, Field& field) {
    parameter.name.insert(0, scope_.prefix);
    if (const auto other = defaults_.find(parameter.name); other != defaults_.end())
        write(field, other->second);
    parameter.default_value = read(field);
    const std::optional<ParameterValue> value = take(parameter);
    if (value) write(field, *value);
    bound_.push_back({std::move(parameter), read(field), value.has_value()});
}

void ParameterBinder::tune_over(const std::vector<std::string>& values) {
    if (!scope_.root.empty()) return;
    Parameter& parameter = bound_.back().parameter;
    for (const std::string& value : values) parameter.grid.push_back(parameter.from_text(value));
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

void ParameterBinder::word(std::string name, std::string& field, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::word}, field);
}

PythonClass ParameterBinder::python_class() {
    PythonClass named{.key = scope_.prefix + "python"};
    word("python", named.name, "its class, as MODULE:NAME or FILE.py:NAME");
    boolean("sparse", named.sparse, "give it SciPy's sparse matrices");
    number("time_limit", named.time_limit, Range::positive(), "seconds for each of its fits in a worker");
    bound_.back().parameter.changes_results = false;

    ParameterValue files = "[]";
    bind({"files", "a list of more files that its results depend on", ParameterType::any}, files);
    const nlohmann::json listed = bound_.back().json();
    if (!listed.is_array() ||
        !std::all_of(listed.begin(), listed.end(), std::mem_fn(&nlohmann::json::is_string)))
        throw InputError({.key = scope_.prefix + "files", .cause = "must be a list of paths"});
    named.files = listed;

    nlohmann::json arguments = nlohmann::json::object();
    for (const Assignment& given : std::vector(unused_)) {
        const bool is_left = std::ranges::count(unused_, given.name, &Assignment::name) > 0;
        if (!is_left || !lower_case(given.name).starts_with(scope_.prefix)) continue;
        std::string name = given.name.substr(scope_.prefix.size());
        ParameterValue value;
        bind({name, "an argument of the class", ParameterType::any}, value);
        if (name.starts_with("parameters.")) name.erase(0, name.find('.') + 1);
        // scikit-learn writes the way into an estimator's parts with two underscores.
        for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.'))
            name.replace(dot, 1, "__");
        arguments[name] = bound_.back().json();
    }
    named.parameters = one_line_json(arguments);
    uses(named);
    return named;
}

void ParameterBinder::number_or_rule(std::string name, ParameterValue& field, Range range,
                                     std::vector<std::string> rules, std::string help) {
    bind({std::move(name), std::move(help), ParameterType::number, {}, range, std::move(rules)}, field);
}

std::size_t ParameterBinder::choose(Parameter parameter, std::size_t chosen) {
    std::string field = parameter.choices.at(chosen);
    bind(std::move(parameter), field);
    const std::vector<std::string>& all = bound_.back().parameter.choices;
    return static_cast<std::size_t>(std::find(all.begin(), all.end(), field) - all.begin());
}

std::vector<std::size_t> ParameterBinder::choose_parts(Parameter list) {
    std::vector<Assignment> unpacked;
    for (const Assignment& given : unused_) {
        const bool is_list = lower_case(given.name) == scope_.prefix + list.name;
        extend(unpacked, is_list ? given.listed_parts() : std::vector{given});
    }
    unused_ = std::move(unpacked);
    std::vector<std::string> names = std::get<std::vector<std::string>>(list.default_value);
    bind(std::move(list), names);
    const Parameter& bound = bound_.back().parameter;
    return mapped(names, [&](const std::string& name) {
        return static_cast<std::size_t>(std::ranges::find(bound.choices, name) - bound.choices.begin());
    });
}

void ParameterBinder::unpack_part(const std::string& name) {
    std::vector<Assignment> unpacked;
    for (const Assignment& given : unused_) {
        const auto members = lower_case(given.name) == name ? given.members() : std::nullopt;
        extend(unpacked, members.value_or(std::vector{given}));
    }
    unused_ = std::move(unpacked);
}

std::size_t ParameterBinder::enter_part(const std::string& name, std::vector<PartKind<void>> kinds,
                                        const PartOptions& options) {
    if (name == scope_.lifted_part) scope_.prefix = scope_.outer_prefix;
    Scope inner{.prefix = scope_.prefix + name + ".",
                .outer_prefix = scope_.prefix,
                .root = scope_.root,
                .lifted_part = options.lifted_part};
    Parameter parameter{name, options.help, ParameterType::choice};
    std::size_t usual = 0;
    for (const PartKind<void>& kind : kinds) {
        if (kind.name == options.default_kind) usual = parameter.choices.size();
        parameter.choices.push_back(kind.name);
        parameter.choice_help.push_back(kind.help);
    }
    parameter.parameters_of = [inner, kinds = std::move(kinds), others = defaults_](std::size_t kind) {
        ParameterBinder defaults;
        defaults.scope_ = inner;
        defaults.defaults_ = others;
        kinds[kind].build(defaults);
        std::vector<Parameter> own = defaults.parameters();
        std::erase_if(own, [&](const Parameter& one) { return !one.name.starts_with(inner.prefix); });
        return own;
    };
    unpack_part(scope_.prefix + name);
    const std::size_t chosen = choose(std::move(parameter), usual);
    scope_ = std::move(inner);
    return chosen;
}

std::vector<Parameter> ParameterBinder::parameters() const {
    return mapped(bound_, &BoundParameter::parameter);
}

std::string ParameterBinder::text() const {
    std::vector<std::string> words;
    for (const BoundParameter& one : bound_) {
        if (one.parameter.changes_results) words.push_back(setting_text({one.parameter.name, one.value}));
    }
    // The words above write 1.0 as 1, but a Python class may tell the two apart.
    extend(words, mapped(python_classes_, &PythonClass::parameters));
    return join(words, " ");
}

void ParameterBinder::require(Requirement requirement) {
    requirements_.emplace_back([check = std::move(requirement), prefix = scope_.prefix](const Shape& shape) {
        try {
            check(shape);
        } catch (const InputError& error) {
            InputError::Details details = error.details();
            if (!details.key.empty()) details.key.insert(0, prefix);
            throw InputError(std::move(details));
        }
    });
}

}  // namespace mdcbench
