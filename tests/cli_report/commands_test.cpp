#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/support/files.hpp"
#include "experiments/analysis/statistics/score_board.hpp"
#include "experiments/results/result_folder.hpp"
#include "tests/report/example_suite.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

class ReportCommands : public ::testing::Test {
protected:
    [[nodiscard]] Outcome run(const std::vector<std::string>& arguments) const {
        return run_mdcbench(arguments, folder.path());
    }

    [[nodiscard]] json run_json(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return json::parse(outcome.out);
    }

    void expect_refusal(const std::vector<std::string>& arguments, const std::string& message) const {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_MENTIONS(outcome.err, message);
    }

    void copy_in(const fs::path& results, const std::string& name) const {
        fs::copy(results, folder.path() / name, fs::copy_options::recursive);
    }

    TemporaryFolder folder;
};

TEST_F(ReportCommands, CompareReadsEveryLayoutAlike) {
    std::string tall = "Value,Data Set,Method\n";
    std::string per_metric = "dataset,algorithm,val_acc\n";
    std::string wide = ",old,new\n";
    std::string european = "Name;old;new\r\n";
    for (int d = 1; d <= 6; ++d) {
        tall += fmt::format("0.5,s{0},old\n0.6{0},s{0},new\n", d);
        per_metric += fmt::format("s{0},old,0.5\ns{0},new,0.6{0}\n", d);
        wide += fmt::format("s{0},.500±.010,0.6{0}\n", d);
        european += fmt::format("s{0};0,5;0,6{0}\r\n", d);
    }
    for (const std::string& csv : {tall, per_metric, wide, european}) {
        folder.write("s.csv", csv);
        const json test = run_json({"compare", "s.csv", "--control", "NEW"}).at("wilcoxon").at(0);
        EXPECT_EQ(test.at("against"), "old") << csv;
        EXPECT_EQ(test.at("p"), 1.0 / 32) << csv;
        EXPECT_EQ(test.at("verdict"), "win") << csv;
    }
    EXPECT_MENTIONS(run({"compare", "s.csv"}).err, "--lower-is-better");
    EXPECT_EQ(run_json({"compare", "s.csv", "--control", "new", "--lower-is-better"})
                  .at("wilcoxon")
                  .at(0)
                  .at("verdict"),
              "loss");
    ASSERT_EQ(run({"compare", "s.csv", "--out", "out"}).status, 0);
    EXPECT_MENTIONS(read_file(folder.path() / "out/figures/ranks-score.svg"), "new (1.00)");
}

TEST_F(ReportCommands, CompareUsesFoldsAndTheMetricsDirection) {
    // The leads are 0.1, 0.2 and 0.3. C lacks a fold, and no method has the fourth.
    folder.write("s.csv",
                 "dataset,fold,metric,A,B,C\nx,1,hamming_loss,0.1,0.2,0.5\nx,2,hamming_loss,0.1,0.3,NA\n"
                 "x,3,hamming_loss,0.1,0.4,0.5\nx,4,hamming_loss,,,\nx,1,accuracy:y,1,1,1\n");
    const json result = run_json({"compare", "s.csv", "--folds", "3"});
    const double t = 2 / std::sqrt(1.0 / 3 + 0.5);
    EXPECT_NEAR(result.at("t_test").at(0).at("by_dataset").at(0).at("p").get<double>(),
                1 - t / std::sqrt(2 + t * t), 1e-12);
    ASSERT_EQ(result.at("wilcoxon").size(), 2U);
    EXPECT_EQ(result["wilcoxon"][0].at("w_plus"), 1);
    EXPECT_EQ(result["wilcoxon"][0].at("enough_datasets"), false);
    EXPECT_EQ(result["wilcoxon"][1].at("datasets"), 0);
}

TEST_F(ReportCommands, CompareTakesTheDirectionFromTheNameOrAsks) {
    const auto write = [&](const std::string& metric) {
        folder.write("s.csv", "dataset,method," + metric + "\nx,High,0.9\nx,Low,0.1\n");
    };
    for (const char* metric : {"Test RMSE", "brier_score", "error rate (%)", "fit_time", "log-loss"}) {
        write(metric);
        EXPECT_MENTIONS(run({"compare", "s.csv"}).out, "Low has the best");
    }
    for (const char* metric : {"neg_log_loss", "test_score", "precision@5", "Top-1 accuracy"}) {
        write(metric);
        const Outcome outcome = run({"compare", "s.csv"});
        EXPECT_MENTIONS(outcome.out, "High has the best");
        EXPECT_EQ(outcome.err, "");
        expect_refusal({"compare", "s.csv", "--lower-is-better"}, "the other direction");
    }
    for (const char* metric : {"error_reduction", "1-error", "accuracy_loss", "Fehler"}) {
        write(metric);
        expect_refusal({"compare", "s.csv"}, "--higher-is-better");
        EXPECT_MENTIONS(run({"compare", "s.csv", "--higher-is-better"}).out, "High has the best");
        EXPECT_MENTIONS(run({"compare", "s.csv", "--lower-is-better"}).out, "Low has the best");
    }
    folder.write("errors.csv", "dataset,A,B\nx,1,2\n");
    expect_refusal({"compare", "errors.csv"}, "a lower 'errors' is better");
}

