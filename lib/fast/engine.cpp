// The fast engine: Definition A.1 alone, in F_s or the rationals, with caches and an index of keys.

#include "lib/fast/engine.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lib/fast/arithmetic.hpp"
#include "lib/fast/attention.hpp"
#include "lib/transformer/fields.hpp"
#include "lib/transformer/positional_table.hpp"

namespace lemmacheck::detail {
namespace {

template <Arithmetic A>
class FastModel final : public LoadedModel {
 public:
  using Value = typename A::Value;

  FastModel(const Transformer& model, const A& a, Mask usual)
      : model_(model),
        usual_mask_(usual),
        a_(a),
        palette_(encode_all(RawTable::palette(model.positional), a)),
        output_(model.output, a),
        x_(model.width()),
        position_row_(model.positional.columns().size),
        logits_(model.output.rows()) {
    for (std::size_t l = 0; l < model.layers.size(); ++l) {
      attention_.emplace_back(model, l, a);
      feed_forward_.emplace_back(model.layers[l].feed_forward, a);
    }
    for (Symbol token = 0; token < model.symbols(); ++token) {
      words_.emplace_back();
      for (const Term& term : Sparse(model.word_embedding).row(token))
        words_.back().push_back({term.index, a.encode(weight_of(term))});
    }
    if (std::is_integral_v<Value> && !attention_.empty() &&
        std::none_of(attention_.begin() + 1, attention_.end(),
                     std::mem_fn(&LoadedAttention<A>::has_heads)))
      read_later_ = read_after_attention(model);
  }

  Symbol feed(std::optional<Symbol> token, Trace* trace) override {
    if (!token) finish();
    is_unfinished_ = false;
    ++positions_;
    if (token) {
      embed(*token, positions_);
    } else {
      add_position(positions_);
    }
    if (trace != nullptr) start_trace(*trace);
    for (std::size_t l = 0; l < attention_.size(); ++l) {
      attention_[l].remember(a_, x_);
      if (read_later_ && token && trace == nullptr)
        return decode_memoised(attention_[0].attend(a_, positions_, x_, nullptr));
      apply_layer(l, positions_, trace);
    }
    return decode(trace);
  }

  // Full attention (7) needs every position's key before any query. So the positions take turns,
  // from one layer with heads to the next, and only their nonzero values wait in between.
  Word loop(const Word& prompt, bool /*is_last*/, std::vector<Trace>* traces) override {
    if (traces != nullptr) traces->resize(prompt.size());
    for (auto& attention : attention_) attention.clear();
    states_.resize(prompt.size());
    Word decoded;
    for (std::size_t first = 0, stage = 0; decoded.empty(); ++stage) {
      std::size_t end = stage == 0 ? 0 : first + 1;
      while (end < attention_.size() && !attention_[end].has_heads()) ++end;
      for (std::size_t i = 0; i < prompt.size(); ++i) {
        Trace* trace = traces != nullptr ? &(*traces)[i] : nullptr;
        if (i < positions_) {
          restore(states_[i]);
        } else {
          embed(prompt[i], ++positions_);
        }
        if (trace != nullptr && stage == 0) start_trace(*trace);
        for (std::size_t l = first; l < end; ++l) apply_layer(l, i + 1, trace);
        if (end < attention_.size()) {
          attention_[end].remember(a_, x_);
        } else {
          decoded.push_back(decode(trace));
        }
        states_[i].clear();
        append_nonzeros<Value>(states_[i], x_);
      }
      first = end;
    }
    return decoded;
  }

  RealVector hidden() override {
    finish();
    return decode_all(x_, a_);
  }
  RealVector logits() override {
    finish();
    return decode_all(logits_, a_);
  }

 private:
  void start_trace(Trace& trace) const {
    trace = {.embedding = decode_all(x_, a_), .layout = model_.layout, .usual_mask = usual_mask_};
  }

  // x ← WE(token) + PE(position).
  void embed(Symbol token, Position position) {
    restore({});
    RawTable::look_up(model_.positional, position, palette_.data(),
                      x_.data() + model_.positional.columns().begin);
    for (const auto& [index, weight] : words_[token]) x_[index] = a_.add(weight, x_[index]);
  }

  // x ← x + PE(position).
  void add_position(Position position) {
    RawTable::look_up(model_.positional, position, palette_.data(), position_row_.data());
    Coordinate c = model_.positional.columns().begin;
    for (std::size_t i = 0; i < position_row_.size(); ++i, ++c)
      x_[c] = a_.add(x_[c], position_row_[i]);
  }

  void restore(const std::vector<Weighted<Value>>& nonzeros) {
    std::ranges::fill(x_, Value{});
    for (const auto& [index, value] : nonzeros) x_[index] = value;
  }

