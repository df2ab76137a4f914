#include <cmath>

#include "core/support/files.hpp"
#include "experiments/results/result_folder.hpp"
#include "tests/cli_run/workspace.hpp"

namespace mdcbench::testing {
namespace {

/// 1-NN on the files of a task's folder.
constexpr std::string_view nearest_script = R"(cd "$1" && awk -F, '
    FILENAME == "train_x.csv" { for (j = 1; j <= NF; j++) x[FNR, j] = $j; n = FNR; next }
    FILENAME == "train_y.csv" { y[FNR] = $0; next }
    { best = 0
      for (i = 1; i <= n; i++) {
          d = 0; for (j = 1; j <= NF; j++) d += (x[i, j] - $j) ^ 2
          if (!best || d < least) { best = i; least = d }
      }
      print y[best] }' train_x.csv train_y.csv test_x.csv > predictions.csv
)";

constexpr std::string_view zeros_script = R"(awk '{ print "0,0" }' "$1/test_x.csv" > "$1/predictions.csv"
)";

class OutsideMethod : public Workspace {
protected:
    void write_script(std::string_view script, const std::string& keys = {}) const {
        folder.write("mine.sh", script);
        write_suite(R"({"method": "KNN", "k": 1}, {"name": "Mine", "command": ["sh", "mine.sh"])" + keys +
                    "}");
    }
};

TEST_F(OutsideMethod, GetsTheSameFoldsAsABuiltInOneAndNoTestLabels) {
    write_script("ls \"$1\"\n" + std::string(nearest_script));
    ASSERT_TRUE(ends_with_status(run(), 0));
    EXPECT_EQ(scores("Mine"), scores("KNN"));
    EXPECT_EQ(text("out/logs/data/Mine/fold_2.log"), "task.json\ntest_x.csv\ntrain_x.csv\ntrain_y.csv\n");
}

TEST_F(OutsideMethod, ItsWordsReachItUntouchedByAShell) {
    folder.write("mine.sh", "echo \"$1\"; set -- \"${2#--task=}\"\n" + std::string(zeros_script));
    write_suite(R"x({"name": "Mine", "command": ["sh", "mine.sh", "$(date); * 'x'", "--task={folder}"]})x");
    ASSERT_TRUE(ends_with_status(run(), 0));
    EXPECT_EQ(text("out/logs/data/Mine/fold_1.log"), "$(date); * 'x'\n");
}

TEST_F(OutsideMethod, RunsAgainWhenItsCodeChangesAndNeverForAReport) {
    folder.write("helper.txt", "1");
    const std::string script = "echo >> calls\n" + std::string(zeros_script);
    write_script(script, R"(, "files": ["helper.txt"])");
    ASSERT_TRUE(ends_with_status(run(), 0));
    EXPECT_TRUE(mentions(run().err, "6 reused"));
    folder.write("mine.sh", script + "# edited");
    EXPECT_TRUE(mentions(run().err, "3 reused, 3 to run"));
    folder.write("helper.txt", "2");
    EXPECT_TRUE(mentions(run("out", {"--shard", "1/3"}).err, "1 reused, 1 to run"));
    static_cast<void>(mdcbench({"report", "out"}));
    static_cast<void>(mdcbench({"verify", "out"}));
    EXPECT_EQ(text("calls").size(), 7U);
}

