#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "core/learners/python/python.hpp"
#include "mdcbench/pipeline.hpp"
#include "tools/python/binding/call.hpp"

namespace mdcbench::python {

/// The Python that called the library. It owns no Python object, so any thread may destroy it: each call
/// brings the `Estimators` of _worker.py that has them.
class Interpreter final : public Python {
public:
    /// For the work of `call`: runs `work`, whose questions go to `estimators` on the caller's thread. Calls
    /// from several threads take turns.
    void during(Call& call, pybind11::handle estimators, const std::function<void()>& work);

    [[nodiscard]] PythonMessage ask(const PythonClass& about, PythonMessage question) override;
    void forget(const PythonClass& about, std::size_t number) override;

private:
    std::mutex one_call_;
    Call* call_ = nullptr;
    pybind11::handle estimators_;
    std::mutex mutex_;  // guards what follows
    std::vector<std::size_t> forgotten_;
};

/// Null unless parts of the model live in Python.
[[nodiscard]] std::shared_ptr<Interpreter> interpreter_of(const Pipeline& pipeline);

/// Call::run on a frame, for work that may ask `python` unless that is null.
void run_with(const std::shared_ptr<Interpreter>& python, pybind11::handle estimators, std::size_t threads,
              const std::function<void()>& work);

}  // namespace mdcbench::python
