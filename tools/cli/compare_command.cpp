#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "generators/tasks.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

struct Task {
  std::string name;
  std::vector<std::size_t> sizes;
  Graph (*graph)(std::size_t);
  rc::Gen<Word> (*input)(std::size_t);
};

std::vector<Task> tasks() {
  const auto expression = [](std::size_t n) { return gen::expression_graph(n); };
  const auto expression_input = [](std::size_t n) { return gen::expression_input(n); };
  return {{"word problem", {4, 8, 16}, gen::word_problem_graph, gen::word_problem_input},
          {"connectivity", {4, 8, 16}, gen::connectivity_graph, gen::connectivity_input},
          {"expression", {4, 16, 64}, expression, expression_input},
          {"edit distance", {2, 4, 8}, gen::edit_distance_graph, gen::edit_distance_input}};
}

constexpr std::array model_kinds{ModelKind::cot, ModelKind::looped, ModelKind::coconut};
constexpr auto task_columns = "{:<13} {:>3} {:>5} {:>5}";
constexpr auto model_columns = " | {:>8} {:>5} {:>2} {:>7}";

// One row, as JSON and as a line.
std::pair<Json, std::string> measure(const Task& task, std::size_t n) {
  const Graph graph = task.graph(n);
  const Word input = task.input(n)(rc::Random(n)).value();
  Json row{{"task", task.name}, {"n", n}, {"size", graph.size()}, {"depth", depth(graph)}};
  std::string line = fmt::format(task_columns, task.name, n, graph.size(), depth(graph));
  row["agrees"] = true;
  for (const ModelKind kind : model_kinds) {
    const auto [output, iterations, s, width, weights] = run_model(graph, input, {kind});
    if (output != evaluate(graph, input)) row["agrees"] = false;
    row[std::string(name_of(kind))] = {{"iterations", iterations},
                                       {"precision", s},
                                       {"width", width},
                                       {"nonzero_parameters", weights}};
    line += fmt::format(model_columns, iterations, width, s, weights);
  }
  return {row, line + (row["agrees"] == true ? "\n" : "  DISAGREES\n")};
}

}  // namespace

int compare_command(const Call& call) {
  std::string header =
      fmt::format("{:29} | {:<25} | {:<25} | {}\n", "", "cot", "looped", "coconut") +
      fmt::format(task_columns, "task", "n", "size", "depth");
  for (const ModelKind kind : model_kinds)
    header += fmt::format(model_columns, iteration_of(kind) + 's', "width", "s", "weights");
  if (!call.json) print(header + '\n');
  Json rows = Json::array();
  for (const Task& task : tasks()) {
    for (const std::size_t n : task.sizes) {
      const auto [row, line] = measure(task, n);
      rows.push_back(row);
      if (!call.json) print(line);
    }
  }
  if (call.json) print(json_text({{"format", "lemmacheck-comparison/1"}, {"rows", rows}}));
  return std::ranges::all_of(rows, [](const Json& row) { return row["agrees"] == true; }) ? 0 : 1;
}

}  // namespace lemmacheck::detail
