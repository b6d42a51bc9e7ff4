#include <algorithm>
#include <exception>
#include <map>

#include <nlohmann/json.hpp>

#include "formats/circuits.hpp"
#include "formats/gate_order.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::string_view format_name = "lemmacheck-graph";

[[noreturn]] void fail_at_gate(std::size_t index, const std::string& cause) {
  throw JsonError(fmt::format("/nodes/{}", index), cause);
}

// The nodes may come before the functions that they name, so names are resolved at the end.
class GraphReader {
 public:
  void add_node(const JsonReader& node) {
    node.allow_only({"function", "args"});
    Gate gate{names_.try_emplace(node["function"].text(), names_.size()).first->second, {}};
    if (const auto arguments = node.find("args")) gate.arguments = arguments->naturals();
    if (gate.arguments.size() > max_fan_in_read) {
      refuse_at(node, "a fan-in of {} is past the limit of {}", gate.arguments.size(),
                max_fan_in_read);
    }
    graph_.gates.push_back(std::move(gate));
  }

  Graph finish(const JsonReader& json) {
    json.allow_only({"format", "comment", "alphabet", "inputs", "functions", "nodes", "outputs"});
    graph_.alphabet = json["alphabet"].natural(max_alphabet);
    if (graph_.alphabet == 0) json["alphabet"].fail("the alphabet is empty");
    graph_.inputs = json["inputs"].natural(max_nodes);
    // Streamed nodes leave one null in their place, so any further element was no object.
    const bool were_streamed = !graph_.gates.empty();
    if (!were_streamed) {
      for (const JsonReader& node : json["nodes"].elements()) add_node(node);
    } else if (json["nodes"].length() > 1) {
      fail_at_gate(graph_.gates.size(), "expected an object");
    }
    if (graph_.size() > max_nodes)
      refuse_at(json["inputs"], "the graph is past the limit of {} nodes", max_nodes);
    resolve_functions(json["functions"]);
    for (std::size_t i = 0; i < graph_.gates.size(); ++i) check_gate(i);

    graph_.outputs = json["outputs"].naturals();
    for (std::size_t j = 0; j < graph_.outputs.size(); ++j)
      if (is_undefined(graph_.outputs[j]))
        json["outputs"].element(j).fail(undefined(graph_.outputs[j]));
    if (const std::vector<Node> cycle = sort_gates(graph_); !cycle.empty()) {
      fail_at_gate(cycle.front() - graph_.inputs - 1,
                   cycle_message(cycle, [](Node node) { return fmt::format("node {}", node); }));
    }
    return std::move(graph_);
  }

 private:
  void resolve_functions(const JsonReader& functions) {
    std::vector<std::optional<std::size_t>> index_of(names_.size());
    for (const auto& [name, definition] : functions.members()) {
      if (const auto use = names_.find(name); use != names_.end())
        index_of[use->second] = graph_.functions.size();
      graph_.functions.push_back(function_from_json(name, definition, graph_.alphabet));
    }
    for (std::size_t i = 0; i < graph_.gates.size(); ++i) {
      std::size_t& function = graph_.gates[i].function;
      const std::optional<std::size_t> index = index_of[function];
      if (!index) {
        const auto use =
            std::ranges::find_if(names_, [&](auto& n) { return n.second == function; });
        fail_at_gate(i, fmt::format("function {} is undefined", in_quotes(use->first)));
      }
      function = *index;
    }
  }

  void check_gate(std::size_t index) const {
    const Gate& gate = graph_.gates[index];
    const Function& function = graph_.functions[gate.function];
    if (const auto arity = fixed_arity(function); arity && *arity != gate.arguments.size()) {
      fail_at_gate(index, fmt::format("wrong arity: {} has arity {}, but node {} gives it {}",
                                      in_quotes(function.name), *arity, graph_.inputs + index + 1,
                                      gate.arguments.size()));
    }
    for (const Node argument : gate.arguments)
      if (is_undefined(argument)) fail_at_gate(index, undefined(argument));
  }

