#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mdcbench/archive.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// What a reduced view makes of a column of X.
enum class InView : std::uint32_t {
    dropped,
    kept,
    presence,  ///< 1 where the column is not 0
};

/// X without the long tail of terms and codes, for methods that cannot take tens of thousands of sparse
/// columns. Of a text it keeps the topics and the commonest words.
class ReducedView {
public:
    /// `columns` has an entry for each column of X.
    explicit ReducedView(std::vector<InView> columns);
    [[nodiscard]] static ReducedView load(ArchiveReader& archive, std::size_t features);
    void save(ArchiveWriter& archive) const;

    /// For each column of the view, that of X.
    [[nodiscard]] const std::vector<std::size_t>& sources() const { return sources_; }
    /// Sparse, however x is stored.
    [[nodiscard]] Features apply(const Features& x) const;

private:
    std::vector<InView> columns_;
    std::vector<std::size_t> sources_;
    std::vector<std::uint32_t> places_;  // for each column of X, that of the view
};

}  // namespace mdcbench
