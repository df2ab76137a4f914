#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "core/model/decisions.hpp"
#include "core/model/trained_model.hpp"
#include "core/support/files.hpp"
#include "core/support/lists.hpp"
#include "core/support/parameters/grid.hpp"
#include "core/support/place.hpp"
#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/model_document.hpp"
#include "experiments/results/outputs.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "mdcbench/error.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

const MethodEntry& entry_from_flags(const Arguments& arguments) {
    return find_method(arguments.optional_text("method").value_or("Auto"));
}

/// Those of --set, and of the flags that stand for a parameter.
std::vector<Assignment> settings_from_flags(const Arguments& arguments) {
    std::vector<Assignment> given;
    for (const std::string& text : arguments.all("set")) given.push_back(Assignment::from_text(text));
    if (arguments.has("seconds")) given.push_back({"seconds", arguments.text("seconds")});
    if (arguments.has("balanced")) given.push_back({"balanced", "true"});
    return given;
}

std::vector<MethodSettings> candidates_from_flags(const Arguments& arguments) try {
    std::vector<GridAxis<std::string>> axes;
    for (const std::string& text : arguments.all("tune")) {
        const Assignment axis = Assignment::from_text(text);
        axes.push_back({axis.name, list_items(axis.value, axis.name)});
    }
    std::vector<MethodSettings> candidates;
    for (const GridPoint<std::string>& point : grid_points(std::move(axes))) {
        std::vector<Assignment> given = settings_from_flags(arguments);
        for (const auto& [name, value] : point) given.push_back({name, value});
        candidates.emplace_back(entry_from_flags(arguments), std::move(given));
    }
    return candidates;
} catch (const InputError& error) {
    const std::string& key = error.details().key;
    if (key == "seconds" && arguments.has(key)) throw placed(error, {.key = "--", .separator = ""});
    const auto sets_key = [&](const std::string& text) { return text.starts_with(key + "="); };
    if (key.empty()) throw;
    throw placed(error, {.key = std::ranges::any_of(arguments.all("tune"), sets_key) ? "--tune" : "--set",
                         .separator = " "});
}

std::shared_ptr<const Method> method_from_flags(const Arguments& arguments) {
    std::vector<std::shared_ptr<const Method>> candidates;
    for (const MethodSettings& settings : candidates_from_flags(arguments)) {
        settings.require_savable();
        candidates.push_back(settings.make());
    }
    if (!arguments.has("tune")) return candidates.front();
    TuningOptions options;
    options.metric = arguments.optional_text("tune-by").value_or(options.metric);
    try {
        return make_tuned(std::move(candidates), options);
    } catch (const InputError& error) {
        refuse_option("tune-by", error.details().cause, error.details().cure);
    }
}

void note_tuned_values(const Arguments& arguments, const MethodSettings& chosen) {
    std::vector<std::string> values;
    for (const std::string& text : arguments.all("tune"))
        values.push_back(setting_text(chosen.setting(Assignment::from_text(text).name)));
    if (!values.empty()) note("Tuning chose " + join(values, " ") + ".");
}

void note_nesting(const TrainedModel& trained, const Targets& y) {
    constexpr std::size_t most_named = 6;
    const bool respected = !nesting_of(*trained.model).pairs().empty();
    const Nesting nesting = respected ? nesting_of(*trained.model) : Nesting::fit(y);
    if (nesting.pairs().empty()) return;
    const std::vector<std::string> parts = mapped(nesting.pairs(), [&](const NestedPair& pair) {
        return trained.targets[pair.child].name + " within " + trained.targets[pair.parent].name;
    });
    note(printable(fmt::format("Nested targets: {}. {}", listed(parts, most_named),
                               respected ? "The model answers only pairs that exist."
                                         : "To answer only pairs that exist, add --set nested=true.")));
}

void note_accuracy(const Pipeline& pipeline) {
    const std::vector<std::string> targets = pipeline.target_names();
    std::vector<std::string> parts;
    for (const double accuracy : pipeline.held_out_accuracy())
        parts.push_back(fmt::format("{} {:.1f}%", targets[parts.size()], 100 * accuracy));
    if (!parts.empty()) note(printable("Right on held-out training rows: " + join(parts, ", ") + "."));
}

void note_kept_rows(const Model& model) {
    ArchiveWriter archive;
    model.save(archive);
    if (archive.has_rows())
        note(
            "This model holds training rows, encoded but easy to recover. Share it only as you would the "
            "data.");
}

