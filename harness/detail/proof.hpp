#pragma once

#include "harness/detail/field.hpp"
#include "lib/prove/solver.hpp"

// Claims whose cases have a solver's unknowns.

namespace lemmacheck::detail {

using Body = std::function<void(Earlier)>;

/// What an assertion throws when the solver proposes a counterexample.
class Proposal : public std::runtime_error {
 public:
  explicit Proposal(Counterexample found)
      : std::runtime_error(
            "the solver found a counterexample in unknowns that are not from with_unknowns"),
        counterexample(std::move(found)) {}
  Counterexample counterexample;
};

std::vector<CaseSpace> with_solver(std::vector<CaseSpace> spaces, const Solver& solver);
std::vector<CaseSpace> with_unknowns(std::vector<CaseSpace> spaces, const std::string& name,
                                     const std::function<std::size_t(Earlier)>& size);

/// The body, which runs again on the numbers of any Proposal. Only that run can fail an assertion.
Body confirming(Body body);
/// Those numbers, from the last case that had a Proposal.
inline thread_local std::optional<Values> proposed_case;

}  // namespace lemmacheck::detail
