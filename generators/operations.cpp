#include "generators/operations.hpp"

#include <fmt/format.h>

#include "generators/detail/function_sampling.hpp"
#include "generators/detail/function_shrinking.hpp"
#include "generators/detail/require_range.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/smaller.hpp"
#include "generators/detail/structural.hpp"

namespace lemmacheck::gen {
namespace {

using Operations = std::vector<Operation>;

void validate(const OperationOptions& options) {
  detail::require_range(Range{1, options.alphabet.least}, "symbols");
  detail::require_range(options.alphabet, "alphabet sizes");
  detail::require_range(options.arity, "arities");
}

Operation sample(detail::Dice& dice, const OperationOptions& options, std::size_t alphabet,
                 const std::string& name) {
  const std::size_t arity = detail::sample_arity(dice, options.arity, alphabet, options.max_rows);
  return {detail::sample_function(dice, arity, alphabet, name), arity, alphabet};
}

Operations shrink_on_same_alphabet(const Operation& f, const OperationOptions& options) {
  Operations candidates;
  for (std::size_t i = 0; f.arity > options.arity.least && i < f.arity; ++i) {
    for (Symbol x = 0; x < f.alphabet; ++x) {
      Operation lower = detail::without_argument(f, i, x);
      if (candidates.empty() || candidates.back() != lower) candidates.push_back(std::move(lower));
    }
  }
  for (const Function& function : detail::simpler_functions(f)) {
    candidates.push_back({function, f.arity, f.alphabet});
  }
  std::erase_if(candidates, [&](const Operation& g) { return !detail::is_smaller(g, f); });
  return candidates;
}

Operations shrink(const Operation& f, const OperationOptions& options) {
  Operations candidates;
  for (Symbol x = f.alphabet; f.alphabet > options.alphabet.least && x-- > 0;) {
    candidates.push_back(detail::without_symbol(f, x));
  }
  for (const Operation& g : shrink_on_same_alphabet(f, options)) candidates.push_back(g);
  return candidates;
}

std::vector<Operations> shrink(const Operations& all, Range count,
                               const OperationOptions& options) {
  std::vector<Operations> candidates = detail::without_an_item(all, count.least);
  if (!all.empty() && all.front().alphabet > options.alphabet.least) {
    for (Operation& f : candidates.emplace_back(all)) f = detail::without_symbol(f, f.alphabet - 1);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Operation& g : shrink_on_same_alphabet(all[i], options)) {
      candidates.emplace_back(all)[i] = g;
    }
  }
  return candidates;
}

}  // namespace

rc::Gen<Operation> operation(const OperationOptions& options) {
  return detail::structural<Operation>(
      [=](detail::Dice& dice) {
        validate(options);
        const std::size_t alphabet = dice.between(options.alphabet.least, options.alphabet.most);
        return sample(dice, options, alphabet, "f");
      },
      [=](const Operation& f) { return shrink(f, options); });
}

rc::Gen<Operations> operations(Range count, const OperationOptions& options) {
  return detail::structural<Operations>(
      [=](detail::Dice& dice) {
        detail::require_range(count, "counts");
        validate(options);
        const std::size_t alphabet = dice.between(options.alphabet.least, options.alphabet.most);
        Operations all(dice.between(count.least, count.most));
        for (std::size_t i = 0; i < all.size(); ++i) {
          all[i] = sample(dice, options, alphabet, fmt::format("f{}", i + 1));
        }
        return all;
      },
      [=](const Operations& all) { return shrink(all, count, options); });
}

}  // namespace lemmacheck::gen
