#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/json.hpp"
#include "lib/graph/graph.hpp"

// Graphs in files. A reader throws std::invalid_argument with the line and the cause.

namespace lemmacheck::detail {

// docs/formats.md states these.
constexpr std::size_t max_nodes = std::size_t{1} << 22U;
constexpr std::size_t max_wires = std::size_t{1} << 25U;
constexpr std::size_t max_fan_in_read = 1024;
constexpr std::size_t max_alphabet = 1024;
void require_within_node_limit(std::size_t nodes, std::size_t line);

/// A graph in any of the formats below, recognised by its content.
Graph parse_graph(std::string bytes);
Graph read_graph(const std::filesystem::path& path);

/// An ISCAS netlist, with ABC's LUT gates and constants.
Graph parse_bench(std::string_view text);
/// With the Fashion header or the older one.
Graph parse_bristol(std::string_view text);
/// In text or binary form. A negated operand becomes part of its gate's function.
Graph parse_aiger(std::string_view bytes);
/// Whether the text starts as an AIGER header does: with this tag, "aag" or "aig", and a number.
bool starts_as_aiger(std::string_view text, std::string_view tag);

/// lemmacheck-graph/1: a whole file, without holding a tree of its nodes, or a part of a document.
Graph parse_json_graph(std::string_view text);
Graph graph_from_json(const JsonReader& json);
Json graph_to_json(const Graph& graph);
Function function_from_json(std::string name, const JsonReader& json, std::size_t alphabet);
Json function_to_json(const Function& function);

}  // namespace lemmacheck::detail
