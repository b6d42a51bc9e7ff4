// The reference pass: Definition A.1, for every architecture and arithmetic, on numbers and on
// unknowns.

#include "lib/model/detail/forward.hpp"

#include <map>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/engine.hpp"
#include "lib/model/detail/passes.hpp"
#include "lib/model/detail/sublayers.hpp"

namespace lemmacheck::detail {
namespace {

// Where the pass is, as Undefined counts it.
struct PassPlace {
  Position position = 0;
  std::size_t layer = 0;
};

// Without a mask, positions with the same query get the same result. In a head that counts, all do.
class SharedResults {
 public:
  RealVector attended(TensorOperations& a, const View& view) {
    const bool is_shared = view.mask == Mask::none && view.seen.size > few_positions;
    if (const auto earlier = results_.find(view.query()); earlier != results_.end()) {
      ++room_;
      return earlier->second;
    }
    std::optional<RealVector> result = a.attended(view);
    if (!result) throw UndefinedSoftmax(view.own + 1, view.index.first + 1, view.index.second + 1);
    if (is_shared && results_.size() < room_) results_.emplace(view.query(), *result);
    return *std::move(result);
  }

 private:
  static constexpr std::size_t few_positions = 4;
  std::map<RealVector, RealVector, ByFormula> results_;
  std::size_t room_ = 16;  // it grows only as results are used again
};

// The indices that go through the whole of layer l. Past the last head, nothing reads the others.
Block wanted_after(std::size_t l, const Transformer& model, const Extent& extent, std::size_t n) {
  bool is_read_later = !extent.only;
  for (std::size_t later = l + 1; later < model.layers.size() && !is_read_later; ++later)
    is_read_later = !model.layers[later].heads.empty();
  return is_read_later ? Block{extent.finished, n - extent.finished} : Block{*extent.only, 1};
}

// All that is read again of a position are its keys, its values and its latest vector.
void drop_spent_vectors(Trace& trace) {
  LayerTrace& latest = trace.layers.back();
  trace.embedding = RealVector();
  std::fill(trace.layers.begin(), trace.layers.end() - 1, LayerTrace());
  latest.after_attention = RealVector();
  for (HeadTrace& head : latest.heads) head.query = head.attended = RealVector();
}

void run_layers(const Transformer& model, TensorOperations& a, const Extent& extent,
                std::vector<RealVector>& words, std::vector<Trace>& traces, PassPlace& place) {
  const std::size_t n = traces.size();

  // The embeddings.                                                               [n × width]
  for (std::size_t i = extent.finished; i < n; ++i) {
    place = {i + 1, 0};
    RealVector start = words.empty()
                           ? traces[i].embedding
                           : embedded(a, model, std::move(words[i - extent.finished]), i + 1, n);
    traces[i] = {.embedding = std::move(start), .layout = model.layout};
    traces[i].layers.reserve(model.layers.size());
  }

  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    const Layer& layer = model.layers[l];
    if (!extent.runs_layer(l)) {
      for (Trace& trace : traces) trace.layers.push_back({{}, trace.hidden(), trace.hidden()});
      continue;
    }
    const Block wanted = wanted_after(l, model, extent, n);

    // Every position gives each head a query, a key and a value.                  [n × head size]
    const Block read = layer.heads.empty() ? wanted : Block{extent.finished, n - extent.finished};
    for (std::size_t i = read.begin; i < read.end(); ++i) {
      place = {i + 1, l + 1};
      if (extent.on_logits && l > 0) traces[i].layers.back().heads.clear();
      LayerTrace& here = traces[i].layers.emplace_back();
      here.heads = project(a, layer, traces[i].after(l), i + 1);
    }

    std::vector<SharedResults> shared(layer.heads.size());
    for (std::size_t i = wanted.begin; i < wanted.end(); ++i) {
      place = {i + 1, l + 1};
      if (extent.on_progress) extent.on_progress(l + 1, i + 1);

      // Each head scores the positions that it sees, and sums their values.       [value size]
      for (std::size_t h = 0; h < layer.heads.size(); ++h) {
        const View view = view_at(model, a.numbers(), extent.usual_mask, traces, {l, h}, i);
        traces[i].layers[l].heads[h].attended = shared[h].attended(a, view);
      }

      // O adds those sums to the stream, and the feed-forward network follows.    [width]
      finish_layer(a, layer, traces[i].after(l), traces[i].layers[l]);
      if (extent.on_logits) drop_spent_vectors(traces[i]);
    }
    if (extent.on_logits) a.forget_positions();
  }

