#pragma once

#include <optional>
#include <string>

namespace lemmacheck::detail {

struct RunOptions {
  std::string graph;
  std::optional<std::string> input;
  std::optional<int> precision;
  bool exact = false;
  bool trace = false;
  bool json = false;
};

/// Compiles a graph, decodes the input from the weights, and compares with direct evaluation.
/// Returns the exit status. Throws std::invalid_argument on a wrong call or bad input.
int run_command(const RunOptions& options);

}  // namespace lemmacheck::detail
