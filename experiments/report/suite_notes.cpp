#include <fmt/format.h>

#include <algorithm>

#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"
#include "experiments/report/suite_tables.hpp"

namespace mdcbench {
namespace {

std::string as_sentence(std::string_view text) {
    text = trim(text);
    return std::string(text) + (text.ends_with('.') ? "" : ".");
}

/// "fold 3", "folds 1-4, 7"; the folds are sorted and count from 0.
std::string fold_ranges(const std::vector<std::size_t>& folds) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, end = 0; first < folds.size(); first = end) {
        ++end;
        while (end < folds.size() && folds[end] == folds[end - 1] + 1) ++end;
        ranges.push_back(std::to_string(folds[first] + 1));
        if (end - first > 1) ranges.back() += fmt::format("-{}", folds[end - 1] + 1);
    }
    return (folds.size() == 1 ? "fold " : "folds ") + join(ranges, ", ");
}

/// A line for each message that `messages` gives for some unit; methods with the same folds share it.
void add_problem_lines(std::vector<std::string>& lines, const SuiteResults& suite, std::string_view label,
                       std::vector<std::string> (*messages)(const UnitResult*)) {
    const UnitGrid grid = unit_grid(suite);
    for (std::size_t d = 0; d < grid.rows(); ++d) {
        Gathered<std::string> methods;
        for (std::size_t m = 0; m < grid.cols(); ++m) {
            Gathered<std::size_t> folds;
            for (std::size_t fold = 0; fold < grid(d, m).size(); ++fold) {
                for (const std::string& message : messages(grid(d, m)[fold])) folds.add(message, fold);
            }
            for (const auto& [message, where] : folds.groups) {
                methods.add(fold_ranges(where) + (message.empty() ? "" : ": ") + message,
                            suite.methods[m].name);
            }
        }
        for (const auto& [what, names] : methods.groups) {
            lines.push_back(
                fmt::format("{}: {} on {}, {}", label, listed(names), suite.datasets[d].name, what));
        }
    }
}

std::string positive_classes_text(const DatasetRecord& dataset) {
    Gathered<std::string> labels;
    for (const DimensionRecord& label : dataset.dimensions)
        labels.add("'" + label.classes.at(label.positive) + "'", label.name);
    if (labels.groups.size() == 1) return labels.groups.front().first + " for every label";
    const auto parts =
        labels.map([](auto& positive, auto& names) { return positive + " for " + listed(names); });
    return "(" + join(parts, "; ") + ")";
}

std::optional<std::string> positive_class_note(const SuiteResults& suite) {
    if (std::ranges::none_of(suite.metrics, [](const Metric* metric) { return metric->multi_label_only; })) {
        return std::nullopt;
    }
    Gathered<std::string> datasets;
    for (const DatasetRecord& dataset : suite.datasets) {
        if (dataset.is_multi_label()) datasets.add(positive_classes_text(dataset), dataset.name);
    }
    if (datasets.groups.empty()) return std::nullopt;
    const auto parts =
        datasets.map([](auto& classes, auto& names) { return classes + " of " + listed(names); });
    return "The positive class is " + join(parts, "; ") + ".";
}

std::string dataset_provenance(const DatasetRecord& dataset) {
    const ProtocolRecord& protocol = dataset.protocol;
    std::string text =
        fmt::format("{}: folds {}{}, seed {}; {}, scaled on {}.", dataset.name, protocol.folds_text(),
                    (protocol.time.empty() ? "" : " along " + protocol.time) +
                        (protocol.group.empty() ? "" : " by " + protocol.group),
                    protocol.seed, counted(dataset.encoded_features, "encoded feature"),
                    protocol.scaled_per_fold ? "each fold's training rows" : "all rows");
    if (const std::string handicap = protocol.handicap.text(); !handicap.empty())
        text += " Its training rows had " + handicap + ".";
    if (!protocol.weights.empty())
        text += " Training rows were weighted by " + protocol.weights + "; each test row counts once.";
    if (!dataset.credit.empty()) text += " Credit: " + as_sentence(dataset.credit);
    for (const FileChecksum& file : dataset.checksums)
        text += fmt::format(" {} has SHA-256 {}.", file.file, file.sha256);
    for (const std::string& warning : worded(dataset.warnings)) text += " Warning: " + as_sentence(warning);
    return text;
}

std::string method_provenance(const MethodRecord& method) {
    std::string text = method.name;
    if (method.quoted)
        return fmt::format("{}: the {} of {}", text, method.quoted->column,
                           as_sentence(method.quoted->citation));
    if (method.base != method.name) text += ": " + (method.base.empty() ? "an outside method" : method.base);
    if (!method.parameters.empty()) text += " with " + settings_text(method.parameters);
    if (method.seeds > 1) text += ", on " + counted(method.seeds, "seed");
    return text + "." + (method.note.empty() ? "" : " " + as_sentence(method.note));
}

/// Much of a method's score is its learner's, so a note names each learner that a method's name does not.
void add_learner_note(std::vector<std::string>& notes, const SuiteResults& suite,
                      const std::vector<std::size_t>& methods) {
    Gathered<std::string> users;
    for (const std::size_t m : methods) {
        const MethodRecord& method = suite.methods[m];
        const auto learner = std::ranges::find(method.parameters, "learner", &Setting::name);
        if (learner == method.parameters.end() ||
            method.name.find(value_text(learner->value)) != std::string::npos)
            continue;
        users.add_once(value_text(learner->value), method.entry_name());
    }
    const auto parts =
        users.map([](auto& learner, auto& names) { return learner + " for " + listed(names, names.size()); });
    if (!parts.empty()) notes.push_back("The base learner is " + join(parts, "; ") + ".");
}

