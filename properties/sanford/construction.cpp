#include "properties/sanford/construction.hpp"

namespace lemmacheck::sanford {
namespace {

RealVector on_circle(const Real& units, const Real& full_turn) {
  return sinusoid(units / full_turn, {2 * Real::pi()});
}

// A causal softmax head whose best score leads by at least that of half a unit on the circle. By
// Lemma A.2 it then fetches within 1/4, since no value is above `most`.
Head scaled_head(const VectorMap& query, const VectorMap& key, const Form& value, std::size_t most,
                 const Real& full_turn) {
  const Real margin = 1 - cos(Real::pi() / full_turn);
  return {.value = value,
          .output = h.fetched,
          .mask = Mask::causal,
          .query_map = query,
          .key_map = key,
          .temperature = 1 / scale_for(margin, most + 1, 2 * most + 8, 2)};
}

}  // namespace

Real scale_for(const Real& margin, std::size_t n, std::size_t most, int bits) {
  return ceil((log(Real(2 * n * most) * Rational::power_of_two(bits)) / margin).bounds(4).high);
}

Head look_up(std::size_t n, const std::function<Real(const RealVector&)>& tau, const Block& first,
             const Block& second) {
  const auto query = [=](const RealVector& x) { return on_circle(tau(x), n); };
  const auto key = [=](const RealVector& x) {
    const Real& i = x[h.index[0]];
    return choose(i == 0, {0, 0}, on_circle(i, n));
  };
  return scaled_head(query, key, stacked({first, second}), n, n);
}

Head last_occurrence(std::size_t n, std::size_t symbols, const Block& mu_1, const Angles& angles) {
  const Real full_turn = angles.full_turn(symbols);
  const auto query = [=](const RealVector& x) {
    return joined({on_circle(angles.of(x[h.symbol[0]], x[h.index[0]]), full_turn), {1}});
  };
  const auto key = [=](const RealVector& x) {
    const Real& i = x[h.index[0]];
    const Real& symbol = x[mu_1[0]];
    const RealVector of_start{0, 0, on_circle(angles.start, full_turn)[0]};
    const RealVector never_wins{0, 0, -2};
    const RealVector of_symbol = joined({on_circle(angles.of(symbol, i), full_turn), {0}});
    return choose(i == 0, of_start, choose(symbol == 0, never_wins, of_symbol));
  };
  return scaled_head(query, key, stacked({h.index, h.symbol}), std::max(n, symbols), full_turn);
}

Layer layer_of(const Head& head, const Store& store) {
  const auto map = [=](RealVector x) {
    const Real first = floor(x[h.fetched[0]] + Real(1, 2));
    const Real second = floor(x[h.fetched[1]] + Real(1, 2));
    x[h.fetched[0]] = 0;
    x[h.fetched[1]] = 0;
    store(x, first, second);
    return x;
  };
  return {.heads = {head}, .map = map, .feed_forward_residual = false};
}

std::vector<Trace> run_on(const std::vector<Layer>& layers, const RealVector& word,
                          const NumberSystem& numbers, const RealVector& previous) {
  std::vector<RealVector> inputs(word.size() + 1, RealVector(h.layout.width()));
  for (std::size_t i = 1; i <= word.size(); ++i) {
    inputs[i][h.index[0]] = i;
    inputs[i][h.symbol[0]] = word[i - 1] + 1;
    if (!previous.empty()) inputs[i][h.previous[0]] = previous.at(i - 1) + 1;
  }
  return encode_vectors({.layout = h.layout, .layers = layers}, inputs, numbers);
}

}  // namespace lemmacheck::sanford
