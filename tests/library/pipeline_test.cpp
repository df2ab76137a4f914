// These tests see the public headers alone, and link the shared library.

#include "mdcbench/pipeline.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "mdcbench/metrics.hpp"
#include "tests/library/user_code.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

using Texts = std::vector<std::string>;

const TrainOptions orchard_targets{.targets = {"fruit", "ripe", "grade"}};

std::filesystem::path orchard(const std::string& name = "train.csv") {
    return source_path("tests/samples/models/" + name);
}

TEST(MakeMethod, MakesEveryMethodAndItsModelsReadBack) {
    const Dataset data = load_dataset(orchard(), orchard_targets.targets);
    ASSERT_GE(method_names().size(), 20U);
    for (const std::string& name : method_names()) {
        const auto method = make_method(name);
        const auto model = method->fit(data.x, data.y);
        ArchiveWriter writer;
        model->save(writer);
        ArchiveReader reader(writer.bytes());
        EXPECT_EQ(method->load(reader, model->shape())->predict(data.x).scores, model->predict(data.x).scores)
            << name;
    }
}

TEST(MakeMethod, RefusesWhatItDoesNotKnow) {
    EXPECT_EQ(make_method("knn", {{"K", "3"}})->neighbours(), 3U);
    expect_refusal([] { return make_method("ECCC"); }, "did you mean 'ECC'?");
    expect_refusal([] { return make_method("KNN", {{"k", "0"}}); }, "k: 0 is not a valid value");
    expect_refusal([] { return make_method("KNN", {{"kk", "1"}}); }, "did you mean 'k'?");
}

TEST(Pipeline, WritesAndReadsTheCommandLinesFiles) {
    const TemporaryFolder folder;
    ASSERT_EQ(run_mdcbench({"train", orchard(), "--targets", "fruit,ripe,grade", "--method", "ECC", "--set",
                            "members=3", "--seed", "5", "--out", "theirs"},
                           folder.path())
                  .status,
              0);
    const Pipeline ours = Pipeline::fit(*make_method("ECC", {{"members", "3"}}), orchard(),
                                        {.targets = orchard_targets.targets, .seed = 5});
    ours.save(folder.path() / "ours");
    EXPECT_TRUE(bytes_of(folder.path() / "ours") == bytes_of(folder.path() / "theirs"));

    const Pipeline theirs = Pipeline::load(folder.path() / "theirs");
    EXPECT_EQ(theirs.method_name(), "ECC");
    EXPECT_EQ(theirs.parameters().at("members"), "3");
    const TablePrediction prediction = theirs.predict(orchard("new.csv"));
    EXPECT_EQ(prediction.scores, ours.predict(orchard("new.csv")).scores);
    EXPECT_EQ(prediction.kind, ScoreKind::share);
    EXPECT_FALSE(prediction.warnings.empty());  // a new colour and an empty cell
    std::string text = "fruit,ripe,grade\n";
    for (std::size_t i = 0; i < prediction.classes.rows(); ++i) {
        for (std::size_t j = 0; j < 3; ++j)
            text += theirs.class_names()[j][prediction.classes(i, j)] + (j < 2 ? "," : "\n");
    }
    EXPECT_EQ(text, run_mdcbench({"predict", "ours", orchard("new.csv")}, folder.path()).out);
}

TEST(Pipeline, HasTheDefaultsOfTheCommandLineForEveryDecision) {
    const TemporaryFolder folder;
    const auto theirs = [&](Texts more) {
        more.insert(more.begin(), {"train", orchard(), "--targets", "fruit,ripe,grade", "--out", "theirs"});
        EXPECT_EQ(run_mdcbench(more, folder.path()).status, 0);
        return bytes_of(folder.path() / "theirs");
    };
    const auto ours = [&](const Method& method, bool balanced = false) {
        Pipeline::fit(method, orchard(), {.targets = orchard_targets.targets, .balanced = balanced})
            .save(folder.path() / "ours");
        return bytes_of(folder.path() / "ours");
    };
    EXPECT_TRUE(ours(*make_method("Auto", {{"seconds", "0.01"}})) == theirs({"--set", "seconds=0.01"}));
    const std::string balanced = theirs({"--method", "BR", "--balanced"});
    EXPECT_TRUE(ours(*make_method("BR"), true) == balanced);
    EXPECT_TRUE(ours(*make_method("BR", {{"balanced", "true"}})) == balanced);
    EXPECT_TRUE(ours(*make_method("BR", {{"balanced", "true"}}), true) == balanced);
    EXPECT_TRUE(ours(*make_tuned({make_method("KNN", {{"k", "1"}}), make_method("KNN", {{"k", "7"}})})) ==
                theirs({"--method", "KNN", "--tune", "k=1,7"}));
}

