#include "tools/python/binding/call.hpp"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "core/io/read_keys.hpp"
#include "core/support/parallel.hpp"
#include "mdcbench/work.hpp"

namespace mdcbench::python {
namespace {

/// Ends the work after Python has raised an exception. It is no std::exception, since a suite would take that
/// for the failure of one unit and go on.
struct Abandoned {};

/// Replaces the options for reading a file, in a warning or an error, by what serves for a data frame.
template <typename Message>
Message for_frame(Message message) {
    static const std::map<std::string, std::string> equivalents{{"nominal", R"(the dtype "category")"},
                                                                {"numeric", "a numeric dtype"},
                                                                {"missing", "replace it by NaN or None"},
                                                                {"ignore", "drop it from X"},
                                                                {"text", "the argument text"},
                                                                {"group", "the argument groups"},
                                                                {"time", "the argument times"}};
    for (const OptionHint& option : message.options) {
        if (equivalents.contains(option.key)) message.cure += " (" + equivalents.at(option.key) + ")";
    }
    std::erase_if(message.options, [](const OptionHint& option) {
        return std::ranges::count(read_keys(), option.key, &DatasetKey::name) > 0;
    });
    return message;
}

}  // namespace

void Call::attempt(std::size_t threads, const std::function<void()>& work, const std::stop_token& stop) {
    const bool is_frame = input_ == Input::frame;
    const WarningListener listener(
        [&](const Warning& warning) { warnings_.push_back(is_frame ? for_frame(warning) : warning); });
    try {
        static_cast<void>(run_limited(work, threads, stop));
    } catch (const InputError& error) {
        thrown_ = std::make_exception_ptr(is_frame ? InputError(for_frame(error.details())) : error);
    } catch (...) {
        thrown_ = std::current_exception();
    }
}

void Call::raise_outcome() {
    if (thrown_) std::rethrow_exception(thrown_);
    for (const Warning& warning : warnings_) {
        pybind11::module_::import("mdcbench._common")
            .attr("warn")(worded(warning, OptionStyle::keyword), warning.kind, warning.column, warning.count);
    }
}

void Call::run(std::size_t threads, const std::function<void()>& work) {
    // A limit such as threadpoolctl's is set on the caller's thread, and a new thread does not inherit it.
    if (threads == 0) threads = thread_count();
    std::jthread worker([&](const std::stop_token& stop) {
        attempt(threads, work, stop);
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
    raise_outcome();
}

void Call::run_briefly(const std::function<void()>& work) {
    {
        const pybind11::gil_scoped_release released;
        attempt(1, work, {});
    }
    raise_outcome();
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
