#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <set>

#include "core/numeric/random.hpp"
#include "core/support/files.hpp"
#include "experiments/results/result_folder.hpp"
#include "experiments/results/store/sealed.hpp"
#include "mdcbench/archive.hpp"
#include "tests/cli_run/workspace.hpp"

namespace mdcbench::testing {
namespace {

namespace fs = std::filesystem;

class Resuming : public Workspace {
protected:
    void expect_work(const std::string& counts, const std::vector<std::string>& options = {}) const {
        const Outcome outcome = run("out", options);
        EXPECT_TRUE(ends_with_status(outcome, 0));
        EXPECT_TRUE(mentions(outcome.err, counts));
    }

    [[nodiscard]] std::vector<fs::path> unit_files() const {
        std::vector<fs::path> files;
        std::error_code absent;
        for (const auto& entry : fs::directory_iterator(path("out/units"), absent)) {
            if (entry.path().extension() == ".unit") files.push_back(entry.path());
        }
        return files;
    }

    /// 80 units, and their scores in plain/.
    void run_larger_suite() {
        write_data("more.csv", {.rows = 300, .seed = 3});
        datasets += R"(, {"path": "more.csv", "targets": ["y1", "y2"], "scaling": "dataset"})";
        write_suite(R"("SFAM", "DeV3", "ECC", "KNN")", "");
        ASSERT_TRUE(ends_with_status(run("plain"), 0));
    }
};

TEST_F(Resuming, RunsOnlyWhatIsNewOrChanged) {
    write_suite(R"("BR", "KNN")");
    expect_work("0 reused, 6 to run");
    const std::string timings = text("out/timings.csv");
    expect_work("6 reused, 0 to run");
    EXPECT_EQ(text("out/timings.csv"), timings);
    write_suite(R"("Majority", "BR", {"name": "renamed", "method": "KNN", "k": 8})");
    expect_work("6 reused, 3 to run");
    write_suite(R"("BR", {"method": "KNN", "k": 3})",
                R"(, "protocol": {"folds": 3}, "metrics": ["exact_match"])");
    expect_work("3 reused, 3 to run");
    expect_work("0 reused, 6 to run", {"--fresh"});
    write_suite(R"("BR")", R"(, "protocol": {"folds": 3, "seed": 1})");
    expect_work("0 reused, 3 to run");
    write_suite(R"("BR")", R"(, "protocol": {"folds": 3, "repeats": 2})");
    expect_work("3 reused, 3 to run");
    datasets = R"({"path": "data.csv", "targets": ["y1", "y2"], "scaling": "dataset"})";
    write_suite(R"("BR")");
    expect_work("0 reused, 3 to run");
}

TEST_F(Resuming, FreshTakesTheMethodsToComputeAgain) {
    write_suite(R"("BR", "Majority", {"method": "KNN", "grid": {"k": [1, 3]}})");
    expect_work("0 reused");
    expect_work("9 reused, 3 to run", {"--fresh", "br"});
    expect_work("9 reused, 3 to run", {"--fresh=KNN(k=3)"});
    expect_work("3 reused, 9 to run", {"--fresh", "KNN,BR"});
    expect_work("0 reused", {"--fresh", "--threads", "1"});
    EXPECT_TRUE(mentions(mdcbench({"run", "--out", "out", "--fresh", "BR", "suite.json"}).err, "9 reused"));
    EXPECT_TRUE(mentions(run("out", {"--fresh", "Majorty"}).err, "did you mean 'Majority'?"));
    EXPECT_TRUE(mentions(run("out", {"--fresh", ""}).err, "needs a value"));
}

TEST_F(Resuming, FilesOfPredictionsNeverOutliveTheirScores) {
    write_suite(R"("BR", "KNN")");
    expect_work("0 reused", {"--predictions"});
    folder.write("out/predictions/data/mine.csv", "a,b\n");
    write_data("data.csv", {.rows = 40, .seed = 5});
    write_suite(R"("BR")");
    expect_work("0 reused");
    ASSERT_TRUE(ends_with_status(run("plain", {"--predictions"}), 0));
    EXPECT_EQ(text("out/predictions/data/BR.csv"), text("plain/predictions/data/BR.csv"));
    EXPECT_FALSE(fs::exists(path("out/predictions/data/KNN.csv")));

    write_data("data.csv", {.rows = 50});
    expect_work("0 reused", {"--shard", "1/1"});
    ASSERT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));
    EXPECT_FALSE(fs::exists(path("out/predictions/data/BR.csv")));
    EXPECT_EQ(text("out/predictions/data/mine.csv"), "a,b\n");
}

