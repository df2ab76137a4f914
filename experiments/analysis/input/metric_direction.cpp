#include <algorithm>
#include <sstream>
#include <string>

#include "core/support/text.hpp"
#include "experiments/analysis/input/score_layout.hpp"

namespace mdcbench {
namespace {

constexpr std::string_view lower_words =
    " error errors err loss losses logloss mse rmse rmsle mae mape smape brier deviance entropy perplexity"
    " nll wer misclassification fpr fnr time times runtime seconds latency memory cost rank ranks ";
constexpr std::string_view higher_words =
    " accuracy acc f1 f fscore auc auroc aupr auprc precision recall sensitivity specificity mcc kappa r2 map"
    " ndcg jaccard iou dice bleu ";
constexpr std::string_view neutral_words =
    " score scores value measure test val valid validation train training eval cv mean median avg average"
    " macro micro weighted balanced top root squared absolute percent percentage log cross rate roc pr fit"
    " predict cpu hamming classification s ms top1 top5 ";

}  // namespace

std::optional<Better> direction_of(std::string_view metric) {
    std::string name = lower_case(metric.substr(0, metric.find(':')));  // accuracy:NAME is of one dimension
    std::ranges::replace_if(
        name, [](char c) { return std::string_view("_-.@%()[]").find(c) != std::string_view::npos; }, ' ');
    const bool negated = name.starts_with("neg ");  // as scikit-learn's scorers are
    std::istringstream words(name.substr(negated ? 4 : 0));
    bool lower = false;
    bool higher = false;
    for (std::string word; words >> word;) {
        const auto among = [&](std::string_view list) {
            return list.find(' ' + word + ' ') != std::string_view::npos;
        };
        // A number in front, as in 1-error, reverses the rest.
        const bool count =
            word.find_first_not_of("0123456789") == std::string::npos && !name.starts_with(word);
        if (!among(lower_words) && !among(higher_words) && !among(neutral_words) && !count)
            return std::nullopt;
        lower = lower || among(lower_words);
        higher = higher || among(higher_words);
    }
    if (!lower && name.find("score") != std::string::npos) higher = true;
    if (lower == higher) return std::nullopt;
    return lower == negated ? Better::higher : Better::lower;
}

}  // namespace mdcbench
