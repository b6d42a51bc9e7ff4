// Definition A.1, from top to bottom: first the whole pass, then each of its steps in the order in
// which they run, and last the operations that those are made of.

#include "lib/transformer/reference_pass.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

// 1. The pass.

void ReferencePass::forward(std::vector<RealVector> words) {
  const std::size_t first = traces_.size();
  const std::size_t n = first + words.size();
  traces_.resize(n, {.layout = model_.layout, .usual_mask = usual_mask_});

  for (std::size_t i = first; i < n; ++i) embed(i, std::move(words[i - first]));
  for (std::size_t l = 0; l < model_.layers.size(); ++l) {
    // Every position must have its key and its value before any position attends.
    for (std::size_t i = first; i < n; ++i) start_layer(l, i);
    for (std::size_t i = first; i < n; ++i) complete_layer(l, i);
  }
  for (std::size_t i = first; i < n; ++i) decode(i);
}

void ReferencePass::embed(std::size_t i, RealVector word) {
  traces_[i].embedding = embedded(a_, model_, std::move(word), i + 1, traces_.size());
  traces_[i].layers.reserve(model_.layers.size());
}

void ReferencePass::start_layer(std::size_t l, std::size_t i) {
  LayerTrace& here = traces_[i].layers.emplace_back();
  here.heads = project(a_, model_.layers[l], traces_[i].after(l), i + 1);
}

void ReferencePass::complete_layer(std::size_t l, std::size_t i) {
  LayerTrace& here = traces_[i].layers[l];
  for (std::size_t h = 0; h < here.heads.size(); ++h)
    here.heads[h].attended = attend(view_at(model_, a_.numbers(), usual_mask_, traces_, {l, h}, i));
  finish_layer(a_, model_.layers[l], traces_[i].after(l), here);
}

RealVector ReferencePass::attend(const View& view) {
  std::optional<RealVector> sum = a_.attended(view);
  if (!sum) throw UndefinedSoftmax(view.own + 1, view.index.first + 1, view.index.second + 1);
  return *std::move(sum);
}

void ReferencePass::decode(std::size_t i) {
  traces_[i].logits = logits_of(a_, model_, traces_[i].hidden());
  traces_[i].decoded = argmax(traces_[i].logits);
}

// 2. The embedding: h^(0) = WE(token) + PE(position).

RealVector word_vector(const Transformer& model, Real token) {
  const Formula is_symbol =
      is_concrete(token) ? Formula(0 <= token && token < model.symbols() && floor(token) == token)
                         : are_symbols({token}, model.symbols());
  if (is_concrete(is_symbol) && !is_symbol)
    refuse("symbol {} is outside the model's {} symbols", text_of(token), model.symbols());
  token = guarded(token, {is_symbol, "a token is none of the model's symbols"});

  RealVector word(model.width());
  if (is_concrete(token)) {
    for (const auto& [c, weight] : Sparse(model.word_embedding).row(as_count(token)))
      word[c] = weight;
    return word;
  }
  if (has_argument(token)) word.assign(model.width(), 0 * token);  // which keeps the guard
  for (Symbol symbol = 0; symbol < model.symbols(); ++symbol) {
    for (const auto& [c, weight] : Sparse(model.word_embedding).row(symbol))
      word[c] = choose(token == symbol, weight, word[c]);
  }
  return word;
}

std::vector<RealVector> word_vectors(const Transformer& model, const RealVector& tokens) {
  std::vector<RealVector> words;
  for (const Real& token : tokens) words.push_back(word_vector(model, token));
  return words;
}

namespace {

// x + [weights], where those are added to one block.
RealVector plus_block(TensorOperations& a, RealVector x, const Block& block, RealVector weights) {
  const auto first = x.begin() + static_cast<std::ptrdiff_t>(block.begin);
  RealVector part(first, first + static_cast<std::ptrdiff_t>(block.size));
  std::ranges::move(a.add(std::move(part), a.round(std::move(weights))), first);
  return x;
}

}  // namespace

