#pragma once

#include <memory>

#include "core/numeric/search/strategies.hpp"
#include "mdcbench/archive.hpp"

namespace mdcbench {

/// Finds most of a query's neighbours by walking hnswlib's graph of the distinct reference rows (Malkov and
/// Yashunin, 2020), and ranks what it finds exactly. One thread builds the graph in the order of the rows,
/// since with more it would differ from run to run.
class GraphFinder : public Finder {
public:
    /// Both throw InputError if this program was built without hnswlib.
    [[nodiscard]] static std::unique_ptr<const GraphFinder> build(const Features& reference);
    [[nodiscard]] static std::unique_ptr<const GraphFinder> load(ArchiveReader& archive,
                                                                 const Features& reference);
    virtual void save(ArchiveWriter& archive) const = 0;
};

}  // namespace mdcbench
