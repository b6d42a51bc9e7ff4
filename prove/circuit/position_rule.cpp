#include "prove/circuit/position_rule.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lib/fast/engine.hpp"
#include "lib/transformer/fields.hpp"
#include "lib/transformer/reference_pass.hpp"
#include "prove/circuit/diagram_scope.hpp"

namespace lemmacheck::detail {
namespace {

void require_followable(const Transformer& model) {
  using enum Feature;
  const UsualAttention usual{Rule::softmax, Mask::causal};
  const Features features = features_of(model, usual);
  if (features.has(position_function))
    throw GivenUp("the method needs a positional table, not a function");
  if (features_of(model.word_embedding).has(irrational_weight))
    throw GivenUp("the method needs a word embedding of fractions");
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    for (const Head& head : model.layers[l].heads) {
      if (l > 0 && !is_idle(head))
        throw GivenUp(fmt::format(
            "layer {} has attention, and the method follows only that of the first", l + 1));
      if (model.layers[l].before_attention || !features_of(head, usual).are_among({}))
        throw GivenUp(
            "the method follows only causal softmax heads whose weights are fractions, with no "
            "norm before them, no bias, no scale and no window");
    }
  }
  // The reference pass handles these for the method. A decoder ignores the loop, and a layer with
  // no heads ignores its norm before attention.
  if (!features.are_among({attention_bias, norm_before_attention, other_norm, layer_map,
                           no_residual, network_bias, other_activation, layers_outside_loop,
                           output_bias, irrational_weight}))
    throw GivenUp("the method does not follow this architecture");
}

std::vector<Coordinate> columns_read_later(const Transformer& model) {
  const Block table = model.positional.positions() > 0 ? model.positional.columns() : Block();
  std::vector<Coordinate> columns = read_after_attention(model);
  std::erase_if(columns, [&](Coordinate c) { return c - table.begin >= table.size; });
  return columns;
}

}  // namespace

PositionRules::PositionRules(const Transformer& model, NumberSystem numbers, Diagrams& diagrams)
    : model_(model),
      numbers_(std::move(numbers)),
      diagrams_(diagrams),
      scope_(std::make_shared<DiagramScope>(diagrams)),
      columns_(columns_read_later(model)) {
  require_followable(model);
}

Real PositionRules::of_token(std::size_t variable, const std::function<Real(Symbol)>& value) {
  return scope_->as_real(
      diagrams_.branch(variable, [&](Symbol x) { return diagrams_.leaf(value(x)); }));
}

// Where no match covers the two tokens the score is taken to be −B, whose exponential is 0 too.
Real PositionRules::score(const Target& target, std::size_t variable, const TargetTables& tables) {
  const auto is_in = [&](std::size_t token, std::size_t set) {
    const auto has = [&](Symbol x) {
      return std::ranges::binary_search(tables.token_sets[set], x);
    };
    return of_token(token, has) == 1;
  };
  Real result = -numbers_.largest();
  for (const auto& [own, theirs, value] : target.matches)
    result = choose(is_in(1, own) && is_in(variable, theirs), value, result);
  return result;
}

// The positions that are no targets would add zeros to each fold, which change nothing.
RealVector PositionRules::attended(const Head& head, const std::vector<Target>& targets,
                                   std::size_t first_variable, const TargetTables& tables) {
  const Rounding a{numbers_};
  RealVector sums(head.output.columns());
  if (is_idle(head)) return sums;
  RealVector scores;
  for (std::size_t j = 0; j < targets.size(); ++j)
    scores.push_back(score(targets[j], first_variable + j, tables));
  const std::optional<RealVector> weights = weights_of(a, Rule::softmax, scores);
  if (!weights || targets.empty()) throw std::domain_error("the softmax is 0/0");
  for (std::size_t j = 0; j < targets.size(); ++j) {
    const std::vector<Vector>& values = tables.values[targets[j].values];
    for (std::size_t c = 0; c < sums.size(); ++c)
      a.add_product(sums[c], (*weights)[j],
                    of_token(first_variable + j, [&](Symbol x) { return values[x][c]; }));
  }
  return sums;
}

Real PositionRules::decoded(const Vector& encoding, const Sight& sight,
                            const TargetTables& tables) {
  const Rounding a{numbers_};
  RealVector x;
  for (Coordinate c = 0; c < model_.width(); ++c)
    x.push_back(of_token(1, [&](Symbol own) { return a.round(model_.word_embedding.at(own, c)); }));
  for (std::size_t i = 0; i < columns_.size(); ++i)
    x[columns_[i]] = a.add(x[columns_[i]], a.round(encoding[i]));

  Stepwise operations(numbers_);
  std::size_t variable = 2;
  for (std::size_t l = 0; l < model_.layers.size(); ++l) {
    const Layer& layer = model_.layers[l];
    LayerTrace trace;
    for (std::size_t h = 0; l == 0 && h < layer.heads.size(); ++h) {
      trace.heads.emplace_back().attended =
          attended(layer.heads[h], sight.targets[h], variable, tables);
      variable += sight.targets[h].size();
    }
    finish_layer(operations, layer, x, trace);
    x = std::move(trace.after_feed_forward);
  }
  return argmax(logits_of(operations, model_, x));
}

PositionRule PositionRules::at(Position position, const Sight& sight, const TargetTables& tables) {
  std::pair kind(Vector(), sight.targets);
  for (const Coordinate c : columns_) kind.first.push_back(model_.positional.at(position, c));
  const auto [entry, is_new] = rules_.try_emplace(kind);
  if (!is_new) return entry->second;

  PositionRule& rule = entry->second;
  scope_->is_undefined = 0;
  try {
    rule.symbol = scope_->as_diagram(decoded(kind.first, sight, tables));
    rule.is_undefined = scope_->as_diagram(scope_->is_undefined);
  } catch (const std::domain_error&) {  // on every token alike
    rule.is_undefined = diagrams_.leaf(1);
  }
  return rule;
}

}  // namespace lemmacheck::detail
