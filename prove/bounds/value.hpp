#pragma once

#include "prove/bounds/box.hpp"
#include "prove/bounds/functions.hpp"

// What is known of a number throughout a box, and the arithmetic on that. A Value that is true of a
// box is true of all its parts.

namespace lemmacheck::detail::bounds {

/// coefficient·ε, where the noise symbol ε is between −1 and 1. It is a function of the input that
/// is not known, but is the same in each value that has it. So errors can cancel.
struct Noise {
  Index symbol;
  double coefficient;
};

struct Value {
  enum Kind {
    interval,  ///< only its range is known
    table,     ///< it is in `entries[value of the variable]`
    /// It is within `radius` of centre + Σ_v table_v(value of v) + Σ noise.
    affine,
  };
  Kind kind = interval;
  Range range = all_reals;

  Index variable = no_index;
  std::vector<Range> entries{};

  double centre = 0;
  std::vector<double> tables{};  ///< in the order of the slots, or empty
  std::vector<Noise> noise{};    ///< in the order of the symbols
  double radius = 0;
  /// At least the sum of the sizes of its parts, on which the rounding errors of a sum depend.
  double size = 0;
};

/// A value, with a range that may be narrower than its own, since it is for a smaller box.
struct Operand {
  const Value* value;
  Range range;
};
inline Operand as_operand(const Value& x) { return {&x, x.range}; }

struct Term {
  Range coefficient;
  Operand operand;
};

/// Σ|coefficient| over the noise symbols of x. It is not rounded outwards.
double total_noise(const Value& x);

/// The narrowest range that x gives in this box.
Range range_in(const Box& box, const Value& x);

Value sum(const Box& box, Range constant, std::span<const Term> terms);
/// If both operands point to one Value, they must be one number, and this is its square.
Value product(const Box& box, const Operand& x, const Operand& y);
Value applied(const Box& box, Function f, const Operand& x);
/// The condition must be 0 or 1.
Value chosen(const Box& box, const Operand& condition, const Operand& then,
             const Operand& otherwise);
/// 1 where x passes a test, and 0 elsewhere. `truth_of` gives the range of that result for a range
/// of x.
Value tested(const Box& box, const Operand& x, Range (*truth_of)(Range));

/// Only its range, as an affine form.
Value as_affine(Range range);
/// Turns the radius of an affine form into noise, with a symbol above all that it has. If the
/// radius says less than the range does, only the range is kept.
void name_the_error(Value& x, Index symbol);

}  // namespace lemmacheck::detail::bounds
