#pragma once

#include <functional>
#include <memory>
#include <set>
#include <unordered_set>

#include "lib/number/vector.hpp"

// The formulas of the reals that are no fractions. A long sum is a long chain of nodes, so nothing
// may recurse along one.

namespace lemmacheck::detail {

/// An order on formulas, and not on their values, so it is quick and never undecided. It changes
/// from run to run, so no result may depend on it.
struct ByFormula {
  bool operator()(const Real& x, const Real& y) const;
  bool operator()(const RealVector& x, const RealVector& y) const;
};

/// Whoever made some unknowns, such as a solver. It sees every operation on them.
class Scope {
 public:
  virtual ~Scope() = default;
  /// Something was computed that has a value only under this condition.
  virtual void require(const Formula& condition, const char* lack) = 0;
  /// The result of an operation, which by default is its formula.
  virtual Real make(Step step, const Real& x, const Real& y, const Real& z);

  /// Whether a root or another function of an unknown has a value only if it is a fraction.
  bool is_rational = false;
};

/// One operation of a formula. Equal formulas share one node, so x − x is 0 however x was made.
struct RealNode : Counted {
  /// Null for a fraction.
  static RealNode* of(const Real& x) { return static_cast<RealNode*>(x.node()); }
  /// The real whose formula this is.
  static Real held(RealNode* node) { return Real(node); }
  /// The real with this formula: an earlier one if there is one.
  static Real shared(std::unique_ptr<RealNode> node);
  ~RealNode() override;
  /// The operands that a reader of the formula sees.
  virtual RealVector operands();

  Step step{};
  Real x, y, z;      ///< an operand that the step does not use is 0
  RealVector items;  ///< more operands, of a step that stands for many
  std::string name;  ///< of an unknown or a root of a polynomial
  bool is_known = true;

  // These are about the unknowns in it.
  bool is_fraction = false;     ///< whatever their values are
  bool is_whole = false;        ///< whatever their values are
  bool has_argument = false;    ///< one is the argument of a map that is being traced
  bool may_lack_value = false;  ///< for some values of those arguments
  std::weak_ptr<Scope> scope;

 private:
  struct Hash {
    // Without noexcept the table keeps each hash, and need not visit the nodes as it grows.
    std::size_t operator()(const RealNode* node) const { return node->hash_; }
  };
  struct IsSame {
    bool operator()(const RealNode* a, const RealNode* b) const;
  };
  using Table = std::unordered_set<RealNode*, Hash, IsSame>;
  static Table& all();
  void compute_hash();

  std::size_t hash_ = 0;
  bool is_in_table_ = false;
};

inline Step step_of(const Real& x) {
  return x.fraction() != nullptr ? Step::fraction : RealNode::of(x)->step;
}
inline bool is_function(Step step) { return Step::sqrt <= step && step <= Step::erf; }
inline bool is_statement(Step step) { return step >= Step::at_most; }
inline bool has_argument(const Real& x) {
  return x.fraction() == nullptr && RealNode::of(x)->has_argument;
}
/// Whether it is a whole number by the way that it was made.
inline bool is_surely_whole(const Real& x) {
  return x.fraction() != nullptr ? x.fraction()->denominator() == 1 : RealNode::of(x)->is_whole;
}
/// Null if they have no unknown of a scope. Throws std::invalid_argument if they have those of two,
/// or of one that has ended.
std::shared_ptr<Scope> scope_of(const Real& x, const Real& y = {}, const Real& z = {});
/// None for a fraction, π, a root of a polynomial and an unknown.
RealVector operands_of(const Real& x);
inline bool is_same_formula(const Real& x, const Real& y) {
  if (x.fraction() != nullptr && y.fraction() != nullptr) return *x.fraction() == *y.fraction();
  return RealNode::of(x) == RealNode::of(y);
}

/// These formulas and all that they are made of, each once, with operands first. It does not look
/// into a part that `is_leaf` accepts.
RealVector parts_of(const RealVector& wholes,
                    const std::function<bool(const Real&)>& is_leaf = &Real::is_known);

/// An unknown that is an element of F_s at s = `bits`, or else of the rationals or the reals. The
/// index is for its scope to tell it by. They are kept as the node's y and z.
Real new_unknown(std::string name, const std::shared_ptr<Scope>& scope, const Real& bits,
                 std::size_t index);
std::size_t index_of(const Real& unknown);
/// An unknown that belongs to no scope, since it only marks where a map's argument goes.
Real new_argument(std::string name);

/// While one exists, a function is being called on such arguments, and what it makes must depend on
/// nothing that stands for one call alone.
struct Tracing {
  Tracing() { ++depth; }
  Tracing(const Tracing&) = delete;
  ~Tracing() { --depth; }
  static inline thread_local int depth = 0;
  /// Counts the operations that may have no value at some argument, whether they are used or not.
  static inline thread_local std::size_t partial_operations = 0;
};

/// What must be true for an operation on unknowns to have a value.
struct Need {
  Formula condition = true;
  const char* lack = "";  ///< what is wrong if it is false
};
Need need_of(Step step, const Real& x, const Real& y);
/// Tells the scope of the condition's unknowns.
void require(const Need& need);
/// As `apply`, but it leaves the operation's need to the caller.
Real compute(Step step, const Real& x, const Real& y = {}, const Real& z = {});

/// How often this thread was refused a number or a truth that depends on an unknown. Code that
/// catches such a refusal goes on in a way that no real case would, so a proof must have none.
inline thread_local std::size_t guesses_refused = 0;

class NeedsNumber : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};
/// Throws NeedsNumber, since x has an unknown where a number is needed.
[[noreturn]] void refuse_unknown(const Real& x);

/// The result of an operation on numbers of the form q·√m, if it has that form too.
std::optional<Real> in_surds(Step step, const Real& x, const Real& y);
bool is_surd(const Real& x);
/// "-3√2/4" for a number of that form, and otherwise as `to_string`.
std::string surd_text(const Real& x);

// FLINT computes these. Without it, no formula is known.

/// For operands that are known, and in the operation's domain.
Real irrational(Step step, const Real& x, const Real& y);
/// "≈1.41421356237".
std::string digits_of(const Real& x);
/// Of a `root_of`, from x^0 upwards.
Vector minimal_polynomial_of(const Real& root);

}  // namespace lemmacheck::detail
