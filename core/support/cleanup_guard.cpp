#include "core/support/cleanup_guard.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
#include <system_error>

namespace mdcbench {

struct Watchers {
    Watchers() {
        if (::pipe2(lifeline.data(), O_CLOEXEC) != 0)
            throw std::system_error(errno, std::generic_category(), "making a pipe");
    }

    std::array<int, 2> lifeline{};  ///< a pipe that is never written to
    std::mutex mutex;
    std::set<pid_t> processes;
};

namespace {

Watchers& watchers() {
    static Watchers all;
    return all;
}

}  // namespace

CleanupGuard::CleanupGuard(const std::string& script, const std::string& argument) : all_(watchers()) {
    std::array<std::string, 5> words{"sh", "-c", "trap '' HUP INT TERM; read -r _; " + script,
                                     "mdcbench-guard", argument};
    const std::array<char*, 6> pointers{words[0].data(), words[1].data(), words[2].data(), words[3].data(),
                                        words[4].data()};
    const std::scoped_lock lock(all_.mutex);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, all_.lifeline[0], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // In a group of its own, it survives a signal to the whole of ours.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&watcher_, "/bin/sh", &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "starting /bin/sh");
    all_.processes.insert(watcher_);
}

CleanupGuard::~CleanupGuard() {
    const std::scoped_lock lock(all_.mutex);
    all_.processes.erase(watcher_);
    ::kill(watcher_, SIGKILL);
    reap(watcher_);
}

void clean_up_before_exit() {
    Watchers& all = watchers();
    all.mutex.lock();
    ::close(all.lifeline[1]);
    for (const pid_t watcher : all.processes) reap(watcher);
}

int reap(pid_t child, rusage* usage) noexcept {
    int status = W_EXITCODE(127, 0);  // stays if the child cannot be waited for
    while (::wait4(child, &status, 0, usage) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace mdcbench
