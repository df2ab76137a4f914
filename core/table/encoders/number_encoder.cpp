// Numbers and dates: min-max scaled, with the mean in place of a missing cell. If a training row lacks the
// feature, a second column marks the missing cells. A date is a number of days that is shown as a date.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/phrases.hpp"
#include "core/table/dates.hpp"
#include "core/table/encoders/encoder.hpp"

namespace mdcbench {
namespace {

/// How far past one end of the training range a number may lie and still be ordinary: the range's width, or
/// up to twenty widths on the side of a long tail, which the next sample is likely to pass.
double ordinary_excess(double from_mean_to_end, double from_mean_to_other_end) {
    constexpr double longest_tail = 20;
    const double tail = from_mean_to_end / std::max(from_mean_to_other_end, from_mean_to_end / longest_tail);
    return (from_mean_to_end + from_mean_to_other_end) * std::max(1.0, tail);
}

std::string shown_number(double value) {
    return fmt::format("{:.15g}", value);
}

class NumberEncoder final : public Encoder {
public:
    using Show = std::string (*)(double);

    NumberEncoder(const Column& column, const RowSelection& rows, bool scales, Show show)
        : show_(show), scales_(scales) {
        double least = std::numeric_limits<double>::infinity();
        double most = -least;
        long double sum = 0;  // its range holds the sum of any doubles
        std::size_t stored = 0;
        std::size_t missing = 0;
        rows.for_each_stored(column, [&](std::size_t, double value) {
            ++stored;
            if (is_missing(value)) {
                ++missing;
                return;
            }
            least = std::min(least, value);
            most = std::max(most, value);
            sum += value;
        });
        marks_missing_ = missing > 0;
        if (missing == rows.size()) {
            if (scales) end_ = origin_;
            return;
        }
        least_ = stored < rows.size() ? std::min(least, 0.0) : least;
        most_ = stored < rows.size() ? std::max(most, 0.0) : most;
        mean_ = std::clamp(static_cast<double>(sum / static_cast<long double>(rows.size() - missing)), least_,
                           most_);
        if (!scales) return;
        // A column with few non-zero cells is not shifted, so that it stays sparse.
        constexpr double unshifted_density = 0.1;
        const bool unshifted =
            static_cast<double>(stored) <= unshifted_density * static_cast<double>(rows.size());
        origin_ = unshifted ? 0 : least_;
        end_ = unshifted ? std::max(most_, -least_) : most_;
    }

    NumberEncoder(ArchiveReader& archive, std::size_t format, Show show) : show_(show) {
        for (double* number : {&origin_, &end_, &mean_}) {
            *number = archive.read_number();
            ArchiveReader::require(std::isfinite(*number), "a feature's scale");
        }
        marks_missing_ = archive.read_size() != 0;
        ArchiveReader::require(archive.read_size() == 0, "a feature's categories");
        if (format > 1) {
            least_ = archive.read_number();
            most_ = archive.read_number();
            ArchiveReader::require(least_ <= most_, "a feature's range");
        } else if (end_ > origin_ && (origin_ != 0 || end_ != 1)) {
            // Format 1 stores only the scale. A scale from 0 may be that of an unshifted column, and the
            // scale from 0 to 1 that of an unscaled one.
            least_ = origin_ == 0 ? -end_ : origin_;
            most_ = end_;
        }
    }

    void save(ArchiveWriter& archive) const override {
        for (const double number : {origin_, end_, mean_}) archive.write_number(number);
        archive.write_size(marks_missing_ ? 1 : 0);
        archive.write_size(0);  // the model file has a list of categories here
        archive.write_number(least_);
        archive.write_number(most_);
    }

    [[nodiscard]] std::size_t width() const override { return marks_missing_ ? 2 : 1; }
    [[nodiscard]] bool marks_missing() const override { return marks_missing_; }
    [[nodiscard]] std::optional<std::pair<double, double>> range() const override {
        return {{least_, most_}};
    }

    [[nodiscard]] std::vector<std::string> column_names(const std::string& feature) const override {
        std::vector<std::string> names{feature, feature + " (missing)"};
        names.resize(width());
        return names;
    }

