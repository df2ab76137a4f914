#include "core/learners/smooth/squashing.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/sparse.hpp"

namespace mdcbench {
namespace {

/// Beyond this a value counts as this, so that its square stays finite.
constexpr double largest = 1e100;

}  // namespace

Squashing::Squashing(const Features& x, std::span<const double> weights)
    : centres_(x.cols()), scales_(x.cols(), 1), shifts_(x.cols()) {
    // Welford's sums over a column's non-zeros.
    struct Moments {
        double count = 0;
        double mean = 0;
        double squares = 0;
        bool binary = true;
    };
    std::vector<Moments> columns(x.cols());
    double rows = 0;
    for (std::size_t i = 0; i < x.rows(); ++i) {
        const double weight = weights.empty() ? 1 : weights[i];
        rows += weight;
        x.for_each_nonzero(i, [&](std::size_t j, double given) {
            Moments& column = columns[j];
            const double value = std::clamp(given, -largest, largest);
            const double step = weight * (value - column.mean);
            column.count += weight;
            column.mean += step / column.count;
            column.squares += step * (value - column.mean);
            column.binary = column.binary && value == 1;
        });
    }
    double entries = 0;
    for (std::size_t j = 0; j < x.cols(); ++j) {
        const auto [count, mean, squares, binary] = columns[j];
        const double share = count / rows;
        const bool keeps_zeros = share < 0.5;
        entries += keeps_zeros ? share : 1;
        centres_[j] = share * mean;
        const double variance = squares / rows + share * (1 - share) * mean * mean;
        if (!binary) scales_[j] = variance > 1 / largest ? 1 / std::sqrt(variance) : 0;
        if (keeps_zeros) shifts_[j] = squashed(j, 0);
    }
    sparse_ = 5 * entries < static_cast<double>(x.cols());
}

double Squashing::squashed(std::size_t j, double value) const {
    constexpr double reach = 4;
    const double z =
        std::clamp((std::clamp(value, -largest, largest) - centres_[j]) * scales_[j], -largest, largest);
    return z / std::sqrt(1 + z * z / (reach * reach)) - shifts_[j];
}

Squashing Squashing::load(ArchiveReader& archive, std::size_t features) {
    Squashing result;
    for (std::vector<double>* values : {&result.centres_, &result.scales_, &result.shifts_}) {
        *values = archive.read_vector<double>();
        ArchiveReader::require(
            values->size() == features &&
                std::ranges::all_of(*values, [](double v) { return std::abs(v) <= 2 * largest; }),
            "the scales of the features");
    }
    result.sparse_ = archive.read_size() != 0;
    return result;
}

void Squashing::save(ArchiveWriter& archive) const {
    for (const std::vector<double>* values : {&centres_, &scales_, &shifts_}) archive.write_vector(*values);
    archive.write_size(sparse_ ? 1 : 0);
}

Features Squashing::apply(const Features& x) const {
    std::vector<double> zeros(x.cols());  // what 0 becomes
    std::vector<std::size_t> moved;       // where that is not 0
    for (std::size_t j = 0; j < x.cols(); ++j) {
        zeros[j] = squashed(j, 0);
        if (zeros[j] != 0) moved.push_back(j);
    }
    if (!sparse_) {
        Matrix<double> dense(x.rows(), x.cols());
        for (std::size_t i = 0; i < x.rows(); ++i) {
            std::ranges::copy(zeros, dense.row(i).begin());
            x.for_each_nonzero(i, [&](std::size_t j, double value) { dense(i, j) = squashed(j, value); });
        }
        return Features(std::move(dense));
    }
    SparseRows rows{.cols = x.cols()};
    const auto add = [&](std::size_t j, double value) { add_entry(rows, j, value); };
    for (std::size_t i = 0; i < x.rows(); ++i) {
        auto next = moved.begin();
        x.for_each_nonzero(i, [&](std::size_t j, double value) {
            for (; next != moved.end() && *next <= j; ++next) {
                if (*next < j) add(*next, zeros[*next]);
            }
            add(j, squashed(j, value));
        });
        for (; next != moved.end(); ++next) add(*next, zeros[*next]);
        end_row(rows);
    }
    return Features(std::move(rows));
}

}  // namespace mdcbench
