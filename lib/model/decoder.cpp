#include "lib/model/decoder.hpp"

#include <stdexcept>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "lib/model/detail/forward_pass.hpp"

namespace lemmacheck {
namespace {

using AnyPass = std::variant<detail::ForwardPass<Exact>, detail::ForwardPass<FixedPoint>>;

AnyPass load(const Transformer& model, const NumberSystem& numbers) {
  validate(model);
  if (numbers.is_exact()) return detail::ForwardPass(model, Exact{});
  return detail::ForwardPass(model, numbers.fixed_point());
}

}  // namespace

struct Decoder::State {
  const Transformer* model;
  AnyPass pass;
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
    const Symbol decoded =
        std::visit([&](auto& p) { return p.step(token, position, trace); }, pass);
    interrupted = false;
    return decoded;
  }
};

Decoder::Decoder(const Transformer& model, const NumberSystem& numbers)
    : state_(std::make_unique<State>(State{&model, load(model, numbers)})) {}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

Symbol Decoder::feed(Symbol token) { return state_->step(token, nullptr); }

Trace Decoder::feed_traced(Symbol token) {
  Trace trace;
  trace.decoded = state_->step(token, &trace);
  return trace;
}

std::vector<Trace> trace_sequence(const Transformer& model, const Word& tokens,
                                  const NumberSystem& numbers) {
  Decoder decoder(model, numbers);
  std::vector<Trace> traces;
  for (const Symbol token : tokens) traces.push_back(decoder.feed_traced(token));
  return traces;
}

Word chain_of_thought(const Transformer& model, const Word& prompt, std::size_t steps,
                      const NumberSystem& numbers, const DecodeOptions& options) {
  if (prompt.empty()) throw std::invalid_argument("chain of thought needs a prompt");
  Decoder decoder(model, numbers);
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
    if (position >= prompt.size()) generated.push_back(decoded);
  }
  return generated;
}

}  // namespace lemmacheck
