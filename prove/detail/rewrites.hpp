#pragma once

#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {

/// A formula that Z3 knows better, and that equals the operation's result wherever the hypotheses
/// are met and it has a value.
std::optional<Real> rewritten(Theory& theory, Step step, const Real& x, const Real& y,
                              const Real& z);

}  // namespace lemmacheck::detail
