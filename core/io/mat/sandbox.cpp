#include "core/io/mat/sandbox.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "core/support/child_process.hpp"
#include "core/support/files.hpp"
#include "core/support/numbers.hpp"

namespace mdcbench {
namespace {

/// Sent after the result: the exit status is lost to a program that ignores SIGCHLD.
constexpr std::string_view complete_mark = "<complete>";

template <typename Resource>
void lower_limit(Resource resource, double value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_max = limit.rlim_cur = std::min(limit.rlim_cur, static_cast<rlim_t>(value));
    setrlimit(resource, &limit);
}

void limit_this_process(double bytes) {
    constexpr double least_seconds = 5;
    constexpr double bytes_per_second = 1e8;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, least_seconds + bytes / bytes_per_second);
    if (!std::filesystem::exists("/proc/self/statm")) return;
    const std::string sizes = read_file("/proc/self/statm");
    const double pages = plain_number(sizes.substr(0, sizes.find(' '))).value_or(0);
    lower_limit(RLIMIT_AS, pages * static_cast<double>(sysconf(_SC_PAGESIZE)) + bytes);
}

/// Closes a file descriptor at the end of its scope.
struct CloseFile {
    void operator()(const int* file) const { close(*file); }
};
using Closer = std::unique_ptr<const int, CloseFile>;

/// `start` is given the child's standard input and output, and returns its number, or -1 with errno set.
std::optional<std::string> result_of_child(std::string_view input,
                                           const std::function<pid_t(int, int)>& start) {
    const int file = memfd_create("input", MFD_CLOEXEC);
    std::array<int, 2> ends{-1, -1};
    const Closer input_file(&file);
    const Closer our_end(ends.data());
    Closer childs_end(&ends[1]);
    const bool ready = file >= 0 && write_fully(file, input) && pipe2(ends.data(), O_CLOEXEC) == 0;
    const pid_t child = ready ? start(file, ends[1]) : -1;
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    childs_end.reset();
    std::string result;
    std::array<char, 65536> buffer{};
    while (const ssize_t count = read(ends[0], buffer.data(), buffer.size())) {
        if (count < 0 && errno != EINTR) break;
        if (count > 0) result.append(buffer.data(), static_cast<std::size_t>(count));
    }
    reap(child);
    if (!result.ends_with(complete_mark)) return std::nullopt;
    result.resize(result.size() - complete_mark.size());
    return result;
}

}  // namespace

void Sandbox::serve(const Work& work, double bytes) try {
    const int output = dup(STDOUT_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    limit_this_process(bytes);
    std::_Exit(write_fully(output, work()) && write_fully(output, complete_mark) ? 0 : 1);
} catch (...) {
    std::_Exit(1);
}

std::optional<std::string> Sandbox::run(const Work& work) const {
    return result_of_child(input, [&](int from, int to) {
        const pid_t child = fork();
        if (child != 0) return child;
        dup2(from, STDIN_FILENO);
        dup2(to, STDOUT_FILENO);
        serve(work, bytes);
    });
}

std::optional<std::string> Sandbox::run_program(std::vector<std::string> words) const {
    return result_of_child(input, [&](int from, int to) {
        return start_program({std::move(words)}, {.input = from, .output = to, .own_group = false});
    });
}

std::optional<std::filesystem::path> program_beside_library() {
    std::filesystem::path path = own_binary();
    if (const std::string name = path.filename();
        !name.starts_with("libmdcbench.") && !name.starts_with("_core."))
        return std::nullopt;
    return access(path.replace_filename("mdcbench").c_str(), X_OK) == 0 ? std::optional(path) : std::nullopt;
}

}  // namespace mdcbench
