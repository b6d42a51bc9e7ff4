#include "harness/detail/proof_fields.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "prove/proof_run.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_saved_unknowns = 1'000'000;

const Solver& as_solver(const std::any& value) { return std::any_cast<const Solver&>(value); }
const Real& as_real(const std::any& value) { return std::any_cast<const Real&>(value); }
const RealVector& as_reals(const std::any& value) {
  return std::any_cast<const RealVector&>(value);
}

RealVector placeholders(std::size_t count) {
  RealVector x;
  while (x.size() < count) x.push_back(new_argument("any"));
  return x;
}

bool is_element(const Real& x, Earlier earlier) {
  const NumberSystem& numbers = context_of(solver_in(earlier)).numbers();
  return numbers.is_real() || (as_fraction(x) != nullptr && numbers.contains(*as_fraction(x)));
}

bool is_whole_number(const Real& x) { return floor(x) == x; }

bool is_whole_within(const Real& x, const Real& least, const Real& most) {
  return floor(x) == x && least <= x && x <= most;
}

// Appends a field that has its list, and reads all the earlier ones.
CaseSpaces with_listed(CaseSpaces spaces, Field field) {
  field.codec.classify = [](Classes&, const std::any&) {};
  field.draw = listed_field(field.name, field.codec, 0, field.list).draw;
  field.reads = spaces.front().fields.size();
  return with_field(std::move(spaces), field);
}

// A word's length, or else the number itself.
Real length_in(const std::any& value) {
  const auto* word = std::any_cast<AnyWord>(&value);
  return word != nullptr ? word->length() : as_real(value);
}

// Appends a field that depends on the length. The first such field is the source of that length.
// `is_valid` gets a concrete value, and the length.
CaseSpaces with_length_dependent(
    CaseSpaces spaces, Field field,
    const std::function<bool(Earlier, const std::any&, const Real&)>& is_valid) {
  if (!spaces.front().length_field &&
      std::ranges::any_of(spaces.front().fields, &Field::is_a_count))
    refuse("{} must come before every with_count", field.name);
  const std::size_t source = spaces.front().length_field.value_or(spaces.front().fields.size());
  for (CaseSpace& space : spaces) space.length_field = source;
  field.is_open = [](const std::any& value) { return !is_concrete(length_in(value)); };
  field.admits = [=](Earlier earlier, const std::any& value) {
    const Real n = length_in(source < earlier.size() ? earlier[source] : value);
    if (!is_concrete(n) || !is_concrete(length_in(value)))
      return is_concrete(n) == is_concrete(length_in(value));
    return is_valid(earlier, value, n);
  };
  return with_listed(std::move(spaces), field);
}

Field whole_number_field(const std::string& name, Real (ProofRun::*make)()) {
  Field field(name, codec_of<Real>());
  field.list = [](Earlier) { return Values{new_argument("any")}; };
  field.in_a_run = [=](const Solver&, Earlier, const std::any& value) {
    return is_concrete(length_in(value)) ? length_in(value) : (ProofRun::current()->*make)();
  };
  return field;
}

Codec word_codec() {
  using Any = const std::any&;
  const auto show = [](Any value) {
    const auto& word = std::any_cast<const AnyWord&>(value);
    return is_concrete(word.length()) ? notation(word.entries()) : "any word";
  };
  return {
      show,
      [](Json& out, Any value) { write_json(out, std::any_cast<const AnyWord&>(value).entries()); },
      [](const JsonReader& in) { return std::any(AnyWord(load<RealVector>(in))); }};
}

}  // namespace

const Solver& solver_in(Earlier values) {
  const auto is_solver = [](const std::any& value) { return value.type() == typeid(Solver); };
  return as_solver(*std::ranges::find_if(values, is_solver));
}

CaseSpaces with_solver(CaseSpaces spaces, const Solver& solver) {
  const NumberSystem least = context_of(solver).numbers();
  for (CaseSpace& space : spaces) {
    space.arithmetic = least.is_fixed() ? "fixed" : least.name();
    space.skip = without_z3().empty() && least.is_real() ? without_flint() : without_z3();
    space.has_solver = true;
  }
  Field field{"arithmetic"};
  field.list = [=](Earlier) { return Values{solver}; };
  field.codec.show = [](const std::any& value) { return as_solver(value).name(); };
  field.codec.write = [](Json& out, const std::any& value) {
    write_json(out, context_of(as_solver(value)).numbers());
  };
  field.codec.read = [](const JsonReader& in) {
    std::any read;
    at_place(in, [&] { read = Solver(load<NumberSystem>(in)); });
    return read;
  };
  field.admits = [=](Earlier, const std::any& value) {
    const NumberSystem& given = context_of(as_solver(value)).numbers();
    if (is_concrete(context_of(solver).bits())) return given == least;
    return given.is_fixed() && given.precision() >= least.precision();
  };
  field.is_open = [](const std::any& value) {
    return !is_concrete(context_of(as_solver(value)).bits());
  };
  field.in_a_run = [](const Solver& own, Earlier, const std::any&) { return own; };
  return with_listed(std::move(spaces), field);
}

