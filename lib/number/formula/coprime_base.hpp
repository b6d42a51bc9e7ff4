#pragma once

#include <functional>
#include <map>
#include <vector>

#include "lib/number/rational.hpp"

namespace lemmacheck::detail {

/// Pairwise coprime whole numbers, of whose powers each fraction that it was given is a product.
/// They stand in for the primes, since large numbers cannot be factored.
class CoprimeBase {
 public:
  /// The exponent of each factor of |x|, which is not 0. It calls `on_step` as it works.
  std::map<Rational, int> factors_of(const Rational& x, const std::function<void()>& on_step);

  /// How often a member was split. That leaves earlier results true, but no longer unique.
  std::size_t splits() const { return splits_; }

 private:
  void insert(const Rational& whole, const std::function<void()>& on_step);

  std::vector<Rational> members_;  // apart from the small primes
  std::size_t splits_ = 0;
};

}  // namespace lemmacheck::detail
