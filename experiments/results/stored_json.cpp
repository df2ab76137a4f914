// The JSON files of a result folder; docs/development/formats.md describes them. Each record's keys are
// listed once, in an overload of fields(), which a JsonWriter or a JsonReader walks through.

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "core/support/json.hpp"
#include "core/support/text.hpp"
#include "experiments/results/figure_contents.hpp"
#include "experiments/results/old_formats.hpp"
#include "experiments/results/result_folder.hpp"

namespace mdcbench {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;
using Texts = std::vector<std::string>;

constexpr std::size_t format_version = 5;

template <typename Given, typename Record>
concept Is = std::same_as<std::remove_cvref_t<Given>, Record>;

struct JsonReader;

template <typename Io>
concept Reads = Is<Io, JsonReader>;

/// A field that is stored as one of some names. It holds that name or its position.
template <typename Field>
struct Among {
    Field& field;
    Texts names;
};

template <typename Field>
Among<Field> among(Field& field, Texts names) {
    return {field, std::move(names)};
}

// io(key, field) is a required key. io(key, field, condition) is optional, and written on that condition;
// io.if_set(key, field) is written unless the field is empty. io.check(...) refuses a file on reading.

void fields(auto& io, Is<OptionHint> auto& option) {
    io("key", option.key);
    io("value", option.value);
}

/// Without its `cells`, which are the user's data.
void fields(auto& io, Is<Warning> auto& warning) {
    io("kind", warning.kind);
    io("text", warning.text);
    io("count", warning.count, warning.count > 0);
    io.if_set("column", warning.column);
    io.if_set("cure", warning.cure);
    io.if_set("options", warning.options);
    io.if_set("source", warning.source);
}

void fields(auto& io, Is<DimensionRecord> auto& dimension) {
    io("name", dimension.name);
    io("classes", dimension.classes);
    io.check(!dimension.classes.empty(), "has no classes");
    if constexpr (Reads<decltype(io)>)
        dimension.positive = static_cast<ClassId>(dimension.classes.size() - 1);
    io("positive", among(dimension.positive, dimension.classes), dimension.classes.size() <= 2);
}

void fields(auto& io, Is<ProtocolRecord> auto& protocol) {
    io("splits", among(protocol.source, split_sources));
    io("folds", protocol.folds);
    io("repeats", protocol.repeats);
    io("seed", protocol.seed);
    io("scaling", among(protocol.scaled_per_fold, {"dataset", "fold"}));
    io("group", protocol.group);
    io.if_set("time", protocol.time);
    io.if_set("weights", protocol.weights);
    auto& handicap = protocol.handicap;
    for (const HandicapKey& key : handicap_keys)
        io(key.name, handicap.*key.field, handicap.*key.field != Handicap{}.*key.field);
    io.if_set("varied", handicap.varied);
}

void fields(auto& io, Is<FileChecksum> auto& file) {
    io("file", file.file);
    io("sha256", file.sha256);
}

void fields(auto& io, Is<DatasetRecord> auto& dataset) {
    io("name", dataset.name);
    io.if_set("printed_as", dataset.printed_as);
    io("kind", among(dataset.kind, dataset_kind_names));
    io("credit", dataset.credit);
    io("rows", dataset.rows);
    io("numeric_features", dataset.numeric_features);
    io("nominal_features", dataset.nominal_features);
    io("encoded_features", dataset.encoded_features);
    io("dimensions", dataset.dimensions);
    io("protocol", dataset.protocol);
    io("checksums", dataset.checksums);
    io("warnings", dataset.warnings);
    std::vector<std::size_t> train = mapped(dataset.splits, &SplitSize::train);
    std::vector<std::size_t> test = mapped(dataset.splits, &SplitSize::test);
    io("train_rows", train);
    io("test_rows", test);
    io.check(train.size() == test.size() && !train.empty() && !dataset.dimensions.empty(),
             "lacks dimensions or split sizes");
    if constexpr (Reads<decltype(io)>) {
        for (std::size_t fold = 0; fold < train.size(); ++fold)
            dataset.splits.push_back({train[fold], test[fold]});
    }
}

void fields(auto& io, Is<SkippedSet> auto& set) {
    io("dataset", among(set.dataset, dataset_names(io.suite)));
    io("why", set.why);
}

void fields(auto& io, Is<QuotedCell> auto& cell) {
    io("dataset", among(cell.dataset, dataset_names(io.suite)));
    io("metric", among(cell.metric, metric_keys()));
    io("mean", cell.mean);
    io("std", cell.deviation, cell.deviation.has_value());
    io.if_set("measured_on", cell.measured_on);
}

void fields(auto& io, Is<Quotation> auto& quotation) {
    io("column", quotation.column);
    io("citation", quotation.citation);
    io("cells", quotation.cells);
}

void fields(auto& io, Is<MethodRecord> auto& method) {
    io("name", method.name);
    io("method", method.base);
    io("parameters", method.parameters);
    io("grid", method.grid);
    io("scores", among(method.score_kind, score_kind_names));
    io("note", method.note);
    io("seeds", method.seeds, method.seeds > 1);
    io.check(method.seeds >= 1 && method.seeds <= max_seeds, "has too few or too many seeds");
    io("quoted", method.quoted, method.quoted.has_value());
    io.if_set("skipped", method.skipped);
    io.if_set("latex", method.latex);
    io.if_set("files", method.code.files);
    io.if_set("packages", method.code.packages);
}

void dataset_and_method(auto& io, auto& record) {
    io("dataset", among(record.dataset, dataset_names(io.suite)));
    io("method", among(record.method, method_names(io.suite)));
}

/// Its scores and times are in the CSV files.
void fields(auto& io, Is<UnitResult> auto& unit) {
    dataset_and_method(io, unit);
    const DatasetRecord& dataset = io.suite.datasets[unit.dataset];
    io.check(io.suite.methods[unit.method].runs_on(dataset.name),
             "is a unit of a method that is not run on that data set");
    if constexpr (Reads<decltype(io)>) {
        unit.fold = io.object.at("fold").whole_number(1, dataset.splits.size()) - 1;
    } else {
        io("fold", unit.fold + 1);
    }
    io("failure", unit.failure, unit.failure.has_value());
    io.if_set("warnings", unit.warnings);
    io.if_set("chosen", unit.chosen);
}

void fields(auto& io, Is<Environment> auto& machine) {
    io("version", machine.version);
    io("compiler", machine.compiler);
    io("cpu", machine.cpu);
    io("threads", machine.threads);
}

void fields(auto& io, Is<SuiteResults> auto& suite) {
    const auto distinct = [](const Texts& names) {
        return !names.empty() && std::set(names.begin(), names.end()).size() == names.size();
    };
    io("name", suite.name);
    io("description", suite.description);
    io("environment", suite.environment);
    io("clock", among(suite.cpu_seconds, {"wall", "cpu"}), true);
    io("metrics", suite.metrics);
    io("datasets", suite.datasets);
    io("methods", suite.methods);
    io.check(
        distinct(keys_of(suite.metrics)) && distinct(dataset_names(suite)) && distinct(method_names(suite)),
        "lacks metrics, data sets or methods, or has a name twice");
    io("comparisons", suite.comparisons);
    io("figures", suite.figures);
    io("units", suite.units);
}

void fields(auto& io, Is<ModelSummary::Row> auto& row) {
    io("dimension", row.dimension);
    io("class", row.class_name);
    io("features_used", row.features_used);
    io.if_set("strongest", row.strongest);
}

void fields(auto& io, Is<Explanation::Block> auto& block) {
    io("name", block.name);
    io("weights", block.weights);
}

void fields(auto& io, Is<ModelRecord> auto& record) {
    auto& model = record.summary;
    dataset_and_method(io, record);
    io("class_count", model.class_count);
    io("feature_count", model.feature_count);
    io("rows", model.rows);
    io.if_set("blocks", model.blocks);
    io.if_set("correlations", model.correlations);
    io.if_set("feature_names", model.feature_names);
    io.if_set("feature_weights", model.feature_weights);
    const auto check = [&, rows = model.rows.size()](const Matrix<double>& matrix, std::size_t cols) {
        io.check(matrix.rows() == rows && matrix.cols() == cols,
                 fmt::format("has a matrix that is not {} x {}", rows, cols));
    };
    for (const Explanation::Block& block : model.blocks) check(block.weights, model.rows.size());
    if (!model.correlations.empty()) check(model.correlations, model.rows.size());
    if (!model.feature_weights.empty()) check(model.feature_weights, model.feature_names.size());
}

void fields(auto& io, Is<ClassTally> auto& tally) {
    auto& [cases, of_shares, gain, squared_gains] = tally.brier;
    io("confusion", tally.confusion);
    io("brier", std::tie(cases, of_shares, gain, squared_gains), cases > 0);
    io("sureness", tally.bins, cases > 0);
}

void fields(auto& io, Is<TallyRecord> auto& record) {
    dataset_and_method(io, record);
    io("targets", record.targets);
    const auto fits = [](const ClassTally& tally, const DimensionRecord& target) {
        return std::ranges::all_of(tally.confusion, [&](const auto& cell) {
            return std::max(cell.first.first, cell.first.second) < target.classes.size();
        });
    };
    io.check(std::ranges::equal(record.targets, io.suite.datasets[record.dataset].dimensions, fits),
             "has other targets or classes than manifest.json");
}

using Confusion = decltype(ClassTally::confusion);

struct JsonWriter {
    const SuiteResults& suite;
    json object = json::object();

