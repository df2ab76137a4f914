#include "core/support/parameters/assignment.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "core/support/parameters/python_class.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using nlohmann::json;

/// Only the name of a Python class has a colon.
bool names_python_class(std::string_view kind) {
    return kind.find(':') != std::string_view::npos;
}

void add_kind(const std::string& part, std::string_view kind, std::vector<Assignment>& members) {
    members.push_back({part, names_python_class(kind) ? "python" : std::string(kind)});
    if (names_python_class(kind)) members.push_back({part + ".python", std::string(kind)});
}

/// The arguments of the class stay whole, and stand beside the part's own keys unless they share a name.
void add_python_members(const std::string& part, const json& object, std::vector<Assignment>& members) {
    members.push_back({part, "python"});
    for (const auto& member : object.items()) {
        const json& value = member.value();
        if (member.key() == "name" && value.is_string()) {
            add_kind(part, value.get<std::string>(), members);
        } else if (member.key() == "parameters" && value.is_object()) {
            for (const auto& argument : value.items()) {
                const bool taken = is_among(lower_case(argument.key()), PythonClass::own_keys);
                members.push_back(Assignment::from_json(
                    part + (taken ? ".parameters." : ".") + argument.key(), argument.value()));
            }
        } else {
            members.push_back(Assignment::from_json(part + "." + member.key(), value));
        }
    }
}

void add_members(const std::string& part, const json& object, std::vector<Assignment>& members) {
    const json kind = object.value("name", json());
    if (object.contains("python") || (kind.is_string() && names_python_class(kind.get<std::string>())))
        return add_python_members(part, object, members);
    for (const auto& member : object.items()) {
        const std::string name = lower_case(member.key()) == "name" ? part : part + "." + member.key();
        if (member.value().is_object() && name != part) {
            add_members(name, member.value(), members);
        } else {
            members.push_back(Assignment::from_json(name, member.value()));
        }
    }
}

std::string json_as_text(const json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number()) return fmt::format("{}", value.get<double>());
    if (!value.is_array()) return value.dump();
    return join(mapped(value, json_as_text), ",");
}

std::vector<std::string> items_outside_brackets(std::string_view text, std::string_view separators) {
    std::vector<std::string> items;
    std::size_t first = 0;
    int depth = 0;
    for (std::size_t at = 0; !text.empty() && at <= text.size(); ++at) {
        if (at == text.size() || (separators.find(text[at]) != std::string_view::npos && depth == 0)) {
            items.emplace_back(trim(text.substr(first, at - first)));
            first = at + 1;
        } else {
            depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
        }
    }
    return items;
}

}  // namespace

Assignment Assignment::from_json(std::string name, const json& value) {
    return {std::move(name), one_line_json(value), true};
}

Assignment Assignment::from_text(std::string_view text) {
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos) {
        throw InputError(
            {.cause = fmt::format("'{}' does not set a parameter", text), .cure = "write it as key=value"});
    }
    return {std::string(trim(text.substr(0, sign))), std::string(text.substr(sign + 1))};
}

ParameterValue Assignment::checked(const Parameter& parameter) const {
    return is_json ? parameter.from_json(json::parse(value)) : parameter.from_text(value);
}

std::optional<std::vector<Assignment>> Assignment::members() const {
    std::vector<Assignment> members;
    const json given = is_json ? json::parse(value) : json(value);
    if (given.is_object()) {
        add_members(name, given, members);
        return members;
    }
    if (!given.is_string()) return std::nullopt;
    const std::string_view text = trim(given.get_ref<const std::string&>());
    const std::size_t open = text.find('(');
    const bool has_brackets = open != std::string_view::npos && text.ends_with(')');
    if (!has_brackets && !names_python_class(text)) return std::nullopt;
    add_kind(name, has_brackets ? text.substr(0, open) : text, members);
    const std::string_view within = has_brackets ? text.substr(open + 1, text.size() - open - 2) : "";
    for (const std::string& word : items_outside_brackets(within, " \t\r\n")) {
        if (word.empty()) continue;
        members.push_back(from_text(word));
        members.back().name.insert(0, name + ".");
    }
    return members;
}

std::vector<Assignment> Assignment::listed_parts() const {
    const json given = is_json ? json::parse(value) : json(items_outside_brackets(value, ","));
    if (!given.is_array()) return {*this};
    json kinds = json::array();
    std::vector<Assignment> assignments;
    for (const json& item : given) {
        const Assignment part = from_json(fmt::format("{}.{}", name, kinds.size() + 1), item);
        kinds.push_back(item);
        for (const Assignment& member : part.members().value_or(std::vector<Assignment>{})) {
            if (member.name != part.name) {
                assignments.push_back(member);
            } else {
                kinds.back() = member.is_json ? json::parse(member.value) : json(trim(member.value));
            }
        }
    }
    assignments.push_back(from_json(name, kinds));
    return assignments;
}

std::optional<std::string> Assignment::part_text(std::string_view kind) const {
    std::string head(kind);
    std::vector<std::string> words;
    const auto as_text = kind == "python" ? any_text : json_as_text;
    for (const Assignment& member : members().value_or(std::vector<Assignment>{})) {
        const json given = member.is_json ? json::parse(member.value) : json(member.value);
        if (member.name == name + ".python") {
            head = json_as_text(given);
        } else if (member.name != name) {
            words.push_back(member.name.substr(name.size() + 1) + "=" +
                            (member.is_json ? as_text(given) : member.value));
        }
    }
    if (!words.empty()) return fmt::format("{}({})", head, join(words, " "));
    return head == kind ? std::nullopt : std::optional(head);
}

}  // namespace mdcbench
