#include <gtest/gtest.h>

#include <numeric>

#include "core/learners/learner.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/dataset.hpp"
#include "mdcbench/error.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/paths.hpp"

// What every registered method must do, with its defaults and over every learner that it takes.

namespace mdcbench::testing {
namespace {

std::vector<std::size_t> rows_between(std::size_t first, std::size_t last) {
    std::vector<std::size_t> rows(last - first);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

/// A generated set whose last 20 rows are held out.
struct HeldOut {
    Generated all;
    std::vector<std::size_t> training_rows = rows_between(0, all.y.rows() - 20);
    std::vector<std::size_t> test_rows = rows_between(all.y.rows() - 20, all.y.rows());
    Features x = all.x.select_rows(training_rows);
    Targets y = all.y.select_rows(training_rows);
    Features test = all.x.select_rows(test_rows);
};

/// Multi-dimensional and dense, then multi-label and sparse.
std::vector<HeldOut> both_kinds_of_data(std::size_t rows = 100) {
    return {{generate({.rows = rows, .numeric = 4, .binary = 2, .class_counts = {3, 2, 4}})},
            {generate({.rows = rows, .numeric = 2, .binary = 9, .class_counts = {2, 2, 2}, .sparse = true})}};
}

std::string state_of(const Model& model) {
    ArchiveWriter archive;
    model.save(archive);
    return archive.bytes();
}

void expect_identical(const Prediction& a, const Prediction& b) {
    EXPECT_EQ(a.classes, b.classes);
    EXPECT_EQ(largest_gap(a.scores, b.scores), 0);
    EXPECT_EQ(a.kind, b.kind);
}

void expect_valid_scores(std::span<const double> scores, ScoreKind kind) {
    for (const double score : scores) EXPECT_LT(score, std::numeric_limits<double>::infinity());
    if (kind == ScoreKind::decision) return;
    EXPECT_NEAR(std::accumulate(scores.begin(), scores.end(), 0.0), 1, 1e-6);
    EXPECT_GE(*std::min_element(scores.begin(), scores.end()), 0);
}

/// A method's name, then its settings.
using Variant = std::vector<std::string>;

std::vector<Variant> every_variant() {
    std::vector<Variant> variants;
    for (const MethodEntry& method : registered_methods()) {
        if (method.in_python) continue;  // tests/python has those
        variants.push_back({method.name});
        if (MethodSettings(method).find("learner") == nullptr) continue;
        const ParameterValue usual = MethodSettings(method).setting("learner").value;
        const ParameterValue kernel =
            MethodSettings::from_text(method, {"learner=svm"}).setting("learner.kernel").value;
        variants.push_back({method.name, "learner=svm",
                            value_text(kernel) == "rbf" ? "learner.kernel=linear" : "learner.kernel=rbf"});
        for (const LearnerEntry& learner : registered_learners()) {
            if (learner.name == value_text(usual)) continue;
            Variant& variant = variants.emplace_back(Variant{method.name, "learner=" + learner.name});
            const MethodSettings settings = MethodSettings::from_text(method, {variant.back()});
            for (const std::string size :
                 {"learner.trees=15", "learner.rounds=15", "learner.width=16", "learner.parts=2",
                  "learner.centres=20", "members=3"}) {  // for speed
                if (settings.find(size.substr(0, size.find('='))) != nullptr) variant.push_back(size);
            }
        }
    }
    return variants;
}

double hamming_of(const Method& method, const Generated& data, std::size_t training_rows,
                  std::uint64_t seed = 0) {
    const std::vector<std::size_t> train = rows_between(0, training_rows);
    const std::vector<std::size_t> test = rows_between(training_rows, data.y.rows());
    Context context(seed);
    const Prediction prediction = method.fit(data.x.select_rows(train), data.y.select_rows(train), context)
                                      ->predict(data.x.select_rows(test));
    const Matrix<ClassId> truth = data.y.classes().select_rows(test);
    return std::inner_product(truth.values().begin(), truth.values().end(),
                              prediction.classes.values().begin(), 0.0, std::plus<>(), std::equal_to<>()) /
           static_cast<double>(truth.values().size());
}

class EveryMethod : public ::testing::TestWithParam<Variant> {
protected:
    void TearDown() override { set_thread_count(threads_); }

    [[nodiscard]] Prediction run(const HeldOut& data) const {
        return method_->fit(data.x, data.y)->predict(data.test);
    }

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive, const Shape& shape) const {
        archive.set_version(settings_.entry().version);
        return method_->load(archive, shape);
    }

    /// Fits, and checks all that holds on any data, saving and loading included.
    void expect_sound(const Features& x, const Targets& y, const Features& test) const {
        const std::unique_ptr<const Model> model = method_->fit(x, y);
        ASSERT_EQ(model->shape(), Shape::of(x, y));
        const Prediction prediction = model->predict(test);
        ASSERT_EQ(prediction.classes.rows(), test.rows());
        ASSERT_EQ(prediction.classes.cols(), y.dimensions());
        ASSERT_EQ(prediction.kind, settings_.scores());
        const std::vector<std::size_t> offsets = model->shape().score_offsets();
        ASSERT_EQ(prediction.scores.cols(), offsets.back());
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            const std::vector<ClassId> seen = y.classes().column(j);
            for (std::size_t i = 0; i < test.rows(); ++i) {
                EXPECT_GT(std::count(seen.begin(), seen.end(), prediction.classes(i, j)), 0);
                expect_valid_scores(prediction.scores.row(i).subspan(offsets[j], y.class_counts()[j]),
                                    prediction.kind);
            }
        }

        const std::string state = state_of(*model);
        ArchiveReader archive(state);
        const std::unique_ptr<const Model> loaded = load(archive, model->shape());
        EXPECT_TRUE(archive.at_end());
        EXPECT_TRUE(state_of(*loaded) == state);
        expect_identical(loaded->predict(test), prediction);

        const Explanation explanation = loaded->explain();
        EXPECT_FALSE(explanation.summary.empty());
        EXPECT_EQ(largest_gap(explanation.feature_weights, model->explain().feature_weights), 0);
        if (explanation.feature_weights.empty()) return;
        EXPECT_EQ(explanation.feature_weights.rows(), explanation.classes.size());
        EXPECT_EQ(explanation.feature_weights.cols(), x.cols());
    }