TEST_F(ReportCommands, CompareGivesAWarningOnce) {
    folder.write("s.csv", "dataset,A,B\nx,1,2\n");
    const std::string err = run({"compare", "s.csv"}).err;
    EXPECT_MENTIONS(err, "names no metric");
    EXPECT_EQ(err.find("names no metric"), err.rfind("names no metric"));
}

TEST_F(ReportCommands, CompareKnowsANameInAnySpelling) {
    folder.write("s.csv", "dataset,method,f1\nWine,Forest,.9\nwine,Tree,.8\nIris,FOREST,.7\nIris,Tree.,.6\n");
    const json tests = run_json({"compare", "s.csv"}).at("wilcoxon");
    ASSERT_EQ(tests.size(), 1U);
    EXPECT_EQ(tests[0].at("datasets"), 2);
}

TEST_F(ReportCommands, CompareAsksWhatACommaMeansIfThatMatters) {
    folder.write("s.csv", "dataset\tA\tB\nx\t1,234\t987\n");
    expect_refusal({"compare", "s.csv"}, "--decimal");
    EXPECT_MENTIONS(run({"compare", "s.csv", "--decimal", "point"}).out, "A has the best");
}

TEST_F(ReportCommands, CompareSpeaksOnlyOfTheChosenMethods) {
    folder.write("s.csv", "dataset,A,B,Unchosen\nx,0.1,0.2,0.9\n");
    const std::string text = run({"compare", "s.csv", "--against", "B"}).out;
    EXPECT_MENTIONS(text, "B has the best");
    EXPECT_FALSE(has_text(text, "Unchosen"));
}

TEST_F(ReportCommands, CompareTellsTinyScoresApartAndTakesAnyDashAsNoScore) {
    folder.write("s.csv", "dataset,A,B\nx,0.00012,0.00034\ny,—,0.00011\nz,–,-\n");
    EXPECT_MENTIONS(run({"compare", "s.csv"}).out, "B has the best");
}

TEST_F(ReportCommands, CompareRefusesWhatItCannotRead) {
    folder.write("word.csv", "dataset,A,B\nx,1,2\ny,good,3\n");
    expect_refusal({"compare", "word.csv"}, "word.csv:3: 'good' in column 'A'");
    folder.write("twice.csv", "dataset,A,B\nx,1,2\nx,1,3\n");
    expect_refusal({"compare", "twice.csv"}, "twice.csv:3: B on x has a second");
    folder.write("bare.csv", "A,B,C\n0.5,0.6,0.7\n0.4,0.2,0.3\n");
    expect_refusal({"compare", "bare.csv"}, "'A' may hold the names of data sets");
    folder.write("one.csv", "dataset,A\nx,1\n");
    expect_refusal({"compare", "one.csv"}, "fewer than two methods");
    folder.write("good.csv", "dataset,Alpha,Beta\nx,1,2\n");
    expect_refusal({"compare", "good.csv", "--control", "Bet"}, "did you mean 'Beta'?");
    copy_in(source_path("tests/samples/results-v1"), "suite");
    expect_refusal({"compare", "good.csv", "--out", "suite"}, "holds a suite");
}

TEST_F(ReportCommands, ScoreMatchesColumnsByNameAndClassesByValue) {
    folder.write("t.csv",
                 "id,width,kind,grade\n1,5,a,1\n2,5,b,2\n3,5,c,3\n4,5,a,1\n5,5,a,2\n6,5,,2\n7,5,,\n");
    folder.write("p.csv", "id,Grade,kind\n1,1.0,a\n2,2.0,z\n3,1.0,a\n4,1.0,a\n5,2.0,a\n6,2.0,a\n7,2.0,a\n");
    json result = run_json({"score", "t.csv", "p.csv"});
    for (const char* key : {"balanced_accuracy", "class_f1", "worst_balanced_accuracy", "worst_class_recall"})
        EXPECT_EQ(result.erase(key), 1U) << key;
    const auto counts = [](int answers, double error) { return json{{"rows", answers}, {"error", error}}; };
    const json by_answer{{"kind", {{"a", counts(4, 0.25)}, {"z", counts(1, 1)}}},
                         {"grade", {{"1", counts(3, 1.0 / 3)}, {"2", counts(3, 0)}}}};
    EXPECT_EQ(result, (json{{"rows", 6},
                            {"answered", {{"kind", 1}, {"grade", 1}}},
                            {"accuracy_of_answers", {{"kind", 0.6}, {"grade", 5.0 / 6}}},
                            {"by_answer", by_answer},
                            {"dimensions", 2},
                            {"hamming_score", 8.0 / 11},
                            {"exact_match", 4.0 / 6},
                            {"sub_exact_match", 5.0 / 6},
                            {"accuracy", {{"kind", 0.6}, {"grade", 5.0 / 6}}}}));
    EXPECT_MENTIONS(run({"score", "t.csv", "p.csv"}).err, "left out 1 row");
    folder.write("short.csv", "kind,grade\na,1\n");
    expect_refusal({"score", "t.csv", "short.csv"}, "has 1 row, but t.csv has 7");
    expect_refusal({"score", "t.csv", "p.csv", "--targets", "width"}, "p.csv: has no column 'width'");
}

