#include "lib/model/decoder.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"

namespace lemmacheck {

struct Decoder::State {
  const Transformer& model;
  std::unique_ptr<detail::LoadedModel> engine;
  Position position = 0;
  bool interrupted = false;  // an exception left the caches part-way through a position

  Symbol step(std::optional<Symbol> token, Trace* trace) {
    if (interrupted) throw std::logic_error("the decoder cannot go on after an error");
    if (!token && position == 0) detail::refuse("latent thought needs a prompt");
    std::span<const Symbol> tokens;
    if (token) tokens = {&*token, 1};
    detail::require_fit(model, tokens, position + 1);
    ++position;
    interrupted = true;
    const Symbol decoded = engine->feed(token, trace);
    interrupted = false;
    return decoded;
  }
};

Decoder::Decoder(const Transformer& model, const NumberSystem& numbers, Engine engine)
    : state_(std::make_unique<State>(
          State{model, detail::load(model, numbers, engine, Mask::causal)})) {}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

Symbol Decoder::feed(Symbol token) { return state_->step(token, nullptr); }

Trace Decoder::feed_traced(Symbol token) {
  Trace trace;
  state_->step(token, &trace);
  return trace;
}

Symbol Decoder::think() { return state_->step({}, nullptr); }

RealVector Decoder::logits() const { return state_->engine->logits(); }

RealVector Decoder::hidden() const {
  if (state_->position == 0) throw std::logic_error("the decoder has not been fed");
  return state_->engine->hidden();
}

const Trace& Decoder::latest() const {
  const Trace* trace = state_->engine->latest();
  if (trace == nullptr)
    throw std::logic_error("only Engine::reference keeps a trace, once it is fed");
  return *trace;
}

std::vector<Trace> trace_sequence(const Transformer& model, const Word& tokens,
                                  const NumberSystem& numbers, Engine engine) {
  Decoder decoder(model, numbers, engine);
  std::vector<Trace> traces;
  for (const Symbol token : tokens) traces.push_back(decoder.feed_traced(token));
  return traces;
}

Word chain_of_thought(const Transformer& model, const Word& prompt, std::size_t steps,
                      const NumberSystem& numbers, const DecodeOptions& options) {
  if (prompt.empty()) detail::refuse("chain of thought needs a prompt");
  Decoder decoder(model, numbers, options.engine);
  Word generated;
  generated.reserve(steps);
  for (Position position = 1; generated.size() < steps; ++position) {
    const Symbol token = position <= prompt.size() ? prompt[position - 1] : generated.back();
    Symbol decoded = 0;
    if (options.on_trace) {
      const Trace trace = decoder.feed_traced(token);
      options.on_trace(position, trace);
      decoded = trace.decoded;
    } else {
      decoded = decoder.feed(token);
    }
    if (options.on_position) options.on_position(position);
    if (position >= prompt.size()) generated.push_back(decoded);
  }
  return generated;
}

Word looped(const Transformer& model, const Word& prompt, std::size_t loops,
            const NumberSystem& numbers, const LatentDecodeOptions& options) {
  if (prompt.empty()) detail::refuse("latent thought needs a prompt");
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
  if (prompt.empty()) detail::refuse("latent thought needs a prompt");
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
    if (options.on_trace) options.on_trace(pass, position, trace);
    if (position < prompt.size()) continue;
    decoded.push_back(symbol);
    if (options.on_pass) options.on_pass(pass, engine->hidden());
  }
  return decoded;
}

}  // namespace lemmacheck
