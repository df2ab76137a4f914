#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/parameters/parameter.hpp"
#include "mdcbench/method.hpp"

// Every built-in method by name. The errors here are InputErrors that know a parameter's name at
// most; a caller that reads a file adds the file and the path.

namespace mdcbench {

class ParameterBinder;

struct MethodEntry {
    std::string name;
    std::string help;  ///< one sentence
    std::string note;  ///< what a reader of its results must know about its provenance; often empty
    int version = 1;   ///< raise it when the results change, so that stored units are computed again
    ScoreKind scores = ScoreKind::none;
    /// Declares the parameters and makes the method: see binder.hpp.
    std::unique_ptr<const Method> (*build)(ParameterBinder&) = nullptr;
    /// The registry fills this in from `build`.
    std::vector<Parameter> parameters;

    /// Ignores letter case. Throws InputError with the nearest valid name.
    [[nodiscard]] const Parameter& parameter(std::string_view wanted) const;
};

/// In the order in which `mdcbench methods` lists them.
[[nodiscard]] const std::vector<MethodEntry>& registered_methods();
[[nodiscard]] std::vector<std::string> method_names();
/// Ignores letter case. Null if there is no such method.
[[nodiscard]] const MethodEntry* method_named(std::string_view name);
/// The same, but throws InputError with the nearest valid name.
[[nodiscard]] const MethodEntry& find_method(std::string_view name);

/// A registered method with a valid value for every one of its parameters.
class MethodSettings {
public:
    /// The defaults. `entry` must outlive this object, as the registered ones do.
    explicit MethodSettings(const MethodEntry& entry);
    /// The defaults, overridden by the members of a JSON object such as to_json gives.
    [[nodiscard]] static MethodSettings from_json(const MethodEntry& entry, const nlohmann::json& given);

    /// Both throw InputError on an unknown parameter or an invalid value.
    void set(std::string_view name, const nlohmann::json& value);
    /// Takes "key=value".
    void set_from_text(std::string_view assignment);

    [[nodiscard]] const MethodEntry& entry() const { return *entry_; }
    /// One for each of entry().parameters.
    [[nodiscard]] const std::vector<ParameterValue>& values() const { return values_; }
    [[nodiscard]] const ParameterValue& value(std::string_view name) const;

    /// An object with every parameter. Equal settings dump to equal text, so it can go into a key.
    [[nodiscard]] nlohmann::json to_json() const;
    /// "key=value" for every parameter.
    [[nodiscard]] std::vector<std::string> to_text() const;

    /// Throws InputError if the values contradict each other; call it once when reading a config.
    [[nodiscard]] std::unique_ptr<const Method> make() const;
    /// Throws InputError if the method, with these values, cannot run on data of this shape.
    void check(const Shape& shape) const;

    bool operator==(const MethodSettings&) const = default;

private:
    [[nodiscard]] std::size_t position(std::string_view name) const;

    const MethodEntry* entry_;
    std::vector<ParameterValue> values_;
};

}  // namespace mdcbench
