#include "experiments/run/outside/code_files.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <utility>

#include "core/support/files.hpp"
#include "core/support/process.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> named_files(const OutsideProgram& program, const fs::path& folder) {
    std::vector<fs::path> files;
    // With arguments, a bare name such as python3 is a tool, which may differ from node to node.
    const std::string& first = program.command[0];
    if (program.command.size() == 1 || first.find('/') != std::string::npos) {
        if (const auto path = find_program(first, folder)) files.push_back(*path);
    }
    std::vector<std::string> names(program.command.begin() + 1, program.command.end());
    names.insert(names.end(), program.files.begin(), program.files.end());
    for (const std::string& name : names) {
        if (std::error_code absent; fs::is_regular_file(folder / name, absent))
            files.push_back(folder / name);
    }
    return files;
}

bool is_source_file(const fs::path& file) {
    static const std::set<std::string> endings{".awk", ".bash", ".class",  ".jar", ".jl", ".js",
                                               ".lua", ".m",    ".mexa64", ".mjs", ".pl", ".pm",
                                               ".py",  ".pyx",  ".r",      ".rb",  ".sh", ".so"};
    return endings.contains(lower_case(file.extension().string()));
}

/// Installed libraries, and our own result folders, are not the user's code.
bool is_foreign_folder(const fs::path& folder) {
    constexpr std::array marks{"pyvenv.cfg", "conda-meta", "units/owner"};
    std::error_code absent;
    return std::any_of(marks.begin(), marks.end(),
                       [&](const char* mark) { return fs::exists(folder / mark, absent); });
}

/// The runs of letters, digits and underscores.
std::vector<std::string_view> identifiers_in(std::string_view text) {
    const auto belongs = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || byte > 127;
    };
    std::vector<std::string_view> words;
    for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), belongs)) != text.end();) {
        const auto* end = std::find_if_not(at, text.end(), belongs);
        words.emplace_back(at, end);
        at = end;
    }
    return words;
}

/// Follows mentions until they lead to nothing new.
class MentionSearch {
public:
    void add_text(std::string_view text) {
        for (const std::string_view word : identifiers_in(text)) words_.emplace(word);
    }

    void add_folder(const fs::path& folder) {
        std::error_code unreadable;
        const fs::path real = fs::canonical(folder, unreadable);
        if (unreadable || !folders_.insert(real).second) return;
        for (const fs::directory_entry& entry : fs::directory_iterator(real, unreadable)) {
            if (is_source_file(entry.path()) || entry.is_directory(unreadable))
                unmentioned_.push_back(entry.path());
        }
    }

    /// Says whether the file is new.
    bool add_file(const fs::path& file) {
        constexpr std::uintmax_t largest_script = 4U << 20U;
        std::error_code absent;
        const fs::path real = fs::canonical(file, absent);
        if (!fs::is_regular_file(real, absent) || !files_.insert(real).second) return false;
        const bool is_code = is_source_file(file) || !file.has_extension();
        const std::string text = is_code && fs::file_size(real) <= largest_script ? read_file(real) : "";
        if (text.empty() || text.find('\0') != std::string::npos) return true;
        add_text(text);
        add_folder(real.parent_path());
        for (const std::string_view upwards : {"../", R"("..")", "'..'", ".parents[", ".parent.parent"}) {
            if (text.find(upwards) != std::string::npos) add_folder(real.parent_path().parent_path());
        }
        return true;
    }

    [[nodiscard]] std::set<fs::path> follow() {
        std::set<fs::path> found;
        for (std::size_t known = 0; known != words_.size() + folders_.size();) {
            known = words_.size() + folders_.size();
            for (fs::path& path : std::exchange(unmentioned_, {})) {
                std::error_code absent;
                if (!is_mentioned(path)) {
                    unmentioned_.push_back(std::move(path));
                } else if (!fs::is_directory(path, absent)) {
                    if (add_file(path)) found.insert(path);
                } else if (!is_foreign_folder(path)) {
                    add_folder(path);
                }
            }
        }
        return found;
    }

private:
    [[nodiscard]] bool is_mentioned(const fs::path& path) const {
        const std::string name = path.filename();
        const std::vector<std::string_view> words =
            identifiers_in(std::string_view(name).substr(0, name.find('.')));
        return !words.empty() && std::all_of(words.begin(), words.end(),
                                             [&](std::string_view word) { return words_.contains(word); });
    }

    std::set<std::string, std::less<>> words_{"__init__", "__main__"};  // Python loads these unasked
    std::set<fs::path> folders_;
    std::set<fs::path> files_;
    std::vector<fs::path> unmentioned_;
};

}  // namespace

std::vector<fs::path> code_files(const OutsideProgram& program, const fs::path& folder) {
    std::vector<fs::path> files = named_files(program, folder);
    MentionSearch search;
    search.add_folder(folder.empty() ? "." : folder);
    for (const std::string& word : program.command) search.add_text(word);
    for (const ProgramParameter& parameter : program.parameters) search.add_text(parameter.json);
    for (const fs::path& file : files) search.add_file(file);
    const std::set<fs::path> loaded = search.follow();
    files.insert(files.end(), loaded.begin(), loaded.end());
    return files;
}

}  // namespace mdcbench
