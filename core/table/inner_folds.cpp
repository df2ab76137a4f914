#include "core/table/inner_folds.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <tuple>

namespace mdcbench {

struct Features::Source {
    std::shared_ptr<const Table> table;
    Encoding encoding;
    std::vector<std::size_t> rows;
};

Features RowOrigin::encoded(std::shared_ptr<const Table> table, const Encoding& encoding,
                            std::vector<std::size_t> rows) {
    Features x = encoding.apply(*table, rows);
    x.source_ = std::make_shared<const Features::Source>(
        Features::Source{std::move(table), encoding, std::move(rows)});
    return x;
}

std::pair<Features, Features> RowOrigin::divided(const Features& x, const Split& split) {
    if (!x.source_) return {x.select_rows(split.train), x.select_rows(split.test)};
    const Features::Source& source = *x.source_;
    Split in_table = split;
    for (std::size_t& row : in_table.train) row = source.rows[row];
    for (std::size_t& row : in_table.test) row = source.rows[row];
    const Encoding encoding = source.encoding.refitted(*source.table, in_table.train);
    return {encoded(source.table, encoding, std::move(in_table.train)),
            encoding.apply(*source.table, in_table.test)};
}

std::vector<Split> inner_splits(const Targets& y, FoldOptions options) {
    const std::vector<std::size_t> groups = held_out_together(y, options.folds);
    const std::size_t units = groups.empty() ? y.rows() : std::set(groups.begin(), groups.end()).size();
    options.folds = std::min(options.folds, units);
    if (options.folds < 2) return {};
    return make_folds(y, options, groups);
}

InnerFold::InnerFold(const Features& x, const Targets& y, Split split)
    : rows(std::move(split)), train_y(y.select_rows(rows.train)) {
    std::tie(train_x, test_x) = RowOrigin::divided(x, rows);
}

}  // namespace mdcbench
