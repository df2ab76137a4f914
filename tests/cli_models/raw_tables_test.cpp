#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "core/model/model_file.hpp"
#include "core/numeric/random.hpp"
#include "core/support/files.hpp"
#include "mdcbench/methods.hpp"
#include "tests/support/mentions.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

/// Generated tickets. One word of the note tells the animal, and the weekday tells the crew.
std::string animal_tickets(std::size_t rows, std::uint64_t seed) {
    constexpr std::array animals{"cat", "dog", "fox"};
    constexpr std::array words{"Kitten", "PUPPY", "狐狸"};
    constexpr std::array places{"roof", "drain", "shed", "river", "fence"};
    Random random(seed);
    std::string text = "note,ward,day,animal,crew\n";
    for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t animal = random.below(3);
        const std::size_t day = random.below(28);  // of a month that starts on a Monday
        text += fmt::format("{} stuck by the {} of Quill{},{},2024-{}-{:02},{},{}\n", words.at(animal),
                            places.at(random.below(5)), 1000 * seed + i,
                            i < 4 ? "Oakhollow" : places.at(random.below(5)), i % 2 == 0 ? "01" : "04",
                            day + 1, animals.at(animal), day % 7 < 5 ? "week" : "weekend");
    }
    return text;
}

double share_right(const Pipeline& pipeline, const std::filesystem::path& file, std::size_t j) {
    const Targets truth = pipeline.read(file).y;
    const Matrix<ClassId> answers = pipeline.predict(file).classes;
    double right = 0;
    for (std::size_t i = 0; i < truth.rows(); ++i) right += answers(i, j) == truth(i, j) ? 1 : 0;
    return right / static_cast<double>(truth.rows());
}

TEST(RawTables, EveryMethodLearnsFromTextAndIsSavedWithIt) {
    const TemporaryFolder folder;
    const auto old = folder.write("old.csv", animal_tickets(90, 1));
    const auto fresh = folder.write("new.csv", animal_tickets(40, 2));
    for (const std::string& method : method_names()) {
        if (method == "Majority") continue;
        SCOPED_TRACE(method);
        const Pipeline pipeline =
            Pipeline::fit(*make_method(method), old, {.targets = {"animal", "crew"}, .hold_out = false});
        EXPECT_GT(share_right(pipeline, fresh, 0), 0.6);
        EXPECT_EQ(pipeline_from_bytes(model_bytes(pipeline)).predict(fresh).scores,
                  pipeline.predict(fresh).scores);
    }
}

TEST(RawTables, TheDefaultModelHoldsNoRowAndNothingRare) {
    const TemporaryFolder folder;
    folder.write("old.csv", animal_tickets(150, 1));
    const auto train = [&](const std::string& method) {
        return run_mdcbench(
                   {"train", "old.csv", "--targets", "animal,crew", "--method", method, "--out", "m"},
                   folder.path())
            .err;
    };
    EXPECT_MENTIONS(train("KNN"), "This model holds training rows");
    EXPECT_EQ(train("Auto").find("holds training rows"), std::string::npos);
    const std::string bytes = read_file(folder.path() / "m");
    EXPECT_NE(bytes.find("kitten"), std::string::npos);
    for (const char* rare : {"akhollow", "uill1007"}) EXPECT_EQ(bytes.find(rare), std::string::npos) << rare;
    const Pipeline pipeline = Pipeline::load(folder.path() / "m");
    const auto fresh = folder.write("new.csv", animal_tickets(60, 2));
    EXPECT_EQ(share_right(pipeline, fresh, 0), 1);
    EXPECT_EQ(share_right(pipeline, fresh, 1), 1);
    // Every note is new, which is no reason to abstain.
    const Matrix<ClassId> answers = pipeline.predict(fresh, {}, {.max_error = 0.1}).classes;
    EXPECT_LT(std::ranges::count(answers.column(0), no_class), 10);
}

TEST(RawTables, ExplainCreditsTheTextAndNamesItsTellingWords) {
    const TemporaryFolder folder;
    Pipeline::fit(*make_method("BR"), folder.write("old.csv", animal_tickets(150, 1)),
                  {.targets = {"animal", "crew"}})
        .save(folder.path() / "m");
    folder.write("new.csv", animal_tickets(60, 2));
    EXPECT_MENTIONS(run_mdcbench({"explain", "m", "--on", "new.csv"}, folder.path()).out,
                    "It relies most on note.");
    const auto explained =
        nlohmann::json::parse(run_mdcbench({"explain", "m", "--on", "new.csv", "--json"}, folder.path()).out);
    std::map<std::string, std::string> classes;
    for (std::size_t at = 0; at < 3; ++at)
        classes[explained["words"]["animal"][at]["word"]] = explained["words"]["animal"][at]["class"];
    EXPECT_EQ(classes,
              (std::map<std::string, std::string>{{"kitten", "cat"}, {"puppy", "dog"}, {"狐狸", "fox"}}));
}

TEST(RawTables, NewRowsNeedNotHaveTheTimeColumn) {
    const TemporaryFolder folder;
    const Pipeline pipeline =
        Pipeline::fit(*make_method("BR"), folder.write("old.csv", animal_tickets(150, 1)),
                      {.targets = {"animal", "crew"}, .reading = {{"time", "day"}}});
    EXPECT_EQ(share_right(pipeline, folder.write("new.csv", animal_tickets(60, 2)), 1), 1);
    const TablePrediction answers = pipeline.predict(folder.write("bare.csv", "note,ward\na puppy,shed\n"));
    EXPECT_EQ(answers.classes(0, 0), 1U);
    EXPECT_MENTIONS(answers.warnings.at(0), "'day' is empty in every row");
}

}  // namespace
}  // namespace mdcbench::testing
