#pragma once

#include <any>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <rapidcheck/Gen.h>
#include <rapidcheck/shrinkable/Transform.h>

#include "formats/codec.hpp"
#include "generators/class_list.hpp"
#include "harness/detail/parameters.hpp"
#include "lib/detail/compiled_once.hpp"
#include "prove/any_word.hpp"
#include "prove/solver.hpp"

namespace lemmacheck::detail {

using Body = std::function<void(Earlier)>;

struct Codec {
  std::string (*show)(const std::any&);
  void (*write)(Json&, const std::any&);
  std::any (*read)(const JsonReader&);
  void (*classify)(Classes&, const std::any&);
};

/// One named value of a case.
struct Field {
  LEMMACHECK_COMPILED_ONCE(Field);
  explicit Field(std::string its_name = "", Codec its_codec = {}, std::size_t its_reads = 0);

  std::string name;
  Codec codec{};
  /// How many of the first fields its generator reads.
  std::size_t reads = 0;
  std::function<rc::Shrinkable<std::any>(Earlier, const rc::Random&, int size)> draw;
  /// Every value, in order. Unset if the field can only be sampled.
  std::function<Values(Earlier)> list;
  /// Set on the arithmetic and on unknowns: whether a saved value is one that the claim is about.
  std::function<bool(Earlier, const std::any&)> admits;
  /// Set on F_s only: the next precision, if the claim has one.
  std::function<std::optional<rc::Shrinkable<std::any>>(Earlier, const std::any&)> next_precision;
  /// Set on a solver and its unknowns, which a saved case may leave out: whether it does so.
  bool (*is_open)(const std::any&) = nullptr;
  /// Set on the same fields: the value for a run with this solver, with new unknowns in place of
  /// the placeholders.
  std::function<std::any(const Solver&, Earlier, const std::any&)> in_a_run;
  /// Set on a word of a proof, if the claim gave a generator for its concrete cases.
  std::function<rc::Gen<Word>(Earlier)> examples;
  bool is_the_length = false;  ///< of a proof for every length
  bool is_a_count = false;
};

/// A field that can be enumerated. A sample is one element at random, shrinking towards the front.
Field listed_field(std::string name, Codec codec, std::size_t reads,
                   std::function<Values(Earlier)> list);

/// The cases of a claim in one kind of arithmetic, named as a Spec names it.
struct CaseSpace {
  std::string arithmetic;
  std::vector<Field> fields;
  std::string skip{};  ///< why this build cannot run them
  bool has_solver = false;
  /// In a proof for every length, the index of the word or the length that comes first.
  std::optional<std::size_t> length_field{};
};

struct CaseSpaces : std::vector<CaseSpace> {
  LEMMACHECK_COMPILED_ONCE(CaseSpaces);
  /// It starts with one space, which has no fields.
  CaseSpaces();
};

/// Each of `spaces`, with that field appended.
CaseSpaces with_field(CaseSpaces spaces, const Field& field);

using LeastPrecision = std::function<int(Earlier)>;

/// Each of `spaces` in each of the arithmetics, with the field "arithmetic" appended.
CaseSpaces split_by_arithmetic(const CaseSpaces& spaces,
                               const std::vector<std::string>& arithmetics,
                               const LeastPrecision& least, std::size_t reads, int most);
/// Each of `spaces` with the field "arithmetic" appended, which takes any of the choices.
CaseSpaces with_choice_of_arithmetic(CaseSpaces spaces, const std::vector<NumberSystem>& choices);

// The rest erases the types of generators and bodies, after checking them.

template <class T>
Codec codec_of() {
  using Any = const std::any&;
  return {[](Any value) { return notation(std::any_cast<const T&>(value)); },
          [](Json& out, Any value) { save(out, std::any_cast<const T&>(value)); },
          [](const JsonReader& in) { return std::any(load<T>(in)); },
          [](Classes& classes, Any value) { classify(classes, std::any_cast<const T&>(value)); }};
}

template <class T>
rc::Shrinkable<std::any> erased(rc::Shrinkable<T> shrinkable) {
  return rc::shrinkable::map(std::move(shrinkable),
                             [](T&& value) { return std::any(std::move(value)); });
}

/// Where values come from: an rc::Gen<T> or a std::vector<T>.
template <class Source>
struct SourceTraits;

template <class T>
struct SourceTraits<rc::Gen<T>> {
  using Value = T;
};

template <class T>
struct SourceTraits<std::vector<T>> {
  using Value = T;
};

template <class Source>
concept ValueSource = requires { typename SourceTraits<Source>::Value; };

/// A source, or a function from the first of the earlier values T… to a source.
template <class Source, class... T>
struct Dependent {
  Source source;

