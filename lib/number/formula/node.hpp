#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>

#include "lib/detail/run_context.hpp"
#include "lib/number/vector.hpp"

// The formulas of the reals that are no fractions. A value is concrete if it depends on no unknown,
// and otherwise symbolic. A long sum is a long chain of nodes, so nothing may recurse along one.

namespace lemmacheck::detail {

/// An order on formulas, and not on their values, so it is quick and never undecided. It changes
/// from run to run, so no result may depend on it.
struct ByFormula {
  bool operator()(const Real& x, const Real& y) const;
  bool operator()(const RealVector& x, const RealVector& y) const;
};

/// What must be true for an operation on symbolic values to have a value.
struct SideCondition {
  Formula condition = true;
  const char* fault = "";  ///< what is wrong if it is false
};

/// Whoever made some unknowns, such as a proof. It sees every operation on them.
class Scope {
 public:
  virtual ~Scope() = default;
  /// Something was computed that has a value only under this condition.
  virtual void require(const SideCondition& side_condition) = 0;
  /// The result of an operation, which by default is its formula.
  virtual Real make(Step step, const Real& x, const Real& y, const Real& z);

  /// Whether a root or another function of an unknown has a value only if it is a fraction.
  bool is_rational = false;
  /// The run of a proof that is using these unknowns, on whichever thread.
  RunContext* owner = nullptr;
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
  RealVector items;  ///< more operands of a step that stands for many, or a function's unknowns
  std::string name;  ///< of an unknown or a root of a polynomial
  bool is_concrete = true;

  // These hold of a symbolic value, whatever the values of its unknowns are.
  bool is_fraction = false;
  bool is_whole = false;
  bool is_truth = false;  ///< it is 0 or 1

  /// Whether it depends on an argument of a callback that is being traced.
  bool has_argument = false;
  bool may_lack_value = false;  ///< for some values of those arguments
  std::weak_ptr<Scope> scope;

 private:
  class Table;
  static Table& all();
  void compute_hash();

  std::size_t hash_ = 0;
  RealNode** link_to_this_ = nullptr;  // null unless it is in the table
  RealNode* next_in_bucket_ = nullptr;
};

inline Step step_of(const Real& x) {
  return as_fraction(x) != nullptr ? Step::fraction : RealNode::of(x)->step;
}
inline bool is_function(Step step) { return Step::sqrt <= step && step <= Step::erf; }
inline bool is_statement(Step step) { return step >= Step::at_most; }
/// Whether it gives the value of a word or a scan at a position.
inline bool is_application(Step step) { return step == Step::applied || step == Step::scan; }
inline bool has_argument(const Real& x) {
  return as_fraction(x) != nullptr ? false : RealNode::of(x)->has_argument;
}
/// Whether it is a whole number by the way that it was made.
inline bool is_surely_whole(const Real& x) {
  const Rational* fraction = as_fraction(x);
  return fraction != nullptr ? fraction->denominator() == 1 : RealNode::of(x)->is_whole;
}
/// The same for being a fraction.
inline bool is_surely_a_fraction(const Real& x) {
  return as_fraction(x) != nullptr || RealNode::of(x)->is_fraction;
}
/// The same for being 0 or 1.
inline bool is_surely_a_truth(const Real& x) {
  if (as_fraction(x) == nullptr) return RealNode::of(x)->is_truth;
  return is_literally(x, 0) || is_literally(x, 1);
}
inline bool is_same_formula(const Real& x, const Real& y) {
  if (as_fraction(x) != nullptr && as_fraction(y) != nullptr)
    return *as_fraction(x) == *as_fraction(y);
  return RealNode::of(x) == RealNode::of(y);
}

/// Null if they have no unknown of a scope. Throws std::invalid_argument if they have those of two,
/// or of one that has ended.
std::shared_ptr<Scope> scope_of(const Real& x, const Real& y = {}, const Real& z = {});
/// None for a fraction, π, a root of a polynomial and an unknown.
RealVector operands_of(const Real& x);

/// The one walk over a formula. It calls `finish` on each part that `is_done` denies, operands
/// first. `for_operands(part, wait_for)` calls `wait_for` on the operands that the part needs. It
/// is asked again once those are done, so it may choose some operands by the results of others.
template <class Part>
void walk(Part whole, const auto& is_done, const auto& for_operands, const auto& finish) {
  std::vector<Part> waiting{std::move(whole)};
  const auto wait_for = [&](const Part& operand) {
    if (!is_done(operand)) waiting.push_back(operand);
  };
  while (!waiting.empty()) {
    const Part part = waiting.back();
    const std::size_t count = waiting.size();
    if (!is_done(part)) {
      for_operands(part, wait_for);
      if (waiting.size() > count) continue;
      finish(part);
    }
    waiting.pop_back();
  }
}

/// Whether it is concrete, or is a function, whose body has a variable of its own.
bool is_closed_part(const Real& x);
/// These formulas and all that they are made of, each once, with operands first. It does not look
/// into a part that `is_leaf` accepts, which it asks once for each.
RealVector parts_of(const RealVector& wholes,
                    const std::function<bool(const Real&)>& is_leaf = is_closed_part);

/// What an unknown ranges over.
enum class Sort {
  element,  ///< the numbers of an arithmetic
  whole,
  real,
};

/// An unknown of a scope, which tells it by the index. `bits` is the s of the scope's F_s, or 0.
/// The node keeps those of an element as its y, and the index as its z.
Real new_unknown(std::string name, const std::shared_ptr<Scope>& scope, Sort sort, const Real& bits,
                 std::size_t index);
std::size_t index_of(const Real& unknown);
/// A rounding error is an unknown that lies between the two items of its node.
inline bool is_a_rounding_error(const Real& x) {
  return step_of(x) == Step::unknown && !RealNode::of(x)->items.empty();
}
/// An unknown that belongs to no scope, since it only marks where a callback's argument goes.
Real new_argument(std::string name, Sort sort = Sort::real);

/// A row of the table of operations.
struct Operator {
  enum Wholeness { not_whole, always_whole, whole_if_operands_are };

