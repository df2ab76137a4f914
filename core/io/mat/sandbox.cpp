#include "core/io/mat/sandbox.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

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

[[noreturn]] void be_the_child(const std::function<std::string()>& work, double bytes, int output) {
    try {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        limit_this_process(bytes);
        std::_Exit(write_fully(output, work()) && write_fully(output, complete_mark) ? 0 : 1);
    } catch (...) {
        std::_Exit(1);
    }
}

}  // namespace

bool write_fully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

std::optional<std::string> run_sandboxed(const std::function<std::string()>& work, double bytes) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
    const pid_t child = fork();
    const int fork_error = errno;
    if (child == 0) {
        close(ends[0]);
        be_the_child(work, bytes, ends[1]);
    }
    close(ends[1]);
    std::string result;
    std::array<char, 65536> buffer{};
    while (const ssize_t count = read(ends[0], buffer.data(), buffer.size())) {
        if (count < 0 && errno != EINTR) break;
        if (count > 0) result.append(buffer.data(), static_cast<std::size_t>(count));
    }
    close(ends[0]);
    if (child < 0) throw std::system_error(fork_error, std::generic_category(), "cannot start a process");
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    if (!result.ends_with(complete_mark)) return std::nullopt;
    result.resize(result.size() - complete_mark.size());
    return result;
}

}  // namespace mdcbench