    void operator()(const char* key, const auto& field, bool written = true) {
        if (written) object[key] = of(field);
    }
    void if_set(const char* key, const auto& field) { (*this)(key, field, !field.empty()); }
    static void check(bool /*holds*/, const std::string& /*fault*/) {}

    template <typename T>
    [[nodiscard]] json of(const T& value) const {
        if constexpr (requires { value.names; }) {
            if constexpr (Is<decltype(value.field), std::string>)
                return value.field;
            else
                return name_of(value.field, value.names);
        } else if constexpr (requires { value.has_value(); }) {
            return value ? of(*value) : json();
        } else if constexpr (std::is_constructible_v<json, T>) {
            return value;
        } else if constexpr (std::ranges::range<T>) {
            return mapped(value, [this](const auto& item) { return this->of(item); });
        } else {
            JsonWriter inner{suite};
            fields(inner, value);
            return inner.object;
        }
    }
    static json of(const Metric* metric) { return metric->key; }
    static json of(const Comparison& comparison) { return comparison_entry_json(comparison); }
    static json of(const FigureRequest& figure) { return figure_request_json(figure); }
    static json of(const CalibrationBin& bin) { return {bin.answers, bin.right, bin.probability}; }
    static json of(const Confusion& cells) {
        return mapped(cells, [](const auto& cell) {
            return json{cell.first.first, cell.first.second, cell.second};
        });
    }
    static json of(const std::vector<Setting>& settings) {
        json values = json::object();
        for (const Setting& setting : settings) values[setting.name] = value_json(setting.value);
        return values;
    }
    static json of(const Matrix<double>& matrix) {
        json rows = json::array();
        for (std::size_t i = 0; i < matrix.rows(); ++i)
            rows.push_back(
                mapped(matrix.row(i), [](double value) { return value == 0 ? json(0) : json(value); }));
        return rows;
    }
};

struct JsonReader {
    const SuiteResults& suite;  ///< as far as it has been read
    JsonValue object;

