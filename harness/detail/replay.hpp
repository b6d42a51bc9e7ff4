#pragma once

#include "harness/detail/search.hpp"
#include "harness/detail/workers.hpp"

// What replaying a saved case shares with examining a failed one.

namespace lemmacheck::detail {

/// The usual time limit, or a short one after an interruption. A case is then still worth saving,
/// but not worth a long wait.
Supervision supervision_for(const Settings& settings, bool outlasts_interruption);

/// Runs one case, alone in a new process. Throws StaleCase if its values do not fit its claim.
std::optional<Failure> failure_alone(const SavedCase& saved, const Supervision& supervision);

/// The failure of a case whose values cannot be shown. A counterexample then becomes an error, and
/// any other failure keeps its own cause first.
Failure not_shown(Failure failure, const Failure& of_showing);

}  // namespace lemmacheck::detail
