#include "tools/cli/command.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/support/listed.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench::cli {

std::vector<std::string> list_items(const std::string& value, const std::string& key) {
    std::vector<std::string> items;
    std::string item;
    for (std::size_t i = 0; i <= value.size(); ++i) {
        if (value.compare(i, 2, "\\,") == 0) {
            item += value[++i];
        } else if (i < value.size() && value[i] != ',') {
            item += value[i];
        } else if (trim(item).empty()) {
            throw InputError({.key = key,
                              .cause = fmt::format("'{}' has an empty item", value),
                              .cure = "write the items as A,B,C"});
        } else {
            items.emplace_back(trim(item));
            item.clear();
        }
    }
    return items;
}

void refuse_option(std::string_view name, std::string cause, std::string cure) {
    throw InputError({.key = fmt::format("--{}", name), .cause = std::move(cause), .cure = std::move(cure)});
}

bool Arguments::has(std::string_view name) const {
    return optional_text(name).has_value();
}

std::string Arguments::text(std::string_view name) const {
    return optional_text(name).value();
}

std::optional<std::string> Arguments::optional_text(std::string_view name) const {
    const std::vector<std::string> values = all(name);
    return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<std::string> Arguments::all(std::string_view name) const {
    std::vector<std::string> values;
    for (const auto& [key, value] : given_) {
        if (key == name) values.push_back(value);
    }
    return values;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
    std::vector<std::string> items;
    for (const std::string& value : all(name)) extend(items, list_items(value, fmt::format("--{}", name)));
    return items;
}

std::optional<std::uint64_t> Arguments::whole_number(std::string_view name, std::uint64_t least,
                                                     std::uint64_t most) const {
    const std::optional<std::string> given = optional_text(name);
    if (!given) return std::nullopt;
    const std::optional<std::uint64_t> value = whole_text_as<std::uint64_t>(*given);
    if (value && *value >= least && *value <= most) return value;
    const bool bounded = most < std::numeric_limits<std::uint64_t>::max();
    refuse_option(
        name, fmt::format("'{}' is not allowed", *given),
        fmt::format("give a whole number from {} {}", least, bounded ? fmt::format("to {}", most) : "up"));
}

std::optional<double> Arguments::number(std::string_view name) const {
    const std::optional<std::string> given = optional_text(name);
    if (!given) return std::nullopt;
    const std::optional<double> value = whole_text_as<double>(*given);
    if (value && std::isfinite(*value)) return value;
    refuse_option(name, fmt::format("'{}' is not a number", *given));
}

Option threads_option() {
    return {.name = "threads",
            .value = "N",
            .help = "use N threads (default: one per core); results do not depend on it"};
}

std::vector<Command> all_commands() {
    using Commands = std::vector<Command>;
    const std::vector<Commands> files{
        MDCBENCH_LISTED(Commands, run_commands),     MDCBENCH_LISTED(Commands, report_commands),
        MDCBENCH_LISTED(Commands, verify_commands),  MDCBENCH_LISTED(Commands, compare_commands),
        MDCBENCH_LISTED(Commands, score_commands),   MDCBENCH_LISTED(Commands, train_commands),
        MDCBENCH_LISTED(Commands, predict_commands), MDCBENCH_LISTED(Commands, explain_commands),
        MDCBENCH_LISTED(Commands, data_commands),    MDCBENCH_LISTED(Commands, methods_commands),
        MDCBENCH_LISTED(Commands, slurm_commands),   MDCBENCH_LISTED(Commands, bundle_commands),
    };
    Commands all;
    for (const Commands& commands : files) extend(all, commands);
    return all;
}

}  // namespace mdcbench::cli
