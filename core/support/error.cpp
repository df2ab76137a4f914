#include "mdcbench/error.hpp"

#include <filesystem>
#include <utility>

#include "core/support/place.hpp"

namespace mdcbench {
namespace {

std::string message(const InputError::Details& details) {
    std::string text = details.file;
    if (details.line != 0) text += (text.empty() ? "line " : ":") + std::to_string(details.line);
    if (!text.empty()) text += ": ";
    if (!details.key.empty()) text += details.key + ": ";
    text += details.cause;
    if (!details.cure.empty()) text += "; " + details.cure;
    return text;
}

}  // namespace

InputError::InputError(Details details)
    : std::runtime_error(message(details)), details_(std::move(details)) {}

InputError placed(const InputError& error, const ErrorPlace& place) {
    InputError::Details details = error.details();
    if (details.file.empty()) {
        details.file = place.file;
        if (place.line != 0) details.line = place.line;
    } else if (!place.folder.empty()) {
        details.file = place.folder / std::filesystem::path(details.file).filename();
    }
    if (!place.key.empty() && !details.key.empty()) details.key.insert(0, place.separator);
    details.key.insert(0, place.key);
    return InputError(std::move(details));
}

}  // namespace mdcbench