TEST_F(OutsideMethod, GetsItsParametersAsTheyAreWritten) {
    const std::string script = "tr -d ' \\n' < \"$1/task.json\"\n" + std::string(zeros_script);
    const std::string written =
        R"({"share":1.0,"count":1,"seed":9007199254740993,"none":null,"hidden":[128,64.0,[]],)"
        R"("steps":{"z":{"on":true},"a":["x"]},"word":"auto"})";
    write_script(script, R"(, "parameters": )" + written);
    ASSERT_TRUE(ends_with_status(run(), 0));
    EXPECT_TRUE(mentions(text("out/logs/data/Mine/fold_1.log"), R"("parameters":)" + written));
    EXPECT_TRUE(mentions(text("out/manifest.json"), R"("share": 1.0)"));
    EXPECT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));
    // A bundle runs the config that the manifest records.
    const std::string recorded = read_manifest(text("out/manifest.json"), "manifest.json").config;
    EXPECT_TRUE(mentions(recorded, R"("parameters":)" + written));

    // Each is another value to the program, so none may take another's stored units.
    for (const std::string value : {"1", "1.0", R"("1")", "[1]", "null", R"("null")"}) {
        write_script(script, R"(, "parameters": {"p": )" + value + "}");
        EXPECT_TRUE(mentions(run().err, "3 reused, 3 to run")) << value;
    }
}

TEST_F(OutsideMethod, AGridOrTuningHandsOverAnyJson) {
    const std::string script =
        "tr -d ' \\n' < \"$1/task.json\" | grep -o '\"p\":[^}]*' >> got\n" + std::string(zeros_script);
    const std::string grid = R"(, "grid": {"p": [1, 1.0, 2.0, null, [8, 4]]})";
    write_script(script, grid);
    ASSERT_TRUE(ends_with_status(run("out", {"--threads", "1"}), 0));
    EXPECT_TRUE(mentions(text("got"), "\"p\":1\n\"p\":1.0\n\"p\":2.0\n\"p\":null\n\"p\":[8,4]\n"));
    for (const std::string value : {"1", "1.0", "2", "null", "[8,4]"})
        EXPECT_EQ(scores("Mine(p=" + value + ")").size(), 3U);
    write_script(script, grid + R"(, "tune": {"folds": 2})");
    EXPECT_TRUE(ends_with_status(run(), 0));
    write_script(script, R"(, "grid": {"p": [1.0, 1e0]})");
    EXPECT_TRUE(mentions(run().err, "lists a value twice"));
}

TEST_F(OutsideMethod, AnEditedModuleGivesNewScores) {
    folder.write("code/mine.py", R"(import sys, helper
rows = len(open(sys.argv[1] + "/test_x.csv").readlines())
open(sys.argv[1] + "/predictions.csv", "w").write(f"{helper.CLASS},{helper.CLASS}\n" * rows)
)");
    write_suite(R"({"name": "Mine", "command": ["/usr/bin/python3", "code/mine.py"]})");
    folder.write("code/helper.py", "CLASS = 0");
    ASSERT_TRUE(ends_with_status(run(), 0));
    const std::vector<double> before = scores("Mine");
    EXPECT_TRUE(mentions(run().err, "3 reused"));
    folder.write("code/helper.py", "CLASS = 1");
    EXPECT_TRUE(mentions(run().err, "0 reused"));
    EXPECT_NE(scores("Mine"), before);
}

TEST_F(OutsideMethod, EndsWithARunThatIsKilledAndLeavesNoFolder) {
    // cat ends only when the program and its child, which hold the pipe open, have ended.
    folder.write("mine.sh", "exec 3> pipe; sleep 100 & echo \"$1\" > task; kill -KILL $PPID; wait");
    write_suite(R"({"name": "Mine", "command": ["sh", "mine.sh"]})");
    EXPECT_TRUE(shell(R"sh(mkfifo pipe; "$0" run suite.json --threads 1 & cat pipe
                           while test -e "$(cat task)"; do sleep 0.01; done)sh",
                      60)
                    .succeeded());
    EXPECT_TRUE(mentions(text("task"), "mdcbench-"));
}