/// Fails now rather than after a long fit. A pipe is left alone: its reader would take this for the end.
void require_writable(const std::filesystem::path& path) {
    std::error_code unknown;
    if (!std::filesystem::is_fifo(path, unknown)) const AtomicFile trial(path);
}

Status train(const Arguments& arguments) {
    require_replaceable(arguments.text("out"), "mdcbench model");
    if (arguments.has("tune-by") && !arguments.has("tune"))
        refuse_option("tune-by", "there is nothing to choose from", "add --tune");
    const std::shared_ptr<const Method> method = method_from_flags(arguments);
    const std::string& name = entry_from_flags(arguments).name;
    TrainOptions training;
    training.seed = arguments.whole_number("seed").value_or(training.seed);
    if (arguments.has("hold-out")) training.hold_out = true;
    DatasetOptions options = dataset_from_flags(arguments.text("FILE"), arguments);
    options.read.keeps_blanks = !options.path.empty();
    LoadedDataset dataset = open_dataset(options, data_dir_from_flags(arguments));
    const std::string out = arguments.text("out");
    require_writable(out);
    const std::string doing = fmt::format("Training {} on {} rows", name, dataset.data.y.rows());
    const auto show_bar = [&](double share) {
        constexpr int width = 20;
        show_progress(fmt::format("{} [{:<{}}]", doing,
                                  std::string(static_cast<std::size_t>(share * width), '#'), width));
    };
    show_progress(doing);
    const Targets y = dataset.data.y;
    const Pipeline pipeline = fit_pipeline(
        *method, {std::move(dataset.data), dataset.name, options.read.format.missing, dataset.scaling},
        training, show_bar);
    pipeline.save(out);
    note_tuned_values(arguments, TrainedModel::of(pipeline).settings);
    note_nesting(TrainedModel::of(pipeline), y);
    note_accuracy(pipeline);
    if (const std::optional<doc::Table> table = abstention_table(TrainedModel::of(pipeline)))
        note("\n" + doc::to_text({.blocks = {*table}}));
    note_kept_rows(pipeline.model());
    note(printable(fmt::format("Wrote {}: {}, trained on {} rows and {} features to predict {}.", out, name,
                               y.rows(), pipeline.feature_names().size(),
                               join(pipeline.target_names(), ", "))));
    return Status::done;
}

}  // namespace

std::vector<Command> train_commands() {
    std::vector<Option> options{
        {.name = "out", .value = "MODEL", .help = "the model file to write", .required = true},
        {"method", "M", "one of those that 'mdcbench methods' lists (default: Auto)"},
        {"seconds", "N", "let Auto do about N seconds of one core's work, as judged from the table's size"},
        {"balanced", "", "decide for balanced accuracy, so that rare classes are found too"},
        {"hold-out", "",
         fmt::format(
             "also above {} rows, fit any method three more times, for 'predict --known' and '--max-error'",
             few_training_rows)},
        {.name = "set",
         .value = "KEY=VALUE",
         .help = "set a parameter of the method; may be repeated",
         .repeatable = true},
        {.name = "tune",
         .value = "KEY=A,B",
         .help = "choose among these values by five folds of the rows; repeat it for a grid",
         .repeatable = true},
        {"tune-by", "METRIC", "the metric that --tune goes by (default: hamming_score)"},
        {"seed", "N", "the seed of the method's random choices (default: 0)"}};
    extend(options, dataset_flags({"test", "scaling"}));
    options.insert(options.end(), {data_dir_flag(), threads_option()});
    return {
        {.name = "train",
         .summary = "Fit a method on all rows of a file and save the model",
         .description =
             "Each target learns from the rows that have it. The model file needs nothing else to predict. "
             "Auto's holds no training row; if another method's does, a note says so.",
         .arguments = {{"FILE", data_file_phrase() + ", or the name of a set in the catalog"}},
         .options = std::move(options),
         .examples = {"mdcbench train cars.csv --targets type,brand --out cars.model",
                      "mdcbench train cars.arff --method SFAM --set lambda=10 --set k=5 --out cars.model",
                      "mdcbench train cars.arff --method ECC --set learner=svm --tune learner.cost=1,10 "
                      "--out cars.model"},
         .run = train}};
}

}  // namespace mdcbench::cli
