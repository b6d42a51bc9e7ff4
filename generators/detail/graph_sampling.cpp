#include "generators/detail/graph_sampling.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "generators/detail/function_sampling.hpp"
#include "generators/detail/graph_limits.hpp"

namespace lemmacheck::gen::detail {
namespace {

// Half of the sizes are 2^k − 1, 2^k or 2^k + 1, where the length of a position's code changes.
std::size_t sample_size(Dice& dice, const GraphOptions& options) {
  const std::size_t least = std::max(options.nodes.least, options.inputs.least);
  const std::size_t most = options.nodes.most;
  const std::size_t limit = dice.one_in(4) ? most : least + (most - least + 3) / 4;
  std::size_t size = dice.sized(std::min(least + 1, limit), limit);
  if (dice.one_in(2)) size = std::bit_ceil(size) - 1 + dice.below(3);
  return std::clamp(size, least, most);
}

// Two symbols are the commonest in use, and one symbol hides most faults.
std::size_t sample_alphabet(Dice& dice, const GraphOptions& options) {
  const std::vector<std::size_t> sizes = usable_alphabets(options);
  const bool has_two = std::ranges::find(sizes, 2) != sizes.end();
  if (has_two && dice.one_in(4)) return 2;
  const std::size_t size = dice.pick(sizes);
  return size == 1 ? dice.pick(sizes) : size;
}

// Adds gates to a graph in one shape.
class Builder {
 public:
  Builder(Dice& dice, const GraphOptions& options, Graph& graph)
      : dice_(dice),
        options_(options),
        graph_(graph),
        shape_(dice.pick(options.shapes)),
        layer_size_(dice.between(2, 5)) {
    for (Node node = 1; node <= graph.inputs; ++node) record(node, 0);
  }

  void add_gate() {
    Gate gate;
    gate.function = choose_function();
    const Function& function = graph_.functions[gate.function];
    const auto arity = lemmacheck::detail::fixed_arity(function);
    gate.arguments.resize(arity ? *arity : choose_arity(needs_a_table(function)));
    std::size_t depth = 0;
    for (std::size_t i = 0; i < gate.arguments.size(); ++i) {
      const bool repeats = i > 0 && shape_ != Shape::tree && dice_.one_in(8);
      gate.arguments[i] = repeats ? gate.arguments[dice_.below(i)] : choose_argument(i);
      depth = std::max(depth, depths_[gate.arguments[i] - 1] + 1);
    }
    graph_.gates.push_back(std::move(gate));
    record(graph_.size(), depth);
  }

 private:
  void record(Node node, std::size_t depth) {
    depths_.push_back(depth);
    if (depth >= options_.max_depth) return;
    readable_.push_back(node);
    unread_.push_back(node);
  }

  std::size_t choose_arity(bool for_a_table) {
    if (readable_.empty()) return 0;
    const std::size_t most = options_.max_arity;
    const std::size_t rows = std::min(options_.max_rows, for_a_table ? max_listed_rows : SIZE_MAX);
    const auto draw = [&] { return sample_arity(dice_, {0, most}, graph_.alphabet, rows); };
    std::size_t arity = draw();
    for (int i = 0; shape_ == Shape::dense && i < 4; ++i) arity = std::max(arity, draw());
    return arity;
  }

  std::size_t choose_function() {
    std::vector<std::size_t> usable;
    for (std::size_t j = 0; j < graph_.functions.size(); ++j) {
      if (!readable_.empty() || lemmacheck::detail::least_arity(graph_.functions[j]) == 0) {
        usable.push_back(j);
      }
    }
    const bool may_invent = options_.functions.empty();
    if (!may_invent || (!usable.empty() && !dice_.one_in(usable.size() * usable.size() + 1))) {
      return dice_.pick(usable);
    }
    const std::size_t arity = choose_arity(/*for_a_table=*/false);
    const Function function = sample_function(dice_, arity, graph_.alphabet,
                                              fmt::format("f{}", graph_.functions.size() + 1));
    const auto index = static_cast<std::size_t>(std::ranges::find(graph_.functions, function) -
                                                graph_.functions.begin());
    if (index == graph_.functions.size()) graph_.functions.push_back(function);
    return index;
  }

  // One of the `count` readable nodes before index `end`.
  Node among_latest(std::size_t end, std::size_t count) {
    return readable_[end - 1 - dice_.below(std::min(count, end))];
  }

  Node choose_argument(std::size_t index) {
    const std::size_t all = readable_.size();
    if (shape_ == Shape::chain && index == 0) return readable_.back();
    if (shape_ == Shape::dense) return among_latest(all, options_.max_arity + 1);
    if (shape_ == Shape::layered) {
      const std::size_t in_this_layer = graph_.gates.size() % layer_size_;
      return among_latest(all > in_this_layer ? all - in_this_layer : all, layer_size_);
    }
    if (shape_ == Shape::tree && !unread_.empty()) {
      std::swap(unread_[dice_.below(unread_.size())], unread_.back());
      const Node node = unread_.back();
      unread_.pop_back();
      return node;
    }
    // A tree that has run out of subtrees takes an input, as a formula reuses a variable.
    if (shape_ == Shape::tree && graph_.inputs > 0) return dice_.between(1, graph_.inputs);
    return among_latest(all, all);
  }

  Dice& dice_;
  const GraphOptions& options_;
  Graph& graph_;
  Shape shape_;
  std::size_t layer_size_;
  std::vector<std::size_t> depths_;
  std::vector<Node> readable_;  // nodes that are not yet at the deepest level allowed
  std::vector<Node> unread_;
};

std::size_t sample_input_count(Dice& dice, const GraphOptions& options, std::size_t size) {
  const std::size_t most = std::min(options.inputs.most, size);
  const std::size_t least =
      std::max<std::size_t>(options.inputs.least, allows_constants(options) ? 0 : 1);
  const std::size_t usual_most = std::clamp((size + 1) / 2, least, most);
  if (dice.one_in(5)) return dice.between(least, most);
  return dice.between(std::clamp<std::size_t>(1, least, usual_most), usual_most);
}

std::vector<Node> sample_outputs(Dice& dice, const GraphOptions& options, std::size_t size) {
  std::vector<Node> outputs(dice.between(options.outputs.least, options.outputs.most));
  const bool are_last = outputs.size() <= size && dice.one_in(2);
  for (std::size_t j = 0; j < outputs.size(); ++j) {
    outputs[j] = are_last ? size - outputs.size() + 1 + j : dice.between(1, size);
  }
  return outputs;
}

}  // namespace

Computation sample_computation(Dice& dice, const GraphOptions& options) {
  Graph graph{.alphabet = sample_alphabet(dice, options), .functions = options.functions};
  const std::size_t size = sample_size(dice, options);
  graph.inputs = sample_input_count(dice, options, size);
  Builder builder(dice, options, graph);
  while (graph.size() < size) builder.add_gate();
  graph.outputs = sample_outputs(dice, options, size);
  if (options.functions.empty() && dice.one_in(8)) {
    graph.functions.push_back({"unused", Table{1, Word(graph.alphabet, 0)}});
  }

  Word input(graph.inputs);
  for (Symbol& symbol : input) symbol = dice.below(graph.alphabet);
  return {std::move(graph), std::move(input)};
}

}  // namespace lemmacheck::gen::detail
