#include "experiments/results/figure_contents.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Checks the names in one entry of "figures".
void check_figure(const SuiteResults& suite, std::size_t index, const std::string& file) {
    const FigureRequest& figure = suite.figures[index];
    const auto refuse = [&](std::string_view key, const std::string& cause, const std::string& cure) {
        throw InputError(
            {.file = file, .key = fmt::format("figures[{}].{}", index, key), .cause = cause, .cure = cure});
    };
    const auto require_name = [&](std::string_view key, const std::string& name, const auto& names) {
        if (!position_of(name, names))
            refuse(key, "'" + name + "' is not in this suite", did_you_mean(name, names));
    };
    for (const std::string& name : figure.datasets)
        require_name("datasets", name, mapped(suite.datasets, &DatasetRecord::entry_name));
    for (const std::string& key : figure.metrics) require_name("metrics", key, keys_of(suite.metrics));
    for (const std::string& name : figure.reference) require_name("reference", name, method_names(suite));
    if (!figure.is_curve()) return require_name("method", figure.method, method_names(suite));
    const std::vector<std::size_t> methods = figure_methods(suite, figure);
    if (const HandicapKey* key = find_handicap_key(figure.parameter)) {
        if (methods.empty()) require_name("method", figure.method, method_names(suite));
        for (const DatasetRecord& dataset : suite.datasets) {
            const Handicap& handicap = dataset.protocol.handicap;
            if (!is_among(key->name, handicap.varied))
                refuse("parameter", "the protocol has no list of its values", "give it one");
            if (figure.log && handicap.*key->field == 0)
                refuse("log", "the list has a value of 0", "use a linear axis");
        }
        return;
    }
    if (methods.empty()) {
        const std::string whose = figure.method.empty() ? "" : " of '" + figure.method + "'";
        const std::string over = figure.parameter.empty() ? "" : " over '" + figure.parameter + "'";
        refuse("method", "the suite has no grid" + whose + over,
               R"(name an entry of "methods" that has such a "grid", and no "tune")");
    }
    if (figure.type != FigureType::curve) return;
    for (const std::size_t m : methods) {
        const std::optional<double> x =
            suite.methods[m].number(curve_parameter(suite.methods[m], figure).value());
        if (!x) refuse("parameter", "its grid has a value that is no number", "a curve needs numbers");
        if (figure.log && x <= 0) refuse("log", "the grid has a value of 0 or less", "use a linear axis");
    }
}

}  // namespace

std::vector<std::size_t> figure_datasets(const SuiteResults& suite, const FigureRequest& figure) {
    const std::vector<std::string> names = mapped(suite.datasets, &DatasetRecord::entry_name);
    std::vector<std::size_t> datasets;
    for (const std::string& name : figure.datasets.empty() ? names : figure.datasets) {
        for (std::size_t d = 0; d < names.size(); ++d) {
            if (lower_case(names[d]) == lower_case(name) && !is_among(d, datasets)) datasets.push_back(d);
        }
    }
    return datasets;
}

std::vector<std::size_t> figure_methods(const SuiteResults& suite, const FigureRequest& figure) {
    std::vector<std::size_t> methods;
    if (!figure.is_curve()) {
        if (const auto method = position_of(figure.method, method_names(suite))) methods.push_back(*method);
        return methods;
    }
    for (std::size_t m = 0; m < suite.methods.size(); ++m) {
        const MethodRecord& method = suite.methods[m];
        const bool named = figure.method.empty() ||
                           position_of(figure.method, {method.base, method.entry_name(), method.name});
        const bool varied = figure.type == FigureType::curve ? curve_parameter(method, figure).has_value()
                                                             : !method.grid.empty();
        const bool follows_protocol = find_handicap_key(figure.parameter) != nullptr && !method.quoted;
        if (named && (varied || follows_protocol)) methods.push_back(m);
    }
    return methods;
}

std::optional<std::string> curve_parameter(const MethodRecord& method, const FigureRequest& figure) {
    const std::optional<std::size_t> axis = position_of(figure.parameter, method.grid);
    return axis ? std::optional(method.grid[*axis]) : std::nullopt;
}

bool needs_model(const SuiteResults& suite, std::size_t dataset, std::size_t method) {
    return std::ranges::any_of(suite.figures, [&](const FigureRequest& figure) {
        return figure.type != FigureType::curve && figure_draws(suite, figure, dataset, method);
    });
}

bool figure_draws(const SuiteResults& suite, const FigureRequest& figure, std::size_t dataset,
                  std::size_t method) {
    return is_among(dataset, figure_datasets(suite, figure)) &&
           is_among(method, figure_methods(suite, figure));
}

void check_figures(const SuiteResults& suite, const std::string& file) {
    for (std::size_t index = 0; index < suite.figures.size(); ++index) check_figure(suite, index, file);
}

}  // namespace mdcbench
