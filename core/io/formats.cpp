#include "core/io/formats.hpp"

#include <utility>
#include <vector>

#include "core/support/listed.hpp"
#include "core/support/text.hpp"

namespace mdcbench {

/// The last one that recognises a file reads it. The first recognises any, and formats of text come before
/// binary ones.
const std::vector<FileFormat>& file_formats() {
    static const std::vector<FileFormat> formats{
        MDCBENCH_LISTED(FileFormat, csv_format),    MDCBENCH_LISTED(FileFormat, arff_format),
        MDCBENCH_LISTED(FileFormat, libsvm_format), MDCBENCH_LISTED(FileFormat, mat_format),
        MDCBENCH_LISTED(FileFormat, xlsx_format),   MDCBENCH_LISTED(FileFormat, refused_formats),
    };
    return formats;
}

const std::string& data_file_phrase() {
    static const std::string phrase = [] {
        std::vector<std::string> names;
        for (const FileFormat& format : file_formats()) {
            if (!format.name.empty()) names.emplace_back(format.name);
        }
        return "a " + join(std::span(names).first(names.size() - 1), ", ") + " or " + names.back() + " file";
    }();
    return phrase;
}

TextInput as_delimited_text(TextInput input, TextFormat& format) {
    for (const FileFormat& known : file_formats()) {
        if (known.as_text != nullptr && known.recognises(input)) return known.as_text(input, format);
    }
    return input;
}

std::unique_ptr<TableReader> open_table(ByteSource source, const std::filesystem::path& path,
                                        const TextFormat& format) {
    TextInput input(std::move(source), path.string(), format.encoding);
    auto found = file_formats().rbegin();
    for (; !found->recognises(input); ++found) input.rewind();
    input.rewind();
    if (found->open != nullptr) return found->open(std::move(input), format);
    TextFormat fitted = format;
    TextInput text = found->as_text(input, fitted);
    return file_formats().front().open(std::move(text), fitted);
}

}  // namespace mdcbench