  Step step;
  std::size_t operands = 0;
  std::string_view word{};  ///< in a saved formula, and before the operands of a function
  /// Its result on concrete operands. Throws std::domain_error outside its domain.
  Real (*value)(Step, const Real& x, const Real& y) = nullptr;
  /// A simpler formula for its result, if an identity gives one.
  std::optional<Real> (*simplified)(const Real& x, const Real& y, const Real& z) = nullptr;
  Wholeness wholeness = not_whole;
  std::string_view sign{};  ///< between the operands, if it is written there
  int binding = 9;          ///< how tightly: a product binds more than a sum
};
constexpr int binding_of_sum = 3;
constexpr int binding_of_product = 4;
std::span<const Operator> all_operators();
inline const Operator& operator_of(Step step) {
  return all_operators()[static_cast<std::size_t>(step)];
}

/// As `apply`, but it leaves the operation's side condition to the caller.
Real compute(Step step, const Real& x, const Real& y = {}, const Real& z = {});
/// Whether an operation with this second operand has no value for some first one.
bool is_partial(Step step, const Real& y);
SideCondition side_condition_of(Step step, const Real& x, const Real& y);
/// Tells the scope of the condition's unknowns. One on a callback's arguments is passed over, since
/// the callback's formula gives it again wherever that is applied.
void require(const SideCondition& side_condition);
/// x, which has a value only under a side condition that no operation of its formula has.
Real guarded(const Real& x, const SideCondition& side_condition);
/// An unknown of F_s is at most B. If it is to be any symbol of an alphabet, that must leave none
/// out.
void require_room_for_symbols(const Real& x, std::size_t alphabet);

class NeedsNumber : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};
/// Throws NeedsNumber, since C++ needs the value of the symbolic x.
[[noreturn]] void refuse_symbolic(const Real& x, const std::string& message = "");

/// The result of an operation on numbers of the form q·√m, if it has that form too.
std::optional<Real> in_surds(Step step, const Real& x, const Real& y);
bool is_surd(const Real& x);
/// "-3√2/4" for a number of that form, and otherwise as `text_of`.
std::string surd_text(const Real& x);

/// The fraction that a concrete real equals, if that follows from the laws of + − × ÷, of square
/// roots, and of exp, log, sin and cos. An empty result does not show that it is irrational. It
/// decides every tie between sums and products of the sines, cosines and exponentials of fractions,
/// and between sums of multiples of their logarithms, unless they are very long.
std::optional<Rational> fraction_by_identities(const Real& x);

// FLINT computes these. Without it, only fractions are concrete.

/// For operands that are concrete, and in the operation's domain.
Real irrational(Step step, const Real& x, const Real& y);
/// "≈1.41421356237".
std::string digits_of(const Real& x);
/// Of a `root_of`, from x^0 upwards.
Vector minimal_polynomial_of(const Real& root);

}  // namespace lemmacheck::detail