TEST(Pipeline, BalancesAMethodOfTheUsersOwn) {
    const TemporaryFolder folder;
    const Delegate mine("BR");
    const TrainOptions options{.targets = orchard_targets.targets, .balanced = true};
    Pipeline::fit(mine, orchard(), options).save(folder.path() / "m");
    EXPECT_EQ(Pipeline::load(folder.path() / "m", mine).predict(orchard()).classes,
              Pipeline::fit(*make_method("BR"), orchard(), options).predict(orchard()).classes);
}

TEST(Pipeline, RefusesToBalanceAMethodWithAThreshold) {
    const auto method = make_method("BR", {{"threshold", "f1"}});
    const auto fit = [&](bool balanced) {
        return Pipeline::fit(*method, orchard(), {.targets = {"ripe"}, .balanced = balanced});
    };
    EXPECT_EQ(fit(false).target_names(), Texts{"ripe"});
    EXPECT_THROW(fit(true), InputError);
}

/// Keeps the targets of its last fit, and otherwise is Majority.
class Observer final : public Method {
public:
    explicit Observer(bool takes_all) : takes_all_(takes_all) {}
    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return make_method("Majority")->load(archive, shape);
    }
    [[nodiscard]] bool takes_blanks() const override { return takes_all_; }
    [[nodiscard]] bool takes_weights() const override { return takes_all_; }

    mutable Targets seen;

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        seen = y;
        return make_method("Majority")->fit(x, y.with_metadata({}), context);
    }

    bool takes_all_;
};

TEST(Method, SeesTheRowsMetadataAndOnlyTheBlanksAndWeightsThatItTakes) {
    const Features x(Matrix<double>(3, 1));
    const Targets y(Matrix<ClassId>::from_values(3, 2, {0, 1, no_class, 0, 1, 1}), {2, 2}, {},
                    {.groups = {7, 8, 9}, .times = {1, 2, 3}});
    const Targets weighted = y.with_metadata({.weights = {1, 0.5, 2}});
    const Observer plain(false);
    Context context;
    static_cast<void>(plain.fit(x, y, context));
    EXPECT_FALSE(plain.seen.has_blanks());
    EXPECT_EQ(plain.seen.groups(), (std::vector<std::size_t>{7, 9}));
    EXPECT_EQ(plain.seen.times(), (std::vector<double>{1, 3}));
    EXPECT_EQ(context.warnings().size(), 1U);
    expect_refusal([&] { return plain.fit(x, weighted); }, "cannot weigh");
    expect_refusal([&] { return make_method("KNN")->fit(x, weighted); }, "cannot weigh");

    const Observer able(true);
    static_cast<void>(able.fit(x, weighted));
    EXPECT_EQ(able.seen(1, 0), no_class);
    EXPECT_EQ(able.seen.weights(), weighted.weights());
    EXPECT_THROW(static_cast<void>(y.with_metadata({.weights = {1, -1, 1}})), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(y.with_metadata({.groups = {1}})), std::invalid_argument);
}

TEST(Method, CrossFitsOnlyWhenOutOfFoldPredictionsAreDemanded) {
    const Dataset data = load_dataset(orchard(), orchard_targets.targets);
    const Delegate mine("KNN");
    Context context;
    EXPECT_TRUE(mine.fit(data.x, data.y, context, OutOfFold::if_free).out_of_fold.classes.empty());
    EXPECT_EQ(mine.fits(), 1);
    EXPECT_EQ(mine.fit(data.x, data.y, context, OutOfFold::always).out_of_fold.classes.rows(), data.y.rows());
    EXPECT_EQ(mine.fits(), 5);
    EXPECT_EQ(
        make_method("BR-forest")->fit(data.x, data.y, context, OutOfFold::if_free).out_of_fold.classes.rows(),
        data.y.rows());
}

