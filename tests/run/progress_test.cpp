#include <gtest/gtest.h>

#include <future>

#include "core/support/parallel.hpp"
#include "experiments/run/runner.hpp"
#include "experiments/suite/config/config.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {
namespace {

/// A method that starts only once `go` is ready.
class HeldBack final : public SuiteMethod {
public:
    HeldBack(std::unique_ptr<const SuiteMethod> method, std::shared_future<void> go)
        : method_(std::move(method)), go_(std::move(go)) {}

    [[nodiscard]] FoldPrediction run(const FoldTask& task, const UnitTools& tools) const override {
        go_.wait_for(std::chrono::minutes(1));  // so that a fault fails the test and does not hang it
        return method_->run(task, tools);
    }
    [[nodiscard]] std::string identity(const std::string& dataset, std::size_t fold) const override {
        return method_->identity(dataset, fold);
    }

private:
    std::unique_ptr<const SuiteMethod> method_;
    std::shared_future<void> go_;
};

TEST(Progress, GuessesTheTimeLeftOnlyOnceTheSlowMethodHasHadItsTurn) {
    const TemporaryFolder folder;
    Plan plan = make_plan(parse_config(R"({"datasets": [{"path": "penguins.csv", "targets": ["sex"]}],
                                           "methods": ["Majority", "BR"], "protocol": {"folds": 2}})",
                                       source_path("data/demo/absent.json")),
                          folder.path());
    std::promise<void> quick_ones_done;
    plan.methods[1] = std::make_unique<HeldBack>(std::move(plan.methods[1]), quick_ones_done.get_future());
    std::vector<bool> guessed;
    const auto on_progress = [&](const Progress& progress) {
        guessed.push_back(progress.seconds_left.has_value());
        if (progress.done == 2) quick_ones_done.set_value();
    };
    with_thread_count(2, [&] { run_units(plan, plan.units, folder.path(), {.on_progress = on_progress}); });
    EXPECT_EQ(guessed, (std::vector<bool>{false, false, false, true, true}));
}

}  // namespace
}  // namespace mdcbench::testing
