#include "baselines/parts/chain_encoding.hpp"

#include "core/support/parameters/binder.hpp"

namespace mdcbench {

void bind_chain_encoding(ParameterBinder& bind, ChainEncoding& encoding) {
    bind.choice("chain_encoding", encoding, {"one_hot", "index"},
                "how later links see a class; the paper's suite uses index");
}

std::size_t encoded_width(std::size_t classes, ChainEncoding encoding) {
    if (encoding == ChainEncoding::index) return 1;
    return classes <= 2 ? classes - 1 : classes;
}

void encode_link(std::span<const ClassId> labels, std::size_t classes, ChainEncoding encoding,
                 std::size_t first, Matrix<double>& appended) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (encoding == ChainEncoding::index) {
            appended(i, first) = labels[i] + 1.0;
        } else if (classes > 2) {
            appended(i, first + labels[i]) = 1;
        } else if (classes == 2) {
            appended(i, first) = labels[i];
        }
    }
}

}  // namespace mdcbench
