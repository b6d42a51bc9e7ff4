#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "lib/graph/graph.hpp"
#include "lib/model/engine.hpp"

namespace lemmacheck::detail {

enum class ModelKind { cot, looped, coconut };

/// "cot", "looped" or "coconut".
std::string_view name_of(ModelKind kind);
/// "step", "loop" or "thought".
std::string iteration_of(ModelKind kind);

struct ModelOptions {
  ModelKind kind = ModelKind::cot;
  std::optional<int> precision;
  bool exact = false;
  Engine engine = Engine::fast;
  /// If set, receives the lines of the trace. Otherwise a terminal shows progress.
  std::function<void(const std::string&)> trace;
};

struct ModelRun {
  Word output;
  std::size_t iterations = 0;  ///< counted as they ran
  int precision = 0;
  std::size_t width = 0;
  std::size_t nonzero_parameters = 0;
};

/// Compiles the graph and decodes the input from the weights.
/// Throws std::invalid_argument if the precision is too low or the model would be past the limits.
ModelRun run_model(const Graph& graph, const Word& input, const ModelOptions& options);

}  // namespace lemmacheck::detail
