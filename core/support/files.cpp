#include "core/support/files.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "core/support/text_input.hpp"

namespace mdcbench {

namespace fs = std::filesystem;

namespace {

/// A number for this machine, since others may write to the same folder.
std::size_t machine_number() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return std::hash<std::string_view>{}(name.data());
}

std::string temporary_name(std::size_t machine, pid_t process, unsigned random) {
    return fmt::format(".{}-{}-{}.tmp", machine, process, random);
}

/// Whether this is one of our temporary files, and nobody is writing it.
bool is_abandoned(const fs::path& file) {
    std::istringstream name(file.filename());
    char sign = 0;
    std::size_t machine = 0;
    pid_t process = 0;
    unsigned random = 0;
    name >> sign >> machine >> sign >> process >> sign >> random;
    if (process <= 0 || file.filename() != temporary_name(machine, process, random)) return false;
    if (machine == machine_number()) return ::kill(process, 0) != 0 && errno == ESRCH;
    std::error_code gone;
    return fs::last_write_time(file, gone) < fs::file_time_type::clock::now() - std::chrono::hours(1);
}

struct TemporaryFiles {
    std::mutex mutex;
    std::set<fs::path> paths;
};

/// It is never destroyed, since a signal may come while the process exits.
TemporaryFiles& temporary_files() {
    static auto* const all = new TemporaryFiles;
    return *all;
}

}  // namespace

std::string read_file(const fs::path& path) {
    const ByteSource source = file_source(path);
    std::string bytes;
    std::error_code unknown_size;
    if (const std::uintmax_t size = fs::file_size(path, unknown_size); !unknown_size) bytes.reserve(size);
    for (std::string more = source(); !more.empty(); more = source()) bytes += more;
    return bytes;
}

std::filesystem::path own_binary() {
    static constexpr char inside = 0;
    Dl_info place{};
    return dladdr(&inside, &place) != 0 ? place.dli_fname : "";
}

bool write_fully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

bool is_stream(const fs::path& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd";
}

AtomicFile::AtomicFile(fs::path path, Durability durability)
    : path_(std::move(path)), durability_(durability) {
    struct stat existing {};
    const bool exists = ::stat(path_.c_str(), &existing) == 0;
    if (exists && (is_stream(path_) || !S_ISREG(existing.st_mode))) {
        descriptor_ = ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
        if (descriptor_ < 0) fail(errno);
        return;
    }
    if (exists) path_ = fs::canonical(path_);  // replace what a link points to, not the link
    std::error_code error;
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
    if (error) fail(error.value());
    temporary_ = path_.parent_path() / temporary_name(machine_number(), ::getpid(), std::random_device()());
    const std::scoped_lock lock(temporary_files().mutex);
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail(errno);
    temporary_files().paths.insert(temporary_);
    if (exists) ::fchmod(descriptor_, existing.st_mode & 0777U);
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    const std::scoped_lock lock(temporary_files().mutex);
    if (temporary_files().paths.erase(temporary_) > 0) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    if (!write_fully(descriptor_, bytes)) fail(errno);
}

void AtomicFile::close() {
    if (descriptor_ < 0) return;
    if (durability_ == Durability::synced && !temporary_.empty() && ::fsync(descriptor_) != 0) fail(errno);
    if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void AtomicFile::commit() {
    close();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail(errno);
}

bool AtomicFile::commit_if_absent() {
    close();
    if (::link(temporary_.c_str(), path_.c_str()) == 0) return true;
    if (errno == EEXIST || fs::exists(path_)) return false;
    // FAT and some network shares have no links. There, two processes in the same instant may both succeed.
    if (std::rename(temporary_.c_str(), path_.c_str()) != 0) fail(errno);
    return true;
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

void remove_temporary_files() {
    temporary_files().mutex.lock();
    for (const fs::path& path : temporary_files().paths) ::unlink(path.c_str());
}

void remove_abandoned_files(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (is_abandoned(entry.path())) ::unlink(entry.path().c_str());
    }
}

}  // namespace mdcbench