TEST_F(Resuming, ClearsAwayWhatAKilledWriterLeftAndNothingElse) {
    write_suite(R"("BR")");
    expect_work("0 reused");
    AtomicFile live(path("out/units/live"));
    const pid_t writer = ::fork();
    if (writer == 0) {
        const AtomicFile unit(path("out/units/lost"));
        const AtomicFile scores(path("out/scores.csv"));
        std::raise(SIGKILL);
    }
    reap(writer);
    fs::last_write_time(folder.write("out/units/.1-2-3.tmp", "of another machine"),
                        fs::file_time_type::clock::now() - std::chrono::hours(2));
    const std::set<fs::path> kept{folder.write("out/units/.1-2-4.tmp", "being written there"),
                                  folder.write("out/.notes.tmp", "the user's")};
    const auto temporaries = [&] {
        std::set<fs::path> files;
        for (const auto& entry : fs::recursive_directory_iterator(path("out"))) {
            if (entry.path().extension() == ".tmp") files.insert(entry.path());
        }
        return files;
    };
    ASSERT_EQ(temporaries().size(), 6U);
    expect_work("3 reused");
    live.commit();
    EXPECT_EQ(temporaries(), kept);
}

TEST_F(Resuming, AFolderIsClaimedBeforeTheFirstUnitEnds) {
    write_suite(R"("BR")", R"(, "name": "second")");
    fs::rename(path("suite.json"), path("second.json"));
    folder.write("rival.sh", "\"$1\" run second.json --out out 2> rival.log; kill -KILL $PPID");
    write_suite(R"({"name": "Mine", "command": ["sh", "rival.sh", ")" + program_path().string() + R"("]})",
                R"(, "name": "first")");
    ASSERT_TRUE(ends_with_status(run("out", {"--threads", "1"}), 128 + SIGKILL));
    EXPECT_TRUE(mentions(text("rival.log"), "holds the results of the suite 'first'"));
    EXPECT_TRUE(ends_with_status(mdcbench({"run", "second.json", "--out", "out"}), 2));
}

TEST_F(Resuming, ANewFigureRerunsOnlyTheFoldThatItDraws) {
    write_suite(R"("DeV1")");
    expect_work("0 reused, 3 to run");
    const std::string figure =
        R"(, "protocol": {"folds": 3}, "figures": [{"type": "weights", "method": "DeV1"}])";
    write_suite(R"("DeV1")", figure);
    expect_work("2 reused, 1 to run");
    write_suite(R"("DeV1", {"name": "twin", "method": "DeV1"})", figure);
    expect_work("0 reused", {"--fresh"});
    EXPECT_TRUE(mentions(text("out/figures/data.json"), "knn_count"));
}

TEST_F(Resuming, AnEditThatKeepsTheSizeAndTheTimeIsNoticed) {
    write_suite(R"("KNN")");
    expect_work("0 reused");
    const auto time = fs::last_write_time(path("data.csv"));
    std::string table = text("data.csv");
    table[table.size() - 2] ^= 1;
    fs::last_write_time(folder.write("data.csv", table), time);
    expect_work("0 reused");
}

