#pragma once

#include <cstddef>
#include <functional>

#include "lib/model/engine.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"
#include "lib/number/number_system.hpp"
#include "lib/number/symbol.hpp"

// The two decoders of latent thought. A pass is one loop, or the making of one thought, from 1.
// Both throw std::invalid_argument if the prompt is empty or the positional table is too short.

namespace lemmacheck {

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
