// Each rule of induction, with hints that are right for some words and some numbers of steps only.
// Wherever the obligations are true, the real decoder must give what the rule says.

#include <ranges>
#include <set>

#include "ctest/kernel/choices.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/proof_run.hpp"

namespace lemmacheck::test {
namespace {

using detail::Sort;
using detail::Substitution;
using Tokens = const AnyWord&;
using Numbers = const NumberSystem&;
using Names = std::vector<std::string>;
using Decode = std::function<AnyWord(Tokens prompt, At steps, Numbers)>;

class InductionCheck {
 public:
  explicit InductionCheck(const Decode& decode) : decode_(decode) {
    context_->assume(n_ >= 1 && steps_ >= 0);
    {
      detail::ProofRun run(*context_, {.has_a_length = true});
      std::ignore = detail::solver_for(context_).unknowns(1);  // which makes it a symbolic run
      result_ = detail::function_of(
          decode(detail::word_of(n_, word_), steps_, detail::solver_for(context_)));
    }
    context_->conclude_side_conditions();
    context_->stop_rewriting();
    for (std::size_t k = 0; k < context_->obligations(); ++k)
      failures_.push_back(with_its_variables(context_->obligation(k).failure));
  }

  // Returns whether the obligations were true on every run.
  bool on_short_runs() const {
    bool were_met = false;
    bool were_unmet = false;
    for (const Word& word : std::vector<Word>{{0}, {1}, {0, 1}, {1, 0}, {1, 1, 0}}) {
      for (int steps = 0; steps <= 3; ++steps) {
        const Assignment inputs = Assignment(*context_, context_->numbers())
                                      .with(n_, word.size())
                                      .with(steps_, steps)
                                      .with(word_, detail::function_of(word));
        const bool are_met = std::ranges::none_of(
            failures_, [&](const Failure& each) { return can_fail(each, inputs, 0); });
        were_met = were_met || (are_met && steps >= 2);
        were_unmet = were_unmet || !are_met;
        if (are_met) compare(word, steps, inputs);
      }
    }
    RC_CLASSIFY(were_met, "obligations: met");
    RC_CLASSIFY(were_unmet, "obligations: unmet");
    return !were_unmet;
  }

 private:
  static bool is_true(const Formula& statement, const Assignment& values) {
    return Substitution(values.unknowns, values.values).meets(statement);
  }

  struct Failure {
    Formula formula;
    std::set<Real, detail::ByFormula> parts;  // of it, and of the ranges of its variables
  };

  // The fact that gives a variable its range, if it has one.
  Formula range_of(At variable) const {
    for (const detail::Statement& each : context_->statements()) {
      if (each.kind == detail::Statement::fact &&
          detail::is_same_formula(each.subjects.at(0), variable))
        return each.formula;
    }
    return true;
  }

  Failure with_its_variables(const Formula& formula) const {
    Failure failure{formula, {}};
    const auto add_parts_of = [&](At whole) {
      for (At part : detail::parts_of({whole}, [](At x) { return detail::is_concrete(x); }))
        failure.parts.insert(part);
    };
    add_parts_of(formula);
    for (const detail::Variable& variable : std::views::reverse(context_->variables())) {
      if (failure.parts.contains(variable.unknown)) add_parts_of(range_of(variable.unknown));
    }
    return failure;
  }

  // Whether it is true for some values of the rule's variables, from the next one on, within their
  // ranges. A variable that does not matter needs only one value.
  bool can_fail(const Failure& failure, const Assignment& so_far, std::size_t next) const {
    if (next == context_->variables().size()) return is_true(failure.formula, so_far);
    const detail::Variable& variable = context_->variables()[next];
    if (variable.is_input) return can_fail(failure, so_far, next + 1);
    for (int value = 0; value <= 6; ++value) {
      const Assignment more = so_far.with(variable.unknown, value);
      if (!is_true(range_of(variable.unknown), more)) continue;
      if (can_fail(failure, more, next + 1)) return true;
      if (!failure.parts.contains(variable.unknown)) break;
    }
    return false;
  }

