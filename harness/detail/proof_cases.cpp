// The fields of a proof: its solver, and its unknowns. In a case that stands for many, an unknown
// is only a placeholder, since each run of the body gets new ones from a new solver.

#include <algorithm>

#include "harness/detail/proof.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_saved_unknowns = 1'000'000;

const Solver& as_solver(const std::any& value) { return std::any_cast<const Solver&>(value); }
const Real& as_real(const std::any& value) { return std::any_cast<const Real&>(value); }
const RealVector& as_reals(const std::any& value) {
  return std::any_cast<const RealVector&>(value);
}

RealVector placeholders(std::size_t count) {
  RealVector x(count, new_argument("any"));
  return x;
}

bool is_element_or_open(const Real& x, Earlier earlier) {
  const NumberSystem& numbers = solver_in(earlier).theory().numbers;
  return !is_concrete(x) || numbers.is_real() ||
         (as_fraction(x) != nullptr && numbers.contains(*as_fraction(x)));
}

}  // namespace

CaseSpaces with_listed(CaseSpaces spaces, Field field) {
  field.codec.classify = [](Classes&, const std::any&) {};
  field.draw = listed_field(field.name, field.codec, 0, field.list).draw;
  for (CaseSpace& space : spaces) {
    field.reads = space.fields.size();
    space.fields.push_back(field);
  }
  return spaces;
}

Formula are_elements(const RealVector& x, const NumberSystem& numbers) {
  RealVector rounded;
  for (const Real& value : x) rounded.push_back(numbers.nearest(value));
  return rounded == x;
}

CaseSpaces with_solver(CaseSpaces spaces, const Solver& solver) {
  const NumberSystem least = solver.theory().numbers;
  for (CaseSpace& space : spaces) {
    space.arithmetic = least.is_fixed() ? "fixed" : least.name();
    space.skip = without_z3().empty() && least.is_real() ? without_flint() : without_z3();
    space.has_solver = true;
  }
  Field field{"arithmetic"};
  field.list = [=](Earlier) { return Values{solver}; };
  field.codec.show = [](const std::any& value) { return as_solver(value).name(); };
  field.codec.write = [](Json& out, const std::any& value) {
    write_json(out, as_solver(value).theory().numbers);
  };
  field.codec.read = [](const JsonReader& in) {
    std::any read;
    at_place(in, [&] { read = Solver(load<NumberSystem>(in)); });
    return read;
  };
  field.admits = [=](Earlier, const std::any& value) {
    const NumberSystem& given = as_solver(value).theory().numbers;
    if (!solver.theory().is_every_precision()) return given == least;
    return given.is_fixed() && given.precision() >= least.precision();
  };
  field.is_open = [](const std::any& value) {
    return as_solver(value).theory().is_every_precision();
  };
  field.in_a_run = [](const Solver& own, Earlier, const std::any&) { return own; };
  return with_listed(std::move(spaces), field);
}

CaseSpaces with_unknown(CaseSpaces spaces, const std::string& name) {
  Field field{name, codec_of<Real>()};
  field.list = [](Earlier) { return Values{placeholders(1).front()}; };
  field.admits = [](Earlier earlier, const std::any& value) {
    return is_element_or_open(as_real(value), earlier);
  };
  field.is_open = [](const std::any& value) { return !is_concrete(as_real(value)); };
  field.in_a_run = [](const Solver& solver, Earlier, const std::any& value) {
    return is_concrete(as_real(value)) ? as_real(value) : solver.unknowns(1).front();
  };
  field.stands_for = [](const Solver& solver, Earlier, const std::any& value) {
    return are_elements({as_real(value)}, solver);
  };
  return with_listed(std::move(spaces), field);
}

CaseSpaces with_unknowns(CaseSpaces spaces, const std::string& name,
                         const std::function<gen::Range(Earlier)>& sizes) {
  Field field{name};
  field.list = [=](Earlier earlier) {
    const gen::Range range = sizes(earlier);
    if (range.least > range.most) throw std::invalid_argument("the range of sizes is empty");
    Values all;
    for (std::size_t size = range.least; size <= range.most; ++size)
      all.emplace_back(placeholders(size));
    return all;
  };
  field.codec.show = [](const std::any& value) {
    const RealVector& x = as_reals(value);
    return is_concrete(x) ? notation(x) : "any of length " + std::to_string(x.size());
  };
  field.codec.write = [](Json& out, const std::any& value) {
    const RealVector& x = as_reals(value);
    if (is_concrete(x)) return write_json(out, x);
    write_json(json_member(out, "unknowns"), x.size());
  };
  field.codec.read = [](const JsonReader& in) {
    if (in.is_object()) return std::any(placeholders(in["unknowns"].natural(most_saved_unknowns)));
    return std::any(load<RealVector>(in));
  };
  field.admits = [=](Earlier earlier, const std::any& value) {
    const auto is_element = [&](const Real& x) { return is_element_or_open(x, earlier); };
    return sizes(earlier).contains(as_reals(value).size()) &&
           std::ranges::all_of(as_reals(value), is_element);
  };
  // Its size is saved even so. Without one, a saved case has the least.
  field.is_open = [](const std::any&) { return false; };
  field.in_a_run = [](const Solver& solver, Earlier, const std::any& value) {
    return is_concrete(as_reals(value)) ? as_reals(value) : solver.unknowns(as_reals(value).size());
  };
  field.stands_for = [](const Solver& solver, Earlier, const std::any& value) {
    return are_elements(as_reals(value), solver);
  };
  return with_listed(std::move(spaces), field);
}

}  // namespace lemmacheck::detail
