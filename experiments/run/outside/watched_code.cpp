#include "experiments/run/outside/watched_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "core/support/files.hpp"
#include "core/support/sha256.hpp"
#include "core/support/text.hpp"
#include "experiments/run/outside/code_files.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::file_time_type> change_times(const std::vector<fs::path>& files) {
    std::vector<fs::file_time_type> times;
    times.reserve(files.size());
    std::error_code absent;
    for (const fs::path& file : files) times.push_back(fs::last_write_time(file, absent));
    return times;
}

/// The end of the log's last line, where most programs say what went wrong.
std::string last_words(const fs::path& log) {
    constexpr std::streamoff most = 200;
    std::ifstream file(log, std::ios::binary | std::ios::ate);
    const std::streamoff size = std::clamp<std::streamoff>(file.tellg(), 0, most);
    std::string tail(static_cast<std::size_t>(size), '\0');
    file.seekg(-size, std::ios::end).read(tail.data(), size);
    const std::string_view text = trim(tail);
    return std::string(text.substr(text.find_last_of("\r\n") + 1));
}

}  // namespace

std::string file_checksum(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent) ? sha256(read_file(path)) : "";
}

WatchedCode::WatchedCode(OutsideProgram program, const fs::path& folder)
    : program_(std::move(program)),
      folder_(folder.empty() ? "." : folder),
      scripts_(code_files(program_, folder_)),
      script_times_(change_times(scripts_)) {
    ArchiveWriter parts;
    for (const std::string& word : program_.command) parts.write_text(word);
    for (const fs::path& script : scripts_)
        parts.write_text(files_[fs::proximate(script, folder_).string()] = file_checksum(script));
    for (const ProgramParameter& parameter : program_.parameters) {
        parts.write_text(parameter.shown.name);
        parts.write_size(parameter.shown.value.index());
        parts.write_text(value_text(parameter.shown.value));
        if (!parameter.is_plain()) parts.write_text(parameter.json);  // plain ones keep their stored units
    }
    parts.write_size(static_cast<std::size_t>(program_.format));
    parts.write_size(static_cast<std::size_t>(program_.scores));
    checksum_ = sha256(parts.bytes());
}

ProcessRequest WatchedCode::request(std::vector<std::string> words, fs::path log) const {
    // Units already fill the cores, so the program's own libraries should not try to.
    std::vector<std::string> environment{"OMP_NUM_THREADS=1"};
    // Python knows a module by its size and the second of its last change. What it caches within that
    // second could hide the next edit.
    const auto recently = fs::file_time_type::clock::now() - std::chrono::seconds(2);
    if (std::ranges::any_of(script_times_, [&](auto time) { return time > recently; }))
        environment.emplace_back("PYTHONDONTWRITEBYTECODE=1");
    return {std::move(words), folder_, std::move(log), std::move(environment), program_.time_limit};
}

std::string WatchedCode::failure(const ProcessEnd& end, const fs::path& log) const {
    const std::string detail = end.kind == ProcessEnd::Kind::timed_out
                                   ? fmt::format("\"time_limit\" is {} s", program_.time_limit)
                                   : last_words(log);
    return end.describe() + (detail.empty() ? "" : ": " + detail);
}

void WatchedCode::require_unchanged() const {
    const std::vector<fs::file_time_type> now = change_times(scripts_);
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (now[i] == script_times_[i]) continue;
        throw std::runtime_error(scripts_[i].filename().string() +
                                 " was changed during the run; run the suite again");
    }
}

}  // namespace mdcbench
