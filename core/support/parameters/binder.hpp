#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/support/lists.hpp"
#include "core/support/parameters/assignment.hpp"
#include "core/support/parameters/python_class.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// A parameter as one use of a binder resolved it.
struct BoundParameter {
    Parameter parameter;
    ParameterValue value;
    bool given = false;  ///< the user set it

    /// As a config would give it.
    [[nodiscard]] nlohmann::json json() const;
    [[nodiscard]] std::string json_text() const;
};

class ParameterBinder;
class Python;

/// One of the kinds among which the user chooses a part.
template <typename Built>
struct PartKind {
    std::string name;
    std::function<Built(ParameterBinder&)> build;
    std::string help;
};

struct PartOptions {
    std::string help;
    std::string default_kind;
    /// A part of this part that is named as if it stood beside it: "learner", and not "base.learner".
    std::string lifted_part;
};

/// Ties parameters to the fields of options structs. An entry's `build` function is all it takes:
///
///     std::unique_ptr<const Method> build_knn(ParameterBinder& bind) {
///         KnnOptions options;
///         bind.integer("k", options.k, Range::at_least(1), "neighbours that vote");
///         return method_of<FittedKnn>(options);
///     }
///
/// Each call records the field's present value as the default, then stores the user's value in the field, or
/// throws InputError. `build` must make the same calls whatever the values are; only parts may vary them.
class ParameterBinder {
public:
    /// Throws InputError to refuse data of some shape.
    using Requirement = std::function<void(const Shape&)>;

    /// Of two assignments to one name, the later holds.
    explicit ParameterBinder(std::vector<Assignment> given = {}, std::shared_ptr<Python> python = {})
        : unused_(std::move(given)), python_(std::move(python)) {}

    void boolean(std::string name, bool& field, std::string help);
    void integer(std::string name, std::size_t& field, Range range, std::string help);
    void number(std::string name, double& field, Range range, std::string help);
    void word(std::string name, std::string& field, std::string help);
    /// An empty optional is "auto"; the help should say what that stands for.
    void integer(std::string name, std::optional<std::size_t>& field, Range range, std::string help);
    void number(std::string name, std::optional<double>& field, Range range, std::string help);
    /// A number, "auto", or one of the further `rules` for deriving it, which the field then holds as text.
    void number_or_rule(std::string name, ParameterValue& field, Range range, std::vector<std::string> rules,
                        std::string help);

    /// Gives the parameter that was declared last its standard grid: values as --set takes them, of which the
    /// first wins a tie. Listed parts get none, as their grids would multiply.
    void tune_over(const std::vector<std::string>& values);

    /// choices: the names of the enumerators 0, 1, 2 and so on.
    template <typename Enum>
    void choice(std::string name, Enum& field, std::vector<std::string> choices, std::string help) {
        Parameter parameter{std::move(name), std::move(help), ParameterType::choice};
        parameter.choices = std::move(choices);
        field = static_cast<Enum>(choose(std::move(parameter), static_cast<std::size_t>(field)));
    }

    /// A part that the user chooses, such as the base learner, and whose parameters are named "NAME.key".
    /// A Kind has what a PartKind has. Returns what the chosen one builds.
    template <typename Kind>
    auto part(const std::string& name, const std::vector<Kind>& kinds, const PartOptions& options) {
        std::vector<PartKind<void>> erased = mapped(kinds, [](const Kind& kind) {
            const auto declare = [kind](ParameterBinder& binder) { static_cast<void>(kind.build(binder)); };
            return PartKind<void>{kind.name, declare, kind.help};
        });
        const Scope outer = scope_;
        auto built = kinds[enter_part(name, std::move(erased), options)].build(*this);
        scope_ = outer;
        return built;
    }

    /// A list of such parts, in which a kind may stand twice or not at all. The second's parameters are named
    /// "NAME.2.key".
    template <typename Kind>
    auto parts(const std::string& name, const std::vector<Kind>& kinds, std::vector<std::string> usual,
               std::string help) {
        Parameter list{name, std::move(help), ParameterType::names, std::move(usual)};
        for (const Kind& kind : kinds) list.choices.push_back(kind.name);
        const Scope outer = scope_;
        std::vector<decltype(kinds.front().build(*this))> built;
        for (const std::size_t kind : choose_parts(std::move(list))) {
            const std::string prefix = outer.prefix + name + "." + std::to_string(built.size() + 1) + ".";
            scope_ = {.prefix = prefix, .root = prefix};
            built.push_back(kinds[kind].build(*this));
        }
        scope_ = outer;
        return built;
    }

