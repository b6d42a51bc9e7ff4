#pragma once

#include <optional>

#include "prove/bounds/range.hpp"

namespace lemmacheck::detail::bounds {

/// The functions of one number. A formula gives a side condition for each that is partial, so its
/// value outside its domain does not matter: here √x is 0 below 0, and the others may be anything.
enum class Function {
  reciprocal,
  sqrt,
  reciprocal_sqrt,
  exp,
  sigmoid,
  erf,
  silu,  ///< x·sigmoid(x)
  gelu,  ///< x·(1 + erf x), which is GELU but for constant factors
  log,
  sin,
  cos,
  relu,
  floor,
};

/// It contains f(t) for every t in x.
Range image(Function f, Range x);

/// f(t) is in slope·t + offset.
struct Line {
  double slope;
  Range offset;
};
/// A line for every t in x, with the slope of the secant. Nothing if no line is known that would
/// say more than `image`.
std::optional<Line> secant(Function f, Range x);

}  // namespace lemmacheck::detail::bounds
