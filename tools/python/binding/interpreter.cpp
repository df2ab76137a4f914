#include "tools/python/binding/interpreter.hpp"

#include <stdexcept>
#include <utility>

#include "core/learners/python/message.hpp"
#include "core/model/trained_model.hpp"

namespace mdcbench::python {

void Interpreter::during(Call& call, pybind11::handle estimators, const std::function<void()>& work) {
    const std::scoped_lock alone(one_call_);
    call_ = &call;
    const std::unique_ptr<Call*, void (*)(Call**)> until_the_end(&call_, [](Call** own) { *own = nullptr; });
    estimators_ = estimators;
    work();
    // Those of inner folds must not stay with the model.
    if (!forgotten_.empty()) static_cast<void>(ask({}, {{{"task", "forget"}}}));
}

PythonMessage Interpreter::ask(const PythonClass& about, PythonMessage question) {
    if (call_ == nullptr) throw std::logic_error("Python was asked outside a call from it");
    question.head["class"] = about.name;
    {
        const std::scoped_lock lock(mutex_);
        question.head["forget"] = std::exchange(forgotten_, {});
    }
    std::string bytes = question.bytes();
    call_->in_python([&] { bytes = estimators_.attr("reply")(pybind11::bytes(bytes)).cast<std::string>(); });
    return PythonMessage::read(bytes);
}

void Interpreter::forget(const PythonClass& /*about*/, std::size_t number) {
    const std::scoped_lock lock(mutex_);
    forgotten_.push_back(number);
}

std::shared_ptr<Interpreter> interpreter_of(const Pipeline& pipeline) {
    return std::static_pointer_cast<Interpreter>(TrainedModel::of(pipeline).settings.python());
}

void run_with(const std::shared_ptr<Interpreter>& python, pybind11::handle estimators, std::size_t threads,
              const std::function<void()>& work) {
    Call call(Call::Input::frame);
    call.run(threads, [&] { python ? python->during(call, estimators, work) : work(); });
}

}  // namespace mdcbench::python
