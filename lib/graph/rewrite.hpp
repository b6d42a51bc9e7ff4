#pragma once

#include "lib/graph/graph.hpp"

// Rewrites that bring a valid graph into the form that a construction assumes.
// Each keeps the values of the outputs.

namespace lemmacheck {

/// Gives a graph without inputs a dummy one, which nothing reads: a prompt cannot be empty.
Graph with_an_input(Graph graph);

/// Appends identity gates, as few as will do, so that the outputs are the last gates in order.
Graph with_outputs_last(Graph graph);

/// Lists each function once for each arity at which it is used, in order of first use.
/// A function that no gate uses is dropped.
Graph with_one_arity_per_function(Graph graph);

}  // namespace lemmacheck
