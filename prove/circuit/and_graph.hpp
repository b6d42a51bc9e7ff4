#pragma once

#include <array>
#include <unordered_map>

#include "prove/circuit/watch.hpp"
#include "prove/smt/sat.hpp"

namespace lemmacheck::detail {

/// A Boolean circuit of ANDs and negations. Variable 0 is false, and the inputs follow it.
class AndGraph {
 public:
  static constexpr Literal truth = 1;
  static Literal input(std::size_t i) { return static_cast<Literal>(2 * (i + 1)); }

  explicit AndGraph(std::size_t inputs) : inputs_(inputs), operands_(inputs + 1) {}

  /// Both throw GivenUp past 2^22 gates.
  Literal both(Literal p, Literal q);
  Literal choice(Literal condition, Literal then, Literal otherwise);

  std::size_t inputs() const { return inputs_; }
  std::size_t variables() const { return operands_.size(); }
  const std::array<Literal, 2>& operands(std::size_t variable) const { return operands_[variable]; }

 private:
  std::size_t inputs_;
  std::vector<std::array<Literal, 2>> operands_;
  std::unordered_map<std::uint64_t, Literal> known_;
};

/// Inputs that make the goal true, if there are any. Throws GivenUp if it cannot tell.
std::optional<std::vector<bool>> satisfy(const AndGraph& gates, Literal goal, Watch& watch);

}  // namespace lemmacheck::detail
