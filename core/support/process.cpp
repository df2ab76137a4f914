#include "core/support/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "core/support/stopwatch.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

/// What an interrupt must clear away. Signals concern the whole process, so this does too.
struct Running {
    std::mutex mutex;
    std::set<pid_t> leaders;  ///< of process groups
    std::set<fs::path> folders;
};

Running& running() {
    static Running all;
    return all;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& ours) {
    std::vector<std::string> entries = ours;
    for (char** next = environ; *next != nullptr; ++next) {
        const std::string_view entry(*next);
        const std::string_view name = entry.substr(0, entry.find('=') + 1);
        if (std::none_of(ours.begin(), ours.end(),
                         [&](const std::string& e) { return e.starts_with(name); })) {
            entries.emplace_back(entry);
        }
    }
    return entries;
}

/// What a child needs between fork and exec, where it may not allocate.
struct Launch {
    const char* program;
    char* const* words;
    char* const* environment;
    const char* folder;
    const char* log;
};

bool redirect(int stream, const char* path, int flags) {
    const int file = ::open(path, flags, 0666);
    return file == stream || (file >= 0 && ::dup2(file, stream) >= 0 && ::close(file) == 0);
}

/// Turns the child into the program, or else writes errno to `failure`. posix_spawn would do this, but
/// cannot set the folder before glibc 2.29.
[[noreturn]] void become(const Launch& launch, int failure) {
    if (::setpgid(0, 0) == 0 && redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        redirect(STDOUT_FILENO, launch.log, O_WRONLY | O_CREAT | O_TRUNC) &&
        ::dup2(STDOUT_FILENO, STDERR_FILENO) >= 0 && ::chdir(launch.folder) == 0) {
        ::execve(launch.program, launch.words, launch.environment);
    }
    const int error = errno;
    ::_exit(::write(failure, &error, sizeof error) < 0 ? 126 : 127);
}

int reap(pid_t child) {
    int status = 0;
    while (::waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waiting for a program");
    }
    return status;
}

pid_t start(const ProcessRequest& request) {
    const std::optional<fs::path> program = find_program(request.words.at(0), request.folder);
    if (!program) throw std::runtime_error("the program '" + request.words[0] + "' was not found");
    const auto not_started = [&](int error) {
        return std::runtime_error("'" + request.words[0] + "' cannot be started (" +
                                  std::generic_category().message(error) + ")");
    };
    std::vector<std::string> words = request.words;
    std::vector<std::string> environment = environment_with(request.environment);
    const std::vector<char*> word_pointers = pointers_to(words);
    const std::vector<char*> environment_pointers = pointers_to(environment);
    const Launch launch{program->c_str(), word_pointers.data(), environment_pointers.data(),
                        request.folder.c_str(), request.log.c_str()};
    Running& all = running();
    const std::scoped_lock lock(all.mutex);

    std::array<int, 2> failure{};  // a pipe that closes unwritten once the program runs
    if (::pipe2(failure.data(), O_CLOEXEC) != 0) throw not_started(errno);
    const pid_t child = ::fork();
    if (child == 0) become(launch, failure[1]);
    int error = child < 0 ? errno : 0;
    ::close(failure[1]);
    while (::read(failure[0], &error, sizeof error) < 0 && errno == EINTR) continue;
    ::close(failure[0]);
    if (error != 0) {
        if (child > 0) reap(child);
        throw not_started(error);
    }
    all.leaders.insert(child);
    return child;
}

/// Leaves the child unreaped, so that its number cannot pass to another process before its group is killed.
bool has_ended(pid_t child) {
    siginfo_t info{};
    const int result = ::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT);
    return result == 0 ? info.si_pid != 0 : errno != EINTR;
}

bool ends_in_time(pid_t child, std::optional<double> time_limit) {
    const Stopwatch clock;
    while (!has_ended(child)) {
        if (time_limit && clock.seconds() > *time_limit) return false;
        // Pauses of 1% of the time so far keep the measured time true and the waiting cheap.
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::clamp(clock.seconds() / 100, 5e-4, 0.1)));
    }
    return true;
}

}  // namespace

std::string ProcessEnd::describe() const {
    if (kind == Kind::timed_out) return "was stopped at its time limit";
    return (kind == Kind::exited ? "ended with status " : "was killed by signal ") + std::to_string(code);
}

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
        const std::string_view entry = rest.substr(0, rest.find(':'));
        if (auto found = runnable(fs::path(entry) / name)) return found;
        rest.remove_prefix(std::min(rest.size(), entry.size() + 1));
    }
    return std::nullopt;
}

ProcessEnd run_process(const ProcessRequest& request) {
    const pid_t child = start(request);
    const bool in_time = ends_in_time(child, request.time_limit);
    {
        const std::scoped_lock lock(running().mutex);
        ::kill(-child, SIGKILL);
        running().leaders.erase(child);
    }
    const int status = reap(child);
    if (!in_time) return {.kind = ProcessEnd::Kind::timed_out};
    if (WIFSIGNALED(status)) return {.kind = ProcessEnd::Kind::signalled, .code = WTERMSIG(status)};
    return {.kind = ProcessEnd::Kind::exited, .code = WEXITSTATUS(status)};
}

ScratchFolder::ScratchFolder() {
    std::string name = fs::absolute(fs::temp_directory_path() / "mdcbench-XXXXXX").string();
    const std::scoped_lock lock(running().mutex);
    if (::mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
    running().folders.insert(path_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    const std::scoped_lock lock(running().mutex);
    running().folders.erase(path_);
}

void abandon_processes() {
    running().mutex.lock();
    for (const pid_t leader : running().leaders) ::kill(-leader, SIGKILL);
    std::error_code ignored;
    for (const fs::path& folder : running().folders) fs::remove_all(folder, ignored);
}

}  // namespace mdcbench
