#include "generators/detail/function_sampling.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lib/graph/detail/table_size.hpp"

namespace lemmacheck::gen::detail {
namespace {

bool fits(const Function& function, std::size_t arity, std::size_t alphabet) {
  return !defect_of(function, alphabet) && fixed_arity(function).value_or(arity) == arity;
}

std::vector<Function> families_that_fit(std::size_t arity, std::size_t alphabet) {
  std::vector<Function> functions;
  for (const Family family : all_families()) functions.push_back(function_of(family));
  std::erase_if(functions, [&](const Function& f) { return !fits(f, arity, alphabet); });
  return functions;
}

Function threshold_function(std::size_t count) {
  return {fmt::format("at_least_{}", count), Threshold{count}};
}

template <class Rule>
Operation tabulate(const Operation& like, std::size_t arity, std::size_t alphabet, Rule rule) {
  Table table{arity, {}};
  for (const Word& row : all_words(alphabet, arity)) table.values.push_back(rule(row));
  // A table must not keep a family's name once it has stopped being that function.
  const bool was_table = std::holds_alternative<Table>(like.function.rule);
  return {{was_table ? like.function.name : "f", table}, arity, alphabet};
}

}  // namespace

bool needs_a_table(const Function& function) {
  const auto* family = std::get_if<Family>(&function.rule);
  return family != nullptr && (*family == Family::product || *family == Family::s3_product);
}

std::size_t sample_arity(Dice& dice, Range arity, std::size_t alphabet, std::size_t max_rows) {
  std::size_t chosen = dice.one_in(3) ? dice.between(arity.least, arity.most)
                                      : dice.pick<std::size_t>({1, 2, 2, 2, 3});
  chosen = std::clamp(chosen, arity.least, arity.most);
  while (chosen > arity.least &&
         lemmacheck::detail::count_words(alphabet, chosen).value_or(SIZE_MAX) > max_rows) {
    --chosen;
  }
  return chosen;
}

Function sample_function(Dice& dice, std::size_t arity, std::size_t alphabet,
                         const std::string& table_name) {
  const std::size_t rows = lemmacheck::detail::count_words(alphabet, arity).value_or(SIZE_MAX);
  if (rows <= max_listed_rows && dice.one_in(3)) {
    Word values(rows);
    for (Symbol& value : values) value = dice.below(alphabet);
    return {table_name, Table{arity, values}};
  }
  std::vector<Function> options = families_that_fit(arity, alphabet);
  Function s3 = function_of(Family::s3_product);
  if (rows > max_listed_rows) {
    std::erase_if(options, needs_a_table);
  } else if (fits(s3, arity, alphabet) && dice.one_in(3)) {
    return s3;
  }
  if (alphabet >= 2) options.push_back(threshold_function(dice.between(0, arity + 1)));
  return dice.pick(options);
}

Operation without_argument(const Operation& f, std::size_t i, Symbol value) {
  if (!fixed_arity(f.function)) return {f.function, f.arity - 1, f.alphabet};
  return tabulate(f, f.arity - 1, f.alphabet, [&](Word row) {
    row.insert(row.begin() + static_cast<std::ptrdiff_t>(i), value);
    return f(row);
  });
}

Operation without_symbol(const Operation& f, Symbol dropped) {
  const std::size_t alphabet = f.alphabet - 1;
  if (!std::holds_alternative<Table>(f.function.rule)) {
    // `sum` takes any arity on any alphabet, so it can stand in for a family that no longer fits.
    const bool survives = !defect_of(f.function, alphabet);
    return {survives ? f.function : function_of(Family::sum), f.arity, alphabet};
  }
  return tabulate(f, f.arity, alphabet, [&](Word row) {
    for (Symbol& x : row) x += x >= dropped ? 1 : 0;
    return renumbered(f(row), dropped);
  });
}

std::vector<Function> simpler_functions(const Operation& f) {
  std::vector<Function> candidates = families_that_fit(f.arity, f.alphabet);
  if (const auto* threshold = std::get_if<Threshold>(&f.function.rule)) {
    if (threshold->count > 0) candidates.push_back(threshold_function(threshold->count - 1));
  }
  if (const auto* table = std::get_if<Table>(&f.function.rule)) {
    const auto values_of_next = [&]() -> Word& {
      return std::get<Table>(candidates.emplace_back(f.function).rule).values;
    };
    const std::size_t rows = table->values.size();
    for (std::size_t run = rows; run >= 1; run /= 2) {
      for (std::size_t first = 0; first + run <= rows && rows / run <= 64; first += run) {
        std::fill_n(values_of_next().begin() + static_cast<std::ptrdiff_t>(first), run, 0);
      }
    }
    for (std::size_t row = 0; row < std::min<std::size_t>(rows, 64); ++row) {
      if (table->values[row] > 1) --values_of_next()[row];
    }
  }
  return candidates;
}

}  // namespace lemmacheck::gen::detail