    void operator()(const char* key, auto&& field) const { read(object.at(key), field); }
    void operator()(const char* key, auto&& field, bool /*written*/) const { if_set(key, field); }
    void if_set(const char* key, auto& field) const {
        if (const std::optional<JsonValue> value = object.find(key)) read(*value, field);
    }
    void check(bool holds, const std::string& fault) const {
        if (!holds) object.fail(fault, "run the suite again");
    }

    /// Throws InputError if a newer program wrote the file.
    void check_version() const {
        std::size_t version = 0;
        (*this)("format_version", version);
        if (version <= format_version) return;
        object.at("format_version")
            .fail(fmt::format("format {} is newer than this program's format {}", version, format_version),
                  "install a newer mdcbench");
    }

    template <typename T>
    void read(const JsonValue& value, T& record) const {
        const JsonReader inner{suite, value};
        fields(inner, record);
    }
    template <typename T>
    void read(const JsonValue& value, std::optional<T>& field) const {
        read(value, field.emplace());
    }
    template <typename T>
    void read(const JsonValue& value, std::vector<T>& list) const {
        for (const JsonValue& item : value.items()) read(item, list.emplace_back());
    }
    template <typename T>
    void read(const JsonValue& value, Among<T>& named) const {
        const std::size_t at = position(value, named.names);
        if constexpr (Is<T, std::string>)
            named.field = named.names[at];
        else
            named.field = static_cast<T>(at);
    }
    /// A list of fixed length.
    template <typename T>
        requires requires { std::tuple_size<T>::value; }
    void read(const JsonValue& value, T& parts) const {
        const std::vector<JsonValue> items = value.items();
        check(items.size() == std::tuple_size_v<T>, "has a list of the wrong length");
        auto item = items.begin();
        std::apply([&](auto&... part) { (this->read(*item++, part), ...); }, parts);
    }
    void read(const JsonValue& value, CalibrationBin& bin) const {
        auto parts = std::tie(bin.answers, bin.right, bin.probability);
        read(value, parts);
        check(bin.right <= bin.answers, "has more right answers than answers");
    }
    void read(const JsonValue& value, Confusion& cells) const {
        std::vector<std::array<std::size_t, 3>> triples;
        read(value, triples);
        for (const auto& [truth, answer, count] : triples) cells[{truth, answer}] = count;
    }
    void read(const JsonValue& value, Warning& warning) const {
        if (!value.is_text()) return read<Warning>(value, warning);
        warning = stored::old_warning(value.text());
    }
    void read(const JsonValue& value, Comparison& comparison) const {
        const Texts methods = method_names(suite);
        const auto method = [&](const JsonValue& name) {
            const std::optional<std::size_t> found = position_of(name.text(), methods);
            if (!found) name.fail("'" + name.text() + "' is not among the methods", "run the suite again");
            return methods[*found];
        };
        comparison = read_comparison_options(value, dataset_names(suite), keys_of(suite.metrics));
        comparison.control = method(value.at("control"));
        comparison.against = mapped(value.at("against").items(), method);
    }
    void read(const JsonValue& value, Matrix<double>& matrix) const {
        std::vector<std::vector<double>> rows;
        read(value, rows);
        matrix = Matrix<double>(rows.size(), rows.empty() ? 0 : rows.back().size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            check(rows[i].size() == matrix.cols(),
                  fmt::format("has a matrix that is not {} x {}", rows.size(), matrix.cols()));
            std::ranges::copy(rows[i], matrix.row(i).begin());
        }
    }
    static void read(const JsonValue& value, std::string& text) { text = value.text(); }
    static void read(const JsonValue& value, FigureRequest& figure) { figure = read_figure_request(value); }
    static void read(const JsonValue& value, const Metric*& metric) {
        metric = &all_metrics()[position(value, metric_keys())];
    }
    static void read(const JsonValue& value, std::size_t& count) {
        count = value.whole_number(0, std::numeric_limits<std::size_t>::max());
    }
    static void read(const JsonValue& value, double& number) {
        number = value.number();
        if (std::abs(number) > largest_score) value.fail("is out of range", "run the suite again");
    }
    static void read(const JsonValue& value, std::map<std::string, std::string>& texts) {
        for (const std::string& name : value.keys()) texts[name] = value.at(name).text();
    }
    static void read(const JsonValue& value, std::vector<Setting>& settings) {
        for (const std::string& name : value.keys()) {
            const JsonValue given = value.at(name);
            settings.push_back({name, given.is_boolean()  ? ParameterValue(given.boolean())
                                      : given.is_number() ? ParameterValue(given.number())
                                      : given.is_list()   ? ParameterValue(given.texts())
                                                          : ParameterValue(given.text())});
        }
    }
    static std::size_t position(const JsonValue& value, const Texts& names) {
        const auto found = std::ranges::find(names, value.text());
        if (found == names.end())
            value.fail("'" + value.text() + "' is unknown", "use one of " + join(names, ", "));
        return static_cast<std::size_t>(found - names.begin());
    }
};

/// Indents a value, but keeps the innermost lists and the small objects in a list on one line.
std::string laid_out(const ordered_json& value, const std::string& indent = "", bool in_list = false) {
    constexpr std::size_t short_line = 160;
    const bool nested =
        std::any_of(value.begin(), value.end(), [](const auto& item) { return item.is_structured(); });
    const bool flat = !value.is_structured() || value.empty() || (value.is_array() && !nested);
    if (flat || (in_list && one_line_json(value).size() <= short_line)) return one_line_json(value);
    std::vector<std::string> lines;
    for (auto item = value.begin(); item != value.end(); ++item) {
        lines.push_back(indent + "  ");
        if (value.is_object()) lines.back() += one_line_json(json(item.key())) + ": ";
        lines.back() += laid_out(*item, indent + "  ", value.is_array());
    }
    return (value.is_array() ? "[\n" : "{\n") + join(lines, ",\n") + "\n" + indent +
           (value.is_array() ? "]" : "}");
}

/// By data set and method, so that the files do not depend on the order of the work.
template <typename Record>
std::vector<Record> in_order(std::vector<Record> records) {
    std::ranges::stable_sort(records, {},
                             [](const Record& one) { return std::pair(one.dataset, one.method); });
    return records;
}

/// With only the parts that the suite's figures draw.
ModelRecord drawn_parts(ModelRecord record, const SuiteResults& suite) {
    const auto drawn = [&](FigureType type) {
        return std::ranges::any_of(suite.figures, [&](const FigureRequest& figure) {
            return figure.type == type && figure_draws(suite, figure, record.dataset, record.method);
        });
    };
    ModelSummary& model = record.summary;
    if (!drawn(FigureType::weights)) model.blocks.clear();
    if (!drawn(FigureType::correlations)) model.correlations = {};
    if (drawn(FigureType::features)) return record;
    model.feature_weights = {};
    model.feature_names.clear();
    for (ModelSummary::Row& row : model.rows) row.strongest.clear();
    return record;
}

}  // namespace

