#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lib/number/symbol.hpp"

namespace lemmacheck {

/// A function of one arity, row by row, with the first argument most significant.
struct Table {
  std::size_t arity = 0;
  Word values;

  friend bool operator==(const Table&, const Table&) = default;
};

/// 1 if at least `count` arguments are true. Any arity.
struct Threshold {
  std::size_t count = 0;

  friend bool operator==(const Threshold&, const Threshold&) = default;
};

/// Functions with names. All but the first two take any number of arguments.
/// The logical ones read every nonzero symbol as true, give 0 or 1, and need two symbols or more.
enum class Family {
  identity,
  logical_not,
  logical_and,
  logical_or,
  logical_nand,
  logical_nor,
  logical_xor,   ///< parity
  logical_xnor,  ///< its negation
  majority,      ///< more than half are true
  sum,           ///< modulo |Σ|
  product,       ///< modulo |Σ|
  s3_product,  ///< x_1 ∘ x_2 ∘ … on the six permutations of {0, 1, 2}, in lexicographic order
};

std::vector<Family> all_families();

/// An element of the paper's finite set F, from Σ* to Σ.
struct Function {
  std::string name;
  std::variant<Table, Family, Threshold> rule;

  friend bool operator==(const Function&, const Function&) = default;
};

/// The family's function under its usual name.
Function function_of(Family family);
Function constant_function(Symbol value);

/// f(arguments). The function must be defined on the alphabet and take that many arguments.
Symbol evaluate(const Function& function, std::span<const Symbol> arguments, std::size_t alphabet);

/// A function at one arity on one alphabet, f: Σ^l → Σ. This is what a network approximates.
struct Operation {
  Function function;
  std::size_t arity = 0;
  std::size_t alphabet = 1;

  /// f(x). Throws std::invalid_argument unless x is in Σ^l.
  Symbol operator()(const Word& x) const;

  friend bool operator==(const Operation&, const Operation&) = default;
};

/// Throws std::invalid_argument if the function does not fit the arity or the alphabet.
void validate(const Operation& operation);

/// Σ^length in the order of a table's rows. Throws std::invalid_argument above 2^20 words.
std::vector<Word> all_words(std::size_t alphabet, std::size_t length);

namespace detail {

/// "and", "xor", "s3" and so on, as graph files spell them.
std::string_view name_of(Family family);
std::optional<Family> family_named(std::string_view name);

/// The one arity that the function takes, unless it takes any.
std::optional<std::size_t> fixed_arity(const Function& function);

/// The fewest arguments that the function takes.
inline std::size_t least_arity(const Function& function) {
  return fixed_arity(function).value_or(0);
}

/// Why the function is not defined on this alphabet, if it is not.
std::optional<std::string> defect_of(const Function& function, std::size_t alphabet);

constexpr std::size_t max_table_rows = std::size_t{1} << 20U;

/// |Σ|^length, unless that is above max_table_rows.
inline std::optional<std::size_t> count_words(std::size_t alphabet, std::size_t length) {
  if (alphabet <= 1) return length == 0 ? 1 : alphabet;
  std::size_t count = 1;
  for (std::size_t i = 0; i < length; ++i) {
    if (count > max_table_rows / alphabet) return {};
    count *= alphabet;
  }
  return count;
}

}  // namespace detail

}  // namespace lemmacheck
