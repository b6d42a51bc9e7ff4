#include "generators/detail/graph_limits.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "generators/detail/require_range.hpp"

namespace lemmacheck::gen {
namespace detail {

std::vector<std::size_t> usable_alphabets(const GraphOptions& options) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = options.alphabet.least; size <= options.alphabet.most; ++size) {
    const auto is_defined = [&](const Function& f) {
      return !lemmacheck::detail::defect_of(f, size);
    };
    if (size > 0 && std::ranges::all_of(options.functions, is_defined)) sizes.push_back(size);
  }
  return sizes;
}

bool allows_constants(const GraphOptions& options) {
  const auto can_be_constant = [](const Function& f) {
    return lemmacheck::detail::least_arity(f) == 0;
  };
  return options.functions.empty() || std::ranges::any_of(options.functions, can_be_constant);
}

void validate(const GraphOptions& options) {
  require_range(options.alphabet, "alphabet sizes");
  require_range(options.inputs, "input counts");
  require_range(options.nodes, "graph sizes");
  require_range(options.outputs, "output counts");
  if (options.nodes.least == 0)
    throw std::invalid_argument("a generated graph has at least 1 node");
  if (options.inputs.least > options.nodes.most) {
    throw std::invalid_argument("the graphs are to have more inputs than nodes");
  }
  if (options.shapes.empty()) throw std::invalid_argument("no shape of graph is allowed");
  if (usable_alphabets(options).empty()) {
    throw std::invalid_argument(
        fmt::format("no alphabet of {} to {} symbols suits all of the given functions",
                    options.alphabet.least, options.alphabet.most));
  }
  for (const Function& function : options.functions) {
    const std::size_t arity = lemmacheck::detail::least_arity(function);
    if (arity > options.max_arity) {
      throw std::invalid_argument(fmt::format("\"{}\" has arity {}, above max_arity = {}",
                                              function.name, arity, options.max_arity));
    }
  }
  if (!allows_constants(options) && (options.inputs.most == 0 || options.max_depth == 0)) {
    throw std::invalid_argument("graphs without inputs, or of depth 0, need a function of arity 0");
  }
}

bool is_deep_enough(const GraphOptions& options, const Graph& graph) {
  if (options.min_depth == 0) return true;
  const std::vector<std::size_t> depths = node_depths(graph);
  return std::ranges::any_of(graph.outputs,
                             [&](Node o) { return depths[o - 1] >= options.min_depth; });
}

}  // namespace detail

bool admits(const GraphOptions& options, const Graph& graph) {
  const auto is_allowed = [&](const Function& f) {
    return options.functions.empty() ||
           std::ranges::find(options.functions, f) != options.functions.end();
  };
  return options.alphabet.contains(graph.alphabet) && options.inputs.contains(graph.inputs) &&
         options.nodes.contains(graph.size()) && options.outputs.contains(graph.outputs.size()) &&
         std::ranges::all_of(graph.functions, is_allowed) &&
         !lemmacheck::detail::defect_of(graph) && max_fan_in(graph) <= options.max_arity &&
         depth(graph) <= options.max_depth && detail::is_deep_enough(options, graph);
}

}  // namespace lemmacheck::gen
