#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace mdcbench {

class JsonValue;

enum class FigureType {
    weights,        ///< heat map of the augmented features' weights (the paper's Fig. 3)
    curve,          ///< each metric against one parameter of a grid (the paper's Fig. 4)
    features,       ///< the features selected for each label
    correlations,   ///< heat map of the learned label correlations
    features_kept,  ///< each metric against the features per label that a grid's models use
};

/// One entry of a config's "figures", such as {"type": "weights", "method": "SFAM", "datasets": ["Voice"]}
/// or {"type": "curve", "method": "SFAM", "parameter": "lambda", "log": true}.
struct FigureRequest {
    FigureType type = FigureType::weights;
    /// A method's name in the suite. A curve names the entry whose grid it joins, or its MethodRecord::base,
    /// and features_kept may, to draw one grid in place of all.
    std::string method;
    std::vector<std::string> datasets;   ///< empty for all
    std::string parameter;               ///< a curve's horizontal axis
    bool log = false;                    ///< whether that axis is logarithmic
    std::vector<std::string> reference;  ///< methods that a curve shows as level lines

    [[nodiscard]] bool is_curve() const {
        return type == FigureType::curve || type == FigureType::features_kept;
    }
};

/// The name of a type in configs.
[[nodiscard]] const std::string& figure_type_name(FigureType type);

/// Reads one entry, or throws InputError. check_figures() in figure_contents.hpp checks the names in it.
[[nodiscard]] FigureRequest read_figure_request(const JsonValue& entry);
[[nodiscard]] nlohmann::json figure_request_json(const FigureRequest& request);
/// The JSON Schema of one entry.
[[nodiscard]] nlohmann::json figure_request_schema();

}  // namespace mdcbench
