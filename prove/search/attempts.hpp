#pragma once

#include "prove/search/tactics.hpp"

namespace lemmacheck::detail {

using Property = std::function<Formula(const Real& k)>;

/// Short attempts at goals, which share one budget. The budget counts the size of the questions, so
/// it does not depend on the machine.
class Attempts {
 public:
  Attempts(Context& context, unsigned effort);

  Context& context() const { return context_; }
  bool is_spent() const { return parts_left_ <= 0; }
  /// Returns whether the goal is proved.
  bool prove(Goal& goal);
  /// Tries to add the property at the limit to the goal's hypotheses, by induction. If the
  /// step fails at once, `help` may add lemmas for a second try.
  bool add_by_induction(Goal& goal, const Property& property, const Real& limit,
                        const std::function<void(Goal&)>& help = {});

 private:
  Context& context_;
  unsigned effort_;
  std::int64_t parts_left_;
};

}  // namespace lemmacheck::detail
