#include "prove/search/counterexample.hpp"

#include "lib/detail/refuse.hpp"
#include "prove/kernel/context.hpp"

namespace lemmacheck {

Real Counterexample::at(const Real& x) const { return of({x}).front(); }

RealVector Counterexample::of(const RealVector& x) const {
  RealVector unknowns;
  RealVector their_values;
  for (const Real& part : detail::parts_of(x)) {
    if (detail::step_of(part) != detail::Step::unknown) continue;
    const bool is_s = detail::is_precision(part);
    if (!is_s && (detail::has_argument(part) || detail::index_of(part) >= values.size()))
      detail::refuse("this unknown is not one of the counterexample's");
    unknowns.push_back(part);
    their_values.push_back(is_s ? numbers.bits() : values[detail::index_of(part)]);
  }
  return detail::Formulas{unknowns, x}.at(their_values);
}

}  // namespace lemmacheck
