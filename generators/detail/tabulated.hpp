#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "lib/graph/function.hpp"

namespace lemmacheck::gen::detail {

/// The table of `rule` on all words of this arity.
inline Function tabulated(const std::string& name, std::size_t arity, std::size_t alphabet,
                          const std::function<Symbol(const Word&)>& rule) {
  Table table{arity, {}};
  for (const Word& row : all_words(alphabet, arity)) table.values.push_back(rule(row));
  return {name, table};
}

}  // namespace lemmacheck::gen::detail
