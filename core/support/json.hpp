#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mdcbench/error.hpp"

namespace mdcbench {

/// A value in a JSON file that knows its place. Every accessor checks the type and throws an
/// InputError with the file, the line and the path, such as `suite.json:7: methods[2].grid: ...`.
class JsonValue {
public:
    static constexpr std::size_t max_depth = 64;

    /// Reads text in any encoding that decode_text knows; comments are allowed. Refuses a key
    /// that an object has twice, and nesting beyond max_depth. `file` is for messages.
    [[nodiscard]] static JsonValue parse(std::string_view bytes, std::string file);

    [[nodiscard]] bool is_text() const;
    [[nodiscard]] bool is_number() const;
    [[nodiscard]] bool is_boolean() const;
    [[nodiscard]] bool is_list() const;
    [[nodiscard]] bool is_object() const;

    [[nodiscard]] std::string text() const;
    /// A text that is not blank, without blanks at its ends.
    [[nodiscard]] std::string name() const;
    /// The position of a text among `choices`: the one spelt exactly so, else one in other letter case.
    [[nodiscard]] std::size_t choice(const std::vector<std::string>& choices) const;
    [[nodiscard]] double number() const;
    [[nodiscard]] bool boolean() const;
    /// A whole number from `least` to `most`; 10.0 counts as one.
    [[nodiscard]] std::uint64_t whole_number(std::uint64_t least, std::uint64_t most) const;
    [[nodiscard]] std::vector<JsonValue> items() const;
    /// A list of texts.
    [[nodiscard]] std::vector<std::string> texts() const;

    /// An object's keys, in the file's order.
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] std::optional<JsonValue> find(const std::string& key) const;
    /// The value of a required key.
    [[nodiscard]] JsonValue at(const std::string& key) const;
    /// Refuses any other key, with the nearest of `known`.
    void allow_keys(const std::vector<std::string>& known) const;

    [[nodiscard]] const nlohmann::json& raw() const { return *value_; }
    /// As JSON on one line. Unlike raw(), it keeps the order of each object's keys.
    [[nodiscard]] std::string written() const;

    [[noreturn]] void fail(std::string cause, std::string cure = {}) const;
    /// Throws an error raised while this value was interpreted again, with its place filled in. The
    /// error's own key is taken as a path below this value. One that names a file stays as it is.
    [[noreturn]] void fail(const InputError& error) const;

private:
    struct Document;

    JsonValue(std::shared_ptr<const Document> document, const nlohmann::json& value, std::size_t place,
              std::string path);
    void expect(bool condition, std::string_view type) const;

    std::shared_ptr<const Document> document_;
    const nlohmann::json* value_;
    std::size_t place_;
    std::string path_;
};

// JSON text of an nlohmann value, ordered or not. Bytes that are not UTF-8 are replaced.

template <typename Json>
[[nodiscard]] std::string one_line_json(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Indented, and with a line end.
template <typename Json>
[[nodiscard]] std::string pretty_json(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace mdcbench
