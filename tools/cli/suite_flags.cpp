#include "tools/cli/suite_flags.hpp"

#include "core/support/safe_name.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

void fetch_if_asked(const Config& config, const Arguments& arguments) {
    if (!arguments.has("fetch")) {
        if (arguments.has("mirror")) refuse_option("mirror", "is for downloads", "add --fetch");
        return;
    }
    if (arguments.has("dry-run"))
        refuse_option("fetch", "writes files, which --dry-run must not", "run mdcbench data fetch first");
    std::vector<std::string> names;
    for (const DatasetOptions& dataset : config.datasets) {
        if (dataset.path.empty()) names.push_back(dataset.name);
    }
    if (!names.empty()) fetch_sets(names, arguments);
}

}  // namespace

std::vector<Option> suite_flags() {
    return {{.name = "out", .value = "DIR", .help = "the result folder (default: runs/NAME)"},
            data_dir_flag(),
            {.name = "fetch", .help = "first download the suite's catalog sets, if they are missing"},
            mirror_flag(),
            {.name = "fresh",
             .value = "METHOD",
             .help = "compute these methods (A,B) again, whatever is stored; with none named, all",
             .may_stand_alone = true},
            {.name = "dry-run", .help = "check the config and the data, print the plan, and write nothing"}};
}

PreparedSuite prepare_from_flags(const Config& config, const Arguments& arguments, std::optional<Shard> shard,
                                 bool predictions) {
    fetch_if_asked(config, arguments);
    Fresh fresh;
    if (const std::optional<std::string> names = arguments.optional_text("fresh"))
        fresh = names->empty() ? Fresh{.all = true} : Fresh{.methods = arguments.list("fresh")};
    show_progress("Reading the data");
    return prepare_suite(config,
                         {.out = arguments.optional_text("out").value_or("runs/" + safe_name(config.name)),
                          .data_dir = data_dir_from_flags(arguments),
                          .fresh = fresh,
                          .shard = shard,
                          .predictions = predictions});
}

}  // namespace mdcbench::cli
