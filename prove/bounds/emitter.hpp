#pragma once

#include <map>

#include "prove/bounds/program.hpp"

namespace lemmacheck::detail::bounds {

/// constant + Σ coefficient·(an instruction's value).
struct Linear {
  Range constant{};
  std::vector<std::pair<Index, Range>> terms{};

  static Linear of(Index instruction, Range coefficient = {1}) {
    return {{0}, {{instruction, coefficient}}};
  }
  /// Adds factor·x.
  void add(Range factor, const Linear& x);
  bool is_a_multiple() const { return terms.size() == 1 && constant == Range{0}; }
};

/// Writes the instructions of a program. Bounds depend on how a number is written, so this takes
/// out the factors that the terms of a sum share: the weights of a softmax, and the length by which
/// a norm divides. Each such change is an identity.
class Emitter {
 public:
  /// The part of the formula that the next instructions are for.
  Real source;

  const Instruction& operator[](Index index) const { return instructions_[index]; }
  Index emit(Instruction instruction);
  Index emit(const Linear& x);
  Index function(Function f, Index x);
  Index product(Index x, Index y);

  /// The same number, with each instruction once, and the shared factors taken out.
  Linear grouped(Linear x);

  /// The instructions that the results need, numbered anew.
  Program finished(const std::vector<Index>& results) &&;

 private:
  bool is_a_scale(Index x) const;
  Index mean(Index softmax, const std::map<Index, Linear>& values);
  Range limit_of_a_normalised(Index x, Index scale) const;

  std::vector<Instruction> instructions_;
};

}  // namespace lemmacheck::detail::bounds
