#include "lib/model/latent.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "lib/model/detail/any_pass.hpp"

namespace lemmacheck {
namespace {

void require_fit(const Transformer& model, const Word& prompt, std::size_t further_positions) {
  if (prompt.empty()) throw std::invalid_argument("latent thought needs a prompt");
  if (const Symbol largest = std::ranges::max(prompt); largest >= model.symbols()) {
    throw std::invalid_argument(
        fmt::format("symbol {} is outside the model's {} symbols", largest, model.symbols()));
  }
  const std::size_t positions = model.positional.positions();
  if (prompt.size() > positions || further_positions > positions - prompt.size()) {
    throw std::invalid_argument(fmt::format("the positional table ends at position {}", positions));
  }
}

template <class Pass>
Word run_loops(Pass& forward, const Word& prompt, std::size_t loops,
               const LatentDecodeOptions& options) {
  std::vector<typename Pass::State> states(prompt.size());
  for (std::size_t i = 0; i < prompt.size(); ++i) forward.embed(prompt[i], i + 1, states[i]);
  for (std::size_t pass = 1; pass <= loops; ++pass) {
    std::vector<Trace> traces(options.on_trace ? prompt.size() : 0);
    forward.forget();
    forward.run(1, states, traces.empty() ? nullptr : traces.data());
    for (std::size_t i = 0; i < traces.size(); ++i) {
      forward.decode(states[i], &traces[i]);
      options.on_trace(pass, i + 1, traces[i]);
    }
    if (options.on_pass) options.on_pass(pass, forward.decoded(states.back()));
  }
  Word decoded;
  for (const auto& x : states) decoded.push_back(forward.decode(x, nullptr));
  return decoded;
}

template <class Pass>
Word run_thoughts(Pass& forward, const Word& prompt, std::size_t thoughts,
                  const LatentDecodeOptions& options) {
  auto& x = forward.current;
  Word decoded;
  for (Position position = 1; decoded.size() < thoughts; ++position) {
    const std::size_t pass = decoded.size() + 1;
    Trace trace;
    Trace* wanted = options.on_trace ? &trace : nullptr;
    position <= prompt.size() ? forward.embed(prompt[position - 1], position, x)
                              : forward.add_position(position, x);
    forward.run(position, {&x, 1}, wanted);
    const Symbol symbol = forward.decode(x, wanted);
    if (options.on_trace) options.on_trace(pass, position, trace);
    if (position < prompt.size()) continue;
    decoded.push_back(symbol);
    if (options.on_pass) options.on_pass(pass, forward.decoded(x));
  }
  return decoded;
}

}  // namespace

Word looped(const Transformer& model, const Word& prompt, std::size_t loops,
            const NumberSystem& numbers, const LatentDecodeOptions& options) {
  require_fit(model, prompt, 0);
  detail::AnyPass any = detail::load(model, numbers, options.engine);
  return std::visit([&](auto& forward) { return run_loops(forward, prompt, loops, options); }, any);
}

Word continuous_thought(const Transformer& model, const Word& prompt, std::size_t thoughts,
                        const NumberSystem& numbers, const LatentDecodeOptions& options) {
  require_fit(model, prompt, std::max<std::size_t>(thoughts, 1) - 1);
  detail::AnyPass any = detail::load(model, numbers, options.engine);
  return std::visit([&](auto& forward) { return run_thoughts(forward, prompt, thoughts, options); },
                    any);
}

}  // namespace lemmacheck
