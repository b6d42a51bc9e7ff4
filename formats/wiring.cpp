#include "formats/wiring.hpp"

#include <algorithm>
#include <charconv>

#include "formats/gate_order.hpp"

namespace lemmacheck::detail {

bool NumberedLines::next() {
  numbers_.clear();
  word_ = lines_.next().value_or("");
  const bool has_line = !word_.empty();
  while (!word_.empty() && word_.front() >= '0' && word_.front() <= '9') {
    if (numbers_.size() > 3 * max_nodes)
      fail(fmt::format("the line is past the limit of {} numbers", 3 * max_nodes));
    const auto [end, error] =
        std::from_chars(word_.data(), word_.data() + word_.size(), numbers_.emplace_back());
    if (error != std::errc() || numbers_.back() > UINT32_MAX)
      fail("a number is past the limit of 2^32 − 1");
    word_.remove_prefix(static_cast<std::size_t>(end - word_.data()));
    // Most numbers are followed by one blank and a digit or a letter, and that needs no trimming.
    const bool is_usual = word_.size() > 1 && word_[0] == ' ' && word_[1] >= '0' && word_[1] <= 'z';
    word_ = is_usual ? word_.substr(1) : trimmed(word_);
  }
  if (word_.find('/') != std::string_view::npos) word_ = word_.substr(0, word_.find("//"));
  return has_line;
}

void NumberedLines::require(std::string_view what) {
  if (!next())
    fail(fmt::format("the file is cut short, or its header is wrong: {} is missing", what));
}

Wiring::Wiring(std::size_t wires, std::string noun, std::size_t header_line)
    : noun_(std::move(noun)) {
  if (wires > max_wires)
    refuse_at(header_line, "the header's {}s are past the limit of {}", noun_, max_wires);
  node_of_.resize(wires);
}

void Wiring::define(std::size_t wire, std::size_t line) {
  if (wire >= node_of_.size())
    refuse_at(line, "{} {} is past the count in the header", noun_, wire);
  if (is_defined(wire))
    refuse_at(line, "{} {} is defined twice, first on line {}", noun_, wire,
              line_of_node_[node_of_[wire]]);
  require_within_node_limit(line_of_node_.size(), line);
  node_of_[wire] = static_cast<std::uint32_t>(line_of_node_.size());
  line_of_node_.push_back(static_cast<std::uint32_t>(line));
}

void Wiring::add_input(std::size_t wire, std::size_t line) {
  define(wire, line);
  ++graph_.inputs;
}

void Wiring::add_gate(std::size_t wire, const Function& function, std::vector<std::size_t> operands,
                      std::size_t line) {
  define(wire, line);
  graph_.add_gate(function, std::move(operands));
}

void Wiring::add_output(std::size_t wire, std::size_t line) {
  graph_.outputs.push_back(wire);
  line_of_output_.push_back(static_cast<std::uint32_t>(line));
}

Node Wiring::node_of(std::size_t wire, std::size_t line) const {
  if (!is_defined(wire)) refuse_at(line, "{} {} is undefined", noun_, wire);
  return node_of_[wire];
}

Graph Wiring::finish() && {
  for (Node node = graph_.inputs + 1; node <= graph_.size(); ++node)
    for (Node& argument : graph_.gate(node).arguments)
      argument = node_of(argument, line_of_node_[node]);
  for (std::size_t j = 0; j < graph_.outputs.size(); ++j)
    graph_.outputs[j] = node_of(graph_.outputs[j], line_of_output_[j]);
  if (const std::vector<Node> cycle = sort_gates(graph_); !cycle.empty()) {
    const auto name_of = [&](Node node) {
      return fmt::format("{} {}", noun_, std::ranges::find(node_of_, node) - node_of_.begin());
    };
    throw InputError(line_of_node_[cycle.front()], cycle_message(cycle, name_of));
  }
  return std::move(graph_);
}

}  // namespace lemmacheck::detail