void add_quotation_notes(std::vector<std::string>& notes, const SuiteResults& suite,
                         const std::vector<std::size_t>& methods) {
    Gathered<std::string> cited;
    Gathered<std::string> elsewhere;
    bool gaps = false;
    for (const std::size_t m : methods) {
        const MethodRecord& method = suite.methods[m];
        if (!method.quoted) continue;
        const auto& [column, citation, cells] = *method.quoted;
        cited.add(citation,
                  column == method.name ? column : fmt::format("{} (there {})", method.name, column));
        for (const QuotedCell& cell : cells) {
            if (!cell.measured_on.empty()) elsewhere.add_once(cell.measured_on, cell.dataset);
        }
        gaps = gaps || cells.size() < (suite.datasets.size() - method.skipped.size()) * suite.metrics.size();
    }
    for (const auto& [citation, names] : cited.groups)
        notes.push_back(fmt::format("{} {}: quoted from {}", quoted_mark, listed(names, names.size()),
                                    as_sentence(citation)));
    for (const auto& [what, sets] : elsewhere.groups)
        notes.push_back(fmt::format("{} On {}: quoted, but measured on {}.", elsewhere_mark,
                                    listed(sets, sets.size()), what));
    if (gaps) notes.emplace_back("Any other dash in a quoted column: its source has no such figure.");
}

}  // namespace

std::vector<std::string> skip_notes(const SuiteResults& suite, const std::vector<std::size_t>& methods) {
    Gathered<std::string> skipping;
    for (const std::size_t m : methods) {
        Gathered<std::string> sets;
        for (const SkippedSet& set : suite.methods[m].skipped) sets.add(set.why, set.dataset);
        for (const auto& [why, names] : sets.groups)
            skipping.add(listed(names, names.size()) + ": " + as_sentence(why), shown_name(suite.methods[m]));
    }
    return skipping.map([](auto& why, auto& names) { return "A dash for " + listed(names) + " on " + why; });
}

std::vector<std::string> reading_notes(const SuiteResults& suite, const std::vector<std::size_t>& methods) {
    std::vector<std::string> notes = skip_notes(suite, methods);
    add_learner_note(notes, suite, methods);
    add_quotation_notes(notes, suite, methods);
    if (const std::string handicap = suite.datasets.front().protocol.handicap.text();
        !handicap.empty() && sets_by_handicap(suite).groups.size() == 1)
        notes.push_back("The training rows had " + handicap + "; the test rows are as in the files.");
    Gathered<std::string> seeded;
    for (const std::size_t m : methods) {
        if (suite.methods[m].seeds > 1)
            seeded.add_once(counted(suite.methods[m].seeds, "seed"), suite.methods[m].entry_name());
    }
    for (const auto& [seeds, names] : seeded.groups)
        notes.push_back(fmt::format("{}: a fold's score is the mean over {}.", listed(names), seeds));
    for (const auto& [kind, words] :
         {std::pair{DatasetKind::rebuilt, "Rebuilt, not the authors' own files: "},
          {DatasetKind::imitated, "Imitated, with classes of our own making: "}}) {
        std::vector<std::string> names;
        for (const DatasetRecord& dataset : suite.datasets) {
            if (dataset.kind == kind) names.push_back(dataset.name);
        }
        if (!names.empty()) notes.push_back(words + listed(names) + ".");
    }
    if (auto positive = positive_class_note(suite)) notes.push_back(std::move(*positive));
    if (std::ranges::count(suite.metrics, find_metric("macro_f1")) > 0) {
        notes.emplace_back(
            "Macro F1 scores 0 for a label that a fold neither has nor is predicted to have. Mulan scores 1 "
            "there, so its figures are higher where labels are rare; macro_f1_mulan follows it.");
    }
    Gathered<std::string> noted;
    for (const std::size_t m : methods) {
        if (!suite.methods[m].note.empty()) noted.add(suite.methods[m].note, shown_name(suite.methods[m]));
    }
    for (const auto& [note, names] : noted.groups)
        notes.push_back(listed(names, 3) + ": " + as_sentence(note));
    return notes;
}

std::vector<std::string> unit_problems(const SuiteResults& suite) {
    using Messages = std::vector<std::string>;
    std::vector<std::string> lines;
    add_problem_lines(lines, suite, "Failed", [](const UnitResult* unit) {
        return unit != nullptr && unit->failure ? Messages{*unit->failure} : Messages{};
    });
    add_problem_lines(lines, suite, "Missing",
                      [](const UnitResult* unit) { return Messages(unit == nullptr ? 1 : 0); });
    add_problem_lines(lines, suite, "Warning", [](const UnitResult* unit) {
        return unit != nullptr ? worded(unit->warnings) : Messages{};
    });
    return lines;
}

std::vector<doc::Block> provenance(const SuiteResults& suite) {
    const Environment& machine = suite.environment;
    return {doc::Paragraph{fmt::format(
                "Run by mdcbench {}, built with {}, with {} on {}. manifest.json holds the whole config.",
                machine.version, machine.compiler, counted(machine.threads, "thread"), machine.cpu)},
            doc::Paragraph{"The data sets:"}, doc::List{mapped(suite.datasets, dataset_provenance)},
            doc::Paragraph{"The methods:"}, doc::List{mapped(suite.methods, method_provenance)}};
}

}  // namespace mdcbench
