#include <fmt/format.h>

#include "core/model/registry.hpp"
#include "core/support/lists.hpp"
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

/// The parameter `learner`, which describes every base learner.
Parameter learner_parameter() {
    ParameterBinder bind;
    static_cast<void>(bind_learner(bind));
    return bind.parameters().front();
}

std::string describe_learner(const Parameter& learners, std::size_t kind) {
    std::vector<Term> terms;
    for (const Parameter& parameter : learners.parameters_of(kind)) add_term(parameter, terms);
    return fmt::format("{}\n  {}", learners.choices[kind], wrap_words(learners.choice_help[kind], 2)) +
           term_list("  Parameters", terms).substr(1);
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
    const Parameter learners = learner_parameter();
    std::string text;
    for (const std::string& name : arguments.all("NAME")) {
        if (!text.empty()) text += '\n';
        if (const std::optional<std::size_t> kind = position_of(name, learners.choices)) {
            text += describe_learner(learners, *kind);
        } else {
            const MethodEntry& entry = find_method(name);
            text += describe_method(entry) + describe_agreement(entry);
        }
    }
    if (text.empty()) {
        for (const MethodEntry& entry : registered_methods())
            text += fmt::format("{:<12}{}\n", entry.name, entry.help);
        text += "\nBase learners: " + join(learners.choices, ", ") +
                ".\n'mdcbench methods NAME' shows the parameters of a method or a learner.\n";
    }
    print(text);
    return Status::done;
}

}  // namespace

std::vector<Command> methods_commands() {
    return {{.name = "methods",
             .summary = "List the methods, or show the parameters of some",
             .description = "A config sets a parameter beside the method's name, as in "
                            R"({"method": "KNN", "k": 3}. A method's name ignores letter case.)",
             .arguments = {{"NAME",
                            "methods or base learners to show in full, with their parameters and any "
                            "agreement with published results",
                            Arity::any}},
             .examples = {"mdcbench methods", "mdcbench methods SFAM ECC", "mdcbench methods svm"},
             .run = list_methods}};
}

}  // namespace mdcbench::cli
