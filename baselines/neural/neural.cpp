// PIST and DCOM (Huang, Jia and Zhang, 2024 and 2025). Their networks are in
// tools/python/mdcbench/_neural.py.

#include <fmt/format.h>

#include <functional>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "core/learners/method_of.hpp"
#include "core/learners/python/python.hpp"
#include "core/model/registry.hpp"
#include "core/table/class_columns.hpp"
#include "core/table/inner_folds.hpp"

namespace mdcbench {
namespace {

/// The rates of DCOM's program. It has one or the other for each data set, and does not say how it chose.
constexpr double low_rate = 0.01;
constexpr double high_rate = 0.1;

struct NeuralOptions {
    std::string method;
    std::optional<double> rate;
    std::size_t epochs = 500;
    std::size_t width = 512;
    std::string device = "cpu";
    std::shared_ptr<Python> python;

    [[nodiscard]] PythonEstimator at_rate(double chosen) const {
        return {{.name = "._neural:" + method,
                 .parameters = fmt::format(R"({{"epochs": {}, "rate": {}, "width": {}, "device": {}}})",
                                           epochs, chosen, width, value_json_text(device)),
                 .time_limit = std::numeric_limits<double>::infinity(),
                 .key = method},
                python};
    }
};

struct FittedNeural {
    Shape shape;
    double rate;
    ClassColumns columns;
    std::unique_ptr<const FittedInPython> network;

    static FittedNeural fit(const Features& x, const Targets& y, const NeuralOptions& options,
                            Context& context) {
        return fit_at(options.rate ? *options.rate : better_rate(x, y, options, context), x, y, options,
                      context);
    }

    static FittedNeural fit_at(double rate, const Features& x, const Targets& y, const NeuralOptions& options,
                               Context& context) {
        return {Shape::of(x, y), rate, ClassColumns(y),
                std::make_unique<FittedInPython>(options.at_rate(rate), x, y, context.seed())};
    }

    /// By the Hamming Score on a fifth of the rows. A tie, or too few rows to tell, gives the lower rate.
    static double better_rate(const Features& x, const Targets& y, const NeuralOptions& options,
                              Context& context) {
        constexpr std::size_t fewest_rows = 50;
        if (y.rows() < fewest_rows) return low_rate;
        const InnerFold fold(x, y, out_of_fold_splits(y, context.seed(), 5).back());
        const Matrix<ClassId> truth = y.classes().select_rows(fold.rows.test);
        const auto right_cells = [&](double tried) {
            const Prediction held_out =
                fit_at(tried, fold.train_x, fold.train_y, options, context).predict(fold.test_x, context);
            return std::inner_product(truth.values().begin(), truth.values().end(),
                                      held_out.classes.values().begin(), 0L, std::plus<>(),
                                      std::equal_to<>());
        };
        const long at_low_rate = right_cells(low_rate);
        try {
            return right_cells(high_rate) > at_low_rate ? high_rate : low_rate;
        } catch (const std::runtime_error& error) {  // as when its loss is not finite
            warn(context,
                 {.kind = "rate_failed",
                  .text = std::string("the lower rate is used, as the higher failed: ") + error.what()});
            return low_rate;
        }
    }

    static FittedNeural load(ArchiveReader& archive, const Shape& shape, const NeuralOptions& options) {
        const double rate = archive.read_number();
        return {shape, rate, ClassColumns::load(archive, shape),
                std::make_unique<FittedInPython>(options.at_rate(rate), archive)};
    }

    void save(ArchiveWriter& archive) const {
        archive.write_number(rate);
        columns.save(archive);
        network->save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        return columns.decode(columns.of_scores(network->scores(x, shape)), ScoreKind::probability);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary =
                    fmt::format("Predicts by a neural network that was trained at the rate {}.", rate)};
    }
};

std::unique_ptr<const Method> bind_neural(ParameterBinder& bind, NeuralOptions options) {
    bind.number("rate", options.rate, Range::positive(),
                options.rate ? "the learning rate"
                             : "the learning rate; auto takes the better of 0.01 and 0.1 on held-out rows");
    bind.integer("epochs", options.epochs, Range::at_least(1), "passes over the training rows");
    bind.integer("width", options.width, Range::at_least(1), "units of each hidden layer");
    bind.word("device", options.device, "where PyTorch computes, such as cuda:0");
    bind.reduce_text();
    options.python = bind.python();
    bind.uses(options.at_rate(low_rate).of);
    return method_of<FittedNeural>(options);
}

}  // namespace

MethodEntry pist_entry() {
    return {.name = "PIST",
            .help = "A neural network with features for each pair of dimensions. It needs PyTorch.",
            .scores = ScoreKind::probability,
            .build =
                [](ParameterBinder& bind) {
                    return bind_neural(bind, {"PIST", high_rate});
                },
            .in_python = true};
}

MethodEntry dcom_entry() {
    return {
        .name = "DCOM",
        .help = "A neural network whose latent factor makes the dimensions independent. It needs PyTorch.",
        .scores = ScoreKind::probability,
        .build = [](ParameterBinder& bind) { return bind_neural(bind, {"DCOM"}); },
        .in_python = true};
}

}  // namespace mdcbench
