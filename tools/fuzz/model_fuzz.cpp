#include "core/model/model_file.hpp"
#include "core/support/parallel.hpp"
#include "experiments/report/model_document.hpp"
#include "tools/fuzz/fuzz.hpp"

/// Reads the body of a model file whatever its checksum says, and uses the model if it loads.
void mdcbench::fuzz_one(std::string_view bytes) {
    set_thread_count(1);
    try {
        static_cast<void>(unframed_model(bytes));
    } catch (const InputError&) {
        // Nearly every mutation ends here.
    }
    if (bytes.size() < model_header_length + model_checksum_length) return;
    const std::size_t version = ArchiveReader(bytes.substr(model_header_length - 16)).read_size();
    bytes.remove_prefix(model_header_length);
    bytes.remove_suffix(model_checksum_length);
    const TrainedModel trained = read_model_body({bytes, version});

    Matrix<double> rows(3, trained.encoding.cols());
    for (std::size_t f = 0; f < rows.cols(); ++f) rows(1 + f % 2, f) = 0.75;
    const Prediction prediction = trained.model->predict(Features(std::move(rows)));
    const Shape& shape = trained.model->shape();
    fuzz_require(prediction.classes.rows() == 3 && prediction.classes.cols() == trained.targets.size());
    fuzz_require(prediction.scores.rows() == 3 && prediction.scores.cols() == shape.score_offsets().back());
    for (std::size_t j = 0; j < trained.targets.size(); ++j) {
        for (const ClassId id : prediction.classes.column(j))
            fuzz_require(id < trained.targets[j].classes.size());
    }

    // Drawing is slow, so only some inputs get that far.
    fuzz_require(!model_document(trained, 2).blocks.empty());
    if (std::hash<std::string_view>{}(bytes) % 16 != 0) return;
    for (const doc::Figure& figure : model_heat_maps(trained)) fuzz_require(!figure.svg.empty());
}
