#include "core/support/child_process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "core/support/text.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> environment_with(const std::vector<std::string>& ours) {
    std::vector<std::string> entries = ours;
    for (char** next = environ; *next != nullptr; ++next) {
        const std::string_view entry(*next);
        const std::string_view name = entry.substr(0, entry.find('=') + 1);
        if (std::ranges::none_of(ours, [&](const std::string& e) { return e.starts_with(name); }))
            entries.emplace_back(entry);
    }
    return entries;
}

/// The list that exec takes, which ends in a null.
std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// All that a child uses before it execs. Until then it shares our memory, so it may not allocate.
struct Launch {
    const char* program;
    char* const* words;
    char* const* environment;
    const char* folder;
    const char* log;
    ChildLinks links;
    volatile int error = 0;  ///< the child's errno, if it fails
};

bool redirect(int stream, const char* path, int flags) {
    const int file = ::open(path, flags, 0666);
    return file == stream || (file >= 0 && ::dup2(file, stream) >= 0 && ::close(file) == 0);
}

bool send_pid(int reader) {
    std::array<char, 16> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), ::getpid()).ptr;
    return ::write(reader, digits.data(), static_cast<std::size_t>(end - digits.data())) > 0;
}

[[noreturn]] void become(Launch& launch) {
    const ChildLinks& links = launch.links;
    if ((!links.own_group || ::setpgid(0, 0) == 0) && (links.pid_reader < 0 || send_pid(links.pid_reader)) &&
        (links.input < 0 ? redirect(STDIN_FILENO, "/dev/null", O_RDONLY)
                         : ::dup2(links.input, STDIN_FILENO) == 0) &&
        redirect(STDERR_FILENO, launch.log, O_WRONLY | O_CREAT | O_TRUNC) &&
        ::dup2(links.output < 0 ? STDERR_FILENO : links.output, STDOUT_FILENO) >= 0 &&
        (*launch.folder == '\0' || ::chdir(launch.folder) == 0)) {
        ::execve(launch.program, launch.words, launch.environment);
    }
    launch.error = errno;
    ::_exit(127);
}

/// Returns once the child has become the program or has failed. Unlike fork, vfork calls no handlers of the
/// host's libraries. posix_spawn cannot send the child's number first, nor set the folder before glibc 2.29.
[[gnu::noinline]] pid_t spawn(Launch& launch) {
    const pid_t child = ::vfork();
    if (child == 0) become(launch);
    if (child < 0) launch.error = errno;
    return child;
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name, const fs::path& folder) {
    const auto runnable = [](const fs::path& path) -> std::optional<fs::path> {
        std::error_code absent;
        if (!fs::is_regular_file(path, absent) || ::access(path.c_str(), X_OK) != 0) return std::nullopt;
        return fs::absolute(path);
    };
    if (name.find('/') != std::string::npos) return runnable(folder / name);
    const char* variable = std::getenv("PATH");
    std::string_view rest = variable != nullptr ? variable : "/usr/bin:/bin";
    while (!rest.empty()) {
        if (auto found = runnable(fs::path(take_until(rest, ':')) / name)) return found;
    }
    return std::nullopt;
}

pid_t start_program(const ProcessRequest& request, const ChildLinks& links) {
    const std::optional<fs::path> program = find_program(request.words.at(0), request.folder);
    if (!program) throw std::runtime_error("the program '" + request.words[0] + "' was not found");
    std::vector<std::string> words = request.words;
    std::vector<std::string> environment = environment_with(request.environment);
    const std::vector<char*> word_list = pointers_to(words);
    const std::vector<char*> environment_list = pointers_to(environment);
    Launch launch{program->c_str(),       word_list.data(),    environment_list.data(),
                  request.folder.c_str(), request.log.c_str(), links};
    const pid_t child = spawn(launch);
    if (launch.error == 0) return child;
    if (child > 0) reap(child);
    throw std::runtime_error("'" + request.words[0] + "' cannot be started (" +
                             std::generic_category().message(launch.error) + ")");
}

int reap(pid_t child, rusage* usage) noexcept {
    int status = W_EXITCODE(127, 0);  // stays if the child cannot be waited for
    while (::wait4(child, &status, 0, usage) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace mdcbench
