#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/stacking/combinations.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {

struct StackMember {
    std::string name;
    std::shared_ptr<const Method> method;
    std::size_t version = 1;  ///< of the state that its models save
};

void bind_decoding(ParameterBinder& bind, Decoding& decoding);

/// Fits every member honestly, and pools their probabilities in a ProductPool. Each target learns from all
/// rows that have it, as far as the members do. There must be a member.
[[nodiscard]] std::unique_ptr<const Method> make_stack(std::vector<StackMember> members,
                                                       Decoding decoding = Decoding::by_dimension);

}  // namespace mdcbench
