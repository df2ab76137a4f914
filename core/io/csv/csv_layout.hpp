#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/io/csv/csv_fields.hpp"
#include "core/io/read_options.hpp"

namespace mdcbench {

struct CsvLayout {
    char delimiter = ',';
    std::size_t header_line = 0;                    ///< 0 if there is no header
    std::vector<std::string> header;                ///< a cell per column, perhaps empty
    bool header_may_be_a_row = false;               ///< so a row that equals it need not be a second header
    std::vector<std::vector<std::string>> heading;  ///< the titles and the header's further lines
    bool has_comments = false;                      ///< a line that starts with # need not be a row
    bool quotes_all_text = false;                   ///< as R does, so that a bare NA is no text
    Warnings warnings;

    /// Whether `record` is a comment in a table of this `width`. One that fits the table must start like a
    /// remark, and is a row all the same if the user has named the header's line.
    [[nodiscard]] bool is_comment(const CsvRecord& record, std::size_t width,
                                  const TextFormat& format) const {
        return has_comments && record.hashed &&
               (!record.fits(width) || (record.remark && !format.header_line));
    }
};

/// Finds the delimiter, unless `format` has one. Throws InputError if the input is not text.
[[nodiscard]] std::unique_ptr<RecordInput> open_delimited(TextInput input, TextFormat& format);

/// Works out from the first rows what `format` leaves open, and leaves `input` just before the first row.
/// Throws InputError if the input is empty.
[[nodiscard]] CsvLayout find_layout(RecordInput& input, const TextFormat& format);

/// Finds the titles and the header in the first records of a file, whose rows fill `used` columns, and enters
/// them in `layout`. Returns the index of the first row.
std::size_t find_header(std::span<const CsvRecord> sample, std::size_t used, const TextFormat& format,
                        CsvLayout& layout);

}  // namespace mdcbench
