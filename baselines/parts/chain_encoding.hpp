#pragma once

#include <cstddef>
#include <span>

#include "mdcbench/targets.hpp"

namespace mdcbench {

class ParameterBinder;

/// How a link's class reaches the later links.
enum class ChainEncoding {
    one_hot,  ///< as a nominal feature does: a 0/1 column per class, or one column for two classes
    index,    ///< as one column that holds the class's number, counted from 1
};

void bind_chain_encoding(ParameterBinder& bind, ChainEncoding& encoding);

/// How many columns pass on a link with this many classes.
[[nodiscard]] std::size_t encoded_width(std::size_t classes, ChainEncoding encoding);

/// Writes a link's labels into the columns of `appended` from `first` on, which hold zeros.
void encode_link(std::span<const ClassId> labels, std::size_t classes, ChainEncoding encoding,
                 std::size_t first, Matrix<double>& appended);

}  // namespace mdcbench
