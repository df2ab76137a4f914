#include <fmt/format.h>

#include "core/model/registry.hpp"
#include "core/support/text.hpp"
#include "experiments/analysis/verify/agreement.hpp"
#include "experiments/report/verify_tables.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/help.hpp"

namespace mdcbench::cli {
namespace {

void add_term(const Parameter& parameter, std::vector<Term>& terms) {
    const std::string grid = join(mapped(parameter.grid, value_text), ", ");
    terms.push_back({"  " + setting_text({parameter.name, parameter.default_value}),
                     fmt::format("{} ({}){}", parameter.help, parameter.valid_values(),
                                 grid.empty() ? "" : "; tuning tries " + grid)});
}

/// The kinds of a part other than the default, each with its parameters.
std::string describe_other_kinds(const Parameter& part) {
    std::string text;
    for (std::size_t kind = 0; part.parameters_of && kind < part.choices.size(); ++kind) {
        if (ParameterValue(part.choices[kind]) == part.default_value) continue;
        std::vector<Term> terms{{"  " + part.name + "=" + part.choices[kind], part.choice_help[kind]}};
        for (const Parameter& parameter : part.parameters_of(kind)) add_term(parameter, terms);
        text += term_list("  With " + part.choices[kind], terms).substr(1);
    }
    return text;
}

std::string describe_method(const MethodEntry& entry) {
    constexpr std::size_t indent = 2;
    std::string text = fmt::format("{}\n  {}", entry.name, wrap_words(entry.help, indent));
    if (!entry.note.empty()) text += "  " + wrap_words("Note: " + entry.note + ".", indent);
    const std::vector<std::string> kinds{"none", "decision values", "shares of votes", "probabilities"};
    text += fmt::format("  Scores: {}.\n", name_of(MethodSettings(entry).scores(), kinds));

    std::vector<Term> terms;
    for (const Parameter& parameter : entry.parameters()) add_term(parameter, terms);
    // The list opens with a line end, which would part it from its method.
    return text + term_list("  Parameters", terms).substr(1);
}

std::string describe_agreement(const MethodEntry& entry) {
    std::vector<Term> terms;
    for (const MethodAgreement& row : recorded_agreement()) {
        if (row.method != entry.name) continue;
        terms.push_back({"  " + row.source + (row.rough ? ", rough guide" : ""),
                         (row.settings.empty() ? "" : "with " + row.settings + ": ") + agreement_words(row)});
    }
    if (terms.empty()) return "  Agreement with published results: no published figure has been compared.\n";
    return term_list("  Agreement with published results, as measured by `mdcbench verify`", terms).substr(1);
}

Status list_methods(const Arguments& arguments) {
    std::string text;
    for (const std::string& name : arguments.all("METHOD")) {
        const MethodEntry& entry = find_method(name);
        text += (text.empty() ? "" : "\n") + describe_method(entry);
        for (const Parameter& parameter : entry.parameters()) text += describe_other_kinds(parameter);
        text += describe_agreement(entry);
    }
    if (text.empty()) {
        for (const MethodEntry& entry : registered_methods())
            text += fmt::format("{:<12}{}\n", entry.name, entry.help);
        text += "\n'mdcbench methods NAME' shows a method's parameters.\n";
    }
    print(text);
    return Status::done;
}

}  // namespace

std::vector<Command> methods_commands() {
    return {{.name = "methods",
             .summary = "List the methods, or show the parameters of some",
             .description = "A config sets a parameter beside the method's name, as in "
                            R"({"method": "KNN", "k": 3}. Names ignore letter case.)",
             .arguments = {{"METHOD",
                            "show these in full: their parameters, those of every learner, and their "
                            "agreement with published results",
                            Arity::any}},
             .examples = {"mdcbench methods", "mdcbench methods SFAM ECC"},
             .run = list_methods}};
}

}  // namespace mdcbench::cli
