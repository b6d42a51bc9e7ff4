#include "generators/notation.hpp"

#include <algorithm>
#include <ostream>
#include <string>

#include <fmt/ranges.h>

namespace lemmacheck {
namespace {

std::string alphabet_text(std::size_t size) {
  if (size > 3) return fmt::format("Σ = {{0, …, {}}}", size - 1);
  if (size == 3) return "Σ = {0, 1, 2}";
  return size == 2 ? "Σ = {0, 1}" : "Σ = {0}";
}

std::string nodes_text(const std::vector<Node>& nodes) {
  return nodes.empty() ? "" : fmt::format("v{}", fmt::join(nodes, ", v"));
}

std::string rule_text(const Function& function) {
  if (const auto* table = std::get_if<Table>(&function.rule)) {
    return fmt::format("table ({})", fmt::join(table->values, ", "));
  }
  if (const auto* threshold = std::get_if<Threshold>(&function.rule)) {
    return fmt::format("at_least_{}", threshold->count);
  }
  return std::string(detail::name_of(std::get<Family>(function.rule)));
}

// Two functions may share a name, so the later one gets its index too.
std::string name_in(const Graph& graph, std::size_t j) {
  const std::string& name = graph.functions[j].name;
  const auto first = std::ranges::find(graph.functions, name, &Function::name);
  return &*first == &graph.functions[j] ? name : fmt::format("{}#{}", name, j + 1);
}

std::ostream& write_graph(std::ostream& out, const Graph& graph, const std::string& inputs) {
  out << alphabet_text(graph.alphabet) << ", " << inputs;
  for (Node node = graph.inputs + 1; node <= graph.size(); ++node) {
    const Gate& gate = graph.gate(node);
    out << fmt::format("\nv{} = {}({})", node, name_in(graph, gate.function),
                       nodes_text(gate.arguments));
  }
  for (std::size_t j = 0; j < graph.functions.size(); ++j) {
    const std::string rule = rule_text(graph.functions[j]);
    if (rule != graph.functions[j].name) out << '\n' << name_in(graph, j) << " = " << rule;
  }
  return out << "\noutputs (" << nodes_text(graph.outputs) << ')';
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Operation& f) {
  return out << fmt::format("{} on Σ^{}, {}", rule_text(f.function), f.arity,
                            alphabet_text(f.alphabet));
}

std::ostream& operator<<(std::ostream& out, const Graph& graph) {
  return write_graph(out, graph, fmt::format("n = {}", graph.inputs));
}

std::ostream& operator<<(std::ostream& out, const Computation& computation) {
  return write_graph(out, computation.graph,
                     fmt::format("n = {}, x = ({})", computation.graph.inputs,
                                 fmt::join(computation.input, ", ")));
}

std::ostream& operator<<(std::ostream& out, const Distortion& distortion) {
  if (distortion == Distortion{}) return out;
  out << "FF_f(u) is in " << to_string(distortion.right) << " at f(x), and in "
      << to_string(distortion.wrong) << " elsewhere";
  if (distortion.penalty != 1) out << "; a wrong argument weighs " << distortion.penalty;
  if (distortion.ballast != 0) out << "; terms of ±" << distortion.ballast << " cancel";
  if (distortion.junk != 0)
    out << "; where u is not one-hot, units of weight " << distortion.junk << " fire";
  return out;
}

}  // namespace lemmacheck
