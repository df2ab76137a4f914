#include "core/learners/python/python.hpp"

#include <utility>

#include "core/learners/python/message.hpp"
#include "core/support/json.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

PythonMessage question_about(const PythonClass& about, std::string_view task) {
    return {{{"task", task}, {"parameters", about.parameters}, {"sparse", about.sparse}}};
}

}  // namespace

PythonMessage PythonMessage::read(std::string_view bytes) {
    const std::size_t line_end = bytes.find('\n');
    PythonMessage message{nlohmann::json::parse(bytes.substr(0, line_end)),
                          std::string(bytes.substr(line_end + 1))};
    if (message.head.contains("error")) throw std::runtime_error(message.head["error"].get<std::string>());
    return message;
}

std::string PythonMessage::bytes() const {
    return one_line_json(head) + '\n' + arrays;
}

nlohmann::json PythonMessage::add(const Features& x) {
    nlohmann::json entry{{"shape", {x.rows(), x.cols()}}};
    if (const SparseRows* sparse = x.sparse()) {
        entry["starts"] = add(std::span(sparse->starts));
        entry["columns"] = add(std::span(sparse->columns));
    }
    entry["values"] = add(x.sparse() != nullptr ? std::span(x.sparse()->values) : x.dense()->values());
    return entry;
}

void PythonEstimator::describe() try {
    if (!python) return;
    const nlohmann::json facts = python->ask(of, question_about(of, "describe")).head;
    scores = facts.at("scores").get<ScoreKind>();
    takes_weights = facts.at("takes_weights");
} catch (const std::runtime_error& error) {
    throw InputError({.key = of.key, .cause = std::string("it cannot be made: ") + error.what()});
}

FittedInPython::FittedInPython(PythonEstimator estimator, const Features& x, const Targets& y,
                               std::uint64_t seed)
    : estimator_(std::move(estimator)) {
    if (!estimator_.python) {
        throw InputError({.key = estimator_.of.key,
                          .cause = "this runs in Python",
                          .cure = "use it in a suite, or in the Python package"});
    }
    PythonMessage question = question_about(estimator_.of, "fit");
    question.head["seed"] = seed;
    question.head["x"] = question.add(x);
    question.head["y"] = question.add(y.classes().values());
    if (!y.weights().empty()) question.head["weights"] = question.add(std::span(y.weights()));
    number_ = estimator_.python->ask(estimator_.of, std::move(question)).head.at("number");
}

FittedInPython::FittedInPython(PythonEstimator estimator, ArchiveReader& archive)
    : estimator_(std::move(estimator)), number_(archive.read_size()) {
    if (!estimator_.python) refuse_model_file(estimator_.of);
}

FittedInPython::~FittedInPython() {
    estimator_.python->forget(estimator_.of, number_);
}

Matrix<double> FittedInPython::scores(const Features& x, const Shape& shape) const {
    const std::size_t columns = shape.score_offsets().back();
    if (x.rows() == 0) return {0, columns};
    PythonMessage question = question_about(estimator_.of, "score");
    question.head["number"] = number_;
    question.head["scores"] = estimator_.scores;
    question.head["class_counts"] = shape.class_counts;
    question.head["x"] = question.add(x);
    return estimator_.python->ask(estimator_.of, std::move(question)).take<double>(x.rows(), columns);
}

void refuse_model_file(const PythonClass& used) {
    throw InputError({.key = used.key,
                      .cause = "a model file holds no code, so it cannot hold what runs in Python",
                      .cure = "fit the estimator in Python and pickle it"});
}

}  // namespace mdcbench
