#include "experiments/suite/config/protocol.hpp"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "experiments/results/suite_results.hpp"

namespace mdcbench {
namespace {

/// Above 0 and below 1, or else `harmless`.
double read_share(const JsonValue& value, std::optional<double> harmless = {}) {
    const double share = value.number();
    if ((share > 0 && share < 1) || share == harmless) return share;
    value.fail(fmt::format("must be {} 0 and {} 1", harmless == 0 ? "at least" : "above",
                           harmless == 1 ? "at most" : "below"),
               "write 25% as 0.25");
}

std::vector<double> read_shares(const JsonValue& given, double harmless) {
    std::vector<double> shares;
    for (const JsonValue& item : given.is_list() ? given.items() : std::vector{given}) {
        const double share = read_share(item, harmless);
        if (is_among(share, shares)) item.fail("is listed twice", "remove one");
        shares.push_back(share);
    }
    if (shares.empty()) given.fail("is empty", "list at least one");
    return shares;
}

}  // namespace

std::vector<Handicap> Protocol::handicaps() const {
    return mapped(grid_points(handicap_values), [&](const GridPoint<double>& point) {
        Handicap handicap;
        for (const auto& [key, value] : point) {
            handicap.*find_handicap_key(key)->field = value;
            if (std::ranges::find(handicap_values, key, &GridAxis<double>::name)->values.size() > 1)
                handicap.varied.push_back(key);
        }
        return handicap;
    });
}

Protocol read_protocol(const JsonValue& entry) {
    std::vector<std::string> keys{"folds",      "repeats",      "seed",      "seeds",
                                  "stratified", "stored_folds", "test_share"};
    extend(keys, mapped(handicap_keys, &HandicapKey::name));
    entry.allow_keys(keys);
    Protocol protocol;
    FoldOptions& options = protocol.folds;
    if (const auto folds = entry.find("folds")) options.folds = folds->whole_number(2, max_folds);
    if (const auto repeats = entry.find("repeats")) options.repeats = repeats->whole_number(1, max_repeats);
    if (const auto seed = entry.find("seed"))
        options.seed = seed->whole_number(0, std::numeric_limits<std::uint64_t>::max());
    if (const auto seeds = entry.find("seeds")) protocol.seeds = seeds->whole_number(1, max_seeds);
    if (const auto stratified = entry.find("stratified")) options.stratified = stratified->boolean();
    if (const auto stored = entry.find("stored_folds")) protocol.stored_folds = stored->boolean();
    if (const auto share = entry.find("test_share")) {
        protocol.test_share = read_share(*share);
        if (entry.find("folds"))
            share->fail("asks for one split in place of folds", R"(remove it or "folds")");
    }
    for (const HandicapKey& key : handicap_keys) {
        if (const auto given = entry.find(key.name))
            protocol.handicap_values.push_back({key.name, read_shares(*given, Handicap{}.*key.field)});
    }
    try {
        static_cast<void>(protocol.handicaps());
    } catch (const InputError& error) {
        entry.fail(error);
    }
    return protocol;
}

nlohmann::json protocol_json(const Protocol& protocol) {
    nlohmann::json entry{{"repeats", protocol.folds.repeats},
                         {"seed", protocol.folds.seed},
                         {"seeds", protocol.seeds},
                         {"stratified", protocol.folds.stratified},
                         {"stored_folds", protocol.stored_folds}};
    if (protocol.test_share) {
        entry["test_share"] = *protocol.test_share;
    } else {
        entry["folds"] = protocol.folds.folds;
    }
    for (const auto& [key, values] : protocol.handicap_values) entry[key] = values;
    return entry;
}

}  // namespace mdcbench
