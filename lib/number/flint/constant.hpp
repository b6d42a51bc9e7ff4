#pragma once

#ifdef LEMMACHECK_HAS_FLINT

#include <functional>
#include <optional>

#include "lib/detail/run_context.hpp"
#include "lib/number/formula/node.hpp"

// It comes last, because of its macros.
#include "lib/number/flint/types.hpp"

namespace lemmacheck::detail {

/// A node without unknowns, which Arb encloses and Calcium expresses on demand.
struct ConstantNode : RealNode {
  static Real make(Step step, const Real& x, const Real& y);
  /// Null for a fraction. Throws std::invalid_argument if it has an unknown.
  static ConstantNode* of(const Real& value) {
    if (!detail::is_concrete(value)) refuse_symbolic(value);
    return static_cast<ConstantNode*>(RealNode::of(value));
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
    const auto for_operands = [](const ConstantNode* node, const auto& wait_for) {
      const auto wait_unless_fraction = [&](const Real& operand) {
        if (RealNode* formula = RealNode::of(operand))
          wait_for(static_cast<ConstantNode*>(formula));
      };
      for (const Real& item : node->items) wait_unless_fraction(item);
      wait_unless_fraction(node->y);
      wait_unless_fraction(node->x);
    };
    walk(
        this, [&](ConstantNode* node) { return is_done(*node); }, for_operands,
        [&](ConstantNode* node) {
          allow_interruption();
          finish(*node);
        });
  }

  std::unique_ptr<flint::Algebraic> root;  ///< only for `root_of`
  bool is_angle = false;                   ///< whether it is written as a fraction times π
  bool has_bulk = false;                   ///< whether a step in it stands for many

 protected:
  /// Sets `ball` from those of the operands.
  virtual void enclose(slong bits);
  /// The ball of an operand that has one already.
  static void load(arb_struct* result, const Real& operand, slong bits);

  flint::Ball ball;

 private:
  void express();

  slong precision_ = 0;
  std::unique_ptr<flint::Exact> exact_;
};

}  // namespace lemmacheck::detail

#endif
