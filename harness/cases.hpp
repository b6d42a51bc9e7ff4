#pragma once

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/detail/proof_fields.hpp"

namespace lemmacheck {

/// The cases of a claim: named values of the types T…, drawn in order.
///
///     in_both_arithmetics().with("x", [](const auto& numbers) { return gen::number(numbers); })
template <class... T>
class Cases {
 public:
  Cases() = default;
  explicit Cases(detail::CaseSpaces spaces) : spaces_(std::move(spaces)) {}

  /// Adds a value. `source` is an rc::Gen, a std::vector to choose from, or a function from the
  /// first few earlier values to either. An exhaustive claim needs vectors throughout.
  template <class Source>
  auto with(std::string name, Source source) const {
    return Cases<T..., typename detail::Resolved<Source, T...>::Value>(
        detail::with_field(spaces_, detail::make_field<T...>(std::move(name), std::move(source))));
  }

  /// Adds the arithmetic F_s, for s from `least` to `most` (or to `least`, if that is higher).
  /// `least` is an int, or a function from the first few earlier values to one.
  template <class Least = int>
  auto in_fixed_point(Least least = 2, int most = 64) const {
    return in({"fixed"}, least, most);
  }

  auto in_exact_arithmetic() const { return in({"exact"}, 0, 0); }

  /// Makes two claims: the one named, in F_s, and its twin in the rationals, whose id has "_exact"
  /// at the end or before "_refuted".
  template <class Least = int>
  auto in_both_arithmetics(Least least = 2, int most = 64) const {
    return in({"fixed", "exact"}, least, most);
  }

  /// Adds one of these arithmetics, such as `{NumberSystem::float16(), NumberSystem::bfloat16()}`.
  Cases<T..., NumberSystem> in_any_of(const std::vector<NumberSystem>& arithmetics) const {
    static_assert(!has_arithmetic, "a claim has one arithmetic");
    return Cases<T..., NumberSystem>(detail::with_choice_of_arithmetic(spaces_, arithmetics));
  }
  auto in_reals() const { return in_any_of({NumberSystem::real()}); }

  /// Makes the claim a proof, for each combination of its listed values. Adds a Solver as its
  /// arithmetic: `Solver::every_precision(2)`, or `Solver()` for the rationals.
  Cases<T..., Solver> proved_in(const Solver& solver) const {
    static_assert(!has_arithmetic && !has_solver, "a claim has one arithmetic");
    return Cases<T..., Solver>(detail::with_solver(spaces_, solver));
  }

  /// Adds one of the solver's unknowns. A counterexample has its value.
  Cases<T..., Real> with_unknown(const std::string& name) const {
    static_assert(has_solver, "unknowns need proved_in before them");
    return Cases<T..., Real>(detail::with_unknown(spaces_, name));
  }

  /// Adds a vector of them. `size` is a number, or a function from the first few earlier values to
  /// one.
  template <class Size = int>
  Cases<T..., RealVector> with_unknowns(const std::string& name, Size size = 1) const {
    return unknowns_of_sizes(name, sizes_from(size));
  }
  /// The same for each size in a range, with a proof for each.
  Cases<T..., RealVector> with_unknowns(const std::string& name, gen::Range sizes) const {
    return unknowns_of_sizes(name, sizes_from(sizes));
  }

  /// Adds a vector of tokens, each of which is any whole number from 0 to alphabet − 1, also where
  /// the arithmetic does not hold it. `size` is as above, and `alphabet` as for `with_word`.
  template <class Size = int, class Alphabet>
  Cases<T..., RealVector> with_tokens(const std::string& name, Size size, Alphabet alphabet) const {
    return unknowns_of_sizes(name, sizes_from(size), count_from(alphabet));
  }
  template <class Alphabet>
  Cases<T..., RealVector> with_tokens(const std::string& name, gen::Range sizes,
                                      Alphabet alphabet) const {
    return unknowns_of_sizes(name, sizes_from(sizes), count_from(alphabet));
  }

