#include "generators/detail/model_sampling.hpp"

#include "generators/detail/number_range.hpp"
#include "generators/detail/require_range.hpp"
#include "generators/numbers.hpp"

namespace lemmacheck::gen::detail {
namespace {

constexpr std::size_t symbols_of_any_model = 3;

Rational extreme_weight(Dice& dice, const NumberSystem& numbers) {
  const Rational far = numbers.is_float() ? 16 : reach(numbers);  // or most cases would overflow
  const Rational sign = dice.one_in(2) ? 1 : -1;
  const int s = numbers.is_fixed() ? numbers.precision() : 2;
  switch (dice.below(8)) {
    case 0:
      return sign * far;
    case 1:  // rounded when the model is loaded
      return sign * dice.pick<Rational>({{1, 3}, 2 * far, Rational::power_of_two(-s - 1)});
    case 2:  // near the least score whose exponential is not 0
      return round_down(Rational(-693 * (s + 1), 1000), s) +
             Rational::power_of_two(-s) * (Rational(dice.below(4)) - 1);
    case 3:
    case 4:
      return NumberRange(numbers, -far, far).sample(dice);
    default:
      return sign * dice.pick<Rational>({1, 1, 2, {1, 2}});
  }
}

}  // namespace

ModelSampler::ModelSampler(const Dice& dice, NumberSystem numbers, Weights weights)
    : dice_(dice), numbers_(std::move(numbers)), is_moderate_(weights == Weights::moderate) {
  if (is_moderate_) return;
  pool_ = vector(dice_.between(1, 4));
  pool_.resize(2 * pool_.size(), 1);
}

Transformer ModelSampler::default_model(Range positions) {
  require_range(positions, "position counts");
  const std::size_t symbols = dice_.between(1, 3);
  Transformer model;
  const Block token = model.layout.add("token", dice_.between(1, 2));
  const Block coded = model.layout.add("position", dice_.between(1, 6));
  model.layout.add("free", dice_.between(0, 2));
  width_ = model.width();
  model.word_embedding = matrix(symbols, dice_.one_in(4) ? width_ : token.size);
  model.word_embedding.grow(0, width_ - model.word_embedding.columns());
  model.output = matrix(symbols, width_);
  model.positional = table(dice_.sized(positions.least, positions.most), coded);
  model.layers.resize(dice_.one_in(2) ? 1 : dice_.between(2, 3));
  for (Layer& each : model.layers) each = layer();
  return model;
}

Transformer ModelSampler::any_model(std::size_t width, std::size_t layers) {
  Transformer model;
  const Block x = model.layout.add("x", width);
  width_ = width;
  model.word_embedding = matrix(symbols_of_any_model, width);
  if (dice_.one_in(2))
    model.positions = {{x.part(0), [](const Real& i, const Real&) { return i / 7; }}};
  while (model.layers.size() < layers) vary_architecture(model.layers.emplace_back(layer()));
  model.before_output = norm();
  model.output = matrix(2, width);
  return model;
}

Word ModelSampler::word(std::size_t length) {
  Word tokens(length);
  for (Symbol& token : tokens) token = dice_.below(symbols_of_any_model);
  return tokens;
}

Rational ModelSampler::weight() {
  if (!is_moderate_) return extreme_weight(dice_, numbers_);
  return numbers_.round(Rational(static_cast<int>(dice_.below(2001)) - 1000, 999));
}

Vector ModelSampler::vector(std::size_t size) {
  Vector values(size);
  for (Rational& value : values) value = weight();
  return values;
}

Matrix ModelSampler::matrix(std::size_t rows, std::size_t columns) {
  Matrix result(rows, columns);
  if (is_moderate_) {  // one in three is mostly zeros
    const std::size_t rarity = dice_.one_in(3) ? 12 : 1;
    for (std::size_t i = 0; i < rows * columns; ++i) {
      if (dice_.one_in(rarity)) result.add(i / columns, i % columns, weight());
    }
    return result;
  }
  // Most rows have one term, so that keys take few values.
  for (std::size_t i = 0; i < rows && columns > 0; ++i) {
    for (std::size_t terms = dice_.pick<std::size_t>({0, 1, 1, 1, 1, 1, 2, columns}); terms > 0;
         --terms) {
      const std::size_t column = dice_.below(columns);
      result.add(i, column, dice_.pick(pool_));
    }
  }
  return result;
}

PositionalTable ModelSampler::table(std::size_t positions, const Block& block) {
  PositionalTable result(positions, block);
  for (std::size_t i = 0; i < block.size; ++i) {
    const Vector values = vector(dice_.pick<std::size_t>({1, 2, 2, 2, 3, 4, 6}));
    for (Position position = 1; position <= positions; ++position)
      result.set(position, block[i], dice_.pick(values));
  }
  return result;
}

Layer ModelSampler::layer() {
  Layer result;
  for (std::size_t heads = dice_.pick<std::size_t>({0, 1, 1, 2, 3}); heads > 0; --heads)
    add_head(result);
  FeedForward& network = result.feed_forward;
  network.bias = vector(dice_.between(0, is_moderate_ ? width_ : 4));
  network.w1 = matrix(network.bias.size(), width_);
  network.w2 = matrix(width_, network.bias.size());
  return result;
}

void ModelSampler::add_head(Layer& layer) {
  Head head;
  if (!layer.heads.empty() && dice_.one_in(2)) {  // the same keys, and often the same values
    head = layer.heads.back();
    if (dice_.one_in(3)) head.value = matrix(head.value.rows(), width_);
  } else {
    head.key = matrix(dice_.one_in(12) ? dice_.between(31, 35) : dice_.between(0, 5), width_);
    head.value = matrix(dice_.between(1, is_moderate_ ? width_ : 3), width_);
  }
  head.query = dice_.one_in(4) ? head.key : matrix(head.key.rows(), width_);
  head.output = matrix(width_, head.value.rows());
  layer.heads.push_back(std::move(head));
}

std::optional<Norm> ModelSampler::norm() {
  if (dice_.one_in(2)) return {};
  Norm result{static_cast<Norm::Kind>(dice_.below(3)), Real(1, 100'000)};
  if (dice_.one_in(2)) result.gain = vector(width_);
  if (dice_.one_in(2)) result.bias = vector(width_);
  if (dice_.one_in(4))
    result.projections = {matrix(width_ / 2, width_), matrix(width_ - width_ / 2, width_)};
  return result;
}

void ModelSampler::vary_architecture(Head& head) {
  head.rule = dice_.one_in(2) ? Rule::softmax : static_cast<Rule>(dice_.below(4));
  head.mask = static_cast<Mask>(dice_.below(5));
  if (dice_.one_in(2)) head.query_bias = vector(head.query.rows());
  if (dice_.one_in(2)) head.value_bias = vector(head.value.rows());
  if (dice_.one_in(2)) head.temperature = dice_.one_in(2) ? 4 : sqrt(Real(3));
  if (dice_.one_in(4)) head.scale = [](const Real& n) { return 100 / n; };
  if (head.key.rows() >= 2 && dice_.one_in(3)) head.rotary = {Real(1, 3)};
  if (dice_.one_in(4)) head.score_bias = [](const Real& i, const Real& j) { return (j - i) / 2; };
  if (dice_.one_in(4)) head.window = 1 + dice_.below(3);
}

void ModelSampler::vary_architecture(Layer& layer) {
  for (Head& head : layer.heads) vary_architecture(head);
  layer.feed_forward.activation = static_cast<Activation>(dice_.below(3));
  if (dice_.one_in(2)) layer.feed_forward.output_bias = vector(width_);
  if (dice_.one_in(2)) layer.attention_bias = vector(width_);
  layer.feed_forward_residual = !dice_.one_in(4);
  layer.before_attention = norm();
  layer.after_attention = norm();
  layer.before_feed_forward = norm();
}

}  // namespace lemmacheck::gen::detail
