#include "tools/python/binding/suite.hpp"

#include "experiments/analysis/input/score_csv.hpp"
#include "experiments/report/run_suite.hpp"
#include "experiments/report/standalone.hpp"
#include "mdcbench/suite.hpp"
#include "tools/python/binding/arrays.hpp"
#include "tools/python/binding/call.hpp"
#include "tools/python/binding/interpreter.hpp"

namespace mdcbench::python {
namespace {

/// A user's Python object, wrapped in the class `Own` of _suite.py. The wrapper keeps the last fitted model,
/// which is enough because its units run one by one.
struct Owner {
    Call* call;
    py::handle own;
    ScoreKind scores;
    bool takes_weights;

    /// Calls a method of the wrapper, which returns a string if the user's code failed. Needs the GIL.
    template <typename... Arguments>
    [[nodiscard]] py::object attempt(const char* step, Arguments&&... arguments) const {
        py::object result = own.attr(step)(std::forward<Arguments>(arguments)...);
        if (py::isinstance<py::str>(result)) throw std::runtime_error(result.cast<std::string>());
        return result;
    }
};

class ObjectModel final : public Model {
public:
    ObjectModel(Shape shape, Owner owner) : Model(std::move(shape)), owner_(owner) {}

    void save(ArchiveWriter& /*archive*/) const override { throw std::logic_error("a suite saves no model"); }
    [[nodiscard]] Explanation explain() const override { return {}; }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        Prediction prediction{.kind = owner_.scores};
        owner_.call->in_python([&] {
            const py::tuple answer = owner_.attempt("predict", stored_form(x), shape().class_counts);
            prediction.classes =
                Matrix<ClassId>::from_values(x.rows(), shape().dimensions(), values_of<ClassId>(answer[0]));
            if (owner_.scores == ScoreKind::none) return;
            prediction.scores = Matrix<double>::from_values(x.rows(), shape().score_offsets().back(),
                                                            values_of<double>(answer[1]));
        });
        return prediction;
    }

    Owner owner_;
};

class ObjectMethod final : public Method {
public:
    ObjectMethod(Owner owner, std::string parameters) : owner_(owner), parameters_(std::move(parameters)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& /*archive*/,
                                                    const Shape& /*shape*/) const override {
        throw std::logic_error("a suite loads no model");
    }
    [[nodiscard]] bool takes_weights() const override { return owner_.takes_weights; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        owner_.call->in_python([&] {
            static_cast<void>(owner_.attempt("fit", parameters_, context.seed(), stored_form(x),
                                             buffer_of<ClassId>(y.classes().values()),
                                             buffer_of<double>(y.weights())));
        });
        return std::make_unique<ObjectModel>(Shape::of(x, y), owner_);
    }

    Owner owner_;
    std::string parameters_;
};

OwnMethod own_method_of(const py::handle& own, Call& call) {
    using Texts = std::map<std::string, std::string>;
    const Owner owner{&call, own, static_cast<ScoreKind>(own.attr("score_kind").cast<int>()),
                      own.attr("takes_weights").cast<bool>()};
    return {.name = own.attr("name").cast<std::string>(),
            .scores = owner.scores,
            .version = own.attr("version").cast<std::string>(),
            .with_parameters =
                [owner](const std::string& given) { return std::make_shared<ObjectMethod>(owner, given); },
            .alone = true,
            .files = own.attr("files").cast<Texts>(),
            .packages = own.attr("packages").cast<Texts>()};
}

/// The tables of the first section that has any, as HTML. In a suite's report, those are the scores.
std::string notebook_tables(const doc::Document& document) {
    std::string html;
    for (const doc::Block& block : document.blocks) {
        if (std::holds_alternative<doc::Heading>(block) && !html.empty()) break;
        if (const auto* table = std::get_if<doc::Table>(&block)) html += doc::to_html(*table) + '\n';
    }
    return html;
}

py::tuple run_entries(const std::string& text, const std::filesystem::path& folder, const py::list& own,
                      const py::handle& estimators, const std::filesystem::path& data_dir, bool fresh,
                      std::size_t threads) {
    Call call(Call::Input::files);
    SuiteOptions options{.data_dir = data_dir, .fresh = fresh};
    for (const py::handle one : own) options.methods.push_back(own_method_of(one, call));
    SuiteOutcome outcome;
    doc::Document report;
    call.run(threads, [&] {
        Config config = parse_config(text, "mdcbench.run", options.methods);
        const auto python = std::make_shared<Interpreter>();
        config.python = python;
        python->during(call, estimators, [&] { outcome = run_config(config, folder, options, &report); });
    });
    return py::make_tuple(outcome.tables, notebook_tables(report), outcome.failures);
}

py::tuple compare_csv(const std::string& csv, const std::optional<std::string>& control,
                      const std::vector<std::string>& against, const std::vector<std::string>& metrics,
                      bool lower_is_better, bool higher_is_better, std::optional<std::size_t> folds) {
    doc::Document document;
    std::string tests;
    Call(Call::Input::frame).run(0, [&] {
        const ScoreBoard board =
            parse_score_csv(csv, "scores", {metrics, lower_is_better, folds, {}, higher_is_better});
        const Analysis analysis = requested_analysis(board, control, against);
        document = comparison_document(board, analysis, false);
        tests = comparison_json(board, analysis);
    });
    return py::make_tuple(doc::to_text(document), notebook_tables(document), tests);
}

py::dict load_set(const std::string& entry, const std::filesystem::path& data_dir) {
    using py::literals::operator""_a;
    FoldedSet set;
    Call(Call::Input::files).run(0, [&] { set = load_folded_set(entry, data_dir); });
    py::list folds;
    for (const FoldedSet::Fold& fold : set.folds)
        folds.append(py::make_tuple(buffer_of<std::size_t>(fold.train), buffer_of<std::size_t>(fold.test)));
    const Dataset& data = set.data;
    return py::dict("x"_a = stored_form(data.x), "y"_a = buffer_of<ClassId>(data.y.classes().values()),
                    "folds"_a = folds, "feature_names"_a = data.feature_names,
                    "target_names"_a = data.target_names, "class_names"_a = data.class_names);
}

}  // namespace

void bind_suites(py::module_& module) {
    module.def("run_suite", run_entries);
    module.def("compare", compare_csv);
    module.def("load_folded_set", load_set);
}

}  // namespace mdcbench::python