    void expect_sound_on(const Recipe& recipe) const {
        const HeldOut data{generate(recipe)};
        expect_sound(data.x, data.y, data.test);
    }

    MethodSettings settings_ = MethodSettings::from_text(find_method(GetParam().front()),
                                                         {GetParam().begin() + 1, GetParam().end()});
    std::unique_ptr<const Method> method_ = settings_.make();
    std::size_t threads_ = thread_count();
};

TEST_P(EveryMethod, BeatsMajorityOnLearnableData) {
    if (is_among(std::string("learner=naive_bayes"), GetParam()))
        GTEST_SKIP() << "these features are no counts";
    // Each class is a range of one feature, or of its opposite; the ranges are equally long.
    for (const std::vector<std::size_t>& counts : {std::vector<std::size_t>{3, 2, 2}, {2, 2, 2}}) {
        const Features x = generate({.rows = 400, .numeric = 2}).x;
        Matrix<ClassId> classes(x.rows(), 3);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            const std::span<const double> row = x.dense()->row(i);
            const std::array by{row[0], row[1], 1 - row[0]};
            for (std::size_t j = 0; j < 3; ++j)
                classes(i, j) = static_cast<ClassId>(by[j] * static_cast<double>(counts[j]));
        }
        const Generated data{x, Targets(classes, counts)};
        // With so few classes, SLEM's result is as good as its random code.
        const std::size_t seeds = settings_.entry().name == "SLEM" ? 8 : 1;
        double gain = -hamming_of(*make_method("Majority"), data, 250);
        for (std::size_t seed = 0; seed < seeds; ++seed)
            gain += hamming_of(*method_, data, 250, seed) / static_cast<double>(seeds);
        EXPECT_EQ(gain > 0.15, settings_.entry().name != "Majority") << gain;
    }
}

TEST_P(EveryMethod, SurvivesTheOddCases) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
        {"rare_class.arff", {}},
        {"constant_target.arff", {}},
        {"single_target.arff", {}},
        {"sparse_first_value.arff", {}},
        {"knn_offset.csv", {"zone", "team"}},
        {"knn_ties.csv", {"letter", "answer"}},
        {"repeated_rows.csv", {"left", "right"}}};
    for (const auto& [file, targets] : cases) {
        SCOPED_TRACE(file);
        const Dataset data = load_dataset(source_path("tests/cases") / file, targets);
        for (const Split& split : make_folds(data.y, {.folds = 2})) {
            expect_sound(data.x.select_rows(split.train), data.y.select_rows(split.train),
                         data.x.select_rows(split.test));
        }
    }
}

TEST_P(EveryMethod, PredictsExactlyAsBeforeAfterSavingAndLoading) {
    for (const HeldOut& data : both_kinds_of_data()) expect_sound(data.x, data.y, data.test);
}

TEST_P(EveryMethod, RefusesATruncatedOrMismatchedState) {
    for (const HeldOut& data : both_kinds_of_data(32)) {
        const std::string state = state_of(*method_->fit(data.x, data.y));
        Shape shape = Shape::of(data.x, data.y);
        const std::size_t stride = 1 + state.size() / 100;
        for (std::size_t cut = 1; cut <= state.size(); cut += stride) {
            ArchiveReader archive(std::string_view(state).substr(0, state.size() - cut));
            EXPECT_THROW((void)load(archive, shape), InputError) << cut;
        }
        shape.class_counts.push_back(2);
        ArchiveReader archive(state);
        EXPECT_THROW((void)load(archive, shape), InputError);
    }
}

