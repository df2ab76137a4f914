#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "mdcbench/archive.hpp"
#include "mdcbench/context.hpp"
#include "mdcbench/export.hpp"
#include "mdcbench/features.hpp"
#include "mdcbench/matrix.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// The size of a problem: what a model takes and what it gives.
struct MDCBENCH_API Shape {
    std::size_t features = 0;
    std::vector<std::size_t> class_counts;

    [[nodiscard]] static Shape of(const Features& x, const Targets& y) {
        return {x.cols(), y.class_counts()};
    }
    [[nodiscard]] std::size_t dimensions() const { return class_counts.size(); }
    /// q + 1 numbers: class a of dimension j has column offsets[j] + a of Prediction::scores.
    [[nodiscard]] std::vector<std::size_t> score_offsets() const;
    bool operator==(const Shape&) const = default;
};

enum class ScoreKind {
    none,         ///< there are no scores
    decision,     ///< any real number; a class that the training rows lack may have -infinity
    share,        ///< a share of votes or rows; a dimension's scores sum to 1
    probability,  ///< an estimate of the class's probability; a dimension's scores sum to 1
};

struct Prediction {
    Matrix<ClassId> classes;  ///< n x q
    Matrix<double> scores;    ///< n x (sum of the class counts); higher means likelier
    ScoreKind kind = ScoreKind::none;
};

/// What a model has learned, as far as it can be shown. A matrix that does not apply is empty.
struct Explanation {
    struct Block {
        std::string name;
        Matrix<double> weights;  ///< r x r; entry (a, b) is the weight of class b's column in class a's score
    };

    std::string summary;             ///< one sentence on how the model decides
    std::vector<ClassRef> classes;   ///< the r classes that the rows below stand for
    Matrix<double> feature_weights;  ///< r x d weights or importances; 0 means not used
    std::vector<Block> blocks;       ///< one per augmenter
    Matrix<double> correlations;     ///< r x r learned label correlations
};

/// The result of a fit. It never changes, and may be used from several threads.
class MDCBENCH_API Model {
public:
    explicit Model(Shape shape) : shape_(std::move(shape)) {}
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    [[nodiscard]] const Shape& shape() const { return shape_; }

    /// x: n x d. A row's prediction does not depend on the other rows.
    /// Throws std::invalid_argument if d differs from the training data's.
    [[nodiscard]] Prediction predict(const Features& x, Context& context) const;
    [[nodiscard]] Prediction predict(const Features& x) const;

    /// Writes the state that Method::load reads back.
    virtual void save(ArchiveWriter& archive) const = 0;
    [[nodiscard]] virtual Explanation explain() const = 0;

private:
    [[nodiscard]] virtual Prediction do_predict(const Features& x, Context& context) const = 0;

    Shape shape_;
};

/// Whether a fit should also give out-of-fold predictions: each training row predicted by a model that saw
/// neither it nor the rest of its group or period.
enum class OutOfFold {
    never,
    if_free,  ///< only if the method has them at little or no cost, as a forest has its out-of-bag votes
    always,   ///< otherwise by cross-fitting, which takes three more fits
};

struct FitResult {
    std::unique_ptr<const Model> model;
    Prediction out_of_fold;  ///< of every training row, or empty
};

/// A learning method with its parameters.
class MDCBENCH_API Method {
public:
    Method() = default;
    Method(const Method&) = delete;
    Method& operator=(const Method&) = delete;
    virtual ~Method() = default;

    /// x: n x d, y: n x q. The result depends on x, y, the parameters and the context's seed alone.
    /// Throws std::invalid_argument if n or q is 0 or the row counts differ.
    [[nodiscard]] std::unique_ptr<const Model> fit(const Features& x, const Targets& y,
                                                   Context& context) const;
    /// The same with seed 0; warnings are dropped.
    [[nodiscard]] std::unique_ptr<const Model> fit(const Features& x, const Targets& y) const;

    /// The same model, with the out-of-fold predictions that are `wanted`.
    [[nodiscard]] FitResult fit(const Features& x, const Targets& y, Context& context,
                                OutOfFold wanted) const;

    /// Reads what Model::save wrote for a method with these parameters. Throws InputError unless the
    /// state is consistent with itself and with `shape`.
    [[nodiscard]] virtual std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                            const Shape& shape) const = 0;

    /// How many nearest neighbours the method uses, so that one search can serve a whole suite.
    [[nodiscard]] virtual std::size_t neighbours() const { return 0; }
    /// Whether do_fit takes blank target cells. If not, `fit` gives it the rows that have none, and warns.
    [[nodiscard]] virtual bool takes_blanks() const { return false; }
    /// Whether do_fit uses Targets::weights. If not, `fit` throws InputError on rows that have weights.
    /// do_fit never sees a row of weight 0.
    [[nodiscard]] virtual bool takes_weights() const { return false; }

private:
    [[nodiscard]] virtual std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                              Context& context) const = 0;
    /// For a method with a cheaper way to out-of-fold predictions than cross-fitting. It may leave them empty
    /// whatever is wanted; `fit` then cross-fits if it must.
    [[nodiscard]] virtual FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                                       OutOfFold wanted) const;
};

}  // namespace mdcbench
