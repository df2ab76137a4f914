#pragma once

#include <functional>
#include <span>
#include <vector>

#include "baselines/parts/chain_encoding.hpp"
#include "baselines/parts/joint_classifier.hpp"

namespace mdcbench {

/// A link learns its dimension from the features and the classes of its parents, which come before it.
struct ChainLink {
    std::size_t dimension = 0;
    std::vector<std::size_t> parents;
    bool operator==(const ChainLink&) const = default;
};

/// Links in this order of the dimensions, each with all the earlier ones as its parents.
[[nodiscard]] std::vector<ChainLink> full_chain(std::span<const std::size_t> order);

struct LinkOptions {
    ChainEncoding chain_encoding = ChainEncoding::one_hot;
    SharedLearner learner = default_learner();
};

[[nodiscard]] LinkOptions bind_links(ParameterBinder& bind);

/// A tuple of classes for each row, with the logarithm of the product of its links' probabilities.
struct Tuples {
    Matrix<ClassId> classes;
    std::vector<double> log_probabilities;
};

/// A classifier for each link, fitted on all rows and the true classes of its parents. It gives the
/// probability of any tuple; CC, BCC, PCC and MCC differ in its links and in how they look for a likely
/// tuple.
class SingleChain {
public:
    /// Picks one of a link's classes for a row, given the row's number, its scores and its log-probabilities.
    using Chooser = std::function<std::size_t(std::size_t, std::span<const double>, std::span<const double>)>;

    [[nodiscard]] static SingleChain fit(const Features& x, const Targets& y, std::vector<ChainLink> links,
                                         const LinkOptions& options, Context& context);
    [[nodiscard]] static SingleChain load(ArchiveReader& archive, const Shape& shape,
                                          const LinkOptions& options);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const std::vector<ChainLink>& links() const { return links_; }
    /// The K classes that link t can give.
    [[nodiscard]] const std::vector<ClassId>& classes(std::size_t t) const {
        return classifiers_[t].classifier->classes();
    }
    /// n x K, for rows whose parents have the classes in `tuples`.
    [[nodiscard]] Matrix<double> log_probabilities(std::size_t t, const Features& x,
                                                   const Matrix<ClassId>& tuples) const;

    /// Goes from link to link, and passes on the class that is chosen.
    [[nodiscard]] Tuples walk(const Features& x, const Chooser& choose) const;
    /// The walk that takes the best class of each link.
    [[nodiscard]] Tuples greedy(const Features& x) const;
    /// `tuples` with the scores of each link, given the parents' classes there.
    [[nodiscard]] Prediction prediction_of(const Features& x, Matrix<ClassId> tuples) const;
    /// how: what precedes "; each link predicts by ...".
    [[nodiscard]] Explanation explain(const std::string& how) const;

private:
    SingleChain(Shape shape, LinkOptions options) : shape_(std::move(shape)), options_(std::move(options)) {}

    [[nodiscard]] std::size_t width_of(std::span<const std::size_t> parents) const;
    [[nodiscard]] Matrix<double> encoded(std::span<const std::size_t> parents,
                                         const Matrix<ClassId>& tuples) const;
    [[nodiscard]] Matrix<double> scores(std::size_t t, const Features& x,
                                        const Matrix<ClassId>& tuples) const;

    Shape shape_;
    LinkOptions options_;
    std::vector<ChainLink> links_;
    JointClassifiers classifiers_;
};

}  // namespace mdcbench
