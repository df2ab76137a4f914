#include "experiments/analysis/statistics/distributions.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>

namespace mdcbench {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double chi_squared_tail(double x, double degrees) {
    return cdf(complement(boost::math::chi_squared_distribution<double, InDouble>(degrees), x));
}

double fisher_f_tail(double x, double numerator_degrees, double denominator_degrees) {
    return cdf(complement(
        boost::math::fisher_f_distribution<double, InDouble>(numerator_degrees, denominator_degrees), x));
}

}  // namespace mdcbench
