#include <cmath>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "experiments/suite/config/config.hpp"

// The schema serves editors. It knows each name in one spelling; the reader is the final judge.

namespace mdcbench {
namespace {

using nlohmann::json;

json described(json schema, std::string_view help) {
    schema["description"] = help;
    return schema;
}

json defaulted(json schema, const json& value, std::string_view help) {
    schema["default"] = value;
    return described(std::move(schema), help);
}

json of_type(std::string_view type) {
    return {{"type", type}};
}

json one_of_words(const json& words) {
    return {{"enum", words}};
}

json either(json::array_t schemas) {
    return {{"anyOf", std::move(schemas)}};
}

json list_of(const json& item, std::size_t least = 0) {
    json schema{{"type", "array"}, {"items", item}};
    if (least > 0) schema["minItems"] = least;
    return schema;
}

json map_of(const json& value) {
    return {{"type", "object"}, {"additionalProperties", value}};
}

json closed_object(const json& properties, const std::vector<std::string>& required = {}) {
    json schema{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
    if (!required.empty()) schema["required"] = required;
    return schema;
}

json whole_from(std::size_t least, std::size_t most = 0) {
    json schema{{"type", "integer"}, {"minimum", least}};
    if (most > 0) schema["maximum"] = most;
    return schema;
}

json definition(const std::string& name) {
    return {{"$ref", "#/definitions/" + name}};
}

/// With the keys that an entry of any kind may have.
json method_entry(json properties, const std::vector<std::string>& required = {}) {
    for (const std::string& key : with_common_keys({})) properties[key] = definition(key);
    return closed_object(properties, required);
}

json parameter_schema(const Parameter& parameter) {
    if (parameter.type == ParameterType::boolean) return of_type("boolean");
    if (parameter.type == ParameterType::choice) return one_of_words(parameter.choices);
    if (parameter.type == ParameterType::word) return of_type("string");
    if (parameter.type == ParameterType::any) return json::object();
    if (parameter.type == ParameterType::names) {
        const json kind = one_of_words(parameter.choices);
        const json named{{"type", "object"}, {"properties", {{"name", kind}}}, {"required", {"name"}}};
        return list_of(either({kind, named, definition("python_learner")}), 1);
    }
    json schema = of_type(parameter.type == ParameterType::integer ? "integer" : "number");
    schema[parameter.range.excludes_lowest ? "exclusiveMinimum" : "minimum"] = parameter.range.lowest;
    if (std::isfinite(parameter.range.highest)) schema["maximum"] = parameter.range.highest;
    if (!parameter.choices.empty()) schema = either({schema, one_of_words(parameter.choices)});
    return parameter.allows_auto() ? either({schema, {{"const", "auto"}}}) : schema;
}

/// A choice of a part is its name, or an object with that name and the parameters of that kind.
json part_schema(const Parameter& part) {
    json::array_t forms{one_of_words(part.choices)};
    for (std::size_t kind = 0; kind < part.choices.size(); ++kind) {
        if (part.choices[kind] == "python") forms.push_back(definition("python_learner"));
        json properties{{"name", described({{"const", part.choices[kind]}}, part.choice_help[kind])}};
        for (const Parameter& parameter : part.parameters_of(kind)) {
            properties[parameter.name.substr(part.name.size() + 1)] =
                defaulted(parameter_schema(parameter), value_json(parameter.default_value), parameter.help);
        }
        const bool usual = ParameterValue(part.choices[kind]) == part.default_value;
        forms.push_back(
            closed_object(properties, usual ? std::vector<std::string>{} : std::vector<std::string>{"name"}));
    }
    return either(std::move(forms));
}

/// With the parameters of every kind of each part; of those with one name, the first.
std::vector<Parameter> possible_parameters(const MethodEntry& method) {
    std::vector<Parameter> all = method.parameters();
    for (const Parameter& part : method.parameters()) {
        for (std::size_t kind = 0; part.parameters_of && kind < part.choices.size(); ++kind) {
            for (Parameter& parameter : part.parameters_of(kind)) {
                const auto same = [&](const Parameter& other) { return other.name == parameter.name; };
                if (std::ranges::none_of(all, same)) all.push_back(std::move(parameter));
            }
        }
    }
    return all;
}

/// Adds the schemas of the method's parts to `definitions`.
json built_in_schema(const MethodEntry& method, json& definitions) {
    json properties{{"method", described({{"const", method.name}}, method.help)}};
    json grid = json::object();
    // Patterns for the parameters of a list's items, as in augmenters.2.trees.
    std::vector<std::string> item_keys;
    for (const Parameter& parameter : possible_parameters(method)) {
        if (parameter.type == ParameterType::names)
            item_keys.push_back("^" + parameter.name + R"(\.[0-9]+\.)");
        json value = parameter_schema(parameter);
        if (parameter.parameters_of) {
            const json part = part_schema(parameter);
            const bool shared = definitions.value(parameter.name, part) == part;
            if (shared) definitions[parameter.name] = part;
            value = either({shared ? definition(parameter.name) : part});
        }
        properties[parameter.name] = defaulted(value, value_json(parameter.default_value), parameter.help);
        grid[parameter.name] = list_of(value, 1);
    }
    properties["grid"] = described(closed_object(grid), "one method per combination of these values");
    // A Python learner's arguments may have any names.
    if (grid.contains("learner")) properties["grid"]["patternProperties"]["^learner\\."] = of_type("array");
    properties["tune"] = definition("tune");
    properties["seeds"] = definition("seeds");
    json schema = method_entry(properties);
    for (const std::string& key : item_keys) {
        schema["patternProperties"][key] = true;
        schema["properties"]["grid"]["patternProperties"][key] = of_type("array");
    }
    schema["anyOf"] = {{{"required", {"method"}}},
                       {{"required", {"name"}}, {"properties", {{"name", {{"const", method.name}}}}}}};
    return schema;
}

json quoted_schema() {
    return method_entry(
        {{"quoted", described(either({one_of_words(source_names()), of_type("string")}),
                              "a paper whose figures are built in, or a CSV file of means")},
         {"method",
          described(of_type("string"), "the source's name for the method; by default, the entry's")},
         {"citation", described(of_type("string"), "for a file: where its figures come from")},
         {"same_folds", defaulted(of_type("boolean"), false,
                                  "for a file: its figures are from this suite's files and folds")}},
        {"name", "quoted"});
}

json method_schema(json& definitions) {
    const json texts = list_of(of_type("string"));
    const json value = json::object();  // any JSON
    const json scores = defaulted(one_of_words(score_kind_names), "none", "the kind of scores that it gives");
    json::array_t forms{one_of_words(mapped(registered_methods(), &MethodEntry::name))};
    for (const MethodEntry& method : registered_methods())
        forms.push_back(built_in_schema(method, definitions));
    const json names = list_of(forms.front(), 1);
    const json learners = list_of(definition("learner"), 1);
    forms.push_back({{"type", "object"},
                     {"description", "each method over each learner"},
                     {"required", {"method"}},
                     {"anyOf",
                      {{{"properties", {{"method", names}}}},
                       {{"required", {"learner"}},
                        {"properties", {{"method", forms.front()}, {"learner", learners}}}}}}});
    const json outside{{"files", described(texts, "more files that its results depend on")},
                       {"parameters", described(map_of(value), "handed to it as they are written")},
                       {"time_limit", defaulted({{"type", "number"}, {"exclusiveMinimum", 0}},
                                                OutsideProgram{}.time_limit, "seconds per fold")},
                       {"scores", scores},
                       {"grid", map_of(list_of(value, 1))},
                       {"tune", definition("tune")},
                       {"seeds", definition("seeds")}};
    json program = outside;
    program["command"] =
        described(list_of(of_type("string"), 1), "a program and its arguments, run once per fold");
    program["format"] = defaulted(one_of_words(feature_formats), "csv", "how the features are written");
    forms.push_back(method_entry(program, {"name", "command"}));
    json python = outside;
    python["python"] =
        described(of_type("string"), "a class with fit and predict, as FILE.py:NAME or MODULE:NAME");
    python["sparse"] = defaulted(of_type("boolean"), false, "give it SciPy's sparse matrices");
    forms.push_back(method_entry(python, {"name", "python"}));
    forms.push_back(method_entry(
        {{"predictions", described(of_type("string"), "a folder of exported folds with predictions added")},
         {"scores", scores}},
        {"name", "predictions"}));
    forms.push_back(quoted_schema());
    return either(std::move(forms));
}

json dataset_key_schema(const DatasetKey& key) {
    const json column = either({of_type("string"), of_type("integer")});
    if (!key.choices.empty()) return one_of_words(key.choices);
    if (key.type == DatasetKeyType::count) return whole_from(0);
    if (key.type == DatasetKeyType::list) return either({list_of(column), of_type("string")});
    if (key.type == DatasetKeyType::classes)
        return either({of_type("string"), map_of(either({of_type("string"), list_of(of_type("string"))}))});
    return of_type("string");
}

json dataset_schema() {
    json properties = json::object();
    for (const DatasetKey& key : dataset_keys()) {
        properties[std::string(key.name)] = described(dataset_key_schema(key), key.help);
    }
    return either({one_of_words(catalog_names()), closed_object(properties)});
}

json protocol_schema() {
    const Protocol defaults;
    const json share{{"type", "number"}, {"minimum", 0}, {"maximum", 1}};
    json schema = closed_object(
        {{"folds", defaulted(whole_from(2, max_folds), defaults.folds.folds, "folds per repeat")},
         {"test_share", described(share, "one hold-out split in place of folds")},
         {"repeats",
          defaulted(whole_from(1, max_repeats), defaults.folds.repeats, "times to draw the folds")},
         {"seed",
          defaulted(whole_from(0), defaults.folds.seed, "decides the folds and all other randomness")},
         {"seeds",
          defaulted(whole_from(1, max_seeds), defaults.seeds, "runs of a random method on each fold")},
         {"stratified", defaulted(of_type("boolean"), defaults.folds.stratified,
                                  "spread every class evenly over the folds")},
         {"stored_folds", defaulted(of_type("boolean"), defaults.stored_folds, "a file's own folds win")}});
    for (const HandicapKey& key : handicap_keys)
        schema["properties"][key.name] =
            defaulted(either({share, list_of(share, 1)}), Handicap{}.*key.field, key.help);
    return schema;
}

json comparison_schema() {
    const json texts = list_of(of_type("string"), 1);
    return closed_object(
        {{"control", of_type("string")},
         {"against", texts},
         {"name", described(of_type("string"), "for its files and labels; by default, its number")},
         {"title", described(of_type("string"), "starts its captions")},
         {"datasets", described(texts, "some of the suite's; by default, all")},
         {"metrics", described(list_of(definition("metric"), 1), "some of the suite's; by default, all")},
         {"test", defaulted(one_of_words(test_kind_names), test_kind_names.front(),
                            "a t-test puts marks beside the scores")},
         {"level", defaulted({{"type", "number"}, {"minimum", 1e-6}, {"maximum", 0.5}}, significance_level,
                             "of all its tests")}},
        {"control"});
}

json figure_schema() {
    const json texts = list_of(of_type("string"));
    return closed_object(
        {{"type",
          described(one_of_words(figure_types),
                    "A heat map of a model (weights, features, correlations), or scores along a grid.")},
         {"method",
          described(of_type("string"), "A method of the suite; for a curve, the one that has the grid.")},
         {"datasets", described(texts, "By default, all.")},
         {"parameter",
          described(of_type("string"), "The key of a grid or of the protocol on a curve's horizontal axis.")},
         {"metrics", described(list_of(definition("metric")), "Those that a curve shows; by default, all.")},
         {"log", defaulted(of_type("boolean"), false, "Whether that axis is logarithmic.")},
         {"reference", described(texts, "Methods that a curve shows as level lines.")}},
        {"type"});
}

json shared_definitions() {
    const json tuning =
        closed_object({{"folds", defaulted(whole_from(2, max_folds), TuningOptions{}.folds, "inner folds")},
                       {"rows", described(whole_from(2), "choose on a sample of so many training rows")},
                       {"metric", definition("metric")}});
    const json skip =
        closed_object({{"datasets", list_of(of_type("string"), 1)},
                       {"why", described(of_type("string"), "the reason, for a note under the tables")}},
                      {"datasets", "why"});
    const json python_name{{"type", "string"}, {"pattern", ".:."}};
    const json python_keys{{"python", python_name}, {"parameters", of_type("object")}};
    const json python{{"type", "object"}, {"properties", python_keys}, {"required", {"python"}}};
    return {{"name", described(of_type("string"), "the method's name in the tables")},
            {"python_learner",
             described(either({python_name, python}), "a classifier, as MODULE:NAME or FILE.py:NAME")},
            {"skip", described(skip, "the data sets that this method leaves out")},
            {"latex", described(of_type("string"), "the name in LaTeX tables, as LaTeX source")},
            {"seeds", described(whole_from(1, max_seeds), "runs on each fold, in place of the protocol's")},
            {"metric", one_of_words(metric_keys())},
            {"tune",
             described(either({of_type("boolean"), tuning}),
                       "choose from the grid, or the standard one, by inner folds of the training rows")}};
}

}  // namespace

std::string config_schema_text() {
    json definitions = shared_definitions();
    json schema = closed_object(
        {{"$schema", of_type("string")},
         {"name", described(of_type("string"), "identifies the suite; by default the file's stem")},
         {"description", described(of_type("string"), "a sentence under the report's title")},
         {"datasets", list_of(dataset_schema(), 1)},
         {"methods", list_of(method_schema(definitions), 1)},
         {"protocol", protocol_schema()},
         {"metrics", list_of(definition("metric"), 1)},
         {"comparisons",
          described(list_of(comparison_schema()), "by default, the first method against the others")},
         {"figures", list_of(figure_schema())}},
        {"datasets", "methods"});
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "mdcbench config";
    schema["definitions"] = definitions;
    return pretty_json(schema);
}

}  // namespace mdcbench
