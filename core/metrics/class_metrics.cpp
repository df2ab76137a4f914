#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/metrics/metric.hpp"
#include "core/support/lists.hpp"
#include "mdcbench/metrics.hpp"

namespace mdcbench {
namespace {

struct Count {
    double right = 0;
    double all = 0;

    void add(ClassId truth, ClassId predicted) {
        all += truth != no_class ? 1 : 0;
        right += truth != no_class && truth == predicted ? 1 : 0;
    }
};

/// The share of rows with at most `allowed` wrong dimensions.
double share_of_rows_within(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted, double allowed) {
    require_same_shape(truth, predicted);
    Count rows;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        Count cells;
        for (std::size_t j = 0; j < truth.cols(); ++j) cells.add(truth(i, j), predicted(i, j));
        if (cells.all > 0) rows = {rows.right + (cells.all - cells.right <= allowed ? 1 : 0), rows.all + 1};
    }
    return rows.right / rows.all;
}

struct ClassCount {
    double rows = 0;
    double answers = 0;
    double right = 0;
};

using ClassValues = std::vector<double>;

/// For each dimension that is not all blank, right / whole(count) of each class for which that is defined.
std::vector<ClassValues> of_each_class(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted,
                                       double (*whole)(const ClassCount&)) {
    std::vector<ClassValues> dimensions;
    for (std::size_t j = 0; j < truth.cols(); ++j) {
        std::vector<ClassCount> counts;
        for (std::size_t i = 0; i < truth.rows(); ++i) {
            if (truth(i, j) == no_class) continue;
            counts.resize(std::max<std::size_t>({counts.size(), truth(i, j) + 1, predicted(i, j) + 1}));
            counts[truth(i, j)].rows += 1;
            if (predicted(i, j) != no_class) counts[predicted(i, j)].answers += 1;
            counts[truth(i, j)].right += truth(i, j) == predicted(i, j) ? 1 : 0;
        }
        ClassValues values;
        for (const ClassCount& count : counts) {
            if (whole(count) > 0) values.push_back(count.right / whole(count));
        }
        if (!values.empty()) dimensions.push_back(std::move(values));
    }
    return dimensions;
}

std::vector<ClassValues> class_recalls(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return of_each_class(truth, predicted, [](const ClassCount& count) { return count.rows; });
}

double plain_mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

void require_same_shape(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    if (std::ranges::all_of(truth.values(), [](ClassId a) { return a == no_class; }))
        throw std::invalid_argument("there are no classes to score");
    if (truth.rows() != predicted.rows() || truth.cols() != predicted.cols()) {
        throw std::invalid_argument("the true and the predicted classes differ in shape");
    }
}

double hamming_score(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    require_same_shape(truth, predicted);
    Count cells;
    for (std::size_t at = 0; at < truth.values().size(); ++at)
        cells.add(truth.values()[at], predicted.values()[at]);
    return cells.right / cells.all;
}

double exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return share_of_rows_within(truth, predicted, 0);
}

double sub_exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return share_of_rows_within(truth, predicted, 1);
}

double balanced_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return plain_mean(mapped(class_recalls(truth, predicted), plain_mean));
}

double worst_balanced_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return std::ranges::min(mapped(class_recalls(truth, predicted), plain_mean));
}

double worst_class_recall(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return std::ranges::min(mapped(class_recalls(truth, predicted), std::ranges::min));
}

double class_f1(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    const auto whole = [](const ClassCount& count) { return (count.rows + count.answers) / 2; };
    return plain_mean(mapped(of_each_class(truth, predicted, whole), plain_mean));
}

std::vector<double> dimension_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    require_same_shape(truth, predicted);
    std::vector<double> accuracy(truth.cols());
    for (std::size_t j = 0; j < truth.cols(); ++j) {
        Count cells;
        for (std::size_t i = 0; i < truth.rows(); ++i) cells.add(truth(i, j), predicted(i, j));
        accuracy[j] = cells.right / cells.all;
    }
    return accuracy;
}

}  // namespace mdcbench
