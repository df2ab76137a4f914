#pragma once

#include <string>

#include "mdcbench/error.hpp"

namespace mdcbench::testing {

/// The message of the InputError that `action` throws.
template <typename Action>
std::string refusal_of(const Action& action) {
    try {
        static_cast<void>(action());
    } catch (const InputError& error) {
        return error.what();
    }
    return "(accepted)";
}

}  // namespace mdcbench::testing
