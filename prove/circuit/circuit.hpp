#pragma once

#include <span>

#include "prove/circuit/diagrams.hpp"

namespace lemmacheck::detail {

/// A token that depends on the input. The inputs are wires 0 to n − 1.
using Wire = char32_t;

/// Gates that are decision diagrams. Two gates with the same function of the same wires share one
/// wire. So weights that follow a graph gate for gate end in the same wires as its outputs.
class Circuit {
 public:
  Circuit(std::size_t inputs, Diagrams& diagrams) : inputs_(inputs), diagrams_(diagrams) {}

  /// Variable v of the function is wires[v − 1].
  Wire add(Diagram function, std::span<const Wire> wires);
  /// The wires of its outputs.
  std::vector<Wire> add(const Graph& graph);

  using Pairs = std::vector<std::pair<Wire, Wire>>;
  /// An input on which some pair of `differing` differs and no pair of `equal` does, if there is
  /// one.
  std::optional<Word> find_input(const Pairs& differing, const Pairs& equal, Watch& watch);

 private:
  /// The variables that it depends on, in order.
  const std::vector<std::size_t>& support(Diagram function);
  Diagram diagram_of(const Function& function, std::size_t arity);

  std::size_t inputs_;
  Diagrams& diagrams_;
  // A gate is the id of its function, followed by the wires of its support.
  std::unordered_map<std::u32string, Wire> wires_;
  std::vector<const std::u32string*> gates_;
  std::map<Diagram, std::vector<std::size_t>> supports_;
};

}  // namespace lemmacheck::detail
