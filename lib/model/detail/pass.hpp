#pragma once

#include <functional>
#include <span>

#include "lib/detail/run_context.hpp"
#include "lib/transformer/reference_pass.hpp"

// The reference pass as the library runs it: only as much as the caller needs, with the place in
// each error, and in view of the run's observer.

namespace lemmacheck::detail {

/// How much of a model one call of `forward` runs, and keeps.
struct Extent {
  Mask usual_mask = Mask::none;  ///< the mask of a head that sets none
  std::size_t finished = 0;      ///< how many of the first traces are complete already
  /// The layers outside this range, which counts from 0, pass their input on.
  std::size_t first_layer = 0;
  std::size_t end_layer = SIZE_MAX;
  /// If it is set, only this index, from 0, needs a whole trace. The others stop once they have
  /// their keys and values in the last layer with heads.
  std::optional<std::size_t> only{};
  /// If it is set, it is given the logits of each position in turn, and every vector is dropped
  /// once nothing reads it.
  std::function<void(const Trace&)> on_logits{};
  /// If it is set, it is called as each layer is completed at each position. Both count from 1.
  std::function<void(std::size_t, Position)> on_progress{};
  /// Whether the vectors are h^(0) already, as from the second loop on, so that no PE is added.
  bool is_embedded = false;

  bool runs_layer(std::size_t l) const { return first_layer <= l && l < end_layer; }
};

/// Appends a trace for each of `words`, which are the vectors of the positions after the finished
/// ones. Throws Undefined or Undecided, which name the position and the layer.
void forward(const Transformer& model, TensorOperations& a, const Extent& extent,
             std::vector<RealVector> words, std::vector<Trace>& traces);

/// Checks that the model takes these words, and runs the pass on them.
std::vector<Trace> run_pass(const Transformer& model, const NumberSystem& numbers,
                            const Extent& extent, std::vector<RealVector> words);

/// Throws std::invalid_argument unless the model has these symbols, and that many positions. Every
/// pass of every engine starts with this, so it also counts them in the run's statistics.
void require_fit(const Transformer& model, std::span<const Symbol> tokens, std::size_t positions);

/// Sees every pass, for `replay --trace`. No result depends on it.
class PassObserver {
 public:
  using NamedVectors = std::vector<std::pair<std::string, RealVector>>;
  virtual ~PassObserver() = default;

  /// After each call of `forward`. If that threw, the traces go as far as it came.
  virtual void on_pass(const Transformer& model, const NumberSystem& numbers, const Extent& extent,
                       const std::vector<Trace>& traces) = 0;
  /// After a part of a model has run on its own.
  virtual void on_part(const char* part, const NumberSystem& numbers, NamedVectors vectors) = 0;
  /// An assertion names the coordinates of its vectors.
  virtual void on_layout(const Layout& layout) = 0;
  /// A proof runs its body once more, from the start.
  virtual void on_restart() = 0;
};

inline PassObserver* pass_observer() { return RunContext::current().observer; }

}  // namespace lemmacheck::detail
