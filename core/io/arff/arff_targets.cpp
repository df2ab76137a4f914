#include "core/io/arff/arff_targets.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/support/inflate.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {

std::vector<std::size_t> meka_targets(std::string_view relation, std::size_t columns) {
    for (std::size_t at = relation.find("-C ", relation.find(':')); at != std::string_view::npos;
         at = relation.find("-C ", at + 1)) {
        std::string_view rest = trim(relation.substr(at + 2));
        const bool last = take_symbol(rest, "-");
        const auto count = plain_number(take_digits(rest));
        if (!count || (relation[at - 1] != ' ' && relation[at - 1] != ':')) continue;
        if (*count > static_cast<double>(columns)) {
            throw InputError(
                {.cause = fmt::format("the relation's -C marks {} targets, but there are {} attributes",
                                      *count, columns),
                 .cure = "correct it, or name the targets with --targets"});
        }
        std::vector<std::size_t> targets(static_cast<std::size_t>(*count));
        std::iota(targets.begin(), targets.end(), last ? columns - targets.size() : 0);
        return targets;
    }
    return {};
}

std::vector<std::filesystem::path> mulan_paths(const std::filesystem::path& arff) {
    const std::string stem = without_gz(arff).stem().string();
    std::vector<std::filesystem::path> paths{arff.parent_path() / (stem + ".xml"),
                                             arff.parent_path() / (stem + ".XML")};
    for (const std::string_view part : {"-train", "-test", "_train", "_test"}) {
        if (stem.ends_with(part))
            paths.push_back(arff.parent_path() / (stem.substr(0, stem.size() - part.size()) + ".xml"));
    }
    return paths;
}

}  // namespace mdcbench
