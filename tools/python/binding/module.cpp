// mdcbench._core: the calls into the library that the Python package makes. _core.pyi declares it.

#include "core/model/model_file.hpp"
#include "core/model/old_models.hpp"
#include "core/model/trained_model.hpp"
#include "core/support/lists.hpp"
#include "experiments/results/suite_results.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/metrics.hpp"
#include "mdcbench/pipeline.hpp"
#include "tools/python/binding/arrays.hpp"
#include "tools/python/binding/augmented.hpp"
#include "tools/python/binding/call.hpp"
#include "tools/python/binding/interpreter.hpp"
#include "tools/python/binding/suite.hpp"

namespace mdcbench::python {
namespace {

using py::literals::operator""_a;

/// The parameters of an estimator that a release before 2.0 pickled, by today's names.
Parameters renamed_parameters(const std::string& method, const Parameters& old) {
    std::vector<Assignment> stored;
    for (const auto& [name, value] : old) {
        const Assignment one{name, value};
        extend(stored, value.find('(') == std::string::npos ? std::vector{one} : one.listed_parts());
    }
    const MethodEntry& entry = find_method(method);
    const MethodSettings settings(entry, renamed_settings(entry, stored));
    Parameters renamed;
    for (const BoundParameter& one : settings.bound()) renamed[one.parameter.name] = value_text(one.value);
    return renamed;
}

/// Only with `estimators` are the Python learners made, which then tell what scores they give.
py::dict method_description(const std::string& name, const Parameters& parameters,
                            const py::handle& estimators) {
    MethodSettings settings = settings_named(name, parameters);
    const bool takes_weights = settings.make()->takes_weights();
    if (!estimators.is_none() && !settings.python_classes().empty()) {
        const auto python = std::make_shared<Interpreter>();
        run_with(python, estimators, 1, [&] { settings = settings.in(python); });
    }
    const MethodDescription method = describe_settings(settings);
    py::list list;
    for (const auto& one : method.parameters) {
        list.append(
            py::dict("name"_a = one.name, "value"_a = one.value, "help"_a = one.help, "parts"_a = one.parts));
    }
    return py::dict("name"_a = method.name, "help"_a = method.help,
                    "scores"_a = score_kind_names[static_cast<std::size_t>(method.scores)],
                    "parameters"_a = list, "takes_weights"_a = takes_weights);
}

void bind_descriptions(py::module_& module) {
    module.def("method_names", [] { return mapped(registered_methods(), &MethodEntry::name); });
    module.def("describe_method", method_description);
    module.def("renamed_parameters", renamed_parameters);
    module.def("describe_metrics", [] {
        py::list list;
        for (const MetricDescription& one : describe_metrics()) {
            list.append(py::dict("name"_a = one.name, "title"_a = one.title,
                                 "higher_is_better"_a = one.higher_is_better,
                                 "needs_scores"_a = one.needs_scores));
        }
        return list;
    });
}

void bind_frame(py::module_& module) {
    py::class_<Frame>(module, "Frame")
        .def(py::init())
        .def("add_categories",
             [](Frame& frame, std::string name, const std::vector<std::string>& texts,
                const py::buffer& codes) {
                 frame.add_categories(std::move(name), texts, values_of<std::uint32_t>(codes));
             })
        .def("add_numbers",
             [](Frame& frame, std::string name, const py::buffer& cells) {
                 frame.add_numbers(std::move(name), values_of<double>(cells));
             })
        .def("add_dates",
             [](Frame& frame, std::string name, const py::buffer& cells) {
                 frame.add_dates(std::move(name), values_of<double>(cells));
             })
        .def("add_sparse_numbers", [](Frame& frame, std::string name, std::size_t length,
                                      const py::buffer& rows, const py::buffer& cells) {
            frame.add_sparse_numbers(std::move(name), length, values_of<std::uint32_t>(rows),
                                     values_of<double>(cells));
        });
    module.def("measure", [](const std::string& metric, const Frame& truth, const Frame& predicted) {
        std::optional<double> value;
        Call(Call::Input::frame).run_briefly([&] { value = measure(metric, truth, predicted).value; });
        return value;
    });
}

/// With `augmented`, it also returns the augmented features that the model was trained on.
py::tuple fit_pipeline(const std::string& name, const Parameters& parameters, const py::handle& estimators,
                       bool augmented, const Frame& frame, const std::vector<std::string>& targets,
                       const std::vector<std::pair<std::string, std::string>>& reading, std::uint64_t seed,
                       std::optional<bool> hold_out, std::size_t threads) {
    std::optional<Pipeline> fitted;
    std::vector<Matrix<double>> blocks;
    const auto python = std::make_shared<Interpreter>();
    run_with(python, estimators, threads, [&] {
        std::shared_ptr<const Method> method = settings_named(name, parameters).in(python).make();
        if (augmented) method = keeping_training_blocks(method, blocks);
        fitted = Pipeline::fit(*method, frame,
                               {.targets = targets,
                                .seed = seed,
                                .reading = {reading.begin(), reading.end()},
                                .hold_out = hold_out});
    });
    return py::make_tuple(*fitted, buffers_of(blocks));
}

Pipeline unpickle_pipeline(std::string_view bytes, const py::handle& estimators) {
    std::optional<Pipeline> read;
    const auto python = std::make_shared<Interpreter>();
    run_with(python, estimators, 0, [&] { read = pipeline_from_bytes(bytes, python); });
    return *read;
}

/// brief: there are so few rows that starting a thread would take longer.
py::tuple predict_frame(const Pipeline& pipeline, const py::handle& estimators, const Frame& frame,
                        bool known, std::optional<double> max_error, std::size_t threads, bool brief) {
    TablePrediction predicted;
    const auto work = [&] { predicted = pipeline.predict(frame, {known, max_error}); };
    if (const auto python = interpreter_of(pipeline); brief && !python) {
        Call(Call::Input::frame).run_briefly(work);
    } else {
        run_with(python, estimators, threads, work);
    }
    return py::make_tuple(buffer_of<ClassId>(predicted.classes.values()),
                          buffer_of<double>(predicted.scores.values()));
}

py::object explain_frame(const Pipeline& pipeline, const py::handle& estimators, const Frame& frame,
                         std::optional<std::size_t> row, std::size_t threads) {
    Importance found;
    run_with(interpreter_of(pipeline), estimators, threads, [&] { found = pipeline.explain(frame, row); });
    return buffer_of<double>(found.values.values());
}

py::list transform_frame(const Pipeline& pipeline, const py::handle& estimators, const Frame& frame,
                         std::size_t threads) {
    std::vector<Matrix<double>> blocks;
    run_with(interpreter_of(pipeline), estimators, threads,
             [&] { blocks = augmented_blocks(pipeline, frame); });
    return buffers_of(blocks);
}

/// Of each column that the model reads as categories, those that training had.
py::dict categories(const Pipeline& pipeline) {
    py::dict found;
    for (const FeatureCode& feature : TrainedModel::of(pipeline).encoding.features()) {
        if (feature.kind == ColumnKind::nominal)
            found[py::str(feature.name)] = py::set(py::cast(feature.encoder->categories()));
    }
    return found;
}

void bind_pipeline(py::module_& module) {
    const py::call_guard<py::gil_scoped_release> released;
    py::class_<Pipeline>(module, "Pipeline")
        .def_static("fit", fit_pipeline)
        .def_static("load", py::overload_cast<const std::filesystem::path&>(Pipeline::load), released)
        .def("save", &Pipeline::save, released)
        .def_static("from_bytes", unpickle_pipeline)
        .def("to_bytes", [](const Pipeline& pipeline) { return py::bytes(model_bytes(pipeline)); })
        .def("predict", predict_frame)
        .def("explain", explain_frame)
        .def("transform", transform_frame)
        .def("augmented_names", augmented_names)
        .def("uses_python", [](const Pipeline& pipeline) { return interpreter_of(pipeline) != nullptr; })
        .def("held_out_accuracy", &Pipeline::held_out_accuracy)
        .def("method_name", &Pipeline::method_name)
        .def("parameters", &Pipeline::parameters)
        .def("feature_names", &Pipeline::feature_names)
        .def("categories", categories)
        .def("target_names", &Pipeline::target_names)
        .def("class_names", &Pipeline::class_names);
}

}  // namespace
}  // namespace mdcbench::python

PYBIND11_MODULE(_core, module) {
    using namespace mdcbench::python;
    module.attr("version") = MDCBENCH_VERSION;
    module.attr("no_class") = mdcbench::no_class;
    // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            if (thrown) std::rethrow_exception(thrown);
        } catch (const mdcbench::InputError& error) {
            PyErr_SetString(PyExc_ValueError,
                            worded(error.details(), mdcbench::OptionStyle::keyword).c_str());
        }
    });
    bind_descriptions(module);
    bind_frame(module);
    bind_pipeline(module);
    bind_suites(module);
}
