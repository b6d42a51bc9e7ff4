#include "prove/unbounded_length.hpp"

#include <algorithm>

#include "lib/number/formula/substitution.hpp"
#include "prove/any_word.hpp"
#include "prove/search/thorough.hpp"
#include "prove/search/word_maker.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_cases = 6;
constexpr unsigned effort_for_a_stretch = 10'000'000;
// A length grows by multiples of this, which keeps its remainder modulo each of 2 to 6.
constexpr int period = 60;

// A way to make a case longer. A word becomes its first entry throughout, is padded with its last
// entry, or is repeated.
struct Stretch {
  enum Words { constant, padded, repeated };
  Words words;
  bool moves_positions;     // so that they keep their distance from the end
  bool squares_the_length;  // in the lower bound on s, at the cost of a product
};

Real stretched(const RealVector& entries, const WordKind& kind, Stretch::Words how) {
  const AnyWord word(entries);
  const Real& n = word.length();
  const auto entry_at = [&](const Real& j) {
    if (how == Stretch::constant) return entries.front();
    const Real place = how == Stretch::padded ? j - relu(j - n) : j - n * floor((j - 1) / n);
    return choose(j >= 1, word[place], kind.least());
  };
  return traced_function(entry_at, "a word");
}

std::optional<Theorem> try_stretch(const Theorem& theorem, const Inputs& inputs,
                                   const Real& growing, const Counterexample& values,
                                   const Stretch& stretch, Tactics tactics) {
  const bool is_every_precision = !is_concrete(theorem.bits());
  const auto context = Context::create(values.numbers, {.is_every_precision = is_every_precision});
  const Real m = context->new_input(Sort::whole);
  context->assume(m >= 0);
  const Real n = length_of(values, inputs) + period * m;
  if (is_every_precision)
    context->assume(context->bits() >= 1'000'000 * (stretch.squares_the_length ? n * n : n));

  RealVector unknowns;
  RealVector instance;
  auto number = values.values.begin();
  auto word = values.words.begin();
  for (const Input& input : inputs) {
    unknowns.push_back(input.unknown);
    const bool moves = input.role == Input::length || input.role == Input::count ||
                       (input.role == Input::position && stretch.moves_positions);
    instance.push_back(input.role == Input::word ? stretched(*word++, input.kind, stretch.words)
                                                 : *number++ + (moves ? period * m : 0));
  }

  const std::vector<Statement>& statements = theorem.statements();
  const auto last = std::ranges::find(statements.rbegin(), statements.rend(),
                                      Statement::precondition, &Statement::kind);
  try {
    context->apply(theorem, instance, "", static_cast<std::size_t>(statements.rend() - last));
    const Real grown = Substitution(unknowns, instance).value_of(growing);
    context->conclude(1000 * grown >= m, {});
  } catch (const std::domain_error&) {
    return {};
  } catch (const std::invalid_argument&) {  // `growing` depends on more than the inputs
    return {};
  }
  context->conclude_side_conditions();
  if (length_of(values, inputs) <= period) {
    Substitution once({m}, {1});  // most stretches fail there already, which needs no solver
    for (std::size_t k = 0; k < context->obligations(); ++k) {
      if (once.meets(context->obligation(k).failure)) return {};
    }
  }
  first_unproved(*context, effort_for_a_stretch, tactics);
  return context->theorem();
}

}  // namespace

std::optional<Theorem> prove_unbounded_length(const Theorem& theorem, const Inputs& inputs,
                                              std::vector<Counterexample> cases,
                                              const Real& growing) {
  sort_by_length(cases, inputs);
  std::vector<Stretch> stretches{{Stretch::constant, false, false},
                                 {Stretch::constant, true, false},
                                 {Stretch::padded, false, false},
                                 {Stretch::padded, true, false},
                                 {Stretch::repeated, false, false}};
  if (!is_concrete(theorem.bits())) stretches.push_back({Stretch::constant, false, true});

  // From the shortest case to the longest, at even gaps.
  const std::size_t gap = (cases.size() + most_cases - 1) / most_cases;
  for (const Stretch& stretch : stretches) {
    for (std::size_t k = 0; k < cases.size(); k += gap) {
      if (auto found = try_stretch(theorem, inputs, growing, cases[k], stretch, Tactics::direct))
        return found;
    }
  }
  // A precondition about a scan may need an induction, which takes longer.
  for (const Stretch& stretch : {stretches.front(), Stretch{Stretch::repeated, false, false}}) {
    if (auto found =
            try_stretch(theorem, inputs, growing, cases.front(), stretch, Tactics::thorough))
      return found;
  }
  return {};
}

bool is_bounded(Context& context, const Real& count) {
  const Formula is_vast = count >= Rational::power_of_two(1024);
  return rule_out(context.problem_for(is_vast), effort_for_a_word).status ==
         smt::Result::unsatisfiable;
}

}  // namespace lemmacheck::detail
