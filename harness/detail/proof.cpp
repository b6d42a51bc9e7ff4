#include "harness/detail/proof.hpp"

#include <algorithm>

#include <rapidcheck/GenerationFailure.h>
#include <rapidcheck/shrinkable/Create.h>

#include "harness/detail/outcome.hpp"
#include "lib/prove/detail/earn.hpp"
#include "lib/prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

const Solver& solver_in(Earlier values) {
  const auto is_solver = [](const std::any& value) { return value.type() == typeid(Solver); };
  return std::any_cast<const Solver&>(*std::ranges::find_if(values, is_solver));
}

const Solver& as_solver(const std::any& value) { return std::any_cast<const Solver&>(value); }

// For every precision, the least.
const NumberSystem& numbers_of(const Solver& solver) { return solver.theory().numbers; }

// The same arithmetic, with no unknowns and no hypotheses.
Solver renewed(const Solver& solver) {
  const NumberSystem& numbers = numbers_of(solver);
  return solver.is_every_precision() ? Solver::every_precision(numbers.precision())
                                     : Solver(numbers);
}

RealVector as_numbers(const std::any& value) {
  RealVector numbers;
  for (const Symbolic& x : std::any_cast<const SymbolicVector&>(value)) {
    if (x.constant() != nullptr) numbers.push_back(*x.constant());
  }
  return numbers;
}

bool has_unknowns(const std::any& value) {
  return as_numbers(value).size() < std::any_cast<const SymbolicVector&>(value).size();
}

std::vector<CaseSpace> with_one_value(std::vector<CaseSpace> spaces, Field field,
                                      const std::function<std::any(Earlier)>& value) {
  field.codec.classify = [](Classes&, const std::any&) {};
  field.list = [=](Earlier earlier) { return Values{value(earlier)}; };
  field.draw = [=](Earlier earlier, const rc::Random&, int) {
    return rc::shrinkable::just(value(earlier));
  };
  for (CaseSpace& space : spaces) {
    field.reads = space.fields.size();
    space.fields.push_back(field);
  }
  return spaces;
}

// The case with this solver, and with its unknowns in place of the case's own.
Values moved_to(const Solver& solver, Earlier values) {
  Values moved(values.begin(), values.end());
  for (std::any& value : moved) {
    if (value.type() == typeid(Solver)) value = solver;
    if (value.type() == typeid(SymbolicVector) && has_unknowns(value))
      value = solver.unknowns(std::any_cast<const SymbolicVector&>(value).size());
  }
  return moved;
}

void run_or_discard(const Body& body, const Values& values) {
  try {
    body(values);
  } catch (const UnmetHypothesis& error) {
    throw rc::GenerationFailure(error.what());
  }
}

Run ending_of(const Outcome& outcome) {
  if (outcome.discarded_by) return {Run::left_out, *outcome.discarded_by};
  if (!outcome.failure) return {Run::passed};
  const bool is_assertion = outcome.failure->kind == FailureKind::assertion;
  return {is_assertion ? Run::failed : Run::broke, outcome.failure->message};
}

// A plain case of the harness's own choice that cannot be decided says nothing either way.
Outcome observe_chosen_case(const Body& body, const Values& values) {
  return observe([&] {
    try {
      run_or_discard(body, values);
    } catch (const Undecided& error) {
      throw rc::GenerationFailure(error.what());
    }
  });
}

}  // namespace

std::vector<CaseSpace> with_solver(std::vector<CaseSpace> spaces, const Solver& solver) {
  const NumberSystem& numbers = numbers_of(solver);
  const bool is_every = solver.is_every_precision();
  for (CaseSpace& space : spaces) {
    space.arithmetic = numbers.is_fixed() ? "fixed" : numbers.name();
    space.skip = without_z3().empty() && numbers.is_real() ? without_flint() : without_z3();
    space.has_solver = true;
  }
  Field field{"arithmetic"};
  field.codec.show = [](const std::any& value) {
    return numbers_of(as_solver(value)).name() +
           (as_solver(value).is_every_precision() ? " and above" : "");
  };
  field.codec.write = [](Json& out, const std::any& value) {
    write_json(out, numbers_of(as_solver(value)));
  };
  field.codec.read = [](const JsonReader& in) {
    std::any read;
    at_place(in, [&] { read = Solver(load<NumberSystem>(in)); });
    return read;
  };
  field.admits = [=](Earlier, const std::any& value) {
    const NumberSystem& given = numbers_of(as_solver(value));
    return given == numbers ||
           (is_every && given.is_fixed() && given.precision() > numbers.precision());
  };
  field.is_open = [](const std::any& value) { return as_solver(value).is_every_precision(); };
  return with_one_value(std::move(spaces), field, [=](Earlier) { return renewed(solver); });
}

std::vector<CaseSpace> with_unknowns(std::vector<CaseSpace> spaces, const std::string& name,
                                     const std::function<std::size_t(Earlier)>& size) {
  Field field{name};
  field.codec.show = [](const std::any& value) {
    return has_unknowns(value) ? "any" : notation(as_numbers(value));
  };
  field.codec.write = [](Json& out, const std::any& value) { write_json(out, as_numbers(value)); };
  field.codec.read = [](const JsonReader& in) {
    const auto x = load<RealVector>(in);
    return std::any(SymbolicVector(x.begin(), x.end()));
  };
  field.admits = [=](Earlier earlier, const std::any& value) {
    const RealVector x = as_numbers(value);
    const NumberSystem& numbers = numbers_of(solver_in(earlier));
    const auto is_element = [&](const Real& z) {
      return numbers.is_real() || (z.fraction() != nullptr && numbers.contains(*z.fraction()));
    };
    return x.size() == size(earlier) && std::ranges::all_of(x, is_element);
  };
  field.is_open = has_unknowns;
  return with_one_value(std::move(spaces), field, [=](Earlier earlier) {
    return solver_in(earlier).unknowns(size(earlier));
  });
}

Body earning(Body body) {
  return [body = std::move(body)](Earlier values) {
    proposed_case.reset();
    std::optional<Outcome> own;  // of the case as it is given, which runs first
    const Answer answer = earn(renewed(solver_in(values)), [&](const Solver& solver) {
      const Values moved = moved_to(solver, values);
      if (own) return ending_of(observe_chosen_case(body, moved));
      return ending_of(own.emplace(observe([&] { run_or_discard(body, moved); })));
    });
    if (own->discarded_by) throw rc::GenerationFailure(*own->discarded_by);
    add_tags(own->tags);
    if (answer.verdict == Answer::unknown) throw NotProved(answer.reason);
    if (answer.verdict == Answer::proved) return;

    // It runs once more, unobserved, so that the failure is the caller's to see.
    proposed_case = moved_to(plain_solver(*answer.counterexample), values);
    run_or_discard(body, *proposed_case);
    throw NotProved("a plain case failed once, but not when it was run again");
  };
}

Body heeding_answers(Body body) {
  return [body = std::move(body)](Earlier values) {
    obligations = {};
    body(values);
    if (obligations.proved < obligations.asked)
      throw NotProved("the body dropped a solver's answer that was no proof");
  };
}

}  // namespace lemmacheck::detail
