#include "ctest/shrinking/stock.hpp"

#include <rapidcheck.h>

#include "generators/detail/graph_limits.hpp"

namespace lemmacheck::shrinking {
namespace {

// At full size, since inRange would otherwise stay near its low end.
rc::Gen<std::size_t> within(std::size_t least, std::size_t most) {
  return rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

Word draw_word(std::size_t length, std::size_t least, std::size_t most) {
  return length == 0 ? Word{} : *rc::gen::container<Word>(length, within(least, most));
}

Function draw_function(const gen::GraphOptions& options, std::size_t arity, std::size_t alphabet) {
  std::vector<Function> fitting = options.functions;
  if (fitting.empty()) {
    if (*within(0, 2) == 2)
      return {"f", Table{arity, draw_word(all_words(alphabet, arity).size(), 0, alphabet - 1)}};
    for (const Family family : all_families()) fitting.push_back(function_of(family));
  }
  std::erase_if(fitting, [&](const Function& f) {
    return detail::defect_of(f, alphabet) || detail::fixed_arity(f).value_or(arity) != arity;
  });
  return fitting.at(*within(0, fitting.size() - 1));
}

// As one would write it first: each gate draws its function and its arguments in turn.
Computation draw_computation(const gen::GraphOptions& options) {
  Graph graph{.alphabet = *within(options.alphabet.least, options.alphabet.most)};
  const std::size_t least = std::max(options.nodes.least, options.inputs.least);
  const std::size_t nodes =
      *within(least, std::max(least, std::min<std::size_t>(options.nodes.most, 16)));
  graph.inputs = *within(options.inputs.least, std::min(options.inputs.most, nodes));
  // Tables stay as small as our generator's.
  const std::size_t max_arity =
      std::min<std::size_t>(options.max_arity, !options.functions.empty() ? SIZE_MAX
                                               : graph.alphabet <= 2      ? 5
                                               : graph.alphabet <= 4      ? 3
                                                                          : 2);
  while (graph.size() < nodes) {
    const std::size_t arity = *within(0, graph.size() == 0 ? 0 : max_arity);
    const Function function = draw_function(options, arity, graph.alphabet);
    graph.add_gate(function, draw_word(arity, 1, graph.size()));
  }
  graph.outputs = draw_word(*within(options.outputs.least, options.outputs.most), 1, nodes);
  return {graph, draw_word(graph.inputs, 0, graph.alphabet - 1)};
}

}  // namespace

detail::RegisteredClaim with_stock_generator(const GraphClaim& claim) {
  detail::RegisteredClaim stock = *claim.claim;
  stock.space.fields.front().draw = [claim](detail::Earlier, const rc::Random& random, int size) {
    const rc::Gen<Computation> any = rc::gen::exec([=] { return draw_computation(claim.options); });
    const auto is_allowed = [=](const Computation& c) {
      return gen::detail::is_deep_enough(claim.options, c.graph);
    };
    return rc::shrinkable::map(rc::gen::suchThat(any, is_allowed)(random, size),
                               [claim](const Computation& c) { return claim.value_of(c); });
  };
  return stock;
}

}  // namespace lemmacheck::shrinking
