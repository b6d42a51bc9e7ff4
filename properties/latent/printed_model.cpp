#include "properties/latent/printed_model.hpp"

namespace lemmacheck::paper {

PrintedModel::PrintedModel(const Computation& computation, const NumberSystem& numbers,
                           const Distortion& distortion)
    : graph(computation.graph), approximator(distorted(distortion, numbers)) {
  RC_PRE(is_within(distortion, {1, 3}));
  Word input = computation.input;
  input.resize(std::max({input.size(), graph.outputs.size(), std::size_t{1}}));
  const auto shift = [&](Node& node) {
    node += graph.is_input(node) ? 0 : input.size() - graph.inputs;
  };
  for (Gate& gate : graph.gates) std::ranges::for_each(gate.arguments, shift);
  std::ranges::for_each(graph.outputs, shift);
  graph.inputs = input.size();
  values = node_values(graph, input);
  depths = node_depths(graph);

  own = layout.add("position", graph.inputs);
  select = layout.add("select", graph.size());
  for (Node node = 1; node <= graph.size(); ++node) {
    layout.add("value[" + std::to_string(node) + "]", graph.alphabet);
    layout.add("flag[" + std::to_string(node) + "]", 1);
  }
  slots = {select.end(), graph.size() * (graph.alphabet + 1)};
  output = layout.add("output", graph.alphabet);
}

Vector PrintedModel::h(std::size_t k) const {
  std::vector<Vector> parts;
  for (Node node = 1; node <= graph.size(); ++node)
    parts.insert(parts.end(), {gated(node, k == 0 ? 0 : k - 1), {t(node, k)}});
  return concatenate(parts);
}

Vector PrintedModel::state(Position i, Node o, const Vector& middle, const Vector& last) const {
  return concatenate({one_hot(i - 1, own.size),
                      o == 0 ? zeros(select.size) : one_hot(o - 1, select.size), middle,
                      last.empty() ? zeros(output.size) : last});
}

Vector PrintedModel::embedded(Position i, bool is_masked) const {
  std::vector<Vector> parts;
  for (Node j = 1; j <= graph.inputs; ++j) {
    parts.insert(
        parts.end(),
        {Rational(is_masked && j != i ? 0 : 1) * one_hot(values[i - 1], graph.alphabet), {0}});
  }
  parts.push_back(slice(h(0), {input_slots().size, slots.size - input_slots().size}));
  return concatenate(parts);
}

Node PrintedModel::output_at(Position i) const {
  const std::size_t idle = graph.inputs - graph.outputs.size();
  return i > idle ? graph.outputs[i - idle - 1] : 0;
}

FeedForward PrintedModel::mask() const { return selector(layout, input_slots(), own, largest(2)); }

Head PrintedModel::gather() const {
  const Block inputs = input_slots();
  const std::size_t n = graph.inputs;
  Head head{zero(n * graph.alphabet, layout.width()),
            {},
            zero(inputs.size, layout.width()),
            zero(layout.width(), inputs.size)};
  head.query.add(0, own.begin, Matrix::ones(n * graph.alphabet, n));
  head.key = head.query;
  for (Node node = 1; node <= n; ++node) {
    head.value.add(value(node).begin - inputs.begin, value(node).begin,
                   Rational(n) * identity(graph.alphabet));
    head.value.add(flag(node) - inputs.begin, own[node - 1], n);
  }
  head.output.add(inputs.begin, 0, identity(inputs.size));
  return head;
}

std::vector<FeedForward> PrintedModel::update(FlagRule rule) const {
  FeedForward first = FeedForward::empty(layout.width());
  FeedForward second = first;
  for (Node node = 1; node <= graph.size(); ++node) {
    if (is_source(node)) continue;
    const std::vector<Node>& arguments = graph.gate(node).arguments;
    const FeedForward f = approximator(
        {graph.functions[graph.gate(node).function], arguments.size(), graph.alphabet});
    FeedForward wired{zero(f.units(), layout.width()), f.bias, zero(layout.width(), f.units())};
    for (std::size_t unit = 0; unit < f.units(); ++unit) {
      for (const auto& [column, weight] : f.w1.row(unit)) {
        wired.w1.add(unit, value(arguments[column / graph.alphabet])[column % graph.alphabet],
                     weight);
      }
    }
    wired.w2.add(value(node).begin, 0, f.w2);
    first += wired + clear(layout, value(node));

    second += gate_in_place(layout, value(node), flag(node)) + clear(layout, {flag(node), 1});
    Terms flags;
    for (const Node argument : arguments) flags.push_back({flag(argument), 1});
    if (rule == FlagRule::conjunction)
      second.add_unit(flags, 1 - Rational(flags.size()), {{flag(node), 1}});
    if (rule == FlagRule::mean) second.add_unit(flags, 0, {{flag(node), {1, flags.size()}}});
  }
  return {first, second};
}

FeedForward PrintedModel::select_by_masking() const {
  return selector(layout, slots, select, largest(2));
}

FeedForward PrintedModel::select_by_copying() const {
  FeedForward layer = FeedForward::empty(layout.width());
  for (Node node = 1; node <= graph.size(); ++node) {
    for (Symbol x = 0; x < graph.alphabet; ++x)
      layer.add_unit({{select[node - 1], 1}, {value(node)[x], 1}}, -1, {{output[x], 1}});
  }
  return layer;
}

Transformer PrintedModel::with_layers(const std::vector<Layer>& layers,
                                      const std::function<Vector(Position)>& states) const {
  const Block all{0, layout.width()};
  Transformer model{layout, zero(1, all.size), {graph.inputs, all}, layers, zero(1, all.size)};
  for (Position i = 1; i <= graph.inputs; ++i) model.positional.set(i, all, states(i));
  return model;
}

Vector apply_layers(const std::vector<FeedForward>& layers, Vector state,
                    const NumberSystem& numbers) {
  for (const FeedForward& layer : layers) state = apply_layer(layer, state, numbers);
  return state;
}

}  // namespace lemmacheck::paper
