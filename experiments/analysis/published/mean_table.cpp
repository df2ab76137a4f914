#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/metrics/metric.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "experiments/analysis/input/score_layout.hpp"
#include "experiments/analysis/published/published.hpp"
#include "experiments/results/result_folder.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

class MeanRows {
public:
    MeanRows(const CsvFile& csv, const std::string& file)
        : csv_(csv),
          file_(file),
          dataset_(required_column({"dataset"})),
          metric_(required_column({"metric"})),
          mean_(required_column({"mean", "value", "score"})),
          method_(column_called(csv, {"method"})),
          deviation_(column_called(csv, {"std", "sd", "deviation"})) {}

    [[nodiscard]] std::optional<PublishedMean> read(const CsvRow& row) const {
        constexpr std::string_view plus_minus = "±";
        const std::string_view both = row.cells[mean_];
        const std::size_t sign = both.find(plus_minus);
        std::string_view deviation =
            sign == std::string_view::npos ? "" : both.substr(sign + plus_minus.size());
        if (deviation.empty() && deviation_) deviation = row.cells[*deviation_];

        const Metric& metric = metric_in(row);
        const std::optional<double> mean = score_in(row, both.substr(0, sign), metric);
        if (!mean) return std::nullopt;
        if (row.cells[dataset_].empty()) refuse(row.line, "this row names no data set", "fill it in");
        return PublishedMean{
            {row.cells[dataset_], method_ ? row.cells[*method_] : "", std::string(metric.key)},
            *mean,
            score_in(row, deviation, metric)};
    }

    [[noreturn]] void refuse(std::size_t line, std::string cause, std::string cure) const {
        throw InputError({.file = file_, .line = line, .cause = std::move(cause), .cure = std::move(cure)});
    }

private:
    [[nodiscard]] std::size_t required_column(const std::vector<std::string>& names) const {
        if (const std::optional<std::size_t> found = column_called(csv_, names)) return *found;
        refuse(0, "has no column " + in_quotes(names.front()),
               "give it the header dataset,method,metric,mean,std");
    }

    [[nodiscard]] const Metric& metric_in(const CsvRow& row) const {
        const std::string& name = row.cells[metric_];
        for (const Metric& metric : all_metrics()) {
            for (const std::string_view spelling : {metric.key, metric.title, metric.abbreviation}) {
                if (bare_name(spelling) == bare_name(name)) return metric;
            }
        }
        refuse(row.line, in_quotes(name) + " is not a metric", did_you_mean(name, metric_keys()));
    }

    [[nodiscard]] std::optional<double> score_in(const CsvRow& row, std::string_view text,
                                                 const Metric& metric) const {
        text = trim(text);
        if (stands_for_no_number(text)) return std::nullopt;
        std::string pointed(text);
        std::ranges::replace(pointed, ',', '.');
        const std::optional<double> number = plain_number(pointed);
        if (!number) refuse(row.line, in_quotes(text) + " is not a number", "write it like 0.925");
        const bool share = metric.key != "coverage" && metric.key != "log_loss";
        if (*number < 0 || *number > (share ? 1 : largest_score)) {
            refuse(row.line, fmt::format("{} is out of range for {}", in_quotes(text), metric.key),
                   share ? "write a share from 0 to 1, not a percentage" : "correct it");
        }
        return number;
    }

    const CsvFile& csv_;
    const std::string& file_;
    std::size_t dataset_;
    std::size_t metric_;
    std::size_t mean_;
    std::optional<std::size_t> method_;
    std::optional<std::size_t> deviation_;
};

}  // namespace

std::vector<PublishedMean> read_mean_table(const CsvFile& csv, const std::string& file) {
    const MeanRows rows(csv, file);
    std::vector<PublishedMean> means;
    std::map<PublishedCell, std::pair<std::size_t, double>> seen;  // with its line and mean
    for (const CsvRow& row : csv.rows) {
        std::optional<PublishedMean> mean = rows.read(row);
        if (!mean) continue;
        const PublishedCell key{lower_case(mean->cell.dataset), mean->cell.method, mean->cell.metric};
        const auto [earlier, is_new] = seen.try_emplace(key, row.line, mean->mean);
        if (is_new) {
            means.push_back(std::move(*mean));
        } else if (earlier->second.second != mean->mean) {
            rows.refuse(row.line, fmt::format("line {} gives this cell another mean", earlier->second.first),
                        "keep one row for each data set, method and metric");
        }
    }
    return means;
}

}  // namespace mdcbench
