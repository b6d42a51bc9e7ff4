#pragma once

#include <bit>

#include <lemmacheck.hpp>

// Li, Liu, Zhou and Ma, Appendix E.1: two layers of one head each that evaluate one gate of a
// circuit per step, at constant precision. Position i computes gate i + 1.

namespace li_et_al {

using namespace lemmacheck;

inline const Function not_gate = function_of(Family::logical_not);
inline const Function and_gate{"and", Table{2, {0, 0, 0, 1}}};

/// The positions that stand in for missing arguments. The paper has 0 for both.
struct Padding {
  Position of_not = 1;
  Position of_input = 1;
};

/// a(i), b(i) and c(i), which is 0 for NOT and 1 for AND.
struct Wires {
  Position a;
  Position b;
  int c;
};

inline Wires wires_of(const Graph& circuit, Node i, const Padding& padding) {
  if (circuit.is_input(i)) return {padding.of_input, padding.of_input, 0};
  const std::vector<Node>& arguments = circuit.gate(i).arguments;
  if (arguments.size() == 1) return {arguments[0], padding.of_not, 0};
  return {arguments[0], arguments[1], 1};
}

/// k = ⌈log2(n + T)⌉.
inline int code_length(const Graph& circuit) {
  return static_cast<int>(std::bit_width(circuit.size() - 1));
}

/// The 3k + 6 coordinates of (6).
struct Stream {
  std::size_t k;
  Layout layout;
  Block bit = layout.add("x", 1);
  Block first = layout.add("x_a", 1);
  Block second = layout.add("x_b", 1);
  Block result = layout.add("result", 1);
  Block kind = layout.add("c", 1);
  Block position = layout.add("position", k);
  Block a = layout.add("a", k);
  Block b = layout.add("b", k);
  Block one = layout.add("one", 1);
};

/// F(a, b, c) = ReLU(1 − a − c) + ReLU(a + b + c − 2), added to the result.
inline FeedForward gate_layer(const Stream& h) {
  const Form f = relu(1 - h.first - h.kind) + relu(h.first + h.second + h.kind - 2);
  return network(h.layout, {{h.result, f}});
}

/// (6), with `padding` in place of its zeros. A head has 2k coordinates, where the paper pads it
/// with zeros to the width. Its key is scaled by 2^(s+1), which F_s rounds to the B_s of Lemma E.3.
inline Transformer compile(const Graph& circuit, int s, const Padding& padding = {}) {
  const Stream h{static_cast<std::size_t>(code_length(circuit))};
  const std::size_t width = h.layout.width();
  Transformer model{.layout = h.layout,
                    .word_embedding = Matrix(2, width),
                    .positional = PositionalTable(circuit.size() - 1, h.kind.through(h.one)),
                    .output = Matrix(2, width)};
  model.word_embedding.add(1, h.bit[0], 1);
  model.output.add(1, h.result[0], 1);  // the logits are (0, result), and a tie decodes as 0
  for (Position i = 1; i < circuit.size(); ++i) {  // (6)
    const Wires next = wires_of(circuit, i + 1, padding);
    model.positional.set(i, h.kind[0], next.c);
    write_code(model.positional, i, h.position, i);
    write_code(model.positional, i, h.a, next.a);
    write_code(model.positional, i, h.b, next.b);
    model.positional.set(i, h.one[0], 1);
  }
  const auto fetch = [&](const Block& wanted, const Block& target) {
    return retrieval_head(h.layout, {wanted, h.position, h.one, h.bit, target}, s);
  };
  model.layers = {{{fetch(h.a, h.first)}, FeedForward::empty(width)},
                  {{fetch(h.b, h.second)}, gate_layer(h)}};
  return model;
}

}  // namespace li_et_al
