#include "experiments/suite/config/config.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/support/files.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/text.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench {
namespace {

using testing::source_path;

std::string config_error(const std::string& text) try {
    static_cast<void>(parse_config(text, "suite.json"));
    return "accepted";
} catch (const InputError& error) {
    return error.what();
}

std::string with_methods(const std::string& methods, const std::string& more = {}) {
    return R"({"datasets": ["Enb"], "methods": [)" + methods + "]" + more + "}";
}

std::vector<std::string> column_names(const Config& config) {
    std::vector<std::string> names;
    for (const MethodConfig& entry : config.methods) {
        for (const MethodConfig& method : expand_grid(entry)) names.push_back(method.name);
    }
    return names;
}

TEST(Config, NamesTheLineAndThePathOfAFault) {
    const std::string text =
        "{\n \"datasets\": [\"Enb\"],\r\n \"methods\": [\n  \"BR\",\n  {\"method\": \"KNN\",\n"
        "   \"grid\": {\"k\": [1,\n 0\n]}}]}";
    EXPECT_TRUE(config_error(text).starts_with("suite.json:7: methods[1].grid.k[1]: 0 is not a valid value"))
        << config_error(text);
}

TEST(Config, CrossesMethodsWithLearnersAndWritesThemBack) {
    const Config config =
        parse_config(with_methods(R"(
        {"method": ["BR", "SFAM", "Majority", "KRAM"], "learner": ["logistic", {"name": "svm", "cost": 5}], "tune": {"rows": 50}},
        {"name": "Short", "method": "ECC", "members": 2, "learner": ["forest"]},
        {"method": ["CP", "CC"]})",
                                  R"(, "protocol": {"test_share": 0.3, "label_noise": [0, 0.2]})"),
                     "suite.json");
    EXPECT_EQ(join(column_names(config), " "),
              "BR/logistic-tuned BR/svm(cost=5)-tuned SFAM-tuned Majority KRAM/logistic-tuned "
              "KRAM/svm(cost=5)-tuned Short/forest CP CC");
    EXPECT_EQ(join(config.methods[1].grid, " "), "learner.gamma learner.gamma_factor")
        << "a given value stays";
    EXPECT_EQ(config_text(parse_config(config_text(config), "suite.json")), config_text(config));
}

TEST(Config, EveryStandardGridIsSmallAndStartsAtTheDefault) {
    std::size_t grids = 0;
    for (const MethodEntry& method : registered_methods()) {
        const bool takes_learner = MethodSettings(method).find("learner") != nullptr;
        for (const LearnerEntry& learner : registered_learners()) {
            const MethodSettings settings = MethodSettings::from_text(
                method, takes_learner ? std::vector{"learner=" + learner.name} : std::vector<std::string>());
            std::size_t points = 1;
            for (const BoundParameter& one : settings.bound()) {
                if (one.parameter.grid.size() < 2) continue;
                EXPECT_EQ(one.parameter.grid[0], one.value) << method.name << " " << one.parameter.name;
                points *= one.parameter.grid.size();
                ++grids;
            }
            EXPECT_LE(points, 9U) << method.name;
        }
    }
    EXPECT_GT(grids, 100U);
}

