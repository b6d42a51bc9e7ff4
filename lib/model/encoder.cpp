// The reference pass as an encoder, and as the engine of a decoder.

#include "lib/model/encoder.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/reference.hpp"
#include "lib/model/detail/rounding.hpp"

namespace lemmacheck {
namespace detail {
namespace {

RealVector word_vector(const Transformer& model, Symbol token) {
  RealVector x(model.word_embedding.columns());
  for (const auto& [c, weight] : model.word_embedding.row(token)) x[c] = weight;
  return x;
}

Trace in_fractions(const RealTrace& real) {
  Trace trace{fractions(real.embedding), {}, fractions(real.logits), real.decoded};
  for (const auto& [heads, after_attention, after_feed_forward] : real.layers) {
    trace.layers.push_back(
        LayerTrace{{}, fractions(after_attention), fractions(after_feed_forward)});
    for (const auto& [q, k, v, attended] : heads)
      trace.layers.back().heads.push_back(
          HeadTrace{fractions(q), fractions(k), fractions(v), fractions(attended)});
  }
  return trace;
}

bool holds_a_function(const Transformer& model) {
  for (const Layer& layer : model.layers) {
    if (layer.map) return true;
    for (const Head& head : layer.heads) {
      if (head.query_map || head.key_map || head.value_map || head.scale) return true;
    }
  }
  return model.position_function != nullptr;
}

class ReferencePass : public Pass {
 public:
  ReferencePass(const Transformer& model, NumberSystem numbers)
      : model_(model), numbers_(std::move(numbers)), keeps_the_past_(keeps_the_past(model)) {}

  Symbol feed(std::optional<Symbol> token, Trace* trace) override {
    words_.push_back(token ? word_vector(model_, *token) : at_.back().hidden());
    const std::size_t known = keeps_the_past_ && keeps_its_places() ? at_.size() : 0;
    if (known > 0) {  // only its keys and values are read again
      at_.back().embedding = RealVector();
      if (!model_.position_function) words_[known - 1] = RealVector();
      for (auto& layer : at_.back().layers) layer = {std::move(layer.heads), {}, {}};
    }
    reference::forward(OnNumbers{{numbers_}}, model_, Mask::causal, words_, at_, known);
    if (trace != nullptr) *trace = in_fractions(at_.back());
    return at_.back().decoded;
  }

  Word loop(const Word& prompt, std::vector<Trace>* traces) override {
    for (RealTrace& position : at_) position.embedding = position.hidden();
    std::vector<RealVector> words;
    for (std::size_t i = at_.size(); i < prompt.size(); ++i)
      words.push_back(word_vector(model_, prompt[i]));
    reference::forward(OnNumbers{{numbers_}}, model_, Mask::none, words, at_);
    Word decoded;
    for (const RealTrace& position : at_) {
      decoded.push_back(position.decoded);
      if (traces != nullptr) traces->push_back(in_fractions(position));
    }
    return decoded;
  }

  Vector hidden() override { return fractions(at_.back().hidden()); }
  Vector logits() override {
    return at_.empty() ? zeros(model_.output.rows()) : fractions(at_.back().logits);
  }
  const RealTrace* latest() const override { return at_.empty() ? nullptr : &at_.back(); }

 private:
  // Whether PE gives the earlier positions what it gave them at the last length.
  bool keeps_its_places() {
    if (!model_.position_function) return true;
    std::vector<RealVector> now;
    for (Position i = 1; i <= words_.size(); ++i)
      at_position(i, 0, model_.layers.size(),
                  [&] { now.push_back(model_.position_function(i, words_.size())); });
    places_.swap(now);
    return std::equal(now.begin(), now.end(), places_.begin());
  }

  const Transformer& model_;
  NumberSystem numbers_;
  bool keeps_the_past_;
  std::vector<RealVector> words_, places_;
  std::vector<RealTrace> at_;
};

}  // namespace

std::unique_ptr<Pass> load(const Transformer& model, const NumberSystem& numbers, Engine engine,
                           Mask usual) {
  validate(model);
  if (model.output.rows() == 0) refuse("a decoder needs OUT, which has no rows");
  if (engine == Engine::fast && is_plain(model, numbers, usual)) return fast_pass(model, numbers);
  return std::make_unique<ReferencePass>(model, numbers);
}

bool keeps_the_past(const Transformer& model) {
  for (const Layer& layer : model.layers) {
    for (const Head& head : layer.heads) {
      if (head.scale ||
          (head.mask && head.mask != Mask::causal && head.mask != Mask::strictly_causal))
        return false;
    }
  }
  return true;
}

void require_fit(const Transformer& model, std::span<const Symbol> tokens, std::size_t positions) {
  for (const Symbol token : tokens) {
    if (token >= model.symbols())
      refuse("symbol {} is outside the model's {} symbols", token, model.symbols());
  }
  const std::size_t most = model.positional.positions();
  if (most > 0 && positions > most)
    refuse("the positional table ends at position {}, and {} are needed", most, positions);
  if (positions == 0) return;
  ++passes_run.count;
  if (holds_a_function(model)) ++passes_run.with_a_map;
}

}  // namespace detail

std::vector<RealTrace> encode(const Transformer& model, const Word& tokens,
                              const NumberSystem& numbers) {
  detail::require_fit(model, tokens, 0);
  std::vector<RealVector> words;
  for (const Symbol token : tokens) words.push_back(detail::word_vector(model, token));
  return encode_vectors(model, words, numbers);
}

std::vector<RealTrace> encode_vectors(const Transformer& model,
                                      const std::vector<RealVector>& words,
                                      const NumberSystem& numbers) {
  validate(model);
  detail::require_fit(model, {}, words.size());
  std::vector<RealTrace> traces;
  detail::reference::forward(detail::OnNumbers{{numbers}}, model, Mask::none, words, traces);
  return traces;
}

RealVector attention_weights(const Transformer& model, const std::vector<RealTrace>& traces,
                             std::size_t layer, std::size_t head, Position position,
                             const NumberSystem& numbers) {
  if (layer - 1 >= model.layers.size() || head - 1 >= model.layers[layer - 1].heads.size() ||
      position - 1 >= traces.size() || layer > traces[position - 1].layers.size() ||
      head > traces[position - 1].layers[layer - 1].heads.size())
    detail::refuse("there is no head {} of layer {} at position {}", head, layer, position);
  RealVector weights = detail::reference::weights_at(
      detail::OnNumbers{{numbers}}, model.layers[layer - 1].heads[head - 1], Mask::none, traces,
      layer - 1, head - 1, position - 1);
  weights.resize(traces.size());
  return weights;
}

}  // namespace lemmacheck
