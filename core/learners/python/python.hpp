#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/support/parameters/python_class.hpp"
#include "mdcbench/method.hpp"

// Estimators that live in Python. The library does not embed an interpreter: a suite brings workers, and the
// Python package brings its own. Either passes messages to `Estimators` in tools/python/mdcbench/_worker.py.

namespace mdcbench {

struct PythonMessage;

/// A way to reach Python. Several threads may use it at once.
class Python {
public:
    virtual ~Python() = default;

    /// Throws std::runtime_error if the class raises an exception.
    [[nodiscard]] virtual PythonMessage ask(const PythonClass& about, PythonMessage question) = 0;
    /// Notes that the fitted estimator with this number is no longer needed.
    virtual void forget(const PythonClass& about, std::size_t number) = 0;
};

/// An estimator's class with its parameters, and the Python that makes it.
struct PythonEstimator {
    PythonClass of;
    std::shared_ptr<Python> python;  ///< null where there is none, and nothing can then be fitted or loaded
    ScoreKind scores = ScoreKind::probability;  ///< none if it has `predict` alone
    bool takes_weights = false;

    /// Asks Python for `scores` and `takes_weights`. Throws InputError if the estimator cannot be made.
    void describe();
};

/// A fitted estimator, which Python keeps for as long as this object lives.
class FittedInPython {
public:
    /// The estimator gets y with one axis if it has one dimension, and its weights as sample_weight.
    FittedInPython(PythonEstimator estimator, const Features& x, const Targets& y, std::uint64_t seed);
    FittedInPython(PythonEstimator estimator, ArchiveReader& archive);
    FittedInPython(const FittedInPython&) = delete;
    FittedInPython& operator=(const FittedInPython&) = delete;
    ~FittedInPython();

    /// A column for each class of each dimension. Without scores, the predicted class has 1.
    [[nodiscard]] Matrix<double> scores(const Features& x, const Shape& shape) const;
    /// Writes its number alone, which serves a pickle of the Python package and no model file.
    void save(ArchiveWriter& archive) const { archive.write_size(number_); }

private:
    PythonEstimator estimator_;
    std::size_t number_ = 0;
};

/// Throws the InputError that says why a model with this class in it cannot be a file.
[[noreturn]] void refuse_model_file(const PythonClass& used);

}  // namespace mdcbench
