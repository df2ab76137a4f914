#include <fmt/format.h>

#include <algorithm>

#include "core/io/formats.hpp"
#include "core/support/numbers.hpp"
#include "core/support/printable.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/shell_word.hpp"
#include "core/support/stopwatch.hpp"
#include "experiments/report/class_report.hpp"
#include "experiments/run/runner.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"
#include "tools/cli/suite_flags.hpp"

namespace mdcbench::cli {
namespace {

/// The options that stand in for a config.
std::vector<Option> data_file_flags() {
    std::vector<Option> options{
        {.name = "methods",
         .value = "A,B",
         .help = "for a data file: the methods to compare, the control first"},
        {.name = "folds", .value = "N", .help = "for a data file: the number of folds (default: 10)"}};
    extend(options, dataset_flags());
    return options;
}

Config config_to_run(const Arguments& arguments, bool of_data_file) {
    const std::string file = arguments.text("FILE");
    if (of_data_file) {
        Config config = default_config(dataset_from_flags(file, arguments), arguments.list("methods"));
        if (const auto folds = arguments.whole_number("folds", 2, max_folds))
            config.protocol.folds.folds = *folds;
        return config;
    }
    for (const Option& option : data_file_flags()) {
        if (!arguments.has(option.name)) continue;
        refuse_option(option.name, "is for a data file, not a config", "set it in " + file);
    }
    option_style = OptionStyle::key;
    return read_config(file);
}

std::optional<Shard> shard_from_flags(const Arguments& arguments) {
    if (!arguments.has("shard")) return std::nullopt;
    if (arguments.has("predictions")) {
        refuse_option("predictions", "needs the whole suite",
                      "give it to a run without --shard after the shards, which reuses their units");
    }
    const std::string text = arguments.text("shard");
    const auto number = [](const std::string& digits) {
        return whole_text_as<std::size_t>(digits).value_or(0);
    };
    const std::size_t slash = text.find('/');
    const std::size_t first = number(text.substr(0, slash));
    const std::size_t count = slash == std::string::npos ? 0 : number(text.substr(slash + 1));
    if (first == 0 || first > count) {
        refuse_option("shard", fmt::format("'{}' is not a shard", text),
                      "write I/N with I from 1 to N, such as 2/4");
    }
    return Shard{first - 1, count};
}

FinishedSuite run_with_progress(const PreparedSuite& suite) {
    stop_message = "Stopped. Finished units are stored, and the same command goes on from there.";
    Stopwatch since_line;
    const auto on_progress = [&](const Progress& progress) {
        constexpr double seconds_between_lines = 30;
        show_progress(progress_text(progress));
        if (progress_is_visible() || since_line.seconds() < seconds_between_lines) return;
        note(progress_text(progress));
        since_line = {};
    };
    const auto on_failure = [&](const UnitAddress& unit, const std::string& reason) {
        const std::filesystem::path log = log_path(suite.plan, unit, suite.request.out);
        std::error_code absent;
        const bool has_output = std::filesystem::file_size(log, absent) > 0 && !absent;
        note("failed: " + unit_text(suite.plan.suite, unit) + ": " +
             printable(reason + (has_output ? " (see " + log.string() + ")" : "")));
    };
    return run_prepared(suite, {on_progress, on_failure});
}

Status status_of_units(const SuiteResults& results, const std::vector<UnitAddress>& units) {
    const auto expected = std::ranges::count(units, std::size_t{0}, &UnitAddress::draw);
    const auto good =
        std::ranges::count_if(results.units, [](const UnitResult& unit) { return !unit.failure; });
    if (good == expected) return Status::done;
    note(fmt::format("{} of {} units failed{}; a rerun tries those alone.", expected - good, expected,
                     expected < std::ssize(units) ? ", counting a fold's seeds as one" : ""));
    return Status::failed;
}

/// For a data file: the command that trains the best method as this run read the file.
void print_train_command(const SuiteResults& results, const Arguments& arguments) {
    const std::optional<std::size_t> best = best_method(results, score_board(results), 0);
    if (!best) return;
    std::string command = "mdcbench train " + shell_word(arguments.text("FILE"));
    std::vector<Option> options = dataset_flags({"test", "scaling"});
    options.push_back(data_dir_flag());
    for (const Option& option : options) {
        for (const std::string& value : arguments.all(option.name))
            command += " --" + option.name + (value.starts_with('-') ? "=" : " ") + shell_word(value);
    }
    print(fmt::format("\nTo train the best method on all rows:\n\n    {} --method {} --out {}\n",
                      printable(command), shell_word(results.methods[*best].base),
                      shell_word(safe_name(results.name) + ".model")));
}

Status run_suite_command(const Arguments& arguments) {
    const std::optional<Shard> shard = shard_from_flags(arguments);
    const bool of_data_file = !is_config_file(arguments.text("FILE"));
    const PreparedSuite suite = prepare_from_flags(config_to_run(arguments, of_data_file), arguments, shard,
                                                   arguments.has("predictions"));
    if (arguments.has("dry-run")) {
        require_memory_for_folds(suite.plan);
        print(plan_text(suite.plan, suite.workload));
        return Status::done;
    }
    note(printable(suite.plan.suite.name) + ": " + workload_text(suite.workload));
    const FinishedSuite finished = run_with_progress(suite);
    const std::string out = suite.request.out.string();
    if (shard) {
        note(fmt::format("Shard {}/{} has ended. After the last one, join them with: mdcbench report {}",
                         shard->index + 1, shard->count, printable(shell_word(out))));
    } else {
        print(finished.tables);
        if (of_data_file) print_train_command(finished.results, arguments);
        note("The results are in " + printable(out) + "; open report.html there.");
    }
    return status_of_units(finished.results, suite.units);
}

Status print_config_schema(const Arguments& /*arguments*/) {
    print_data(config_schema_text());
    return Status::done;
}

}  // namespace

std::vector<Command> run_commands() {
    std::vector<Option> options = suite_flags();
    options.push_back(threads_option());
    options.push_back(
        {.name = "shard", .value = "I/N", .help = "run part I (from 1) of N; `report` joins the parts"});
    options.push_back(
        {.name = "predictions", .help = "also write every test row's classes, ids and probabilities as CSV"});
    extend(options, data_file_flags());
    return {
        {.name = "run",
         .summary = "Cross-validate methods and print the tables",
         .description =
             "FILE is a JSON config, or a data file on which a default set of methods is compared.\n"
             "Each finished unit (data set, method, fold) is stored in the result folder, and a rerun does "
             "only what is missing or changed. A config with a \"command\" runs that command.",
         .arguments = {{.name = "FILE",
                        .help = "a config (.json), " + data_file_phrase() + ", or a set of the catalog"}},
         .options = options,
         .examples = {"mdcbench run configs/demo.json", "mdcbench run cars.csv --targets type,brand",
                      "mdcbench run configs/paper.json --fetch",
                      "mdcbench run configs/paper.json --shard 2/4 --out runs/paper"},
         .run = run_suite_command},
        {.name = "schema",
         .summary = "Print the JSON Schema of a config",
         .description = "An editor completes and checks a config whose \"$schema\" key names this output.",
         .examples = {"mdcbench schema > config.schema.json"},
         .run = print_config_schema}};
}

}  // namespace mdcbench::cli
