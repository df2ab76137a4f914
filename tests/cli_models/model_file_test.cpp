#include "core/model/model_file.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/io/csv/csv_read.hpp"
#include "core/io/read.hpp"
#include "core/model/predictions.hpp"
#include "core/support/files.hpp"
#include "core/support/numbers.hpp"
#include "experiments/report/model_document.hpp"
#include "mdcbench/error.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {
namespace {

namespace fs = std::filesystem;

fs::path sample(const std::string& name) {
    return source_path("tests/samples/models") / name;
}

std::vector<fs::path> sample_models() {
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sample(""))) {
        if (entry.path().extension() == ".model") paths.push_back(entry.path());
    }
#if !__has_include(<hnswlib/hnswlib.h>)
    std::erase(paths, sample("v4/SFAM-approximate.model"));
#endif
    std::sort(paths.begin(), paths.end());
    return paths;
}

TrainedModel trained_on(const fs::path& file, const std::string& method) {
    return TrainedModel::of(Pipeline::fit(
        *make_method(method), file, {.targets = {"fruit", "ripe", "grade"}, .seed = 7, .hold_out = false}));
}

std::string predicted_text(const TrainedModel& trained, const fs::path& file = sample("new.csv")) {
    std::string text;
    write_predictions(trained, file, {.scores = trained.settings.scores() != ScoreKind::none},
                      [&](std::string_view more) { text += more; });
    return text;
}

/// The message with which the bytes are refused; empty if they are a model.
std::string refusal_of_model(const std::string& bytes) {
    try {
        static_cast<void>(read_model_body(unframed_model(bytes)));
        return {};
    } catch (const InputError& error) {
        return error.what();
    }
}

std::string with_replaced(std::string text, const std::string& old, const std::string& with) {
    return text.replace(text.find(old), old.size(), with);
}

TEST(ModelFile, EveryMethodPredictsAndExplainsExactlyAsBeforeItWasSaved) {
    const TemporaryFolder folder;
    for (const std::string& method : method_names()) {
        SCOPED_TRACE(method);
        const TrainedModel trained = trained_on(sample("train.csv"), method);
        write_file(folder.path() / "m", framed_model(model_body(trained)));
        const TrainedModel loaded = load_model(folder.path() / "m");
        EXPECT_EQ(predicted_text(loaded), predicted_text(trained));
        EXPECT_EQ(predicted_text(loaded, sample("train.csv")), predicted_text(trained, sample("train.csv")));
        EXPECT_EQ(doc::to_text(model_document(loaded, 5)), doc::to_text(model_document(trained, 5)));
        EXPECT_EQ(model_heat_maps(loaded).size(), model_heat_maps(trained).size());
        EXPECT_TRUE(model_body(loaded) == model_body(trained));
    }
}

TEST(ModelFile, EveryTruncationAndEveryChangedByteIsRefused) {
    const std::string bytes = framed_model(model_body(trained_on(sample("train.csv"), "BR")));
    ASSERT_EQ(refusal_of_model(bytes), "");
    EXPECT_NE(refusal_of_model("").find("empty"), std::string::npos);
    EXPECT_NE(refusal_of_model(bytes + '\n').find("altered"), std::string::npos);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        ASSERT_NE(refusal_of_model(bytes.substr(0, std::max(at, std::size_t{1}))).find("cut short"),
                  std::string::npos)
            << at;
        std::string changed = bytes;
        changed[at] ^= 0x10;
        ASSERT_NE(refusal_of_model(changed).find(at < 32 ? "model" : "altered"), std::string::npos) << at;
    }
}

TEST(ModelFile, WhatALaterReleaseWroteAsksForAnUpgrade) {
    const std::string body = model_body(trained_on(sample("train.csv"), "KNN"));
    std::string later_method = body;
    ++later_method[body.find("KNN") + 3];
    for (const std::string& bytes :
         {framed_model(body, model_format_version + 1), framed_model(later_method),
          framed_model(with_replaced(body, "KNN", "NEW")), framed_model(with_replaced(body, "k=", "z="))}) {
        EXPECT_NE(refusal_of_model(bytes).find("needs a newer mdcbench"), std::string::npos)
            << refusal_of_model(bytes);
    }
    EXPECT_NE(refusal_of_model(framed_model(body + 'x')).find("damaged"), std::string::npos);
}

void expect_same_predictions(const CsvFile& found, const CsvFile& expected) {
    constexpr double other_cpu = 1e-6;
    ASSERT_EQ(found.header, expected.header);
    ASSERT_EQ(found.rows.size(), expected.rows.size());
    for (std::size_t i = 0; i < found.rows.size(); ++i) {
        for (std::size_t j = 0; j < found.header.size(); ++j) {
            const std::string& cell = found.rows[i].cells[j];
            const std::string& wanted = expected.rows[i].cells[j];
            if (cell == wanted) continue;
            EXPECT_NEAR(plain_number(cell).value_or(NAN), plain_number(wanted).value_or(NAN), other_cpu)
                << cell;
        }
    }
}

TEST(ModelFile, TheStoredSamplesOfEveryMethodStillPredictTheSame) {
    std::set<std::string> sampled;
    for (fs::path path : sample_models()) {
        SCOPED_TRACE(path.string());
        const TrainedModel trained = load_model(path);
        sampled.insert(trained.settings.entry().name);
        fs::path rows = fs::path(path).replace_extension(".rows.csv");  // for a model of other columns
        if (!fs::exists(rows)) rows = sample("new.csv");
        EXPECT_EQ(predicted_text(read_model_body({model_body(trained)}), rows), predicted_text(trained, rows))
            << "saved again";
        expect_same_predictions(parse_csv(predicted_text(trained, rows), "output"),
                                read_csv(path.replace_extension(".csv")));
    }
    for (const std::string& method : method_names())
        EXPECT_TRUE(sampled.contains(method))
            << method << " has no sample; run tools/scripts/make-sample-models";
}

}  // namespace
}  // namespace mdcbench::testing