RealVector embedded(TensorOperations& a, const Transformer& model, RealVector word,
                    const Real& position, const Real& n) {
  require_size("the word's vector", word.size(), model.width());
  RealVector x = a.round(std::move(word));
  if (const PositionalTable& table = model.positional; table.positions() > 0) {
    const auto known = static_cast<Position>(Rational(position).to_integer().value());
    RealVector row(table.columns().size);
    for (std::size_t k = 0; k < row.size(); ++k)
      row[k] = table.at(known, table.columns().begin + k);
    x = plus_block(a, std::move(x), table.columns(), std::move(row));
  }
  if (model.position_function)
    x = a.add(std::move(x), a.round(model.position_function(position, n)));
  for (const auto& [block, function] : model.positions) {
    RealVector part = function(position, n);
    require_size("the function of a block of the positions", part.size(), block.size);
    x = plus_block(a, std::move(x), block, std::move(part));
  }
  return x;
}

// 3. Each head makes a query, a key and a value.

namespace {

// W·x + b, or the map in place of W.
RealVector projected(TensorOperations& a, const Matrix& w, const VectorMap& map,
                     const RealVector& bias, const RealVector& x) {
  if (!map) return affine(a, std::max(w.rows(), bias.size()), w, x, bias);
  RealVector y = a.round(map(x));
  return a.add(std::move(y), a.round(bias));
}

RealVector rotated(TensorOperations& a, RealVector x, const Head& head, const Real& position) {
  if (head.rotary.empty()) return x;
  if (2 * head.rotary.size() > x.size()) refuse("the head is too small for its rotary angles");
  return a.rotated(std::move(x), position * head.rotary);
}

}  // namespace

std::vector<HeadTrace> project(TensorOperations& a, const Layer& layer, const RealVector& input,
                               const Real& position) {
  if (layer.heads.empty()) return {};
  const RealVector x = normalised(a, layer.before_attention, input);
  std::vector<HeadTrace> traces(layer.heads.size());
  for (std::size_t h = 0; h < traces.size(); ++h) {
    const Head& head = layer.heads[h];
    HeadTrace& trace = traces[h];
    trace.query = projected(a, head.query, head.query_map, head.query_bias, x);  // [head size]
    trace.key = projected(a, head.key, head.key_map, head.key_bias, x);          // [head size]
    trace.value = projected(a, head.value, head.value_map, head.value_bias, x);  // [value size]
    trace.query = rotated(a, std::move(trace.query), head, position);
    trace.key = rotated(a, std::move(trace.key), head, position);
    require_size("a value", trace.value.size(), head.output.columns());
  }
  return traces;
}

// 4. It scores the positions that it sees, and sums their values with the weights (1) or (2).

namespace {

std::pair<Real, Real> visible_range(Mask mask, const Real& i, const Real& n) {
  switch (mask) {
    case Mask::causal:
      return {1, i};
    case Mask::strictly_causal:
      return {1, i - 1};
    case Mask::anticausal:
      return {i, n};
    case Mask::strictly_anticausal:
      return {i + 1, n};
    case Mask::none:
      break;
  }
  return {1, n};
}

}  // namespace

std::pair<Real, Real> seen_from(Mask mask, std::size_t window, const Real& i, const Real& n) {
  const auto [first, last] = visible_range(mask, i, n);
  if (window == 0) return {first, last};
  const Real reach = window - 1;
  return {choose(first < i - reach, i - reach, first), choose(last > i + reach, i + reach, last)};
}

View view_at(const Transformer& model, const NumberSystem& numbers, Mask usual,
             const std::vector<Trace>& traces, HeadIndex index, std::size_t i) {
  const Head& head = model.layers[index.first].heads[index.second];
  const Mask mask = head.mask.value_or(usual);
  const auto [first, last] = seen_from(mask, head.window, i + 1, traces.size());
  const std::size_t begin = as_count(first) - 1;
  const Block seen{begin, as_count(last) - begin};
  return {head, index, head.rule.value_or(usual_rule(numbers)), mask, traces, i, seen};
}

RealVector Stepwise::scores(const View& view) {
  if (view.seen.size == 0) return {};
  const Real scale = a_.round(view.scale());
  const Real temperature = a_.round(view.head.temperature);
  RealVector scores;
  scores.reserve(view.seen.size);
  for (std::size_t j = view.seen.begin; j < view.seen.end(); ++j) {
    Real score = a_.divide(a_.multiply(a_.dot(view.query(), view.at(j).key), scale), temperature);
    if (view.head.score_bias) score = a_.add(score, a_.round(view.bias(j)));
    scores.push_back(std::move(score));
  }
  return scores;
}