std::string manifest_text(SuiteResults suite) {
    std::erase_if(suite.units, [](const UnitResult& unit) {
        return !unit.failure && unit.warnings.empty() && unit.chosen.empty();
    });
    std::ranges::sort(suite.units, {}, [](const UnitResult& unit) {
        return std::tuple(unit.dataset, unit.method, unit.fold);
    });
    json manifest = JsonWriter{suite}.of(suite);
    manifest["format_version"] = format_version;
    manifest["config"] = json::object();
    ordered_json ordered = manifest;  // the config's keys alone are not sorted
    if (!suite.config.empty()) ordered["config"] = ordered_json::parse(suite.config);
    return laid_out(ordered) + "\n";
}

SuiteResults read_manifest(std::string_view text, const std::string& file) {
    SuiteResults suite{.cpu_seconds = false};  // formats 1 and 2 have wall time, and no "clock"
    const JsonReader reader{suite, JsonValue::parse(text, file)};
    reader.check_version();
    suite.config = reader.object.at("config").written();
    fields(reader, suite);
    return suite;
}

std::string figure_data_text(const SuiteResults& suite) {
    const auto models =
        mapped(in_order(suite.models), [&](const ModelRecord& model) { return drawn_parts(model, suite); });
    return laid_out(json{{"format_version", format_version}, {"models", JsonWriter{suite}.of(models)}}) +
           "\n";
}

void read_figure_data(std::string_view text, const std::string& file, SuiteResults& suite) {
    const JsonReader reader{suite, JsonValue::parse(text, file)};
    reader.check_version();
    reader("models", suite.models);
}

std::string tallies_text(const SuiteResults& suite) {
    return "[\n" + join(mapped(JsonWriter{suite}.of(in_order(suite.tallies)), one_line_json<json>), ",\n") +
           "\n]\n";
}

void read_tallies(std::string_view text, const std::string& file, SuiteResults& suite) {
    const JsonReader reader{suite, JsonValue::parse(text, file)};
    reader.read(reader.object, suite.tallies);
}

}  // namespace mdcbench
