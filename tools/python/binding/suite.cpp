#include "tools/python/binding/suite.hpp"

#include "mdcbench/suite.hpp"
#include "tools/python/binding/arrays.hpp"
#include "tools/python/binding/call.hpp"

namespace mdcbench::python {
namespace {

/// An `Own` of _suite.py. It keeps the last model itself, as its units run one by one.
struct Owner {
    Call* call;
    py::handle own;
    ScoreKind scores;

    /// A failure of the user's code comes back as a text. Needs the GIL.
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

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        owner_.call->in_python([&] {
            static_cast<void>(owner_.attempt("fit", parameters_, context.seed(), stored_form(x),
                                             buffer_of<ClassId>(y.classes().values())));
        });
        return std::make_unique<ObjectModel>(Shape::of(x, y), owner_);
    }

    Owner owner_;
    std::string parameters_;
};

OwnMethod own_method_of(const py::handle& own, Call& call) {
    using Texts = std::map<std::string, std::string>;
    const Owner owner{&call, own, own.attr("scores").cast<ScoreKind>()};
    return {.name = own.attr("name").cast<std::string>(),
            .scores = owner.scores,
            .version = own.attr("version").cast<std::string>(),
            .with_parameters =
                [owner](const std::string& given) { return std::make_shared<ObjectMethod>(owner, given); },
            .alone = true,
            .files = own.attr("files").cast<Texts>(),
            .packages = own.attr("packages").cast<Texts>()};
}

py::tuple run_config(const std::string& config, const std::filesystem::path& folder, const py::list& own,
                     const std::filesystem::path& data_dir, bool fresh, std::size_t threads) {
    Call call;
    SuiteOptions options{.data_dir = data_dir, .config_text = config, .fresh = fresh};
    for (const py::handle one : own) options.methods.push_back(own_method_of(one, call));
    SuiteOutcome outcome;
    call.run(threads, [&] { outcome = run_suite("mdcbench.run", folder, options); });
    return py::make_tuple(outcome.tables, outcome.warnings, outcome.failures);
}

py::dict load_set(const std::string& entry, const std::filesystem::path& data_dir) {
    using py::literals::operator""_a;
    FoldedSet set;
    Call().run(0, [&] { set = load_folded_set(entry, data_dir); });
    py::list folds;
    for (const FoldedSet::Fold& fold : set.folds)
        folds.append(py::make_tuple(buffer_of<std::size_t>(fold.train), buffer_of<std::size_t>(fold.test)));
    const Dataset& data = set.data;
    return py::dict("x"_a = stored_form(data.x), "y"_a = buffer_of<ClassId>(data.y.classes().values()),
                    "folds"_a = folds, "feature_names"_a = data.feature_names,
                    "target_names"_a = data.target_names, "class_names"_a = data.class_names,
                    "warnings"_a = data.warnings);
}

}  // namespace

void bind_suites(py::module_& module) {
    module.def("run_suite", run_config);
    module.def("load_folded_set", load_set);
}

}  // namespace mdcbench::python
