#include "generators/detail/smaller.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

namespace lemmacheck::gen::detail {
namespace {

std::size_t total(const std::vector<std::size_t>& values) {
  return std::accumulate(values.begin(), values.end(), std::size_t{0});
}

std::size_t complexity(const Function& function) {
  if (const auto* family = std::get_if<Family>(&function.rule)) {
    return static_cast<std::size_t>(*family);
  }
  const std::size_t families = all_families().size();
  if (const auto* threshold = std::get_if<Threshold>(&function.rule)) {
    return families + threshold->count;
  }
  return 2 * families + total(std::get<Table>(function.rule).values);
}

std::array<std::size_t, 9> measure(const Computation& computation) {
  const Graph& graph = computation.graph;
  std::size_t edges = 0;
  std::size_t functions = 0;
  std::size_t indices = total(graph.outputs) + total(computation.input);
  for (const Function& function : graph.functions) functions += complexity(function);
  for (const Gate& gate : graph.gates) {
    edges += gate.arguments.size();
    indices += gate.function + total(gate.arguments);
  }
  return {size_of(graph),       graph.size(),           graph.gates.size(), edges,  graph.alphabet,
          graph.outputs.size(), graph.functions.size(), functions,          indices};
}

std::size_t parts_of(const Transformer& model) {
  std::size_t parts = model.positional.positions() + count_parameters(model).total();
  for (const Layer& layer : model.layers)
    parts += 1 + layer.heads.size() + layer.feed_forward.units();
  return parts;
}

template <class T>
bool is_shorter_or_earlier(const std::vector<T>& a, const std::vector<T>& b) {
  if (a.size() != b.size()) return a.size() < b.size();
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a != a.end() && is_smaller(*in_a, *in_b);
}

Vector distance_from_exact(const Distortion& distortion) {
  return concatenate({distortion.right + filled(distortion.right.size(), -1),
                      distortion.wrong,
                      {distortion.penalty - 1, distortion.ballast, distortion.junk}});
}

}  // namespace

std::size_t size_of(const Graph& graph) {
  std::size_t size = graph.size() + graph.outputs.size() + graph.alphabet;
  for (const Gate& gate : graph.gates) size += gate.arguments.size();
  return size;
}

bool is_smaller(const Rational& a, const Rational& b) {
  return std::tuple(a.denominator(), abs(a), a.sign() < 0) <
         std::tuple(b.denominator(), abs(b), b.sign() < 0);
}

bool is_smaller(const Vector& a, const Vector& b) { return is_shorter_or_earlier(a, b); }
bool is_smaller(const Word& a, const Word& b) { return is_shorter_or_earlier(a, b); }
bool is_smaller(const std::vector<Operation>& a, const std::vector<Operation>& b) {
  return is_shorter_or_earlier(a, b);
}

bool is_smaller(const NumberSystem& a, const NumberSystem& b) {
  return a.precision() < b.precision();
}

bool is_smaller(const Transformer& a, const Transformer& b) { return parts_of(a) < parts_of(b); }

bool is_smaller(const Operation& a, const Operation& b) {
  return std::tuple(a.arity, a.alphabet, complexity(a.function)) <
         std::tuple(b.arity, b.alphabet, complexity(b.function));
}

bool is_smaller(const Computation& a, const Computation& b) { return measure(a) < measure(b); }

bool is_smaller(const Distortion& a, const Distortion& b) {
  return is_smaller(distance_from_exact(a), distance_from_exact(b));
}

}  // namespace lemmacheck::gen::detail
