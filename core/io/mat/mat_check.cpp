#include <matio.h>

#include <algorithm>
#include <cstdint>

#include "core/io/mat/mat_arrays.hpp"
#include "core/support/limits.hpp"
#include "core/support/unpack.hpp"

namespace mdcbench {
namespace {

struct MatElement {
    std::uint32_t type = 0;
    std::string_view data;
};

class MatChecker {
public:
    MatChecker(const std::string& file, bool big_endian) : file_(file), big_endian_(big_endian) {}

    /// Removes a tagged element and its padding.
    MatElement take_element(std::string_view& bytes) const {
        const std::uint32_t tag = take_word(bytes);
        const bool small = tag > 0xffff;  // the size shares a word with the type
        const std::size_t size = small ? tag >> 16U : take_word(bytes);
        require(size <= bytes.size() && (!small || size <= 4));
        const MatElement element{tag & 0xffffU, bytes.substr(0, size)};
        const std::size_t padded = small ? 4 : element.type == MAT_T_COMPRESSED ? size : (size + 7) / 8 * 8;
        bytes.remove_prefix(std::min(padded, bytes.size()));
        return element;
    }

    /// `start` has the first bytes of an array, after its tag.
    [[nodiscard]] std::string_view name_of(std::string_view start) const {
        std::string_view flags = take_element(start).data;
        if ((take_word(flags) & 0xffU) == MAT_C_OPAQUE)
            return take_element(start).data;  // it has no dimensions
        take_element(start);
        return take_element(start).data;
    }

    void check_array(const MatElement& element, std::size_t depth = 0) const {
        constexpr std::size_t deepest = 8;  // well below anything that we read
        require(element.type == MAT_T_MATRIX);
        std::string_view rest = element.data;
        if (rest.empty() || depth > deepest) return;
        std::string_view flags = take_element(rest).data;
        const std::uint32_t kind = take_word(flags) & 0xffU;
        const bool numeric = kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64;
        if (!numeric && kind != MAT_C_CELL && kind != MAT_C_STRUCT) return;
        double count = 1;
        for (std::string_view dims = take_element(rest).data; !dims.empty();) count *= take_word(dims);
        take_element(rest);  // the name
        if (numeric) {
            if (count == 0) return;
            const MatElement values = take_element(rest);
            require(values.type <= MAT_T_UINT64);
            const auto width = static_cast<double>(Mat_SizeOf(static_cast<matio_types>(values.type)));
            return require(width > 0 && count * width == static_cast<double>(values.data.size()));
        }
        if (kind == MAT_C_STRUCT) count *= take_field_names(rest);
        for (; !rest.empty(); --count) check_array(take_element(rest), depth + 1);
        require(count == 0);
    }

private:
    void require(bool condition) const {
        if (!condition) throw damaged_mat(file_);
    }

    std::uint32_t take_word(std::string_view& bytes) const {
        require(bytes.size() >= 4);
        std::uint32_t word = 0;
        for (std::size_t i = 0; i < 4; ++i)
            word = word << 8U | static_cast<unsigned char>(bytes[big_endian_ ? i : 3 - i]);
        bytes.remove_prefix(4);
        return word;
    }

    /// Returns how many there are.
    double take_field_names(std::string_view& bytes) const {
        std::string_view length = take_element(bytes).data;
        const double name_bytes = std::max(take_word(length), 1U);
        return static_cast<double>(take_element(bytes).data.size()) / name_bytes;
    }

    const std::string& file_;
    bool big_endian_;
};

}  // namespace

InputError damaged_mat(const std::string& file) {
    return InputError({.file = file,
                       .cause = "this MAT file is damaged, cut short or too large for the memory here",
                       .cure = "copy it again, or save it again from MATLAB"});
}

MatExcerpt checked_v5_excerpt(std::string_view bytes, const std::string& file) {
    constexpr std::size_t tag_bytes = 8;
    constexpr std::size_t enough_for_name = 1024;
    const MatChecker checker(file, bytes[mat_header_bytes - 2] == 'M');
    MatExcerpt excerpt{std::string(bytes.substr(0, mat_header_bytes)), mat_header_bytes};
    for (bytes.remove_prefix(mat_header_bytes); !bytes.empty();) {
        const std::string_view before = bytes;
        const MatElement element = checker.take_element(bytes);
        const std::string_view stored = before.substr(0, before.size() - bytes.size());
        const ByteSource source = element.type == MAT_T_COMPRESSED
                                      ? inflated(memory_source(element.data), file)
                                      : memory_source(stored);
        std::string unpacked;
        const auto unpack_more = [&] {
            const std::string more = source();
            unpacked += more;
            check_table_size(file, 0, static_cast<double>(excerpt.unpacked_size + unpacked.size()));
            return !more.empty();
        };
        while (unpacked.size() < enough_for_name && unpack_more()) {
        }
        if (unpacked.size() <= tag_bytes ||
            known_spelling(checker.name_of(std::string_view(unpacked).substr(tag_bytes))).empty())
            continue;
        while (unpack_more()) {
        }
        std::string_view array = unpacked;
        checker.check_array(checker.take_element(array));
        excerpt.bytes += stored;
        excerpt.unpacked_size += unpacked.size();
    }
    return excerpt;
}

}  // namespace mdcbench
