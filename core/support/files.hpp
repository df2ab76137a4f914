#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mdcbench {

/// A file's bytes. Throws InputError, naming the file, if it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

enum class Durability {
    synced,  ///< on the disk before it gets its name
    cached,  ///< quicker, but a power cut may damage it: for checksummed files that can be made again
};

/// Writes to a temporary file beside `path` and renames it on commit(). Until then, and after any
/// failure, a file already at `path` stays whole. Missing folders are made. A path that is not a
/// regular file (a pipe, a device) is written directly. Throws std::runtime_error.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path, Durability durability = Durability::synced);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    /// Ends the writing, so that any number of files can wait for their commit.
    void close();
    void commit();
    /// The same, unless the path is taken; says whether it was free. Of several processes only one succeeds,
    /// over NFS too.
    [[nodiscard]] bool commit_if_absent();

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path path_;
    Durability durability_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
};

/// Whether `path` names an open stream, such as /dev/stdout, which the shell may be appending to a file.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

/// Writes a whole file through AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                Durability durability = Durability::synced);

/// Removes the temporary files that killed processes left in `folder`. Those of a live process stay, and so
/// do another machine's until they are an hour old.
void remove_abandoned_files(const std::filesystem::path& folder);

/// Removes the temporary files of this process. From then on, making or destroying an AtomicFile blocks for
/// ever, so this is only for a process that is about to exit.
void remove_temporary_files();

/// The program or the shared library that this code is linked into; empty if the system cannot tell.
[[nodiscard]] std::filesystem::path own_binary();

/// Writes all of `bytes`, or sets errno and returns false.
[[nodiscard]] bool write_fully(int descriptor, std::string_view bytes);

}  // namespace mdcbench
