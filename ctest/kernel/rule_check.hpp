#pragma once

#include "ctest/kernel/choices.hpp"

namespace lemmacheck::test {

/// A model on words of two symbols, with a hint for each head. The hints may be wrong.
struct HintedModel {
  std::function<Transformer(const NumberSystem&)> model;
  std::function<std::vector<Hint>(const AnyWord&, const NumberSystem&)> hints;
  std::vector<Coordinate> codes{};
};

/// Applies the kernel's rules to the model, and then goes through every word of up to `longest`
/// positions, and every position. Wherever the obligations are true, the concrete pass must have a
/// value, its last head must give what the rule says, and the rule's facts must be true.
///
/// So it does not matter whether Z3 could prove the obligations, or whether they are true of other
/// words. The case is tagged "obligations: met" if they are true for some word of three positions,
/// and "obligations: unmet" if they are false for some word. Returns whether they are true for all.
bool check_rules(Name arithmetic, const HintedModel& hinted, std::size_t longest = 4);

}  // namespace lemmacheck::test
