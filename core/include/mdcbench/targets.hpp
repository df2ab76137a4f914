#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/matrix.hpp"

namespace mdcbench {

/// A class of one dimension, counted from 0.
using ClassId = std::uint32_t;
/// Stands for a blank target cell, or for a prediction on which the model abstains.
inline constexpr ClassId no_class = ~ClassId{0};

/// One class of one dimension.
struct ClassRef {
    std::size_t dimension = 0;
    ClassId class_id = 0;
    bool operator==(const ClassRef&) const = default;
};

/// What is known of the rows besides their features and classes. Each list is empty or has an entry per row.
struct RowMetadata {
    std::vector<std::size_t> groups;  ///< rows with equal numbers stay on one side of every split
    std::vector<double> times;        ///< later rows have greater ones
    std::vector<double> weights;      ///< finite, and not negative; a weight of 3 counts as three copies
    std::vector<std::size_t> copies;  ///< rows with equal numbers are one record that the table repeats
};

/// Y: n x q classes, with the rows' metadata. It never changes, and copies share their storage.
class MDCBENCH_API Targets {
public:
    Targets();
    /// classes: no_class marks a blank cell.
    /// class_counts: the q numbers of classes, including classes that no row has.
    /// positive: the class of each dimension that counts as "on" in multi-label data; by default its last.
    /// Throws std::invalid_argument on a class out of range, or on metadata that does not fit the rows.
    Targets(Matrix<ClassId> classes, std::vector<std::size_t> class_counts,
            std::vector<ClassId> positive = {}, RowMetadata metadata = {});

    [[nodiscard]] std::size_t rows() const { return data_->classes.rows(); }
    [[nodiscard]] std::size_t dimensions() const { return data_->class_counts.size(); }
    [[nodiscard]] ClassId operator()(std::size_t i, std::size_t j) const { return data_->classes(i, j); }
    [[nodiscard]] const Matrix<ClassId>& classes() const { return data_->classes; }
    [[nodiscard]] const std::vector<std::size_t>& class_counts() const { return data_->class_counts; }
    [[nodiscard]] const std::vector<ClassId>& positive() const { return data_->positive; }
    /// Whether no dimension has more than two classes.
    [[nodiscard]] bool is_multi_label() const;
    /// Whether any cell is no_class. A method sees such a cell only if Method::takes_blanks says so.
    [[nodiscard]] bool has_blanks() const { return data_->has_blanks; }

    [[nodiscard]] const RowMetadata& metadata() const { return data_->metadata; }
    [[nodiscard]] const std::vector<std::size_t>& groups() const { return metadata().groups; }
    [[nodiscard]] const std::vector<double>& times() const { return metadata().times; }
    [[nodiscard]] const std::vector<double>& weights() const { return metadata().weights; }
    /// Row i's weight, which is 1 if the rows have none.
    [[nodiscard]] double weight(std::size_t i) const { return weights().empty() ? 1 : weights()[i]; }
    /// The same classes with other metadata.
    [[nodiscard]] Targets with_metadata(RowMetadata metadata) const;

    /// The listed rows, in the listed order, with their metadata and the same class counts.
    [[nodiscard]] Targets select_rows(std::span<const std::size_t> rows) const;

    /// Equal for copies of one object, and for no others.
    [[nodiscard]] std::shared_ptr<const void> identity() const { return data_; }

private:
    struct Data {
        Matrix<ClassId> classes;
        std::vector<std::size_t> class_counts;
        std::vector<ClassId> positive;
        RowMetadata metadata;
        bool has_blanks = false;
    };
    std::shared_ptr<const Data> data_;
};

}  // namespace mdcbench
