#pragma once

#include <vector>

#include "generators/computation.hpp"

// Changes to a computation that keep its numbering consistent. The result need not be valid.

namespace lemmacheck::gen::detail {

Computation without_unused_functions(Computation c);

/// Deletes nodes `first` to `last`. Whatever read them reads `heir`, by its new number, instead.
Computation without_nodes(const Computation& c, Node first, Node last, Node heir);

/// Higher symbols move down by one, in the input and in the tables.
Computation without_symbol(Computation c, Symbol dropped);

/// Every input becomes a constant of its value.
Computation without_inputs(const Computation& c);

/// Gives one gate a function of its own.
Computation with_gate(Computation c, Node node, const Function& function,
                      std::vector<Node> arguments);

/// Replaces the gate's function by a `detector`: a table that gives the gate's entry of `values` on
/// its arguments' entries, and on nothing else. It changes nothing if there is no such table.
Computation with_detector(Computation c, Node node, const Word& values);
/// The same for every gate.
Computation with_detectors(Computation c, const Word& values);

}  // namespace lemmacheck::gen::detail
