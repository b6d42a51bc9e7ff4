#include "lib/prove/detail/position_rule.hpp"

#include <algorithm>

#include "lib/model/detail/reference.hpp"
#include "lib/model/detail/rounding.hpp"

namespace lemmacheck::detail {

// Decision diagrams as one more arithmetic of the reference pass. Their leaves go through Rounding.
struct DiagramScalars {
  using Value = Diagram;
  using Operator = Diagrams::Operator;
  Diagrams& diagrams;
  const NumberSystem& numbers;
  mutable Diagram is_undefined{};
  mutable std::unordered_map<const void*, Operator> operators{};

  // Each lambda is one operation, with its own results.
  template <class OnLeaves>
  Diagram on_each(Diagram x, Diagram y, OnLeaves on_leaves, bool zero_is_neutral = false) const {
    static char key;
    Operator& operation = operators[&key];
    if (!operation.on_leaves) {
      operation.on_leaves = [on_leaves, a = Rounding{numbers}](const Real& u, const Real& v) {
        return *Real(on_leaves(a, u, v)).fraction();
      };
      operation.zero_is_neutral = zero_is_neutral;
    }
    return diagrams.apply(operation, x, y);
  }

  static bool is_zero(Diagram x) { return x.id == 0; }
  bool vanishes(Diagram x) const {
    is_undefined =
        on_each(is_undefined, x, [](auto, auto& was, auto& u) { return u == 0 ? 1 : was; });
    return false;
  }

  Diagram constant(const Rational& x) const { return diagrams.leaf(numbers.round(x)); }
  static Diagram round(Diagram x) { return x; }
  Diagram negate(Diagram x) const { return multiply(constant(-1), x); }
  Diagram add(Diagram x, Diagram y) const {
    return on_each(
        x, y, [](auto a, auto& u, auto& v) { return a.add(u, v); }, true);
  }
  Diagram multiply(Diagram x, Diagram y) const {
    return on_each(x, y, [](auto a, auto& u, auto& v) { return a.multiply(u, v); });
  }
  Diagram divide(Diagram x, Diagram y) const {
    return on_each(x, y, [](auto a, auto& u, auto& v) { return v == 0 ? 0 : a.divide(u, v); });
  }
  Diagram root(Diagram x) const {
    return on_each(x, {}, [](auto a, auto& u, auto&) { return a.root(u); });
  }
  Diagram activate(Activation activation, Diagram z) const {
    return on_each(z, diagrams.leaf(static_cast<int>(activation)), [](auto a, auto& u, auto& kind) {
      return a.activate(static_cast<Activation>(*kind.fraction()->to_integer()), u);
    });
  }
  std::vector<Diagram> exponentials(std::vector<Diagram> scores) const {
    for (Diagram& x : scores)
      x = on_each(x, {}, [](auto a, auto& u, auto&) { return a.exponentials({u})[0]; });
    return scores;
  }
  [[noreturn]] static std::vector<Diagram> best(const std::vector<Diagram>& /*scores*/) {
    throw GivenUp("the method does not follow hard attention");
  }
  [[noreturn]] static std::vector<Diagram> apply(const VectorMap& /*map*/,
                                                 const std::vector<Diagram>& /*x*/) {
    throw GivenUp("the method does not follow a map");
  }

  // These are exact, and no part of the model.
  Diagram larger(Diagram x, Diagram y) const {
    return on_each(x, y, [](auto, auto& u, auto& v) { return std::max(u, v); });
  }
  Diagram argmax(const std::vector<Diagram>& logits) const {
    Diagram best = logits.front();
    Diagram index;
    for (Symbol c = 1; c < logits.size(); ++c) {
      const Diagram wins =
          on_each(logits[c], best, [](auto, auto& u, auto& v) { return u > v ? 1 : 0; });
      index = larger(index,
                     on_each(wins, diagrams.leaf(c), [](auto, auto& u, auto& v) { return u * v; }));
      best = larger(best, logits[c]);
    }
    return index;
  }
};

namespace {

void require_followable(const Transformer& model) {
  if (model.position_function) throw GivenUp("the method needs a positional table, not a function");
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    for (const Head& head : model.layers[l].heads) {
      if (l > 0 && !is_idle(head))
        throw GivenUp(fmt::format(
            "layer {} has attention, and the method follows only that of the first", l + 1));
      if (model.layers[l].before_attention || !is_plain(head, Rule::softmax, Mask::causal))
        throw GivenUp(
            "the method follows only causal softmax heads, with no norm before them, no bias and "
            "no scale");
    }
  }
}

std::vector<Coordinate> places_read_later(const Transformer& model) {
  const Block table = model.positional.positions() > 0 ? model.positional.columns() : Block();
  std::vector<Coordinate> columns = read_after_attention(model);
  std::erase_if(columns, [&](Coordinate c) { return c - table.begin >= table.size; });
  return columns;
}

}  // namespace

