#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <array>
#include <filesystem>

#include "core/io/csv/csv_read.hpp"
#include "core/io/csv/csv_write.hpp"
#include "core/support/files.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

/// `size` decides `price` and `colour` decides `shade`; `noise` decides nothing.
std::string shop_table(std::size_t rows) {
    std::string text = "id,size,noise,colour,price,shade\n";
    for (std::size_t i = 0; i < rows; ++i) {
        text += fmt::format("item-{},{},{},{},{},{}\n", i, i % 3 * 10 + i % 5, i * 7 % 11,
                            i % 2 == 0 ? "red" : "blue", std::array{"low", "fair", "high"}[i % 3],
                            i % 2 == 0 ? "warm" : "cold");
    }
    return text;
}

class ModelCommands : public ::testing::Test {
protected:
    void SetUp() override { folder.write("shop.csv", shop_table(90)); }

    [[nodiscard]] Outcome run(const std::vector<std::string>& words) const {
        return run_mdcbench(words, folder.path());
    }
    [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder.path() / name); }

    [[nodiscard]] Outcome try_training(std::vector<std::string> options) const {
        // Unless it is listed, `colour` is left out as a copy of `shade`.
        options.insert(options.begin(), {"train", "shop.csv", "--targets", "price,shade", "--nominal",
                                         "colour", "--out", "m"});
        return run(options);
    }

    void train(const std::vector<std::string>& options = {"--method", "BR"}) const {
        const Outcome outcome = try_training(options);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    static void expect_refusal(const Outcome& outcome, const std::string& message, int status = 2) {
        EXPECT_EQ(outcome.status, status) << message;
        EXPECT_NE(outcome.err.find(message), std::string::npos) << outcome.err;
    }

    TemporaryFolder folder;
};

