#pragma once

#include <utility>

#include "lib/number/real.hpp"

// Quick questions to Arb, for the prover by bounds and the Python package. None tries a proof.

namespace lemmacheck::detail {

/// The sign of a concrete real if a ball of 256 bits shows it, however small the number is.
/// Otherwise 0. It tries no proof of a tie.
int apparent_sign(const Real& x);
/// Two doubles around a concrete real that is no fraction, as near to it as a ball of 256 bits
/// shows.
std::pair<double, double> doubles_around(const Real& x);
/// Two doubles around the log, sin or cos of all the numbers from low to high. Any thread may call
/// this.
std::pair<double, double> doubles_around(Step function, double low, double high);

/// FLINT keeps caches for each thread, such as the digits of π. A thread that is soon to end holds
/// one of these while it works, so that its caches are freed.
struct HelperThread {
  ~HelperThread();
};

}  // namespace lemmacheck::detail
