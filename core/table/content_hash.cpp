#include "core/table/content_hash.hpp"

#include "core/support/archive_texts.hpp"
#include "core/support/sha256.hpp"

namespace mdcbench {
namespace {

std::string column_hash(const Column& column) {
    ArchiveWriter archive;
    archive.write_text(column.name);
    archive.write_text(kind_name(column.kind));
    archive.write_size((column.declared ? 1U : 0U) + (column.sparse ? 2U : 0U));
    write_texts(archive, column.categories);
    archive.write_vector(column.rows);
    archive.write_vector(column.values);
    if (column.treatment != Treatment::plain) archive.write_size(static_cast<std::size_t>(column.treatment));
    return sha256(archive.bytes());
}

}  // namespace

std::string content_hash(const LabelledTable& data) {
    ArchiveWriter archive;
    archive.write_size(data.features.columns.size());
    for (const Column& column : data.features.columns) archive.write_text(column_hash(column));
    archive.write_size(data.encoded ? 1 : 0);
    archive.write_targets(data.y);
    write_texts(archive, data.target_names);
    for (const std::vector<std::string>& names : data.class_names) write_texts(archive, names);
    archive.write_vector(data.y.groups());
    // Predictions made from exported folds carry this hash, so what a table lacks must add nothing to it.
    if (!data.y.times().empty()) {
        archive.write_vector(data.y.times());
        archive.write_text("");
    }
    if (!data.y.weights().empty()) archive.write_vector(data.y.weights());
    return sha256(archive.bytes());
}

}  // namespace mdcbench
