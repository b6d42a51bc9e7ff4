#include <cmath>

#include <sys/resource.h>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"
#include "tools/cli/commands.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t max_weights = std::size_t{1} << 23U;
constexpr std::size_t max_table_cells = std::size_t{1} << 29U;
constexpr std::size_t max_cached_values = std::size_t{1} << 27U;
constexpr std::size_t max_projection_rows = std::size_t{1} << 25U;
constexpr std::size_t max_latent_nodes = std::size_t{1} << 18U;

void require_at_most(std::size_t count, std::size_t limit, const char* what) {
  if (count > limit)
    refuse("the model would have about {} {}, past the limit of {}", count, what, limit);
}

void require_work_within(double work, int log_of_limit, const std::string& what,
                         const ModelOptions& options) {
  if (options.limits_work && work > std::ldexp(1, log_of_limit))
    refuse("this would take about {:.2g} {}, past the limit of 2^{}; --no-work-limit lifts it",
           work, what, log_of_limit);
}

// A few minutes' worth.
int log_of_work_limit(const NumberSystem& numbers) { return numbers.is_float() ? 39 : 30; }

// With no Q, every position has the same query, and so they share their work.
bool scores_every_pair(const Head& head, const NumberSystem& numbers) {
  if (head.query.nonzeros() > 0 || head.query_map || !head.rotary.empty() ||
      detail::is_relative(head))
    return true;
  const bool is_rounded = numbers.is_fixed() || numbers.is_float();
  return head.mask.value_or(Mask::none) != Mask::none && is_rounded;
}

// A number of the reals keeps its formula, and those of all the numbers that it came from.
double bytes_of_pass(const Transformer& model, double n, const NumberSystem& numbers,
                     bool keeps_every_vector) {
  constexpr double of_a_number = 24, of_a_vector = 48, of_a_formula = 400, of_a_pair = 32;
  const auto width = static_cast<double>(model.width());
  const auto logits = static_cast<double>(model.output.rows());
  double most = 0;
  double all = of_a_number * logits;
  double formulas = of_a_formula * (6 * width + logits);
  for (const Layer& layer : model.layers) {
    double vectors = 2 * (of_a_vector + of_a_number * width);
    formulas += of_a_formula * (16 * width + 5 * static_cast<double>(layer.feed_forward.units()));
    for (const Head& head : layer.heads) {
      const auto size = static_cast<double>(2 * head.key.rows() + head.value.rows());
      vectors += 6 * of_a_vector + of_a_number * size;
      formulas += 3 * of_a_formula * size + (scores_every_pair(head, numbers) ? of_a_pair * n : 0);
    }
    most = std::max(most, vectors);
    all += vectors;
  }
  return n * (4 * of_a_vector + of_a_number * width + (keeps_every_vector ? all : most) +
              (numbers.is_real() ? formulas : 0));
}

}  // namespace

CotProgram compile_within_limits(Graph graph, const ModelOptions& options) {
  const std::size_t symbols = graph.alphabet;
  const std::size_t inputs = graph.inputs;
  const CotPlan plan = plan_cot_compilation(std::move(graph), options.precision);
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
  require_work_within(static_cast<double>(weights) * static_cast<double>(plan.graph.size()), 40,
                      "multiplications", options);
  return compile_plan(plan, inputs);
}

LatentPlan plan_within_limits(const Graph& graph, Latent kind, const ModelOptions& options) {
  const std::size_t symbols = graph.alphabet;
  std::size_t edges = 0;
  for (const Gate& gate : graph.gates) edges += gate.arguments.size();
  require_at_most(std::max(graph.size(), graph.outputs.size()), max_latent_nodes,
                  "slots, one for each node");
  std::size_t weights = (5 * edges + 14 * graph.size() + 3 * graph.outputs.size()) * symbols;
  require_at_most(weights, max_weights, "nonzero weights");

  LatentPlan plan = plan_latent(graph, kind, options.precision);
  std::vector<std::size_t> sizes;
  for (const Operation& f : operations_of(plan.graph)) sizes.push_back(approximator_size(f));
  for (const Gate& gate : plan.graph.gates)
    weights += gate.arguments.empty() ? symbols : sizes[gate.function];
  require_at_most(weights, max_weights, "nonzero weights");

  const bool is_looped = kind == Latent::looped;
  const std::size_t gathered = plan.positions * plan.input_values().size;
  require_at_most(gathered + (is_looped ? plan.prompt * plan.layout.width() : 0), max_cached_values,
                  "values in its states");
  require_at_most(plan.positions * plan.keep.through(plan.select).size, max_table_cells,
                  "entries in its positional table");
  const std::size_t evaluations = plan.positions * (is_looped ? plan.passes : 1);
  const std::size_t each = weights + gathered + plan.positions;
  require_work_within(static_cast<double>(evaluations) * static_cast<double>(each), 34,
                      "multiplications", options);
  return plan;
}

void require_little_work(const Transformer& model, std::size_t length, const NumberSystem& numbers,
                         const ModelOptions& options, bool is_decoding) {
  const ParameterCount count = count_parameters(model);
  std::size_t for_a_position = count.total() - count.positional - model.word_embedding.nonzeros() +
                               model.width() + model.output.rows();
  const auto n = static_cast<double>(length);
  if (is_decoding && options.engine != Engine::reference &&
      suits_fast_engine(model, numbers, Mask::causal))
    return require_work_within(n * static_cast<double>(for_a_position), 40, "multiplications",
                               options);
  std::size_t for_a_pair = 0;
  for (const Layer& layer : model.layers) {
    for_a_position += 8 * model.width() + layer.feed_forward.units();
    for (const Head& head : layer.heads) {
      if (is_decoding || scores_every_pair(head, numbers))
        for_a_pair += head.key.rows() + head.value.rows() + 8;
    }
  }
  // A mask that looks ahead makes every step a whole pass.
  const double passes = is_decoding && !keeps_the_past(model) ? n : 1;
  require_work_within(
      passes * n * (static_cast<double>(for_a_position) + n * static_cast<double>(for_a_pair)),
      log_of_work_limit(numbers), "operations in " + numbers.name(), options);
}

void require_little_memory(const Transformer& model, std::size_t length,
                           const NumberSystem& numbers, const ModelOptions& options,
                           bool keeps_every_vector) {
  constexpr rlim_t mebibyte = rlim_t{1} << 20U;
  constexpr rlim_t usual_limit = 8192 * mebibyte;
  rlimit cap{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &cap);
  const rlim_t limit = std::min(usual_limit, cap.rlim_cur);
  const double bytes =
      bytes_of_pass(model, static_cast<double>(length), numbers, keeps_every_vector);
  if (options.limits_work && bytes > static_cast<double>(limit))
    refuse("this would take about {:.0f} MiB, past {} of {} MiB; --no-work-limit lifts the check",
           bytes / mebibyte, limit < usual_limit ? "this process's cap" : "the limit",
           limit / mebibyte);
}

}  // namespace lemmacheck::detail
