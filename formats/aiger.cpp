#include <algorithm>
#include <array>

#include "formats/wiring.hpp"

namespace lemmacheck::detail {
namespace {

// Twice the variable, plus 1 if it is negated. Variable 0 is the constant false.
using Literal = std::size_t;

struct AigerHeader {
  std::size_t variables, inputs, outputs, gates, line;
  bool is_binary;
  bool is_compact;  // ABC's "aig2", whose outputs are binary too
};

// "aag M I L O A", and since version 1.9 perhaps "B C J F".
AigerHeader read_aiger_header(NumberedLines& lines) {
  lines.require("the header");
  if (!lines.numbers().empty() ||
      !(starts_as_aiger(lines.word(), "aag") || starts_as_aiger(lines.word(), "aig")))
    lines.fail(R"(the header should start with "aag" or "aig")");
  const bool is_compact = lines.word().starts_with("aig2 ");
  NumberedLines fields(lines.word().substr(is_compact ? 4 : 3));
  try {
    fields.next();
  } catch (const InputError&) {
    lines.fail("a count in the header is past the limit of 2^32 − 1");
  }
  const std::vector<std::size_t>& counts = fields.numbers();
  if (counts.size() < 5 || counts.size() > 9 || !fields.word().empty())
    lines.fail("the header should count the variables, inputs, latches, outputs and gates");
  if (counts[2] > 0) lines.fail("the circuit has latches, so it is sequential and is no graph");
  if (std::any_of(counts.begin() + 5, counts.end(), [](std::size_t count) { return count > 0; }))
    lines.fail("the circuit has properties or constraints, which are not outputs");
  const bool is_binary = starts_as_aiger(lines.word(), "aig");
  const AigerHeader header{counts[0],    counts[1], counts[3], counts[4],
                           lines.line(), is_binary, is_compact};
  const std::size_t defined = header.inputs + header.gates;
  require_within_node_limit(std::max(defined, header.outputs), header.line);
  if (header.variables < defined || (header.is_binary && header.variables != defined)) {
    refuse_at(lines, "the header has {} variables, but {} inputs and gates", header.variables,
              defined);
  }
  return header;
}

const Function& conjunction(Literal left, Literal right) {
  static const std::array<Function, 4> by_negations{{{"and", Family::logical_and},
                                                     {"a_and_not_b", Table{2, {0, 0, 1, 0}}},
                                                     {"b_and_not_a", Table{2, {0, 1, 0, 0}}},
                                                     {"nor", Family::logical_nor}}};
  return by_negations.at(2 * (left % 2) + right % 2);
}

class AigerReader {
 public:
  explicit AigerReader(std::string_view bytes)
      : lines_(bytes),
        header_(read_aiger_header(lines_)),
        has_crlf_(bytes.substr(0, bytes.size() - lines_.rest().size()).ends_with("\r\n")),
        wiring_(header_.variables + 1 + header_.outputs, "variable", header_.line) {}

  Graph read() && {
    for (std::size_t i = 1; i <= header_.inputs; ++i) {
      wiring_.add_input(header_.is_binary ? i : defined_variable(literals(1, "an input")[0]),
                        lines_.line());
    }
    std::vector<std::pair<Literal, std::size_t>> outputs;
    bytes_ = lines_.rest();
    while (outputs.size() < header_.outputs) {
      const Literal literal =
          header_.is_compact ? compact_output(outputs) : literals(1, "an output")[0];
      outputs.emplace_back(literal, lines_.line());
    }
    if (!header_.is_compact) bytes_ = lines_.rest();
    require_trailer(header_.is_binary ? read_binary_gates() : read_text_gates());

    std::size_t spare = header_.variables;  // wires past the variables hold negated outputs
    for (const auto& [literal, line] : outputs) {
      const std::size_t variable = used_variable(literal, line);
      if (literal % 2 == 1)
        wiring_.add_gate(++spare, function_of(Family::logical_not), {variable}, line);
      wiring_.add_output(literal % 2 == 1 ? spare : variable, line);
    }
    return std::move(wiring_).finish();
  }

 private:
  const std::vector<Literal>& literals(std::size_t count, std::string_view what) {
    lines_.require(what);
    if (lines_.numbers().size() != count || !lines_.word().empty()) {
      refuse_at(lines_,
                "by the header this is {}, of {}; the file is cut short, or its header is wrong",
                what, counted(count, "literal"));
    }
    for (const Literal literal : lines_.numbers()) {
      if (literal / 2 > header_.variables) {
        refuse_at(lines_, "literal {} is undefined: the header has {} variables", literal,
                  header_.variables);
      }
    }
    return lines_.numbers();
  }

