#include <fmt/format.h>
#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <exception>
#include <new>
#include <thread>

#include "core/io/mat/mat_arrays.hpp"
#include "core/support/cleanup_guard.hpp"
#include "core/support/embedded.hpp"
#include "core/support/files.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/help.hpp"

namespace mdcbench::cli {
namespace {

// A handler may do little more than post a semaphore, so a waiting thread does the rest.
sem_t interrupt_posted;
std::atomic<int> interrupt_signal = 0;

void post_interrupt(int signal) {
    interrupt_signal = signal;
    ::sem_post(&interrupt_posted);
}

/// From now on SIGINT, SIGTERM and SIGHUP end the process at once: outside programs are killed, temporary
/// files are removed, and the signal takes its usual course. Units are stored atomically, so only those under
/// way are lost.
void stop_on_interrupt() {
    ::sem_init(&interrupt_posted, 0, 0);
    std::thread([] {
        while (::sem_wait(&interrupt_posted) != 0) continue;
        const int signal = interrupt_signal;
        std::signal(signal, SIG_DFL);
        remove_temporary_files();
        clean_up_before_exit();
        if (const char* message = stop_message) note(message);
        std::raise(signal);
    }).detach();
    std::signal(SIGINT, post_interrupt);
    std::signal(SIGTERM, post_interrupt);
    if (std::signal(SIGHUP, post_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

constexpr std::uint64_t most_threads = 1024;

Status show(std::string_view text) {
    print(text);
    return Status::done;
}

Status run_command(const Command& command, const std::vector<std::string>& words) {
    const std::optional<Arguments> arguments = parse_arguments(command, words);
    if (!arguments) return show(command_help(command));
    if (const auto threads = arguments->whole_number("threads", 1, most_threads)) set_thread_count(*threads);
    stop_on_interrupt();
    return command.run(*arguments);
}

/// Handles words that name no command. `group` is the first of them if it has subcommands.
Status run_no_command(const std::vector<Command>& commands, const std::string& group,
                      const std::vector<std::string>& words) {
    const std::size_t next = group.empty() ? 0 : 1;
    if (words.size() == next) {
        note(trim(overview_help(commands, group)));
        return Status::bad_input;
    }
    if (words[next] == "--help" || words[next] == "-h") return show(overview_help(commands, group));
    std::vector<std::string> names{"--help", "--version"};
    for (const Command& command : commands) {
        if (command.name.starts_with(group)) names.push_back(command.name);
    }
    const std::string name = group.empty() ? words[0] : group + ' ' + words[1];
    throw InputError({.cause = fmt::format("there is no command '{}'", name),
                      .cure = did_you_mean(name, names, "'mdcbench --help' lists them all")});
}

Status dispatch(std::vector<std::string> words) {
    const std::vector<Command> commands = all_commands();
    if (!words.empty() && words[0] == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    const std::string first = words.empty() ? "" : words[0];
    if (first == "--version") return show(fmt::format("mdcbench {}\n", program_version()));
    // The build calls these two for the files that it installs.
    if (first == "--man-page") return show(man_page(commands));
    if (first == "--bash-completion") return show(bash_completion(commands));
    if (first == decode_mat_option && words.size() == 3) decode_mat_for_parent(words[1], std::stod(words[2]));

    std::string group;
    for (const Command& command : commands) {
        if (command.name == first) return run_command(command, {words.begin() + 1, words.end()});
        if (!command.name.starts_with(first + ' ')) continue;
        group = first;
        if (words.size() > 1 && command.name == first + ' ' + words[1])
            return run_command(command, {words.begin() + 2, words.end()});
    }
    return run_no_command(commands, group, words);
}

int end_with(Status status, std::string_view message) {
    note(fmt::format("mdcbench: {}", message));
    return static_cast<int>(status);
}

}  // namespace
}  // namespace mdcbench::cli

int main(int argc, char** argv) {
    using namespace mdcbench::cli;
    // A file size limit then fails the write, as a full disk does, and the temporary file is removed.
    std::signal(SIGXFSZ, SIG_IGN);
    const mdcbench::WarningListener listener(
        [](const auto& warning) { note("warning: " + mdcbench::printable(worded(warning, option_style))); });
    try {
        const Status status = dispatch({argv + std::min(argc, 1), argv + argc});
        show_progress("");
        return static_cast<int>(status);
    } catch (const mdcbench::InputError& error) {
        return end_with(Status::bad_input, worded(error.details(), option_style));
    } catch (const std::bad_alloc&) {
        return end_with(Status::failed, "out of memory; use fewer --threads, less data or a larger machine");
    } catch (const std::exception& error) {
        return end_with(Status::failed, error.what());
    }
}
