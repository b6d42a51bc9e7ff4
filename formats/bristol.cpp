#include <numeric>
#include <unordered_map>

#include "formats/wiring.hpp"

namespace lemmacheck::detail {
namespace {

struct Header {
  std::size_t line, gates, wires, inputs = 0, outputs = 0;
};

// "count width width …".
std::size_t total_width(const NumberedLines& lines, std::string_view what) {
  const std::vector<std::size_t>& numbers = lines.numbers();
  if (numbers.empty() || !lines.word().empty() || numbers.front() != numbers.size() - 1)
    refuse_at(lines, "the header should give the number of {} and then the width of each", what);
  return std::accumulate(numbers.begin() + 1, numbers.end(), std::size_t{0});
}

Header read_header(NumberedLines& lines) {
  lines.require("the header");
  if (lines.numbers().size() != 2 || !lines.word().empty())
    lines.fail("a Bristol header starts with the numbers of gates and wires");
  Header header{lines.line(), lines.numbers()[0], lines.numbers()[1]};
  require_within_node_limit(header.gates, header.line);

  // Line 2 alone does not tell the headers apart. Only the Fashion one has a third line of numbers.
  lines.require("the line of inputs");
  NumberedLines ahead = lines;
  if (ahead.next() && ahead.word().empty()) {
    header.inputs = total_width(lines, "inputs");
    lines = ahead;
    header.outputs = total_width(lines, "outputs");
  } else if (lines.numbers().size() == 3 && lines.word().empty()) {
    header.inputs = lines.numbers()[0] + lines.numbers()[1];
    header.outputs = lines.numbers()[2];
  } else {
    lines.fail("the header is cut short: it gives no outputs");
  }
  require_within_node_limit(std::max(header.inputs + header.gates, header.outputs), header.line);
  if (header.inputs > header.wires || header.outputs > header.wires) {
    refuse_at(lines, "the header has {} inputs and {} outputs, but only {} wires", header.inputs,
              header.outputs, header.wires);
  }
  return header;
}

// "ins outs in… out… OP".
void read_gate(const NumberedLines& lines, Wiring& wiring) {
  static const std::unordered_map<std::string, Function> gate_named{
      {"xor", function_of(Family::logical_xor)},   {"and", function_of(Family::logical_and)},
      {"or", function_of(Family::logical_or)},     {"xnor", function_of(Family::logical_xnor)},
      {"nxor", function_of(Family::logical_xnor)}, {"nand", function_of(Family::logical_nand)},
      {"nor", function_of(Family::logical_nor)},   {"mand", function_of(Family::logical_and)},
      {"inv", function_of(Family::logical_not)},   {"not", function_of(Family::logical_not)},
      {"eqw", function_of(Family::identity)}};
  const std::vector<std::size_t>& numbers = lines.numbers();
  const std::string name = lower_case(lines.word());
  if (name.empty()) lines.fail("the line is cut short: the gate has no name");
  if (numbers.size() < 2 || numbers.size() != 2 + numbers[0] + numbers[1]) {
    lines.fail(
        "a gate should give its numbers of inputs and outputs, that many wires, and its name");
  }
  const std::size_t ins = numbers[0];
  const std::size_t outs = numbers[1];
  if (const auto known = gate_named.find(name); known != gate_named.end()) {
    const Function& function = known->second;
    const std::size_t arity = fixed_arity(function).value_or(2);
    if (ins != arity * outs || (outs != 1 && name != "mand"))
      refuse_at(lines, "wrong arity: {} cannot have {} inputs and {} outputs", lines.word(), ins,
                outs);
    for (std::size_t i = 0; i < outs; ++i) {  // MAND gives out[i] = in[i] AND in[n + i]
      std::vector<std::size_t> operands(arity);
      for (std::size_t k = 0; k < arity; ++k) operands[k] = numbers[2 + k * outs + i];
      wiring.add_gate(numbers[2 + ins + i], function, std::move(operands), lines.line());
    }
    return;
  }
  if (name == "mux")
    lines.fail("tools disagree on the order of MUX's operands; write it with AND and XOR");
  if (name != "eq") lines.fail("unknown gate " + in_quotes(lines.word()));
  if (ins != 1 || outs != 1 || numbers[2] > 1)
    lines.fail("EQ sets one wire to the constant 0 or 1");
  wiring.add_gate(numbers[3], constant_function(numbers[2]), {}, lines.line());
}

}  // namespace

Graph parse_bristol(std::string_view text) {
  NumberedLines lines(text);
  const Header header = read_header(lines);
  Wiring wiring(header.wires, "wire", header.line);
  wiring.expect_gates(std::min(header.gates, text.size() / 8));
  for (std::size_t wire = 0; wire < header.inputs; ++wire) wiring.add_input(wire, header.line);
  for (std::size_t count = 0; count < header.gates; ++count) {
    if (!lines.next()) {
      refuse_at(lines, "the file is cut short, or its header is wrong: it has {} gates, not {}",
                count, header.gates);
    }
    read_gate(lines, wiring);
  }
  if (lines.next()) refuse_at(lines, "the header says {} gates, but there are more", header.gates);
  for (std::size_t wire = header.wires - header.outputs; wire < header.wires; ++wire) {
    if (!wiring.is_defined(wire))
      refuse_at(header.line, "the header makes wire {} an output, but it is undefined", wire);
    wiring.add_output(wire, header.line);
  }
  return std::move(wiring).finish();
}

}  // namespace lemmacheck::detail