TEST_F(Resuming, ADamagedUnitIsTheOnlyLoss) {
    write_suite(R"("BR", "KNN")");
    expect_work("0 reused");
    const std::string before = text("out/scores.csv");
    fs::resize_file(unit_files().at(0), 100);
    const Outcome outcome = run();
    EXPECT_TRUE(mentions(outcome.err, "damaged"));
    EXPECT_TRUE(mentions(outcome.err, "5 reused, 1 to run"));
    EXPECT_EQ(text("out/scores.csv"), before);
}

TEST_F(Resuming, AWriteThatFailsLeavesTheOldResultsWhole) {
    write_data("data.csv", {.rows = 900});
    write_suite(R"("BR")");
    expect_work("0 reused");
    const std::string before = text("out/scores.csv");
    write_suite(R"("BR", "KNN")");
    // No file may grow beyond one block, which is as good as a full disk.
    EXPECT_EQ(shell(R"(ulimit -f 1; exec "$0" run suite.json --out out --fresh)").code, 1);
    EXPECT_TRUE(mentions(text("shell.log"), "cannot be written"));
    EXPECT_EQ(text("out/scores.csv"), before);
    expect_work("3 reused, 3 to run");
}

TEST_F(Resuming, KilledAtRandomMomentsItEndsWithTheSameScores) {
    run_larger_suite();
    Random random(1);
    int kills = 0;
    for (double patience = 0.005;; patience *= 1.2) {
        const ProcessEnd end =
            shell(R"(exec "$0" run suite.json --out out)", patience * (1 + random.uniform()));
        if (end.kind != ProcessEnd::Kind::timed_out) {
            ASSERT_TRUE(end.succeeded()) << text("shell.log");
            break;
        }
        ++kills;
    }
    EXPECT_GT(kills, 0);
    EXPECT_EQ(text("out/scores.csv"), text("plain/scores.csv"));
}

TEST_F(Resuming, CtrlCStopsTheRunAndItsProgramsAndKeepsFinishedUnits) {
    folder.write("wait.sh", "echo \"$1\" > task; kill -INT $PPID; sleep 100; touch survived");
    write_suite(R"("BR", {"name": "Slow", "command": ["sh", "wait.sh"]})");
    const Outcome outcome = run("out", {"--threads", "1"});
    EXPECT_TRUE(ends_with_status(outcome, 128 + SIGINT));
    EXPECT_TRUE(mentions(outcome.err, "Stopped."));
    EXPECT_FALSE(fs::exists(path("survived")));
    EXPECT_FALSE(fs::exists(text("task").substr(0, text("task").size() - 1)));
    write_suite(R"("BR")");
    expect_work("1 reused, 2 to run");
}

TEST_F(Resuming, ThreeShardsAtOnceGiveAPlainRunsScores) {
    run_larger_suite();
    ASSERT_TRUE(shell(R"(for i in 1 2 3; do "$0" run suite.json --out out --shard $i/3 & pids="$pids $!"; done
                         for pid in $pids; do wait $pid || exit 1; done)")
                    .succeeded())
        << text("shell.log");
    EXPECT_TRUE(mentions(text("shell.log"), "28 units: 0 reused"));
    EXPECT_TRUE(mentions(text("shell.log"), "24 units: 0 reused"));
    fs::remove(path("data.csv"));
    ASSERT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));
    EXPECT_EQ(text("out/scores.csv"), text("plain/scores.csv"));
}

