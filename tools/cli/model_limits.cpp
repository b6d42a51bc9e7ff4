#include "tools/cli/model_limits.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace lemmacheck::detail {
namespace {

constexpr std::size_t max_weights = std::size_t{1} << 23U;
constexpr std::size_t max_table_cells = std::size_t{1} << 29U;
constexpr std::size_t max_cached_values = std::size_t{1} << 27U;
constexpr std::size_t max_projection_rows = std::size_t{1} << 25U;

void require_at_most(std::size_t count, std::size_t limit, const char* what) {
  if (count > limit) {
    throw std::invalid_argument(
        fmt::format("the model would have about {} {}, past the limit of {}", count, what, limit));
  }
}

}  // namespace

CotProgram compile_within_limits(const Graph& graph, std::optional<int> precision) {
  const CotPlan plan = plan_cot_compilation(graph, precision);
  const std::size_t symbols = graph.alphabet;
  std::size_t weights = 2 * plan.heads * plan.position.size * (1 + symbols) + plan.arguments.size +
                        7 * plan.values.size;
  for (const Operation& f : plan.labels) weights += approximator_size(f);
  require_at_most(weights, max_weights, "nonzero weights outside its positional table");
  require_at_most(plan.graph.size() * plan.label.through(plan.predecessors).size, max_table_cells,
                  "entries in its positional table");
  require_at_most(plan.graph.size() * symbols, max_cached_values,
                  "cached values (nodes × symbols)");
  require_at_most(plan.heads * plan.layout.width(), max_projection_rows,
                  "rows of O (heads × width)");
  return compile_cot(plan, graph.inputs);
}

}  // namespace lemmacheck::detail