  std::size_t defined_variable(Literal literal) const {
    if (literal < 2 || literal % 2 == 1)
      refuse_at(lines_, "literal {} is a constant or negated, so it cannot be defined", literal);
    return literal / 2;
  }

  std::size_t used_variable(Literal literal, std::size_t line) {
    if (literal < 2 && !wiring_.is_defined(0)) wiring_.add_gate(0, constant_function(0), {}, line);
    return literal / 2;
  }

  void add_and(Literal result, Literal left, Literal right, std::size_t line) {
    wiring_.add_gate(defined_variable(result), conjunction(left, right),
                     {used_variable(left, line), used_variable(right, line)}, line);
  }

  // These two return what follows the gates.
  std::string_view read_text_gates() {
    for (std::size_t k = 0; k < header_.gates; ++k) {
      const std::vector<Literal>& gate = literals(3, "a gate");
      add_and(gate[0], gate[1], gate[2], lines_.line());
    }
    return lines_.rest();
  }

  // A number is stored in groups of 7 bits, lowest first. The top bit says that another follows.
  // One of more than 35 bits is returned as SIZE_MAX, which no caller accepts.
  std::size_t next_number(std::size_t gates_read) {
    std::size_t number = 0;
    for (unsigned shift = 0, byte = 0x80; (byte & 0x80U) != 0 && shift < 42; shift += 7) {
      if (bytes_.empty()) {
        refuse_at(lines_.line() + 1,
                  "the file is cut short, or its header is wrong: it has {} gates, not {}",
                  gates_read, header_.gates);
      }
      // A conversion of line ends puts a byte 13 before each byte 10, even within the gates.
      if (has_crlf_ && bytes_.starts_with("\r\n"))
        refuse_at(header_.line, "this binary AIGER file has been saved as text, which damages it");
      byte = static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
      number |= shift < 35 ? std::size_t{byte & 0x7FU} << shift : SIZE_MAX;
    }
    return number;
  }

  // Each output but the first is stored as twice its distance from the one before, plus 1 if it is
  // lower.
  Literal compact_output(const std::vector<std::pair<Literal, std::size_t>>& earlier) {
    const std::size_t n = next_number(0);
    Literal literal = n;
    if (!earlier.empty()) {
      const Literal before = earlier.back().first;
      literal = n % 2 == 1 ? before - n / 2 : before + n / 2;
    }
    if (literal / 2 > header_.variables)
      refuse_at(lines_, "output {} is an undefined literal", earlier.size() + 1);
    return literal;
  }

  // Gate k stores result − left and left − right.
  std::string_view read_binary_gates() {
    const std::size_t line = lines_.line() + 1;
    for (std::size_t k = 0; k < header_.gates; ++k) {
      const auto below = [&](Literal above) {
        const std::size_t gap = next_number(k);
        if (gap > above) refuse_at(line, "binary gate {} reads a literal below 0", k + 1);
        return above - gap;
      };
      const Literal result = 2 * (header_.inputs + k + 1);
      const Literal left = below(result);
      add_and(result, left, below(left), line);
    }
    return bytes_;
  }

  // Only symbols such as "i0 name" may follow, and a comment after "c". ABC puts binary data there.
  void require_trailer(std::string_view rest) const {
    Lines trailer(rest);
    while (const auto line = trailer.next()) {
      const std::string start = lower_case(line->substr(0, 2));
      if (start.starts_with('c')) return;
      if (start.size() < 2 || (start[0] != 'i' && start[0] != 'o') || start[1] < '0' ||
          start[1] > '9') {
        throw InputError(
            lines_.line() + trailer.number(),
            fmt::format("the header says {} gates, but more follows that is no symbol or comment",
                        header_.gates));
      }
    }
  }

  NumberedLines lines_;
  AigerHeader header_;
  bool has_crlf_;  // at the end of the header
  Wiring wiring_;
  std::string_view bytes_;  // the binary part that is yet to be read
};

}  // namespace

bool starts_as_aiger(std::string_view text, std::string_view tag) {
  if (lower_case(text.substr(0, 3)) != tag) return false;
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view counts = trimmed(line.substr(3));
  return counts.empty() || (counts.front() >= '0' && counts.front() <= '9' &&
                            line.find('=') == std::string_view::npos);
}

Graph parse_aiger(std::string_view bytes) { return AigerReader(bytes).read(); }

}  // namespace lemmacheck::detail
