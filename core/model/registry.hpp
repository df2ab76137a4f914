#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/learners/learner.hpp"
#include "core/support/parameters/binder.hpp"
#include "mdcbench/methods.hpp"

// Every built-in method by name. The errors here are InputErrors that know a parameter's name at most; a
// caller that reads a file adds the file and the path.

namespace mdcbench {

/// A method's file defines a function that returns this, and baselines/built_in.cpp lists it.
struct MethodEntry {
    std::string name;
    std::string help;  ///< one sentence
    std::string note;  ///< what a reader of its results must know about its provenance; often empty
    /// Raise it when the results or the saved state change. Stored units are then computed again, and
    /// baselines/old_models.cpp must learn to read the earlier state.
    std::size_t version = 1;
    ScoreKind scores = ScoreKind::none;  ///< unless `build` says otherwise
    /// Whether it is still itself when fitted to each target alone. Where target cells are blank it is fitted
    /// so. Any other method gets those cells filled with its own predictions.
    bool splits_by_target = false;
    /// Declares the parameters and makes the method: see binder.hpp.
    std::unique_ptr<const Method> (*build)(ParameterBinder&) = nullptr;
    bool deterministic = false;   ///< it draws no random numbers, though its learner may
    std::vector<Setting> preset;  ///< other defaults for some parameters
    bool in_python = false;       ///< it needs a Python, so method_names() leaves it out

    /// What `build` gives, made to take blank cells if it splits by target, and to save its version.
    [[nodiscard]] std::unique_ptr<const Method> make(ParameterBinder& bind) const;
    /// The same for a `method` that stands in for what `build` would give.
    [[nodiscard]] std::unique_ptr<const Method> make(ParameterBinder& bind,
                                                     std::shared_ptr<const Method> method) const;
    /// With every part of its default kind.
    [[nodiscard]] std::vector<Parameter> parameters() const;
};

// The next two are defined with the baselines, which core cannot include.

/// In the order in which `mdcbench methods` lists them.
[[nodiscard]] const std::vector<MethodEntry>& registered_methods();
/// Binary relevance: one classifier for each target. It is how a learner stands in for a method.
[[nodiscard]] std::unique_ptr<const Method> make_br(const SharedLearner& learner);

/// Ignores letter case. Null if there is no such method.
[[nodiscard]] const MethodEntry* method_named(std::string_view name);
/// The same, but throws InputError with the nearest valid name.
[[nodiscard]] const MethodEntry& find_method(std::string_view name);

/// Stands for a Method that a user's program defines, which has no parameters but those of its decisions.
[[nodiscard]] const MethodEntry& own_method();

/// A registered method with a valid value for every one of its parameters, "balanced" and "decode" included.
class MethodSettings {
public:
    /// The defaults, overridden by `preset` and then by `given` in any order. `entry` must outlive this
    /// object, as the registered ones do. Throws InputError on an unknown parameter, an invalid value or
    /// values that contradict.
    explicit MethodSettings(const MethodEntry& entry, std::vector<Assignment> given = {},
                            std::vector<Setting> preset = {});
    /// The same for "key=value" texts.
    [[nodiscard]] static MethodSettings from_text(const MethodEntry& entry,
                                                  const std::vector<std::string>& given);
    /// These settings with one changed.
    [[nodiscard]] MethodSettings with(const Assignment& change) const;
    /// These settings with a Python for their python_classes(), without which nothing can be fitted. It tells
    /// what kind of scores each class gives. Throws InputError if one cannot be made.
    [[nodiscard]] MethodSettings in(std::shared_ptr<Python> python) const;

    [[nodiscard]] const MethodEntry& entry() const { return *entry_; }
    [[nodiscard]] ScoreKind scores() const { return binder_.scores().value_or(entry_->scores); }
    /// Whether every seed is known to give the same model.
    [[nodiscard]] bool is_deterministic() const { return binder_.is_deterministic(); }
    [[nodiscard]] const std::vector<BoundParameter>& bound() const { return binder_.bound(); }
    [[nodiscard]] const std::vector<PythonClass>& python_classes() const { return binder_.python_classes(); }
    [[nodiscard]] const std::shared_ptr<Python>& python() const { return binder_.python(); }

    /// By its name in any letter case; null if there is none. `setting` throws InputError then.
    [[nodiscard]] const BoundParameter* find(std::string_view name) const;
    [[nodiscard]] Setting setting(std::string_view name) const;
    [[nodiscard]] std::vector<Setting> settings() const;
    /// "key=value" for each of settings(), which from_text reads back.
    [[nodiscard]] std::vector<std::string> to_text() const;
    /// All that results depend on besides the data and the seed: the parameters, and the version of every
    /// method and learner that is used.
    [[nodiscard]] std::string identity() const;

    /// Its models are BuiltInModels. `own` is the user's method, if the entry is own_method().
    [[nodiscard]] std::unique_ptr<const Method> make(std::shared_ptr<const Method> own = {}) const;
    /// Throws InputError if the method, with these values, cannot run on data of this shape.
    void check(const Shape& shape) const;
    /// Throws InputError if its models cannot be files, as parts of them live in Python.
    void require_savable() const;

private:
    [[nodiscard]] std::unique_ptr<const Method> build(ParameterBinder& bind,
                                                      std::shared_ptr<const Method> own) const;
    [[noreturn]] void refuse_unknown(std::string_view name) const;

    const MethodEntry* entry_;
    std::vector<Assignment> given_;
    std::vector<Setting> preset_;
    ParameterBinder binder_;
};

/// The two steps of describe_method.
[[nodiscard]] MethodSettings settings_named(std::string_view name, const Parameters& parameters);
[[nodiscard]] MethodDescription describe_settings(const MethodSettings& settings);

}  // namespace mdcbench
