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
/// Stands for a blank cell, or for an answer that was withheld.
inline constexpr ClassId no_class = ~ClassId{0};

/// One class of one dimension.
struct ClassRef {
    std::size_t dimension = 0;
    ClassId class_id = 0;
    bool operator==(const ClassRef&) const = default;
};

struct RowFacts;

/// Y: n x q classes. It never changes, and copies share their storage.
class MDCBENCH_API Targets {
public:
    Targets();
    /// class_counts: the q numbers of classes, including classes that no row has.
    /// positive: the class of each dimension that counts as "on" in multi-label data; by default its last.
    /// Throws std::invalid_argument on a class out of range.
    Targets(Matrix<ClassId> classes, std::vector<std::size_t> class_counts,
            std::vector<ClassId> positive = {});

    [[nodiscard]] std::size_t rows() const { return data_->classes.rows(); }
    [[nodiscard]] std::size_t dimensions() const { return data_->class_counts.size(); }
    [[nodiscard]] ClassId operator()(std::size_t i, std::size_t j) const { return data_->classes(i, j); }
    [[nodiscard]] const Matrix<ClassId>& classes() const { return data_->classes; }
    [[nodiscard]] const std::vector<std::size_t>& class_counts() const { return data_->class_counts; }
    [[nodiscard]] const std::vector<ClassId>& positive() const { return data_->positive; }

    /// Whether no dimension has more than two classes.
    [[nodiscard]] bool is_multi_label() const;
    /// The listed rows, in the listed order, with the same class counts.
    [[nodiscard]] Targets select_rows(std::span<const std::size_t> rows) const;

    /// Equal for copies of one object, and for no others.
    [[nodiscard]] std::shared_ptr<const void> identity() const { return data_; }

private:
    friend struct RowFacts;
    struct Data {
        Matrix<ClassId> classes;
        std::vector<std::size_t> class_counts;
        std::vector<ClassId> positive;
        std::shared_ptr<const RowFacts> facts;
    };
    std::shared_ptr<const Data> data_;
};

}  // namespace mdcbench