TEST_F(OutsideMethod, AFailedUnitIsNamedSparesTheOthersAndIsNeverReused) {
    write_script(
        "grep -q '\"fold\": 2' \"$1/task.json\" && test ! -e mended && echo 'no luck' >&2 && exit 3\n" +
        std::string(zeros_script));
    const Outcome outcome = run();
    EXPECT_TRUE(ends_with_status(outcome, 1));
    EXPECT_TRUE(mentions(outcome.err, "Mine on data, fold 2: the program ended with status 3: no luck"));
    EXPECT_TRUE(mentions(outcome.out, "failed"));
    EXPECT_TRUE(std::isnan(scores("Mine")[1]));
    EXPECT_FALSE(std::isnan(scores("Mine")[0] + scores("Mine")[2] + mean_score("KNN")));
    folder.write("mended", "");
    const Outcome again = run();
    EXPECT_TRUE(ends_with_status(again, 0));
    EXPECT_TRUE(mentions(again.err, "5 reused, 1 to run"));
}

TEST_F(OutsideMethod, EachKindOfWrongAnswerFailsWithItsCause) {
    const auto each_row = [](const std::string& line) {
        return "awk '{ print \"" + line + R"(" }' "$1/test_x.csv" > "$1/predictions.csv")";
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"true", "predictions.csv: is missing"},
        {R"(echo 0,0 > "$1/predictions.csv")", "the number of rows is 1; write 20 rows of 2 numbers"},
        {each_row("0"), "predictions.csv:1: the row's length is 1"},
        {each_row("0,2"), "2 is not a class of target 2; write a number from 0 to 1"},
        {each_row("-1,0"), "-1 is not a class"},
        {each_row("0.5,0"), "0.5 is not a class"},
        {each_row("nan,0"), "'nan' is not a number"},
        {"kill -KILL $$", "killed by signal 9"},
        {"touch -d 2001-01-01 mine.sh\n" + std::string(zeros_script), "changed during the run"}};
    for (const auto& [script, cause] : cases) {
        write_script(script);
        const Outcome outcome = run();
        EXPECT_TRUE(ends_with_status(outcome, 1));
        EXPECT_TRUE(mentions(outcome.err, cause));
    }
    write_script(each_row("1.000e+00 0.0\\r"));
    EXPECT_TRUE(ends_with_status(run(), 0));
    write_script("sleep 100", R"(, "time_limit": 0.05)");
    EXPECT_TRUE(mentions(run().err, "was stopped at its time limit"));
}

TEST_F(OutsideMethod, AProgramThatCannotStartFailsWithTheReason) {
    std::filesystem::permissions(folder.write("mine", "#!/no/such/interpreter\n"),
                                 std::filesystem::perms::owner_all);
    write_suite(R"({"name": "Mine", "command": ["./mine"]})");
    EXPECT_TRUE(mentions(run().err, "'./mine' cannot be started (No such file or directory)"));
}

TEST_F(OutsideMethod, ItsScoresFeedTheMetricsThatNeedThem) {
    const auto with_scores = [&](const std::string& row) {
        folder.write("mine.sh", std::string(zeros_script) + "awk '{ print \"" + row +
                                    R"(" }' "$1/test_x.csv" > "$1/class_scores.csv")");
        return run();
    };
    write_data("data.csv", {.rows = 30, .class_counts = {2, 2}});
    write_suite(R"({"name": "Mine", "command": ["sh", "mine.sh"], "scores": "probability"})",
                R"(, "metrics": ["log_loss"], "protocol": {"folds": 2})");
    ASSERT_TRUE(ends_with_status(with_scores("0.5,0.5,0.5,0.5"), 0));
    EXPECT_NEAR(mean_score("Mine", "log_loss"), std::log(2.0), 1e-12);
    EXPECT_TRUE(mentions(with_scores("0.5,0.5,0.5,0.9").err, "the scores of target 2 are not shares"));
}

