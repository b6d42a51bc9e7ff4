#pragma once

#include <vector>

#include "lib/number/vector.hpp"

// The reals with ±∞, which masks need. What a float would make NaN has no value: on numbers it
// throws std::domain_error, and a proof must show that no unknown is there.

namespace lemmacheck::python {

struct Extended {
  Real finite;      ///< 0 where it is infinite
  Real infinity{};  ///< −1, 0 or 1. It is unknown where a mask is

  /// An element of `torch.empty`. It can be moved about, but nothing can be computed from it.
  static Extended unwritten() { return {0, 2}; }

  bool is_known() const { return detail::is_concrete(finite) && detail::is_concrete(infinity); }
  bool is_literally_finite() const { return detail::is_literally(infinity, 0); }
};

/// The elements of a tensor, in some order.
struct Flat : std::vector<Extended> {
  using std::vector<Extended>::vector;
};

Extended from_double(double x);
/// These throw std::invalid_argument on an unknown.
Extended known(const Extended& x);
double to_double(const Extended& x);
Real known_finite(const Extended& x);
std::string to_string(const Extended& x);
/// An infinity has no value here.
const Real& finite_part(const Extended& x);
void require_written(const Extended& x);

Extended sum(const Extended& x, const Extended& y);
Extended difference(const Extended& x, const Extended& y);
Extended product(const Extended& x, const Extended& y);
Extended quotient(const Extended& x, const Extended& y);
/// The floor of the quotient. As in Python, −1 // ∞ is −1.
Extended floor_quotient(const Extended& x, const Extended& y);
Extended power(const Extended& x, const Extended& y);
Extended exponential(const Extended& x);
/// The logarithm of 0 is −∞, which is one way to write a mask.
Extended logarithm(const Extended& x);

Formula is_at_most(const Extended& x, const Extended& y);
Formula is_equal(const Extended& x, const Extended& y);
Extended chosen(const Formula& condition, const Extended& then, const Extended& otherwise);

}  // namespace lemmacheck::python
