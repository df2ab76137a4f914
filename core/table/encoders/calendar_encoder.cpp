// Dates with their hour, weekday and month. The date itself comes first, as a number, unless the column puts
// the rows in order: its trend would not carry over to later rows. Each cycle gives the place in it from 0 to
// 1, which suits trees, and a 0/1 column for each of its values, which suits linear models. A missing cell
// gives zeros.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <set>

#include "core/table/encoders/encoder.hpp"

namespace mdcbench {
namespace {

/// Whether a cell can be a day before the year 10000. A missing one cannot.
bool is_on_calendar(double days) {
    return std::abs(days) < 2'900'000;
}

/// A date is rounded to the second, since a fraction of a day may fall just short of the full hour.
std::chrono::sys_seconds moment_of(double days) {
    constexpr double seconds_a_day = 86'400;
    return std::chrono::sys_seconds(std::chrono::seconds(std::llround(days * seconds_a_day)));
}

std::chrono::sys_days day_of(double days) {
    return std::chrono::floor<std::chrono::days>(moment_of(days));
}

struct Cycle {
    std::string_view name;
    double days;  ///< of one turn
    std::size_t values;
    std::size_t first_label;
    double (*place)(double days);  ///< from 0 to below `values`; its whole part is the value
};

/// Model files store positions in this list.
constexpr std::array<Cycle, 3> cycles{{
    {"hour", 1, 24, 0,
     [](double days) {
         return std::chrono::duration<double, std::ratio<3600>>(moment_of(days) - day_of(days)).count();
     }},
    {"weekday", 7, 7, 1, [](double days) { return std::chrono::weekday(day_of(days)).iso_encoding() - 1.0; }},
    {"month", 365, 12, 1,
     [](double days) {
         return static_cast<unsigned>(std::chrono::year_month_day(day_of(days)).month()) - 1.0;
     }},
}};

/// The positions of the cycles that these dates can teach.
std::vector<std::size_t> cycles_of(const std::vector<double>& dates, bool orders_rows) {
    constexpr std::size_t rows_per_value = 5;
    constexpr double longest_duration = 100;  // in days; smaller cells are times of day or durations
    if (dates.empty()) return {};
    const auto [first, last] = std::ranges::minmax(dates);
    const bool has_days = first < 0 || last > longest_duration;
    const bool by_month = std::ranges::all_of(dates, [](double date) {
        return std::chrono::year_month_day(day_of(date)).day() == std::chrono::day(1);
    });
    std::vector<std::size_t> chosen;
    for (std::size_t c = 0; c < cycles.size(); ++c) {
        const Cycle& cycle = cycles.at(c);
        if (cycle.name == "hour" ? !has_days && last > 1 : !has_days) continue;
        if (cycle.name == "weekday" && by_month) continue;
        // Within much less than two turns, the place in a cycle is the trend under another name.
        if (orders_rows && last - first < 1.9 * cycle.days) continue;
        std::set<double> values;
        for (const double date : dates) values.insert(std::floor(cycle.place(date)));
        if (values.size() > 1 && dates.size() >= rows_per_value * cycle.values) chosen.push_back(c);
    }
    return chosen;
}

class CalendarEncoder final : public Encoder {
public:
    /// `trend` is null for a column that puts the rows in order.
    CalendarEncoder(SharedEncoder trend, std::vector<std::size_t> chosen)
        : trend_(std::move(trend)), cycles_(std::move(chosen)) {}

    void save(ArchiveWriter& archive) const override {
        if (trend_) trend_->save(archive);
        archive.write_vector(cycles_);
    }

    [[nodiscard]] std::size_t width() const override {
        std::size_t count = trend_ ? trend_->width() : 0;
        for (const std::size_t c : cycles_) count += 1 + cycles.at(c).values;
        return count;
    }

    [[nodiscard]] std::vector<std::string> column_names(const std::string& feature) const override {
        std::vector<std::string> names = trend_ ? trend_->column_names(feature) : std::vector<std::string>();
        for (const std::size_t c : cycles_) {
            const Cycle& cycle = cycles.at(c);
            names.push_back(fmt::format("{} ({})", feature, cycle.name));
            for (std::size_t v = 0; v < cycle.values; ++v)
                names.push_back(fmt::format("{} ({} {})", feature, cycle.name, cycle.first_label + v));
        }
        return names;
    }

    void encode(const Column& column, const RowSelection& rows, EntryWriter out) const override {
        if (trend_) trend_->encode(column, rows, out);
        out.first_column += trend_ ? trend_->width() : 0;
        for (const std::size_t c : cycles_) {
            const Cycle& cycle = cycles.at(c);
            rows.for_each(column, [&](std::size_t i, double date) {
                if (!is_on_calendar(date)) return;
                const double place = cycle.place(date);
                if (place > 0) out.add(i, 0, place / static_cast<double>(cycle.values));
                out.add(i, 1 + static_cast<std::size_t>(place), 1);
            });
            out.first_column += 1 + cycle.values;
        }
    }

    [[nodiscard]] SharedEncoder refitted(const Column& column, const RowSelection& rows) const override {
        return trend_ ? std::make_shared<CalendarEncoder>(trend_->refitted(column, rows), cycles_) : nullptr;
    }

    [[nodiscard]] bool marks_missing() const override { return trend_ && trend_->marks_missing(); }

    void count_unusual(const Column& column, const RowSelection& rows, UnusualCells& cells) const override {
        if (trend_) trend_->count_unusual(column, rows, cells);
    }

    [[nodiscard]] std::optional<Warning> judge(const std::string& feature,
                                               const UnusualCells& cells) const override {
        return trend_ ? trend_->judge(feature, cells) : std::nullopt;
    }

    [[nodiscard]] std::string cell_text(const Column& /*column*/, double value) const override {
        return is_missing(value) ? "" : shown_date(value);
    }

    [[nodiscard]] std::optional<std::pair<double, double>> range() const override {
        return trend_ ? trend_->range() : std::nullopt;
    }

private:
    SharedEncoder trend_;
    std::vector<std::size_t> cycles_;
};

EncoderKind calendar_kind(Treatment treatment) {
    const bool has_trend = treatment == Treatment::calendar;
    return {.reads = ColumnKind::date,
            .treatment = treatment,
            .fit = [has_trend](const Column& column, const RowSelection& rows,
                               EncoderOptions options) -> SharedEncoder {
                std::vector<double> dates;
                rows.for_each(column, [&](std::size_t, double date) {
                    if (is_on_calendar(date)) dates.push_back(date);
                });
                return std::make_shared<CalendarEncoder>(
                    has_trend ? date_encoder().fit(column, rows, options) : nullptr,
                    cycles_of(dates, !has_trend));
            },
            .load = [has_trend](ArchiveReader& archive, std::size_t format) -> SharedEncoder {
                SharedEncoder trend = has_trend ? date_encoder().load(archive, format) : nullptr;
                std::vector<std::size_t> chosen = archive.read_vector<std::size_t>();
                ArchiveReader::require(
                    std::ranges::all_of(chosen, [](std::size_t c) { return c < cycles.size(); }),
                    "the cycles of a date");
                return std::make_shared<CalendarEncoder>(std::move(trend), std::move(chosen));
            }};
}

}  // namespace

EncoderKind calendar_encoder() {
    return calendar_kind(Treatment::calendar);
}

EncoderKind cycles_encoder() {
    return calendar_kind(Treatment::cycles);
}

}  // namespace mdcbench
