// The fields of a proof for every length: the length, positions and words. A saved case gives them
// all or leaves them all out, since each depends on the length.

#include "harness/detail/proof.hpp"
#include "lib/detail/refuse.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

// A word's length, or else the number itself.
Real length_in(const std::any& value) {
  const auto* word = std::any_cast<AnyWord>(&value);
  return word != nullptr ? word->length() : std::any_cast<const Real&>(value);
}

Formula is_whole_within(const Real& x, const Real& most) {
  return floor(x) == x && 1 <= x && x <= most;
}

Formula has_entries_of(const WordKind& kind, const AnyWord& word, const Solver& solver) {
  const auto is_allowed = [&](const Real& j) {
    const Real x = word[j];
    return kind.allows(x, j) &&
           (kind.entries == WordKind::elements ? are_elements({x}, solver) : floor(x) == x);
  };
  if (is_concrete(word.length())) return all_up_to(word.length(), is_allowed);
  const Real j = solver.theory().auxiliary(Sort::whole);
  return j < 1 || j > word.length() || is_allowed(j);
}

// `is_right` gets a value and the claim's length.
CaseSpaces with_sized(
    CaseSpaces spaces, Field field,
    const std::function<Formula(const Solver&, Earlier, const std::any&, const Real&)>& is_right) {
  const std::size_t source = spaces.front().length_field.value_or(spaces.front().fields.size());
  for (CaseSpace& space : spaces) space.length_field = source;
  const auto length_for = [=](Earlier earlier, const std::any& value) {
    return length_in(source < earlier.size() ? earlier[source] : value);
  };
  field.is_open = [](const std::any& value) { return !is_concrete(length_in(value)); };
  field.stands_for = [=](const Solver& solver, Earlier earlier, const std::any& value) {
    return is_right(solver, earlier, value, length_for(earlier, value));
  };
  field.admits = [=](Earlier earlier, const std::any& value) {
    const Real n = length_for(earlier, value);
    if (!is_concrete(n) || !is_concrete(length_in(value)))
      return is_concrete(n) == is_concrete(length_in(value));
    return is_right(Solver(solver_in(earlier).theory().numbers), earlier, value, n).is(true);
  };
  return with_listed(std::move(spaces), field);
}

Field whole_field(const std::string& name, Real (Theory::*make)()) {
  Field field(name, codec_of<Real>());
  field.list = [](Earlier) { return Values{new_argument("any")}; };
  field.in_a_run = [=](const Solver& solver, Earlier, const std::any& value) {
    return is_concrete(length_in(value)) ? length_in(value) : (solver.theory().*make)();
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

CaseSpaces with_length(CaseSpaces spaces, const std::string& name) {
  return with_sized(std::move(spaces), whole_field(name, &Theory::the_length),
                    [](const Solver&, Earlier, const std::any& value, const Real& n) {
                      return length_in(value) == n && is_whole_within(n, n);
                    });
}

CaseSpaces with_position(CaseSpaces spaces, const std::string& name) {
  if (!spaces.front().length_field)
    refuse("the position {} needs with_word or with_length before it", name);
  return with_sized(std::move(spaces), whole_field(name, &Theory::next_position),
                    [](const Solver&, Earlier, const std::any& value, const Real& n) {
                      return is_whole_within(std::any_cast<const Real&>(value), n);
                    });
}

CaseSpaces with_word(CaseSpaces spaces, const std::string& name,
                     const std::function<WordKind(Earlier)>& kind) {
  Field field(name, word_codec());
  field.list = [=](Earlier earlier) {
    const WordKind wanted = kind(earlier);
    if (wanted.entries == WordKind::symbols && wanted.alphabet == 0)
      refuse("the word {} has no symbols", name);
    return Values{AnyWord(new_argument("any"), std::identity())};
  };
  field.in_a_run = [=](const Solver& solver, Earlier earlier, const std::any& value) {
    return is_concrete(length_in(value)) ? value : solver.theory().next_word(kind(earlier));
  };
  return with_sized(
      std::move(spaces), field,
      [=](const Solver& solver, Earlier earlier, const std::any& value, const Real& n) {
        const auto& word = std::any_cast<const AnyWord&>(value);
        return word.length() == n && n >= 1 && has_entries_of(kind(earlier), word, solver);
      });
}

}  // namespace lemmacheck::detail
