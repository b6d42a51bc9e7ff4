#include "python/core/rounding_errors.hpp"

#include "prove/kernel/context.hpp"

namespace lemmacheck::python {
namespace {

class Errors {
 public:
  // (1 + u)^n is more than 1 + n·u, but at most 1 + n·u/(1 − n·u).
  Errors(const Solver& solver, ErrorBounds bounds)
      : context_(detail::context_of(solver)), absolute_(detail::exactly(bounds.absolute)) {
    if (bounds.relative > 0.25) throw std::invalid_argument("a sum is too long to bound its error");
    constexpr int bits = 52;  // so that both ends are doubles
    const Rational first_order = detail::exactly(bounds.relative);
    const Rational relative = ceil(first_order / (1 - first_order) * Rational::power_of_two(bits)) *
                              Rational::power_of_two(-bits);
    low_ = 1 - relative;
    high_ = 1 + relative;
  }

  Real scaled(const Real& x) const {
    return low_ == high_ ? x : x * context_.new_rounding_error(low_, high_);
  }
  Real shifted(const Real& x) const {
    return absolute_ == 0 ? x : x + context_.new_rounding_error(minus_absolute_, absolute_);
  }

 private:
  detail::Context& context_;
  Rational absolute_;
  Rational minus_absolute_ = -absolute_;
  Rational low_, high_;
};

}  // namespace

Flat with_errors(const Solver& solver, const Flat& x, ErrorBounds bounds) {
  const Errors errors(solver, bounds);
  Flat result = x;
  for (Extended& each : result) {
    detail::allow_interruption();
    if (!detail::is_literally(each.finite, 0))
      each.finite = choose(each.infinity == 0, errors.shifted(errors.scaled(each.finite)), 0);
  }
  return result;
}

Flat affine_with_errors(const Solver& solver, const Flat& x, const Flat& w, const Flat& bias,
                        const ProductShape& shape, double per_term, ErrorBounds bounds) {
  std::vector<Errors> for_terms;
  for (std::size_t n = 0; n <= shape.size + 1; ++n) {
    const auto count = static_cast<double>(n);
    for_terms.emplace_back(
        solver, ErrorBounds{count * per_term + bounds.relative, count * bounds.absolute});
  }
  const RealVector inputs = finite_parts(x);
  const RealVector weights = finite_parts(w);
  const RealVector biases = finite_parts(bias);

  Flat result;
  for (std::size_t row = 0; row < shape.batches * shape.rows; ++row) {
    detail::allow_interruption();
    for (std::size_t i = 0; i < shape.outputs; ++i) {
      const std::size_t weight_row = row / shape.rows * shape.outputs + i;
      RealVector terms;
      for (std::size_t j = 0; j < shape.size; ++j)
        terms.push_back(inputs.at(row * shape.size + j) * weights.at(weight_row * shape.size + j));
      if (!biases.empty()) terms.push_back(biases.at(i));
      std::erase_if(terms, [](const Real& term) { return detail::is_literally(term, 0); });

      const Errors& errors = for_terms[terms.size()];
      Real sum;
      for (const Real& term : terms) sum += errors.scaled(term);
      result.push_back({errors.shifted(sum)});
    }
  }
  return result;
}

}  // namespace lemmacheck::python
