#include "core/model/built_in_method.hpp"

#include <nlohmann/json.hpp>

namespace mdcbench {
namespace {

MethodSettings settings_named(std::string_view name, const Parameters& parameters) {
    std::vector<Assignment> given;
    for (const auto& [key, value] : parameters) given.push_back({key, value});
    return MethodSettings(find_method(name), std::move(given));
}

}  // namespace

std::unique_ptr<const Model> load_with_version(const Method& method, std::size_t newest,
                                               ArchiveReader& archive, const Shape& shape) {
    const std::size_t outer = archive.version();
    archive.set_version(archive.read_size());
    ArchiveReader::require(archive.version() >= 1 && archive.version() <= newest,
                           "it comes from a newer mdcbench");
    std::unique_ptr<const Model> model = method.load(archive, shape);
    archive.set_version(outer);
    return model;
}

std::unique_ptr<const Model> BuiltInMethod::load(ArchiveReader& archive, const Shape& shape) const {
    return std::make_unique<BuiltInModel>(
        settings_, load_with_version(*method_, settings_.entry().version, archive, shape));
}

std::unique_ptr<const Model> BuiltInMethod::do_fit(const Features& x, const Targets& y,
                                                   Context& context) const {
    settings_.check(Shape::of(x, y));
    return std::make_unique<BuiltInModel>(settings_, method_->fit(x, y, context));
}

void BuiltInModel::save(ArchiveWriter& archive) const {
    archive.write_size(settings_.entry().version);
    model_->save(archive);
}

std::unique_ptr<const Method> make_method(std::string_view name, const Parameters& parameters) {
    return std::make_unique<BuiltInMethod>(settings_named(name, parameters));
}

MethodDescription describe_method(std::string_view name, const Parameters& parameters) {
    const MethodSettings settings = settings_named(name, parameters);
    const MethodEntry& entry = settings.entry();
    MethodDescription described{
        entry.name, entry.help + (entry.note.empty() ? "" : " Note: " + entry.note + "."), settings.scores()};
    for (const auto& [parameter, value, stored_name] : settings.bound()) {
        described.parameters.push_back(
            {parameter.name, parameter.alias, value_json(value).dump(),
             parameter.help + " (" + parameter.valid_values() + ")",
             parameter.parameters_of ? parameter.choices : std::vector<std::string>()});
    }
    return described;
}

}  // namespace mdcbench
