#include "mdcbench/error.hpp"

#include <utility>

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

}  // namespace mdcbench