  void compare(const Word& word, int steps, const Assignment& inputs) const {
    const std::string place = " on " + to_string(word) + " in " + std::to_string(steps) + " steps";
    const RealVector actual = expect_defined(
        "the decoder" + place, [&] { return decode_(word, steps, context_->numbers()).entries(); });
    Substitution here(inputs.unknowns, inputs.values);
    for (Position j = 1; j <= actual.size(); ++j)
      expect_equal({"the rule's result" + place, j}, here(apply(detail::Step::applied, result_, j)),
                   actual[j - 1]);
    for (const Formula& consequence : context_->hypotheses())
      expect_true({"the rule's conclusion" + place}, here.meets(consequence));
  }

  const Decode& decode_;
  std::shared_ptr<detail::Context> context_ = context_in("exact");
  Real n_ = context_->new_input(Sort::whole);
  Real steps_ = context_->new_input(Sort::whole);
  Real word_ = context_->new_word({.alphabet = 2});
  Real result_;
  std::vector<Failure> failures_;
};

bool check_induction(const Decode& decode) {
  const detail::RunContext apart;  // the obligations may well be false
  return InductionCheck(decode).on_short_runs();
}

const std::vector<Cover> both_ways{{"obligations: met", 25}, {"obligations: unmet", 25}};

// Each layer adds the symbol at the first position to a total. The model decodes 1 if the total is
// above the threshold.
Transformer adding_the_first(std::size_t layers, At threshold) {
  Layout h;
  const Block symbol = h.add("symbol", 1);
  const Block total = h.add("total", 1);
  const Layer layer{.heads = {{.value = symbol, .output = total, .rule = Rule::leftmost_hard}}};
  return {.layout = h,
          .word_embedding = stacked({0 * symbol, symbol}),
          .layers = std::vector(layers, layer),
          .output = stacked({0 * total, total}),
          .output_bias = {threshold, 0}};
}

std::vector<Hint> selecting_the_first(std::size_t layers) {
  return std::vector(layers, selects([](At) { return 1; }));
}

// Over decoding steps. This model repeats the first token, or else the latest one.

const std::map<std::string, std::function<Real(Tokens, At t)>> continuations{
    {"the first", [](Tokens w, At) { return w[1]; }},
    {"the last", [](Tokens w, At) { return w[w.length()]; }},
    {"ones", [](Tokens, At) { return 1; }},
    {"1, and then the first", [](Tokens w, At t) { return choose(t == 1, 1, w[1]); }},
    {"the first twice, and then 0", [](Tokens w, At t) { return choose(t <= 2, w[1], 0); }},
    {"the prompt", [](Tokens w, At t) { return w[t]; }}};

// What a model may have that makes the earlier positions matter.
const std::map<std::string, std::function<void(Transformer&)>> complications{
    {"none", [](Transformer&) {}},
    {"a change at position 3",
     [](Transformer& model) {
       model.positions = {{Block{1, 1}, [](At i, At) { return Real(i == 3); }}};
     }},
    {"a change at the length 3",
     [](Transformer& model) {
       model.positions = {{Block{0, 1}, [](At, At n) { return Real(n == 3); }}};
     }},
    {"a last map that has no value on 0",
     [](Transformer& model) {
       model.layers[0].map = [](const RealVector& x) { return RealVector{0, 1 / x[0] - 1}; };
     }},
    {"a query that has no value on 0", [](Transformer& model) {
       model.layers[0].heads[0].key = Block{0, 1};
       model.layers[0].heads[0].query_map = [](const RealVector& x) { return 1 / x[0] - 1; };
     }}};

const Claim decoding{
    soundness("rule.chain_of_thought",
              "A continuation whose every step is decoded is the decoding.",
              {.cases = 100, .covers = both_ways}),
    for_all("repeats the latest", std::vector{false, true})
        .with("complication", names_of(complications))
        .with("continuation", rc::gen::elementOf(names_of(continuations))),
    [](bool repeats_the_latest, Name complication, Name continuation) {
      Transformer model = adding_the_first(1, Real(1, 4));
      if (repeats_the_latest) model.layers[0].heads[0].rule = Rule::rightmost_hard;
      complications.at(complication)(model);
      check_induction([&](Tokens prompt, At steps, Numbers numbers) {
        const AnyWord hinted(steps,
                             [&](At t) { return continuations.at(continuation)(prompt, t); });
        return chain_of_thought(model, prompt, steps, numbers, hinted,
                                {selects([&](At i) { return repeats_the_latest ? i : 1; })});
      });
    }};

// Over loops and thoughts. After k layers, the total at position i should be k times the first
// symbol.

const std::map<std::string, std::function<Real(At k, At i, At n)>> multiples{
    {"k", [](At k, At, At) { return k; }},
    {"k + 1", [](At k, At, At) { return k + 1; }},
    {"k - 1", [](At k, At, At) { return k - 1; }},
    {"k, but at most 1", [](At k, At, At) { return choose(k > 1, 1, k); }},
    {"k, but at most 2", [](At k, At, At) { return choose(k > 2, 2, k); }},
    {"0 up to 1, and then k - 1", [](At k, At, At) { return relu(k - 1); }},
    {"k, but 0 at the first position", [](At k, At i, At) { return choose(i == 1, 0, k); }},
    {"k, but 0 at the last position", [](At k, At i, At n) { return choose(i == n, 0, k); }}};

// The rules treat a concrete number of steps apart, and must exclude a negative one.
const std::map<std::string, std::function<Real(At unknown)>> counts{
    {"any", [](At unknown) { return unknown; }},
    {"2", [](At) { return 2; }},
    {"any from -1", [](At unknown) { return unknown - 1; }}};

const Claim looping{
    soundness("rule.looped", "A state that each loop keeps is the state of the looped model.",
              {.domain = "each hint, with and without layers outside the loop"}),
    for_all("layers before", Word{0, 1})
        .with("layers after", Word{0, 1})
        .with("multiple", names_of(multiples))
        .with("loops", names_of(counts)),
    [](std::size_t before, std::size_t after, Name multiple, Name count) {
      Transformer model = adding_the_first(before + 1 + after, Real(3, 2) + before);
      model.layers_before_loop = before;
      model.layers_after_loop = after;
      const bool are_all_met = check_induction([&](Tokens w, At loops, Numbers numbers) {
        const auto state = [&](At k, At i) {
          return RealVector{
              w[i], choose(w[1] == 1, multiples.at(multiple)(k + before, i, w.length()), 0)};
        };
        return looped(model, w, counts.at(count)(loops), numbers, state,
                      [&](At) { return selecting_the_first(model.layers.size()); });
      });
      if (multiple == "k" && count != "any from -1")
        expect_true({"the right state meets every obligation"}, are_all_met);
    }};

const Claim thinking{
    soundness("rule.continuous_thought",
              "Thoughts that each follow from the earlier ones are the model's thoughts.",
              {.domain = "each hint"}),
    for_all("multiple", names_of(multiples)).with("thoughts", names_of(counts)),
    [](Name multiple, Name count) {
      check_induction([&](Tokens w, At steps, Numbers numbers) {
        const Real thoughts = counts.at(count)(steps);
        const auto thought = [&](At t) {
          return RealVector{w[w.length()],
                            choose(w[1] == 1, multiples.at(multiple)(t, t, thoughts), 0)};
        };
        return continuous_thought(adding_the_first(1, Real(3, 2)), w, thoughts, numbers, thought,
                                  selecting_the_first(1));
      });
    }};

// Over positions.

const std::map<std::string, std::function<Formula(Tokens, At k, At limit)>> properties{
    {"k ≥ 0", [](Tokens, At k, At) { return k >= 0; }},
    {"k ≥ 1", [](Tokens, At k, At) { return k >= 1; }},
    {"k = 0", [](Tokens, At k, At) { return k == 0; }},
    {"k ≠ 2", [](Tokens, At k, At) { return k != 2; }},
    {"k is 0 or below the limit", [](Tokens, At k, At limit) { return k == 0 || k < limit; }},
    {"no ones so far",
     [](Tokens w, At k, At) { return sum_up_to(k, [&](At j) { return w[j]; }) == 0; }}};

const Claim over_positions{
    soundness("rule.by_induction",
              "A property that starts at 0 and is kept by each step holds up to the limit.",
              {.domain = "each property, with limits from −1 on"}),
    for_all("property", names_of(properties)), [](Name property) {
      check_induction([&](Tokens w, At steps, Numbers) {
        return RealVector{by_induction(
            steps - 1, [&](At k) { return properties.at(property)(w, k, steps - 1); })};
      });
    }};

}  // namespace
}  // namespace lemmacheck::test