namespace {

// The weight 1 at the first or the last of the best scores.
RealVector unique_hardmax(Rule rule, const RealVector& scores) {
  const std::vector<Formula> is_best = are_largest(scores);
  RealVector weights(scores.size());
  Formula is_taken = false;
  for (std::size_t step = 0; step < scores.size(); ++step) {
    const std::size_t j = rule == Rule::leftmost_hard ? step : scores.size() - 1 - step;
    weights[j] = is_best[j] && !is_taken;
    is_taken = is_taken || is_best[j];
  }
  return weights;
}

// The numerators of a softmax.
RealVector exponentials(const Rounding& a, RealVector scores) {
  if (a.numbers.is_fixed()) {
    // As in (1), nothing is subtracted first.
    for (Real& x : scores) x = apply(Step::rounded_exp, x, a.numbers.bits());
  } else {
    // Without rounding any shift will do, so no scores need to be compared.
    const Real shift = scores.front();
    for (Real& x : scores) x = a.round(exp(x - shift));
  }
  return scores;
}

}  // namespace

std::optional<RealVector> weights_of(const Rounding& a, Rule rule, const RealVector& scores) {
  if (scores.empty()) return scores;
  if (rule == Rule::leftmost_hard || rule == Rule::rightmost_hard)
    return unique_hardmax(rule, scores);
  RealVector weights = rule == Rule::softmax ? exponentials(a, scores) : are_largest(scores);
  const Real total = a.sum(weights);
  if (is_literally(total, 0)) return {};
  for (Real& weight : weights) weight = a.divide(weight, total);
  return weights;
}

std::optional<RealVector> Stepwise::weights(Rule rule, const RealVector& scores) {
  return weights_of(a_, rule, scores);
}

// The values fold in the order of their positions.
std::optional<RealVector> Stepwise::attended(const View& view) {
  const std::optional<RealVector> shares = weights(view.rule, scores(view));
  if (!shares) return {};
  RealVector sums(view.head.output.columns());
  for (std::size_t j = 0; j < view.seen.size; ++j) {
    if (is_literally((*shares)[j], 0)) continue;
    const RealVector& value = view.at(view.seen.begin + j).value;
    for (std::size_t c = 0; c < value.size(); ++c) a_.add_product(sums[c], (*shares)[j], value[c]);
  }
  return sums;
}

// 5. O adds those sums to the stream, and the feed-forward network follows.

void finish_layer(TensorOperations& a, const Layer& layer, const RealVector& input,
                  LayerTrace& trace) {
  const std::size_t width = input.size();

  // x ← x + O·(a_1, …, a_H) + b_O.
  std::vector<Product> products;
  products.reserve(trace.heads.size());
  for (std::size_t h = 0; h < trace.heads.size(); ++h)
    products.push_back({layer.heads[h].output, trace.heads[h].attended});
  const bool has_an_update = !products.empty() || !layer.attention_bias.empty();
  RealVector sum =
      has_an_update ? a.add(a.affine(width, products, layer.attention_bias), input) : input;
  trace.after_attention = normalised(a, layer.after_attention, std::move(sum));
  require_size("the vector after attention", trace.after_attention.size(), width);

  // x ← x + FF(x).
  const RealVector x = normalised(a, layer.before_feed_forward, trace.after_attention);
  RealVector update;
  if (layer.map) {
    update = a.round(layer.map(x));
    require_size("the result of the map", update.size(), width);
    update = a.add(std::move(update), a.round(layer.feed_forward.output_bias));
  } else {
    update = feed_forward(a, layer.feed_forward, x, width);
  }
  if (layer.feed_forward_residual) update = a.add(std::move(update), trace.after_attention);
  trace.after_feed_forward = normalised(a, layer.after_feed_forward, std::move(update));
  require_size("the vector after the layer", trace.after_feed_forward.size(), width);
}

RealVector feed_forward(TensorOperations& a, const FeedForward& network, const RealVector& x,
                        std::size_t size) {
  // Where W2 is open, b2 ends with the blocks that there were when it was made.
  const std::size_t written = network.output_bias.empty() ? size : network.output_bias.size();
  RealVector update =
      affine(a, written, network.w2, activations(a, network, x), network.output_bias);
  update.resize(size);
  return update;
}

RealVector activations(TensorOperations& a, const FeedForward& network, const RealVector& x) {
  return a.activated(network.activation, affine(a, network.units(), network.w1, x, network.bias));
}