TEST_P(EveryMethod, AnAlteredStateIsRefusedOrStillGivesValidClasses) {
    Random random(5);
    for (const HeldOut& data : both_kinds_of_data(32)) {
        const std::string state = state_of(*method_->fit(data.x, data.y));
        const Shape shape = Shape::of(data.x, data.y);
        for (int trial = 0; trial < 150; ++trial) {
            std::string altered = state;
            altered[random.below(state.size() / 4) * 4] = static_cast<char>(random.below(8));
            try {
                ArchiveReader archive(altered);
                const std::unique_ptr<const Model> model = load(archive, shape);
                EXPECT_FALSE(model->explain().summary.empty());
                EXPECT_NO_THROW(Targets(model->predict(data.test).classes, shape.class_counts));
            } catch (const InputError&) {
                continue;
            }
        }
    }
}

TEST_P(EveryMethod, GivesTheSameResultOnAnyNumberOfThreads) {
    for (const HeldOut& data : both_kinds_of_data(200)) {
        set_thread_count(1);
        const Prediction alone = run(data);
        for (const std::size_t threads : {2U, 3U}) {
            set_thread_count(threads);
            expect_identical(run(data), alone);
        }
    }
}

TEST_P(EveryMethod, GivesTheSameResultWithSharedWork) {
    for (const HeldOut& data : both_kinds_of_data()) {
        const Prediction alone = run(data);
        const auto work = std::make_shared<SharedWork>();
        NeighbourRanking(data.all.x, method_->neighbours(), 0.8, 1)
            .serve(*work, data.x, data.training_rows, data.test, data.test_rows);
        for (int use = 0; use < 2; ++use) {  // the second finds the work done
            Context context;
            SharedWork::attach(context, work);
            expect_identical(method_->fit(data.x, data.y, context)->predict(data.test, context), alone);
        }
    }
}

TEST_P(EveryMethod, AgreesOnDenseAndSparseStorage) {
    const HeldOut data = both_kinds_of_data().front();
    const Prediction dense = run(data);
    const Prediction sparse = method_->fit(to_sparse(data.x), data.y)->predict(to_sparse(data.test));
    EXPECT_EQ(sparse.classes, dense.classes);
    EXPECT_LT(largest_gap(sparse.scores, dense.scores),
              0.02);  // sums in another order stop a solver elsewhere
}

TEST_P(EveryMethod, PredictsARowWhateverTheOtherRows) {
    for (const HeldOut& data : both_kinds_of_data()) {
        const std::unique_ptr<const Model> model = method_->fit(data.x, data.y);
        const Prediction all = model->predict(data.test);
        for (const std::vector<std::size_t>& rows : {std::vector<std::size_t>{13}, {19, 2, 2}, {}}) {
            expect_identical(model->predict(data.test.select_rows(rows)),
                             {all.classes.select_rows(rows), all.scores.select_rows(rows), all.kind});
        }
    }
}

TEST_P(EveryMethod, NeverPredictsAClassThatTrainingLacks) {
    for (const HeldOut& data : both_kinds_of_data()) {
        std::vector<std::size_t> rows;
        for (std::size_t i = 0; i < data.y.rows(); ++i) {
            if (data.y(i, 0) != 0 && data.y(i, 2) != 1) rows.push_back(i);
        }
        Matrix<double> far = data.test.to_dense();  // where a linear score can reach any value
        for (double& value : far.values()) value = 200 * value - 50;
        expect_sound(data.x.select_rows(rows), data.y.select_rows(rows), Features(far));
    }
}

TEST_P(EveryMethod, LearnsFromOneTwoOrThreeRows) {
    for (const HeldOut& data : both_kinds_of_data()) {
        for (const std::size_t count : {1U, 2U, 3U}) {
            const std::vector<std::size_t> rows = rows_between(0, count);
            expect_sound(data.x.select_rows(rows), data.y.select_rows(rows), data.test);
        }
    }
}

TEST_P(EveryMethod, LearnsASingleClass) {
    expect_sound_on({.rows = 50, .class_counts = {1}});
    expect_sound_on({.rows = 50, .class_counts = {1, 2}});
    expect_sound_on({.rows = 50, .class_counts = {3, 1}});
}

TEST_P(EveryMethod, LearnsASingleDimension) {
    expect_sound_on({.rows = 50, .class_counts = {2}});
    expect_sound_on({.rows = 50, .class_counts = {3}});
}

TEST_P(EveryMethod, LearnsWithoutFeatures) {
    expect_sound_on({.rows = 50, .numeric = 0});
    expect_sound_on({.rows = 50, .numeric = 0, .class_counts = {2, 2}, .sparse = true});
    expect_sound_on({.rows = 50, .numeric = 0, .binary = 3, .density = 0});
}

INSTANTIATE_TEST_SUITE_P(Registered, EveryMethod, ::testing::ValuesIn(every_variant()),
                         [](const auto& tested) {
                             std::string name = join(tested.param, "_");
                             std::replace_if(
                                 name.begin(), name.end(),
                                 [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
                             return name;
                         });

}  // namespace
}  // namespace mdcbench::testing
