#pragma once

#include <map>
#include <unordered_map>

#include "lib/number/formula/node.hpp"
#include "prove/circuit/watch.hpp"

namespace lemmacheck::detail {

/// A function from a few tokens to a number. Equal functions have equal ids, and the id 0 is the
/// constant 0.
struct Diagram {
  char32_t id = 0;
  friend auto operator<=>(const Diagram&, const Diagram&) = default;
};

/// A store of reduced decision diagrams. A diagram is a leaf with a number, or else it tests one
/// variable and has a child for each symbol.
///
/// A variable is one token, and they count from 1. Later variables are tested nearer the root. So a
/// fold from the left, such as a sum of many arguments, puts each new test above the diagram so far
/// and can share its nodes. Throws PastSizeLimit once the store passes `most_mebibytes`.
class Diagrams {
 public:
  /// An operation on numbers, and the results that it has given on diagrams so far.
  struct Operator {
    std::function<Real(const Real&, const Real&)> on_leaves;
    /// Whether the result is the other operand if one is 0, as in a sum.
    bool zero_is_neutral = false;
    /// Whether the result is 0 if either operand is, as in a product.
    bool zero_absorbs = false;
    std::unordered_map<std::uint64_t, Diagram> results{};
  };

  Diagrams(std::size_t symbols, NumberSystem numbers, const Watch& watch,
           std::size_t most_mebibytes)
      : symbols_(symbols),
        numbers_(std::move(numbers)),
        watch_(watch),
        most_mebibytes_(most_mebibytes) {
    leaf(0);
  }

  std::size_t symbols() const { return symbols_; }

  Diagram leaf(const Real& value);
  /// The diagram that is child(x) where the variable is x. The children may depend only on earlier
  /// variables.
  Diagram branch(std::size_t variable, const std::function<Diagram(Symbol)>& child);
  /// The variable's own value.
  Diagram token(std::size_t variable);
  /// The operation at every assignment of the variables. One with a single operand ignores y.
  Diagram apply(Operator& operation, Diagram x, Diagram y = {});

  /// Whether each of its values is an element of the arithmetic, so that rounding changes nothing.
  bool is_rounded(Diagram x) const { return is_rounded_[x.id]; }
  /// The variable that is tested at the root, or 0 for a leaf.
  std::size_t top(Diagram x) const { return nodes_[x.id]->front(); }
  const Real& value(Diagram leaf) const { return values_[(*nodes_[leaf.id])[1]]; }
  /// What x becomes once the variable is this symbol. The variable must not come before top(x).
  Diagram where(Diagram x, std::size_t variable, Symbol symbol) const {
    return top(x) == variable ? Diagram{(*nodes_[x.id])[symbol + 1]} : x;
  }

 private:
  // A node is its variable and the ids of its children. A leaf is 0 and the index of its value. It
  // is a string only because the standard library can hash those.
  using Record = std::u32string;

  Diagram intern(Record record, bool is_rounded);
  void spend(std::size_t bytes);

  std::size_t symbols_;
  NumberSystem numbers_;
  const Watch& watch_;
  std::size_t most_mebibytes_;
  std::size_t bytes_ = 0;
  std::unordered_map<Record, Diagram> ids_;
  std::vector<const Record*> nodes_;
  std::vector<bool> is_rounded_;  // for each node
  std::map<Real, Diagram, ByFormula> leaves_;
  RealVector values_;
};

}  // namespace lemmacheck::detail