CaseSpaces with_unknown(CaseSpaces spaces, const std::string& name) {
  Field field{name, codec_of<Real>()};
  field.list = [](Earlier) { return Values{placeholders(1).front()}; };
  field.admits = [](Earlier earlier, const std::any& value) {
    return !is_concrete(as_real(value)) || is_element(as_real(value), earlier);
  };
  field.is_open = [](const std::any& value) { return !is_concrete(as_real(value)); };
  field.in_a_run = [](const Solver& solver, Earlier, const std::any& value) {
    return is_concrete(as_real(value)) ? as_real(value) : solver.unknowns(1).front();
  };
  return with_listed(std::move(spaces), field);
}

CaseSpaces with_unknowns(CaseSpaces spaces, const std::string& name, const Sizes& sizes,
                         const Count& alphabet) {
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
    const auto is_allowed = [&](const Real& x) {
      if (!is_concrete(x)) return true;
      return alphabet ? is_whole_within(x, 0, Real(alphabet(earlier)) - 1) : is_element(x, earlier);
    };
    return sizes(earlier).contains(as_reals(value).size()) &&
           std::ranges::all_of(as_reals(value), is_allowed);
  };
  // A vector of unknowns is never left out, since its size must be saved. A case that was written
  // without it gets the least size.
  field.is_open = [](const std::any&) { return false; };
  field.in_a_run = [=](const Solver& solver, Earlier earlier, const std::any& value) {
    const RealVector& x = as_reals(value);
    if (is_concrete(x)) return x;
    return alphabet ? solver.tokens(x.size(), alphabet(earlier)) : solver.unknowns(x.size());
  };
  return with_listed(std::move(spaces), field);
}

CaseSpaces with_length(CaseSpaces spaces, const std::string& name) {
  if (std::ranges::any_of(spaces.front().fields, &Field::is_the_length))
    refuse("a claim has one length, so {} would be equal to the one before it", name);
  Field field = whole_number_field(name, &ProofRun::length);
  field.is_the_length = true;
  return with_length_dependent(std::move(spaces), field,
                               [](Earlier, const std::any& value, const Real& n) {
                                 return is_whole_within(n, 1, n) && (as_real(value) == n).is(true);
                               });
}

CaseSpaces with_position(CaseSpaces spaces, const std::string& name) {
  if (!spaces.front().length_field)
    refuse("the position {} needs with_word or with_length before it", name);
  return with_length_dependent(std::move(spaces),
                               whole_number_field(name, &ProofRun::next_position),
                               [](Earlier, const std::any& value, const Real& n) {
                                 return is_whole_within(as_real(value), 1, n);
                               });
}

CaseSpaces with_count(CaseSpaces spaces, const std::string& name) {
  Field field = whole_number_field(name, &ProofRun::next_count);
  field.is_a_count = true;
  field.is_open = [](const std::any& value) { return !is_concrete(as_real(value)); };
  field.admits = [](Earlier, const std::any& value) {
    return !is_concrete(as_real(value)) || is_whole_within(as_real(value), 0, as_real(value));
  };
  return with_listed(std::move(spaces), field);
}

CaseSpaces with_word(CaseSpaces spaces, const std::string& name,
                     const std::function<WordKind(Earlier)>& kind,
                     const std::function<rc::Gen<Word>(Earlier)>& examples) {
  Field field(name, word_codec());
  field.examples = examples;
  field.list = [=](Earlier earlier) {
    const WordKind wanted = kind(earlier);
    if (wanted.entries == WordKind::symbols && wanted.alphabet == 0)
      refuse("the word {} has no symbols", name);
    return Values{word_of(new_argument("any"), new_argument("any"))};
  };
  field.in_a_run = [=](const Solver&, Earlier earlier, const std::any& value) {
    return is_concrete(length_in(value)) ? value : ProofRun::current()->next_word(kind(earlier));
  };
  const auto is_valid = [=](Earlier earlier, const std::any& value, const Real& n) {
    const WordKind wanted = kind(earlier);
    const RealVector entries = std::any_cast<const AnyWord&>(value).entries();
    for (std::size_t j = 1; j <= entries.size(); ++j) {
      const Real& x = entries[j - 1];
      const bool is_of_the_sort =
          wanted.entries == WordKind::elements ? is_element(x, earlier) : is_whole_number(x);
      if (!is_of_the_sort || !wanted.allows(x, j)) return false;
    }
    return !entries.empty() && (n == entries.size()).is(true);
  };
  return with_length_dependent(std::move(spaces), field, is_valid);
}

}  // namespace lemmacheck::detail
