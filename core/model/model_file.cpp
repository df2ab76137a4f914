#include "core/model/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/old_models.hpp"
#include "core/support/archive_texts.hpp"
#include "core/support/embedded.hpp"
#include "core/support/files.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/place.hpp"
#include "core/support/sha256.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

// The line end shows up a transfer in text mode at once.
constexpr std::string_view model_signature = "mdcbench model\r\n";
static_assert(model_signature.size() + 2 * sizeof(std::uint64_t) == model_header_length);

[[noreturn]] void refuse_damaged(std::string cause) {
    throw InputError({.cause = std::move(cause), .cure = "restore it from a copy or train it again"});
}

[[noreturn]] void refuse_newer(const std::string& what) {
    throw InputError(
        {.cause = fmt::format("this model needs a newer mdcbench than {} ({})", program_version(), what),
         .cure = "upgrade, or train it again with this one"});
}

/// Writes all of each warning but its cells.
void write_warnings(ArchiveWriter& archive, const Warnings& warnings) {
    archive.write_size(warnings.size());
    for (const Warning& one : warnings) {
        for (const std::string& text : {one.kind, one.column, one.text, one.cure, one.source})
            archive.write_text(text);
        archive.write_size(one.count);
        archive.write_size(one.options.size());
        for (const OptionHint& option : one.options) {
            archive.write_text(option.key);
            archive.write_text(option.value);
        }
    }
}

Warnings read_warnings(ArchiveReader& archive) {
    Warnings warnings;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        Warning& one = warnings.emplace_back();
        for (std::string* text : {&one.kind, &one.column, &one.text, &one.cure, &one.source})
            *text = archive.read_text();
        one.count = archive.read_size();
        for (std::size_t options = archive.read_count(); options > 0; --options)
            one.options.push_back({archive.read_text(), archive.read_text()});
    }
    return warnings;
}

void write_training(ArchiveWriter& archive, const TrainingRecord& training) {
    archive.write_text(training.program_version);
    archive.write_text(training.dataset);
    archive.write_size(training.rows);
    archive.write_size(training.seed);
    write_texts(archive, training.missing_words);
    write_warnings(archive, training.warnings);
}

TrainingRecord read_training(ArchiveReader& archive, std::size_t format) {
    return {.program_version = archive.read_text(),
            .dataset = archive.read_text(),
            .rows = archive.read_size(),
            .seed = archive.read_size(),
            .missing_words = read_texts(archive),
            .warnings = format < 4 ? read_old_warnings(archive) : read_warnings(archive)};
}

void write_settings(ArchiveWriter& archive, const MethodSettings& settings) {
    archive.write_text(settings.entry().name);
    archive.write_size(settings.entry().version);
    write_texts(archive, settings.to_text());
}

/// A model from before the parameter "nested" is without it, whatever its method's default is today.
MethodSettings as_stored(MethodSettings settings, const std::vector<Assignment>& stored) {
    for (const Setting& setting : settings.settings()) {
        if (setting.name.ends_with("nested") &&
            std::ranges::count(stored, setting.name, &Assignment::name) == 0)
            settings = settings.with({setting.name, "false"});
    }
    return settings;
}

/// The checksum held, so a name or value that this release does not know comes from a later one.
MethodSettings read_settings(ArchiveReader& archive, std::size_t format) {
    const std::string name = archive.read_text();
    const std::size_t version = archive.read_size();
    const MethodEntry* entry = name == own_method().name ? &own_method() : method_named(name);
    if (entry == nullptr) refuse_newer(fmt::format("it uses the method '{}'", name));
    if (version > entry->version) refuse_newer(fmt::format("it uses version {} of {}", version, name));
    ArchiveReader::require(version > 0, "the method's version");
    archive.set_version(version);
    const std::vector<std::string> assignments = read_texts(archive);
    try {
        const std::vector<Assignment> given = mapped(assignments, Assignment::from_text);
        return as_stored(MethodSettings(*entry, format < 4 ? renamed_settings(*entry, given) : given), given);
    } catch (const InputError& error) {
        const std::string key = error.details().key + "=";
        const auto unknown = std::find_if(assignments.begin(), assignments.end(),
                                          [&](const std::string& text) { return text.starts_with(key); });
        refuse_newer(fmt::format("it uses {} with {}", name,
                                 unknown != assignments.end() ? *unknown : join(assignments, " ")));
    }
}

