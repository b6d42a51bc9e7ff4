#include "generators/classes.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>

namespace lemmacheck {
namespace {

std::string family_of(const Function& function) {
  if (const auto* family = std::get_if<Family>(&function.rule))
    return std::string(detail::name_of(*family));
  return std::holds_alternative<Table>(function.rule) ? "table" : "threshold";
}

// A graph may have several shapes.
void add_shapes(Classes& classes, const Graph& graph, const std::vector<std::size_t>& readers) {
  const std::vector<std::size_t> depths = node_depths(graph);
  std::size_t gates = 0;  // other than constants
  std::size_t edges = 0;
  std::size_t short_edges = 0;
  bool is_tree = true;
  for (Node node = graph.inputs + 1; node <= graph.size(); ++node) {
    gates += depths[node - 1] > 0 ? 1U : 0U;
    is_tree = is_tree && readers[node] <= 1;
    for (const Node argument : graph.gate(node).arguments) {
      ++edges;
      short_edges += depths[argument - 1] + 1 == depths[node - 1] ? 1U : 0U;
    }
  }
  if (gates < 3) return classes.put("shape", "under 3 gates");
  const std::size_t before = classes.found.size();
  if (depth(graph) == gates) classes.put("shape", "chain");
  if (is_tree) classes.put("shape", "tree");
  if (short_edges == edges) classes.put("shape", "layered");
  if (edges >= 3 * gates) classes.put("shape", "dense");
  if (classes.found.size() == before) classes.put("shape", "unstructured");
}

}  // namespace

void Classes::put(const std::string& topic, const std::string& kind) {
  found.insert(fmt::format("{}{}{}: {}", name, topic.empty() ? "" : " ", topic, kind));
}

void Classes::count(const std::string& topic, std::uint64_t count) {
  if (count <= 2) return put(topic, std::to_string(count));
  if (count > 1024) return put(topic, "1025 or more");
  put(topic, fmt::format("{}-{}", std::bit_ceil(count) / 2 + 1, std::bit_ceil(count)));
}

void Classes::has(bool condition, const std::string& feature) {
  if (condition) put("has", feature);
}

void classify(Classes& classes, std::size_t n) { classes.count("", n); }
void classify(Classes& classes, int n) {
  if (n < 0) {
    classes.put("", "negative");
  } else {
    classes.count("", static_cast<std::size_t>(n));
  }
}
void classify(Classes& classes, const Rational& x) {
  classes.put("", x < 0 ? "negative" : x == 0 ? "0" : x <= 1 ? "up to 1" : "above 1");
}
void classify(Classes& classes, const Word& word) { classes.count("length", word.size()); }
void classify(Classes& classes, const Vector& x) { classes.count("length", x.size()); }
void classify(Classes& classes, const FeedForward& network) {
  classes.count("units", network.units());
}

void classify(Classes& classes, const NumberSystem& numbers) {
  if (numbers.is_fixed()) classes.count("s", static_cast<std::size_t>(numbers.precision()));
  if (numbers.is_float()) classes.put("", numbers.name());
}

void classify(Classes& classes, const Operation& f) {
  classes.put("alphabet", std::to_string(f.alphabet));
  classes.count("arity", f.arity);
  classes.put("family", family_of(f.function));
}

void classify(Classes& classes, const std::vector<Operation>& functions) {
  classes.count("count", functions.size());
  for (const Operation& f : functions) classify(classes, f);
}

// The error is the least δ with which (12) holds.
void classify(Classes& classes, const Distortion& d) {
  if (d.right.empty() || d.wrong.empty()) return;
  const Rational error = std::max(1 - std::ranges::min(d.right), std::ranges::max(d.wrong));
  classes.put("error", error <= 0                ? "0"
                       : error == Rational(1, 3) ? "exactly 1/3"
                       : error > Rational(1, 3)  ? "over 1/3"
                       : error >= Rational(1, 4) ? "1/4 to 1/3"
                                                 : "0 to 1/4");
  classes.has(std::ranges::max(d.right) > 1000, "a huge value");
  classes.has(std::ranges::min(d.wrong) < 0, "a negative value");
  classes.has(d.ballast != 0, "ballast");
  classes.has(d.junk != 0, "junk");
}

void classify(Classes& classes, const Transformer& model) {
  classes.count("layers", model.layers.size());
  classes.count("positions", model.positional.positions());
  for (const Layer& layer : model.layers) classes.count("heads", layer.heads.size());
}

void classify(Classes& classes, const Computation& computation) {
  classify(classes, computation.graph);
}

void classify(Classes& classes, const Graph& graph) {
  if (detail::defect_of(graph)) return classes.put("", "not valid");
  classes.count("nodes", graph.size());
  classes.count("inputs", graph.inputs);
  classes.count("depth", depth(graph));
  classes.count("fan-in", max_fan_in(graph));
  classes.put("alphabet", std::to_string(graph.alphabet));
  std::vector<std::size_t> readers(graph.size() + 1);
  std::map<std::size_t, std::set<std::size_t>> arities;
  for (const Gate& gate : graph.gates) {
    const std::set<Node> distinct(gate.arguments.begin(), gate.arguments.end());
    for (const Node node : distinct) ++readers[node];
    arities[gate.function].insert(gate.arguments.size());
    classes.put("family", family_of(graph.functions[gate.function]));
    classes.has(distinct.empty(), "a constant");
    classes.has(distinct.size() < gate.arguments.size(), "a repeated argument");
    classes.has(arities[gate.function].size() > 1, "a function at two arities");
  }
  add_shapes(classes, graph, readers);
  for (const Node node : graph.outputs) {
    classes.has(graph.is_input(node), "an input as output");
    classes.has(!graph.is_input(node) && readers[node] > 0, "an output that feeds a gate");
  }
  for (const Node node : graph.outputs) ++readers[node];
  // Entry 0 stands for no node, so it never has a reader.
  classes.has(std::ranges::count(readers, 0) > 1, "an unused node");
  classes.has(graph.size() >= 4 && std::has_single_bit(graph.size()), "2^k nodes");
  classes.has(graph.size() >= 5 && std::has_single_bit(graph.size() - 1), "2^k + 1 nodes");
}

}  // namespace lemmacheck
