#pragma once

#ifdef LEMMACHECK_HAS_FLINT

#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "lib/number/detail/structure.hpp"

// It comes last, because of its macros.
#include "lib/number/detail/flint.hpp"

namespace lemmacheck::detail {

/// One operation of a formula, which Arb encloses and Calcium expresses on demand.
/// A long sum is a long chain of nodes, so nothing here may recurse along it.
struct RealNode : Counted {
  /// Equal formulas share one node, so x − x is 0 however x was made. An unused operand is 0.
  static Real make(RealStep step, const Real& x, const Real& y);
  static Real make(const AlgebraicRoot& root, const qqbar_struct* value);
  /// Null for a fraction.
  static RealNode* of(const Real& z) { return z.node_ ? &*z.node_ : nullptr; }
  /// The real whose formula this is.
  static Real held(RealNode& node);
  ~RealNode() override;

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
    const auto is_waiting = [&](RealNode* node) { return node != nullptr && !is_done(*node); };
    for (std::vector<RealNode*> path{this}; !path.empty();) {
      RealNode& node = *path.back();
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

  struct Root : AlgebraicRoot {
    flint::Algebraic value;
  };

  RealStep step{};
  Real x, y;
  std::unique_ptr<Root> root;  ///< only for `root_of`
  bool is_angle = false;       ///< whether it is written as a fraction times π

 private:
  // The step, and then each operand as a node and as a fraction. A root has its index in place of
  // the first fraction, and its polynomial comes last.
  using Key = std::tuple<RealStep, const RealNode*, const RealNode*, Rational, Rational,
                         std::vector<Rational>>;
  using Table = std::map<Key, RealNode*>;
  static Table& all();
  static Real shared(Key key, const auto& fill);
  void enclose(slong bits);
  void express();

  Table::iterator entry_;
  slong precision_ = 0;
  flint::Ball ball_;
  std::optional<flint::Exact> exact_;
};

}  // namespace lemmacheck::detail

#endif
