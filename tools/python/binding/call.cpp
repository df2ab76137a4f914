#include "tools/python/binding/call.hpp"

#include <pybind11/pybind11.h>

#include <chrono>
#include <exception>
#include <thread>

#include "mdcbench/work.hpp"

namespace mdcbench::python {
namespace {

/// It is no std::exception, which a suite would take for the failure of one unit.
struct Abandoned {};

}  // namespace

void Call::run(std::size_t threads, const std::function<void()>& work) {
    std::exception_ptr thrown;
    std::jthread worker([&](const std::stop_token& stop) {
        try {
            static_cast<void>(run_limited(work, threads, stop));
        } catch (...) {
            thrown = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        done_ = true;
        changed_.notify_one();
    });
    for (bool done = false; !done;) {
        std::packaged_task<bool(bool)> job;
        {
            const pybind11::gil_scoped_release released;
            std::unique_lock lock(mutex_);
            changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return done_ || job_.valid(); });
            job = std::move(job_);
            done = done_;
        }
        // A raised exception stays set until the end, and no Python code runs after it.
        if (job.valid()) job(PyErr_Occurred() == nullptr);
        if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0) worker.request_stop();
    }
    worker.join();
    if (PyErr_Occurred() != nullptr) throw pybind11::error_already_set();
    if (thrown) std::rethrow_exception(thrown);
}

void Call::in_python(const std::function<void()>& job) {
    const std::scoped_lock alone(one_job_);
    std::unique_lock lock(mutex_);
    job_ = std::packaged_task<bool(bool)>([&](bool may_run) {
        try {
            if (may_run) job();
            return may_run;
        } catch (pybind11::error_already_set& raised) {
            raised.restore();
            return false;
        }
    });
    std::future<bool> finished = job_.get_future();
    lock.unlock();
    changed_.notify_one();
    if (!finished.get()) throw Abandoned();
}

}  // namespace mdcbench::python
