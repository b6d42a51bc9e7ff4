#pragma once

#include <optional>
#include <string>

#include "tools/cli/model_run.hpp"

namespace lemmacheck::detail {

struct RunOptions {
  std::string graph;
  std::optional<std::string> input;
  std::optional<std::string> input_file;
  ModelOptions model;
  bool trace = false;
  bool json = false;
};

/// Compiles a graph, decodes the input from the weights, and compares with direct evaluation.
/// Returns the exit status. Throws std::invalid_argument on a wrong call or bad input.
int run_command(const RunOptions& options);

/// Compiles a graph and writes its weights.
int export_command(const std::string& graph, const std::string& output,
                   std::optional<int> precision);

}  // namespace lemmacheck::detail
