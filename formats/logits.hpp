#pragma once

#include "lib/number/vector.hpp"

// Long vectors of results as text.

namespace lemmacheck::detail {

/// "(1/2, ≈0.3333333)", for a person: short, and marked where it is not exact.
std::string short_text(const RealVector& x);

/// A JSON array of strings. A fraction is exact, and any other real is within `decimal_error()`.
std::string precise_text(const RealVector& x);
std::string decimal_error();

}  // namespace lemmacheck::detail
