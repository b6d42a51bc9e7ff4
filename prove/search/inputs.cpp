#include "prove/search/inputs.hpp"

#include <algorithm>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

Inputs words_among(Inputs inputs) {
  std::erase_if(inputs, [](const Input& input) { return input.role != Input::word; });
  return inputs;
}

Inputs numbers_among(Inputs inputs) {
  std::erase_if(inputs, [](const Input& input) { return input.role == Input::word; });
  return inputs;
}

const Real& unknown_length(const Inputs& inputs) {
  return std::ranges::find(inputs, Input::length, &Input::role)->unknown;
}

std::size_t length_of(const Counterexample& values, const Inputs& inputs) {
  return as_count(values.values.at(index_of(unknown_length(inputs))));
}

void sort_by_length(std::vector<Counterexample>& cases, const Inputs& inputs) {
  std::ranges::stable_sort(cases, {},
                           [&](const Counterexample& each) { return length_of(each, inputs); });
}

Counterexample resized(Counterexample values, const Inputs& inputs, std::size_t length) {
  const std::size_t before = length_of(values, inputs);
  for (std::size_t k = 0; const Input& input : numbers_among(inputs)) {
    Real& value = values.values[k++];
    if (input.role == Input::length) value = length;
    if (input.role == Input::position)
      value = value == before ? Real(length) : std::min<Real>(value, length);
    if (input.role == Input::count && length < before) value = floor(value * length / before);
  }
  for (RealVector& word : values.words) {
    word.resize(length);
    for (std::size_t j = before; j < length; ++j) word[j] = word[j - before];
  }
  return values;
}

}  // namespace lemmacheck::detail
