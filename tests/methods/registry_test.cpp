#include "core/model/registry.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/model/old_models.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"
#include "tests/support/refusal.hpp"

namespace mdcbench {
namespace {

using nlohmann::json;
using testing::refusal_of;

enum class Flavour { mild, hot };

struct SampleOptions {
    bool flag = false;
    std::size_t count = 3;
    double share = 0.5;
    std::optional<double> weight;
    Flavour flavour = Flavour::hot;
    std::vector<std::string> parts{"left"};
};

SampleOptions last_built;

std::unique_ptr<const Method> build_sample(ParameterBinder& bind) {
    SampleOptions options;
    bind.boolean("flag", options.flag, "");
    bind.integer("count", options.count, Range::at_least(1), "");
    bind.number("share", options.share, Range::share(), "");
    bind.number("weight", options.weight, Range::at_least(0), "");
    bind.choice("flavour", options.flavour, {"mild", "hot"}, "");
    std::vector<PartKind<std::string>> kinds;
    for (const char* side : {"left", "right"})
        kinds.push_back({side, [side](ParameterBinder&) { return side; }});
    options.parts = bind.parts("parts", kinds, options.parts, "");
    last_built = options;
    return make_method("Majority");
}

const MethodEntry& sample_entry() {
    static const MethodEntry entry{.name = "Sample", .build = build_sample};
    return entry;
}

MethodSettings from_json(const MethodEntry& entry, const char* text) {
    const json object = json::parse(text);
    std::vector<Assignment> given;
    for (const auto& member : object.items())
        given.push_back(Assignment::from_json(member.key(), member.value()));
    return MethodSettings(entry, given);
}

TEST(Registry, FindsAMethodInAnyCaseAndSuggestsTheNearest) {
    EXPECT_EQ(find_method("GMML").name, "gMML");
    EXPECT_EQ(method_named("Majorty"), nullptr);
    EXPECT_EQ(refusal_of([] { (void)find_method("Majorty"); }),
              "there is no method 'Majorty'; did you mean 'Majority'? `mdcbench methods` lists them all");
}

TEST(Registry, EveryEntryIsDescribedAndAcceptsItsOwnDefaults) {
    std::set<std::string> methods;
    for (const MethodEntry& entry : registered_methods()) {
        SCOPED_TRACE(entry.name);
        EXPECT_TRUE(methods.insert(lower_case(entry.name)).second);
        EXPECT_FALSE(entry.help.empty());
        std::set<std::string> keys{"name", "method", "grid", "tune", "command"};  // a config's own
        for (const Parameter& parameter : entry.parameters()) {
            EXPECT_TRUE(keys.insert(lower_case(parameter.name)).second) << parameter.name;
            EXPECT_FALSE(parameter.help.empty()) << parameter.name;
            EXPECT_EQ(parameter.from_text(value_text(parameter.default_value)), parameter.default_value);
        }
        const MethodSettings defaults(entry);
        EXPECT_EQ(MethodSettings::from_text(entry, defaults.to_text()).settings(), defaults.settings());
    }
}

TEST(Registry, APresetIsItsMethodWithSomeParametersSet) {
    const auto text = [](const char* method, const std::vector<std::string>& given = {}) {
        return MethodSettings::from_text(find_method(method), given).to_text();
    };
    EXPECT_EQ(text("BR-forest"), text("BR", {"learner=forest"}));
    EXPECT_EQ(text("DeV3", {"gamma=2"}), text("SFAM", {"augmenters=svm_margin", "gamma=2"}));
    EXPECT_EQ(text("SFAM+joint"), text("SFAM+", {"decode=exact_match"}));
    EXPECT_EQ(MethodSettings::from_text(find_method("KRAM"), {"base=BR-boost"}).setting("learner").value,
              ParameterValue("boost"));
}

TEST(Registry, AUnitsKeyHasTheVersionOfEveryMethodAndLearnerInUse) {
    const auto identity = [](const char* method, const std::vector<std::string>& given = {}) {
        return MethodSettings::from_text(find_method(method), given).identity();
    };
    for (const LearnerEntry& learner : registered_learners()) {
        const std::string version = learner.name + " " + std::to_string(learner.version);
        for (const std::string& text :
             {identity("ECC", {"learner=" + learner.name}), identity("Stack", {"members=" + learner.name}),
              identity("SFAM", {"augmenters=" + learner.name}), identity("Auto")})
            EXPECT_NE(text.find(version), std::string::npos) << text;
    }
    EXPECT_NE(identity("KRAM", {"base=SEEM"}).find("SEEM " + std::to_string(find_method("SEEM").version)),
              std::string::npos);
}

TEST(Registry, ABareNameOfALearnersParameterIsRefusedWithTheFullOne) {
    for (const auto& [method, given, full] : {std::tuple("BR", "cost=1", "'learner.cost'"),
                                              {"ECC", "max_iterations=5", "'learner.max_iterations'"},
                                              {"BR-forest", "trees=5", "'learner.trees'"},
                                              {"SFAM+", "trees=5", "'augmenters.2.trees'"},
                                              {"BR", "trees=5", "learner.trees with learner=forest"}}) {
        const std::vector<std::string> texts{given};
        const MethodEntry& entry = find_method(method);
        EXPECT_NE(refusal_of([&] { (void)MethodSettings::from_text(entry, texts); }).find(full),
                  std::string::npos)
            << full;
    }
}

TEST(Registry, StoredParametersAreRenamedWhereverTheyStood) {
    const auto renamed = [](const char* method, const std::vector<std::string>& stored) {
        std::vector<Assignment> given(stored.size());
        std::ranges::transform(stored, given.begin(), Assignment::from_text);
        std::string names;
        for (const Assignment& one : renamed_settings(find_method(method), given)) names += one.name + " ";
        return names;
    };
    EXPECT_EQ(renamed("SEEM", {"k=3", "cost=2"}), "k learner.cost ");
    EXPECT_EQ(renamed("KRAM", {"base=BR-forest", "base.trees=2"}), "base learner.trees ");
    EXPECT_EQ(renamed("Stack", {"members=BR,BR-boost", "members.1.cost=2", "members.2.rate=1"}),
              "members members.1.learner.cost members.2.learner.rate ");
    EXPECT_EQ(renamed("SFAM+", {"augmenters=boost", "trees=2", "min_leaf=1", "rounds=3"}),
              "augmenters augmenters.1.rounds ");
}

TEST(Registry, DefaultsComeFromTheOptionsStruct) {
    EXPECT_EQ(
        join(MethodSettings(sample_entry()).to_text(), " "),
        "flag=false count=3 share=0.5 weight=auto flavour=hot parts=left nested=false decode=hamming_score "
        "balanced=false threshold=default");
}

TEST(Registry, JsonAndTextGiveOneCanonicalSettingThatReachesTheOptions) {
    const MethodSettings settings =
        from_json(sample_entry(), R"({"FLAG": true, "count": 7.0, "share": 1, "weight": -0.0,
                                      "flavour": "Mild", "parts": ["Right", "left"]})");
    const MethodSettings typed = MethodSettings::from_text(
        sample_entry(),
        {"flag=True", " count = 7", "share=1e0", "weight=0", "flavour=MILD", "parts=right, left"});
    EXPECT_EQ(typed.settings(), settings.settings());
    EXPECT_EQ(
        join(typed.to_text(), " "),
        "flag=true count=7 share=1 weight=0 flavour=mild parts=right,left nested=false decode=hamming_score "
        "balanced=false threshold=default");