TEST(Pipeline, UsesKnownTargetsAbstainsAndExplains) {
    // `side` follows from n. Nothing tells `coin`, which `echo` repeats.
    std::string text = "n,other,side,coin,echo\n";
    for (int i = 0; i < 240; ++i) {
        text += std::to_string(i / 4) + ',' + std::to_string(i / 4 % 7) + (i < 120 ? ",low" : ",high") +
                (i % 2 == 0 ? ",h,h\n" : ",t,t\n");
    }
    const TemporaryFolder folder;
    const auto train = folder.write("train.csv", text);
    const auto partly = folder.write("new.csv", "n,other,coin\n2,2,t\n57,1,\n");
    const Pipeline pipeline =
        Pipeline::fit(*make_method("BR"), train, {.targets = {"side", "coin", "echo"}, .hold_out = true});
    EXPECT_GT(pipeline.held_out_accuracy().at(0), 0.9);

    const Matrix<ClassId> known = pipeline.predict(partly, {}, {.known = true}).classes;
    EXPECT_EQ(pipeline.class_names()[2][known(0, 2)], "t");
    const Matrix<ClassId> sure = pipeline.predict(partly, {}, {.max_error = 0.1}).classes;
    EXPECT_EQ(pipeline.class_names()[0].at(sure(1, 0)), "high");
    EXPECT_EQ(sure(1, 1), no_class);

    const Matrix<double> worth = pipeline.explain(train).values;
    EXPECT_GT(worth(0, 0), 0.5);
    EXPECT_LT(worth(0, 1), 0.05);
}

TEST(Pipeline, ReadsATestFileOnTheScalesAndClassNumbersOfTraining) {
    const TemporaryFolder folder;
    const auto train = folder.write("train.csv", "n,y\n0,a\n1,a\n5,b\n6,b\n9,c\n10,c\n");
    const auto test = folder.write("test.csv", "y,n\nc,9.5\nb,5.5\n,3\nd,20\n");
    const Pipeline pipeline = Pipeline::fit(*make_method("KNN", {{"k", "1"}}), train, {.targets = {"y"}});
    const Dataset rows = pipeline.read(test);
    EXPECT_EQ(rows.x.to_dense().column(0), (std::vector<double>{0.95, 0.55, 2}));
    EXPECT_EQ(rows.y.classes().column(0), (std::vector<ClassId>{2, 1, 3}));
    EXPECT_EQ(rows.class_names[0], (Texts{"a", "b", "c", "d"}));
    EXPECT_GE(rows.warnings.size(), 2U);
    EXPECT_DOUBLE_EQ(hamming_score(rows.y.classes(), pipeline.model().predict(rows.x).classes), 2.0 / 3);
    EXPECT_EQ(pipeline.predict(test).classes.rows(), 4U);
    expect_refusal([&] { return pipeline.read(folder.write("bare.csv", "n\n1\n")); }, "no column 'y'");
}

TEST(Pipeline, AFrameGivesWhatItsFileGives) {
    const TemporaryFolder folder;
    const auto file = folder.write("t.csv", "n,c,y,z\n1,p,a,0\n2,q,a,1\n,p,b,0\n8,,b,1\n9,q,b,1\n");
    Frame frame;
    frame.add_categories("c", {"unused", "q", "", "p", "q"}, {3, 1, 3, 2, 4});
    frame.add_numbers("n", {1, 2, NAN, 8, 9});
    const Frame features = frame;
    frame.add_categories("y", {"a", "a", "b", "b", "b"});
    frame.add_numbers("z", {0, 1, 0, 1, 1});
    const auto method = make_method("KNN", {{"k", "2"}});
    const Pipeline from_file = Pipeline::fit(*method, file, {.targets = {"y", "z"}});
    const Pipeline from_frame = Pipeline::fit(*method, frame, {.targets = {"y", "z"}});
    EXPECT_EQ(from_frame.class_names(), from_file.class_names());
    EXPECT_EQ(from_frame.target_names(), (Texts{"y", "z"}));
    EXPECT_EQ(from_frame.predict(file).scores, from_file.predict(file).scores);
    EXPECT_EQ(from_file.predict(features).scores, from_file.predict(file).scores);

    EXPECT_THROW(frame.add_categories("m", {"p"}, {0, 0, 1, 0, 0}), std::out_of_range);
    expect_refusal([&] { frame.add_numbers("n", {1, 2, 3, 4, 5}); }, "two columns are named 'n'");
    expect_refusal([&] { frame.add_numbers("m", {1}); }, "column 'm' has 1 cell");
    expect_refusal([&] { frame.add_numbers("m", {1, 2, INFINITY, 4, 5}); }, "infinite in row 3");
    expect_refusal([&] { return from_file.predict(Frame()); }, "no column 'n'");
}