TEST_F(ReportCommands, ScoreReadsLabelsAndProbabilities) {
    folder.write("t.csv", "a,b\n1,0\n0,0\n");
    folder.write("p.csv", "a,b,a=0,a=1,b=0,b=1\n1,0,0.5,0.5,1,0\n1,0,0.25,0.75,1,0\n");
    const json result = run_json({"score", "t.csv", "p.csv"});
    EXPECT_DOUBLE_EQ(result.at("macro_f1").get<double>(), 1.0 / 3);
    EXPECT_EQ(result.at("macro_auc"), 0);
    EXPECT_DOUBLE_EQ(result.at("log_loss").get<double>(), std::log(8) / 4);
    EXPECT_EQ(run_json({"score", "t.csv", "p.csv", "--positive", "0"}).at("micro_f1"), 0.8);
    // Without score columns, b shows one class only, and that is not its positive one.
    EXPECT_EQ(run_json({"score", "t.csv", "t.csv"}).at("macro_f1"), 0.5);
}

TEST_F(ReportCommands, ScoreMeetsTheOutsideCase) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    const json result = run_json(
        {"score", outside_path("cases/metrics_truth.csv"), outside_path("cases/metrics_predicted.csv")});
    EXPECT_EQ(result.at("hamming_score"), 2.0 / 3);
    EXPECT_EQ(result.at("exact_match"), 3.0 / 8);
    EXPECT_EQ(result.at("sub_exact_match"), 17.0 / 24);
    EXPECT_EQ(result.at("accuracy"), (json{{"y1", 15.0 / 24}, {"y2", 16.0 / 24}, {"y3", 17.0 / 24}}));
}

