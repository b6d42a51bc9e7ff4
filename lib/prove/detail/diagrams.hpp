#pragma once

#include <map>
#include <unordered_map>

#include "lib/prove/detail/watch.hpp"

namespace lemmacheck::detail {

/// A function from a few tokens to a number. Equal functions have equal ids, and 0 is the constant
/// 0.
struct Diagram {
  char32_t id = 0;
  friend auto operator<=>(const Diagram&, const Diagram&) = default;
};

/// Reduced decision diagrams. A variable, counted from 1, is one token, and later ones are nearer
/// the root, so a fold over many arguments shares its nodes. Throws GivenUp past 640 MiB.
class Diagrams {
 public:
  /// An operation on numbers, and its results on diagrams so far.
  struct Operator {
    std::function<Rational(const Rational&, const Rational&)> on_leaves;
    bool zero_is_neutral = false;
    std::unordered_map<std::uint64_t, Diagram> results{};
  };

  Diagrams(std::size_t symbols, const Watch& watch) : symbols_(symbols), watch_(watch) { leaf(0); }

  std::size_t symbols() const { return symbols_; }
  Diagram leaf(const Rational& value);
  /// of(x) where the variable is x. Those may depend only on earlier variables.
  Diagram branch(std::size_t variable, const std::function<Diagram(Symbol)>& of);
  /// The variable's own value.
  Diagram token(std::size_t variable);
  /// The operation at every assignment. A unary one ignores y.
  Diagram apply(Operator& operation, Diagram x, Diagram y = {});

  /// The last variable that it depends on, or 0 for a constant.
  std::size_t top(Diagram x) const { return nodes_[x.id]->front(); }
  const Rational& value(Diagram constant) const { return values_[(*nodes_[constant.id])[1]]; }
  /// With a variable fixed, which is not before top(x).
  Diagram where(Diagram x, std::size_t variable, Symbol symbol) const {
    return top(x) == variable ? Diagram{(*nodes_[x.id])[symbol + 1]} : x;
  }

 private:
  using Record = std::u32string;  // the variable and its children, or 0 and the index of a value
  Diagram intern(Record record);
  void spend(std::size_t bytes);

  std::size_t symbols_;
  const Watch& watch_;
  std::size_t bytes_ = 0;
  std::unordered_map<Record, Diagram> ids_;
  std::vector<const Record*> nodes_;
  std::map<Rational, Diagram> leaves_;
  Vector values_;
};

}  // namespace lemmacheck::detail
