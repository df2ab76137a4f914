#include "core/model/trained_model.hpp"

#include "core/model/built_in_method.hpp"
#include "core/model/decisions.hpp"
#include "core/support/embedded.hpp"
#include "core/support/fit_progress.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/table/footprint.hpp"
#include "core/table/inner_folds.hpp"
#include "core/table/targets.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

/// Gives `trained` the model and its settings. Of a tuned method, only the candidate that won is kept.
void keep_model(const std::shared_ptr<const Model>& model, TrainedModel& trained) {
    if (const auto* built_in = find_wrapped<BuiltInModel>(*model)) {
        trained.settings = built_in->settings();
        trained.model = built_in->inner();
    } else {
        trained.model = with_version(model, own_method().version);
    }
}

/// Rows with times are for predicting the future, so their errors are judged on the latest rows, by a fit to
/// the earlier ones. Nothing if that leaves a target without rows to learn from or to judge by.
std::optional<Decider> fit_decider(const Method& method, const Features& x, const Targets& y,
                                   const Prediction& out_of_fold, const TrainedModel& trained) {
    if (y.times().empty()) return Decider::fit(out_of_fold, y, out_of_fold, y);
    const std::optional<Split> latest = latest_split(y);
    if (!latest) return std::nullopt;
    const InnerFold fold(x, y, *latest);
    const Targets truth = y.select_rows(latest->test);
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        if (rows_with_class(fold.train_y, j).empty() || rows_with_class(truth, j).empty())
            return std::nullopt;
    }
    Context context(trained.training.seed);
    std::shared_ptr<const Model> model = method.fit(fold.train_x, fold.train_y, context);
    if (const auto* balanced = find_wrapped<BalancedModel>(*trained.model))
        model = std::make_shared<BalancedModel>(model, balanced->weights());
    return Decider::fit(out_of_fold, y, model->predict(fold.test_x, context), truth);
}

}  // namespace

Pipeline TrainedModel::into_pipeline() && {
    return Pipeline(std::make_shared<const TrainedModel>(std::move(*this)));
}

Prediction TrainedModel::answer(const Features& x, Context& context, const Matrix<ClassId>& known,
                                std::optional<double> max_error) const {
    Prediction prediction = model->predict(x, context);
    if (!decider) return prediction;
    const auto* balanced = find_wrapped<BalancedModel>(*model);
    return decider->decide(std::move(prediction), known,
                           balanced != nullptr ? balanced->weights() : std::span<const double>(),
                           nesting_of(*model), max_error);
}

Pipeline fit_pipeline(const Method& method, TrainingTable table, const TrainOptions& options,
                      std::function<void(double)> watcher) {
    LabelledTable& data = table.data;
    data.y = with_training_weights(data.y);
    const std::vector<std::size_t> rows = all_rows(data.y.rows());
    if (const auto slow = method.neighbours() > 0 ? long_search_warning(data, {"this method"}) : std::nullopt)
        data.warnings.push_back(*slow);
    publish(data.warnings);
    TrainedModel trained{.training = {.program_version = std::string(program_version()),
                                      .dataset = table.name,
                                      .rows = rows.size(),
                                      .seed = options.seed,
                                      .missing_words = table.missing_words},
                         .settings = MethodSettings(own_method()),
                         .encoding = Encoding(data, rows, table.scaling),
                         .targets = dimensions_of(data),
                         .reading_warnings = data.warnings};
    require_memory(job_size(data, trained.encoding.cols()).least_bytes(), "training on these rows");
    const auto cells = std::make_shared<const Table>(std::move(data.features));
    Features x = table.scaling == Scaling::fold ? RowOrigin::encoded(cells, trained.encoding, rows)
                                                : trained.encoding.apply(*cells, rows);
    // Method::fit would do this too, but the errors of a table of counts must be counted by its copies.
    if (auto spread = method.takes_weights() ? spread_counts(x, data.y) : std::nullopt) {
        x = std::move(spread->x);
        data.y = std::move(spread->y);
    }
    const bool cross_fits = options.balanced || options.hold_out.value_or(rows.size() <= few_training_rows);
    Context context(options.seed);
    FitProgress::watch(context, std::move(watcher));
    with_team([&] {
        FitResult fitted =
            method.fit(x, data.y, context, cross_fits ? OutOfFold::always : OutOfFold::if_free);
        keep_model(std::move(fitted.model), trained);
        // This refuses a method whose threshold already chooses the classes.
        if (options.balanced) trained.settings = trained.settings.with({"balanced", "true"});
        if (options.balanced && find_wrapped<BalancedModel>(*trained.model) == nullptr) {
            fitted = BalancedModel::fit(trained.model, std::move(fitted.out_of_fold), data.y);
            trained.model = std::move(fitted.model);
        }
        if (!fitted.out_of_fold.classes.empty() && rows.size() > 1)
            trained.decider = fit_decider(method, x, data.y, fitted.out_of_fold, trained);
    });
    trained.training.warnings = warnings_of(context);
    publish(trained.training.warnings);
    return std::move(trained).into_pipeline();
}

}  // namespace mdcbench
