#include "lib/graph/function.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lib/detail/names.hpp"
#include "lib/detail/refuse.hpp"

namespace lemmacheck {
namespace {

constexpr detail::Names<Family, 12> family_names{{
    {Family::identity, "identity"},
    {Family::logical_not, "not"},
    {Family::logical_and, "and"},
    {Family::logical_or, "or"},
    {Family::logical_nand, "nand"},
    {Family::logical_nor, "nor"},
    {Family::logical_xor, "xor"},
    {Family::logical_xnor, "xnor"},
    {Family::majority, "majority"},
    {Family::sum, "sum"},
    {Family::product, "product"},
    {Family::s3_product, "s3"},
}};

using Permutation = std::array<std::size_t, 3>;
constexpr std::array<Permutation, 6> s3{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

Symbol compose_in_s3(Symbol outer, Symbol inner) {
  const Permutation& f = s3.at(outer);
  const Permutation& g = s3.at(inner);
  const Permutation composed{f[g[0]], f[g[1]], f[g[2]]};
  return static_cast<Symbol>(std::ranges::find(s3, composed) - s3.begin());
}

std::size_t count_true(std::span<const Symbol> x) {
  return x.size() - static_cast<std::size_t>(std::ranges::count(x, Symbol{0}));
}

Symbol truth(bool value) { return value ? 1 : 0; }

template <class Combine>
Symbol fold(std::span<const Symbol> x, Symbol result, Combine combine) {
  for (const Symbol symbol : x) result = combine(result, symbol);
  return result;
}

Symbol evaluate_family(Family family, std::span<const Symbol> x, std::size_t alphabet) {
  switch (family) {
    case Family::identity:
      return x.front();
    case Family::logical_and:
      return truth(count_true(x) == x.size());
    case Family::logical_or:
      return truth(count_true(x) > 0);
    case Family::logical_nand:
      return truth(count_true(x) < x.size());
    case Family::logical_not:
    case Family::logical_nor:
      return truth(count_true(x) == 0);
    case Family::logical_xor:
      return truth(count_true(x) % 2 == 1);
    case Family::logical_xnor:
      return truth(count_true(x) % 2 == 0);
    case Family::majority:
      return truth(2 * count_true(x) > x.size());
    case Family::sum:
      return fold(x, 0, [&](Symbol a, Symbol b) { return (a + b) % alphabet; });
    case Family::product:
      return fold(x, 1 % alphabet, [&](Symbol a, Symbol b) { return a * b % alphabet; });
    case Family::s3_product:
      return fold(x, 0, compose_in_s3);
  }
  detail::refuse("unknown function family");
}

std::optional<std::string> defect_of_table(const Table& table, std::size_t alphabet) {
  const auto rows = detail::count_words(alphabet, table.arity);
  if (!rows) {
    return fmt::format("a table of arity {} on {} symbols is past the limit of {} rows",
                       table.arity, alphabet, detail::max_table_rows);
  }
  if (table.values.size() != *rows) {
    return fmt::format("a table of arity {} on {} symbols needs {} entries, not {}", table.arity,
                       alphabet, *rows, table.values.size());
  }
  const Symbol largest = std::ranges::max(table.values);
  if (largest >= alphabet) {
    return fmt::format("its table holds symbol {}, outside the alphabet 0 to {}", largest,
                       alphabet - 1);
  }
  return {};
}

}  // namespace

std::string_view detail::name_of(Family family) { return detail::name_in(family_names, family); }

std::optional<Family> detail::family_named(std::string_view name) {
  for (const auto& [family, spelling] : family_names) {
    if (spelling == name) return family;
  }
  return {};
}

std::vector<Family> all_families() {
  std::vector<Family> families;
  families.reserve(family_names.size());
  for (const auto& entry : family_names) families.push_back(entry.value);
  return families;
}

Function function_of(Family family) { return {std::string(detail::name_of(family)), family}; }

Function constant_function(Symbol value) {
  return {fmt::format("const{}", value), Table{0, {value}}};
}

std::optional<std::size_t> detail::fixed_arity(const Function& function) {
  if (const auto* table = std::get_if<Table>(&function.rule)) return table->arity;
  const auto* family = std::get_if<Family>(&function.rule);
  if (family != nullptr && (*family == Family::identity || *family == Family::logical_not))
    return 1;
  return {};
}

std::optional<std::string> detail::defect_of(const Function& function, std::size_t alphabet) {
  if (alphabet == 0) return "the alphabet is empty";
  if (const auto* table = std::get_if<Table>(&function.rule)) {
    return defect_of_table(*table, alphabet);
  }
  if (const auto* family = std::get_if<Family>(&function.rule)) {
    if (*family == Family::identity || *family == Family::sum || *family == Family::product) {
      return {};
    }
    if (*family == Family::s3_product && alphabet != s3.size()) return "S3 needs exactly 6 symbols";
  }
  if (alphabet < 2) return "a logical function needs at least 2 symbols";
  return {};
}

Symbol evaluate(const Function& function, std::span<const Symbol> arguments, std::size_t alphabet) {
  if (const auto* table = std::get_if<Table>(&function.rule)) {
    return table->values.at(
        fold(arguments, 0, [&](Symbol row, Symbol x) { return row * alphabet + x; }));
  }
  if (const auto* threshold = std::get_if<Threshold>(&function.rule)) {
    return truth(count_true(arguments) >= threshold->count);
  }
  return evaluate_family(std::get<Family>(function.rule), arguments, alphabet);
}

Symbol Operation::operator()(const Word& x) const {
  if (x.size() != arity || std::ranges::any_of(x, [&](Symbol s) { return s >= alphabet; }))
    detail::refuse("\"{}\" takes {} symbols from 0 to {}", function.name, arity, alphabet - 1);
  return evaluate(function, x, alphabet);
}

void validate(const Operation& operation) {
  const Function& function = operation.function;
  if (const auto defect = detail::defect_of(function, operation.alphabet))
    detail::refuse("function \"{}\": {}", function.name, *defect);
  if (const auto arity = detail::fixed_arity(function); arity && *arity != operation.arity)
    detail::refuse("function \"{}\" has arity {}, not {}", function.name, *arity, operation.arity);
}

std::vector<Word> all_words(std::size_t alphabet, std::size_t length) {
  const auto count = detail::count_words(alphabet, length);
  if (!count) {
    detail::refuse("{} arguments on {} symbols are past the limit of {} rows", length, alphabet,
                   detail::max_table_rows);
  }
  std::vector<Word> words(*count, Word(length));
  for (std::size_t row = 0; row < *count; ++row) {
    std::size_t rest = row;
    for (std::size_t i = length; i-- > 0; rest /= alphabet) words[row][i] = rest % alphabet;
  }
  return words;
}

}  // namespace lemmacheck
