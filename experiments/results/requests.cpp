#include "experiments/results/requests.hpp"

#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/text.hpp"
#include "experiments/results/suite_results.hpp"

namespace mdcbench {

using nlohmann::json;

Comparison read_comparison_options(const JsonValue& entry, const std::vector<std::string>& datasets,
                                   const std::vector<std::string>& metrics) {
    const auto some_of = [&](const std::string& key, const std::vector<std::string>& all) {
        std::vector<std::string> some;
        const std::optional<JsonValue> list = entry.find(key);
        if (!list) return some;
        for (const JsonValue& item : list->items()) {
            const std::optional<std::size_t> found = position_of(item.name(), all);
            if (!found) {
                item.fail(fmt::format("'{}' is not among the suite's \"{}\"", item.name(), key),
                          did_you_mean(item.name(), all, "add it there"));
            }
            if (position_of(all[*found], some)) item.fail("is listed twice", "remove one");
            some.push_back(all[*found]);
        }
        if (some.empty()) list->fail("is empty", "list at least one");
        return some;
    };
    Comparison comparison{.datasets = some_of("datasets", datasets), .metrics = some_of("metrics", metrics)};
    if (const auto name = entry.find("name")) {
        comparison.name = name->name();
        if (safe_name(comparison.name) != comparison.name || std::isdigit(comparison.name.front()) != 0)
            name->fail("cannot name files and labels",
                       "use letters, digits and hyphens, with a letter first");
    }
    if (const auto title = entry.find("title")) comparison.title = title->name();
    if (const auto test = entry.find("test"))
        comparison.test.kind = static_cast<TestKind>(test->choice(test_kind_names));
    if (const auto level = entry.find("level")) {
        comparison.test.level = level->number();
        if (comparison.test.level < 1e-6 || comparison.test.level > 0.5)
            level->fail("must be from 0.000001 to 0.5", "write 5% as 0.05");
    }
    return comparison;
}

json comparison_entry_json(const Comparison& comparison) {
    json entry{{"control", comparison.control}, {"against", comparison.against}};
    if (!comparison.name.empty()) entry["name"] = comparison.name;
    if (!comparison.title.empty()) entry["title"] = comparison.title;
    if (!comparison.datasets.empty()) entry["datasets"] = comparison.datasets;
    if (!comparison.metrics.empty()) entry["metrics"] = comparison.metrics;
    if (comparison.test.kind != TestRule{}.kind)
        entry["test"] = name_of(comparison.test.kind, test_kind_names);
    if (comparison.test.level != TestRule{}.level) entry["level"] = comparison.test.level;
    return entry;
}

FigureRequest read_figure_request(const JsonValue& entry) {
    FigureRequest figure{static_cast<FigureType>(entry.at("type").choice(figure_types))};
    std::vector<std::string> keys{"type", "method", "datasets"};
    if (figure.is_curve()) keys.insert(keys.end(), {"log", "reference", "metrics"});
    if (figure.type == FigureType::curve) keys.emplace_back("parameter");
    entry.allow_keys(keys);
    if (figure.type == FigureType::curve) figure.parameter = entry.at("parameter").text();
    const bool needs_method =
        figure.type != FigureType::features_kept && find_handicap_key(figure.parameter) == nullptr;
    if (needs_method || entry.find("method")) figure.method = entry.at("method").text();
    if (const auto metrics = entry.find("metrics")) figure.metrics = metrics->texts();
    if (const auto datasets = entry.find("datasets")) figure.datasets = datasets->texts();
    if (const auto log = entry.find("log")) figure.log = log->boolean();
    if (const auto reference = entry.find("reference")) {
        if (find_handicap_key(figure.parameter) != nullptr && !reference->texts().empty())
            reference->fail("no method is level along the protocol", "remove it");
        figure.reference = reference->texts();
    }
    return figure;
}

json figure_request_json(const FigureRequest& request) {
    json entry{{"type", name_of(request.type, figure_types)}, {"datasets", request.datasets}};
    if (!request.method.empty()) entry["method"] = request.method;
    if (!request.metrics.empty()) entry["metrics"] = request.metrics;
    if (request.type == FigureType::curve) entry["parameter"] = request.parameter;
    if (request.is_curve()) {
        entry["log"] = request.log;
        entry["reference"] = request.reference;
    }
    return entry;
}

}  // namespace mdcbench
