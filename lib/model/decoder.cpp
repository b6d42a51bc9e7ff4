#include "lib/model/decoder.hpp"

#include <stdexcept>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "lib/model/detail/any_pass.hpp"

namespace lemmacheck {

struct Decoder::State {
  const Transformer* model;
  detail::AnyPass pass;
  Position position = 0;
  bool interrupted = false;  // an exception left the caches part-way through a position

  Symbol step(Symbol token, Trace* trace) {
    if (interrupted) throw std::logic_error("the decoder cannot go on after an error");
    if (token >= model->symbols()) {
      throw std::invalid_argument(
          fmt::format("symbol {} is outside the model's {} symbols", token, model->symbols()));
    }
    if (position == model->positional.positions()) {
      throw std::invalid_argument(
          fmt::format("the positional table ends at position {}", position));
    }
    ++position;
    interrupted = true;
    const Symbol decoded = std::visit(
        [&](auto& forward) {
          forward.embed(token, position, forward.current);
          forward.run(position, {&forward.current, 1}, trace);
          return forward.decode(forward.current, trace);
        },
        pass);
    interrupted = false;
    return decoded;
  }
};

Decoder::Decoder(const Transformer& model, const NumberSystem& numbers, Engine engine)
    : state_(std::make_unique<State>(State{&model, detail::load(model, numbers, engine)})) {}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

Symbol Decoder::feed(Symbol token) { return state_->step(token, nullptr); }

Trace Decoder::feed_traced(Symbol token) {
  Trace trace;
  state_->step(token, &trace);
  return trace;
}

Vector Decoder::logits() const {
  return std::visit([](const auto& pass) { return pass.logits(); }, state_->pass);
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
  if (prompt.empty()) throw std::invalid_argument("chain of thought needs a prompt");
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

}  // namespace lemmacheck
