#include "experiments/run/sbatch_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// sbatch takes a name cut short, unless that is another option's whole name.
bool is_option(std::string_view option, std::string_view name) {
    const std::string_view given = option.substr(0, option.find('='));
    return given == name || (given.size() >= 3 && given != "mem" && name.starts_with(given));
}

[[noreturn]] void refuse_sbatch_option(std::string cause, std::string cure) {
    throw InputError({.key = "--sbatch", .cause = std::move(cause), .cure = std::move(cure)});
}

/// 0 if there is none.
std::size_t take_whole_number(std::string_view& text) {
    return static_cast<std::size_t>(std::min(plain_number(take_digits(text)).value_or(0), 1e9));
}

/// A whole number of mebibytes, or of K, M, G or T, with or without a B.
double size_in_bytes(std::string_view size) {
    std::string_view rest = size;
    const std::optional<double> number = plain_number(take_digits(rest));
    const std::string unit = rest.empty() ? "m" : lower_case(rest);
    const std::size_t power = std::string_view("kmgt").find(unit[0]);
    if (!number || power == std::string_view::npos ||
        (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))
        refuse_sbatch_option(fmt::format("'{}' is not an amount of memory", size),
                             "write it like 500M or 4G");
    return *number * std::pow(1024, power + 1);
}

}  // namespace

SbatchOptions::SbatchOptions(std::vector<std::string> options) : options_(std::move(options)) {}

std::optional<std::string_view> SbatchOptions::value_of(std::string_view name) const {
    std::optional<std::string_view> value;
    for (const std::string_view option : options_) {
        if (is_option(option, name)) value = option.substr(option.find('=') + 1);
    }
    return value;
}

std::vector<std::string> SbatchOptions::for_shards(std::size_t shards) const {
    std::vector<std::string> words;
    for (std::string option : options_) {
        if (const std::size_t at = option.find("=%"); at != std::string::npos && is_option(option, "array"))
            option.insert(at + 1, fmt::format("1-{}", shards));
        words.push_back("--" + option);
    }
    return words;
}

std::vector<std::string> SbatchOptions::for_report() const {
    std::vector<std::string> words;
    for (const std::string& option : options_) {
        if (!is_option(option, "array") && !is_option(option, "dependency")) words.push_back("--" + option);
    }
    return words;
}

std::size_t SbatchOptions::shards_run(std::size_t shards) const {
    const std::optional<std::string_view> array = value_of("array");
    if (!array || array->starts_with('%')) return shards;
    std::vector<bool> runs(shards + 1);
    std::string_view rest = array->substr(0, array->find('%'));
    do {
        const std::size_t first = take_whole_number(rest);
        const std::size_t last = take_symbol(rest, "-") ? take_whole_number(rest) : first;
        const std::size_t step = take_symbol(rest, ":") ? take_whole_number(rest) : 1;
        if (first == 0 || last < first || last > shards || step == 0 ||
            !(rest.empty() || take_symbol(rest, ","))) {
            refuse_sbatch_option(
                fmt::format("the array '{}' does not keep to the shards 1 to {}", *array, shards),
                "set their number with --shards; array=%4 then runs four at a time");
        }
        for (std::size_t shard = first; shard <= last; shard += step) runs[shard] = true;
    } while (!rest.empty());
    return static_cast<std::size_t>(std::count(runs.begin(), runs.end(), true));
}

std::optional<double> SbatchOptions::shard_bytes(std::size_t threads) const {
    double bytes = 0;  // which asks for all of a node
    if (const auto whole = value_of("mem")) {
        bytes = size_in_bytes(*whole);
    } else if (const auto each = value_of("mem-per-cpu")) {
        const double cpus =
            plain_number(value_of("cpus-per-task").value_or("")).value_or(static_cast<double>(threads));
        bytes = size_in_bytes(*each) * cpus;
    }
    return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

}  // namespace mdcbench
