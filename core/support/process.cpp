#include "core/support/process.hpp"

#include <poll.h>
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
#include <system_error>
#include <thread>
#include <utility>

#include "core/support/parallel.hpp"
#include "core/support/stopwatch.hpp"

namespace mdcbench {

/// A program that leads a process group of its own. A guard that learns the group's number before the program
/// starts kills the group if this process ends.
class ChildProgram {
public:
    explicit ChildProgram(const ProcessRequest& request, int input = -1)
        : guard_(std::in_place, R"(kill -s KILL -- "-$input")"),
          pid_(start_program(request, {.input = input, .pid_reader = guard_->input()})) {}
    ChildProgram(const ChildProgram&) = delete;
    ChildProgram& operator=(const ChildProgram&) = delete;
    ~ChildProgram() {
        if (pid_ > 0) stop();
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
    std::optional<CleanupGuard> guard_;
    pid_t pid_;
};

struct SocketPair {
    SocketPair() {
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "making a socket");
    }
    SocketPair(const SocketPair&) = delete;
    SocketPair& operator=(const SocketPair&) = delete;
    ~SocketPair() {
        for (const int end : ends) ::close(end);
    }

    std::array<int, 2> ends{};
};

namespace {

namespace fs = std::filesystem;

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

std::string ProcessEnd::describe() const {
    if (kind == Kind::timed_out) return "was stopped at its time limit";
    return (kind == Kind::exited ? "ended with status " : "was killed by signal ") + std::to_string(code);
}

ProcessEnd run_process(const ProcessRequest& request) {
    ChildProgram child(request);
    return end_of(child, ends_in_time(child, request.time_limit));
}

struct Conversation::State {
    explicit State(const ProcessRequest& request) : child(request, sockets.ends[1]) {}

    /// Sends or receives all of `bytes`, unless the program ends or the time is up.
    template <typename Byte>
    bool pass(std::span<Byte> bytes, const Stopwatch& clock, double time_limit) const {
        constexpr bool sends = std::is_const_v<Byte>;
        constexpr int pause_ms = 20;
        while (!bytes.empty()) {
            ssize_t count = 0;
            if constexpr (sends) {
                count = ::send(sockets.ends[0], bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
            } else {
                count = ::recv(sockets.ends[0], bytes.data(), bytes.size(), MSG_DONTWAIT);
            }
            if (count > 0) {
                bytes = bytes.subspan(static_cast<std::size_t>(count));
                continue;
            }
            if (child.has_ended() || clock.seconds() > time_limit) return false;
            stop_point();
            pollfd ready{sockets.ends[0], sends ? POLLOUT : POLLIN, 0};
            ::poll(&ready, 1, pause_ms);
        }
        return true;
    }

    /// Ours and the program's. Both stay open here, as its own children may keep the second one open anyway.
    SocketPair sockets;
    ChildProgram child;
    bool open = true;
};

Conversation::Conversation(const ProcessRequest& request) : state_(std::make_unique<State>(request)) {}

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
