#include "generators/detail/function_shrinking.hpp"

#include <algorithm>

#include "generators/detail/function_sampling.hpp"
#include "generators/detail/tabulated.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck::gen::detail {
namespace {

template <class Rule>
Operation tabulate(const Operation& like, std::size_t arity, std::size_t alphabet, Rule rule) {
  // A table must not keep a family's name once it has stopped being that function.
  const bool was_table = std::holds_alternative<Table>(like.function.rule);
  return {tabulated(was_table ? like.function.name : "f", arity, alphabet, rule), arity, alphabet};
}

}  // namespace

Operation without_argument(const Operation& f, std::size_t i, Symbol value) {
  if (!lemmacheck::detail::fixed_arity(f.function)) return {f.function, f.arity - 1, f.alphabet};
  return tabulate(f, f.arity - 1, f.alphabet, [&](Word row) {
    row.insert(row.begin() + static_cast<std::ptrdiff_t>(i), value);
    return f(row);
  });
}

Operation without_symbol(const Operation& f, Symbol dropped) {
  const std::size_t alphabet = f.alphabet - 1;
  if (!std::holds_alternative<Table>(f.function.rule)) {
    // `sum` takes any arity on any alphabet, so it can stand in for a family that no longer fits.
    const bool survives = !lemmacheck::detail::defect_of(f.function, alphabet);
    return {survives ? f.function : function_of(Family::sum), f.arity, alphabet};
  }
  return tabulate(f, f.arity, alphabet, [&](Word row) {
    for (Symbol& x : row) x += x >= dropped ? 1 : 0;
    return renumbered(f(row), dropped);
  });
}

std::optional<Function> detector(const Word& arguments, Symbol value, std::size_t alphabet) {
  const auto rows = lemmacheck::detail::count_words(alphabet, arguments.size());
  if (alphabet == 1 || rows.value_or(SIZE_MAX) > max_listed_rows) return {};
  const Symbol other = value == 0 ? 1 : 0;
  const auto detect = [&](const Word& row) { return row == arguments ? value : other; };
  return tabulated("f", arguments.size(), alphabet, detect);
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