RealVector Stepwise::activated(Activation activation, RealVector x) {
  for (Real& z : x) {
    if (activation == Activation::relu) z = relu(z);
    if (activation == Activation::step) z = z >= 0;
    if (activation == Activation::gelu) z = a_.round(z * (1 + erf(z / sqrt(Real(2)))) / 2);
  }
  return x;
}

// 6. OUT reads the last layer.

RealVector logits_of(TensorOperations& a, const Transformer& model, const RealVector& hidden) {
  const RealVector x = normalised(a, model.before_output, hidden);
  return affine(a, model.output.rows(), model.output, x, model.output_bias);
}

// 7. Products, norms and rotations.

RealVector affine(TensorOperations& a, std::size_t size, const Matrix& w, const RealVector& x,
                  const RealVector& bias) {
  if (w.rows() > 0 && !Sparse(w).fits(w.rows(), x.size()))
    require_size("the vector", x.size(), w.columns());
  const Product product{w, x};
  return a.affine(size, {&product, 1}, bias);
}

// One fold goes through all the products, and the bias comes last.
RealVector Stepwise::affine(std::size_t size, std::span<const Product> products,
                            const RealVector& bias) {
  RealVector sums(size);
  for (const auto& [w, x] : products) a_.add_products(sums, w, x);
  return a_.add_weights(std::move(sums), bias);
}

RealVector normalised(TensorOperations& a, const Norm& norm, const RealVector& x) {
  if (is_concrete(norm.epsilon) && norm.epsilon < 0) refuse("the ε of a norm is below 0");
  std::vector<RealVector> parts;
  if (norm.projections.empty()) parts.push_back(x);
  for (const Matrix& projection : norm.projections)
    parts.push_back(affine(a, projection.rows(), projection, x));

  std::size_t size = 0;
  for (const RealVector& part : parts) size += part.size();
  if (!norm.gain.empty()) require_size("the gain of a norm", norm.gain.size(), size);
  if (!norm.bias.empty()) require_size("the bias of a norm", norm.bias.size(), size);
  RealVector y = a.normalised(norm, std::move(parts));
  if (is_concrete(norm.epsilon)) return y;
  return guarded(1, {norm.epsilon >= 0, "the ε of a norm is below 0"}) * y;
}

RealVector normalised(TensorOperations& a, const std::optional<Norm>& norm, RealVector x) {
  return norm ? normalised(a, *norm, x) : std::move(x);
}

namespace {

RealVector divided_by_its_length(const Rounding& a, const Norm& norm, RealVector x) {
  if (x.empty()) return x;
  const Real count = a.round(x.size());
  if (norm.kind == Norm::layer) {
    const Real minus_mean = -a.divide(a.sum(x), count);
    for (Real& value : x) value = a.add(value, minus_mean);
  }
  const Real squares = norm.kind == Norm::euclidean ? a.dot(x, x) : a.divide(a.dot(x, x), count);
  const Real length = a.round(sqrt(a.add(squares, a.round(norm.epsilon))));

  const Formula vanishes = length == 0;
  if (norm.keeps_zero) {
    for (Real& value : x) value = choose(vanishes, 0, a.divide(value, choose(vanishes, 1, length)));
    return x;
  }
  if (is_concrete(vanishes) && vanishes)
    throw std::domain_error("a norm of zero, with no ε, is 0/0");
  for (Real& value : x) value = a.divide(value, length);
  return x;
}

}  // namespace

RealVector Stepwise::normalised(const Norm& norm, std::vector<RealVector> parts) {
  for (RealVector& part : parts) part = divided_by_its_length(a_, norm, std::move(part));
  RealVector y = joined(parts);
  for (std::size_t i = 0; i < norm.gain.size(); ++i)
    y[i] = a_.multiply(y[i], a_.round(norm.gain[i]));
  return a_.add_weights(std::move(y), norm.bias);
}

RealVector Stepwise::rotated(RealVector x, const RealVector& angles) {
  for (std::size_t k = 0; k < angles.size(); ++k) {
    const Real cosine = a_.round(cos(angles[k]));
    const Real sine = a_.round(sin(angles[k]));
    const RealVector pair{x[2 * k], x[2 * k + 1]};
    x[2 * k] = a_.dot({cosine, -sine}, pair);
    x[2 * k + 1] = a_.dot({sine, cosine}, pair);
  }
  return x;
}

}  // namespace lemmacheck::detail
