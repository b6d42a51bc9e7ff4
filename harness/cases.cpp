#include "harness/cases.hpp"

namespace lemmacheck {

Cases<NumberSystem> in_fixed_point(int least, int most) {
  return Cases<>().in_fixed_point(least, most);
}

Cases<NumberSystem> in_exact_arithmetic() { return Cases<>().in_exact_arithmetic(); }

Cases<NumberSystem> in_both_arithmetics(int least, int most) {
  return Cases<>().in_both_arithmetics(least, most);
}

Cases<NumberSystem> in_reals() { return Cases<>().in_reals(); }

Cases<NumberSystem> in_any_of(const std::vector<NumberSystem>& arithmetics) {
  return Cases<>().in_any_of(arithmetics);
}

Cases<Solver> proved_in(const Solver& solver) { return Cases<>().proved_in(solver); }

}  // namespace lemmacheck
