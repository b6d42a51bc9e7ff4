#include "harness/detail/field.hpp"

#include <algorithm>

#include <rapidcheck.h>

#include "generators/classes.hpp"
#include "generators/integers.hpp"
#include "generators/numbers.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/detail/run_context.hpp"

namespace lemmacheck::detail {
namespace {

Field choice_of_arithmetic(const std::vector<NumberSystem>& choices) {
  Field field = make_field<>("arithmetic", choices);
  field.admits = [=](Earlier, const std::any& value) {
    return std::ranges::count(choices, std::any_cast<const NumberSystem&>(value)) > 0;
  };
  return field;
}

Field fixed_point_field(const LeastPrecision& least, std::size_t reads, int most) {
  Field field("arithmetic", codec_of<NumberSystem>(), reads);
  field.draw = [=](Earlier earlier, const rc::Random& random, int size) {
    const int s = least(earlier);
    return erased(gen::fixed_point(s, std::max(s, most))(random, size));
  };
  field.list = [=](Earlier earlier) {
    const int first = least(earlier);
    Values all;
    for (int s = first; s <= std::max(first, most); ++s) all.emplace_back(NumberSystem::fixed(s));
    return all;
  };
  field.admits = [=](Earlier earlier, const std::any& value) {
    const auto& numbers = std::any_cast<const NumberSystem&>(value);
    return numbers.is_fixed() && numbers.precision() >= least(earlier);
  };
  field.next_precision = [=](Earlier earlier,
                             const std::any& value) -> std::optional<rc::Shrinkable<std::any>> {
    const int s = std::any_cast<const NumberSystem&>(value).precision();
    if (s >= most) return {};
    const auto lower = [first = least(earlier)](int bits) { return rc::seq::range(first, bits); };
    return erased(
        rc::shrinkable::map(rc::shrinkable::shrinkRecur(s + 1, lower), NumberSystem::fixed));
  };
  return field;
}

// In a proof, a list is made once from placeholders, and then stands for all their values. So it
// must not look at them, not even by catching the refusal.
std::function<Values(Earlier)> listed_on_placeholders(std::function<Values(Earlier)> list) {
  struct Listing : RunContext {
    bool is_a_proof() const override { return true; }
    void on_refusal(const std::string& message) override { refusal = message; }
    std::string refusal;
  };
  return [list = std::move(list)](Earlier earlier) {
    Listing listing;
    Values values = list(earlier);
    if (!listing.refusal.empty())
      throw NotProved("a list went on after a refusal: " + listing.refusal);
    return values;
  };
}

}  // namespace

LEMMACHECK_COMPILE_HERE(Field);
LEMMACHECK_COMPILE_HERE(CaseSpaces);
LEMMACHECK_USUAL_FIELDS();

Field::Field(std::string its_name, Codec its_codec, std::size_t its_reads)
    : name(std::move(its_name)), codec(its_codec), reads(its_reads) {}

CaseSpaces::CaseSpaces() : std::vector<CaseSpace>(1) {}

Field listed_field(std::string name, Codec codec, std::size_t reads,
                   std::function<Values(Earlier)> list) {
  Field field(std::move(name), codec, reads);
  field.list = std::move(list);
  field.draw = [list = field.list](Earlier earlier, const rc::Random& random, int) {
    const Values values = list(earlier);
    if (values.empty()) refuse("there is no value in the list to draw");
    return rc::shrinkable::map(gen::natural(0, values.size() - 1)(random),
                               [values](std::size_t i) { return values[i]; });
  };
  return field;
}

CaseSpaces with_field(CaseSpaces spaces, const Field& field) {
  for (CaseSpace& space : spaces) {
    Field& added = space.fields.emplace_back(field);
    if (space.has_solver && field.list) added.list = listed_on_placeholders(field.list);
  }
  return spaces;
}

CaseSpaces split_by_arithmetic(const CaseSpaces& spaces,
                               const std::vector<std::string>& arithmetics,
                               const LeastPrecision& least, std::size_t reads, int most) {
  CaseSpaces result;
  result.clear();  // it starts with one space
  for (const CaseSpace& space : spaces) {
    for (const std::string& arithmetic : arithmetics) {
      result.push_back(space);
      result.back().arithmetic = arithmetic;
      result.back().fields.push_back(arithmetic == "exact"
                                         ? choice_of_arithmetic({NumberSystem::exact()})
                                         : fixed_point_field(least, reads, most));
    }
  }
  return result;
}

CaseSpaces with_choice_of_arithmetic(CaseSpaces spaces, const std::vector<NumberSystem>& choices) {
  const auto all_are = [&](auto kind) { return std::ranges::all_of(choices, kind); };
  for (CaseSpace& space : spaces) {
    if (all_are(&NumberSystem::is_fixed)) {
      space.arithmetic = "fixed";
    } else if (choices.size() == 1) {
      space.arithmetic = choices.front().name();
    } else {
      space.arithmetic = all_are(&NumberSystem::is_float) ? "float" : "mixed";
    }
    space.fields.push_back(choice_of_arithmetic(choices));
    if (!all_are([](const NumberSystem& each) { return each.is_exact() || each.is_fixed(); }))
      space.skip = without_flint();
  }
  return spaces;
}

}  // namespace lemmacheck::detail
