#include "experiments/run/interrupt.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

#include "core/support/cleanup_guard.hpp"

namespace mdcbench {
namespace {

// A handler may do little more than post a semaphore, so a waiting thread does the rest.
sem_t interrupt_posted;
std::atomic<int> interrupt_signal = 0;

void post_interrupt(int signal) {
    interrupt_signal = signal;
    ::sem_post(&interrupt_posted);
}

}  // namespace

void stop_on_interrupt(std::function<void()> farewell) {
    ::sem_init(&interrupt_posted, 0, 0);
    std::thread([farewell = std::move(farewell)] {
        while (::sem_wait(&interrupt_posted) != 0) continue;
        const int signal = interrupt_signal;
        std::signal(signal, SIG_DFL);
        clean_up_before_exit();
        farewell();
        std::raise(signal);
    }).detach();
    std::signal(SIGINT, post_interrupt);
    std::signal(SIGTERM, post_interrupt);
    if (std::signal(SIGHUP, post_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

}  // namespace mdcbench
