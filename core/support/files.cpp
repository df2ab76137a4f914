#include "core/support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "mdcbench/error.hpp"

namespace mdcbench {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
    const auto unreadable = [&] {
        return InputError({.file = path.string(),
                           .cause = "cannot be read (" + std::generic_category().message(errno) + ")",
                           .cure = "check the path and its permissions"});
    };
    const auto close = [](std::FILE* open) { static_cast<void>(std::fclose(open)); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
    if (!file) throw unreadable();
    std::string bytes;
    std::error_code unknown_size;
    if (const std::uintmax_t size = fs::file_size(path, unknown_size); !unknown_size) bytes.reserve(size);
    std::array<char, 65536> buffer{};
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
        bytes.append(buffer.data(), count);
    }
    if (std::ferror(file.get()) != 0) throw unreadable();
    return bytes;
}

AtomicFile::AtomicFile(fs::path path, Durability durability)
    : path_(std::move(path)), durability_(durability) {
    struct stat existing {};
    const bool exists = ::stat(path_.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) fail(errno);
        return;
    }
    if (exists) path_ = fs::canonical(path_);  // replace what a link points to, not the link
    std::error_code error;
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
    if (error) fail(error.value());
    // Other machines may write to the same folder, so a process number would not be unique.
    std::random_device entropy;
    temporary_ = path_.parent_path() / fmt::format(".{}{}.tmp", entropy(), entropy());
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail(errno);
    if (exists) ::fchmod(descriptor_, existing.st_mode & 0777U);
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail(errno);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void AtomicFile::commit() {
    if (durability_ == Durability::synced && !temporary_.empty() && ::fsync(descriptor_) != 0) fail(errno);
    if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
    if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail(errno);
    temporary_.clear();
}

void AtomicFile::fail(int error) const {
    throw std::runtime_error(path_.string() + ": cannot be written (" +
                             std::generic_category().message(error) +
                             "); check the free space and the folder's permissions");
}

void write_file(const fs::path& path, std::string_view bytes, Durability durability) {
    AtomicFile file(path, durability);
    file.write(bytes);
    file.commit();
}

}  // namespace mdcbench
