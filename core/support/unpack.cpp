#include "core/support/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <new>
#include <utility>

#include "core/support/limits.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

bool is_gzip(std::string_view head) {
    return head.starts_with("\x1f\x8b");
}

InputError damaged_packing(const std::string& file) {
    return InputError({.file = file,
                       .cause = "its compressed data is damaged or cut short",
                       .cure = "copy or download the file again"});
}

class Inflater {
public:
    Inflater(ByteSource packed, std::string file) : packed_(std::move(packed)), file_(std::move(file)) {
        constexpr int either_header = 32;
        if (inflateInit2(&stream_, MAX_WBITS + either_header) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    std::string next() {
        std::string output(65536, '\0');
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = static_cast<uInt>(output.size());
        while (stream_.avail_out == output.size()) {
            if (stream_.avail_in == 0) refill();
            if (status_ == Z_STREAM_END) {
                if (stream_.avail_in == 0) break;
                inflateReset(&stream_);
            }
            status_ = inflate(&stream_, Z_NO_FLUSH);
            if (status_ != Z_OK && status_ != Z_STREAM_END) throw damaged_packing(file_);
        }
        output.erase(output.size() - stream_.avail_out);
        return output;
    }

private:
    void refill() {
        input_ = packed_();
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = static_cast<uInt>(input_.size());
    }

    ByteSource packed_;
    std::string file_;
    std::string input_;
    z_stream stream_{};
    int status_ = Z_OK;
};

class Unpacker {
public:
    Unpacker(ByteSource source, std::string file) : source_(std::move(source)), file_(std::move(file)) {
        archive_read_support_filter_bzip2(reader_.get());
        archive_read_support_filter_xz(reader_.get());
        archive_read_support_format_raw(reader_.get());
        archive_read_support_format_empty(reader_.get());
        check(archive_read_open(reader_.get(), this, nullptr, supply, nullptr));
        archive_entry* entry = nullptr;
        ended_ = check(archive_read_next_header(reader_.get(), &entry)) == ARCHIVE_EOF;
    }

    std::string next() {
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        ended_ =
            ended_ || check(archive_read_data_block(reader_.get(), &block, &size, &offset)) == ARCHIVE_EOF;
        return ended_ ? std::string() : std::string(static_cast<const char*>(block), size);
    }

private:
    /// An exception must not pass through libarchive, so check() throws it afterwards.
    static la_ssize_t supply(archive* /*reader*/, void* client, const void** bytes) {
        Unpacker& self = *static_cast<Unpacker*>(client);
        try {
            self.input_ = self.source_();
        } catch (...) {
            self.failure_ = std::current_exception();
            return -1;
        }
        *bytes = self.input_.data();
        return std::ssize(self.input_);
    }

    int check(int status) const {
        if (failure_) std::rethrow_exception(failure_);
        if (status < ARCHIVE_OK) throw damaged_packing(file_);
        return status;
    }

    ByteSource source_;
    std::string file_;
    std::string input_;
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    bool ended_ = false;
};

}  // namespace

std::string peek(ByteSource& source) {
    std::string head;
    while (head.size() < 256) {
        const std::string more = source();
        if (more.empty()) break;
        head += more;
    }
    source = [pending = head, rest = std::move(source)]() mutable {
        return pending.empty() ? rest() : std::exchange(pending, {});
    };
    return head;
}

ByteSource inflated(ByteSource packed, std::string file) {
    return std::bind_front(&Inflater::next, std::make_shared<Inflater>(std::move(packed), std::move(file)));
}

ByteSource unpacked(ByteSource source, std::string file) {
    if (is_gzip(peek(source))) return inflated(std::move(source), std::move(file));
    return std::bind_front(&Unpacker::next, std::make_shared<Unpacker>(std::move(source), std::move(file)));
}

void check_unpacked_size(std::string_view bytes, const std::string& file) {
    if (!is_gzip(bytes) && !bytes.starts_with("BZh") && !bytes.starts_with("\xfd\x37zXZ")) return;
    const ByteSource source = unpacked(memory_source(bytes), file);
    std::size_t size = 0;
    std::size_t lines = 0;
    for (std::string piece = source(); !piece.empty(); piece = source()) {
        size += piece.size();
        lines += static_cast<std::size_t>(std::ranges::count(piece, '\n'));
        check_table_size(file, lines, static_cast<double>(size));
    }
}

std::filesystem::path without_packing(std::filesystem::path path) {
    const std::string ending = lower_case(path.extension().string());
    if (ending == ".gz" || ending == ".bz2" || ending == ".xz") path.replace_extension();
    return path;
}

std::optional<std::string> unpack_member(std::string_view bytes, std::string_view path,
                                         const std::function<void(std::size_t)>& check_size) {
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    const auto damaged = [&] {
        const char* reason = archive_error_string(reader.get());
        return DamagedArchive(reason != nullptr ? reason : "it is damaged");
    };
    if (bytes.starts_with("Rar!")) {
        archive_read_support_format_rar(reader.get());
        archive_read_support_format_rar5(reader.get());
    } else {
        archive_read_support_format_zip_seekable(reader.get());
    }
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) throw damaged();
    while (true) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status == ARCHIVE_EOF) return std::nullopt;
        if (status < ARCHIVE_WARN) throw damaged();
        const char* name = archive_entry_pathname(entry);
        if (name == nullptr || lower_case(name) != lower_case(path)) continue;
        check_size(static_cast<std::size_t>(std::max<la_int64_t>(archive_entry_size(entry), 0)));
        break;
    }
    std::string content;
    std::array<char, 65536> buffer{};
    while (const la_ssize_t count = archive_read_data(reader.get(), buffer.data(), buffer.size())) {
        if (count < 0) throw damaged();
        content.append(buffer.data(), static_cast<std::size_t>(count));
        check_size(content.size());
    }
    return content;
}

}  // namespace mdcbench