  // One layer of (3), (5) or (7), over the positions that it remembers.
  void apply_layer(std::size_t l, Position position, Trace* whole) {
    LayerTrace* trace = whole != nullptr ? &whole->layers.emplace_back() : nullptr;
    attention_[l].attend(a_, position, x_, trace);
    attention_[l].add_attended(a_, x_);
    if (trace != nullptr) trace->after_attention = decode_all(x_, a_);
    feed_forward_[l].apply(a_, x_);
    if (trace != nullptr) trace->after_feed_forward = decode_all(x_, a_);
  }

  // argmax(OUT·x), the lowest on a tie.
  Symbol decode(Trace* trace) {
    output_.multiply(a_, x_, logits_);
    const auto best = static_cast<Symbol>(std::ranges::max_element(logits_) - logits_.begin());
    if (trace != nullptr) {
      trace->logits = decode_all(logits_, a_);
      trace->decoded = Real(best);
    }
    return best;
  }

  // If only the first layer has heads, the symbol depends only on what they gave and on the
  // coordinates that are read later. Most positions repeat those, and so skip the rest.
  Symbol decode_memoised(const std::vector<Value>& attended) {
    is_unfinished_ = true;
    if constexpr (std::is_integral_v<Value>) {
      memo_key_.assign(attended.begin(), attended.end());
      for (const Coordinate c : *read_later_)
        memo_key_.push_back(static_cast<std::uint64_t>(x_[c]));
      if (!memo_) memo_.emplace(memo_key_.size(), 0);
      std::optional<Symbol> known;
      memo_->for_each_equal(memo_key_, [&](std::size_t i) { known = symbols_[i]; });
      if (known) return *known;
      if (memo_->size() * (memo_key_.size() + 4) < most_remembered) {
        memo_->append(memo_key_);
        return symbols_.emplace_back(finish());
      }
    }
    return finish();
  }

  // The rest of a position that `decode_memoised` left unfinished. Returns its symbol, or 0 if
  // there is none.
  Symbol finish() {
    if (!std::exchange(is_unfinished_, false)) return 0;
    attention_[0].add_attended(a_, x_);
    for (auto& network : feed_forward_) network.apply(a_, x_);
    return decode(nullptr);
  }

  static constexpr std::size_t most_remembered = std::size_t{1} << 18U;  // words
  const Transformer& model_;
  Mask usual_mask_;
  A a_;
  std::vector<std::vector<Weighted<Value>>> words_;
  std::vector<Value> palette_;
  std::vector<LoadedAttention<A>> attention_;
  std::vector<LoadedFeedForward<A>> feed_forward_;
  LoadedMatrix<A> output_;
  std::size_t positions_ = 0;
  std::vector<Value> x_;                              // [width], at the position in hand
  std::vector<std::vector<Weighted<Value>>> states_;  // of a looped model
  std::vector<Value> position_row_;
  std::vector<Value> logits_;

  std::optional<std::vector<Coordinate>> read_later_;  // set if `decode_memoised` applies
  std::vector<std::uint64_t> memo_key_;
  std::optional<CodeTable> memo_;
  Word symbols_;  // one for each key of the memo
  bool is_unfinished_ = false;
};

void mark_columns(std::vector<bool>& marks, const Matrix& w) {
  for (std::size_t i = 0; i < w.rows(); ++i) {
    for (const Term& term : Sparse(w).row(i)) marks[term.index] = true;
  }
}

}  // namespace

bool suits_fast_engine(const Transformer& model, const NumberSystem& numbers, Mask usual) {
  if (!numbers.is_exact() && !(numbers.is_fixed() && is_concrete(numbers.bits()))) return false;
  return model.positional.positions() > 0 &&
         features_of(model, {usual_rule(numbers), usual}).are_among({});
}

std::unique_ptr<LoadedModel> load_fast(const Transformer& model, const NumberSystem& numbers,
                                       Mask usual) {
  if (numbers.is_exact()) return std::make_unique<FastModel<Exact>>(model, Exact{}, usual);
  const FixedPoint& fixed = numbers.fixed_point();
  if (fixed.precision() > MachineFixedPoint::max_precision)
    return std::make_unique<FastModel<WideFixedPoint>>(model, WideFixedPoint{fixed}, usual);
  return std::make_unique<FastModel<MachineFixedPoint>>(model, MachineFixedPoint(fixed), usual);
}

std::vector<Coordinate> read_after_attention(const Transformer& model) {
  const Features features = features_of(model);
  const bool reads_all = features.has(Feature::layer_map) || features.has(Feature::other_norm);
  std::vector<bool> is_read(model.width(), reads_all);
  if (!reads_all) {
    mark_columns(is_read, model.output);
    for (const Layer& layer : model.layers) mark_columns(is_read, layer.feed_forward.w1);
  }
  std::vector<bool> is_embedded(model.width());
  mark_columns(is_embedded, model.word_embedding);
  const Block& table = model.positional.columns();
  for (Coordinate c = table.begin; c < table.end(); ++c) is_embedded[c] = true;

  std::vector<Coordinate> columns;
  for (Coordinate c = 0; c < model.width(); ++c) {
    if (is_read[c] && is_embedded[c]) columns.push_back(c);
  }
  return columns;
}

}  // namespace lemmacheck::detail
