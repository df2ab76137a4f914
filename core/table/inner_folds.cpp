#include "core/table/inner_folds.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace mdcbench {

Features RowOrigin::with_view(Features x, std::shared_ptr<const ReducedView> view) {
    if (view) x.source_ = std::make_shared<const Features::Source>(Features::Source{std::move(view)});
    return x;
}

const ReducedView* RowOrigin::view_of(const Features& x) {
    return x.source_ ? x.source_->view.get() : nullptr;
}

Features RowOrigin::encoded(std::shared_ptr<const Table> table, const Encoding& encoding,
                            std::vector<std::size_t> rows) {
    Features x = encoding.apply(*table, rows);
    x.source_ = std::make_shared<const Features::Source>(
        Features::Source{x.source_ ? x.source_->view : nullptr, std::move(table),
                         std::make_shared<Encoding>(encoding), std::move(rows)});
    return x;
}

std::pair<Features, Features> RowOrigin::divided(const Features& x, const Split& split) {
    if (!x.source_ || !x.source_->table) return {x.select_rows(split.train), x.select_rows(split.test)};
    const Features::Source& source = *x.source_;
    Split in_table = split;
    for (std::size_t& row : in_table.train) row = source.rows[row];
    for (std::size_t& row : in_table.test) row = source.rows[row];
    const Encoding encoding = source.encoding->refitted(*source.table, in_table.train);
    return {encoded(source.table, encoding, std::move(in_table.train)),
            encoding.apply(*source.table, in_table.test)};
}

InnerFold::InnerFold(const Features& x, const Targets& y, Split split)
    : rows(std::move(split)), train_y(y.select_rows(rows.train)) {
    std::tie(train_x, test_x) = RowOrigin::divided(x, rows);
}

}  // namespace mdcbench
