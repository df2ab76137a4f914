#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/table/encoding.hpp"
#include "core/table/splitter.hpp"

// The cross-validation that a method runs within its training rows: to tune, to cross-fit and to blend.

namespace mdcbench {

struct Features::Source {
    std::shared_ptr<const ReducedView> view;
    // A selection of the rows keeps the view alone.
    std::shared_ptr<const Table> table;
    std::shared_ptr<const Encoding> encoding;
    std::vector<std::size_t> rows;
};

/// The table that Features were encoded from, and their reduced view. These travel with them, as the rows'
/// metadata does with the Targets.
class RowOrigin {
public:
    /// `view` may be null.
    [[nodiscard]] static Features with_view(Features x, std::shared_ptr<const ReducedView> view);
    /// Null unless the features have texts or codes that a reduced view would shorten.
    [[nodiscard]] static const ReducedView* view_of(const Features& x);

    /// The listed rows of `table`, encoded. An inner fold of them gets scaling and imputation of its own.
    [[nodiscard]] static Features encoded(std::shared_ptr<const Table> table, const Encoding& encoding,
                                          std::vector<std::size_t> rows);

    /// The training and the test rows of `x`. Those that `encoded` gave are encoded anew, into the same
    /// columns, by what the training rows alone show.
    [[nodiscard]] static std::pair<Features, Features> divided(const Features& x, const Split& split);
};

/// The training rows, less some that are held out.
struct InnerFold {
    InnerFold(const Features& x, const Targets& y, Split split);

    Split rows;
    Features train_x;
    Targets train_y;
    Features test_x;
};

}  // namespace mdcbench
