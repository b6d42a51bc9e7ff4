#include "ctest/kernel/rule_check.hpp"

#include "lib/number/formula/substitution.hpp"
#include "prove/kernel/mentions.hpp"
#include "prove/proof_run.hpp"

namespace lemmacheck::test {
namespace {

using detail::Sort;
using detail::Substitution;
using detail::Variable;

// A formula, and the variables of the rules that it depends on.
struct Quantified {
  Real formula;
  std::vector<Variable> variables;

  Quantified(const detail::Context& context, At whole) : formula(whole) {
    for (const Variable& variable : context.variables()) {
      if (!variable.is_input && detail::mentions(whole, variable.unknown))
        variables.push_back(variable);
    }
  }
};

class RuleCheck {
 public:
  RuleCheck(Name arithmetic, const HintedModel& hinted)
      : hinted_(hinted), context_(context_in(arithmetic)) {
    context_->assume(1 <= i_ && i_ <= n_);
    const Trace trace = symbolic_pass();
    context_->conclude_side_conditions();
    context_->stop_rewriting();

    attended_.emplace(*context_, trace.layers.back().heads.back().attended.at(0));
    for (std::size_t k = 0; k < context_->obligations(); ++k)
      obligations_.emplace_back(*context_, !context_->obligation(k).failure);
    // The problem for a true statement about the result has all that Z3 is told of it.
    const Formula mentions_it = detail::tautology_about(attended_->formula);
    for (const Formula& fact : context_->problem_for(mentions_it).statements)
      facts_.emplace_back(*context_, fact);
  }

  void on_all_words(std::size_t longest) {
    for (const NumberSystem& numbers : arithmetics_of(*context_)) {
      for (std::size_t n = 1; n <= longest; ++n) {
        for (const Word& word : all_words(2, n)) on_each_position(numbers, word);
      }
    }
  }

  bool were_met = false, were_unmet = false;

 private:
  Trace symbolic_pass() const {
    detail::ProofRun run(*context_, {.has_a_length = true});
    const Solver solver = detail::solver_for(context_);
    const AnyWord word = detail::word_of(n_, word_);
    try {
      return encode_at(hinted_.model(solver), word, i_, solver, hinted_.hints(word, solver),
                       hinted_.codes);
    } catch (const std::domain_error&) {
      RC_DISCARD("the softmax is 0/0 on every word, so the rule concludes nothing");
    }
  }

  void on_each_position(const NumberSystem& numbers, const Word& word) {
    const Assignment of_the_word =
        Assignment(*context_, numbers).with(n_, word.size()).with(word_, detail::function_of(word));
    for (Position i = 1; i <= word.size(); ++i) {
      const Case here{numbers, word, i, of_the_word.with(i_, i)};
      const bool are_met = all_hold(obligations_, here, here.inputs);
      were_unmet = were_unmet || !are_met;
      were_met = were_met || (are_met && word.size() >= 3);
      if (are_met) compare(here);
    }
  }

  struct Case {
    const NumberSystem& numbers;
    const Word& word;
    Position i;
    Assignment inputs;
  };

  // Any position, or any sum that a head could have reached.
  static RealVector domain_of(const Variable& variable, const Case& here) {
    if (variable.sort == Sort::whole) return gen::every_natural(1, here.word.size());
    if (here.numbers.is_fixed()) return gen::every_number(here.numbers);
    RealVector halves;
    for (int k = -12; k <= 12; ++k) halves.emplace_back(k, 2);
    return halves;
  }

  // Each for all values of those of its variables that have none yet. Statements that wait for the
  // same variable go through its values together, and so share their common parts.
  static bool all_hold(std::vector<Quantified> statements, const Case& here,
                       const Assignment& so_far) {
    const auto has_a_value = [&](const Variable& x) {
      return detail::contains_formula(so_far.unknowns, x.unknown);
    };
    Substitution there(so_far.unknowns, so_far.values);
    std::map<Real, std::vector<Quantified>, detail::ByFormula> waiting_for;
    for (Quantified& statement : statements) {
      std::erase_if(statement.variables, has_a_value);
      if (!statement.variables.empty()) {
        waiting_for[statement.variables.front().unknown].push_back(statement);
      } else if (!there.meets(Formula(statement.formula))) {
        return false;
      }
    }
    for (const auto& [unknown, waiting] : waiting_for) {
      for (At value : domain_of(waiting.front().variables.front(), here)) {
        if (!all_hold(waiting, here, so_far.with(unknown, value))) return false;
      }
    }
    return true;
  }

  Real attended_at(const Assignment& values) const {
    return Substitution(values.unknowns, values.values)(attended_->formula);
  }

  void compare(const Case& here) const {
    const std::string place = " on " + to_string(here.word) + " in " + here.numbers.name();
    const Trace trace = expect_defined("the concrete pass" + place, [&] {
      return encode_at(hinted_.model(here.numbers), AnyWord(here.word), here.i, here.numbers,
                       hinted_.hints(here.word, here.numbers), hinted_.codes);
    });
    const Real& actual = trace.layers.back().heads.back().attended.at(0);

    // A leak or a sum enters the result linearly, so one value of it gives the concrete result.
    Assignment values = here.inputs;
    for (const Variable& variable : attended_->variables) {
      const Real at_zero = attended_at(values.with(variable.unknown, 0));
      const Real slope = attended_at(values.with(variable.unknown, 1)) - at_zero;
      values = values.with(variable.unknown, slope == 0 ? 0 : (actual - at_zero) / slope);
    }
    expect_same_number({"the rule's result" + place, here.i}, attended_at(values), actual);
    expect_true({"the rule's facts" + place, here.i}, all_hold(facts_, here, values));
  }

  const HintedModel& hinted_;
  std::shared_ptr<detail::Context> context_;
  Real n_ = context_->new_input(Sort::whole);
  Real i_ = context_->new_input(Sort::whole);
  Real word_ = context_->new_word({.alphabet = 2});
  std::optional<Quantified> attended_;
  std::vector<Quantified> obligations_, facts_;
};

}  // namespace

bool check_rules(Name arithmetic, const HintedModel& hinted, std::size_t longest) {
  detail::RunContext apart;  // the obligations may well be false
  RuleCheck check(arithmetic, hinted);
  check.on_all_words(longest);
  RC_CLASSIFY(check.were_met, "obligations: met");
  RC_CLASSIFY(check.were_unmet, "obligations: unmet");
  return !check.were_unmet;
}

}  // namespace lemmacheck::test
