#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "lib/number/number_system.hpp"
#include "lib/number/symbol.hpp"
#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck {

/// How the forward pass is computed. On any weights, both give exactly the same vectors and errors.
enum class Engine {
  /// F_s in machine integers up to s = 31, and an index that skips keys of weight 0. It takes
  /// Definition A.1 in F_s and the rationals, and leaves all else to the reference.
  fast,
  /// The definition, written out.
  reference,
};

/// A transformer that is fed one position at a time. If a mask looks ahead, or anything changes
/// with the length, each step runs the whole sequence again. The model must outlive the decoder.
class Decoder {
 public:
  /// Throws std::invalid_argument if the model's shapes do not fit together.
  Decoder(const Transformer& model, const NumberSystem& numbers, Engine engine = Engine::fast);
  Decoder(Transformer&&, const NumberSystem&, Engine = Engine::fast) = delete;
  Decoder(Decoder&&) noexcept;
  Decoder& operator=(Decoder&&) noexcept;
  ~Decoder();

  /// Puts `token` at the next position and returns argmax(OUT·x) there, the lowest on a tie.
  /// Throws Undefined, as on a softmax of 0/0, after which the decoder cannot go on.
  Symbol feed(Symbol token);
  /// The same, with every vector on the way.
  Trace feed_traced(Symbol token);
  /// OUT·x at the latest position.
  RealVector logits() const;
  /// The vector after the last layer there. Throws std::logic_error before the first `feed`.
  RealVector hidden() const;
  /// Feeds the latest hidden vector in place of a token, as Coconut does.
  Symbol think();
  /// Every vector at the latest position. It needs the reference engine.
  const Trace& latest() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The forward pass at every position of a given sequence.
std::vector<Trace> trace_sequence(const Transformer& model, const Word& tokens,
                                  const NumberSystem& numbers, Engine engine = Engine::fast);

struct DecodeOptions {
  Engine engine = Engine::fast;
  /// If set, receives the trace of each position, those of the prompt included.
  std::function<void(Position, const Trace&)> on_trace;
  /// If set, is called after each position.
  std::function<void(Position)> on_position;
};

/// Chain of thought, Definition A.2 and (4): the `steps` tokens that follow a prompt, which must
/// not be empty.
Word chain_of_thought(const Transformer& model, const Word& prompt, std::size_t steps,
                      const NumberSystem& numbers, const DecodeOptions& options = {});

// The two decoders of latent thought. A pass is one loop or one thought, and passes count from 1.
// Both throw std::invalid_argument if the prompt is empty or the positional table is too short.

struct LatentDecodeOptions {
  Engine engine = Engine::fast;
  /// If set, receives every vector of each position in each pass. Coconut's prompt is in pass 1.
  std::function<void(std::size_t pass, Position, const Trace&)> on_trace;
  /// If set, receives the last position's hidden vector after each pass.
  std::function<void(std::size_t pass, const RealVector&)> on_pass;
};

/// The looped model, Definition A.4 and (8), with PE added once at the start: the layers `loops`
/// times, with full attention. Those before the loop run in the first pass only, and those after it
/// in the last. Returns the symbol decoded at each position.
Word looped(const Transformer& model, const Word& prompt, std::size_t loops,
            const NumberSystem& numbers, const LatentDecodeOptions& options = {});

/// Coconut, Definition A.3 and (6): the last hidden vector, plus PE, takes the place of the next
/// token. Returns the symbol decoded from each thought.
Word continuous_thought(const Transformer& model, const Word& prompt, std::size_t thoughts,
                        const NumberSystem& numbers, const LatentDecodeOptions& options = {});

}  // namespace lemmacheck
