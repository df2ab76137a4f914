#include "experiments/model_file/trained_model.hpp"

#include "core/support/embedded.hpp"
#include "core/support/limits.hpp"
#include "core/table/footprint.hpp"

namespace mdcbench {

TrainedModel train_model(const LoadedDataset& dataset, const MethodSettings& settings, std::uint64_t seed) {
    const LabelledTable& data = dataset.data;
    const std::vector<std::size_t> rows = all_rows(data.y.rows());
    Encoding encoding(data, rows, dataset.scaling);
    settings.check({encoding.cols(), data.y.class_counts()});
    require_memory(fit_bytes(data, encoding.cols()), "training on " + dataset.name);

    Context context(seed);
    std::unique_ptr<const Model> model =
        settings.make()->fit(encoding.apply(data.features, rows), data.y, context);

    std::vector<DimensionRecord> targets;
    targets.reserve(data.y.dimensions());
    for (std::size_t j = 0; j < data.y.dimensions(); ++j)
        targets.push_back({data.target_names[j], data.class_names[j], data.y.positive()[j]});
    return {.training = {.program_version = std::string(program_version()),
                         .dataset = dataset.name,
                         .rows = rows.size(),
                         .seed = seed,
                         .warnings = context.warnings()},
            .settings = settings,
            .encoding = std::move(encoding),
            .targets = std::move(targets),
            .model = std::move(model)};
}

}  // namespace mdcbench