TEST(Config, RefusesEachKindOfMistakeWithItsCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {" ", "is empty"},
        {"[]", "must be an object"},
        {"{\"datasets\": [\"Enb\"]\n\"methods\": []}", "suite.json:2: this is not valid JSON"},
        {"{\"name\": \"a\",\n\"name\": \"b\"}", "suite.json:2: the key 'name' appears twice"},
        {std::string(100000, '['), "nested more than 64 deep"},
        {R"({"name": 1e999})", "not valid JSON"},
        {R"({"name": "a\u0000"})", "\\u0000"},
        {with_methods(R"("BR")") + std::string("\0x", 2), "suite.json"},
        {R"({"datasets": ["Enb"]})", "the key 'methods' is missing"},
        {R"({"dataset": ["Enb"]})", "dataset: unknown key; did you mean 'datasets'?"},
        {R"({"datasets": [], "methods": ["BR"]})", "datasets: is empty"},
        {R"({"datasets": ["Emb"], "methods": ["BR"]})", "Enb"},
        {R"({"datasets": ["Enb", "enb"], "methods": ["BR"]})", "datasets[1]: the name 'Enb' is used twice"},
        {with_methods(R"("SFMA")"), "methods[0]: there is no method 'SFMA'; did you mean 'SFAM"},
        {with_methods(R"({"method": []})"), "methods[0].method: is empty"},
        {with_methods(R"({"method": ["BR", "ECX"]})"), "methods[0].method[1]: there is no method"},
        {with_methods(R"({"method": ["BR"], "learner": ["svm", "tree"]})"), "methods[0].learner[1]: "},
        {with_methods(R"({"method": "BR", "learner": ["svm", "SVM"]})"), "the name 'BR/svm' is used twice"},
        {with_methods(R"({"method": ["BR", "CC"], "name": "A"})"), "cannot name a list of methods"},
        {with_methods(R"({"method": ["SFAM", "KNN"], "learner": ["svm"]})"), "SFAM has no such parameter"},
        {with_methods(R"({"method": "Majority", "tune": true})"), "there is nothing to choose from"},
        {with_methods(R"({"method": "BR", "tune": {"rows": 4}})"), "methods[0].tune.rows: "},
        {with_methods(R"("BR")", R"(, "protocol": {"train_share": [0.5, 25]})"),
         "train_share[1]: must be above 0 and at most 1"},
        {with_methods(R"("BR")", R"(, "protocol": {"label_noise": 1})"), "must be at least 0 and below 1"},
        {with_methods(R"("BR")", R"(, "protocol": {"blank_labels": [0.1, 0.1]})"), "is listed twice"},
        {with_methods(R"("BR")", R"(, "protocol": {"test_share": 0.3, "folds": 5})"), "in place of folds"},
        {with_methods("3"), "must be a method's name or an object"},
        {with_methods(R"("BR", "br")"), "the name 'BR' is used twice"},
        {with_methods(R"({"method": "SFAM", "lamda": 1})"), "did you mean 'lambda'?"},
        {with_methods(R"({"name": "Mine", "comand": ["sh"]})"), "did you mean 'command'?"},
        {with_methods(R"({"method": "SFAM", "lambda": "big"})"), "methods[0].lambda: "},
        {with_methods(R"({"method": "BR", "name": " "})"), "is blank"},
        {with_methods(R"({"method": "KNN", "grid": {"k": []}})"), "has no values"},
        {with_methods(R"({"method": "KNN", "grid": {"k": [1, 1.0]}})"), "lists a value twice"},
        {with_methods(R"({"method": "KNN", "grid": {"k": [1], "K": [2]}})"), "is in the grid twice"},
        {with_methods(R"({"method": "BR", "learner": "forrest"})"),
         "methods[0].learner: \"forrest\" is not a valid value; did you mean 'forest'?"},
        {with_methods(R"({"method": "BR", "learner": {"name": "svm", "cots": 1}})"),
         "methods[0].learner.cots: BR has no such parameter; did you mean 'learner.cost'?"},
        {with_methods(R"({"method": "BR", "learner": {"name": "svm", "cost": 0}})"),
         "methods[0].learner.cost: 0 is not a valid value"},
        {with_methods(R"({"method": "BR", "learner.trees": 5})"), "it has learner.trees with learner=forest"},
        {with_methods(R"({"method": "BR", "learner": "forest", "trees": 5})"),
         "did you mean 'learner.trees'?"},
        {with_methods(R"({"method": "BR", "learner": "forest", "cost": 5})"),
         "it has learner.cost with learner=logistic"},
        {with_methods(R"({"method": "BR", "cost": 1})"), "did you mean 'learner.cost'?"},
        {with_methods(R"({"method": "BR", "learner": {"cost": 1}, "grid": {"learner.cost": [1, 2]}})"),
         "is set here and in the grid"},
        {with_methods(R"({"method": "BR", "gird": {"cost": [1, 2]}})"), "did you mean 'grid'?"},
        {with_methods(R"({"method": "KNN", "grid": {"kk": [1]}})"), "did you mean 'k'?"},
        {with_methods(R"({"method": "KNN", "k": 2, "grid": {"k": [1]}})"), "is set here and in the grid"},
        {with_methods(R"({"method": "KNN", "k": 3, "tune": true})"), "nothing to choose from"},
        {with_methods(R"({"method": "BR", "grid": {"learner.cost": [1]}, "tune": {"folds": 1}})"),
         "tune.folds: must be"},
        {with_methods(R"({"name": "M", "command": "python3 m.py"})"), "no shell is used"},
        {with_methods(R"({"name": "M", "command": ["no-such-program"]})"), "is not a program"},
        {with_methods(R"({"name": "M", "command": ["sh", "absent.sh"]})"), "there is no file absent.sh"},
        {with_methods(R"({"command": ["sh"]})"), "the key 'name' is missing"},
        {with_methods(R"({"name": "M", "command": ["sh"], "time_limit": 0})"), "above 0"},
        {with_methods(R"({"name": "M", "predictions": "absent"})"), "there is no folder absent"},
        {with_methods(R"("BR")", R"(, "protocol": {"folds": 1})"),
         "protocol.folds: must be a whole number from 2"},
        {with_methods(R"("BR")", R"(, "protocol": {"folds": 2.5})"), "not 2.5"},
        {with_methods(R"("BR")", R"(, "protocol": {"seed": -1})"), "not -1"},
        {with_methods(R"("BR")", R"(, "metrics": ["exact_mach"])"), "did you mean 'exact_match'?"},
        {with_methods(R"("BR", "CP")", R"(, "comparisons": [{"control": "BRR"}])"), "did you mean 'BR'?"},
        {with_methods(R"("BR")", R"(, "comparisons": [{"control": "BR"}])"), "with itself alone"},
        {with_methods(R"("BR", "CP")", R"(, "comparisons": [{"control": "BR", "datasets": ["Voice"]}])"),
         "not among the suite's"},
        {with_methods(R"("BR", "CP")", R"(, "comparisons": [{"control": "BR", "metrics": ["log_loss"]}])"),
         "add it there"},
        {with_methods(R"("BR", "CP")", R"(, "comparisons": [{"control": "BR", "level": 5}])"),
         "write 5% as 0.05"},
        {with_methods(R"("BR", "CP")", R"(, "comparisons": [{"control": "BR", "name": "../up"}])"),
         "cannot name files"},
        {with_methods(R"("BR", "CP")",
                      R"(, "comparisons": [{"control": "BR", "name": "a"}, {"control": "CP", "name": "A"}])"),
         "used twice"},
        {with_methods(R"({"method": "BR", "latex": "a}{b"})"), "unmatched brace"},
        {with_methods(R"({"method": "BR", "latex": "5%"})"), "a bare %"},
        {with_methods(R"({"method": "ECC", "seeds": 0})"), "methods[0].seeds"},
        {with_methods(R"({"method": "KNN", "grid": {"k": [1, 2]}})",
                      R"(, "comparisons": [{"control": "KNN"}])"),
         "names a whole grid"}};
    for (const auto& [text, cause] : cases) {
        const std::string message = config_error(text);
        EXPECT_NE(message.find(cause), std::string::npos) << text.substr(0, 200) << "\ngave: " << message;
    }
}