TEST(Pipeline, TakesTheReadingOptionsOfAConfig) {
    const TemporaryFolder folder;
    const auto file = folder.write("t.csv", "n;a;b;y\n1,500;1;1;p\n2,500;5;2;q\n");
    const auto method = make_method("Majority");
    const Pipeline pipeline = Pipeline::fit(
        *method, file,
        {.targets = {"y"}, .reading = {{"decimal", "comma"}, {"ignore", "a"}, {"ignore", "b"}}});
    EXPECT_EQ(pipeline.read(folder.write("u.csv", "n,y\n2,p\n")).x.to_dense(), Matrix<double>(1, 1, 0.5));
    expect_refusal(
        [&] {
            return Pipeline::fit(*method, file, {.reading = {{"decimals", "comma"}}});
        },
        "decimals: unknown key; did you mean 'decimal'?");
    expect_refusal(
        [&] {
            return pipeline.predict(file, {{"ignore", "a"}});
        },
        "ignore: is settled by training");
}

TEST(Pipeline, SavesAMethodOfTheUsersOwn) {
    const TemporaryFolder folder;
    const Pipeline pipeline = Pipeline::fit(Delegate("KNN"), orchard(), orchard_targets);
    EXPECT_EQ(pipeline.method_name(), "");
    pipeline.save(folder.path() / "m");
    EXPECT_EQ(Pipeline::load(folder.path() / "m", Delegate("KNN")).predict(orchard()).scores,
              pipeline.predict(orchard()).scores);
    expect_refusal([&] { return Pipeline::load(folder.path() / "m"); }, "is not built in");
}

std::unique_ptr<const Method> tuned_knn(const TuningOptions& options = {}) {
    return make_tuned({make_method("KNN", {{"k", "300"}}), make_method("KNN", {{"k", "3"}})}, options);
}

TEST(Tuned, ChoosesTheBetterCandidateAndSavesAsIt) {
    const TemporaryFolder folder;
    const auto penguins = source_path("data/demo/penguins.csv");
    const TrainOptions options{.targets = {"species", "sex"}, .hold_out = true};
    const Pipeline tuned = Pipeline::fit(*tuned_knn(), penguins, options);
    EXPECT_EQ(tuned.parameters().at("k"), "3");
    tuned.save(folder.path() / "ours");
    const Outcome outcome = run_mdcbench({"train", penguins, "--targets", "species,sex", "--method", "KNN",
                                          "--tune", "k=300,3", "--out", "theirs"},
                                         folder.path());
    EXPECT_NE(outcome.err.find("Tuning chose k=3."), std::string::npos) << outcome.err;
    EXPECT_TRUE(bytes_of(folder.path() / "ours") == bytes_of(folder.path() / "theirs"));
    EXPECT_EQ(Pipeline::load(folder.path() / "ours").predict(penguins).scores,
              Pipeline::fit(*make_method("KNN", {{"k", "3"}}), penguins, options).predict(penguins).scores);

    const Dataset data = load_dataset(penguins, options.targets);
    const auto model = tuned_knn()->fit(data.x, data.y);
    ArchiveWriter writer;
    model->save(writer);
    ArchiveReader reader(writer.bytes());
    EXPECT_EQ(tuned_knn()->load(reader, model->shape())->predict(data.x).scores,
              model->predict(data.x).scores);
}

TEST(Tuned, IsNotFooledByCopiesWithinAGroup) {
    // A patient's class is noise that leans to `a`, and each patient has four equal rows.
    std::string text = "patient,n,y\n";
    for (int row = 0; row < 240; ++row)
        text +=
            std::to_string(row / 4) + "," + std::to_string(row / 4) + (row / 4 % 3 == 0 ? ",b\n" : ",a\n");
    const TemporaryFolder folder;
    const auto file = folder.write("t.csv", text);
    const auto chosen_k = [&](const char* role) {
        const auto tuned = make_tuned({make_method("KNN", {{"k", "1"}}), make_method("KNN", {{"k", "100"}})});
        return Pipeline::fit(*tuned, file, {.targets = {"y"}, .reading = {{role, "patient"}}})
            .parameters()
            .at("k");
    };
    EXPECT_EQ(chosen_k("ignore"), "1");
    EXPECT_EQ(chosen_k("group"), "100");
}

TEST(Tuned, RefusesWhatCannotBeTuned) {
    expect_refusal([] { return tuned_knn({.metric = "exact"}); }, "there is no metric 'exact'");
    expect_refusal([] { return tuned_knn({.folds = 1}); }, "give 2 or more");
    expect_refusal([] { return make_tuned({}); }, "nothing to choose from");
    expect_refusal(
        [] { return Pipeline::fit(*tuned_knn({.metric = "micro_f1"}), orchard(), orchard_targets); },
        "tune by another metric");
}

}  // namespace
}  // namespace mdcbench::testing
