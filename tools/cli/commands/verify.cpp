#include "experiments/analysis/verify/verify.hpp"

#include <fmt/format.h>

#include "experiments/results/result_folder.hpp"
#include "mdcbench/error.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"

namespace mdcbench::cli {
namespace {

Status verify_folder(const Arguments& arguments) {
    const double tolerance = arguments.number("tolerance").value_or(default_verify_tolerance);
    if (tolerance < 0)
        throw InputError(
            {.key = "--tolerance", .cause = "is negative", .cure = "give a distance such as 0.005"});
    const SuiteResults suite = read_results(arguments.text("DIR"));
    const Verification verification = verify(suite, published_figures(), tolerance);
    if (verification.means.empty()) {
        throw InputError({.file = arguments.text("DIR"),
                          .cause = "has none of the SFAM paper's methods and metrics on one of its data sets",
                          .cure = "verify results/paper, or a run of configs/paper.json"});
    }
    print(doc::to_text(
        {.title = suite.name + " against the SFAM paper", .blocks = verification_blocks(verification)}));
    print(fmt::format("\n{}: {}\n", verification.passed() ? "Passed" : "Failed",
                      verification_sentence(verification)));
    return verification.passed() ? Status::done : Status::failed;
}

}  // namespace

std::vector<Command> verify_commands() {
    return {
        {.name = "verify",
         .summary = "Check a suite's scores against the SFAM paper, cell by cell",
         .description =
             "Prints each mean beside the published one, and each Wilcoxon verdict beside the paper's.\n"
             "The exit status is 1 if a mean failed, is missing, or is beyond the tolerance, unless it is a "
             "known difference and within the tolerance of the value that we expect there.",
         .arguments = {{"DIR", "a result folder"}},
         .options = {{"tolerance", "X",
                      fmt::format("the largest difference that counts as agreement (default {})",
                                  default_verify_tolerance)}},
         .examples = {"mdcbench verify results/paper"},
         .run = verify_folder}};
}

}  // namespace mdcbench::cli
