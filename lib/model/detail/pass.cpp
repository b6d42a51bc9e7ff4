#include "lib/model/detail/pass.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"

namespace lemmacheck::detail {
namespace {

// Keeps only what is read again: a position's keys, its values and its latest vector.
void drop_spent_vectors(Trace& trace) {
  LayerTrace& latest = trace.layers.back();
  trace.embedding = RealVector();
  std::fill(trace.layers.begin(), trace.layers.end() - 1, LayerTrace());
  latest.after_attention = RealVector();
  for (HeadTrace& head : latest.heads) head.query = head.attended = RealVector();
}

// The steps of the reference pass that an extent asks for.
class PartialPass final : public ReferencePass {
 public:
  PartialPass(const Transformer& whole, TensorOperations& a, const Extent& extent,
              std::vector<Trace>& results)
      : ReferencePass(whole, a, extent.usual_mask, results), extent_(extent) {
    for (std::size_t l = 0; l < whole.layers.size(); ++l) {
      if (!whole.layers[l].heads.empty()) last_with_heads_ = l;
    }
  }

  // Throws the exception that is being handled again, with the place in its message.
  [[noreturn]] void rethrow_with_place() const {
    std::string prefix = fmt::format("position {}, layer {}", position_, layer_);
    if (layer_ == 0) prefix += " (the embedding)";
    if (layer_ > model().layers.size()) prefix += " (OUT)";
    try {
      throw;
    } catch (const Undefined&) {
      throw;
    } catch (const std::domain_error& error) {
      throw Undefined(prefix + ": " + error.what(), position_, layer_);
    } catch (const Undecided& error) {
      throw Undecided(prefix + ": " + error.what());
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(prefix + ": " + error.what());
    }
  }

 private:
  // Without a mask, positions with the same query get the same result. Under uniform attention,
  // that is all of them.
  struct SharedResults {
    std::map<RealVector, RealVector, ByFormula> by_query;
    std::size_t capacity = 16;  // it grows only as results are used again
  };
  static constexpr std::size_t few_positions = 4;

  // Whether index i goes through the whole of layer l. From the last layer with heads on, that is
  // only `extent_.only`, if it is set.
  bool is_wanted(std::size_t l, std::size_t i) const {
    return extent_.only.value_or(i) == i || l < last_with_heads_;
  }

  void move_to(std::size_t layer, std::size_t i) {
    if (layer != layer_) shared_.clear();
    layer_ = layer;
    position_ = i + 1;
  }

  void embed(std::size_t i, RealVector word) override {
    move_to(0, i);
    if (!extent_.is_embedded) return ReferencePass::embed(i, std::move(word));
    traces()[i].embedding = std::move(word);
    traces()[i].layers.reserve(model().layers.size());
  }

  void start_layer(std::size_t l, std::size_t i) override {
    Trace& trace = traces()[i];
    if (!extent_.runs_layer(l)) {
      trace.layers.push_back(
          {.heads = {}, .after_attention = trace.hidden(), .after_feed_forward = trace.hidden()});
      return;
    }
    if (model().layers[l].heads.empty() && !is_wanted(l, i)) return;
    move_to(l + 1, i);
    if (extent_.on_logits && l > 0) trace.layers.back().heads.clear();
    ReferencePass::start_layer(l, i);
  }

  void complete_layer(std::size_t l, std::size_t i) override {
    if (!extent_.runs_layer(l) || !is_wanted(l, i)) return;
    move_to(l + 1, i);
    if (extent_.on_progress) extent_.on_progress(l + 1, i + 1);
    ReferencePass::complete_layer(l, i);
    if (!extent_.on_logits) return;
    drop_spent_vectors(traces()[i]);
    if (i + 1 == traces().size()) operations().forget_positions();
  }

  RealVector attend(const View& view) override {
    const bool is_shared =
        view.mask == Mask::none && !is_relative(view.head) && view.seen.size > few_positions;
    if (!is_shared) return ReferencePass::attend(view);
    auto& [results, capacity] = shared_[view.index.second];
    if (const auto earlier = results.find(view.query()); earlier != results.end()) {
      ++capacity;
      return earlier->second;
    }
    RealVector result = ReferencePass::attend(view);
    if (results.size() < capacity) results.emplace(view.query(), result);
    return result;
  }

  void decode(std::size_t i) override {
    const std::size_t layers = model().layers.size();
    if (extent_.end_layer < layers || !is_wanted(layers, i)) return;
    move_to(layers + 1, i);
    ReferencePass::decode(i);
    if (extent_.on_logits) extent_.on_logits(std::exchange(traces()[i], {}));
  }

  const Extent& extent_;
  std::size_t last_with_heads_ = 0;
  // Where the pass is, as Undefined counts it.
  Position position_ = 0;
  std::size_t layer_ = 0;
  std::map<std::size_t, SharedResults> shared_;  // by head, in that layer
};

bool runs_a_map(const Layer& layer) {
  return layer.map || std::ranges::any_of(layer.heads, has_a_map);
}

}  // namespace

void forward(const Transformer& model, TensorOperations& a, const Extent& extent,
             std::vector<RealVector> words, std::vector<Trace>& traces) {
  traces.resize(extent.finished);
  if (extent.finished == 0) a.forget_positions();
  PartialPass pass(model, a, extent, traces);
  try {
    pass.forward(std::move(words));
  } catch (...) {
    if (pass_observer() != nullptr) pass_observer()->on_pass(model, a.numbers(), extent, traces);
    pass.rethrow_with_place();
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

void require_fit(const Transformer& model, std::span<const Symbol> tokens, std::size_t positions) {
  for (const Symbol token : tokens) {
    if (token >= model.symbols())
      refuse("symbol {} is outside the model's {} symbols", token, model.symbols());
  }
  const std::size_t most = model.positional.positions();
  if (most > 0 && positions > most)
    refuse("the positional table ends at position {}, and {} are needed", most, positions);
  if (positions == 0) return;
  ++RunContext::current().statistics.passes;
  if (std::ranges::any_of(model.layers, runs_a_map))
    ++RunContext::current().statistics.passes_with_a_map;
}

}  // namespace lemmacheck::detail
