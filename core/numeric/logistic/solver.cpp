#include "core/numeric/logistic/solver.hpp"

#include <algorithm>

#include "core/numeric/logistic/descent.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// Calls body(0) to body(count - 1), in parallel if the design is large enough to repay that.
void for_each_problem(const Design& design, std::size_t count, const std::function<void(std::size_t)>& body) {
    constexpr std::size_t worthwhile_entries = 50'000;
    if (design.entries() >= worthwhile_entries) return parallel_for(count, body);
    for (std::size_t at = 0; at < count; ++at) body(at);
}

/// Keeps up to `lanes` problems under way; a finished one gives its lane to the next.
void solve_in_step(const DescentSetup& setup, std::span<const LogisticProblem> problems,
                   std::span<LogisticFit> fits, std::size_t lanes) {
    std::vector<std::optional<Descent>> descents(problems.size());
    std::vector<std::size_t> active;
    Evaluation evaluation;
    std::size_t started = 0;
    while (started < problems.size() || !active.empty()) {
        const std::size_t starting = std::min(lanes - active.size(), problems.size() - started);
        for_each_problem(setup.design, starting, [&](std::size_t at) {
            descents[started + at].emplace(setup, problems[started + at]);
        });
        for (std::size_t at = 0; at < starting; ++at) active.push_back(started++);
        const auto retire = [&](std::size_t problem) {
            if (!descents[problem]->finished()) return false;
            fits[problem] = descents[problem]->result();
            descents[problem].reset();
            return true;
        };
        std::erase_if(active, retire);
        if (active.empty()) continue;

        const auto trials = mapped(active, [&](std::size_t problem) { return descents[problem]->trial(); });
        setup.design.evaluate(trials, evaluation);
        for_each_problem(setup.design, active.size(), [&](std::size_t lane) {
            descents[active[lane]]->advance(evaluation.losses[lane], evaluation.gradients.row(lane),
                                            evaluation.curvature_of(lane));
        });
        std::erase_if(active, retire);
    }
}

/// Each lane holds a few dozen vectors as long as w, which on very wide data could outweigh the rows.
std::size_t lanes_for(const Design& design) {
    if (design.variables() <= 4096) return 32;
    constexpr std::size_t affordable_variables = 200'000;
    return std::clamp<std::size_t>((affordable_variables + design.entries() / 16) / design.variables(), 2, 8);
}

std::vector<LogisticFit> solve(const LogisticInputs& inputs, Precision precision,
                               std::span<const LogisticProblem> problems, const LogisticOptions& options) {
    constexpr std::size_t problems_per_task = 256;
    const std::unique_ptr<const Design> design = Design::make(inputs, precision);
    const DescentSetup setup(*design, options, problems);
    std::vector<LogisticFit> fits(problems.size());
    parallel_chunks(problems.size(), problems_per_task, [&](std::size_t first, std::size_t last) {
        solve_in_step(setup, problems.subspan(first, last - first),
                      std::span(fits).subspan(first, last - first), lanes_for(*design));
    });
    return fits;
}

}  // namespace

std::vector<LogisticFit> fit_logistic(const LogisticInputs& inputs, std::span<const LogisticProblem> problems,
                                      const LogisticOptions& options) {
    if (problems.empty()) return {};
    constexpr double finest_in_single = 1e-4;
    if (options.rule == StoppingRule::kkt || options.tolerance < finest_in_single) {
        return solve(inputs, Precision::float64, problems, options);
    }
    // Single precision doubles the lanes. Where it cannot reach the tolerance, double takes over.
    std::vector<LogisticFit> fits = solve(inputs, Precision::float32, problems, options);
    std::vector<LogisticProblem> unsolved;
    for (std::size_t at = 0; at < fits.size(); ++at) {
        if (fits[at].stop != Stop::converged) unsolved.push_back(problems[at]);
    }
    if (unsolved.empty()) return fits;
    // A sample can miss the few rows that alone tell nearly equal columns apart.
    LogisticOptions careful = options;
    careful.sampled_hessians =
        std::ranges::none_of(fits, [](const LogisticFit& fit) { return fit.stop == Stop::iteration_cap; });
    std::vector<LogisticFit> again = solve(inputs, Precision::float64, unsolved, careful);
    auto next = again.begin();
    for (LogisticFit& fit : fits) {
        if (fit.stop != Stop::converged) fit = std::move(*next++);
    }
    return fits;
}

}  // namespace mdcbench
