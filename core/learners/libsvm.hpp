#pragma once

// Debian gives LIBSVM's header a folder; conda-forge does not.
#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

#include <cstddef>
#include <span>
#include <vector>

#include "mdcbench/features.hpp"

namespace mdcbench {

/// The listed rows of x as LIBSVM takes them.
class LibsvmRows {
public:
    LibsvmRows(const Features& x, std::span<const std::size_t> rows) {
        std::vector<std::size_t> starts;
        for (const std::size_t i : rows) {
            starts.push_back(nodes_.size());
            x.for_each_nonzero(i, [&](std::size_t j, double value) {
                nodes_.push_back({static_cast<int>(j + 1), value});
            });
            nodes_.push_back({-1, 0});
        }
        for (const std::size_t start : starts) rows_.push_back(&nodes_[start]);
    }
    LibsvmRows(const LibsvmRows&) = delete;
    LibsvmRows& operator=(const LibsvmRows&) = delete;

    [[nodiscard]] svm_node** data() { return rows_.data(); }

private:
    std::vector<svm_node> nodes_;
    std::vector<svm_node*> rows_;
};

}  // namespace mdcbench
