#include "core/model/built_in_method.hpp"

namespace mdcbench {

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
    std::vector<Assignment> given;
    for (const auto& [key, value] : parameters) given.push_back({key, value});
    return std::make_unique<BuiltInMethod>(MethodSettings(find_method(name), std::move(given)));
}

}  // namespace mdcbench
