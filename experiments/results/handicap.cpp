#include "experiments/results/handicap.hpp"

#include <fmt/format.h>

#include "core/support/lists.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

std::string values_text(const Handicap& handicap, auto is_shown) {
    std::vector<std::string> words;
    for (const HandicapKey& key : handicap_keys) {
        if (is_shown(key)) words.push_back(fmt::format("{}={}", key.name, handicap.*key.field));
    }
    return join(words, " ");
}

}  // namespace

std::string Handicap::text() const {
    return values_text(*this,
                       [&](const HandicapKey& key) { return this->*key.field != Handicap{}.*key.field; });
}

std::string Handicap::label(std::string_view without) const {
    return values_text(
        *this, [&](const HandicapKey& key) { return key.name != without && is_among(key.name, varied); });
}

std::string Handicap::labelled(const std::string& name, std::string_view without) const {
    return label(without).empty() ? name : name + "(" + label(without) + ")";
}

const HandicapKey* find_handicap_key(std::string_view name) {
    for (const HandicapKey& key : handicap_keys) {
        if (lower_case(name) == key.name) return &key;
    }
    return nullptr;
}

}  // namespace mdcbench
