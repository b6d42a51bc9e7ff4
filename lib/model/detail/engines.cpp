#include "lib/model/detail/engines.hpp"

#include <algorithm>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

// The reference pass as the engine of a decoder.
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
      for (const Trace& trace : traces_) words.push_back(trace.hidden());
      extent.is_embedded = true;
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

// The fast engine has no scores or weights to show an observer. So the reference pass runs beside
// it to be watched, and every result and error still comes from the fast engine.
class WatchedFastModel : public LoadedModel {
 public:
  WatchedFastModel(const Transformer& model, const NumberSystem& numbers, Mask usual)
      : fast_(load_fast(model, numbers, usual)), watched_(std::in_place, model, numbers) {}

  Symbol feed(std::optional<Symbol> token, Trace* trace) override {
    show([&] { watched_->feed(token, nullptr); });
    return fast_->feed(token, trace);
  }
  Word loop(const Word& prompt, bool is_last, std::vector<Trace>* traces) override {
    show([&] { watched_->loop(prompt, is_last, nullptr); });
    return fast_->loop(prompt, is_last, traces);
  }
  RealVector hidden() override { return fast_->hidden(); }
  RealVector logits() override { return fast_->logits(); }

 private:
  void show(const std::function<void()>& step) {
    try {
      if (watched_) step();
    } catch (const Undefined&) {
      watched_.reset();
    }
  }

  std::unique_ptr<LoadedModel> fast_;
  std::optional<ReferenceModel> watched_;  // reset once its pass throws Undefined
};

// The length n is the last argument of a scale and of a position's function.
bool reads_the_length(const auto& map) {
  if (!map) return false;
  const auto& [arguments, results] = map.formulas();
  const auto is_constant = [](const Real& part) { return is_concrete(part); };
  const auto is_n = [&n = arguments.back()](const Real& part) { return is_same_formula(part, n); };
  return std::ranges::any_of(parts_of(results, is_constant), is_n);
}

}  // namespace

std::unique_ptr<TensorOperations> operations_in(const NumberSystem& numbers) {
  if (numbers.is_float()) return float_operations(numbers);
  if (numbers.is_fixed()) return std::make_unique<Stepwise>(numbers);
  return unrounded_operations(numbers);
}

std::unique_ptr<LoadedModel> load(const Transformer& model, const NumberSystem& numbers,
                                  Engine engine, Mask usual) {
  validate(model);
  if (model.output.rows() == 0) refuse("a decoder needs OUT, which has no rows");
  if (engine == Engine::reference || !suits_fast_engine(model, numbers, usual))
    return std::make_unique<ReferenceModel>(model, numbers);
  if (pass_observer() != nullptr) return std::make_unique<WatchedFastModel>(model, numbers, usual);
  return load_fast(model, numbers, usual);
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

}  // namespace lemmacheck::detail