TEST(Config, ReadsWhatEditorsSave) {
    const std::string text = with_methods("\"br\" // a comment\r\n", R"(, "protocol": {"folds": 5.0})");
    std::string utf16 = "\xff\xfe";
    for (const char c : text) utf16 += std::string{c, '\0'};
    for (const std::string& bytes : {text, "\xef\xbb\xbf" + text, utf16}) {
        const Config config = parse_config(bytes, "folder/suite.json");
        EXPECT_EQ(config.name, "suite");
        EXPECT_EQ(column_names(config), std::vector<std::string>{"BR"});
        EXPECT_EQ(config.protocol.folds.folds, 5U);
    }
}

TEST(Config, AGridGivesOneMethodPerCombination) {
    const Config config =
        parse_config(with_methods(R"("BR", {"method": "DeV1", "grid": {"lambda": [0.1, 10], "k": [3, 5]}},
                        {"method": "KNN", "grid": {"k": [1, 2]}, "tune": true})",
                                  R"(, "comparisons": [{"control": "br", "against": ["dev1"]}])"),
                     "suite.json");
    const std::vector<std::string> grid{"DeV1(k=3 lambda=0.1)", "DeV1(k=3 lambda=10)", "DeV1(k=5 lambda=0.1)",
                                        "DeV1(k=5 lambda=10)"};
    EXPECT_EQ(column_names(config),
              (std::vector<std::string>{"BR", grid[0], grid[1], grid[2], grid[3], "KNN-tuned"}));
    EXPECT_EQ(config.comparisons[0].control, "BR");
    EXPECT_EQ(config.comparisons[0].against, grid);
    const auto& second = std::get<MethodSettings>(config.methods[1].candidates[1]);
    EXPECT_EQ(second.setting("lambda").value, ParameterValue(10.0));
    EXPECT_EQ(second.setting("k").value, ParameterValue(std::size_t{3}));
}

std::string settings_in(const std::string& entry) {
    const Config config = parse_config(with_methods(entry), "suite.json");
    return join(std::get<MethodSettings>(config.methods[0].candidates[0]).to_text(), " ");
}

