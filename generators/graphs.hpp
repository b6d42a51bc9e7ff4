#pragma once

#include <cstddef>
#include <vector>

#include <rapidcheck/Gen.h>

#include "generators/computation.hpp"
#include "generators/graph_options.hpp"

namespace lemmacheck::gen {

/// A random DAG with an input. It may have repeated arguments, constants, unused nodes and
/// functions, one function at several arities, and outputs that are inputs or feed gates. Half of
/// the sizes lie next to a power of two.
///
/// Shrinks by deleting nodes and rewiring their readers, lowering arities, dropping symbols,
/// simplifying functions, and last by trying the very smallest graphs.
rc::Gen<Computation> computation(const GraphOptions& options = {});

/// The graph alone.
rc::Gen<Graph> graph(const GraphOptions& options = {});

/// For enumeration: every graph with these counts whose gates are drawn from `operations`, with
/// its last node as its output. Smaller graphs come first.
std::vector<Graph> every_graph(const std::vector<Operation>& operations, Range inputs, Range gates);

}  // namespace lemmacheck::gen
