#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "formats/circuits.hpp"
#include "formats/gate_order.hpp"
#include "formats/text.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// INPUT(name), OUTPUT(name) or name = gate(operands).
struct Statement {
  std::size_t line = 0;
  std::string_view name;
  std::string_view gate;
  std::string_view operands;
};

struct Netlist {
  std::vector<Statement> inputs, outputs, gates;
};

std::string_view checked_name(std::string_view text, std::size_t line) {
  const std::string_view name = trimmed(text);
  if (name.empty()) throw InputError(line, "a name is missing");
  if (name.find_first_of("(),= \t") != npos)
    refuse_at(line, "{} is not a single name", in_quotes(name));
  return name;
}

// Splits "gate(operands)", or a bare "vdd".
Statement parse_call(std::string_view text, std::size_t line) {
  const std::size_t open = text.find('(');
  if (open == npos) return {line, {}, text, {}};
  if (text.find(')') == npos) throw InputError(line, "the line is cut short: \")\" is missing");
  if (!text.ends_with(')')) throw InputError(line, "there is text after \")\"");
  const std::string_view operands = text.substr(open + 1, text.size() - open - 2);
  return {line, {}, trimmed(text.substr(0, open)), trimmed(operands)};
}

Netlist parse_statements(std::string_view text) {
  Netlist netlist;
  Lines lines(text);
  while (const auto line = lines.next()) {
    const std::size_t equals = line->find('=');
    Statement statement =
        parse_call(equals == npos ? *line : trimmed(line->substr(equals + 1)), lines.number());
    if (equals != npos) {
      statement.name = checked_name(line->substr(0, equals), statement.line);
      netlist.gates.push_back(statement);
    } else if (const std::string keyword = lower_case(statement.gate);
               keyword == "input" || keyword == "output") {
      statement.name = checked_name(statement.operands, statement.line);
      (keyword == "input" ? netlist.inputs : netlist.outputs).push_back(statement);
    } else {
      refuse_at(statement.line, "expected INPUT(name), OUTPUT(name) or name = GATE(…), found {}",
                in_quotes(*line));
    }
    require_within_node_limit(
        std::max(netlist.inputs.size() + netlist.gates.size(), netlist.outputs.size()),
        statement.line);
  }
  if (netlist.outputs.empty())
    throw InputError(lines.number(), "the file ends without an OUTPUT; is it cut short?");
  return netlist;
}

// Bit k of the mask is the value at k = a + 2b + …, whereas a table has a most significant.
Table lut_table(std::string_view mask, std::size_t arity, std::size_t line) {
  if (mask.starts_with("0x")) mask.remove_prefix(2);
  if (mask.empty() || mask.find_first_not_of("0123456789abcdef") != npos)
    throw InputError(line, "a LUT needs a mask in hexadecimal, such as 0xb2");
  const auto rows = count_words(2, arity);
  if (!rows)
    refuse_at(line, "a LUT of {} inputs is past the limit of {} table rows", arity, max_table_rows);
  Table table{arity, Word(*rows)};
  for (std::size_t k = 0; k < 4 * mask.size(); ++k) {
    const char digit = mask[mask.size() - 1 - k / 4];
    const auto nibble = static_cast<unsigned>(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    if ((nibble >> (k % 4) & 1U) == 0) continue;
    if (k >= *rows) refuse_at(line, "wrong arity: the mask is too long for {} inputs", arity);
    std::size_t row = 0;
    for (std::size_t i = 0; i < arity; ++i) row = 2 * row + (k >> i & 1U);
    table.values[row] = 1;
  }
  return table;
}

Function function_for(std::string gate, std::size_t arity, std::size_t line) {
  static const std::set<std::string> families{"and", "nand", "or", "nor", "xor", "xnor", "not"};
  if (gate.starts_with("lut")) {
    const std::string_view mask = trimmed(std::string_view(gate).substr(3));
    return {"lut_" + std::string(mask), lut_table(mask, arity, line)};
  }
  if (gate.starts_with("dff") || gate == "latch")
    throw InputError(line, "a DFF (latch) makes the circuit sequential, so it is no graph");
  if (gate.starts_with("mux")) {
    throw InputError(line,
                     "tools disagree on the order of MUX's operands. State it: in place of MUX, "
                     "write LUT 0xe4 for (select, if 0, if 1), LUT 0xd8 for (select, if 1, if 0), "
                     "or LUT 0xca for (if 0, if 1, select)");
  }
  if (gate == "nxor") gate = "xnor";
  if (gate == "inv") gate = "not";
  if (gate.empty()) throw InputError(line, "the line is cut short: the gate is missing");
  const bool is_constant = gate == "gnd" || gate == "vdd";
  if (!is_constant && gate != "buf" && gate != "buff" && !families.contains(gate))
    refuse_at(line, "unknown gate {}", in_quotes(gate));
  Function function = is_constant ? constant_function(gate == "vdd" ? 1 : 0)
                                  : function_of(family_named(gate).value_or(Family::identity));
  const auto needed = fixed_arity(function);
  if (needed ? arity != *needed : arity == 0) {
    refuse_at(line, "wrong arity: {} takes {}, but is given {}", in_quotes(gate),
              needed ? std::to_string(*needed) : "1 or more", arity);
  }
  return function;
}

// Names are case-sensitive, but a use may differ in case from the one definition that it can mean.
class SignalNames {
 public:
  void define(const Statement& statement) {
    definitions_.push_back(&statement);
    const auto [entry, is_new] = nodes_.try_emplace(statement.name, definitions_.size());
    if (!is_new) {
      const auto [first, second] = std::minmax(definition(entry->second).line, statement.line);
      refuse_at(second, "{} is defined twice, first on line {}", in_quotes(statement.name), first);
    }
  }

  const Statement& definition(Node node) const { return *definitions_[node - 1]; }

  Node find(std::string_view name, std::size_t line) {
    if (const auto entry = nodes_.find(name); entry != nodes_.end()) return entry->second;
    if (any_case_.empty())
      for (const auto& [spelling, node] : nodes_) any_case_.emplace(lower_case(spelling), node);
    const std::string lower = lower_case(name);
    if (name == "vdd" || name == "gnd") {
      refuse_at(line, "{} could be ABC's constant or the signal {}; define it, or spell it as that",
                in_quotes(name), in_quotes(definition(any_case_.find(lower)->second).name));
    }
    if (any_case_.count(lower) != 1) throw InputError(line, in_quotes(name) + " is undefined");
    return any_case_.find(lower)->second;
  }

 private:
  std::vector<const Statement*> definitions_;
  std::unordered_map<std::string_view, Node> nodes_;
  std::unordered_multimap<std::string, Node> any_case_;
};

std::vector<std::string_view> operand_names(const Statement& statement) {
  std::vector<std::string_view> names;
  const std::string_view text = statement.operands;
  for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
    if (names.size() == max_fan_in_read)
      refuse_at(statement.line, "the fan-in is past the limit of {}", max_fan_in_read);
    const std::size_t end = std::min(text.find(',', begin), text.size());
    names.push_back(checked_name(text.substr(begin, end - begin), statement.line));
    begin = end + 1;
  }
  return names;
}