TEST_F(OutsideMethod, PredictionsForExportedFoldsComeBackAsAMethod) {
    folder.write("mine.sh", nearest_script);
    ASSERT_TRUE(shell(R"(set -e; "$0" data export data.csv --targets y1,y2 --folds 3 --out away
                         for fold in away/data/fold_*; do sh mine.sh $fold; done
                         cp -r away truth; for fold in truth/data/fold_*; do cp $fold/test_y.csv $fold/predictions.csv; done)")
                    .succeeded())
        << text("shell.log");
    const std::string methods = R"({"method": "KNN", "k": 1}, {"name": "Theirs", "predictions": "away"},
                                   {"name": "Truth", "predictions": "truth"})";
    write_suite(methods);
    ASSERT_TRUE(ends_with_status(run(), 0));
    EXPECT_EQ(scores("Theirs"), scores("KNN"));
    EXPECT_EQ(mean_score("Truth"), 1);

    std::filesystem::remove(path("away/data/fold_3/predictions.csv"));
    EXPECT_TRUE(mentions(run().err, "Theirs on data, fold 3: away/data/fold_3/predictions.csv: is missing"));
    folder.write("away/data/fold_1/task.json", "{");
    EXPECT_TRUE(mentions(run().err, "Theirs on data, fold 1: away/data/fold_1/task.json"));
    write_suite(methods, R"(, "protocol": {"folds": 3, "seed": 1})");
    EXPECT_TRUE(mentions(run().err, "was exported from other data or with other folds"));
    EXPECT_TRUE(ends_with_status(mdcbench({"data", "export", "data.csv", "--targets", "y1,y2", "--folds", "3",
                                           "--seed", "1", "--out", "away"}),
                                 2));
}

TEST_F(OutsideMethod, MatrixMarketHoldsTheSameNumbersAsCsv) {
    write_data("data.csv", {.rows = 12, .numeric = 1, .binary = 6, .density = 0.2});
    folder.write("check.py",
                 "import numpy, scipy.io\n"
                 "dense = numpy.loadtxt('csv/data/fold_1/train_x.csv', delimiter=',')\n"
                 "sparse = scipy.io.mmread('mtx/data/fold_1/train_x.mtx')\n"
                 "assert dense.any() and numpy.array_equal(dense, sparse.toarray())\n");
    EXPECT_TRUE(
        shell(
            R"(set -e; for f in csv mtx; do "$0" data export data.csv --targets y1,y2 --folds 2 --format $f --out $f; done
                         /usr/bin/python3 check.py)")
            .succeeded())
        << text("shell.log");
}

TEST_F(OutsideMethod, TheScikitLearnExampleLearns) {
    write_data("data.csv", {.rows = 200, .noise = 0.05});
    write_suite(
        R"("Majority", {"name": "Forest", "parameters": {"n_estimators": 20}, "command": ["/usr/bin/python3", ")" +
            source_path("examples/python/forest.py").string() + R"("]})",
        R"(, "protocol": {"folds": 2})");
    ASSERT_TRUE(ends_with_status(run(), 0));
    EXPECT_GT(mean_score("Forest"), mean_score("Majority") + 0.1);
}

TEST_F(OutsideMethod, TheSchemaAcceptsTheShippedConfigsAndNoticesMistakes) {
    folder.write("check.py", R"(import json, pathlib, sys, jsonschema
schema = json.load(open("schema.json"))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
root = pathlib.Path(sys.argv[1])
for path in [*root.glob("configs/*.json"), root / "examples/python/suite.json"]:
    if path.name not in ("catalog.json", "config.schema.json"):
        validator.validate(json.loads(path.read_text()))
for method, valid in [({"name": "KNN", "k": 2}, True), ("SFMA", False), ({"method": "KNN", "k": 0}, False),
                      ({"method": "BR", "k": 2}, False), ({"command": ["x"]}, False)]:
    assert validator.is_valid({"datasets": ["Enb"], "methods": [method]}) == valid, method
)");
    write_file(path("schema.json"), mdcbench({"schema"}).out);
    EXPECT_TRUE(run_process({.words = {"/usr/bin/python3", "check.py", source_path(".").string()},
                             .folder = folder.path(),
                             .log = path("log")})
                    .succeeded())
        << text("log");
}

}  // namespace
}  // namespace mdcbench::testing
