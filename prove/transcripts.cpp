#include "prove/transcripts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {
namespace {

bool is_false(const Formula& statement) { return is_concrete(statement) && !statement; }

// The truth of a precondition, or the values that an assertion compares.
RealVector values_of(const Event& event) {
  return event.is_precondition ? RealVector{event.statement} : event.values;
}

bool have_same_form(const Event& a, const Event& b) {
  return a.is_precondition == b.is_precondition && a.step == b.step &&
         a.values.size() == b.values.size();
}

Substitution at_inputs(const Context& context, const Inputs& inputs, const Counterexample& values) {
  RealVector unknowns;
  RealVector given;
  if (!is_concrete(context.bits())) {
    unknowns.push_back(context.bits());
    given.push_back(values.numbers.bits());
  }
  auto number = values.values.begin();
  auto word = values.words.begin();
  for (const Input& input : inputs) {
    unknowns.push_back(input.unknown);
    if (input.role == Input::word) {
      given.push_back(function_of(*word++, input.kind));
    } else {
      given.push_back(number != values.values.end() ? *number++ : 0);
    }
  }
  return {unknowns, given};
}

}  // namespace

// Proving a tie between irrationals can take seconds, and 64 bits are enough to show a mistake.
bool agree(const Real& x, const Real& y) {
  if (as_fraction(x) != nullptr && as_fraction(y) != nullptr) return is_same_formula(x, y);
  const Interval difference = (x - y).bounds(64);
  return difference.low <= 0 && 0 <= difference.high;
}

std::optional<std::string> flaw_of(const Transcript& run, bool is_left_out) {
  if (!run.refusal.empty())
    return "the body caught the exception of a refusal, and went on: " + run.refusal;
  if (run.unproved_answer) {
    const bool is_refuted = run.unproved_answer->verdict == Answer::refuted;
    return fmt::format(
        "the body dropped the solver's answer, which was {}: assert with expect_true",
        is_refuted ? "a counterexample" : "unknown");
  }
  const auto unmet = std::ranges::find_if(run.events, is_false, &Event::statement);
  if (unmet != run.events.end() && !unmet->is_precondition)
    return "the body goes on after an assertion has failed, so it must catch that exception";
  if (unmet != run.events.end() && (!is_left_out || unmet + 1 != run.events.end()))
    return "the body goes on when a precondition is not met, so it must catch what RC_PRE or "
           "assume throws";
  return {};
}

bool are_the_same(const Transcript& first, const Transcript& second) {
  const auto are_same_event = [](const Event& a, const Event& b) {
    return have_same_form(a, b) && is_same_formula(a.statement, b.statement) &&
           std::ranges::equal(a.values, b.values, is_same_formula);
  };
  return second.refusal.empty() && first.inputs.size() == second.inputs.size() &&
         std::ranges::equal(first.events, second.events, are_same_event);
}

bool states(const Theorem& theorem, const Transcript& run) {
  // Only a symbolic precondition reaches the kernel. An applied lemma may add conclusions.
  auto event = run.events.begin();
  const auto skip_true_events = [&] {
    while (event != run.events.end() && is_literally(event->statement, 1)) ++event;
  };
  for (const Statement& statement : theorem.statements()) {
    skip_true_events();
    const bool is_precondition = statement.kind == Statement::precondition;
    const bool is_next = statement.kind != Statement::fact && event != run.events.end() &&
                         event->is_precondition == is_precondition &&
                         is_same_formula(event->statement, statement.formula);
    if (is_precondition && !is_next) return false;
    if (is_next) ++event;
  }
  skip_true_events();
  return event == run.events.end();
}

FollowsTheProof::FollowsTheProof(const Context& context, const Transcript& proof)
    : context_(context), proof_(proof) {
  for (const Variable& variable : context.variables()) {
    if (!variable.is_input) undetermined_.insert(variable.unknown);
  }
  if (undetermined_.empty() && !context.has_rounding_errors()) return;
  RealVector values;
  for (const Event& event : proof.events)
    std::ranges::copy(values_of(event), std::back_inserter(values));
  const auto is_undetermined = [&](const Real& part) { return undetermined_.contains(part); };
  for (const Real& part : parts_of(values, [](const Real& x) { return is_concrete(x); })) {
    if (is_a_rounding_error(part) ||
        (!is_concrete(part) && std::ranges::any_of(operands_of(part), is_undetermined)))
      undetermined_.insert(part);
  }
}

std::optional<std::string> FollowsTheProof::flaw_of(const Transcript& run, bool is_left_out,
                                                    const Counterexample& inputs) const {
  if (auto flaw = detail::flaw_of(run, is_left_out)) return flaw;
  const std::size_t count = run.events.size();
  const bool stops_early = count < proof_.events.size() &&
                           (!is_left_out || count == 0 || !is_false(run.events.back().statement));
  if (stops_early || count > proof_.events.size() ||
      !std::equal(run.events.begin(), run.events.end(), proof_.events.begin(), have_same_form))
    return "the body makes other assumptions or assertions than it does in the proof";

  Substitution here = at_inputs(context_, proof_.inputs, inputs);
  for (std::size_t k = 0; k < count; ++k) {
    const RealVector formulas = values_of(proof_.events[k]);
    const RealVector values = values_of(run.events[k]);
    for (std::size_t c = 0; c < values.size(); ++c) {
      if (undetermined_.contains(formulas[c])) continue;
      try {
        const std::optional<Real> wanted = here.concrete_value(formulas[c]);
        if (wanted && is_concrete(values[c]) && agree(values[c], *wanted)) continue;
        return fmt::format("{} has the value {}, where the proof's formula gives {}",
                           run.events[k].is_precondition ? "a precondition" : run.events[k].step,
                           text_of(values[c]), wanted ? text_of(*wanted) : "none");
      } catch (const Undecided&) {
        continue;  // the formula has a tie that the run did not meet, which shows nothing
      }
    }
  }
  return {};
}

}  // namespace lemmacheck::detail
