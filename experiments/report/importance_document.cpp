#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "experiments/document/drawing/svg.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/model_document.hpp"

namespace mdcbench {
namespace {

struct Bar {
    std::size_t column = 0;
    std::string name;
    double value = 0;
};

/// The columns whose worth is beyond chance, greatest first. The model is not said to rely on a column if it
/// is right more often with that column shuffled.
std::vector<Bar> strongest(const TrainedModel& trained, const Explained& explained, std::size_t target,
                           std::size_t top) {
    constexpr double least_worth = 5e-4;
    const Importance& importance = explained.importance;
    // The largest of n standard normal values is seldom above sqrt(2 log n).
    const auto columns = static_cast<double>(importance.values.cols());
    const double least_standard_errors = std::max(2.5, std::sqrt(2 * std::log(columns + 1)));
    std::vector<Bar> bars;
    for (std::size_t f = 0; f < importance.values.cols(); ++f) {
        const double value = importance.values(target, f);
        if (!explained.row && importance.accuracy_lost(target, f) < 0) continue;
        const double size = explained.row ? std::abs(value) : value;
        if (size > std::max(least_worth, least_standard_errors * importance.standard_errors(target, f)))
            bars.push_back({f, trained.encoding.features()[f].name, value});
    }
    std::ranges::stable_sort(bars, std::greater(), [](const Bar& bar) { return std::abs(bar.value); });
    bars.resize(std::min(top, bars.size()));
    return bars;
}

std::string bar_chart(const std::string& title, const std::vector<Bar>& bars,
                      const std::function<std::string(double)>& written) {
    constexpr double step = 22;
    constexpr double top = 36;
    constexpr double longest = 320;
    const std::vector<std::string> labels = mapped(bars, [](const Bar& bar) { return svg::label(bar.name); });
    const double left = svg::widest(labels) + 20;
    svg::Canvas canvas;
    canvas.text({12, 18}, title, {.size = 13, .bold = true});
    for (std::size_t at = 0; at < bars.size(); ++at) {
        const double y = top + step * static_cast<double>(at);
        const double length = longest * std::abs(bars[at].value / bars.front().value);
        canvas.text({left - 8, y + step / 2}, labels[at], {.anchor = svg::Anchor::end});
        canvas.shape(svg::box({left, y + 3}, length, step - 6), bars[at].value > 0 ? "#0072b2" : "#d55e00");
        canvas.text({left + length + 6, y + step / 2}, written(bars[at].value));
    }
    const double bottom = top + step * static_cast<double>(bars.size());
    canvas.line({{left, top}, {left, bottom}});
    return canvas.finish(std::max(left + longest + 90, svg::text_width(title, 13) + 40), bottom + 12, title);
}

std::string points(double share) {
    return fmt::format("{:+.1f} points", 100 * share);
}

std::string leading(const std::vector<Bar>& bars) {
    std::vector<std::string> names;
    for (const Bar& bar : bars) {
        if (names.size() < 3 && bar.value > 0) names.push_back(bar.name);
    }
    return join(names, ", then ");
}

void add_target(doc::Document& document, const Explained& explained, std::size_t j, const std::string& name,
                const std::vector<Bar>& bars) {
    const std::string right = fmt::format(
        "The model gets {} right in {:.1f}% of these rows; always guessing the commonest class gets {:.1f}%.",
        name, 100 * explained.accuracy[j], 100 * explained.commonest[j]);
    if (bars.empty()) {
        document.blocks.emplace_back(doc::Paragraph{right + " No single column helps beyond chance."});
        return;
    }
    document.blocks.emplace_back(
        doc::Paragraph{fmt::format("{} It relies most on {}.", right, leading(bars))});
    double total = 0;
    for (std::size_t f = 0; f < explained.importance.values.cols(); ++f) {
        if (explained.importance.accuracy_lost(j, f) >= 0)
            total += std::max(explained.importance.values(j, f), 0.0);
    }
    const auto share = [total](double value) { return fmt::format("{:.1f}%", 100 * value / total); };
    doc::Panel panel{.columns = {{"column"},
                                 {"share of the reliance", doc::Align::right},
                                 {"accuracy when it is shuffled", doc::Align::right}}};
    for (const Bar& bar : bars)
        panel.rows.push_back({{bar.name},
                              {share(bar.value)},
                              {points(0 - explained.importance.accuracy_lost(j, bar.column))}});
    const std::string title = "What " + svg::label(name) + " depends on";
    document.blocks.emplace_back(doc::Table{title, {panel}});
    document.blocks.emplace_back(doc::Figure{title + ": each column's share of the reliance.",
                                             bar_chart(title, bars, share),
                                             fmt::format("importance-{}.svg", j + 1)});
}

void add_answer(doc::Document& document, const Explained& explained, std::size_t j, const std::string& name,
                const std::vector<Bar>& bars) {
    std::string text = fmt::format("The model answers {}, and is {}{:.0f}% sure.", explained.answers[j],
                                   explained.accuracy[j] > 0.995 ? "over " : "",
                                   std::min(100 * explained.accuracy[j], 99.0));
    if (const std::string first = leading(bars); !first.empty())
        text += fmt::format(" Most in favour: {}.", first);
    document.blocks.emplace_back(doc::Paragraph{bars.empty() ? text + " No single cell moves that." : text});
    if (bars.empty()) return;
    doc::Panel panel{.columns = {{"column"}, {"this row has"}, {"moves the answer by", doc::Align::right}}};
    for (const Bar& bar : bars)
        panel.rows.push_back({{bar.name},
                              {explained.cells[bar.column].empty() ? "(blank)" : explained.cells[bar.column]},
                              {points(bar.value)}});
    const std::string title = fmt::format("Why {} is {}", svg::label(name), svg::label(explained.answers[j]));
    document.blocks.emplace_back(doc::Table{title, {panel}});
    document.blocks.emplace_back(doc::Figure{title + ": a plus is in favour, a minus against.",
                                             bar_chart(title, bars, points),
                                             fmt::format("row-{}.svg", j + 1)});
}

void add_words(doc::Document& document, const TrainedModel& trained, const Explained& explained,
               std::size_t j, std::size_t top) {
    doc::Panel panel{.columns = {{"word"},
                                 {"column"},
                                 {"speaks for"},
                                 {"rows", doc::Align::right},
                                 {"moves their answers by", doc::Align::right}}};
    for (const TellingWord& word : explained.words[j]) {
        if (panel.rows.size() == top) break;
        panel.rows.push_back({{word.word},
                              {trained.encoding.features()[word.feature].name},
                              {trained.targets[j].classes[word.answer]},
                              {std::to_string(word.rows)},
                              {points(word.effect)}});
    }
    if (!panel.rows.empty()) document.blocks.emplace_back(doc::Table{"The most telling words", {panel}});
}

}  // namespace

doc::Document importance_document(const TrainedModel& trained, const Explained& explained, std::size_t top) {
    doc::Document document{
        explained.row ? fmt::format("Why the model answers as it does for row {}", *explained.row + 1)
                      : "What the model relies on"};
    document.blocks.emplace_back(doc::Paragraph{
        (explained.row
             ? fmt::format("Each cell of the row was replaced in turn by those of {} other rows, to see how "
                           "much surer it makes the model.",
                           explained.rows)
             : fmt::format("Each column was shuffled in turn among {} rows, to see how much worse the model "
                           "gets without it. Those that help no more than chance are left out.",
                           explained.rows)) +
        " Columns that say the same thing share the credit, and none of this shows a cause."});
    if (!explained.unused.empty())
        document.blocks.emplace_back(
            doc::Paragraph{"Not used by the model: " + listed(explained.unused) + "."});
    for (std::size_t j = 0; j < trained.targets.size(); ++j) {
        const std::string& name = trained.targets[j].name;
        document.blocks.emplace_back(doc::Heading{name});
        (explained.row ? add_answer : add_target)(document, explained, j, name,
                                                  strongest(trained, explained, j, top));
        add_words(document, trained, explained, j, top);
    }
    return document;
}

std::string importance_json(const TrainedModel& trained, const Explained& explained) {
    nlohmann::ordered_json all{{"rows", explained.rows}, {"not_used", explained.unused}};
    if (explained.row) all["row"] = *explained.row + 1;
    for (std::size_t j = 0; j < trained.targets.size(); ++j) {
        const std::string& target = trained.targets[j].name;
        all[explained.row ? "probability" : "accuracy"][target] = explained.accuracy[j];
        if (explained.row) {
            all["answer"][target] = explained.answers[j];
        } else {
            all["accuracy_of_commonest"][target] = explained.commonest[j];
        }
        const auto add = [&](const char* key, const Matrix<double>& values) {
            nlohmann::ordered_json& own = all[key][target] = nlohmann::ordered_json::object();
            for (std::size_t f = 0; f < values.cols(); ++f)
                own[trained.encoding.features()[f].name] = values(j, f);
        };
        add("importance", explained.importance.values);
        add("standard_error", explained.importance.standard_errors);
        add("accuracy_lost", explained.importance.accuracy_lost);
        for (const TellingWord& word : explained.words[j]) {
            all["words"][target].push_back({{"word", word.word},
                                            {"column", trained.encoding.features()[word.feature].name},
                                            {"class", trained.targets[j].classes[word.answer]},
                                            {"rows", word.rows},
                                            {"effect", word.effect}});
        }
    }
    return pretty_json(all);
}

}  // namespace mdcbench
