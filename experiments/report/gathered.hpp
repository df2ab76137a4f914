#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace mdcbench {

/// Items gathered under keys, in the order in which the keys first came.
template <typename Item>
struct Gathered {
    std::vector<std::pair<std::string, std::vector<Item>>> groups;

    void add(const std::string& key, Item item) { items_of(key).push_back(std::move(item)); }

    void add_once(const std::string& key, Item item) {
        std::vector<Item>& items = items_of(key);
        if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(std::move(item));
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
