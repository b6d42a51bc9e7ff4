#include "ctest/mutants/weights.hpp"

#include <set>

#include <fmt/ranges.h>

#include "harness/detail/outcome.hpp"

namespace lemmacheck::mutants {
namespace {

using Role = std::function<std::string(std::size_t row, std::size_t column)>;

std::string sign_of(const Real& x) { return x > 0 ? "+" : x < 0 ? "-" : "0"; }

class Walk {
 public:
  std::vector<Weight> found;

  void operator()(FeedForward& network) { add("", network); }

  void operator()(GatedFunction& gated) {
    layout_ = gated.layout;
    add("layer 1 ", gated.first);
    add("layer 2 ", gated.second);
  }

  void operator()(Transformer& model) {
    layout_ = model.layout;
    const Role by_column = [&](std::size_t, Coordinate c) { return block_of(c); };
    add("WE", model.word_embedding, by_column);
    add(model.positional);
    for (std::size_t l = 0; l < model.layers.size(); ++l) {
      const std::string layer = fmt::format("layer {} ", l + 1);
      for (Head& head : model.layers[l].heads) {
        add(layer + "Q", head.query, by_column);
        add(layer + "K", head.key, by_column);
        add(layer + "V", head.value, by_column);
        add(layer + "O", head.output, [&](Coordinate c, std::size_t) { return block_of(c); });
      }
      add(layer, model.layers[l].feed_forward);
    }
    add("OUT", model.output, by_column);
  }

 private:
  std::string block_of(Coordinate coordinate) const {
    for (const auto& [name, block] : layout_.blocks()) {
      if (coordinate < block.end()) return detail::without_index(name);
    }
    return "x";
  }

  void add(const std::string& name, Matrix& matrix, const Role& role) {
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      for (const Term& term : detail::Sparse(matrix).row(row)) {
        found.push_back({fmt::format("{}[{}, {}]", name, row + 1, term.index + 1),
                         fmt::format("{} {}{}", name, sign_of(term.weight), role(row, term.index)),
                         Rational(term.weight), [&matrix, row, term](const Rational& x) {
                           matrix.add(row, term.index, x - term.weight);
                         }});
      }
    }
  }

  void add(PositionalTable& table) {
    for (Position i = 1; i <= table.positions(); ++i) {
      for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c) {
        if (table.at(i, c) == 0) continue;
        found.push_back({fmt::format("PE[{}, {}]", i, c + 1), "PE " + block_of(c), table.at(i, c),
                         [&table, i, c](const Rational& x) { table.set(i, c, x); }});
      }
    }
  }

  // "ReLU(+z -t, bias -) to -token".
  std::string describe_unit(const FeedForward& network, std::size_t unit) const {
    std::set<std::string> reads;
    std::set<std::string> writes;
    for (const Term& term : detail::Sparse(network.w1).row(unit))
      reads.insert(sign_of(term.weight) + block_of(term.index));
    for (Coordinate c = 0; c < network.outputs(); ++c) {
      if (const Real weight = network.w2.at(c, unit); weight != 0)
        writes.insert(sign_of(weight) + block_of(c));
    }
    return fmt::format("ReLU({}, bias {}) to {}", fmt::join(reads, " "),
                       sign_of(network.bias[unit]), fmt::join(writes, " "));
  }

  void add(const std::string& layer, FeedForward& network) {
    std::vector<std::string> units;
    for (std::size_t unit = 0; unit < network.units(); ++unit)
      units.push_back(" of " + describe_unit(network, unit));
    add(layer + "W1", network.w1,
        [&](std::size_t unit, Coordinate c) { return block_of(c) + units[unit]; });
    for (std::size_t unit = 0; unit < network.units(); ++unit) {
      Real& bias = network.bias[unit];
      if (bias == 0) continue;
      found.push_back({fmt::format("{}b[{}]", layer, unit + 1), layer + "b" + units[unit],
                       Rational(bias), [&bias](const Rational& x) { bias = x; }});
    }
    add(layer + "W2", network.w2,
        [&](Coordinate c, std::size_t unit) { return block_of(c) + units[unit]; });
  }

  Layout layout_;
};

}  // namespace

std::vector<Weight> nonzero_weights(Weights& weights) {
  Walk walk;
  std::visit(walk, weights);
  return std::move(walk.found);
}

}  // namespace lemmacheck::mutants
