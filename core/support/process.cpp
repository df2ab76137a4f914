#include "core/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include "core/support/parallel.hpp"
#include "core/support/stopwatch.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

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
    int input;  ///< -1 for none
};

bool redirect(int stream, const char* path, int flags) {
    const int file = ::open(path, flags, 0666);
    return file == stream || (file >= 0 && ::dup2(file, stream) >= 0 && ::close(file) == 0);
}

/// Once a byte comes from `parent`, turns the child into the program, or else writes errno back. posix_spawn
/// cannot wait so, nor set the folder before glibc 2.29.
[[noreturn]] void become(const Launch& launch, int parent) {
    char go = 0;
    if (::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && TEMP_FAILURE_RETRY(::read(parent, &go, 1)) == 1 &&
        (launch.input < 0 ? redirect(STDIN_FILENO, "/dev/null", O_RDONLY)
                          : ::dup2(launch.input, STDIN_FILENO) == 0) &&
        redirect(STDOUT_FILENO, launch.log, O_WRONLY | O_CREAT | O_TRUNC) &&
        ::dup2(STDOUT_FILENO, STDERR_FILENO) >= 0 && ::chdir(launch.folder) == 0) {
        ::execve(launch.program, launch.words, launch.environment);
    }
    const int error = errno;
    ::send(parent, &error, sizeof error, MSG_NOSIGNAL);
    ::_exit(127);
}

/// A program that leads a process group of its own. It starts only once a guard stands ready to kill that
/// group.
class ChildProgram {
public:
    ChildProgram() = default;
    ChildProgram(const ChildProgram&) = delete;
    ChildProgram& operator=(const ChildProgram&) = delete;
    ~ChildProgram() {
        if (pid_ > 0) stop();
        if (channel_ >= 0) ::close(channel_);
    }

    /// Gives errno if the program cannot be started, and else 0.
    int start(const Launch& launch) {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
        channel_ = ends[0];
        pid_ = ::fork();
        if (pid_ == 0) {
            ::close(channel_);
            become(launch, ends[1]);
        }
        int error = pid_ < 0 ? errno : 0;
        ::close(ends[1]);
        if (error != 0) return error;
        ::setpgid(pid_, pid_);
        guard_.emplace(R"(kill -s KILL -- "-$1")", std::to_string(pid_));
        ::send(channel_, "!", 1, MSG_NOSIGNAL);
        TEMP_FAILURE_RETRY(::recv(channel_, &error, sizeof error, 0));  // exec closes the other end unwritten
        return error;
    }

    /// Leaves the child unreaped, so that its number cannot pass to another process before its group is
    /// killed.
    [[nodiscard]] bool has_ended() const {
        siginfo_t info{};
        const int result = ::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT);
        return result == 0 ? info.si_pid != 0 : errno != EINTR;
    }

    /// Kills what is left of the group, and gives the program's status.
    int stop(rusage* usage = nullptr) {
        ::kill(-pid_, SIGKILL);
        guard_.reset();
        return reap(std::exchange(pid_, 0), usage);
    }

private:
    pid_t pid_ = 0;
    int channel_ = -1;
    std::optional<CleanupGuard> guard_;
};

void start_program(ChildProgram& child, const ProcessRequest& request, int input = -1) {
    const std::optional<fs::path> program = find_program(request.words.at(0), request.folder);
    if (!program) throw std::runtime_error("the program '" + request.words[0] + "' was not found");
    std::vector<std::string> words = request.words;
    std::vector<std::string> environment = environment_with(request.environment);
    const int error =
        child.start({program->c_str(), pointers_to(words).data(), pointers_to(environment).data(),
                     request.folder.c_str(), request.log.c_str(), input});
    if (error == 0) return;
    throw std::runtime_error("'" + request.words[0] + "' cannot be started (" +
                             std::generic_category().message(error) + ")");
}

bool ends_in_time(const ChildProgram& child, std::optional<double> time_limit) {
    const Stopwatch clock;
    while (!child.has_ended()) {
        stop_point();
        if (time_limit && clock.seconds() > *time_limit) return false;
        // Pauses of 1% of the time so far keep the delay short and the waiting cheap.
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::clamp(clock.seconds() / 100, 5e-4, 0.1)));
    }
    return true;
}

ProcessEnd end_of(ChildProgram& child, bool in_time) {
    rusage usage{};
    const int status = child.stop(&usage);
    if (!in_time) return {.kind = ProcessEnd::Kind::timed_out};
    if (WIFSIGNALED(status)) return {.kind = ProcessEnd::Kind::signalled, .code = WTERMSIG(status)};
    double seconds = 0;
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
        seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    return {.kind = ProcessEnd::Kind::exited, .code = WEXITSTATUS(status), .cpu_seconds = seconds};
}

fs::path new_private_folder() {
    std::string name = fs::absolute(fs::temp_directory_path() / "mdcbench-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    return name;
}

}  // namespace

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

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
    ChildProgram child;
    start_program(child, request);
    return end_of(child, ends_in_time(child, request.time_limit));
}

struct Conversation::State {
    State() {
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "making a socket");
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        for (const int end : ends) ::close(end);
    }

    /// Sends or receives all of `bytes`, unless the program ends or the time is up.
    template <typename Byte>
    bool pass(std::span<Byte> bytes, const Stopwatch& clock, double time_limit) const {
        constexpr bool sends = std::is_const_v<Byte>;
        constexpr int pause_ms = 20;
        while (!bytes.empty()) {
            ssize_t count = 0;
            if constexpr (sends) {
                count = ::send(ends[0], bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
            } else {
                count = ::recv(ends[0], bytes.data(), bytes.size(), MSG_DONTWAIT);
            }
            if (count > 0) {
                bytes = bytes.subspan(static_cast<std::size_t>(count));
                continue;
            }
            if (child.has_ended() || clock.seconds() > time_limit) return false;
            stop_point();
            pollfd ready{ends[0], sends ? POLLOUT : POLLIN, 0};
            ::poll(&ready, 1, pause_ms);
        }
        return true;
    }

    /// Ours and the program's. Both stay open here, as its own children may keep the second one open anyway.
    std::array<int, 2> ends{};
    ChildProgram child;
    bool open = true;
};

Conversation::Conversation(const ProcessRequest& request) : state_(std::make_unique<State>()) {
    start_program(state_->child, request, state_->ends[1]);
}

Conversation::~Conversation() = default;

bool Conversation::is_open() const {
    return state_->open && !state_->child.has_ended();
}

std::variant<std::string, ProcessEnd> Conversation::ask(std::string_view message, double time_limit) {
    const Stopwatch clock;
    const auto pass = [&](auto bytes) { return state_->pass(bytes, clock, time_limit); };
    state_->open = false;  // until the whole answer is here
    std::uint64_t length = message.size();
    if (pass(std::as_bytes(std::span(&length, 1))) && pass(std::span(message)) &&
        pass(std::as_writable_bytes(std::span(&length, 1)))) {
        std::string answer(length, '\0');
        state_->open = pass(std::span(answer));
        if (state_->open) return answer;
    }
    return end_of(state_->child, state_->child.has_ended());
}

// A program that is killed at the same time may write one more file, and so defeat the first try.
ScratchFolder::ScratchFolder()
    : path_(new_private_folder()), guard_(R"(rm -rf -- "$1" || rm -rf -- "$1")", path_) {}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace mdcbench
