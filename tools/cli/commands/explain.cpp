#include <filesystem>

#include "core/model/model_file.hpp"
#include "core/support/files.hpp"
#include "experiments/report/model_document.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"

namespace mdcbench::cli {
namespace {

constexpr std::uint64_t default_top = 10;

Status explain(const Arguments& arguments) {
    const std::size_t top = arguments.whole_number("top", 1).value_or(default_top);
    const TrainedModel trained = load_model(arguments.text("MODEL"));
    doc::Document document = model_document(trained, top);
    print(doc::to_text(document));

    const std::vector<doc::Figure> figures = model_heat_maps(trained);
    if (!arguments.has("out")) {
        if (!figures.empty()) note("Add --out DIR for a page with the heat maps.");
        return Status::done;
    }
    const std::filesystem::path folder = arguments.text("out");
    if (!figures.empty()) document.blocks.emplace_back(doc::Heading{"Heat maps"});
    for (const doc::Figure& figure : figures) {
        write_file(folder / figure.file, figure.svg);
        document.blocks.emplace_back(figure);
    }
    const std::filesystem::path page = folder / "explanation.html";
    write_file(page, doc::to_html(document));
    note("Wrote " + page.string());
    return Status::done;
}

}  // namespace

std::vector<Command> explain_commands() {
    return {
        {.name = "explain",
         .summary = "Show what a saved model has learned",
         .description = "For each target, lists the strongest original features, and the augmented features "
                        "that were selected with the target that each comes from.",
         .arguments = {{"MODEL", "a file that 'mdcbench train' wrote"}},
         .options = {{"top", "N", "list N features per table (default: " + std::to_string(default_top) + ")"},
                     {"out", "DIR", "also write explanation.html and the heat maps, as SVG, into DIR"}},
         .examples = {"mdcbench explain cars.model", "mdcbench explain cars.model --top 5 --out explained"},
         .run = explain}};
}

}  // namespace mdcbench::cli
