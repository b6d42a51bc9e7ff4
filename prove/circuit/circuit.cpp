#include "prove/circuit/circuit.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "prove/circuit/and_graph.hpp"

namespace lemmacheck::detail {
namespace {

Symbol symbol_of(const Real& x) { return Decoded(x); }

// A symbol in binary, the lowest bit first.
using Bits = std::vector<Literal>;

// A diagram as a tree of multiplexers. A code past the last symbol stands for that symbol.
struct Multiplexers {
  AndGraph& gates;
  const Diagrams& diagrams;
  std::size_t width;
  std::map<std::size_t, const Bits*> variables{};
  std::map<Diagram, Bits> done{};

  Bits select(Diagram x, Symbol first, std::size_t bits) {
    const std::size_t variable = diagrams.top(x);
    if (bits == 0) return of(diagrams.where(x, variable, std::min(first, diagrams.symbols() - 1)));
    Bits low = select(x, first, bits - 1);
    const Bits high = select(x, first + (Symbol{1} << (bits - 1)), bits - 1);
    for (std::size_t b = 0; b < width; ++b)
      low[b] = gates.choice((*variables.at(variable))[bits - 1], high[b], low[b]);
    return low;
  }

  Bits of(Diagram x) {
    if (const auto known = done.find(x); known != done.end()) return known->second;
    if (diagrams.top(x) > 0) return done[x] = select(x, 0, width);
    Bits bits;
    for (std::size_t b = 0; b < width; ++b) bits.push_back(symbol_of(diagrams.value(x)) >> b & 1U);
    return bits;
  }
};

}  // namespace

const std::vector<std::size_t>& Circuit::support(Diagram function) {
  if (const auto known = supports_.find(function); known != supports_.end()) return known->second;
  std::set<std::size_t> variables;
  std::set<Diagram> seen{function};
  for (std::vector<Diagram> open{function}; !open.empty();) {
    const Diagram x = open.back();
    open.pop_back();
    if (diagrams_.top(x) == 0) continue;
    variables.insert(diagrams_.top(x));
    for (Symbol symbol = 0; symbol < diagrams_.symbols(); ++symbol) {
      const Diagram child = diagrams_.where(x, diagrams_.top(x), symbol);
      if (seen.insert(child).second) open.push_back(child);
    }
  }
  return supports_[function] = {variables.begin(), variables.end()};
}

Wire Circuit::add(Diagram function, std::span<const Wire> wires) {
  std::u32string gate{function.id};
  for (const std::size_t variable : support(function)) gate += wires[variable - 1];
  if (gate.size() == 2 && function == diagrams_.token(diagrams_.top(function))) return gate[1];
  const auto [entry, is_new] = wires_.try_emplace(gate, static_cast<Wire>(inputs_ + gates_.size()));
  if (is_new) gates_.push_back(&entry->first);
  return entry->second;
}

// Its arguments are variables 2 and up, as a position's targets are. Every value comes from
// `evaluate`.
Diagram Circuit::diagram_of(const Function& function, std::size_t arity) {
  const std::size_t symbols = diagrams_.symbols();
  const auto value = [&](const Word& x) { return Real(evaluate(function, x, symbols)); };
  Word x(arity);
  if (fixed_arity(function)) {
    const std::function<Diagram(std::size_t)> table = [&](std::size_t open) {
      if (open == 0) return diagrams_.leaf(value(x));
      return diagrams_.branch(open + 1, [&](Symbol symbol) {
        x[open - 1] = symbol;
        return table(open - 1);
      });
    };
    return table(arity);
  }
  // Each of the others is a fold of itself, or depends only on how many arguments are not 0.
  const auto* family = std::get_if<Family>(&function.rule);
  const bool is_fold = family != nullptr && (*family == Family::sum || *family == Family::product ||
                                             *family == Family::s3_product);
  Diagrams::Operator step{[&](const Real& so_far, const Real& next) {
    return is_fold ? value({symbol_of(so_far), symbol_of(next)}) : so_far + next.sign();
  }};
  Diagram fold = diagrams_.leaf(is_fold ? value({}) : 0);
  for (std::size_t i = 0; i < arity; ++i)
    fold = diagrams_.apply(step, fold, diagrams_.token(i + 2));
  Diagrams::Operator of_count{[&](const Real& count, const Real&) {
    for (std::size_t i = 0; i < arity; ++i) x[i] = i < count ? 1 : 0;
    return value(x);
  }};
  return is_fold ? fold : diagrams_.apply(of_count, fold);
}

std::vector<Wire> Circuit::add(const Graph& graph) {
  std::vector<Wire> nodes;
  for (Wire input = 0; input < graph.inputs; ++input) nodes.push_back(input);
  std::map<std::pair<std::size_t, std::size_t>, Diagram> functions;
  std::vector<Wire> wires;
  for (const auto& [function, arguments] : graph.gates) {
    const auto [entry, is_new] = functions.try_emplace({function, arguments.size()});
    if (is_new) entry->second = diagram_of(graph.functions[function], arguments.size());
    wires.assign(1, 0);
    for (const Node node : arguments) wires.push_back(nodes[node - 1]);
    nodes.push_back(add(entry->second, wires));
  }
  wires.clear();
  for (const Node node : graph.outputs) wires.push_back(nodes[node - 1]);
  return wires;
}

std::optional<Word> Circuit::find_input(const Pairs& differing, const Pairs& equal, Watch& watch) {
  // A wire may carry a flag, so it needs a bit even if there is only one symbol.
  const auto width = static_cast<std::size_t>(std::bit_width((diagrams_.symbols() - 1) | 1U));
  AndGraph gates(inputs_ * width);
  std::vector<Bits> bits;
  bits.reserve(inputs_ + gates_.size());
  for (std::size_t i = 0; i < inputs_; ++i) {
    Bits code;
    for (std::size_t b = 0; b < width; ++b) code.push_back(AndGraph::input(i * width + b));
    bits.push_back(Multiplexers{gates, diagrams_, width, {{1, &code}}}.of(diagrams_.token(1)));
  }
  for (const std::u32string* gate : gates_) {
    watch.reach("writing the circuits in binary", bits.size(), bits.capacity());
    Multiplexers tree{gates, diagrams_, width};
    for (std::size_t i = 1; const std::size_t variable : support({gate->front()}))
      tree.variables[variable] = &bits[(*gate)[i++]];
    bits.push_back(tree.of({gate->front()}));
  }
  const auto all_agree = [&](const Pairs& pairs) {
    Literal all = AndGraph::truth;
    for (const auto& [u, v] : pairs) {
      for (std::size_t b = 0; b < width; ++b)
        all = gates.both(all, gates.choice(bits[u][b], bits[v][b], bits[v][b] ^ 1U));
    }
    return all;
  };
  const Literal differs = all_agree(differing) ^ 1U;
  const auto found = satisfy(gates, gates.both(differs, all_agree(equal)), watch);
  if (!found) return {};
  Word input(inputs_);
  for (std::size_t i = 0; i < found->size(); ++i)
    input[i / width] |= Symbol{(*found)[i]} << (i % width);
  for (Symbol& symbol : input) symbol = std::min(symbol, diagrams_.symbols() - 1);
  return input;
}

}  // namespace lemmacheck::detail
