#include "core/io/output_file.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

#include "core/support/inflate.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

const std::filesystem::path& with_csv_ending(const std::filesystem::path& path) {
    const std::string ending = lower_case(without_gz(path).extension().string());
    if (ending.empty() || ending == ".csv" || ending == ".txt") return path;
    throw InputError(
        {.file = path.string(),
         .cause = "the table is written as CSV, which the ending " + ending + " does not stand for",
         .cure = "end the name in .csv, or in .csv.gz to compress it"});
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) : file_(with_csv_ending(path)) {
    if (without_gz(path) == path) return;
    gzip_.reset(new z_stream{}, [](z_stream* stream) {
        deflateEnd(stream);
        delete stream;
    });
    constexpr int gzip_header = 16;
    constexpr int usual_memory = 8;
    if (deflateInit2(gzip_.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_header, usual_memory,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
}

void OutputFile::write(std::string_view text) {
    if (!gzip_) return file_.write(text);
    constexpr std::size_t piece = std::size_t{1} << 30U;  // zlib counts in 32 bits
    for (std::size_t at = 0; at < text.size(); at += piece) pack(text.substr(at, piece), Z_NO_FLUSH);
}

void OutputFile::commit() {
    if (gzip_) pack({}, Z_FINISH);
    file_.commit();
}

void OutputFile::pack(std::string_view text, int flush) {
    gzip_->next_in = reinterpret_cast<const Bytef*>(text.data());
    gzip_->avail_in = static_cast<uInt>(text.size());
    std::array<char, 16384> buffer{};
    do {
        gzip_->next_out = reinterpret_cast<Bytef*>(buffer.data());
        gzip_->avail_out = buffer.size();
        deflate(gzip_.get(), flush);
        file_.write({buffer.data(), buffer.size() - gzip_->avail_out});
    } while (gzip_->avail_out == 0);
}

}  // namespace mdcbench
