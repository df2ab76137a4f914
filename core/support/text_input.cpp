#include "core/support/text_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "core/support/decoder.hpp"
#include "core/support/limits.hpp"
#include "core/support/unicode.hpp"
#include "core/support/unpack.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t chunk_bytes = 65536;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

ByteSource converted(ByteSource source, Decoder decoder) {
    return [source = std::move(source), decoder = std::move(decoder)]() mutable {
        for (std::string bytes = source(); !bytes.empty(); bytes = source()) {
            if (std::string text = decoder.decode(bytes); !text.empty()) return text;
        }
        return decoder.finish();
    };
}

}  // namespace

ByteSource file_source(const std::filesystem::path& path) {
    const auto unreadable = [path] {
        return InputError({.file = path.string(),
                           .cause = "cannot be read (" + std::generic_category().message(errno) + ")",
                           .cure = "check the path and its permissions"});
    };
    std::FILE* opened = std::fopen(path.c_str(), "rbe");
    if (opened == nullptr) throw unreadable();
    const std::shared_ptr<std::FILE> file(opened, [](std::FILE* f) { static_cast<void>(std::fclose(f)); });
    return [file, unreadable] {
        std::string bytes(chunk_bytes, '\0');
        bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
        if (std::ferror(file.get()) != 0) throw unreadable();
        return bytes;
    };
}

ByteSource memory_source(std::string_view bytes) {
    return [bytes]() mutable {
        const std::string_view chunk = bytes.substr(0, chunk_bytes);
        bytes.remove_prefix(chunk.size());
        return std::string(chunk);
    };
}

std::string read_data_file(const std::filesystem::path& path) {
    const ByteSource source = file_source(path);
    std::string bytes;
    std::error_code unknown_size;
    if (const std::uintmax_t size = std::filesystem::file_size(path, unknown_size); !unknown_size) {
        check_table_size(path.string(), 0, static_cast<double>(size));
        bytes.reserve(size);
    }
    for (std::string more = source(); !more.empty(); more = source()) {
        bytes += more;
        check_table_size(path.string(), 0, static_cast<double>(bytes.size()));
    }
    check_unpacked_size(bytes, path.string());
    return bytes;
}

TextInput::TextInput(ByteSource source, std::string file, const std::string& encoding)
    : source_(unpacked(std::move(source), file)), file_(std::move(file)) {
    signature_ = peek(source_);
    const std::string marked = marked_encoding(signature_);
    if (marked != "UTF-8") encoding_ = marked.empty() ? encoding : marked;
    // An invalid byte becomes one that no UTF-8 has, so that next() finds its line.
    if (!encoding_.empty()) source_ = converted(std::move(source_), Decoder(encoding_, "\xff"));
    while (buffer_.size() < chunk_bytes && fill()) {
    }
}

bool TextInput::fill() {
    if (ended_) return false;
    if (!keeping_) buffer_.erase(0, std::exchange(position_, 0));
    if (buffer_.size() > max_row_bytes) {
        throw InputError({.file = file_,
                          .line = line_ + 1,
                          .cause = fmt::format("the header or a row is longer than the limit of {} MB",
                                               max_row_bytes >> 20U),
                          .cure = "check that this is a table with a row on each line"});
    }
    const std::string more = source_();
    buffer_ += more;
    ended_ = more.empty();
    return !ended_;
}

std::optional<std::string_view> TextInput::next() {
    std::size_t length = 0;
    const auto find_end = [&] {
        const std::string_view rest = std::string_view(buffer_).substr(position_);
        while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
        return length + 1 < rest.size();  // the byte after a carriage return must be in view too
    };
    while (!find_end() && fill()) {
    }
    const std::string_view rest = std::string_view(buffer_).substr(position_);
    if (rest.empty()) return std::nullopt;
    position_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
    ++line_;
    std::string_view text = rest.substr(0, length);
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());  // of each joined file
    if (is_utf8(text)) return text;
    if (!encoding_.empty())
        throw error("this line is not valid in the encoding " + encoding_, "name the right one",
                    {{"encoding"}});
    if (!could_be_western(text)) {
        throw error("this line is not UTF-8, nor Western text in Windows-1252, so its encoding is unknown",
                    "save the file as UTF-8 text, or name its encoding, such as CP1250, CP1251, CP932 or GBK",
                    {{"encoding"}});
    }
    if (warnings_.empty()) {
        warnings_.push_back({.kind = "not_utf8",
                             .text = fmt::format("line {} is not UTF-8 and was read as Windows-1252", line_),
                             .cure = "if the file has another encoding, such as CP1250, name it",
                             .options = {{"encoding"}}});
    }
    converted_ = as_utf8(text);
    return converted_;
}

void TextInput::rewind() {
    position_ = 0;
    line_ = 0;
}

InputError TextInput::error(std::string cause, std::string cure, std::vector<OptionHint> options) const {
    return InputError({.file = file_,
                       .line = line_,
                       .cause = std::move(cause),
                       .cure = std::move(cure),
                       .options = std::move(options)});
}

std::string decode_text(std::string_view bytes, const std::string& file) {
    TextInput input(memory_source(bytes), file);  // never released, so max_row_bytes bounds the whole text
    std::string text;
    while (const auto line = input.next()) text.append(*line).push_back('\n');
    return text;
}

}  // namespace mdcbench