TEST_F(Resuming, AShardTakesTheNeighboursThatAnotherFoundUnlessTheyAreDamaged) {
    folder.write("suite.json",
                 R"({"datasets": [{"path": "data.csv", "targets": ["y1", "y2"], "scaling": "dataset"}],
                                   "methods": ["KNN"], "protocol": {"folds": 3}})");
    ASSERT_TRUE(ends_with_status(run("plain"), 0));
    ASSERT_TRUE(ends_with_status(run("out", {"--shard", "1/3"}), 0));
    std::vector<fs::path> stored;
    std::ranges::copy_if(fs::directory_iterator(path("out/units")), std::back_inserter(stored),
                         [](const fs::path& file) { return file.extension() == ".neighbours"; });
    ASSERT_EQ(stored.size(), 1U);
    const std::string whole = read_sealed(stored[0], "neighbours").value_or("");
    write_file(stored[0], "damaged");
    ASSERT_TRUE(ends_with_status(run("out", {"--shard", "2/3"}), 0));

    // A search that is said to have taken 1,024 seconds shows in the timings of whoever uses it.
    ArchiveWriter seconds;
    seconds.write_number(1024);
    write_sealed(stored[0], "neighbours", whole.substr(0, whole.size() - sizeof(double)) + seconds.bytes());
    ASSERT_TRUE(ends_with_status(run("out", {"--shard", "3/3"}), 0));
    ASSERT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));
    EXPECT_EQ(text("out/scores.csv"), text("plain/scores.csv"));
    EXPECT_TRUE(mentions(text("out/timings.csv"), ",1024"));
}

TEST_F(Resuming, TheReportNamesWhatAShardLeftOutAndAPlainRunFinishesIt) {
    write_suite(R"("BR")");
    expect_work("2 to run", {"--shard", "1/2"});
    const Outcome report = mdcbench({"report", "out"});
    EXPECT_TRUE(ends_with_status(report, 1));
    EXPECT_TRUE(mentions(report.out + report.err, "missing"));
    EXPECT_TRUE(std::isnan(scores("BR")[1]));

    write_suite(R"("BR", "KNN")");
    expect_work("2 reused, 4 to run");
    const std::string whole = text("out/scores.csv");
    EXPECT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));
    EXPECT_EQ(text("out/scores.csv"), whole);
}

TEST_F(Resuming, NeverReplacesResultsThatAreNotItsOwn) {
    write_suite(R"("BR")", R"(, "name": "first")");
    ASSERT_TRUE(ends_with_status(run("finished"), 0));
    ASSERT_TRUE(ends_with_status(run("sharded", {"--shard", "1/2"}), 0));
    write_file(path("foreign/scores.csv"), "mine");
    const std::string before = text("finished/scores.csv");
    write_suite(R"("KNN")", R"(, "name": "second")");
    for (const std::string out : {"finished", "sharded", "foreign", "data.csv"}) {
        EXPECT_TRUE(ends_with_status(run(out, {"--fresh"}), 2)) << out;
    }
    EXPECT_EQ(text("finished/scores.csv"), before);
    EXPECT_EQ(text("foreign/scores.csv"), "mine");
}

TEST_F(Resuming, UnitsOfFormatOneStillJoin) {
    fs::copy(source_path("tests/samples/shards_v1"), folder.path(),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    ASSERT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));
    EXPECT_EQ(text("out/scores.csv"), text("expected_scores.csv"));
    EXPECT_TRUE(mentions(text("out/figures/data.json"), "knn_count"));
    EXPECT_TRUE(ends_with_status(run(), 0));
}

TEST_F(Resuming, StoredWarningsJoinAsValuesWhetherTheyWereSentencesOrNot) {
    for (const auto& [sample, kind] :
         {std::pair{"shards_v1_warnings", "unclassified"}, {"shards_v2", "blank_rows_unused"}}) {
        fs::copy(source_path("tests/samples") / sample, path(sample), fs::copy_options::recursive);
        ASSERT_TRUE(ends_with_status(mdcbench({"report", path(sample) / "out"}), 0));
        EXPECT_EQ(read_file(path(sample) / "out/scores.csv"),
                  read_file(path(sample) / "expected_scores.csv"));
        const Warning warning = read_results(path(sample) / "out").units.at(0).warnings.at(0);
        EXPECT_EQ(warning.kind, kind);
        EXPECT_TRUE(mentions(warning.text, "the 2 of 24 with a blank target cell"));
    }
}

}  // namespace
}  // namespace mdcbench::testing