struct PositionRules::Pass {
  const Transformer& model;
  NumberSystem numbers;
  Diagrams& diagrams;
  std::vector<Coordinate> columns;
  Folds<DiagramScalars> a;

  Pass(const Transformer& weights, NumberSystem arithmetic, Diagrams& all)
      : model(weights),
        numbers(std::move(arithmetic)),
        diagrams(all),
        columns(places_read_later(weights)),
        a{{all, numbers}} {}

  Diagram score(const Target& target, std::size_t variable, const TargetTables& tables) {
    const Diagram lowest = a.constant(-numbers.fixed_point().largest());  // whose exp is 0
    const auto only_on = [&](std::size_t set, std::size_t token, Diagram x) {
      return diagrams.branch(token, [&](Symbol symbol) {
        return std::ranges::binary_search(tables.token_sets[set], symbol) ? x : lowest;
      });
    };
    Diagram all = lowest;
    for (const auto& [own, theirs, value] : target.matches)
      all = a.larger(all, only_on(theirs, variable, only_on(own, 1, a.constant(value))));
    return all;
  }

  // The positions that are no targets add zeros to each fold, which change nothing.
  std::vector<Diagram> attended(const Head& head, const std::vector<Target>& targets,
                                std::size_t first, const TargetTables& tables) {
    std::vector<Diagram> sum(head.output.columns());
    if (is_idle(head)) return sum;
    std::vector<Diagram> scores;
    for (std::size_t j = 0; j < targets.size(); ++j)
      scores.push_back(score(targets[j], first + j, tables));
    const std::vector<Diagram> weights = reference::attention_weights(a, Rule::softmax, scores);
    for (std::size_t j = 0; j < targets.size(); ++j) {
      const std::vector<Vector>& values = tables.values[targets[j].values];
      for (std::size_t c = 0; c < sum.size(); ++c)
        a.add_product(sum[c], weights[j], diagrams.branch(first + j, [&](Symbol x) {
          return a.constant(values[x][c]);
        }));
    }
    return sum;
  }

  PositionRule rule(const Vector& place, const Sight& sight, const TargetTables& tables) {
    a.is_undefined = {};
    std::vector<Diagram> x;
    for (Coordinate c = 0; c < model.width(); ++c)
      x.push_back(diagrams.branch(
          1, [&](Symbol own) { return a.constant(model.word_embedding.at(own, c)); }));
    for (std::size_t i = 0; i < columns.size(); ++i)
      x[columns[i]] = a.add(x[columns[i]], a.constant(place[i]));
    std::size_t variable = 2;
    for (const Layer& layer : model.layers) {
      BasicLayerTrace<std::vector<Diagram>> trace;
      for (std::size_t h = 0; &layer == model.layers.data() && h < layer.heads.size(); ++h) {
        trace.heads.emplace_back().attended =
            attended(layer.heads[h], sight.targets[h], variable, tables);
        variable += sight.targets[h].size();
      }
      reference::finish_layer(a, layer, x, trace);
      x = std::move(trace.after_feed_forward);
    }
    const Diagram symbol = a.argmax(reference::logits(a, model, x));
    return {symbol, a.is_undefined};
  }
};

PositionRules::PositionRules(const Transformer& model, const NumberSystem& numbers,
                             Diagrams& diagrams)
    : pass_(std::make_unique<Pass>(model, numbers, diagrams)) {
  require_followable(model);
}
PositionRules::~PositionRules() = default;

PositionRule PositionRules::at(Position position, const Sight& sight, const TargetTables& tables) {
  std::pair kind(Vector(), sight.targets);
  for (const Coordinate c : pass_->columns)
    kind.first.push_back(pass_->model.positional.at(position, c));
  if (const auto known = rules_.find(kind); known != rules_.end()) return known->second;
  return rules_.emplace(kind, pass_->rule(kind.first, sight, tables)).first->second;
}

}  // namespace lemmacheck::detail
