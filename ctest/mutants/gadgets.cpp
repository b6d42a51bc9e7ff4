// The instances of Definition B.4 and Lemmas B.5 to B.8.

#include <lemmacheck.hpp>

#include "ctest/mutants/instances.hpp"

namespace lemmacheck::mutants {
namespace {

const NumberSystem f2 = NumberSystem::fixed(2);
const NumberSystem f3 = NumberSystem::fixed(3);

// Values on both sides of what (12) asks for.
const Distortion awkward{.right = {{2, 3}, 3}, .wrong = {{1, 3}, -1, {1, 4}}};

auto output_on(const Vector& x, const NumberSystem& numbers) {
  return [=](const Weights& weights) {
    return std::vector<Vector>{evaluate(std::get<FeedForward>(weights), x, numbers)};
  };
}

auto state_after(const Vector& x, const NumberSystem& numbers) {
  return [=](const Weights& weights) {
    return std::vector<Vector>{apply_layer(std::get<FeedForward>(weights), x, numbers)};
  };
}

Instance approximator_of(Family family, std::size_t arity, std::size_t alphabet) {
  const Operation f{function_of(family), arity, alphabet};
  const NumberSystem numbers = NumberSystem::fixed(std::max(2, approximator_precision(f)));
  Instance instance{detail::notation(f)};
  for (const Word& x : all_words(alphabet, arity))
    instance.inputs.push_back({{f, numbers, x}, output_on(one_hot(x, alphabet), numbers)});
  return instance;
}

Instance retrieval_of(int k, const NumberSystem& numbers) {
  Instance instance{std::to_string(k) + " bits in " + detail::notation(numbers)};
  for (const Word& tokens : all_words(3, std::size_t{1} << k)) {
    const auto vectors = [=](const Weights& weights) {
      std::vector<Vector> all;
      for (const Trace& trace :
           trace_sequence(std::get<Transformer>(weights), tokens, numbers, Engine::reference))
        append_vectors(all, trace);
      return all;
    };
    for (Position wanted = 1; wanted <= tokens.size(); ++wanted)
      instance.inputs.push_back({{k, numbers, tokens, wanted}, vectors});
  }
  return instance;
}

Instance selector_of(std::size_t slots, std::size_t size, const NumberSystem& numbers) {
  const Rational b = gen::reach(numbers);
  const Vector elements = gen::every_number(numbers, 0, b);
  Instance instance{std::to_string(slots) + " slots of " + std::to_string(size)};
  for (const Word& bits : all_words(2, slots)) {
    for (const Word& picks : all_words(elements.size(), slots * size)) {
      const Vector mask(bits.begin(), bits.end());
      Vector x;
      for (const Symbol pick : picks) x.push_back(elements[pick]);
      instance.inputs.push_back(
          {{numbers, b, slots, size, mask, x}, state_after(concatenate({x, mask}), numbers)});
    }
  }
  return instance;
}

Instance side_by_side_of(const std::vector<Operation>& functions) {
  const std::size_t alphabet = functions.front().alphabet;
  std::size_t arity = 0;
  for (const Operation& f : functions) arity += f.arity;
  Instance instance{detail::notation(functions)};
  for (const Word& x : all_words(alphabet, arity))
    instance.inputs.push_back({{functions, x, f2, awkward}, output_on(one_hot(x, alphabet), f2)});
  return instance;
}

// Every z from e − `far` to e + `far` that is within δ on the side that (12) bounds.
Instance gate_of(const NumberSystem& numbers, const Rational& m, const Rational& delta,
                 const Rational& far) {
  Instance instance{"M = " + m.to_string() + " in " + detail::notation(numbers)};
  for (const int e : {0, 1}) {
    for (const int t : {0, 1}) {
      for (const Rational& z : e == 1 ? gen::every_number(numbers, 1 - delta, 1 + far)
                                      : gen::every_number(numbers, -far, delta))
        instance.inputs.push_back({{numbers, e, t, m, z}, state_after({z, t}, numbers)});
    }
  }
  return instance;
}

Instance gated_function_of(const Operation& f, const NumberSystem& numbers) {
  const FeedForward network = distorted_table(f, awkward, numbers);
  Instance instance{detail::notation(f)};
  for (const Word& x : all_words(f.alphabet, f.arity)) {
    for (const int t : {0, 1}) {
      const Vector start = concatenate({zeros(f.alphabet), one_hot(x, f.alphabet), {t}});
      instance.inputs.push_back(
          {{f, numbers, x, network, t, Rational(1)}, [=](const Weights& weights) {
             const auto& gated = std::get<GatedFunction>(weights);
             const Vector middle = apply_layer(gated.first, start, numbers);
             return std::vector<Vector>{middle, apply_layer(gated.second, middle, numbers)};
           }});
    }
  }
  return instance;
}

}  // namespace

std::vector<Construction> gadgets() {
  const Operation negation{function_of(Family::logical_not), 1, 2};
  const Operation conjunction{function_of(Family::logical_and), 2, 2};
  const Operation sum{function_of(Family::sum), 2, 3};
  const Operation identity{function_of(Family::identity), 1, 3};
  const Rational quarter(1, 4);
  return {{"table by mismatches",
           {"approximator.any_fan_in"},
           {approximator_of(Family::logical_not, 1, 2), approximator_of(Family::logical_and, 2, 2),
            approximator_of(Family::product, 2, 3)}},
          {"table by matches",
           {"approximator.any_fan_in"},
           {approximator_of(Family::identity, 1, 9), approximator_of(Family::sum, 2, 9)}},
          {"counting network",
           {"approximator.any_fan_in"},
           {approximator_of(Family::logical_and, 5, 2), approximator_of(Family::logical_xor, 5, 2),
            approximator_of(Family::majority, 5, 2), approximator_of(Family::sum, 2, 5)}},
          {"retrieval head",
           {"retrieval.head"},
           {retrieval_of(1, f2), retrieval_of(2, f2), retrieval_of(2, NumberSystem::exact())},
           "layer 1"},
          {"selector",
           {"selector.any_mask"},
           {selector_of(2, 1, f2), selector_of(1, 2, f2), selector_of(1, 1, f3)}},
          {"side by side",
           {"side_by_side.gadget"},
           {side_by_side_of({negation, conjunction}), side_by_side_of({sum, identity})}},
          {"gate",
           {"gate.full"},
           {gate_of(f2, 0, {1, 3}, 8), gate_of(f3, 0, {1, 3}, 16),
            gate_of(NumberSystem::fixed(5), 0, {1, 3}, 64)}},
          {"gate with new biases",
           {"gate.biases"},
           {gate_of(f2, 2, quarter, quarter), gate_of(f3, 2, quarter, quarter),
            gate_of(f3, 5, quarter, quarter)}},
          {"gated function",
           {"gate.gadget"},
           {gated_function_of(negation, f2), gated_function_of(conjunction, f3),
            gated_function_of(sum, NumberSystem::exact())}}};
}

}  // namespace lemmacheck::mutants
