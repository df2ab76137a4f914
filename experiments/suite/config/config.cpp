#include "experiments/suite/config/config.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "core/support/files.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "experiments/suite/catalog/catalog.hpp"

namespace mdcbench {
namespace {

std::vector<JsonValue> filled_list(const JsonValue& list) {
    std::vector<JsonValue> items = list.items();
    if (items.empty()) list.fail("is empty", "list at least one");
    return items;
}

/// Names label rows and columns, and may name files, so they must differ in more than letter case.
class DistinctNames {
public:
    [[nodiscard]] bool add(const std::string& name) { return seen_.insert(lower_case(name)).second; }
    void require(const std::string& name, const JsonValue& entry) {
        if (!add(name))
            entry.fail("the name '" + name + "' is used twice", "give each entry its own \"name\"");
    }

private:
    std::set<std::string> seen_;
};

DatasetOptions read_dataset_entry(const JsonValue& entry, const std::filesystem::path& folder) try {
    return dataset_from_json(entry.raw(), folder, "");
} catch (const InputError& error) {
    entry.fail(error);
}

Metrics read_metric_list(const JsonValue& list) {
    Metrics metrics;
    for (const JsonValue& key : filled_list(list)) {
        const Metric* metric = &read_metric(key);
        if (is_among(metric, metrics)) {
            key.fail("is listed twice", "remove one");
        }
        metrics.push_back(metric);
    }
    return metrics;
}

/// What a comparison may call a method: its name, or its grid's name for all of the grid's methods.
struct MethodLabels {
    std::vector<std::string> all;  ///< the methods
    Gathered<std::string> members;

