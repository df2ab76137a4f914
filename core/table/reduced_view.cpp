#include "core/table/reduced_view.hpp"

#include <utility>

#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {

ReducedView::ReducedView(std::vector<InView> columns) : columns_(std::move(columns)) {
    for (std::size_t j = 0; j < columns_.size(); ++j) {
        places_.push_back(static_cast<std::uint32_t>(sources_.size()));
        if (columns_[j] != InView::dropped) sources_.push_back(j);
    }
}

ReducedView ReducedView::load(ArchiveReader& archive, std::size_t features) {
    ReducedView view(mapped(archive.read_vector<std::uint32_t>(), [](std::uint32_t number) {
        ArchiveReader::require(static_cast<InView>(number) <= InView::presence, "a column of a reduced view");
        return static_cast<InView>(number);
    }));
    ArchiveReader::require(view.columns_.size() == features && !view.sources_.empty(), "a reduced view");
    return view;
}

void ReducedView::save(ArchiveWriter& archive) const {
    archive.write_vector(mapped(columns_, [](InView column) { return static_cast<std::uint32_t>(column); }));
}

Features ReducedView::apply(const Features& x) const {
    SparseRows rows{.cols = sources_.size()};
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t j, double value) {
            if (columns_[j] == InView::dropped) return;
            add_entry(rows, places_[j], columns_[j] == InView::presence ? 1 : value);
        });
        end_row(rows);
    }
    return Features(std::move(rows));
}

}  // namespace mdcbench
