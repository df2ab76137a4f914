#include "core/support/json.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <tuple>
#include <utility>

#include "core/support/lists.hpp"
#include "core/support/place.hpp"
#include "core/support/text.hpp"
#include "core/support/text_input.hpp"

namespace mdcbench {
namespace {

using Json = nlohmann::json;

/// Where one value stands in the file. Values are numbered in the order in which they start.
struct Place {
    std::size_t line = 1;
    std::vector<std::size_t> items;
    std::vector<std::string> keys;
    std::map<std::string, std::size_t> members;
};

/// The parser's complaint without its error number and position, and without the text it read last.
std::string complaint(const std::string& message) {
    std::size_t start = message.find(" - ");
    start = start != std::string::npos ? start + 3 : message.find("] ") + 2;
    return message.substr(start, message.find("; last read", start) - start);
}

/// Follows the parser, notes the places, and refuses what the parser would let pass.
class PlaceFinder {
public:
    PlaceFinder(const std::string& text, const std::string& file) : text_(text), stream_(text), file_(file) {}

    std::vector<Place> find() && try {
        const auto follow = [this](int /*depth*/, Event event, const Json& value) {
            note(event, value);
            // With a listener, the parser takes quadratic time to keep a long list of objects.
            return event != Event::object_end && event != Event::array_end;
        };
        std::ignore = Json::parse(stream_, follow, true, true);
        return std::move(places_);
    } catch (const Json::exception& error) {
        fail("this is not valid JSON (" + complaint(error.what()) + ")",
             "look for a missing or extra comma or bracket, for quotes other than \", or for a single \\");
    }

private:
    using Event = Json::parse_event_t;

    void note(Event event, const Json& value) {
        if (event == Event::object_end || event == Event::array_end) return open_.pop_back();
        const std::string text = value.is_string() ? value.get<std::string>() : "";
        if (event == Event::key) {
            if (!places_[open_.back()].members.emplace(text, places_.size()).second)
                fail("the key '" + text + "' appears twice in one object", "keep one of the two");
            return places_[open_.back()].keys.push_back(text);
        }
        if (text.find('\0') != std::string::npos) fail("a text holds the character \\u0000", "remove it");
        if (!open_.empty()) places_[open_.back()].items.push_back(places_.size());
        if (event != Event::value) open_.push_back(places_.size());
        places_.push_back({.line = line()});
        if (open_.size() > JsonValue::max_depth) {
            fail("lists and objects are nested more than " + std::to_string(JsonValue::max_depth) + " deep",
                 "check the brackets");
        }
    }

    /// The line of the last character read. The parser tells its listener no positions.
    std::size_t line() {
        const auto read =
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; counted_ + 1 < read; ++counted_) line_ += text_[counted_] == '\n' ? 1U : 0U;
        return line_;
    }

    [[noreturn]] void fail(std::string cause, std::string cure) {
        throw InputError({.file = file_, .line = line(), .cause = std::move(cause), .cure = std::move(cure)});
    }

    const std::string& text_;
    std::istringstream stream_;
    const std::string& file_;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
    std::vector<Place> places_;
    std::vector<std::size_t> open_;
};

std::string path_below(const std::string& path, const std::string& key) {
    return path.empty() || key.empty() || key.starts_with('[') ? path + key : path + "." + key;
}

std::string describe(const Json& value) {
    if (value.is_array()) return "a list";
    if (value.is_object()) return "an object";
    return value.dump();
}

}  // namespace

struct JsonValue::Document {
    std::string file;
    std::vector<Place> places;
    Json root;
};

JsonValue::JsonValue(std::shared_ptr<const Document> document, const Json& value, std::size_t place,
                     std::string path)
    : document_(std::move(document)), value_(&value), place_(place), path_(std::move(path)) {}

JsonValue JsonValue::parse(std::string_view bytes, std::string file) {
    std::string text = decode_text(bytes, file);
    std::ranges::replace(text, '\0', '\x01');  // or the parser would take it for the end
    if (trim(text).empty()) throw InputError({.file = file, .cause = "is empty", .cure = "check the path"});
    std::vector<Place> places = PlaceFinder(text, file).find();
    const auto document = std::make_shared<const Document>(
        Document{std::move(file), std::move(places), Json::parse(text, nullptr, true, true)});
    return {document, document->root, 0, {}};
}

