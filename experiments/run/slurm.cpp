#include "experiments/run/slurm.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "core/support/files.hpp"
#include "core/support/numbers.hpp"
#include "core/support/process.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/shell_word.hpp"
#include "core/support/text.hpp"
#include "experiments/results/outputs.hpp"

namespace mdcbench {
namespace {

struct SubmittedJob {
    std::string number;
    std::string cluster;  ///< empty unless sbatch names one
};

/// `words` end with the script. Of two values for one option, sbatch takes the later.
SubmittedJob call_sbatch(std::vector<std::string> words, const std::filesystem::path& folder) {
    words.insert(words.begin(), {"sbatch", "--parsable"});
    const ScratchFolder scratch;
    const ProcessEnd end = run_process({.words = words, .folder = folder, .log = scratch.path() / "log"});
    const std::string output = read_file(scratch.path() / "log");
    SubmittedJob job;
    // It prints NUMBER or NUMBER;CLUSTER, after any warnings.
    for (std::string_view rest = output; !rest.empty();) {
        std::string_view line = take_line(rest);
        const std::string number(take_digits(line));
        if (!number.empty() && (line.empty() || take_symbol(line, ";"))) job = {number, std::string(line)};
    }
    if (end.succeeded() && !job.number.empty()) return job;
    throw std::runtime_error(fmt::format("sbatch did not take {}; it {}: {}",
                                         (folder / words.back()).string(), end.describe(), trim(output)));
}

}  // namespace

std::string shard_script(const SlurmJob& job) {
    const std::string fresh = !job.fresh           ? ""
                              : job.fresh->empty() ? " --fresh"
                                                   : " --fresh=" + shell_word(*job.fresh);
    return fmt::format(
        "#!/bin/sh\n"
        "#SBATCH --job-name={name}\n"
        "#SBATCH --array=1-{shards}\n"
        "#SBATCH --cpus-per-task={threads}\n"
        "#SBATCH --output=shard-%a.log\n"
        "exec {program} run {config} \\\n"
        "    --out {out} --data-dir {data} \\\n"
        "    --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" --threads "
        "\"${{SLURM_CPUS_PER_TASK:-{threads}}}\"{fresh}\n",
        fmt::arg("name", safe_name(job.name)), fmt::arg("shards", job.shards),
        fmt::arg("threads", job.threads), fmt::arg("program", shell_word(job.program.string())),
        fmt::arg("config", shell_word(job.config.string())), fmt::arg("out", shell_word(job.out.string())),
        fmt::arg("data", shell_word(job.data_dir.string())), fmt::arg("fresh", fresh));
}

std::string report_script(const SlurmJob& job) {
    return fmt::format(
        "#!/bin/sh\n#SBATCH --job-name={}-report\n#SBATCH --output=report.log\nexec {} report {}\n",
        safe_name(job.name), shell_word(job.program.string()), shell_word(job.out.string()));
}

SlurmSubmission submit_to_slurm(const SlurmJob& job) {
    SlurmSubmission submission{.folder = job.out / "slurm"};
    OutputFolder output(job.out);
    output.add("slurm/shards.sh", shard_script(job));
    output.add("slurm/report.sh", report_script(job));
    output.commit();
    if (!find_program("sbatch", submission.folder)) {
        throw std::runtime_error("sbatch is not on PATH, so nothing was submitted; the scripts are in " +
                                 submission.folder.string());
    }
    // The array is named here as well as in the script, which SBATCH_ARRAY_INX would override.
    std::vector<std::string> words{fmt::format("--array=1-{}", job.shards)};
    for (const std::string& option : job.sbatch) words.push_back("--" + option);
    words.emplace_back("shards.sh");
    const SubmittedJob array = call_sbatch(words, submission.folder);
    submission.array_id = array.number;
    try {
        // The report is one job that waits for the shards, whatever array and dependency the user gave.
        words.erase(words.begin());
        words.pop_back();
        // A job's number holds on its own cluster alone.
        if (!array.cluster.empty()) words.push_back("--clusters=" + array.cluster);
        words.insert(words.end(), {"--array=1", "--dependency=afterany:" + submission.array_id, "report.sh"});
        submission.report_id = call_sbatch(words, submission.folder).number;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("{}\nThe shards were submitted as job {}; when they have ended, run {}", error.what(),
                        submission.array_id, "`mdcbench report` yourself"));
    }
    return submission;
}

}  // namespace mdcbench
