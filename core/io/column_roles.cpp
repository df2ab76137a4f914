#include "core/io/column_roles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/label_file.hpp"
#include "core/support/limits.hpp"
#include "core/support/phrases.hpp"
#include "core/support/sha256.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {
namespace {

/// The columns that a Mulan XML file names, in the order of the data file.
std::vector<std::size_t> xml_targets(const std::filesystem::path& xml, const ColumnFinder& finder,
                                     LabelledTable& data) {
    const std::string bytes = read_data_file(xml);
    std::vector<std::size_t> targets;
    for (const std::string& label : listed_labels(bytes, xml.string())) {
        targets.push_back(finder.named(label, xml.filename().string() + " names as a label"));
    }
    std::sort(targets.begin(), targets.end());
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    if (!targets.empty()) data.files.push_back({xml, sha256(bytes)});
    return targets;
}

/// The labels that a Mulan XML file or the file itself declares.
std::vector<std::size_t> declared_labels(const TableReader& reader, const ReadOptions& options,
                                         const ColumnFinder& finder, LabelledTable& data) {
    if (!options.labels.empty()) {
        std::vector<std::size_t> targets = xml_targets(options.labels, finder, data);
        if (!targets.empty()) return targets;
        throw InputError({.file = options.labels.string(),
                          .cause = "this file names no labels",
                          .cure = "write <labels><label name=\"...\"/></labels>"});
    }
    for (const std::filesystem::path& xml : reader.facts().label_files) {
        if (std::error_code unknown; !std::filesystem::is_regular_file(xml, unknown)) continue;
        if (std::vector<std::size_t> targets = xml_targets(xml, finder, data); !targets.empty())
            return targets;
    }
    return reader.marked_targets();
}

/// The declared labels, if `targets` were picked from among them. A faulty or outdated declaration gives
/// none, as naming the targets is the cure for that.
std::vector<std::size_t> labels_around(const std::vector<std::size_t>& targets, const TableReader& reader,
                                       const ReadOptions& options, const ColumnFinder& finder) try {
    LabelledTable unused;
    std::vector<std::size_t> labels = declared_labels(reader, options, finder, unused);
    if (std::ranges::find_first_of(labels, targets) == labels.end()) labels.clear();
    return labels;
} catch (const InputError&) {
    return {};
}

/// The column that `name` stands for, or none if it is empty.
std::vector<std::size_t> single_column(const ColumnFinder& finder, const std::string& name,
                                       const std::string& option) {
    std::vector<std::size_t> found = finder.listed({&name, name.empty() ? 0U : 1U}, option);
    if (found.size() > 1)
        throw InputError({.key = option, .cause = "this is a range of columns", .cure = "name one"});
    return found;
}

/// The option under which each column is listed, if any.
class RoleClaims {
public:
    explicit RoleClaims(const std::vector<std::string>& names) : names_(names), options_(names.size()) {}

    void claim(const std::vector<std::size_t>& columns, std::string_view option) {
        for (const std::size_t j : columns) {
            const std::string_view earlier = options_[j];
            if (earlier.empty()) options_[j] = option;
            // A range of nominal columns may run across columns that are no features.
            const bool harmless =
                option == "nominal" ? earlier != "numeric" : earlier == option && option != "targets";
            if (earlier.empty() || harmless) continue;
            throw InputError({.cause = fmt::format("column {} is listed under '{}' and again under '{}'",
                                                   in_quotes(names_[j]), earlier, option),
                              .cure = "list it once"});
        }
    }
    /// For a role that only keeps a column from the features, which goes with any other such role.
    void set_aside(const std::vector<std::size_t>& columns, std::string_view option) {
        for (const std::size_t j : columns) {
            if (options_[j].empty() || options_[j] == "targets") claim({j}, option);
        }
    }

    [[nodiscard]] std::string_view of(std::size_t j) const { return options_[j]; }

private:
    const std::vector<std::string>& names_;
    std::vector<std::string_view> options_;
};

}  // namespace

ColumnRoles assign_roles(const TableReader& reader, const ReadOptions& options, LabelledTable& data) {
    const std::vector<std::string>& names = reader.facts().names;
    const ColumnFinder finder = reader.finder();
    const std::vector<std::size_t> targets = options.targets.empty()
                                                 ? declared_labels(reader, options, finder, data)
                                                 : finder.listed(options.targets, "targets");
    if (targets.size() > max_targets) {
        throw InputError(
            {.cause = fmt::format("{} targets are beyond the limit of {}", targets.size(), max_targets),
             .cure = "choose fewer",
             .options = {{"targets"}}});
    }
    const std::vector<std::size_t> group = single_column(finder, options.group, "group");
    const std::vector<std::size_t> time = single_column(finder, options.time, "time");
    const std::vector<std::size_t> weight = single_column(finder, options.weight, "weight");
    const std::vector<std::size_t> ids = finder.listed(options.id, "id");

    RoleClaims claims(names);
    claims.claim(targets, "targets");
    claims.claim(finder.listed(options.ignore, "ignore"), "ignore");
    claims.set_aside(group, "group");
    claims.set_aside(time, "time");
    claims.set_aside(ids, "id");
    claims.set_aside(weight, "weight");
    claims.claim(finder.listed(options.numeric, "numeric"), "numeric");
    claims.claim(finder.listed(options.text, "text"), "text");
    const std::vector<std::size_t> nominal = finder.listed(options.nominal, "nominal");
    claims.claim(nominal, "nominal");
    if (!options.targets.empty() && options.cleans) {
        for (const std::size_t j : labels_around(targets, reader, options, finder)) {
            if (claims.of(j).empty()) claims.claim({j}, "ignore");
        }
    }

    ColumnRoles roles{.targets = targets.size()};
    for (std::size_t j = 0; j < names.size(); ++j) {
        const std::string_view role = claims.of(j);
        if (role.empty()) roles.requests.push_back({j});
        if (role == "numeric") roles.requests.push_back({j, ColumnKind::numeric});
        if (role == "nominal" || role == "text") roles.requests.push_back({j, ColumnKind::nominal});
        roles.as_text.resize(roles.requests.size(), role == "text");
        if (role == "ignore") data.left_out.push_back(names[j]);
    }
    roles.features = roles.requests.size();
    roles.time_gives_cycles = !time.empty() && claims.of(time[0]) == "time";
    for (const std::size_t j : targets) {
        roles.requests.push_back({j, ColumnKind::nominal, true});
        roles.as_written.push_back(!options.cleans || std::ranges::count(nominal, j) > 0);
    }
    for (const std::size_t j : group) roles.requests.push_back({j, ColumnKind::nominal});
    for (const std::size_t j : time) roles.requests.push_back({.index = j, .time = true});
    for (const std::size_t j : ids) roles.requests.push_back({j, ColumnKind::nominal});
    for (const std::size_t j : weight) roles.requests.push_back({j, ColumnKind::numeric});
    return roles;
}

}  // namespace mdcbench
