// Built once for each value of READER: parse_bench, parse_bristol, parse_aiger, and parse_graph,
// which decodes the text, recognises the format and reads JSON.

#include <nlohmann/json.hpp>

#include "ctest/fuzz/fuzz.hpp"
#include "formats/circuits.hpp"

void lemmacheck::fuzz::try_input(const std::string& bytes) {
  using namespace detail;
  const auto graph = accepted([&] { return READER(bytes); });
  if (!graph) return;
  require(!detail::defect_of(*graph), "a graph that is read is valid");
  if (graph->size() + graph->outputs.size() > 10'000) return;

  const Graph again = parse_graph(json_text(graph_to_json(*graph)));
  Word input(graph->inputs);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = i % graph->alphabet;
  require(
      again.outputs == graph->outputs && node_values(again, input) == node_values(*graph, input),
      "a graph means the same once it is saved");
}