    [[nodiscard]] std::string cell_text(const Column& /*column*/, double value) const override {
        return is_missing(value) ? "" : show_(value);
    }

    void encode(const Column& column, const RowSelection& rows, EntryWriter out) const override {
        const auto visit = [&](std::size_t i, double value) {
            const bool missing = is_missing(value);
            if (const double x = scaled(missing ? mean_ : value); x != 0) out.add(i, 0, x);
            if (missing && marks_missing_) out.add(i, 1, 1);
        };
        scaled(0) == 0 ? rows.for_each_stored(column, visit) : rows.for_each(column, visit);
    }

    [[nodiscard]] SharedEncoder refitted(const Column& column, const RowSelection& rows) const override {
        const auto result = std::make_shared<NumberEncoder>(column, rows, scales_, show_);
        result->marks_missing_ = marks_missing_;
        return result;
    }

    void count_unusual(const Column& column, const RowSelection& rows, UnusualCells& cells) const override {
        if (least_ == most_) return;  // a column that never varied in training has no effect on a prediction
        const double below = ordinary_excess(mean_ - least_, most_ - mean_);
        const double above = ordinary_excess(most_ - mean_, mean_ - least_);
        const auto visit = [&](std::size_t, double value) {
            const double excess = std::max(value - most_, least_ - value);
            if (is_missing(value) || excess <= 0) return;
            ++cells.outside;
            if (excess > (value > most_ ? above : below)) ++cells.far;
            if (excess <= cells.excess) return;
            cells.excess = excess;
            cells.example = show_(value);
        };
        least_ <= 0 && most_ >= 0 ? rows.for_each_stored(column, visit) : rows.for_each(column, visit);
    }

    [[nodiscard]] std::optional<Warning> judge(const std::string& feature,
                                               const UnusualCells& cells) const override {
        const bool shifted =
            cells.rows >= UnusualCells::enough_rows && 2 * cells.outside > cells.rows - cells.missing;
        if (!shifted && cells.far == 0) return std::nullopt;
        const std::size_t count = shifted ? cells.outside : cells.far;
        return Warning{
            .kind = "outside_range",
            .column = feature,
            .count = count,
            .text = fmt::format("column {} is {}outside its training range in {} of {}", in_quotes(feature),
                                shifted ? "" : "far ", count, counted(cells.rows, "row")),
            .cells =
                fmt::format("as far as {}, against {} to {}", cells.example, show_(least_), show_(most_)),
            .cure = shifted ? "check its unit, and train without it if it is a serial number or a time"
                            : "check its unit, and name any code for a missing value",
            .options = {{shifted ? "ignore" : "missing"}}};
    }

private:
    [[nodiscard]] double scaled(double x) const {
        // New values are not clipped to [0, 1], but stay small enough to square in single precision.
        constexpr double largest = 1e15;
        if (end_ == origin_) return 0;
        const double half = std::isfinite(end_ - origin_) ? 1 : 0.5;
        return std::clamp((x * half - origin_ * half) / (end_ * half - origin_ * half), -largest, largest);
    }

    Show show_;
    bool scales_ = true;
    bool marks_missing_ = false;
    double origin_ = 0;  // becomes 0
    double end_ = 1;     // becomes 1
    double mean_ = 0;
    double least_ = -std::numeric_limits<double>::infinity();
    double most_ = std::numeric_limits<double>::infinity();
};

EncoderKind number_kind(ColumnKind reads, NumberEncoder::Show show) {
    return {.reads = reads,
            .fit = [show](const Column& column, const RowSelection& rows,
                          EncoderOptions options) -> SharedEncoder {
                return std::make_shared<NumberEncoder>(column, rows, options.scales, show);
            },
            .load = [show](ArchiveReader& archive, std::size_t format) -> SharedEncoder {
                return std::make_shared<NumberEncoder>(archive, format, show);
            }};
}

}  // namespace

std::string shown_date(double days) {
    constexpr double most_days = 2'900'000;  // the year 9999
    return std::abs(days) > most_days ? shown_number(days) : date_text(days);
}

EncoderKind number_encoder() {
    return number_kind(ColumnKind::numeric, shown_number);
}

EncoderKind date_encoder() {
    return number_kind(ColumnKind::date, shown_date);
}

}  // namespace mdcbench
