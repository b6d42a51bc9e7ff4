#include "generators/detail/function_sampling.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lib/graph/function.hpp"

namespace lemmacheck::gen::detail {
namespace {

bool fits(const Function& function, std::size_t arity, std::size_t alphabet) {
  return !lemmacheck::detail::defect_of(function, alphabet) &&
         lemmacheck::detail::fixed_arity(function).value_or(arity) == arity;
}

}  // namespace

std::vector<Function> families_that_fit(std::size_t arity, std::size_t alphabet) {
  std::vector<Function> functions;
  for (const Family family : all_families()) functions.push_back(function_of(family));
  std::erase_if(functions, [&](const Function& f) { return !fits(f, arity, alphabet); });
  return functions;
}

Function threshold_function(std::size_t count) {
  return {fmt::format("at_least_{}", count), Threshold{count}};
}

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

}  // namespace lemmacheck::gen::detail
