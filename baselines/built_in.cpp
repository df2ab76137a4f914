#include "core/model/registry.hpp"
#include "core/support/listed.hpp"

namespace mdcbench {
namespace {

MethodEntry deterministic(MethodEntry entry) {
    entry.deterministic = true;
    return entry;
}

/// A name for a method with some parameters set.
MethodEntry preset(std::string name, MethodEntry method, std::vector<Setting> settings, std::string help) {
    method.name = std::move(name);
    method.help = std::move(help);
    method.preset = std::move(settings);
    return method;
}

}  // namespace

const std::vector<MethodEntry>& registered_methods() {
    using Names = std::vector<std::string>;
    static const MethodEntry sfam = MDCBENCH_LISTED(MethodEntry, sfam_entry);
    static const MethodEntry sfam_plus = MDCBENCH_LISTED(MethodEntry, sfam_plus_entry);
    static const MethodEntry br = deterministic(MDCBENCH_LISTED(MethodEntry, br_entry));
    // clang-format off
    static const std::vector<MethodEntry> entries{
        sfam,
        preset("DeV1", sfam, {{"augmenters", Names{"knn_count"}}}, "SFAM with knn_count alone."),
        preset("DeV2", sfam, {{"augmenters", Names{"knn_weighted"}}}, "SFAM with knn_weighted alone."),
        preset("DeV3", sfam, {{"augmenters", Names{"svm_margin"}}}, "SFAM with svm_margin alone."),
        br,
        deterministic(MDCBENCH_LISTED(MethodEntry, cp_entry)),
        MDCBENCH_LISTED(MethodEntry, ecc_entry),
        MDCBENCH_LISTED(MethodEntry, esc_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, gmml_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, seem_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, mdknn_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, simm_entry)),
        MDCBENCH_LISTED(MethodEntry, kram_entry),
        MDCBENCH_LISTED(MethodEntry, cc_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, bcc_entry)),
        MDCBENCH_LISTED(MethodEntry, pcc_entry),
        MDCBENCH_LISTED(MethodEntry, mcc_entry),
        MDCBENCH_LISTED(MethodEntry, edcc_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, dlem_entry)),
        MDCBENCH_LISTED(MethodEntry, slem_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, lead_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, m3mdc_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, gbnc_h_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, gbnc_s_entry)),
        MDCBENCH_LISTED(MethodEntry, pist_entry),
        MDCBENCH_LISTED(MethodEntry, dcom_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, knn_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, majority_entry)),
        sfam_plus,
        preset("SFAM+joint", sfam_plus, {{"decode", "exact_match"}},
               "SFAM+ with decode=exact_match, for the most whole rows right."),
        MDCBENCH_LISTED(MethodEntry, auto_entry),
        MDCBENCH_LISTED(MethodEntry, stack_entry),
        preset("BR-forest", br, {{"learner", "forest"}}, "BR with a random forest for each dimension."),
        preset("BR-boost", br, {{"learner", "boost"}}, "BR with gradient-boosted trees for each dimension."),
        deterministic(MDCBENCH_LISTED(MethodEntry, ml_ls_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, cmlfs_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, slef_ml_entry)),
        MDCBENCH_LISTED(MethodEntry, lift_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, ml_knn_entry)),
        MDCBENCH_LISTED(MethodEntry, rakel_entry),
        MDCBENCH_LISTED(MethodEntry, rf_pct_entry),
    };
    // clang-format on
    return entries;
}

}  // namespace mdcbench
