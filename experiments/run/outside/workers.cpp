#include "experiments/run/outside/workers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/support/embedded.hpp"
#include "core/support/files.hpp"
#include "core/support/json.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::string interpreter() {
    const char* named = std::getenv("MDCBENCH_PYTHON");
    if (named == nullptr || *named == '\0') return "python3";
    return std::strchr(named, '/') != nullptr ? fs::absolute(named).string() : named;
}

/// Throws std::runtime_error if the class raises an exception or the worker ends.
PythonMessage converse(const WatchedCode& code, Conversation& worker, PythonMessage question,
                       const fs::path& log, double time_limit) {
    question.head["class"] = code.program().python;
    question.head["log"] = fs::absolute(log).string();
    const auto reply = worker.ask(question.bytes(), time_limit);
    if (const auto* end = std::get_if<ProcessEnd>(&reply)) {
        // After a signal, the log ends with Python's list of modules, and not with a cause.
        const bool signalled = end->kind == ProcessEnd::Kind::signalled;
        throw std::runtime_error("Python " + (signalled ? end->describe() : code.failure(*end, log)));
    }
    return PythonMessage::read(std::get<std::string>(reply));
}

}  // namespace

std::shared_ptr<Workers> Workers::of(const WatchedCode& code, const fs::path& folder) {
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<Workers>> all;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<Workers>& known =
        all[one_line_json(json{fs::absolute(folder / ".").string(), code.program().python, code.files()})];
    std::shared_ptr<Workers> workers = known.lock();
    if (!workers) known = workers = std::make_shared<Workers>(code);
    return workers;
}

Workers::Workers(const WatchedCode& code) {
    for (const std::string file : {"_worker.py", "_neural.py"}) {
        write_file(scratch_.path() / file, embedded_file("tools/python/mdcbench/" + file),
                   Durability::cached);
    }
    try {
        const json loaded = start(code, spare_log(), idle_.emplace_back());
        packages_ = loaded.at("packages");
        takes_weights_ = loaded.at("takes_weights");
    } catch (const std::runtime_error& error) {
        const std::string& name = code.program().python;
        throw InputError(
            {.cause =
                 fmt::format("{} cannot be loaded: {}", name.starts_with("._") ? "it" : name, error.what()),
             .cure = "mend that, or name another Python than " + interpreter() + " in MDCBENCH_PYTHON"});
    }
}

/// The worker imports the class outside any unit's time limit. Returns what it says of the class.
json Workers::start(const WatchedCode& code, const fs::path& log,
                    std::unique_ptr<Conversation>& worker) const {
    worker = std::make_unique<Conversation>(
        code.request({interpreter(), scratch_.path() / "_worker.py"}, fs::absolute(spare_log())));
    const double patience = std::max(OutsideProgram().time_limit, code.program().time_limit);
    return converse(code, *worker, {{{"task", "load"}, {"imports", code.imports()}}}, log, patience).head;
}

std::unique_ptr<Conversation> Workers::lend(const WatchedCode& code, const fs::path& log) {
    std::unique_ptr<Conversation> worker;
    {
        const std::scoped_lock lock(mutex_);
        std::erase_if(idle_, [](const auto& one) { return !one->is_open(); });
        if (!idle_.empty()) {
            worker = std::move(idle_.back());
            idle_.pop_back();
        }
    }
    if (!worker) start(code, log, worker);
    return worker;
}

void Workers::take_back(std::unique_ptr<Conversation> worker) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(worker));
}

BorrowedWorkers::~BorrowedWorkers() {
    for (auto& [workers, loan] : loans_) {
        if (loan.worker && loan.worker->is_open()) workers->take_back(std::move(loan.worker));
    }
}

PythonMessage BorrowedWorkers::ask(const std::shared_ptr<Workers>& workers, const WatchedCode& code,
                                   PythonMessage question) {
    const std::scoped_lock lock(mutex_);
    Loan& loan = loans_[workers];
    if (loan.worker && !loan.worker->is_open()) throw std::runtime_error(loan.end);
    question.head["forget"] = std::exchange(loan.forgotten, {});
    if (!loan.worker) {
        fs::create_directories(log_.parent_path());
        loan.worker = workers->lend(code, log_);
        question.head["forget"] = "all";
    }
    try {
        PythonMessage answer =
            converse(code, *loan.worker, std::move(question), log_, code.program().time_limit);
        code.require_unchanged();
        return answer;
    } catch (const std::runtime_error& error) {
        if (!loan.worker->is_open()) loan.end = error.what();
        throw;
    }
}

void BorrowedWorkers::forget(const std::shared_ptr<Workers>& workers, std::size_t number) {
    const std::scoped_lock lock(mutex_);
    loans_[workers].forgotten.push_back(number);
}

}  // namespace mdcbench
