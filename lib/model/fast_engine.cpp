// The fast engine: Definition A.1 alone, in F_s or the rationals, with caches and an index of keys.

#include <algorithm>

#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/pass.hpp"
#include "lib/model/detail/raw_table.hpp"
#include "lib/number/detail/machine_fixed_point.hpp"

namespace lemmacheck::detail {
namespace {

template <OrderedArithmetic A>
class FastPass final : public Pass {
 public:
  using Value = typename A::Value;
  using State = std::vector<Value>;  // [width]

  FastPass(const Transformer& model, const A& a)
      : model_(model),
        a_(a),
        palette_(encode_all(RawTable::palette(model.positional), a)),
        output_(model.output, a),
        states_(1, State(model.width())),
        position_row_(model.positional.columns().size),
        logits_(model.output.rows()) {
    for (std::size_t l = 0; l < model.layers.size(); ++l) {
      attention_.emplace_back(model, l, a);
      feed_forward_.emplace_back(model.layers[l].feed_forward, a);
    }
    for (Symbol token = 0; token < model.symbols(); ++token) {
      words_.emplace_back();
      for (const Term& term : model.word_embedding.row(token))
        words_.back().push_back({term.index, a.encode(term.weight)});
    }
  }

  Symbol feed(std::optional<Symbol> token, Trace* trace) override {
    ++positions_;
    token ? embed(*token, positions_, states_[0]) : add_position(positions_, states_[0]);
    run(positions_, trace);
    return decode(states_[0], trace);
  }

  Word loop(const Word& prompt, std::vector<Trace>* traces) override {
    states_.resize(prompt.size());
    for (; positions_ < prompt.size(); ++positions_)
      embed(prompt[positions_], positions_ + 1, states_[positions_]);
    for (auto& attention : attention_) attention.clear();
    if (traces != nullptr) traces->resize(prompt.size());
    run(1, traces != nullptr ? traces->data() : nullptr);
    Word decoded;
    for (std::size_t i = 0; i < prompt.size(); ++i)
      decoded.push_back(decode(states_[i], traces != nullptr ? &(*traces)[i] : nullptr));
    return decoded;
  }

  Vector hidden() const override { return decode_all(states_.back(), a_); }
  Vector logits() const override { return decode_all(logits_, a_); }

 private:
  // x ← WE(token) + PE(position).
  void embed(Symbol token, Position position, State& x) const {
    x.assign(model_.width(), Value{});
    RawTable::look_up(model_.positional, position, palette_.data(),
                      x.data() + model_.positional.columns().begin);
    for (const auto& [index, weight] : words_[token]) x[index] = a_.add(weight, x[index]);
  }

  // x ← x + PE(position).
  void add_position(Position position, State& x) {
    RawTable::look_up(model_.positional, position, palette_.data(), position_row_.data());
    Coordinate c = model_.positional.columns().begin;
    for (std::size_t i = 0; i < position_row_.size(); ++i, ++c)
      x[c] = a_.add(x[c], position_row_[i]);
  }

  // All layers (5), on the states from position `first` on. Each attends to all of them, and to
  // what the caches hold. So one at a time is causal attention (3), and all at once is full
  // attention (7).
  void run(Position first, Trace* traces) {
    for (std::size_t i = 0; traces != nullptr && i < states_.size(); ++i)
      traces[i].embedding = decode_all(states_[i], a_);
    for (std::size_t l = 0; l < attention_.size(); ++l) {
      for (const State& x : states_) attention_[l].remember(a_, x);
      for (std::size_t i = 0; i < states_.size(); ++i) {
        State& x = states_[i];
        LayerTrace* trace = traces != nullptr ? &traces[i].layers.emplace_back() : nullptr;
        attention_[l].apply(a_, first + i, x, trace);  // x ← x + O·(a_1, …, a_H)
        if (trace != nullptr) trace->after_attention = decode_all(x, a_);
        feed_forward_[l].apply(a_, x);  // x ← x + W2·ReLU(W1·x + b)
        if (trace != nullptr) trace->after_feed_forward = decode_all(x, a_);
      }
    }
  }

  // argmax(OUT·x), the lowest on a tie.
  Symbol decode(const State& x, Trace* trace) {
    output_.multiply(a_, x, logits_);
    const auto best = static_cast<Symbol>(std::ranges::max_element(logits_) - logits_.begin());
    if (trace != nullptr) trace->logits = logits();
    if (trace != nullptr) trace->decoded = best;
    return best;
  }

  const Transformer& model_;
  A a_;
  std::vector<std::vector<Weighted<Value>>> words_;
  std::vector<Value> palette_;
  std::vector<LoadedAttention<A>> attention_;
  std::vector<LoadedFeedForward<A>> feed_forward_;
  LoadedMatrix<A> output_;
  std::size_t positions_ = 0;
  std::vector<State> states_;
  std::vector<Value> position_row_;
  std::vector<Value> logits_;
};

bool is_plain_layer(const Layer& layer, std::size_t width, Rule rule, Mask mask) {
  const FeedForward& network = layer.feed_forward;
  return std::ranges::all_of(layer.heads,
                             [&](const Head& head) { return is_plain(head, rule, mask); }) &&
         network.activation == Activation::relu && network.output_bias.empty() &&
         network.inputs() == width && network.outputs() == width && !layer.map &&
         layer.feed_forward_residual && layer.attention_bias.empty() && !layer.before_attention &&
         !layer.after_attention && !layer.before_feed_forward && !layer.after_feed_forward;
}

}  // namespace

bool is_plain(const Head& head, Rule rule, Mask mask) {
  return head.rule.value_or(rule) == rule && head.mask.value_or(mask) == mask &&
         head.query_bias.empty() && head.key_bias.empty() && head.value_bias.empty() &&
         !head.query_map && !head.key_map && !head.value_map && !head.scale &&
         head.temperature == 1 && head.rotary.empty();
}

bool is_plain(const Transformer& model, const NumberSystem& numbers, Mask usual) {
  for (const Layer& layer : model.layers) {
    if (!is_plain_layer(layer, model.width(), usual_rule(numbers), usual)) return false;
  }
  return (numbers.is_exact() || numbers.is_fixed()) && model.positional.positions() > 0 &&
         !model.position_function && !model.before_output && model.output_bias.empty();
}

std::unique_ptr<Pass> fast_pass(const Transformer& model, const NumberSystem& numbers) {
  if (numbers.is_exact()) return std::make_unique<FastPass<Exact>>(model, Exact{});
  const FixedPoint& fixed = numbers.fixed_point();
  if (fixed.precision() > MachineFixedPoint::max_precision)
    return std::make_unique<FastPass<FixedPoint>>(model, fixed);
  return std::make_unique<FastPass<MachineFixedPoint>>(model, MachineFixedPoint(fixed));
}

}  // namespace lemmacheck::detail
