#pragma once

/// Declares and calls `Type function()`, so that a list of methods, learners or formats needs one line for
/// each. Use it in namespace mdcbench itself, where the function is defined.
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are a type and a name
#define MDCBENCH_LISTED(Type, function) \
    [] {                                \
        extern Type function();         \
        return function();              \
    }()