    ASSERT_NE(settings.make(), nullptr);
    EXPECT_TRUE(last_built.flag);
    EXPECT_EQ(last_built.count, 7U);
    EXPECT_EQ(last_built.share, 1);
    EXPECT_EQ(last_built.weight, 0.0);
    EXPECT_EQ(last_built.flavour, Flavour::mild);
    EXPECT_EQ(last_built.parts, (std::vector<std::string>{"right", "left"}));

    ASSERT_NE(MethodSettings::from_text(sample_entry(), {"weight=1", "weight=Auto", "parts="}).make(),
              nullptr);
    EXPECT_FALSE(last_built.weight);
    EXPECT_TRUE(last_built.parts.empty());
}

TEST(Registry, RefusesABadValueWithItsCure) {
    const std::pair<const char*, const char*> cases[] = {
        {"count=0", "count: 0 is not a valid value; give a whole number of at least 1"},
        {"count=2.5", "count: 2.5 is not a valid value; give a whole number of at least 1"},
        {"count=1e30", "count: 1e+30 is not a valid value; give at most 1000000000"},
        {"count=auto", R"(count: "auto" is not a valid value; give a whole number of at least 1)"},
        {"share=0", "share: 0 is not a valid value; give a number above 0 and at most 1"},
        {"share=0,5", R"(share: "0,5" is not a valid value; give a number above 0 and at most 1)"},
        {"weight=inf", R"(weight: "inf" is not a valid value; give a number of at least 0, or auto)"},
        {"flag=1", "flag: 1 is not a valid value; give true or false"},
        {"flavour=hott",
         R"(flavour: "hott" is not a valid value; did you mean 'hot'? The choices are mild, hot)"},
        {"count", "'count' does not set a parameter; write it as key=value"},
        {"cuont=1",
         "cuont: Sample has no such parameter; did you mean 'count'? It takes flag, count, share, weight, "
         "flavour, parts, nested, decode, balanced, threshold"}};
    for (const auto& pair : cases) {
        EXPECT_EQ(refusal_of([&] { (void)MethodSettings::from_text(sample_entry(), {pair.first}); }),
                  pair.second);
    }
    for (const char* given :
         {R"({"count": "3"})", R"({"count": true})", R"({"share": null})", R"({"share": [1]})",
          R"({"parts": "left"})", R"({"parts": [1]})", R"({"flavour": {}})"}) {
        EXPECT_THROW((void)from_json(sample_entry(), given), InputError) << given;
    }
}

TEST(Registry, AMethodCanRefuseDataBeforeAnyWork) {
    const MethodSettings settings = MethodSettings::from_text(find_method("CMLFS"), {"r=5"});
    EXPECT_NO_THROW(settings.check({5, {2, 2}}));
    EXPECT_EQ(refusal_of([&] {
                  settings.check({4, {2, 2}});
              }),
              "r: CMLFS cannot keep 5 of 4 encoded features; lower r, or give feature_share in its place");
}

TEST(Registry, APartRefusesDataUnderItsFullName) {
    const auto check = [](const std::vector<std::string>& settings) {
        MethodSettings::from_text(find_method("KRAM"), settings).check({4, {2, 2}});
    };
    EXPECT_TRUE(refusal_of([&] { check({"base=BCC", "base.root=5"}); }).starts_with("base.root: "));
    // KRAM adds four features to the four.
    EXPECT_NO_THROW(check({"base=CMLFS", "base.r=5"}));
}

}  // namespace
}  // namespace mdcbench
