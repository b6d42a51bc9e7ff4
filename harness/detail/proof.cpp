#include "harness/detail/proof.hpp"

#include <algorithm>

#include <rapidcheck/GenerationFailure.h>
#include <rapidcheck/shrinkable/Create.h>

#include "lib/prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

const Solver& solver_in(Earlier values) {
  const auto is_solver = [](const std::any& value) { return value.type() == typeid(Solver); };
  return std::any_cast<const Solver&>(*std::ranges::find_if(values, is_solver));
}

const Solver& as_solver(const std::any& value) { return std::any_cast<const Solver&>(value); }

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

}  // namespace

std::vector<CaseSpace> with_solver(std::vector<CaseSpace> spaces, const Solver& solver) {
  const NumberSystem& numbers = solver.numbers();
  const bool is_every = solver.is_every_precision();
  for (CaseSpace& space : spaces) {
    space.arithmetic = numbers.is_fixed() ? "fixed" : numbers.name();
    space.skip = without_z3().empty() && numbers.is_real() ? without_flint() : without_z3();
    space.has_solver = true;
  }
  Field field{"arithmetic"};
  field.codec.show = [](const std::any& value) {
    return as_solver(value).numbers().name() +
           (as_solver(value).is_every_precision() ? " and above" : "");
  };
  field.codec.write = [](Json& out, const std::any& value) {
    write_json(out, as_solver(value).numbers());
  };
  field.codec.read = [](const JsonReader& in) {
    std::any read;
    at_place(in, [&] { read = Solver(load<NumberSystem>(in)); });
    return read;
  };
  field.admits = [=](Earlier, const std::any& value) {
    const NumberSystem& given = as_solver(value).numbers();
    return given == numbers ||
           (is_every && given.is_fixed() && given.precision() > numbers.precision());
  };
  field.is_open = [](const std::any& value) { return as_solver(value).is_every_precision(); };
  return with_one_value(std::move(spaces), field, [=](Earlier) {
    return is_every ? Solver::every_precision(numbers.precision()) : Solver(numbers);
  });
}

std::vector<CaseSpace> with_unknowns(std::vector<CaseSpace> spaces, const std::string& name,
                                     const std::function<std::size_t(Earlier)>& size) {
  Field field{name};
  field.codec.show = [](const std::any& value) {
    return has_unknowns(value) ? "any" : notation(as_numbers(value));
  };
  field.codec.write = [](Json& out, const std::any& value) { write_json(out, as_numbers(value)); };
  field.codec.read = [](const JsonReader& in) {
    const auto x = load<Vector>(in);
    return std::any(SymbolicVector(x.begin(), x.end()));
  };
  field.admits = [=](Earlier earlier, const std::any& value) {
    const RealVector x = as_numbers(value);
    const auto is_element = [&](const Real& z) {
      return solver_in(earlier).numbers().contains(*z.fraction());
    };
    return x.size() == size(earlier) && std::ranges::all_of(x, is_element);
  };
  field.is_open = has_unknowns;
  return with_one_value(std::move(spaces), field, [=](Earlier earlier) {
    return solver_in(earlier).unknowns(size(earlier));
  });
}

Body confirming(Body body) {
  return [body = std::move(body)](Earlier values) {
    proposed_case.reset();
    solver_in(values).theory().argument = {};  // each run of the body makes its own hypotheses
    try {
      return body(values);
    } catch (const UnmetHypothesis& error) {
      throw rc::GenerationFailure(error.what());
    } catch (const Proposal& proposal) {
      const Counterexample& found = proposal.counterexample;
      for (std::any& value : proposed_case.emplace(values.begin(), values.end())) {
        if (value.type() == typeid(Solver)) value = Solver(found.numbers);
        if (value.type() != typeid(SymbolicVector) || !has_unknowns(value)) continue;
        const Vector x = found.of(std::any_cast<const SymbolicVector&>(value));
        value = SymbolicVector(x.begin(), x.end());
      }
    }
    try {
      body(*proposed_case);
    } catch (const UnmetHypothesis&) {  // NOLINT(bugprone-empty-catch): no counterexample
    }
    proposed_case.reset();
    throw std::runtime_error(
        "not settled: the solver's counterexample does not fail when it is run");
  };
}

}  // namespace lemmacheck::detail
