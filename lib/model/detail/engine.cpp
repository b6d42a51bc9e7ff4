// The reference pass as the engine of a decoder.

#include "lib/model/detail/engine.hpp"

#include <algorithm>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/passes.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

class ReferenceModel : public LoadedModel {
 public:
  ReferenceModel(const Transformer& model, const NumberSystem& numbers)
      : model_(model),
        operations_(operations_in(numbers)),
        keeps_the_past_(keeps_the_past(model)) {}

  Symbol feed(std::optional<Symbol> token, Trace* trace) override {
    words_.push_back(token ? word_vector(model_, *token) : traces_.back().hidden());
    const std::size_t finished = keeps_the_past_ ? traces_.size() : 0;
    if (finished > 0) {
      // Only the keys and the values of a finished position are read again.
      traces_.back().embedding = RealVector();
      for (LayerTrace& layer : traces_.back().layers) layer = {std::move(layer.heads), {}, {}};
    }
    forward(model_, *operations_, {Mask::causal, finished},
            keeps_the_past_ ? std::exchange(words_, {}) : words_, traces_);
    if (trace != nullptr) *trace = traces_.back();
    return traces_.back().decoded;
  }

  Word loop(const Word& prompt, bool is_last, std::vector<Trace>* traces) override {
    Extent extent;
    std::vector<RealVector> words;
    if (traces_.empty()) {
      words = word_vectors(model_, prompt);
    } else {
      for (Trace& trace : traces_) trace.embedding = trace.hidden();
      extent.first_layer = model_.layers_before_loop;
    }
    if (!is_last) extent.end_layer = model_.layers.size() - model_.layers_after_loop;
    forward(model_, *operations_, extent, std::move(words), traces_);

    if (traces != nullptr) *traces = traces_;
    Word decoded;
    for (const Trace& trace : traces_) decoded.push_back(trace.decoded);
    return decoded;
  }

  RealVector hidden() override { return traces_.back().hidden(); }
  RealVector logits() override {
    return traces_.empty() ? RealVector(model_.output.rows()) : traces_.back().logits;
  }
  const Trace* latest() const override { return traces_.empty() ? nullptr : &traces_.back(); }

 private:
  const Transformer& model_;
  std::unique_ptr<TensorOperations> operations_;
  bool keeps_the_past_;
  std::vector<RealVector> words_;  // of the positions that the next step runs
  std::vector<Trace> traces_;
};

// The length n is the last argument of a scale and of a position's function.
bool reads_the_length(const auto& map) {
  if (!map) return false;
  const auto& [arguments, results] = map.formulas();
  const auto is_constant = [](const Real& part) { return is_concrete(part); };
  const auto is_n = [&n = arguments.back()](const Real& part) { return is_same_formula(part, n); };
  return std::ranges::any_of(parts_of(results, is_constant), is_n);
}

bool runs_a_map(const Layer& layer) {
  return layer.map || std::ranges::any_of(layer.heads, has_a_map);
}

}  // namespace

std::unique_ptr<LoadedModel> load(const Transformer& model, const NumberSystem& numbers,
                                  Engine engine, Mask usual) {
  validate(model);
  if (model.output.rows() == 0) refuse("a decoder needs OUT, which has no rows");
  if (engine == Engine::fast && pass_observer() == nullptr && is_plain(model, numbers, usual))
    return load_fast(model, numbers);
  return std::make_unique<ReferenceModel>(model, numbers);
}

bool keeps_the_past(const Transformer& model) {
  for (const Layer& layer : model.layers) {
    for (const Head& head : layer.heads) {
      const Mask mask = head.mask.value_or(Mask::causal);
      if (mask != Mask::causal && mask != Mask::strictly_causal) return false;
      if (reads_the_length(head.scale)) return false;
    }
  }
  for (const auto& [block, function] : model.positions) {
    if (reads_the_length(function)) return false;
  }
  return !reads_the_length(model.position_function);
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
