#pragma once

#include "prove/search/finite.hpp"
#include "prove/search/tactics.hpp"

// What to try when Z3 does not prove a goal as it stands: the earlier conclusions, the parts of a
// conjunction, and the obvious inductions. A fault here can lose a proof, but cannot make one.

namespace lemmacheck::detail {

enum class Tactics { direct, thorough };

/// As `settle`, for a goal of this context. `later` are the conclusions that come after it, with
/// which it may be easier to prove by induction than it is alone. On a finite domain it
/// always tries everything.
Settlement settle(Context& context, Goal& goal, unsigned effort, Tactics tactics,
                  const Formula& later = true);

/// The first obligation that is not proved, if there is one, and what became of its goal.
struct Unproved {
  std::optional<std::size_t> obligation;
  Settlement result{};
};
/// Settles the open goals in their order, up to the first that is not proved.
Unproved first_unproved(Context& context, unsigned effort, Tactics tactics = Tactics::thorough);

/// The statements whose conjunction this is, from left to right. Unlike `bounds::parts_to_prove`,
/// it gives them as they are written.
std::vector<Formula> conjuncts_of(const Formula& statement);

}  // namespace lemmacheck::detail
