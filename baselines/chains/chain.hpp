#pragma once

#include <functional>
#include <vector>

#include "baselines/parts/joint_classifier.hpp"

namespace mdcbench {

/// How a link's label becomes features of the later links.
enum class ChainEncoding {
    one_hot,  ///< as a nominal feature does: a 0/1 column per class, or one column for two classes
    index,    ///< as one column that holds the class's number, counted from 1
};

struct LinkOptions {
    ChainEncoding encoding = ChainEncoding::one_hot;
    SharedLearner learner;
};

[[nodiscard]] LinkOptions bind_links(ParameterBinder& bind);

/// The links `first` to `last` - 1 of a chain, whose labels a later link sees after the features.
struct ParentLinks {
    std::size_t first = 0;
    std::size_t last = 0;
};

/// A classifier chain: each link is a classifier that sees the features and the labels of its parent links.
/// A link predicts one dimension, or the class combinations of several. "Labels" below are n x links.
class Chain {
public:
    /// Picks link t's label for each row, given the link's n x K scores.
    using Chooser = std::function<std::vector<ClassId>(std::size_t t, const Matrix<double>& scores)>;

    explicit Chain(LinkOptions options = {}) : options_(std::move(options)) {}
    /// Fits a link to each of `targets`, on `rows` and the true labels of its parents. If `parents` is empty,
    /// those of a link are all the earlier links.
    [[nodiscard]] static Chain fit(const Features& x, const Targets& y, std::vector<JointLabels> targets,
                                   const LinkOptions& options, Context& context, TaskRows rows = {},
                                   std::vector<ParentLinks> parents = {});

    /// The form in which ECC and ESC store a chain. It assumes that all earlier links are parents.
    void save(ArchiveWriter& archive) const;
    [[nodiscard]] static Chain load(ArchiveReader& archive, const Shape& shape, const LinkOptions& options);
    /// The form in which CC, PCC, MCC and BCC store a chain. It assumes that a link has one dimension.
    void save_with_parents(ArchiveWriter& archive) const;
    [[nodiscard]] static Chain load_with_parents(ArchiveReader& archive, const Shape& shape,
                                                 const LinkOptions& options);

    [[nodiscard]] const JointClassifiers& links() const { return links_; }
    [[nodiscard]] const Learner& learner() const { return *options_.learner; }

    /// n x K: the scores of link t for rows whose parent links have these labels.
    [[nodiscard]] Matrix<double> scores(std::size_t t, const Features& x,
                                        const Matrix<ClassId>& labels) const;
    /// Goes from link to link, passes on the labels that are chosen, and returns them.
    [[nodiscard]] Matrix<ClassId> walk(const Features& x, const Chooser& choose) const;
    /// The walk that takes the best label of each link.
    [[nodiscard]] Matrix<ClassId> greedy(const Features& x) const;

    /// The n x q classes that the labels stand for.
    [[nodiscard]] Matrix<ClassId> classes_of(const Matrix<ClassId>& labels, std::size_t q) const;
    /// Those classes, with the scores that each link gives when its parents have these labels.
    [[nodiscard]] Prediction prediction_of(const Features& x, const Matrix<ClassId>& labels,
                                           const Shape& shape) const;
    /// `how` is what precedes "; each link predicts by ...".
    [[nodiscard]] Explanation explain(const std::string& how, const Shape& shape) const;

private:
    void add(JointClassifier link, ParentLinks parents);
    void load_link(ArchiveReader& archive, const Shape& shape, ParentLinks parents);
    [[nodiscard]] std::size_t width(ParentLinks parents) const {
        return starts_[parents.last] - starts_[parents.first];
    }
    /// Writes link t's labels to the columns of `appended` from `first` on, which hold zeros.
    void encode(std::size_t t, const Matrix<ClassId>& labels, std::size_t first,
                Matrix<double>& appended) const;
    /// The columns that a link with these parents sees after the features.
    [[nodiscard]] Matrix<double> encoded(ParentLinks parents, const Matrix<ClassId>& labels) const;

    LinkOptions options_;
    JointClassifiers links_;
    std::vector<ParentLinks> parents_;
    std::vector<std::size_t> starts_{0};  // where each link's columns start among those of all links
};

}  // namespace mdcbench
