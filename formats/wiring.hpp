#pragma once

#include "formats/circuits.hpp"
#include "formats/text.hpp"

// What the readers of Bristol and AIGER share.

namespace lemmacheck::detail {

/// Lines of whole numbers and then, perhaps, one word, as Bristol and AIGER have them.
class NumberedLines {
 public:
  explicit NumberedLines(std::string_view text) : lines_(text) {}

  /// Reads the next line that is not blank. Returns false at the end of the text.
  bool next();
  /// The same, but the end of the text is an error: the file is cut short of `what`.
  void require(std::string_view what);

  const std::vector<std::size_t>& numbers() const { return numbers_; }
  /// What follows the numbers on the line.
  std::string_view word() const { return word_; }
  std::size_t line() const { return lines_.number(); }
  /// The text after this line.
  std::string_view rest() const { return lines_.rest(); }

  /// Throws an InputError at this line.
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(line(), cause); }

 private:
  Lines lines_;
  std::vector<std::size_t> numbers_;
  std::string_view word_;
};

/// Builds a Boolean graph from gates on numbered wires, given in any order.
/// Every method throws InputError with the line and the cause.
class Wiring {
 public:
  /// The wires are 0 to `wires` − 1. `noun` is what the format calls one.
  Wiring(std::size_t wires, std::string noun, std::size_t header_line);

  /// Makes room for that many gates.
  void expect_gates(std::size_t count) { graph_.gates.reserve(count); }
  /// Inputs come before all gates.
  void add_input(std::size_t wire, std::size_t line);
  void add_gate(std::size_t wire, const Function& function, std::vector<std::size_t> operands,
                std::size_t line);
  void add_output(std::size_t wire, std::size_t line);
  bool is_defined(std::size_t wire) const { return wire < node_of_.size() && node_of_[wire] != 0; }

  Graph finish() &&;

 private:
  void define(std::size_t wire, std::size_t line);
  Node node_of(std::size_t wire, std::size_t line) const;

  std::string noun_;
  Graph graph_;  // until `finish`, its arguments and outputs are wires
  std::vector<std::uint32_t> node_of_;
  std::vector<std::uint32_t> line_of_node_{0};
  std::vector<std::uint32_t> line_of_output_;
};

}  // namespace lemmacheck::detail