    [[nodiscard]] const std::vector<std::string>& read(const JsonValue& label) const {
        return members.groups[label.choice(members.map([](auto& name, auto& /*methods*/) { return name; }))]
            .second;
    }
};

Comparison read_comparison(const JsonValue& entry, const MethodLabels& labels, const Config& config) {
    entry.allow_keys({"control", "against", "name", "title", "datasets", "metrics", "test", "level"});
    const std::vector<std::string>& control = labels.read(entry.at("control"));
    if (control.size() > 1) {
        entry.at("control").fail("names a whole grid",
                                 "name one of its methods, such as '" + control[0] + "'");
    }
    std::vector<std::string> others;
    if (const auto against = entry.find("against")) {
        for (const JsonValue& label : filled_list(*against)) extend(others, labels.read(label));
    } else {
        others = labels.all;
    }
    Comparison comparison = read_comparison_options(entry, mapped(config.datasets, &DatasetOptions::name),
                                                    keys_of(config.metrics));
    comparison.control = control[0];
    std::set<std::string> seen{control[0]};
    for (const std::string& name : others) {
        if (seen.insert(name).second) comparison.against.push_back(name);
    }
    if (comparison.against.empty()) entry.fail("compares a method with itself alone", "name another method");
    return comparison;
}

/// It may name catalog sets that the suite lacks, so that a config still works with fewer of them.
Skip read_skip(const JsonValue& entry, const std::vector<DatasetOptions>& datasets) {
    if (!entry.is_object())
        entry.fail("must name the data sets and the reason",
                   R"(write it like {"datasets": ["Adult"], "why": "too slow"})");
    entry.allow_keys({"datasets", "why"});
    const std::vector<std::string> names = mapped(datasets, &DatasetOptions::name);
    Skip skip{.why = entry.at("why").name()};
    for (const JsonValue& item : filled_list(entry.at("datasets"))) {
        const std::optional<std::size_t> own = position_of(item.name(), names);
        const std::string name = own ? names[*own] : catalog_name(item.name());
        if (name.empty()) {
            item.fail(in_quotes(item.name()) + " is not a data set of this suite",
                      did_you_mean(item.name(), names));
        }
        skip.datasets.push_back(name);
    }
    return skip;
}

bool names_own_method(const JsonValue& entry, const OwnMethod& own) {
    const std::optional<JsonValue> name = entry.is_object() ? entry.find("name") : entry;
    return name && name->is_text() && lower_case(trim(name->text())) == lower_case(own.name);
}

void read_methods_and_comparisons(const JsonValue& root, const std::vector<OwnMethod>& own, Config& config) {
    MethodLabels labels;
    DistinctNames distinct;
    const auto add = [&](MethodConfig entry, const JsonValue& place) {
        for (const MethodConfig& method : expand_grid(config.methods.emplace_back(std::move(entry)))) {
            distinct.require(method.name, place);
            labels.all.push_back(method.name);
            labels.members.add(method.name, method.name);
        }
    };
    const std::vector<JsonValue> entries = filled_list(root.at("methods"));
    for (const OwnMethod& one : own) {
        if (std::ranges::none_of(entries,
                                 [&](const JsonValue& entry) { return names_own_method(entry, one); }))
            add({.name = one.name, .candidates = {OwnCandidate{one}}}, root.at("methods"));
    }
    for (const JsonValue& entry : entries) {
        const auto named =
            std::ranges::find_if(own, [&](const OwnMethod& one) { return names_own_method(entry, one); });
        for (MethodConfig& method :
             read_methods(entry, config.folder, *config.metrics[0], named != own.end() ? &*named : nullptr)) {
            if (const auto skip = entry.is_object() ? entry.find("skip") : std::nullopt)
                method.skip = read_skip(*skip, config.datasets);
            add(std::move(method), entry);
        }
    }
    for (const MethodConfig& entry : config.methods) {
        if (!distinct.add(entry.name)) continue;  // a method's own name wins over a grid's
        for (const MethodConfig& method : expand_grid(entry)) labels.members.add(entry.name, method.name);
    }
    if (const auto list = root.find("comparisons")) {
        DistinctNames names;
        for (const JsonValue& entry : list->items()) {
            const Comparison& comparison =
                config.comparisons.emplace_back(read_comparison(entry, labels, config));
            if (!comparison.name.empty()) names.require(comparison.name, entry);
        }
    }
}

}  // namespace

Config read_config(const std::filesystem::path& path, const std::vector<OwnMethod>& own) {
    return parse_config(read_file(path), path, own);
}

Config parse_config(std::string_view bytes, const std::filesystem::path& path,
                    const std::vector<OwnMethod>& own) {
    const JsonValue root = JsonValue::parse(bytes, path.string());
    root.allow_keys({"name", "description", "datasets", "methods", "protocol", "metrics", "comparisons",
                     "figures", "$schema"});
    Config config{.file = path.string(), .folder = path.parent_path(), .name = path.stem().string()};
    if (const auto name = root.find("name")) config.name = name->name();
    if (!root.find("name")) config.origin = path;
    if (const auto description = root.find("description")) config.description = description->text();
    if (const auto protocol = root.find("protocol")) config.protocol = read_protocol(*protocol);
    if (const auto metrics = root.find("metrics")) config.metrics = read_metric_list(*metrics);
    DistinctNames dataset_names;
    for (const JsonValue& entry : filled_list(root.at("datasets"))) {
        config.datasets.push_back(read_dataset_entry(entry, config.folder));
        dataset_names.require(config.datasets.back().name, entry);
    }
    read_methods_and_comparisons(root, own, config);
    if (const auto figures = root.find("figures"))
        config.figures = mapped(figures->items(), read_figure_request);
    return config;
}

bool is_config_file(const std::filesystem::path& path) {
    if (lower_case(path.extension().string()).starts_with(".json")) return true;
    std::error_code absent;
    char first = 0;
    return std::filesystem::is_regular_file(path, absent) && (std::ifstream(path) >> first) && first == '{';
}

Config default_config(DatasetOptions dataset, std::vector<std::string> methods) {
    if (methods.empty()) methods = {"Auto", "SFAM+", "SFAM", "BR", "ECC", "KNN", "Majority"};
    Config config{.folder = dataset.path.parent_path(), .name = dataset.name, .origin = dataset.path};
    config.datasets.push_back(std::move(dataset));
    DistinctNames names;
    for (const std::string& name : methods) {
        if (names.add(name)) config.methods.push_back(default_method(name));
    }
    return config;
}

}  // namespace mdcbench
