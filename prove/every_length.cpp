#include "prove/every_length.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/model/encoder.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/kernel/any_length.hpp"
#include "prove/kernel/codes.hpp"

namespace lemmacheck {
namespace detail {
namespace {

TracedHint traced_hint(const Hint& hint, const Head& head) {
  const Real i = new_argument("i", Sort::whole);
  const Real j = new_argument("j", Sort::whole);
  const auto formulas_of = [](RealVector arguments, const auto& callback) {
    return traced_without_state(
        std::move(arguments), [&](const RealVector&) { return RealVector(callback()); }, "a hint");
  };
  if (hint.target) {
    const auto target = [&] { return RealVector{hint.target(i)}; };
    return {TracedHint::selects, formulas_of({i}, target), hint.margin, hint.spread};
  }
  if (hint.classes)
    return {TracedHint::averages, formulas_of({i, j}, [&] { return hint.classes(i, j); })};
  if (!hint.invariant) refuse("a hint is empty: make it with selects, averages or keeps");

  RealVector sums;
  while (sums.size() < head.output.columns()) sums.push_back(new_argument("sum"));
  const auto invariant = [&] { return RealVector{hint.invariant(i, j, sums)}; };
  return {TracedHint::keeps, formulas_of(joined({{i, j}, sums}), invariant)};
}

Position concrete_position(const Real& i, const Real& n) {
  if (i < 1 || i > n) refuse("there is no position {} among {} tokens", text_of(i), text_of(n));
  return as_count(i);
}

}  // namespace
}  // namespace detail

Hint selects(std::function<Real(const Real&)> target) { return {.target = std::move(target)}; }

Hint selects(std::function<Real(const Real&)> target, Real margin, Real spread) {
  return {.target = std::move(target), .margin = std::move(margin), .spread = std::move(spread)};
}

Hint averages(std::function<std::vector<Formula>(const Real&, const Real&)> classes) {
  return {.classes = std::move(classes)};
}

Hint keeps(std::function<Formula(const Real&, const Real&, const RealVector&)> invariant) {
  return {.invariant = std::move(invariant)};
}

Trace encode_at(const Transformer& model, const AnyWord& tokens, const Real& i,
                const NumberSystem& numbers, const std::vector<Hint>& hints,
                const std::vector<Coordinate>& codes) {
  validate(model);
  std::vector<const Head*> heads;
  for (const Layer& layer : model.layers) {
    for (const Head& head : layer.heads) heads.push_back(&head);
  }
  if (hints.size() != heads.size())
    detail::refuse("the model has {} heads, but there are {} hints", heads.size(), hints.size());

  const Real& n = tokens.length();
  if (detail::is_concrete(n) && detail::is_concrete(i)) {
    const Position position = detail::concrete_position(floor(i), n);
    if (codes.empty()) return encode_at(model, tokens.entries(), position, numbers);
    return detail::encode_with_codes(model, tokens.entries(), position, numbers, codes);
  }
  // What a head gives would be one unknown for all the positions that the callback stands for.
  if (detail::RunContext::current().traced_callbacks > 0)
    detail::refuse("a pass of an unknown length cannot run inside a map or the term of a sum");
  detail::Context& context = detail::Context::of(detail::is_concrete(n) ? i : n);
  if (!context.has_whole_inputs())
    detail::refuse("a length or a position is unknown only in a claim with_word or with_length");

  std::vector<detail::TracedHint> traced;
  for (std::size_t h = 0; h < heads.size(); ++h)
    traced.push_back(detail::traced_hint(hints[h], *heads[h]));
  return pass_at_any_length(context, model, numbers, detail::function_of(tokens), n, i, traced,
                            codes);
}

}  // namespace lemmacheck