bool JsonValue::is_text() const {
    return value_->is_string();
}
bool JsonValue::is_number() const {
    return value_->is_number();
}
bool JsonValue::is_boolean() const {
    return value_->is_boolean();
}
bool JsonValue::is_list() const {
    return value_->is_array();
}
bool JsonValue::is_object() const {
    return value_->is_object();
}

void JsonValue::expect(bool condition, std::string_view type) const {
    if (!condition) fail("must be " + std::string(type) + ", not " + describe(*value_));
}

std::string JsonValue::text() const {
    expect(is_text(), "a text in double quotes");
    return value_->get<std::string>();
}

std::string JsonValue::name() const {
    std::string trimmed(trim(text()));
    if (trimmed.empty()) fail("is blank", "give a name");
    return trimmed;
}

std::size_t JsonValue::choice(const std::vector<std::string>& choices) const {
    const std::string given = name();
    auto found = std::ranges::find(choices, given);
    if (found == choices.end()) found = std::ranges::find(choices, lower_case(given), lower_case);
    if (found == choices.end())
        fail("'" + given + "' is unknown here",
             did_you_mean(given, choices, "the choices are " + join(choices, ", ")));
    return static_cast<std::size_t>(found - choices.begin());
}

double JsonValue::number() const {
    expect(is_number(), "a number");
    return value_->get<double>();
}

bool JsonValue::boolean() const {
    expect(is_boolean(), "true or false");
    return value_->get<bool>();
}

std::uint64_t JsonValue::whole_number(std::uint64_t least, std::uint64_t most) const {
    constexpr double largest_exact = 0x1p53;
    const bool whole =
        value_->is_number_unsigned() ||
        (is_number() && number() >= 0 && number() <= largest_exact && number() == std::floor(number()));
    const std::uint64_t value = whole ? value_->get<std::uint64_t>() : 0;
    expect(whole && value >= least && value <= most,
           "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    return value;
}

std::vector<JsonValue> JsonValue::items() const {
    expect(is_list(), "a list in [ ]");
    std::vector<JsonValue> result;
    for (const std::size_t place : document_->places[place_].items) {
        const std::size_t i = result.size();
        result.push_back({document_, (*value_)[i], place, path_ + "[" + std::to_string(i) + "]"});
    }
    return result;
}

std::vector<std::string> JsonValue::texts() const {
    return mapped(items(), &JsonValue::text);
}

std::vector<std::string> JsonValue::keys() const {
    expect(is_object(), "an object in { }");
    return document_->places[place_].keys;
}

std::string JsonValue::written() const {
    if (is_list()) return '[' + join(mapped(items(), &JsonValue::written), ",") + ']';
    if (!is_object()) return one_line_json(*value_);
    const auto member = [&](const std::string& key) {
        return one_line_json(Json(key)) + ':' + at(key).written();
    };
    return '{' + join(mapped(keys(), member), ",") + '}';
}

std::optional<JsonValue> JsonValue::find(const std::string& key) const {
    expect(is_object(), "an object in { }");
    const std::map<std::string, std::size_t>& members = document_->places[place_].members;
    const auto member = members.find(key);
    if (member == members.end()) return std::nullopt;
    return JsonValue(document_, value_->at(key), member->second, path_below(path_, key));
}

JsonValue JsonValue::at(const std::string& key) const {
    std::optional<JsonValue> member = find(key);
    if (!member) fail("the key '" + key + "' is missing", "add it");
    return *std::move(member);
}

void JsonValue::allow_keys(const std::vector<std::string>& known) const {
    for (const std::string& key : keys()) {
        if (is_among(key, known)) continue;
        at(key).fail("unknown key", did_you_mean(key, known, "the keys here are " + join(known, ", ")));
    }
}

void JsonValue::fail(std::string cause, std::string cure) const {
    throw InputError({.file = document_->file,
                      .line = document_->places[place_].line,
                      .key = path_,
                      .cause = std::move(cause),
                      .cure = std::move(cure)});
}

void JsonValue::fail(const InputError& error) const {
    const InputError::Details& details = error.details();
    if (!details.file.empty()) throw InputError(details);
    std::optional<JsonValue> member;
    if (is_object()) member = find(details.key);
    if (is_object() && !member) member = find(details.key.substr(0, details.key.find('.')));
    throw placed(error, {document_->file, document_->places[member ? member->place_ : place_].line, path_,
                         details.key.starts_with('[') ? "" : "."});
}

}  // namespace mdcbench