    /// Declares the keys that name a Python class, and takes all others of this part as its arguments.
    [[nodiscard]] PythonClass python_class();
    /// Where such a class is made; null if this program has no Python at hand.
    [[nodiscard]] const std::shared_ptr<Python>& python() const { return python_; }

    /// Gives another default to a parameter that a shared function will bind, such as "learner". Of two calls
    /// the first holds, so a method decides before its parts do.
    void prefer(const std::string& name, const ParameterValue& value) {
        defaults_.try_emplace(full_name(name), value);
    }
    /// The same for a preset, whose values win over any that were preferred.
    void preset(const Setting& setting) {
        defaults_.insert_or_assign(full_name(setting.name), setting.value);
    }

    /// Records a method or learner that the results depend on. `deterministic`: it draws no random numbers.
    void uses(const std::string& name, std::size_t version, bool deterministic) {
        versions_.insert(name + " " + std::to_string(version));
        deterministic_ = deterministic_ && deterministic;
    }
    void uses(PythonClass used) { python_classes_.push_back(std::move(used)); }
    /// Has every data set checked before any work starts.
    void require(Requirement requirement);
    /// Whether another method decides what this one is given. Listed parts get the rows as they are.
    [[nodiscard]] bool in_part() const { return scope_.prefix != scope_.root; }
    /// Says that a method or one of its parts cannot take the many sparse columns of texts and codes. The
    /// whole method then gets their reduced view.
    void reduce_text() { reduces_text_ = true; }
    /// Whether that was said since the last call.
    [[nodiscard]] bool take_text_reduction() { return std::exchange(reduces_text_, false); }
    /// Says what the method's scores are, where that depends on its parameters.
    void scores(ScoreKind kind) { scores_ = kind; }

    [[nodiscard]] const std::vector<BoundParameter>& bound() const { return bound_; }
    [[nodiscard]] std::vector<Parameter> parameters() const;
    [[nodiscard]] const std::vector<Requirement>& requirements() const { return requirements_; }
    [[nodiscard]] std::optional<ScoreKind> scores() const { return scores_; }
    /// "NAME VERSION" of each method and learner that is used.
    [[nodiscard]] const std::set<std::string>& versions() const { return versions_; }
    [[nodiscard]] const std::vector<PythonClass>& python_classes() const { return python_classes_; }
    [[nodiscard]] bool is_deterministic() const { return deterministic_; }
    /// The assignments that no parameter took.
    [[nodiscard]] const std::vector<Assignment>& unused() const { return unused_; }
    /// "name=value name=value ..." for all that was bound and changes the results.
    [[nodiscard]] std::string text() const;

private:
    /// The part whose parameters are being bound.
    struct Scope {
        std::string prefix;
        std::string outer_prefix;
        std::string root;  ///< the prefix of the listed part that this is, or is within
        std::string lifted_part;
    };

    [[nodiscard]] std::string full_name(const std::string& name) const;
    template <typename Field>
    void bind(Parameter parameter, Field& field);
    std::optional<ParameterValue> take(const Parameter& parameter);
    std::size_t choose(Parameter parameter, std::size_t chosen);
    std::size_t enter_part(const std::string& name, std::vector<PartKind<void>> kinds,
                           const PartOptions& options);
    std::vector<std::size_t> choose_parts(Parameter list);
    void unpack_part(const std::string& name);

    std::vector<Assignment> unused_;
    std::shared_ptr<Python> python_;
    std::vector<PythonClass> python_classes_;
    Scope scope_;
    std::map<std::string, ParameterValue> defaults_;
    std::set<std::string> versions_;
    bool deterministic_ = true;
    bool reduces_text_ = false;
    std::vector<BoundParameter> bound_;
    std::vector<Requirement> requirements_;
    std::optional<ScoreKind> scores_;
};

/// The key of shared work that `options` decide. It has every field that `declare` binds, so that an option
/// added later cannot be left out of it.
template <typename Options>
[[nodiscard]] std::string work_key(std::string_view work, Options options,
                                   void (*declare)(ParameterBinder&, Options&)) {
    ParameterBinder binder;
    declare(binder, options);
    return std::string(work) + " " + binder.text();
}

}  // namespace mdcbench
