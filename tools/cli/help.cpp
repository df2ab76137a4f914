#include "tools/cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/support/embedded.hpp"
#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"

namespace mdcbench::cli {
namespace {

constexpr std::size_t help_width = 100;
constexpr std::string_view tagline = "compare, train and apply multi-dimensional and multi-label classifiers";

std::string spelling(const Option& option) {
    if (option.may_stand_alone) return "--" + option.name + " [" + option.value + "]";
    return "--" + option.name + (option.value.empty() ? "" : " " + option.value);
}

std::string usage_line(const Command& command) {
    std::string line = "mdcbench " + command.name;
    for (const Argument& argument : command.arguments) {
        line += argument.arity == Arity::one ? " " + argument.name : " [" + argument.name + "...]";
    }
    bool has_optional = false;
    for (const Option& option : command.options) {
        if (option.required) line += " " + spelling(option);
        has_optional = has_optional || !option.required;
    }
    return line + (has_optional ? " [OPTIONS]" : "");
}

std::vector<Term> argument_terms(const Command& command) {
    return mapped(command.arguments, [](const Argument& one) { return Term{one.name, one.help}; });
}

std::vector<Term> option_terms(const Command& command) {
    return mapped(command.options, [](const Option& one) { return Term{spelling(one), one.help}; });
}

/// A line of plain text for roff.
std::string roff(std::string_view text) {
    const std::map<char, std::string> escapes{
        {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'\n', "\n.PP\n\\&"}};
    std::string result = "\\&";
    for (const char c : text) result += escapes.contains(c) ? escapes.at(c) : std::string(1, c);
    return result + '\n';
}

std::string roff_terms(const std::vector<Term>& terms) {
    std::string text;
    for (const Term& term : terms) text += ".TP\n.B\n" + roff(term.name) + roff(term.meaning);
    return text;
}

std::string completion_case(const Command& command) {
    std::string options = "--help";
    std::string valued;
    std::string folders;
    for (const Option& option : command.options) {
        options += " --" + option.name;
        if (!option.value.empty() && !option.may_stand_alone)
            (option.value == "DIR" ? folders : valued) += " --" + option.name;
    }
    return fmt::format("        '{} '*) options='{}' valued='{} ' folders='{} ' ;;\n", command.name, options,
                       valued, folders);
}

}  // namespace

std::string wrap_words(std::string_view text, std::size_t indent) {
    const std::string next_line = "\n" + std::string(indent, ' ');
    std::vector<std::string> paragraphs;
    while (!text.empty())
        paragraphs.push_back(
            join(broken_lines(take_line(text), static_cast<double>(help_width - indent)), next_line));
    return join(paragraphs, "\n" + next_line) + "\n";
}

std::string term_list(std::string_view heading, const std::vector<Term>& terms) {
    if (terms.empty()) return {};
    std::size_t width = 0;
    for (const Term& term : terms) width = std::max(width, term.name.size());
    std::string text = fmt::format("\n{}:\n", heading);
    for (const Term& term : terms)
        text += fmt::format("  {:{}}  {}", term.name, width, wrap_words(term.meaning, width + 4));
    return text;
}

std::string overview_help(std::span<const Command> commands, std::string_view group) {
    const std::string prefix = group.empty() ? "" : fmt::format("{} ", group);
    std::vector<Term> terms;
    for (const Command& command : commands) {
        if (command.name.starts_with(prefix)) terms.push_back({command.name, command.summary});
    }
    return fmt::format(
        "mdcbench: {}\n\nUsage: mdcbench {}COMMAND [ARGUMENTS] [OPTIONS]\n{}\n"
        "'mdcbench COMMAND --help' describes a command; 'mdcbench --version' prints the version.\n",
        tagline, prefix, term_list("Commands", terms));
}

std::string command_help(const Command& command) {
    std::string text = fmt::format("{}\n\nUsage: {}\n", command.summary, usage_line(command));
    if (!command.description.empty()) text += '\n' + wrap_words(command.description, 0);
    std::vector<Term> options = option_terms(command);
    options.push_back({"--help", "show this text"});
    text += term_list("Arguments", argument_terms(command)) + term_list("Options", options);
    if (!command.examples.empty()) text += "\nExamples:\n";
    for (const std::string& example : command.examples) text += "  " + example + '\n';
    return text;
}

std::string man_page(std::span<const Command> commands) {
    std::string page = fmt::format(
        ".TH MDCBENCH 1 \"\" \"mdcbench {}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\nmdcbench \\- {}\n"
        ".SH SYNOPSIS\n.nf\n",
        program_version(), tagline);
    for (const Command& command : commands) page += roff(usage_line(command));
    page += roff("mdcbench [COMMAND] --help") + roff("mdcbench --version") + ".fi\n.SH DESCRIPTION\n" +
            roff(
                "mdcbench predicts several class columns of a table at once. It runs cross-validated "
                "comparisons of methods with significance tests, and trains models for later use.\n"
                "Results go to standard output; progress and warnings go to standard error. "
                "Only 'data fetch' and the option --fetch use the network.") +
            ".SH COMMANDS\n";
    for (const Command& command : commands) {
        page += ".SS\n" + roff(usage_line(command)) + roff(command.summary + ". " + command.description) +
                roff_terms(argument_terms(command)) + roff_terms(option_terms(command));
        if (command.examples.empty()) continue;
        page += ".PP\nExamples:\n.RS\n.EX\n";
        for (const std::string& example : command.examples) page += roff(example);
        page += ".EE\n.RE\n";
    }
    return page + ".SH EXIT STATUS\n" +
           roff_terms({{"0", "Done."}, {"1", "Failed."}, {"2", "Bad usage, config or input."}}) +
           ".SH ENVIRONMENT\n" +
           roff_terms(
               {{"MDCBENCH_DATA", "The folder of the catalog's data files, unless --data-dir is given."},
                {"XDG_CACHE_HOME", "Holds that folder by default; ~/.cache if not set."},
                {"MDCBENCH_PYTHON", "The interpreter for a config's Python classes; python3 if not set."}}) +
           ".SH FILES\n" +
           roff_terms({{"PREFIX/share/mdcbench/configs", "The shipped suites; demo.json needs no download."},
                       {"PREFIX/share/doc/mdcbench", "The manual."}});
}

std::string bash_completion(std::span<const Command> commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += fmt::format(" '{}'", command.name);
        cases += completion_case(command);
    }
    return fmt::format(R"(# shellcheck shell=bash
_mdcbench() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
    local typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}} " options='' valued='' folders='' name
    case $typed in
{}    esac
    typed=${{typed# }}
    COMPREPLY=()
    if [[ -z $options ]]; then
        for name in{} --help --version; do
            [[ $name == "$typed$word"* ]] || continue
            name=${{name#"$typed"}}
            COMPREPLY+=("${{name%% *}}")
        done
    elif [[ $folders == *" $previous "* ]]; then
        compopt -o dirnames
    elif [[ $word == -* && $valued != *" $previous "* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    else
        compopt -o default
    fi
}}
complete -F _mdcbench mdcbench
)",
                       cases, names);
}

}  // namespace mdcbench::cli
