#pragma once

#include <memory>
#include <span>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/passes.hpp"
#include "lib/model/engine.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck::detail {

/// What a decoder needs of an engine. It either feeds or loops. A trace may be null.
class Pass {
 public:
  virtual ~Pass() = default;

  /// Puts the token, or else the last hidden vector, at the next position, and decodes there.
  virtual Symbol feed(std::optional<Symbol> token, Trace* trace) = 0;
  /// One more loop on the prompt, decoded at each position.
  virtual Word loop(const Word& prompt, std::vector<Trace>* traces) = 0;

  // At the last position.
  virtual Vector hidden() = 0;
  virtual Vector logits() = 0;
  /// Only the reference engine keeps it.
  virtual const RealTrace* latest() const { return nullptr; }
};

/// The fast engine if it is asked for and takes this architecture, and otherwise the reference.
/// `usual` is the decoder's mask. The model must outlive the pass.
std::unique_ptr<Pass> load(const Transformer& model, const NumberSystem& numbers, Engine engine,
                           Mask usual);
/// Whether the fast engine takes this architecture and arithmetic.
bool is_plain(const Transformer& model, const NumberSystem& numbers, Mask usual);
bool is_plain(const Head& head, Rule rule, Mask mask);
/// Needs is_plain.
std::unique_ptr<Pass> fast_pass(const Transformer& model, const NumberSystem& numbers);

/// The coordinates of the embedding that a network, a norm or OUT reads. No other can reach the
/// logits but through a head or a map.
std::vector<Coordinate> read_after_attention(const Transformer& model);

/// Throws std::domain_error on a number that is no fraction.
Vector fractions(const RealVector& x);

/// Whether no head lets a later token change an earlier position.
bool keeps_the_past(const Transformer& model);

// Every pass of every engine starts with one of these two, so they also count it in `passes_run`.

/// Throws std::invalid_argument unless the model has these symbols, and that many positions.
void require_fit(const Transformer& model, std::span<const Symbol> tokens, std::size_t positions);

inline void require_input(const FeedForward& network, std::size_t size) {
  validate(network);
  require_size("the input of the network", size, network.inputs());
  ++passes_run.count;
}

inline Rule usual_rule(const NumberSystem& numbers) {
  return numbers.is_exact() ? Rule::average_hard : Rule::softmax;
}

/// Runs a step, and adds its place to any complaint about a number.
template <class Step>
void at_position(Position position, std::size_t layer, std::size_t layers, const Step& step) {
  const auto placed = [&](const std::exception& error) {
    const char* note = layer == 0 ? " (the embedding)" : layer > layers ? " (OUT)" : "";
    return fmt::format("position {}, layer {}{}: {}", position, layer, note, error.what());
  };
  try {
    step();
  } catch (const Undefined&) {
    throw;
  } catch (const std::domain_error& error) {
    throw Undefined(placed(error), position, layer);
  } catch (const Undecided& error) {
    throw Undecided(placed(error));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(placed(error));
  }
}

}  // namespace lemmacheck::detail