TEST_F(ModelCommands, PredictMatchesColumnsByNameAndNeedsNoTargets) {
    train();
    folder.write("new.csv", "colour,ref,noise,size\nblue,007,3,24\nred,008,3,0\n");
    const Outcome outcome = run({"predict", "m", "new.csv", "--id", "ref"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "ref,price,shade\n007,high,cold\n008,low,warm\n");
    EXPECT_EQ(run({"predict", "m", "new.csv", "--id", "2"}).out, outcome.out);
}

TEST_F(ModelCommands, PredictWarnsOfUnseenCategoriesAndRefusesAbsentColumns) {
    train();
    folder.write("new.csv", "size,noise,colour\n24,3,green\n");
    const Outcome outcome = run({"predict", "m", "new.csv"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(outcome.out.starts_with("price,shade\nhigh,")) << outcome.out;
    EXPECT_NE(outcome.err.find("warning: "), std::string::npos);

    folder.write("new.csv", "size,colour\n24,red\n");
    const Outcome refused = run({"predict", "m", "new.csv"});
    expect_refusal(refused, "noise");
    EXPECT_EQ(refused.out, "");
    expect_refusal(run({"predict", "m", "shop.csv", "--id", "price"}), "not a target");
}

TEST_F(ModelCommands, PredictKeepsTheOrderOfAFileOfManyChunks) {
    train();
    constexpr std::size_t rows = 20'001;
    folder.write("big.csv", shop_table(rows));
    ASSERT_EQ(run({"predict", "m", "big.csv", "--id", "id", "--out", "p.csv"}).status, 0);
    const CsvFile predicted = read_csv(folder.path() / "p.csv");
    const CsvFile truth = read_csv(folder.path() / "big.csv");
    ASSERT_EQ(predicted.rows.size(), rows);
    for (std::size_t i = 0; i < rows; ++i) {
        ASSERT_EQ(predicted.rows[i].cells[0], truth.rows[i].cells[0]);
        ASSERT_EQ(predicted.rows[i].cells[2], truth.rows[i].cells[5]);
    }
}

TEST_F(ModelCommands, TrainsOnASetOfTheCatalog) {
    expect_refusal(run({"train", "Enb", "--data-dir", "none", "--out", "m"}), "data fetch Enb");
    SKIP_WITHOUT_CATALOG();
    const Outcome outcome = run({"train", "Edm", "--data-dir", catalog_path(), "--out", "m"});
    EXPECT_NE(outcome.err.find("Auto, trained on 154 rows"), std::string::npos) << outcome.err;
}

TEST_F(ModelCommands, TheDefaultMethodGivesProbabilities) {
    train({});
    const Outcome outcome = run({"predict", "m", "shop.csv", "--scores"});
    EXPECT_NE(outcome.err.find("are probabilities"), std::string::npos) << outcome.err;
    EXPECT_TRUE(
        outcome.out.starts_with("price,shade,price=fair,price=high,price=low,shade=cold,shade=warm\n"));
    const CsvFile predicted = parse_csv(outcome.out, "output");
    ASSERT_EQ(predicted.rows.size(), 90U);
    for (const CsvRow& row : predicted.rows) {
        const auto score = [&](std::size_t column) { return std::stod(row.cells[column]); };
        EXPECT_NEAR(score(2) + score(3) + score(4), 1, 1e-9);
        EXPECT_NEAR(score(5) + score(6), 1, 1e-9);
        EXPECT_EQ(row.cells[1], score(5) > score(6) ? "cold" : "warm");
    }
    EXPECT_TRUE(run({"explain", "m"}).out.starts_with("Auto on shop"));
}

TEST_F(ModelCommands, TheFileDependsOnTheSeedButNotOnTheThreads) {
    train({"--threads", "1"});
    const std::string first = read("m");
    train({"--threads", "3"});
    EXPECT_TRUE(read("m") == first);
    const std::string scores = run({"predict", "m", "shop.csv", "--scores"}).out;
    train({"--seed", "1"});
    EXPECT_TRUE(run({"predict", "m", "shop.csv", "--scores"}).out != scores);
}

TEST_F(ModelCommands, ParametersAreCheckedAndRecorded) {
    expect_refusal(try_training({"--method", "SFMA"}), "SFAM");
    expect_refusal(try_training({"--method", "sfam", "--set", "lamda=2"}), "'lambda'");
    expect_refusal(try_training({"--method", "sfam", "--set", "k=0"}), "--set k");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "m"));
    train({"--method", "sfam", "--set", "lambda=1e9", "--set", "k=3"});
    const std::string text = run({"explain", "m"}).out;
    EXPECT_NE(text.find("k=3"), std::string::npos) << text;
    EXPECT_NE(text.find("No augmented feature was selected."), std::string::npos) << text;
}

TEST_F(ModelCommands, MarksOfMissingCellsCarryOverToPredict) {
    folder.write("shop.csv", shop_table(90) + "item-x,unknown,1,red,low,warm\n");
    train({"--method", "BR", "--missing", "unknown"});
    EXPECT_EQ(run({"predict", "m", "shop.csv"}).status, 0);
}

TEST_F(ModelCommands, ExplainFindsThePlantedFeatures) {
    train();
    const std::string text = run({"explain", "m", "--top", "1"}).out;
    const std::size_t shade = text.find("features for shade");
    ASSERT_NE(shade, std::string::npos) << text;
    EXPECT_LT(text.find("size", text.find("features for price")), shade) << text;
    EXPECT_NE(text.find("colour=", shade), std::string::npos) << text;
    EXPECT_EQ(text.find("noise"), std::string::npos) << text;
}

TEST_F(ModelCommands, ExplainNamesTheSourcesOfAugmentedFeaturesAndDrawsHeatMaps) {
    train({"--method", "SFAM"});
    const Outcome outcome = run({"explain", "m", "--out", "page"});
    EXPECT_NE(outcome.out.find(" from shade.", outcome.out.find("augmented features for shade")),
              std::string::npos)
        << outcome.out;
    EXPECT_NE(read("page/weights.svg").find("<svg"), std::string::npos);
    EXPECT_NE(read("page/explanation.html").find("<svg"), std::string::npos);

    train({"--method", "SLEF_ML"});
    ASSERT_EQ(run({"explain", "m", "--out", "labels"}).status, 0);
    EXPECT_NE(read("labels/features.svg").find("colour=red"), std::string::npos);
    EXPECT_NE(read("labels/correlations.svg").find("warm"), std::string::npos);
}

TEST_F(ModelCommands, HostileNamesStayText) {
    const std::vector<std::string> names{"=1+1", "<script>alert(1)</script>", "say \"%_&\\\"",
                                         "two\nlines\x1b[2J"};
    std::string table = csv_line(std::array{names[2], names[3], names[1], names[0]});
    for (std::size_t i = 0; i < 40; ++i)
        table += csv_line(std::array{std::to_string(i % 4), names[i % 2], names[i % 4], names[i % 2 + 2]});
    folder.write("<b>.csv", table);
    ASSERT_EQ(run({"train", "<b>.csv", "--targets", "3,4", "--method", "SFAM", "--out", "m"}).status, 0);

    const std::string csv = run({"predict", "m", "<b>.csv", "--scores"}).out;
    for (const char* formula : {",=", "\n=", "\"="})
        EXPECT_EQ(csv.find(formula), std::string::npos) << formula;
    const CsvFile predicted = parse_csv(csv, "output");
    EXPECT_EQ(predicted.header[1], names[0]);
    for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(predicted.rows.at(i).cells[0], names[i]);

    const Outcome explained = run({"explain", "m", "--out", "page"});
    EXPECT_EQ((explained.out + explained.err).find('\x1b'), std::string::npos);
    for (const char* file : {"page/explanation.html", "page/weights.svg", "page/features.svg"}) {
        const std::string page = read(file);
        EXPECT_NE(page.find("&#60;script&#62;"), std::string::npos) << file;
        for (const char* markup : {"<script>alert", "<b>", "\x1b"})
            EXPECT_EQ(page.find(markup), std::string::npos) << file;
    }
}

TEST_F(ModelCommands, ADamagedModelIsBadInput) {
    train();
    folder.write("half", read("m").substr(0, 200));
    expect_refusal(run({"predict", "half", "shop.csv"}), "half: the model file is cut short");
    expect_refusal(run({"explain", "shop.csv"}), "shop.csv: this is not an mdcbench model");
    expect_refusal(run({"explain", "absent"}), "absent: cannot be read");
}

TEST_F(ModelCommands, AnOutputNeverReplacesAnInput) {
    train();
    expect_refusal(run({"train", "shop.csv", "--targets", "price", "--out", "./shop.csv"}),
                   "would be replaced");
    expect_refusal(run({"predict", "m", "shop.csv", "--out", "shop.csv"}), "overwritten");
    expect_refusal(run({"predict", "m", "shop.csv", "--out", "m"}), "would be replaced");
    EXPECT_EQ(read("shop.csv"), shop_table(90));
}

TEST_F(ModelCommands, TuningNamesTheFlagAtFault) {
    expect_refusal(try_training({"--method", "KNN", "--tune", "k=1,,3"}),
                   "--tune k: '1,,3' has an empty item");
    expect_refusal(try_training({"--method", "KNN", "--tune", "k=1,3", "--tune-by", "luck"}), "--tune-by: ");
}

TEST_F(ModelCommands, TuningCopesWithBlankTargets) {
    const std::string blank = "item-x,1,1,red,low,\n";
    folder.write("shop.csv", shop_table(90) + blank);
    const Outcome whole = try_training({"--method", "CP", "--tune", "learner.cost=1,10"});
    EXPECT_EQ(whole.status, 0) << whole.err;
    EXPECT_EQ(whole.err.find("while tuning"), std::string::npos) << whole.err;

    // One inner fold has no row to learn `shade` from.
    std::string table = shop_table(1);
    for (int i = 0; i < 20; ++i) table += blank + "item-y,9,2,blue,high,\n";
    folder.write("shop.csv", table);
    train({"--method", "BR", "--tune", "learner.cost=1,10"});
}

TEST_F(ModelCommands, AFailedWriteLeavesTheOldFileWhole) {
    train();
    const std::string old_model = read("m");
    ASSERT_EQ(run({"predict", "m", "shop.csv", "--out", "p.csv"}).status, 0);
    const std::string old_predictions = read("p.csv");
    folder.write("late_fault.csv", shop_table(20'000) + "item-x,large,1,red,low,warm\n");
    expect_refusal(run({"predict", "m", "late_fault.csv", "--out", "p.csv"}), "late_fault.csv:20002");

    // The program inherits this limit on a file's size, and meets it as it would a full disk.
    rlimit before{};
    ::getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{1000, before.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &small);
    const Outcome training = try_training({"--method", "KNN"});
    const Outcome predicting = run({"predict", "m", "shop.csv", "--scores", "--out", "p.csv"});
    ::setrlimit(RLIMIT_FSIZE, &before);

    expect_refusal(training, "m: cannot be written", 1);
    expect_refusal(predicting, "p.csv: cannot be written", 1);
    EXPECT_TRUE(read("m") == old_model);
    EXPECT_EQ(read("p.csv"), old_predictions);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 4);
}

}  // namespace
}  // namespace mdcbench::testing
