#include "baselines/chains/single_chain.hpp"

#include <algorithm>

#include "core/support/limits.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

bool begins_with(const std::vector<std::size_t>& list, const std::vector<std::size_t>& start) {
    return start.size() <= list.size() && std::equal(start.begin(), start.end(), list.begin());
}

}  // namespace

std::vector<ChainLink> full_chain(std::span<const std::size_t> order) {
    std::vector<ChainLink> links;
    for (auto at = order.begin(); at != order.end(); ++at) links.push_back({*at, {order.begin(), at}});
    return links;
}

LinkOptions bind_links(ParameterBinder& bind) {
    LinkOptions options;
    bind_chain_encoding(bind, options.chain_encoding);
    options.learner = bind_learner(bind);
    bind.scores(options.learner->traits().scores);
    return options;
}

SingleChain SingleChain::fit(const Features& x, const Targets& y, std::vector<ChainLink> links,
                             const LinkOptions& options, Context& context) {
    SingleChain chain(Shape::of(x, y), options);
    // Links share a batch for as long as each has the parents of the one before, and perhaps more.
    for (std::size_t t = 0; t < links.size();) {
        TaskBatch batch{x, y};
        do {
            batch.tasks.push_back({links[t].dimension, chain.width_of(links[t].parents)});
        } while (++t < links.size() && begins_with(links[t].parents, links[t - 1].parents));
        batch.appended = chain.encoded(links[t - 1].parents, y.classes());
        for (const auto& classifier : options.learner->fit(batch, context)) {
            const std::size_t j = links[chain.classifiers_.size()].dimension;
            chain.classifiers_.push_back({plain_labels(y, j).classes, classifier});
        }
    }
    chain.links_ = std::move(links);
    return chain;
}

SingleChain SingleChain::load(ArchiveReader& archive, const Shape& shape, const LinkOptions& options) {
    SingleChain chain(shape, options);
    std::vector<bool> placed(shape.dimensions());
    const auto is_placed = [&](std::size_t j) { return j < placed.size() && placed[j]; };
    for (std::size_t t = 0; t < shape.dimensions(); ++t) {
        const ChainLink& link =
            chain.links_.emplace_back(ChainLink{archive.read_size(), archive.read_vector<std::size_t>()});
        ArchiveReader::require(link.dimension < placed.size() && !placed[link.dimension] &&
                                   std::all_of(link.parents.begin(), link.parents.end(), is_placed),
                               "the links of a chain");
        placed[link.dimension] = true;
    }
    for (const ChainLink& link : chain.links_) {
        load_next(archive, *options.learner, shape, shape.features + chain.width_of(link.parents),
                  chain.classifiers_);
        const JointClasses& joint = chain.classifiers_.back().joint;
        ArchiveReader::require(joint.dimensions == DimensionSet{link.dimension} &&
                                   joint.size() == shape.class_counts[link.dimension],
                               "a link's classes");
    }
    return chain;
}

void SingleChain::save(ArchiveWriter& archive) const {
    for (const ChainLink& link : links_) {
        archive.write_size(link.dimension);
        archive.write_vector(link.parents);
    }
    save_each(archive, classifiers_);
}

std::size_t SingleChain::width_of(std::span<const std::size_t> parents) const {
    std::size_t width = 0;
    for (const std::size_t j : parents)
        width += encoded_width(shape_.class_counts[j], options_.chain_encoding);
    return width;
}

Matrix<double> SingleChain::encoded(std::span<const std::size_t> parents,
                                    const Matrix<ClassId>& tuples) const {
    const std::size_t width = width_of(parents);
    require_memory(static_cast<double>(tuples.rows() * width * sizeof(double)),
                   "passing classes along a chain");
    Matrix<double> appended(tuples.rows(), width);
    std::size_t first = 0;
    for (const std::size_t j : parents) {
        encode_link(tuples.column(j), shape_.class_counts[j], options_.chain_encoding, first, appended);
        first += encoded_width(shape_.class_counts[j], options_.chain_encoding);
    }
    return appended;
}

Matrix<double> SingleChain::scores(std::size_t t, const Features& x, const Matrix<ClassId>& tuples) const {
    return classifiers_[t].classifier->scores(x, encoded(links_[t].parents, tuples));
}

Matrix<double> SingleChain::log_probabilities(std::size_t t, const Features& x,
                                              const Matrix<ClassId>& tuples) const {
    return options_.learner->log_probabilities(scores(t, x, tuples));
}

Tuples SingleChain::walk(const Features& x, const Chooser& choose) const {
    Tuples tuples{Matrix<ClassId>(x.rows(), links_.size()), std::vector<double>(x.rows())};
    for (std::size_t t = 0; t < links_.size(); ++t) {
        const Matrix<double> values = scores(t, x, tuples.classes);
        const Matrix<double> logs = options_.learner->log_probabilities(values);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            const std::size_t chosen = choose(i, values.row(i), logs.row(i));
            tuples.classes(i, links_[t].dimension) = classes(t)[chosen];
            tuples.log_probabilities[i] += logs(i, chosen);
        }
    }
    return tuples;
}

Tuples SingleChain::greedy(const Features& x) const {
    return walk(x, [](std::size_t, std::span<const double> values, std::span<const double>) {
        return argmax(values);
    });
}

Prediction SingleChain::prediction_of(const Features& x, Matrix<ClassId> tuples) const {
    Prediction prediction = blank_prediction(x.rows(), shape_, options_.learner->traits().scores);
    for (std::size_t t = 0; t < links_.size(); ++t) {
        const Matrix<double> values = scores(t, x, tuples);
        classifiers_[t].decode_all(values, shape_, prediction);
    }
    prediction.classes = std::move(tuples);
    return prediction;
}

Explanation SingleChain::explain(const std::string& how) const {
    return explain_joint(classifiers_, *options_.learner, shape_,
                         {how + "; each link predicts by " + options_.learner->traits().description});
}

}  // namespace mdcbench