  static constexpr bool is_a_function = !ValueSource<Source> && !std::is_arithmetic_v<Source>;
  static constexpr std::size_t reads = [] {
    if constexpr (is_a_function) return count_parameters<Source, std::tuple<T...>>();
    return std::size_t{0};
  }();

  auto operator()(Earlier earlier) const {
    if constexpr (std::is_floating_point_v<Source>)
      return no_decimal(source);
    else if constexpr (!is_a_function)
      return source;
    else
      return call_on<T...>(source, earlier, std::make_index_sequence<reads>());
  }
};

/// What the source gives, once it has been called if it is a function.
template <class Source, class... T>
struct Resolved {
  using Type = decltype(std::declval<Dependent<Source, T...>>()(Earlier()));
  static_assert(ValueSource<Type>,
                "a value must come from a generator or from a std::vector of choices, and a "
                "function must return one of those: write gen::number(numbers), or std::vector{x} "
                "for the single value x");
  using Value = typename SourceTraits<Type>::Value;
  static_assert(!std::is_floating_point_v<Value>,
                "a decimal such as 0.5 is no exact number: list fractions, as in "
                "Vector{Rational(1, 2)}, or draw them with gen::number");
};

template <class T>
Field field_of(std::string name, std::size_t reads, std::function<rc::Gen<T>(Earlier)> source) {
  Field field(std::move(name), codec_of<T>(), reads);
  field.draw = [source = std::move(source)](Earlier earlier, const rc::Random& random, int size) {
    return erased(source(earlier)(random, size));
  };
  return field;
}

template <class T>
Field field_of(std::string name, std::size_t reads, std::function<std::vector<T>(Earlier)> source) {
  return listed_field(std::move(name), codec_of<T>(), reads,
                      [source = std::move(source)](Earlier earlier) {
                        Values all;
                        for (T value : source(earlier)) all.emplace_back(std::move(value));
                        return all;
                      });
}

template <class... T, class Source>
Field make_field(std::string name, Source source) {
  using Resolve = Dependent<Source, T...>;
  using Given = Resolved<Source, T...>;
  return field_of<typename Given::Value>(
      std::move(name), Resolve::reads,
      std::function<typename Given::Type(Earlier)>(Resolve{std::move(source)}));
}

// The fields of the usual types are compiled once, with the harness.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LEMMACHECK_FIELDS_OF(linkage, T)                                                         \
  linkage template Field field_of(std::string, std::size_t, std::function<rc::Gen<T>(Earlier)>); \
  linkage template Field field_of(std::string, std::size_t, std::function<std::vector<T>(Earlier)>)
#define LEMMACHECK_USUAL_FIELDS(linkage)      \
  LEMMACHECK_FIELDS_OF(linkage, int);         \
  LEMMACHECK_FIELDS_OF(linkage, std::size_t); \
  LEMMACHECK_FIELDS_OF(linkage, Word);        \
  LEMMACHECK_FIELDS_OF(linkage, Rational);    \
  LEMMACHECK_FIELDS_OF(linkage, Vector)
LEMMACHECK_USUAL_FIELDS(extern);
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace lemmacheck::detail
