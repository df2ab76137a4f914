#include "tools/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

namespace mdcbench::cli {
namespace {

/// Writes to either stream, after erasing the progress line. Returns 0 or the error's number.
int write_stream(std::FILE* stream, std::string_view bytes, bool is_progress = false) {
    static std::mutex mutex;
    static bool progress_shown = false;
    const std::lock_guard lock(mutex);
    if (progress_shown) std::fputs("\r\x1b[K", stderr);
    progress_shown = is_progress && !bytes.empty();
    if (bytes.empty()) return 0;
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    return written && std::fflush(stream) == 0 ? 0 : errno;
}

void write_result(std::string_view bytes) {
    if (const int error = write_stream(stdout, bytes); error != 0)
        throw std::system_error(error, std::generic_category(), "cannot write to standard output");
}

}  // namespace

void print(std::string_view text) {
    write_result(printable_lines(text));
}

void print_data(std::string_view bytes) {
    if (::isatty(STDOUT_FILENO) != 0) return print(bytes);
    write_result(bytes);
}

void note(std::string_view message) {
    write_stream(stderr, printable_lines(message) + '\n');
}

bool progress_is_visible() {
    return ::isatty(STDERR_FILENO) != 0;
}

void show_progress(std::string_view line) {
    if (!progress_is_visible()) return;
    // A line that wrapped could not be erased.
    winsize size{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1)
        line = line.substr(0, size.ws_col - 1U);
    write_stream(stderr, printable(line), true);
}

}  // namespace mdcbench::cli
