#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Helpers for lists. The first three are what C++23 has as ranges::to, ranges::contains and append_range.

namespace mdcbench {

/// The result of `function`, which may be a pointer to a member, for each item.
template <typename Range, typename Function>
[[nodiscard]] auto mapped(const Range& items, Function function) {
    std::vector<std::decay_t<std::invoke_result_t<Function, decltype(*std::begin(items))>>> results;
    results.reserve(std::size(items));
    for (const auto& item : items) results.push_back(std::invoke(function, item));
    return results;
}

template <typename Range, typename Item>
[[nodiscard]] bool is_among(const Item& item, const Range& items) {
    return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

template <typename Item, typename Range>
void extend(std::vector<Item>& items, const Range& more) {
    items.insert(items.end(), std::begin(more), std::end(more));
}

template <typename Item>
void add_once(std::vector<Item>& items, const std::type_identity_t<Item>& item) {
    if (!is_among(item, items)) items.push_back(item);
}

/// Items gathered under keys, in the order in which the keys first came.
template <typename Item>
struct Gathered {
    std::vector<std::pair<std::string, std::vector<Item>>> groups;

    void add(const std::string& key, Item item) { items_of(key).push_back(std::move(item)); }

    void add_once(const std::string& key, const Item& item) { mdcbench::add_once(items_of(key), item); }

    /// What `function` makes of each key and its items.
    [[nodiscard]] auto map(auto function) const {
        return mapped(groups, [&](const auto& group) { return function(group.first, group.second); });
    }

private:
    std::vector<Item>& items_of(const std::string& key) {
        auto group =
            std::find_if(groups.begin(), groups.end(), [&](const auto& each) { return each.first == key; });
        if (group == groups.end()) group = groups.insert(group, {key, {}});
        return group->second;
    }
};

}  // namespace mdcbench
