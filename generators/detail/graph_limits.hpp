#pragma once

#include "generators/graph_options.hpp"

namespace lemmacheck::gen::detail {

/// The sizes in `options.alphabet` on which all of `options.functions` are defined.
std::vector<std::size_t> usable_alphabets(const GraphOptions& options);

/// Whether some function that the options allow can take no arguments.
bool allows_constants(const GraphOptions& options);

/// Throws std::invalid_argument, with the cause, if the options cannot be met.
void validate(const GraphOptions& options);

/// Whether some output is at least `min_depth` deep.
bool is_deep_enough(const GraphOptions& options, const Graph& graph);

}  // namespace lemmacheck::gen::detail
