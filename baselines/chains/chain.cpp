#include "baselines/chains/chain.hpp"

#include <algorithm>

#include "core/support/limits.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {

LinkOptions bind_links(ParameterBinder& bind) {
    LinkOptions options;
    bind.choice("chain_encoding", options.encoding, {"one_hot", "index"},
                "how later links see a class; the paper's suite uses index");
    options.learner = bind_learner(bind);
    return options;
}

Chain Chain::fit(const Features& x, const Targets& y, std::vector<JointLabels> targets,
                 const LinkOptions& options, Context& context, TaskRows rows,
                 std::vector<ParentLinks> parents) {
    for (std::size_t t = parents.size(); t < targets.size(); ++t) parents.push_back({0, t});
    TaskBatch batch = joint_batch(x, y, targets, rows);
    Chain chain(options);
    for (std::size_t t = 0; t < targets.size(); ++t) chain.add({std::move(targets[t].classes)}, parents[t]);

    // Links are fitted in one batch for as long as each has the parents of the one before, and perhaps more.
    for (std::size_t t = 0; t < parents.size();) {
        batch.tasks.clear();
        do {
            batch.tasks.push_back({t, chain.width(parents[t]), rows});
        } while (++t < parents.size() && parents[t].first == parents[t - 1].first &&
                 parents[t].last >= parents[t - 1].last);
        batch.appended = chain.encoded(parents[t - 1], batch.y.classes());
        const Classifiers fitted = options.learner->fit(batch, context);
        for (std::size_t at = 0; at < fitted.size(); ++at)
            chain.links_[batch.tasks[at].target].classifier = fitted[at];
    }
    return chain;
}

void Chain::add(JointClassifier link, ParentLinks parents) {
    const std::size_t classes = link.joint.size();
    const std::size_t one_hot_columns = classes <= 2 ? classes - 1 : classes;
    starts_.push_back(starts_.back() + (options_.encoding == ChainEncoding::one_hot ? one_hot_columns : 1));
    links_.push_back(std::move(link));
    parents_.push_back(parents);
}

void Chain::load_link(ArchiveReader& archive, const Shape& shape, ParentLinks parents) {
    add(load_joint(archive, learner(), shape, shape.features + width(parents), links_), parents);
}

void Chain::save(ArchiveWriter& archive) const {
    archive.write_size(links_.size());
    save_each(archive, links_);
}

Chain Chain::load(ArchiveReader& archive, const Shape& shape, const LinkOptions& options) {
    Chain chain(options);
    const std::size_t count = archive.read_count();
    ArchiveReader::require(count > 0, "a chain without a link");
    for (std::size_t t = 0; t < count; ++t) chain.load_link(archive, shape, {0, t});
    require_partition(chain.links_, shape);
    return chain;
}

void Chain::save_with_parents(ArchiveWriter& archive) const {
    std::vector<std::size_t> order;
    for (std::size_t t = 0; t < links_.size(); ++t) {
        const auto parents = std::span(order).first(parents_[t].last).subspan(parents_[t].first);
        archive.write_size(links_[t].joint.dimensions.front());
        archive.write_vector(std::vector(parents.begin(), parents.end()));
        order.push_back(links_[t].joint.dimensions.front());
    }
    save_each(archive, links_);
}

Chain Chain::load_with_parents(ArchiveReader& archive, const Shape& shape, const LinkOptions& options) {
    std::vector<std::size_t> order;
    std::vector<ParentLinks> parents;
    while (order.size() < shape.dimensions()) {
        const std::size_t dimension = archive.read_size();
        const std::vector<std::size_t> seen = archive.read_vector<std::size_t>();
        const auto found = std::ranges::search(order, seen);
        ArchiveReader::require(found.size() == seen.size(), "the links of a chain");
        const auto first = static_cast<std::size_t>(found.begin() - order.begin());
        parents.push_back({first, first + seen.size()});
        order.push_back(dimension);
    }
    Chain chain(options);
    for (std::size_t t = 0; t < order.size(); ++t) {
        chain.load_link(archive, shape, parents[t]);
        const JointClasses& joint = chain.links_.back().joint;
        ArchiveReader::require(
            joint.dimensions == DimensionSet{order[t]} && joint.size() == shape.class_counts[order[t]],
            "a link's classes");
    }
    require_partition(chain.links_, shape);
    return chain;
}

void Chain::encode(std::size_t t, const Matrix<ClassId>& labels, std::size_t first,
                   Matrix<double>& appended) const {
    const std::size_t classes = links_[t].joint.size();
    for (std::size_t i = 0; i < labels.rows(); ++i) {
        const ClassId label = labels(i, t);
        if (options_.encoding == ChainEncoding::index) {
            appended(i, first) = label + 1.0;
        } else if (classes > 2) {
            appended(i, first + label) = 1;
        } else if (classes == 2) {
            appended(i, first) = label;
        }
    }
}

Matrix<double> Chain::encoded(ParentLinks parents, const Matrix<ClassId>& labels) const {
    require_memory(static_cast<double>(labels.rows() * width(parents) * sizeof(double)),
                   "passing classes along a chain");
    Matrix<double> appended(labels.rows(), width(parents));
    for (std::size_t t = parents.first; t < parents.last; ++t)
        encode(t, labels, width({parents.first, t}), appended);
    return appended;
}

Matrix<double> Chain::scores(std::size_t t, const Features& x, const Matrix<ClassId>& labels) const {
    return links_[t].classifier->scores(x, encoded(parents_[t], labels));
}

Matrix<ClassId> Chain::walk(const Features& x, const Chooser& choose) const {
    Matrix<ClassId> labels(x.rows(), links_.size());
    // A classifier reads as many leading columns as it needs, so most links can share this one matrix.
    Matrix<double> appended(x.rows(), starts_[std::max<std::size_t>(links_.size(), 1) - 1]);
    for (std::size_t t = 0; t < links_.size(); ++t) {
        if (t > 0) encode(t - 1, labels, starts_[t - 1], appended);
        const std::vector<ClassId> chosen = choose(
            t, parents_[t].first == 0 ? links_[t].classifier->scores(x, appended) : scores(t, x, labels));
        for (std::size_t i = 0; i < x.rows(); ++i) labels(i, t) = chosen[i];
    }
    return labels;
}

Matrix<ClassId> Chain::greedy(const Features& x) const {
    return walk(x, [&](std::size_t t, const Matrix<double>& values) {
        return links_[t].classifier->best_labels(values);
    });
}

Matrix<ClassId> Chain::classes_of(const Matrix<ClassId>& labels, std::size_t q) const {
    Matrix<ClassId> classes(labels.rows(), q);
    for (std::size_t i = 0; i < labels.rows(); ++i) {
        for (std::size_t t = 0; t < links_.size(); ++t) links_[t].joint.expand(labels(i, t), classes.row(i));
    }
    return classes;
}

Prediction Chain::prediction_of(const Features& x, const Matrix<ClassId>& labels, const Shape& shape) const {
    Prediction prediction = blank_prediction(x.rows(), shape, learner().traits().scores);
    for (std::size_t t = 0; t < links_.size(); ++t)
        links_[t].decode_all(scores(t, x, labels), shape, prediction);
    prediction.classes = classes_of(labels, shape.dimensions());
    return prediction;
}

Explanation Chain::explain(const std::string& how, const Shape& shape) const {
    return explain_joint(links_, learner(), shape,
                         {how + "; each link predicts by " + learner().traits().description});
}

}  // namespace mdcbench