  /// Makes it a proof for every length n ≥ 1, and adds that. A claim has one length.
  Cases<T..., Real> with_length(const std::string& name) const {
    static_assert(has_solver, "unknowns need proved_in before them");
    return Cases<T..., Real>(detail::with_length(spaces_, name));
  }
  /// Adds any word of that length. `alphabet` is a number of symbols, or a function from the first
  /// few earlier values to one.
  template <class Size>
  Cases<T..., AnyWord> with_word(const std::string& name, Size alphabet) const {
    return word_of(name, symbols_from(alphabet));
  }
  /// The same, with a generator of words that meet the preconditions, for the concrete runs. The
  /// proof is still about all words. `examples` is an rc::Gen<Word>, or a function from the first
  /// few earlier values, which are then concrete, to one. Its size is the length that is wanted.
  template <class Size, class Examples>
  Cases<T..., AnyWord> with_word(const std::string& name, Size alphabet, Examples examples) const {
    return word_of(name, symbols_from(alphabet),
                   detail::Dependent<Examples, T...>{std::move(examples)});
  }
  /// The same with any number of the arithmetic at each position.
  Cases<T..., AnyWord> with_values(const std::string& name) const {
    return word_of(name,
                   [](detail::Earlier) { return detail::WordKind{detail::WordKind::elements}; });
  }
  /// The same with any position from 1 to j at each position j.
  Cases<T..., AnyWord> with_pointers(const std::string& name) const {
    return word_of(name,
                   [](detail::Earlier) { return detail::WordKind{detail::WordKind::positions}; });
  }
  /// Adds any position from 1 to the length, which a word or `with_length` must come before.
  Cases<T..., Real> with_position(const std::string& name) const {
    return Cases<T..., Real>(detail::with_position(spaces_, name));
  }
  /// Adds any whole number from 0, such as a number of steps. It comes after the words, if any.
  Cases<T..., Real> with_count(const std::string& name) const {
    static_assert(has_solver, "unknowns need proved_in before them");
    return Cases<T..., Real>(detail::with_count(spaces_, name));
  }

  const detail::CaseSpaces& spaces() const { return spaces_; }

 private:
  static constexpr bool has_arithmetic = (std::is_same_v<T, NumberSystem> || ...);
  static constexpr bool has_solver = (std::is_same_v<T, Solver> || ...);

  template <class Source>
  static detail::Count count_from(Source source) {
    return [resolve = detail::Dependent<Source, T...>{source}](detail::Earlier earlier) {
      return static_cast<std::size_t>(resolve(earlier));
    };
  }
  static auto symbols_from(auto alphabet) {
    return [symbols = count_from(alphabet)](detail::Earlier earlier) {
      return detail::WordKind{.alphabet = symbols(earlier)};
    };
  }
  static detail::Sizes sizes_from(gen::Range sizes) {
    return [sizes](detail::Earlier) { return sizes; };
  }
  static detail::Sizes sizes_from(auto size) {
    return [count = count_from(size)](detail::Earlier earlier) {
      return gen::Range{count(earlier), count(earlier)};
    };
  }

  Cases<T..., RealVector> unknowns_of_sizes(const std::string& name, const detail::Sizes& sizes,
                                            const detail::Count& alphabet = {}) const {
    static_assert(has_solver, "unknowns need proved_in before them");
    return Cases<T..., RealVector>(detail::with_unknowns(spaces_, name, sizes, alphabet));
  }

  Cases<T..., AnyWord> word_of(
      const std::string& name, const auto& kind,
      const std::function<rc::Gen<Word>(detail::Earlier)>& examples = {}) const {
    static_assert(has_solver, "unknowns need proved_in before them");
    return Cases<T..., AnyWord>(detail::with_word(spaces_, name, kind, examples));
  }

  template <class Least>
  Cases<T..., NumberSystem> in(const std::vector<std::string>& arithmetics, Least least,
                               int most) const {
    static_assert(!has_arithmetic, "a claim has one arithmetic");
    const detail::Dependent<Least, T...> resolve{least};
    return Cases<T..., NumberSystem>(
        detail::split_by_arithmetic(spaces_, arithmetics, resolve, resolve.reads, most));
  }

  detail::CaseSpaces spaces_;
};

/// Each of these starts the cases of a claim.
template <class Source>
auto for_all(std::string name, Source source) {
  return Cases<>().with(std::move(name), std::move(source));
}
Cases<NumberSystem> in_fixed_point(int least = 2, int most = 64);
Cases<NumberSystem> in_exact_arithmetic();
Cases<NumberSystem> in_both_arithmetics(int least = 2, int most = 64);
Cases<NumberSystem> in_reals();
Cases<NumberSystem> in_any_of(const std::vector<NumberSystem>& arithmetics);
Cases<Solver> proved_in(const Solver& solver);

}  // namespace lemmacheck
