#pragma once

#ifdef LEMMACHECK_HAS_FLINT

#include <functional>
#include <optional>

#include "lib/number/detail/node.hpp"

// It comes last, because of its macros.
#include "lib/number/detail/flint.hpp"

namespace lemmacheck::detail {

/// A node without unknowns, which Arb encloses and Calcium expresses on demand.
struct KnownNode : RealNode {
  static Real make(Step step, const Real& x, const Real& y);
  /// Null for a fraction. Throws std::invalid_argument if it has an unknown.
  static KnownNode* of(const Real& value) {
    if (!value.is_known()) refuse_unknown(value);
    return static_cast<KnownNode*>(RealNode::of(value));
  }

  /// A ball around the value, from working with at least that many bits.
  arb_struct* enclosed(slong bits);
  /// The value in Calcium. Unless `is_quick`, this may never return.
  ca_struct* expressed();
  /// Whether it has only a few roots and transcendentals, and only of fractions and of k·π.
  bool is_quick();
  /// Whether Calcium soon shows that the value has this property. False proves nothing.
  bool is_shown(const std::function<bool(ca_struct*)>& property);

  /// Calls `finish` on each part of the formula that `is_done` denies, operands first.
  void complete(const auto& is_done, const auto& finish) {
    const auto is_waiting = [&](KnownNode* node) { return node != nullptr && !is_done(*node); };
    for (std::vector<KnownNode*> path{this}; !path.empty();) {
      KnownNode& node = *path.back();
      if (is_waiting(of(node.x))) {
        path.push_back(of(node.x));
      } else if (is_waiting(of(node.y))) {
        path.push_back(of(node.y));
      } else {
        if (!is_done(node)) finish(node);
        path.pop_back();
      }
    }
  }

  std::unique_ptr<flint::Algebraic> root;  ///< only for `root_of`
  bool is_angle = false;                   ///< whether it is written as a fraction times π

 private:
  void enclose(slong bits);
  void express();

  slong precision_ = 0;
  flint::Ball ball_;
  std::optional<flint::Exact> exact_;
};

}  // namespace lemmacheck::detail

#endif
