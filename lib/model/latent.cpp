#include "lib/model/latent.hpp"

#include <algorithm>

#include "lib/model/detail/engine.hpp"

namespace lemmacheck {

Word looped(const Transformer& model, const Word& prompt, std::size_t loops,
            const NumberSystem& numbers, const LatentDecodeOptions& options) {
  if (prompt.empty()) throw std::invalid_argument("latent thought needs a prompt");
  detail::require_fit(model, prompt, prompt.size());
  if (loops == 0) {
    validate(model);
    Transformer rest = model;
    rest.layers.erase(rest.layers.begin() + static_cast<std::ptrdiff_t>(model.layers_before_loop),
                      rest.layers.end() - static_cast<std::ptrdiff_t>(model.layers_after_loop));
    return looped(rest, prompt, 1, numbers, {options.engine});
  }
  const auto engine = detail::load(model, numbers, options.engine, Mask::none);
  Word decoded;
  for (std::size_t pass = 1; pass <= loops; ++pass) {
    std::vector<Trace> traces;
    decoded = engine->loop(prompt, pass == loops, options.on_trace ? &traces : nullptr);
    for (std::size_t i = 0; i < traces.size(); ++i) options.on_trace(pass, i + 1, traces[i]);
    if (options.on_pass) options.on_pass(pass, engine->hidden());
  }
  return decoded;
}

Word continuous_thought(const Transformer& model, const Word& prompt, std::size_t thoughts,
                        const NumberSystem& numbers, const LatentDecodeOptions& options) {
  if (prompt.empty()) throw std::invalid_argument("latent thought needs a prompt");
  detail::require_fit(model, prompt,
                      prompt.size() + std::clamp<std::size_t>(thoughts, 1, SIZE_MAX / 2) - 1);
  const auto engine = detail::load(model, numbers, options.engine, Mask::causal);
  Word decoded;
  for (Position position = 1; decoded.size() < thoughts; ++position) {
    const std::size_t pass = decoded.size() + 1;
    Trace trace;
    const auto token =
        position <= prompt.size() ? std::optional(prompt[position - 1]) : std::nullopt;
    const Symbol symbol = engine->feed(token, options.on_trace ? &trace : nullptr);
    trace.usual_mask = Mask::causal;
    if (options.on_trace) options.on_trace(pass, position, trace);
    if (position < prompt.size()) continue;
    decoded.push_back(symbol);
    if (options.on_pass) options.on_pass(pass, engine->hidden());
  }
  return decoded;
}

}  // namespace lemmacheck
