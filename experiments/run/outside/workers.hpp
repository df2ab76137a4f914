#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/learners/python/message.hpp"
#include "experiments/run/outside/watched_code.hpp"

// Python processes that stay alive from unit to unit. Their program is tools/python/mdcbench/_worker.py, and
// their interpreter the one that MDCBENCH_PYTHON names, or python3.

namespace mdcbench {

/// The workers of one class, which all points of its grid share. There is one for each unit that needs one.
class Workers {
public:
    /// `folder` is the config's. Throws InputError if the class cannot be loaded.
    [[nodiscard]] static std::shared_ptr<Workers> of(const WatchedCode& code,
                                                     const std::filesystem::path& folder);
    explicit Workers(const WatchedCode& code);

    /// The version of each package that the class's files import.
    [[nodiscard]] const std::map<std::string, std::string>& packages() const { return packages_; }
    /// Whether the class's `fit` may be given sample_weight.
    [[nodiscard]] bool takes_weights() const { return takes_weights_; }
    /// For output that belongs to no unit.
    [[nodiscard]] std::filesystem::path spare_log() const { return scratch_.path() / "start.log"; }

    /// An idle worker, or a new one.
    [[nodiscard]] std::unique_ptr<Conversation> lend(const WatchedCode& code,
                                                     const std::filesystem::path& log);
    void take_back(std::unique_ptr<Conversation> worker);

private:
    nlohmann::json start(const WatchedCode& code, const std::filesystem::path& log,
                         std::unique_ptr<Conversation>& worker) const;

    ScratchFolder scratch_;
    std::map<std::string, std::string> packages_;
    bool takes_weights_ = false;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Conversation>> idle_;
};

/// A worker for each class that one unit uses. They keep its fitted estimators and serve no other unit, so a
/// crash or a time-out fails this one alone. Several threads may use it, and take turns.
class BorrowedWorkers {
public:
    explicit BorrowedWorkers(std::filesystem::path log) : log_(std::move(log)) {}
    BorrowedWorkers(const BorrowedWorkers&) = delete;
    BorrowedWorkers& operator=(const BorrowedWorkers&) = delete;
    ~BorrowedWorkers();

    /// Throws std::runtime_error if the class raises an exception, its worker ends or its code has changed.
    [[nodiscard]] PythonMessage ask(const std::shared_ptr<Workers>& workers, const WatchedCode& code,
                                    PythonMessage question);
    /// See Python::forget.
    void forget(const std::shared_ptr<Workers>& workers, std::size_t number);

private:
    struct Loan {
        std::unique_ptr<Conversation> worker;
        std::vector<std::size_t> forgotten;
        std::string end = "Python has ended";  ///< what to say once the worker is gone
    };

    std::filesystem::path log_;
    std::mutex mutex_;
    std::map<std::shared_ptr<Workers>, Loan> loans_;
};

}  // namespace mdcbench
