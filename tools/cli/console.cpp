#include "tools/cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

namespace mdcbench::cli {
namespace {

/// The length of the UTF-8 character that starts `text`, or 0 if it is malformed or a control.
std::size_t printable_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7f ? 1 : 0;
    if (byte(0) < 0xc2 || byte(0) > 0xf4) return 0;
    const std::size_t length = byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
    if (text.size() < length) return 0;
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0) != 0x80) return 0;
    }
    const bool c1_control = byte(0) == 0xc2 && byte(1) < 0xa0;
    const bool overlong = (byte(0) == 0xe0 && byte(1) < 0xa0) || (byte(0) == 0xf0 && byte(1) < 0x90);
    return c1_control || overlong ? 0 : length;
}

std::string escape_controls(std::string_view text, bool keep_layout) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        const char first = text.front();
        if (length > 0) {
            result += text.substr(0, length);
        } else if (first == '\n') {
            result += keep_layout ? "\n" : "\\n";
        } else if (first == '\t') {
            result += keep_layout ? "\t" : "\\t";
        } else {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(first));
        }
        text.remove_prefix(length > 0 ? length : 1);
    }
    return result;
}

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

std::string printable(std::string_view text) {
    return escape_controls(text, false);
}

void print(std::string_view text) {
    write_result(escape_controls(text, true));
}

void print_data(std::string_view bytes) {
    if (::isatty(STDOUT_FILENO) != 0) return print(bytes);
    write_result(bytes);
}

void note(std::string_view message) {
    write_stream(stderr, escape_controls(message, true) + '\n');
}

void warn(std::string_view message) {
    note("warning: " + printable(message));
}

void warn_all(std::span<const std::string> messages) {
    for (const std::string& message : messages) warn(message);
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
