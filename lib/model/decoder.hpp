#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "lib/model/engine.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"
#include "lib/number/number_system.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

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
  /// The vector after the last layer there. It needs a position.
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

}  // namespace lemmacheck
