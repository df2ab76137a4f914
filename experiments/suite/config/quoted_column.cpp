#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "experiments/suite/config/method_config.hpp"

namespace mdcbench {
namespace {

Published built_in_figures(const JsonValue& entry, std::size_t source) {
    for (const char* key : {"citation", "same_folds"}) {
        if (const auto value = entry.find(key))
            value->fail("is for a file of your own; a built-in source settles it", "remove it");
    }
    return published_sources()[source];
}

Published figures_in_file(const JsonValue& entry, const std::filesystem::path& folder) {
    const JsonValue source = entry.at("quoted");
    const std::filesystem::path path = folder / source.text();
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) {
        source.fail(in_quotes(source.text()) + " is neither a source nor a file",
                    "use one of " + join(source_names(), ", ") + ", or a CSV file from the config's folder");
    }
    const std::optional<JsonValue> citation = entry.find("citation");
    const std::optional<JsonValue> same_folds = entry.find("same_folds");
    Published figures{
        .citation = citation ? citation->name() : path.filename().string(),
        .folds = same_folds && same_folds->boolean() ? SourceFolds::suite : SourceFolds::unknown,
        .means = read_mean_table(read_csv(path), path.string())};
    if (figures.means.empty())
        source.fail(path.string() + " has no means", "add a row for each data set and metric");
    return figures;
}

}  // namespace

QuotedColumn read_quoted_column(const JsonValue& entry, const std::filesystem::path& folder) {
    entry.allow_keys(with_common_keys({"quoted", "method", "citation", "same_folds"}));
    QuotedColumn quoted{.source = entry.at("quoted").text()};
    const std::optional<std::size_t> built_in = position_of(quoted.source, source_names());
    quoted.figures = built_in ? built_in_figures(entry, *built_in) : figures_in_file(entry, folder);

    const JsonValue wanted = entry.at(entry.find("method") ? "method" : "name");
    const std::vector<std::string> columns = quoted.figures.column_names();
    if (columns.size() == 1 && columns.front().empty())
        return quoted;  // a file of one method need not name it
    const std::optional<std::size_t> column = position_of(wanted.name(), columns);
    if (!column) {
        wanted.fail(quoted.source + " has no method " + in_quotes(wanted.name()),
                    "name one of " + join(columns, ", ") + " under \"method\"");
    }
    quoted.column = columns[*column];
    return quoted;
}

}  // namespace mdcbench
