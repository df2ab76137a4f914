#include "mdcbench/targets.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/table/row_facts.hpp"

namespace mdcbench {

Targets::Targets() : data_(std::make_shared<const Data>()) {}

Targets::Targets(Matrix<ClassId> classes, std::vector<std::size_t> class_counts,
                 std::vector<ClassId> positive) {
    if (positive.empty()) {
        for (const std::size_t count : class_counts) positive.push_back(static_cast<ClassId>(count - 1));
    }
    if (classes.cols() != class_counts.size() || positive.size() != class_counts.size()) {
        throw std::invalid_argument("the targets need one class count and one positive class per dimension");
    }
    for (std::size_t j = 0; j < class_counts.size(); ++j) {
        bool in_range = positive[j] < class_counts[j];
        for (std::size_t i = 0; i < classes.rows(); ++i)
            in_range = in_range && classes(i, j) < class_counts[j];
        if (!in_range) throw std::invalid_argument("a class is beyond its dimension's class count");
    }
    data_ =
        std::make_shared<const Data>(Data{std::move(classes), std::move(class_counts), std::move(positive)});
}

bool Targets::is_multi_label() const {
    return std::all_of(class_counts().begin(), class_counts().end(),
                       [](std::size_t count) { return count <= 2; });
}

Targets Targets::select_rows(std::span<const std::size_t> rows) const {
    Targets result;
    result.data_ =
        std::make_shared<const Data>(Data{classes().select_rows(rows), class_counts(), positive()});
    return data_->facts ? data_->facts->select_rows(rows).attached_to(result) : result;
}

}  // namespace mdcbench
