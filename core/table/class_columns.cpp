#include "core/table/class_columns.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/numeric/softmax.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

std::vector<std::size_t> offsets_of(const Targets& y) {
    return Shape{0, y.class_counts()}.score_offsets();
}

std::vector<std::uint32_t> present_in(const Targets& y) {
    const std::vector<std::size_t> offsets = offsets_of(y);
    std::vector<std::uint32_t> present(offsets.back());
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            if (y(i, j) != no_class) present[offsets[j] + y(i, j)] = 1;
        }
    }
    return present;
}

}  // namespace

std::size_t argmax(std::span<const double> values) {
    return static_cast<std::size_t>(std::max_element(values.begin(), values.end()) - values.begin());
}

Matrix<double> class_indicators(const Targets& y, std::span<const ClassRef> classes) {
    Matrix<double> result(y.rows(), classes.size());
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t c = 0; c < classes.size(); ++c)
            result(i, c) = y(i, classes[c].dimension) == classes[c].class_id ? 1 : 0;
    }
    return result;
}

ClassColumns::ClassColumns(const Targets& y) : ClassColumns(offsets_of(y), present_in(y)) {}

ClassColumns::ClassColumns(std::vector<std::size_t> offsets, const std::vector<std::uint32_t>& present)
    : offsets_(std::move(offsets)), first_{0}, column_(present.size()) {
    for (std::size_t j = 0; j + 1 < offsets_.size(); ++j) {
        for (std::size_t at = offsets_[j]; at < offsets_[j + 1]; ++at) {
            if (present[at] == 0) continue;
            column_[at] = classes_.size();
            classes_.push_back({j, static_cast<ClassId>(at - offsets_[j])});
        }
        first_.push_back(classes_.size());
    }
}

ClassColumns ClassColumns::load(ArchiveReader& archive, const Shape& shape) {
    const std::vector<std::uint32_t> present = archive.read_vector<std::uint32_t>();
    std::vector<std::size_t> offsets = shape.score_offsets();
    ArchiveReader::require(present.size() == offsets.back(), "the list of classes");
    ClassColumns columns(std::move(offsets), present);
    for (std::size_t j = 0; j < columns.dimensions(); ++j) {
        ArchiveReader::require(columns.count(j) > 0, "a dimension without a class");
    }
    return columns;
}

void ClassColumns::save(ArchiveWriter& archive) const {
    std::vector<std::uint32_t> present(offsets_.back());
    for (const ClassRef& ref : classes_) present[offsets_[ref.dimension] + ref.class_id] = 1;
    archive.write_vector(present);
}

std::vector<ClassId> ClassColumns::classes_of(std::size_t j) const {
    return mapped(std::span(classes_).subspan(first(j), count(j)), &ClassRef::class_id);
}

std::vector<ClassId> ClassColumns::labels(const Targets& y, std::size_t j) const {
    std::vector<ClassId> result(y.rows());
    for (std::size_t i = 0; i < y.rows(); ++i) {
        if (y(i, j) != no_class) result[i] = static_cast<ClassId>(column(j, y(i, j)) - first(j));
    }
    return result;
}

Matrix<double> ClassColumns::softmax(Matrix<double> values) const {
    for (std::size_t i = 0; i < values.rows(); ++i) {
        for (std::size_t j = 0; j < dimensions(); ++j)
            mdcbench::softmax(values.row(i).subspan(first(j), count(j)));
    }
    return values;
}

Matrix<double> ClassColumns::normalised(Matrix<double> values) const {
    for (std::size_t i = 0; i < values.rows(); ++i) {
        for (std::size_t j = 0; j < dimensions(); ++j) {
            const std::span<double> own = values.row(i).subspan(first(j), count(j));
            const double total = std::accumulate(own.begin(), own.end(), 0.0);
            for (double& value : own) value /= total;
        }
    }
    return values;
}

Matrix<double> ClassColumns::of_dimension(std::size_t j, const Matrix<double>& values) const {
    Matrix<double> part(values.rows(), count(j));
    for (std::size_t i = 0; i < part.rows(); ++i)
        std::copy_n(&values(i, first(j)), part.cols(), part.row(i).begin());
    return part;
}

Matrix<double> ClassColumns::of_scores(const Matrix<double>& scores) const {
    Matrix<double> present(scores.rows(), size());
    for (std::size_t i = 0; i < present.rows(); ++i) {
        for (std::size_t c = 0; c < size(); ++c)
            present(i, c) = scores(i, offsets_[classes_[c].dimension] + classes_[c].class_id);
    }
    return present;
}

Prediction ClassColumns::decode(const Matrix<double>& scores, ScoreKind kind) const {
    const double absent = kind == ScoreKind::decision ? -std::numeric_limits<double>::infinity() : 0.0;
    Prediction result{Matrix<ClassId>(scores.rows(), dimensions()),
                      Matrix<double>(scores.rows(), offsets_.back(), absent), kind};
    for (std::size_t i = 0; i < scores.rows(); ++i) {
        for (std::size_t j = 0; j < dimensions(); ++j) {
            result.classes(i, j) =
                classes_[first(j) + argmax(scores.row(i).subspan(first(j), count(j)))].class_id;
        }
        for (std::size_t c = 0; c < size(); ++c) {
            result.scores(i, offsets_[classes_[c].dimension] + classes_[c].class_id) = scores(i, c);
        }
    }
    return result;
}

}  // namespace mdcbench