  // OUT reads the last layer, once that has run.                                  [n × logits]
  if (extent.end_layer < model.layers.size()) return;
  const Block wanted = wanted_after(model.layers.size(), model, extent, n);
  for (std::size_t i = wanted.begin; i < wanted.end(); ++i) {
    place = {i + 1, model.layers.size() + 1};
    traces[i].logits = logits_of(a, model, traces[i].hidden());
    traces[i].decoded = argmax(traces[i].logits);
    if (extent.on_logits) extent.on_logits(std::exchange(traces[i], {}));
  }
}

// Throws the exception that is being handled again, with the place in its message.
[[noreturn]] void rethrow_at(const PassPlace& place, std::size_t layers) {
  std::string prefix = fmt::format("position {}, layer {}", place.position, place.layer);
  if (place.layer == 0) prefix += " (the embedding)";
  if (place.layer > layers) prefix += " (OUT)";
  try {
    throw;
  } catch (const Undefined&) {
    throw;
  } catch (const std::domain_error& error) {
    throw Undefined(prefix + ": " + error.what(), place.position, place.layer);
  } catch (const Undecided& error) {
    throw Undecided(prefix + ": " + error.what());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(prefix + ": " + error.what());
  }
}

}  // namespace

void forward(const Transformer& model, TensorOperations& a, const Extent& extent,
             std::vector<RealVector> words, std::vector<Trace>& traces) {
  if (!words.empty()) traces.resize(extent.finished + words.size());
  if (extent.finished == 0) a.forget_positions();
  PassPlace place;
  try {
    run_layers(model, a, extent, words, traces, place);
  } catch (...) {
    if (pass_observer() != nullptr) pass_observer()->on_pass(model, a.numbers(), extent, traces);
    rethrow_at(place, model.layers.size());
  }
  if (pass_observer() != nullptr) pass_observer()->on_pass(model, a.numbers(), extent, traces);
}

std::vector<Trace> run_pass(const Transformer& model, const NumberSystem& numbers,
                            const Extent& extent, std::vector<RealVector> words) {
  validate(model);
  require_fit(model, {}, words.size());
  std::vector<Trace> traces;
  forward(model, *operations_in(numbers), extent, std::move(words), traces);
  return traces;
}

std::vector<RealVector> word_vectors(const Transformer& model, const RealVector& tokens) {
  std::vector<RealVector> words;
  for (const Real& token : tokens) words.push_back(word_vector(model, token));
  return words;
}

RealVector word_vector(const Transformer& model, Real token) {
  const Formula is_symbol =
      is_concrete(token) ? Formula(0 <= token && token < model.symbols() && floor(token) == token)
                         : are_symbols({token}, model.symbols());
  if (is_concrete(is_symbol) && !is_symbol)
    refuse("symbol {} is outside the model's {} symbols", token.to_string(), model.symbols());
  token = guarded(token, {is_symbol, "a token is none of the model's symbols"});

  RealVector word(model.width());
  if (is_concrete(token)) {
    for (const auto& [c, weight] : model.word_embedding.row(Decoded(token))) word[c] = weight;
    return word;
  }
  if (has_argument(token)) word.assign(model.width(), 0 * token);  // which keeps the guard
  for (Symbol symbol = 0; symbol < model.symbols(); ++symbol) {
    for (const auto& [c, weight] : model.word_embedding.row(symbol))
      word[c] = choose(token == symbol, weight, word[c]);
  }
  return word;
}

}  // namespace lemmacheck::detail