  bool is_undefined(Node node) const { return node < 1 || node > graph_.size(); }
  std::string undefined(Node node) const {
    return fmt::format("node {} is undefined: the nodes are 1 to {}", node, graph_.size());
  }

  Graph graph_;
  std::map<std::string, std::size_t> names_;  // of functions, numbered in order of first use
};

// Counts the nodes and functions, far faster than parsing them would.
void refuse_too_many_nodes(std::string_view text) {
  if (static_cast<std::size_t>(std::ranges::count(text, '{')) <= max_nodes) return;
  std::size_t nodes = 0;
  std::size_t line = 1;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= static_cast<int>(max_json_depth); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (c == '\\') ++i;
    if (in_string) continue;
    if (c == '\n') ++line;
    if (c == '{' && depth == 2) require_within_node_limit(++nodes, line);
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
  }
}

}  // namespace

Function function_from_json(std::string name, const JsonReader& json, std::size_t alphabet) {
  Function function{std::move(name), {}};
  const auto family_name = json.find("family");
  if (!family_name) {
    json.allow_only({"arity", "table", "family"});
    function.rule = Table{json["arity"].natural(max_fan_in_read), json["table"].naturals()};
  } else if (lower_case(family_name->text()) == "threshold") {
    json.allow_only({"family", "count"});
    function.rule = Threshold{json["count"].natural()};
  } else if (const auto family = family_named(lower_case(family_name->text()))) {
    json.allow_only({"family"});
    function.rule = *family;
  } else {
    std::string known;
    for (const Family each : all_families()) known += std::string(name_of(each)) + ", ";
    refuse_at(*family_name, "unknown family {}; the families are {}threshold",
              in_quotes(family_name->text()), known);
  }
  if (const auto defect = defect_of(function, alphabet))
    refuse_at(json, "function {}: {}", in_quotes(function.name), *defect);
  return function;
}

Json function_to_json(const Function& function) {
  if (const auto* table = std::get_if<Table>(&function.rule))
    return {{"arity", table->arity}, {"table", table->values}};
  if (const auto* threshold = std::get_if<Threshold>(&function.rule))
    return {{"family", "threshold"}, {"count", threshold->count}};
  return {{"family", std::string(name_of(std::get<Family>(function.rule)))}};
}

Graph parse_json_graph(std::string_view text) {
  refuse_too_many_nodes(text);
  GraphReader reader;
  Graph graph;
  // A node that makes no sense may belong to a newer format, which is then the better message.
  std::exception_ptr bad_node;
  const auto on_node = [&](const JsonReader& node) {
    try {
      if (!bad_node) reader.add_node(node);
    } catch (const JsonError&) {
      bad_node = std::current_exception();
    }
  };
  const auto on_document = [&](const JsonReader& json) {
    json.require_format(format_name, 1);
    if (bad_node) std::rethrow_exception(bad_node);
    graph = reader.finish(json);
  };
  parse_json(text, on_document, {"nodes", on_node});
  return graph;
}

Graph graph_from_json(const JsonReader& json) {
  json.require_format(format_name, 1);
  try {
    return GraphReader().finish(json);
  } catch (const JsonError& error) {
    if (error.path().starts_with("/nodes/")) json.fail(error.what());  // relative to the graph
    throw;
  }
}

Json graph_to_json(const Graph& graph) {
  Json functions = Json::object();
  std::vector<std::string> keys;
  for (const Function& function : graph.functions) {
    std::string key = function.name;
    while (functions.contains(key)) key += fmt::format("#{}", keys.size() + 1);
    functions[key] = function_to_json(function);
    keys.push_back(std::move(key));
  }
  Json nodes = Json::array();
  for (const Gate& gate : graph.gates)
    nodes.push_back({{"function", keys.at(gate.function)}, {"args", gate.arguments}});
  return {{"format", fmt::format("{}/1", format_name)},
          {"alphabet", graph.alphabet},
          {"inputs", graph.inputs},
          {"functions", std::move(functions)},
          {"nodes", std::move(nodes)},
          {"outputs", graph.outputs}};
}

}  // namespace lemmacheck::detail
