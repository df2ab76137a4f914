#include <fmt/format.h>

#include "experiments/registry/registry.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/help.hpp"

namespace mdcbench::cli {
namespace {

std::string_view scores_in_words(ScoreKind kind) {
    switch (kind) {
        case ScoreKind::decision:
            return "decision values";
        case ScoreKind::share:
            return "shares of votes";
        case ScoreKind::probability:
            return "probabilities";
        case ScoreKind::none:
            break;
    }
    return "none";
}

std::string describe_method(const MethodEntry& entry) {
    constexpr std::size_t indent = 2;
    std::string text = fmt::format("{}\n  {}", entry.name, wrap_words(entry.help, indent));
    if (!entry.note.empty()) text += "  " + wrap_words("Note: " + entry.note + ".", indent);
    text += fmt::format("  Scores: {}.\n", scores_in_words(entry.scores));

    std::vector<Term> terms;
    terms.reserve(entry.parameters.size());
    for (const Parameter& parameter : entry.parameters) {
        terms.push_back({fmt::format("  {}={}", parameter.name, value_text(parameter.default_value)),
                         fmt::format("{} ({})", parameter.help, parameter.valid_values())});
    }
    // The list opens with a line end, which would part it from its method.
    return terms.empty() ? text : text + term_list("  Parameters", terms).substr(1);
}

Status list_methods(const Arguments& arguments) {
    std::string text;
    for (const std::string& name : arguments.has("METHOD") ? arguments.all("METHOD") : method_names()) {
        text += (text.empty() ? "" : "\n") + describe_method(find_method(name));
    }
    print(text);
    return Status::done;
}

}  // namespace

std::vector<Command> methods_commands() {
    return {{.name = "methods",
             .summary = "List the methods with their parameters and defaults",
             .description = "A config sets a parameter beside the method's name, as in "
                            R"({"method": "KNN", "k": 3}. Names ignore letter case.)",
             .arguments = {{"METHOD", "show these methods alone", Arity::any}},
             .examples = {"mdcbench methods", "mdcbench methods SFAM ECC"},
             .run = list_methods}};
}

}  // namespace mdcbench::cli