TEST_F(ReportCommands, ReportNamesWhatIsMissingAndVerifyNeedsThePapersCells) {
    copy_in(source_path("tests/samples/results-v1"), "suite");
    const Outcome outcome = run({"report", "suite"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_MENTIONS(outcome.out, "Missing: C on b, fold 3");
    EXPECT_TRUE(fs::exists(folder.path() / "suite/figures/weights-A-a.svg"));
    expect_refusal({"verify", "suite"}, "none of the SFAM paper's");
    expect_refusal({"report", "nowhere"}, "is not a result folder");
    EXPECT_FALSE(fs::exists(folder.path() / "nowhere"));
}

/// The suites in results/.
class CommittedResults : public ReportCommands {
protected:
    void SetUp() override {
        if (!fs::exists(source_path("results"))) GTEST_SKIP() << "this copy has no results folder";
    }

    /// The bytes of each file, by its path from `root`.
    static std::map<fs::path, std::string> files_below(const fs::path& root) {
        std::map<fs::path, std::string> files;
        for (const auto& entry : fs::recursive_directory_iterator(root)) {
            if (entry.is_regular_file())
                files[entry.path().lexically_relative(root)] = read_file(entry.path());
        }
        return files;
    }
};

TEST_F(CommittedResults, ReportsFollowFromTheStoredScores) {
    std::size_t suites = 0;
    for (const auto& entry : fs::directory_iterator(source_path("results"))) {
        if (!fs::exists(entry.path() / "manifest.json")) continue;
        ++suites;
        const fs::path name = entry.path().filename();
        const std::map<fs::path, std::string> committed = files_below(entry.path());
        for (const char* stored : {"manifest.json", "scores.csv", "seeds.csv", "timings.csv", "classes.json",
                                   "figures/data.json"}) {
            if (committed.contains(stored)) write_file(folder.path() / name / stored, committed.at(stored));
        }
        EXPECT_EQ(run({"report", name}).status, 0) << name;
        const std::map<fs::path, std::string> fresh = files_below(folder.path() / name);
        for (const auto& [file, bytes] : committed) {
            // Git keeps only the renderings that the manual shows, but `report` may have left the others
            // here.
            if (file != "tables.txt" && file.extension() != ".svg") continue;
            EXPECT_TRUE(fresh.contains(file) && fresh.at(file) == bytes)
                << name / file << " is stale: run mdcbench report";
        }
    }
    EXPECT_GT(suites, 0U);
}

TEST_F(CommittedResults, ThePaperSuiteVerifiesAndADriftWouldNot) {
    const Outcome outcome = run({"verify", source_path("results/paper")});
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_MENTIONS(outcome.out, "of the 300 means");
    EXPECT_MENTIONS(outcome.out, "of the 27 Wilcoxon verdicts");
    EXPECT_GE(std::stoi(outcome.out.substr(outcome.out.rfind(": ") + 1)), 285);

    const Outcome authors = run({"verify", source_path("results/paper-authors"), "--source", "sfam"});
    EXPECT_EQ(authors.status, 0) << authors.out;
    EXPECT_GE(std::stoi(authors.out.substr(authors.out.rfind(": ") + 1)), 294);

    SuiteResults drifted = read_results(source_path("results/paper"));
    *drifted.units.front().scores.metrics.front() -= 0.5;
    write_results(drifted, folder.path());
    EXPECT_EQ(run({"verify", "."}).status, 1);
}

TEST_F(CommittedResults, TheRecordedAgreementFollowsFromThem) {
    std::vector<std::string> arguments{"verify", "--agreement", "agreement.csv"};
    for (const char* suite :
         {"results/paper", "results/field", "results/field-check", "results/neural-check"})
        arguments.push_back(source_path(suite));
    ASSERT_EQ(run(arguments).status, 0);
    EXPECT_EQ(read_file(folder.path() / "agreement.csv"),
              read_file(source_path("configs/published/agreement.csv")))
        << "it is stale: tools/scripts/regenerate-results writes it";
    const std::string shown = run({"methods", "gMML", "Majority"}).out;
    EXPECT_MENTIONS(shown, " of 30 means within tolerance");
    EXPECT_MENTIONS(shown, "huang2024, rough guide");
    EXPECT_MENTIONS(shown, "no published figure has been compared");
}

TEST_F(CommittedResults, VerifyTakesOneSourceOrAnotherFolder) {
    const std::string paper = source_path("results/paper");
    const Outcome one = run({"verify", paper, "--source", "nguyen2023-lr"});
    EXPECT_EQ(one.status, 0);
    EXPECT_MENTIONS(one.out, "Not checked");
    EXPECT_FALSE(has_text(one.out, "SFAM"));
    expect_refusal({"verify", paper, "--source", "huang"}, "use one of sfam, huang2024");
    expect_refusal({"verify", paper, "--source", "jia2023"}, "has none of jia2023's methods");
    expect_refusal({"verify", paper, paper}, "--against OTHER");
    expect_refusal({"verify", paper, "--against", source_path("tests/samples/results-v1")}, "in common");

    SuiteResults drifted = read_results(paper);
    *drifted.units.front().scores.metrics.front() -= 0.05;
    write_results(drifted, folder.path());
    EXPECT_MENTIONS(run({"verify", ".", "--against", paper}).out, "Passed: 300 of the 300");
    const Outcome strict = run({"verify", ".", "--against", paper, "--tolerance", "0"});
    EXPECT_EQ(strict.status, 1);
    EXPECT_MENTIONS(strict.out, "Failed: 299 of the 300");
}

TEST_F(CommittedResults, SmallSetsRunAgainToTheSameMeans) {
    SKIP_WITHOUT_CATALOG();
    // Another CPU rounds otherwise, which can change a close prediction. One row of Flare1 weighs 0.003.
    constexpr double hamming_tolerance = 0.004;
    constexpr double match_tolerance = 0.01;
    json config = json::parse(read_file(source_path("configs/paper.json")));
    config["datasets"] = {config["datasets"][0], "Enb", "WQplants"};
    folder.write("small.json", config.dump());
    const Outcome outcome = run({"run", "small.json", "--out", "again", "--data-dir", catalog_path()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const ScoreBoard again = score_board(read_results(folder.path() / "again"));
    const ScoreBoard committed = score_board(read_results(source_path("results/paper")));
    ASSERT_EQ(again.methods, committed.methods);
    for (std::size_t i = 0; i < again.metrics.size(); ++i) {
        for (std::size_t d = 0; d < again.datasets.size(); ++d) {
            const std::size_t stored = position_of(again.datasets[d], committed.datasets).value();
            for (const std::size_t m : again.all_methods()) {
                EXPECT_NEAR(again.metrics[i].cells(d, m).mean, committed.metrics.at(i).cells(stored, m).mean,
                            i == 0 ? hamming_tolerance : match_tolerance)
                    << again.methods[m] << " on " << again.datasets[d] << ", " << again.metrics[i].key;
            }
        }
    }
}

}  // namespace
}  // namespace mdcbench::testing