void write_target_names(ArchiveWriter& archive, const std::vector<DimensionRecord>& targets) {
    archive.write_size(targets.size());
    for (const DimensionRecord& target : targets) {
        archive.write_text(target.name);
        write_texts(archive, target.classes);
        archive.write_size(target.positive);
    }
}

std::vector<DimensionRecord> read_target_names(ArchiveReader& archive) {
    const std::size_t count = archive.read_count();
    ArchiveReader::require(count > 0 && count <= max_targets, "the number of targets");
    std::vector<DimensionRecord> targets(count);
    for (DimensionRecord& target : targets) {
        target.name = archive.read_text();
        target.classes = read_texts(archive);
        const std::size_t positive = archive.read_size();
        ArchiveReader::require(positive < target.classes.size(), "a target's classes");
        target.positive = static_cast<ClassId>(positive);
    }
    return targets;
}

}  // namespace

std::string model_body(const TrainedModel& trained) {
    ArchiveWriter archive;
    write_training(archive, trained.training);
    write_settings(archive, trained.settings);
    trained.encoding.save(archive);
    write_target_names(archive, trained.targets);
    trained.model->save(archive);
    archive.write_size(trained.decider ? 1 : 0);
    if (trained.decider) trained.decider->save(archive);
    return archive.bytes();
}

TrainedModel read_model_body(const ModelBody& body, const Method* own,
                             const std::shared_ptr<Python>& python) {
    ArchiveReader archive(body.bytes);
    TrainedModel trained{.training = read_training(archive, body.version),
                         .settings = read_settings(archive, body.version).in(python),
                         .encoding = Encoding::load(archive, body.version),
                         .targets = read_target_names(archive)};
    Shape shape{.features = trained.encoding.cols()};
    for (const DimensionRecord& target : trained.targets) shape.class_counts.push_back(target.classes.size());
    if (&trained.settings.entry() == &own_method() && own == nullptr) {
        throw InputError({.cause = "this model's method is not built in: a program of its own trained it",
                          .cure = "load it in that program, with Pipeline::load(path, method)"});
    }
    const auto method = trained.settings.make({std::shared_ptr<const Method>(), own});
    if (body.version < 4) {
        load_old_model(*method, archive, body.version, shape, trained);
    } else {
        trained.model = method->load(archive, shape);
        if (archive.read_size() != 0) trained.decider = Decider::load(archive, shape);
    }
    ArchiveReader::require(archive.at_end(), "bytes after its end");
    return trained;
}

std::string framed_model(std::string_view body, std::size_t version) {
    ArchiveWriter header;
    header.write_size(version);
    header.write_size(body.size());
    std::string bytes;
    bytes.reserve(model_header_length + body.size() + model_checksum_length);
    bytes.append(model_signature).append(header.bytes()).append(body);
    bytes += sha256(bytes);
    return bytes;
}

ModelBody unframed_model(std::string_view bytes) {
    if (bytes.empty()) refuse_damaged("the model file is empty");
    if (!model_signature.starts_with(bytes.substr(0, model_signature.size()))) {
        throw InputError({.cause = "this is not an mdcbench model",
                          .cure = "name a file that 'mdcbench train' wrote, copied in binary mode"});
    }
    if (bytes.size() < model_header_length + model_checksum_length)
        refuse_damaged("the model file is cut short");
    ArchiveReader header(bytes.substr(model_signature.size()));
    const std::size_t version = header.read_size();
    const std::size_t length = header.read_size();
    const std::string_view checked = bytes.substr(0, bytes.size() - model_checksum_length);
    const std::string_view body = checked.substr(model_header_length);
    if (length > body.size())
        refuse_damaged(
            fmt::format("the model file is cut short: {} bytes are missing", length - body.size()));
    if (sha256(checked) != bytes.substr(checked.size()))
        refuse_damaged("the model file has been altered: its checksum does not match");
    if (version > model_format_version) refuse_newer(fmt::format("its format is version {}", version));
    ArchiveReader::require(version > 0 && length == body.size(), "its header");
    return {body, version};
}

std::string model_bytes(const Pipeline& pipeline) {
    return framed_model(model_body(TrainedModel::of(pipeline)));
}

Pipeline pipeline_from_bytes(std::string_view bytes, const std::shared_ptr<Python>& python) {
    return read_model_body(unframed_model(bytes), nullptr, python).into_pipeline();
}

TrainedModel load_model(const std::filesystem::path& path, const Method* own) {
    const std::string bytes = read_file(path);
    try {
        return read_model_body(unframed_model(bytes), own);
    } catch (const InputError& error) {
        throw placed(error, {.file = path.string()});
    }
}

}  // namespace mdcbench
