#include "core/io/formats.hpp"

#include <utility>
#include <vector>

#include "core/support/listed.hpp"
#include "core/support/text.hpp"

namespace mdcbench {

/// The last one that recognises a file reads it. The first recognises any.
const std::vector<FileFormat>& file_formats() {
    static const std::vector<FileFormat> formats{
        MDCBENCH_LISTED(FileFormat, csv_format),
        MDCBENCH_LISTED(FileFormat, arff_format),
        MDCBENCH_LISTED(FileFormat, mat_format),
    };
    return formats;
}

const std::string& data_file_phrase() {
    static const std::string phrase = [] {
        std::vector<std::string> names;
        for (const FileFormat& format : file_formats()) names.emplace_back(format.name);
        return "a " + join(std::span(names).first(names.size() - 1), ", ") + " or " + names.back() + " file";
    }();
    return phrase;
}

std::unique_ptr<TableReader> open_table(ByteSource source, const std::filesystem::path& path,
                                        const TextFormat& format) {
    TextInput input(std::move(source), path.string());
    auto found = file_formats().rbegin();
    for (; !found->recognises(input); ++found) input.rewind();
    input.rewind();
    return found->open(std::move(input), format);
}

}  // namespace mdcbench