TEST(Config, ALearnersParametersHaveOneMeaningInEverySpelling) {
    const std::string svm =
        settings_in(R"({"method": "BR", "learner": {"name": "svm", "kernel": "linear", "cost": 10}})");
    EXPECT_TRUE(svm.starts_with("learner=svm ") && svm.find(" learner.cost=10") != std::string::npos) << svm;
    EXPECT_EQ(
        settings_in(R"({"method": "BR", "learner.kernel": "linear", "learner.cost": 10, "learner": "SVM"})"),
        svm);
    EXPECT_EQ(
        join(MethodSettings::from_text(find_method("BR"), {"learner.cost=10", "learner=svm(kernel=linear)"})
                 .to_text(),
             " "),
        svm);
    EXPECT_EQ(settings_in(R"({"method": "BR", "learner": {"cost": 2}})"),
              settings_in(R"({"method": "BR", "learner": "logistic", "learner.cost": 2})"));
}

TEST(Config, AGridVariesTheLearnerOrItsParametersUnderTheUsersNames) {
    const Config config = parse_config(with_methods(R"({"method": "BR", "grid": {"learner.cost": [1, 2]}},
        {"method": "CP", "learner": "svm", "grid": {"learner.cost": [0.1, 1]}},
        {"method": "BR", "name": "B", "grid": {"learner": ["logistic", "forest", {"name": "svm", "cost": 10}]}})"),
                                       "suite.json");
    EXPECT_EQ(column_names(config),
              (std::vector<std::string>{"BR(learner.cost=1)", "BR(learner.cost=2)", "CP(learner.cost=0.1)",
                                        "CP(learner.cost=1)", "B(learner=logistic)", "B(learner=forest)",
                                        "B(learner=svm(cost=10))"}));
    const std::vector<MethodConfig> by_learner = expand_grid(config.methods[2]);
    EXPECT_EQ(score_kind_of(by_learner[0]), ScoreKind::decision);
    EXPECT_EQ(score_kind_of(by_learner[1]), ScoreKind::probability);
    EXPECT_EQ(std::get<MethodSettings>(by_learner[2].candidates[0]).setting("learner.cost").value,
              ParameterValue(10.0));
    const Config again = parse_config(config_text(config), "suite.json");
    EXPECT_EQ(column_names(again), column_names(config));
    EXPECT_EQ(config_text(again), config_text(config));
}

TEST(Config, TheFilledInTextReadsBackAsTheSameSuite) {
    const Config config = parse_config(
        with_methods(R"("SFAM", {"method": "KNN", "grid": {"k": [1, 2]}, "tune": {"metric": "exact_match"}},
                        {"name": "M", "command": ["sh"], "parameters": {"a": "x"}, "grid": {"z": [true], "depth": [1, 2.5]}},
                        {"name": "N", "command": ["sh"], "grid": {"steps": [{"z": 1, "a": 2}, {"a": 2, "z": 1}]}},
                        {"name": "Theirs", "predictions": ".", "scores": "probability"})",
                     R"(, "protocol": {"seed": 18446744073709551615})"),
        "suite.json");
    const std::string text = config_text(config);
    EXPECT_NE(text.find(R"("lambda": 1)"), std::string::npos);
    EXPECT_NE(text.find("18446744073709551615"), std::string::npos);
    const Config again = parse_config(text, "other.json");
    EXPECT_EQ(column_names(again), column_names(config));
    EXPECT_EQ(config_text(again), text);
}

TEST(Config, EveryShippedSuiteIsValid) {
    std::size_t suites = 0;
    for (const auto& file : std::filesystem::directory_iterator(source_path("configs"))) {
        const std::string name = file.path().filename().string();
        if (!name.ends_with(".json") || name == "catalog.json") continue;
        EXPECT_NO_THROW(static_cast<void>(read_config(file.path()))) << name;
        ++suites;
    }
    EXPECT_GE(suites, 2U);
}

TEST(SafeName, KeepsPlainNamesAndTamesAllOthers) {
    EXPECT_EQ(safe_name("SFAM+"), "SFAM+");
    EXPECT_EQ(safe_name("my_set-1.2"), "my_set-1.2");
    const std::vector<std::string> names{"",
                                         ".",
                                         "..",
                                         "../x",
                                         "/etc/x",
                                         "a/b",
                                         "a_b",
                                         "a b",
                                         "a\nb",
                                         "-x",
                                         "é",
                                         "è",
                                         std::string(300, 'a'),
                                         std::string(301, 'a')};
    std::set<std::string> distinct;
    for (const std::string& name : names) {
        const std::string safe = safe_name(name);
        EXPECT_EQ(safe.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_."), std::string::npos)
            << safe;
        EXPECT_NE(safe.at(0), '.');
        EXPECT_LT(safe.size(), 80U);
        distinct.insert(safe);
    }
    EXPECT_EQ(distinct.size(), names.size());
}

}  // namespace
}  // namespace mdcbench