// ABC supplies vdd and gnd to a file that uses them without a definition.
void add_implicit_constants(Netlist& netlist) {
  for (const std::string_view constant : {"gnd", "vdd"}) {
    const auto defines = [&](const Statement& s) {
      return s.name.size() == 3 && lower_case(s.name) == constant;
    };
    const auto uses = [&](const Statement& s) {
      return s.operands.find(constant) != npos &&
             std::ranges::count(operand_names(s), constant) > 0;
    };
    if (std::ranges::none_of(netlist.inputs, defines) &&
        std::ranges::none_of(netlist.gates, defines) &&
        (std::ranges::any_of(netlist.gates, uses) || std::ranges::any_of(netlist.outputs, uses)))
      netlist.gates.push_back({0, constant, constant, {}});
  }
}

}  // namespace

Graph parse_bench(std::string_view text) {
  Netlist netlist = parse_statements(text);
  add_implicit_constants(netlist);
  SignalNames names;
  for (const Statement& input : netlist.inputs) names.define(input);
  for (const Statement& gate : netlist.gates) names.define(gate);

  Graph graph{.alphabet = 2, .inputs = netlist.inputs.size()};
  std::map<std::pair<std::string, std::size_t>, std::size_t> function_index;
  std::size_t table_rows = 0;
  for (const Statement& statement : netlist.gates) {
    const std::vector<std::string_view> operands = operand_names(statement);
    const auto [entry, is_new] = function_index.try_emplace(
        {lower_case(statement.gate), operands.size()}, graph.functions.size());
    if (is_new) {
      graph.functions.push_back(function_for(entry->first.first, operands.size(), statement.line));
      const auto* table = std::get_if<Table>(&graph.functions.back().rule);
      table_rows += table != nullptr ? table->values.size() : 0;
      if (table_rows > 4 * max_table_rows) {
        refuse_at(statement.line, "the LUTs are past the limit of {} rows in all",
                  4 * max_table_rows);
      }
    }
    Gate& gate = graph.gates.emplace_back(Gate{entry->second, {}});
    for (const std::string_view name : operands)
      gate.arguments.push_back(names.find(name, statement.line));
  }
  for (const Statement& output : netlist.outputs)
    graph.outputs.push_back(names.find(output.name, output.line));

  if (const std::vector<Node> cycle = sort_gates(graph); !cycle.empty()) {
    const auto name_of = [&](Node node) { return in_quotes(names.definition(node).name); };
    throw InputError(names.definition(cycle.front()).line, cycle_message(cycle, name_of));
  }
  return graph;
}

}  // namespace lemmacheck::detail
