// Definition B.4: the approximators that every later claim is given.

#include "properties/paper/notation.hpp"
#include "properties/paper/under_test.hpp"

namespace lemmacheck::paper {
namespace {

const Claim generated{
    {.id = "approximator.generated",
     .refs = {"Def. B.4", "Eq. 12", "Eq. 25"},
     .subject = Subject::library,
     .statement = "Generated approximators are within δ after their weights are rounded.",
     .covers = {{"FF_f error: at the limit δ", 25}}},
    for_all("f", gen::operation())
        .in_both_arithmetics()
        .with("delta", gen::number(NumberSystem::exact(), {1, 1000}, {1, 3}))
        .with("x", [](const Operation& f) { return gen::word(f.alphabet, f.arity); })
        .with("FF_f", [](const Operation& f, const NumberSystem& numbers,
                         const Rational& delta) { return gen::approximator(f, numbers, delta); }),
    [](const Operation& f, const NumberSystem& numbers, const Rational& delta, const Word& x,
       const FeedForward& network) {
      RC_PRE(is_word(x, f.alphabet, f.arity));
      const Vector z = evaluate(network, one_hot(x, f.alphabet), numbers);
      tag_error(z, f(x), delta, numbers);
      for (Symbol c = 0; c < f.alphabet; ++c) {
        if (c == f(x)) expect_at_least({"Eq. 12"}, z.at(c), 1 - delta);
        if (c != f(x)) expect_at_most({"Eq. 12"}, z.at(c), delta);
      }
    }};

const Claim compact{
    {.id = "approximator.any_fan_in",
     .refs = {"Def. B.4", "Eq. 12"},
     .subject = Subject::library,
     .statement = "The compiler's own approximators give exactly e(f(x)), up to fan-in 40."},
    for_all("f", gen::operation({.alphabet = {1, 10}, .arity = {0, 40}, .max_rows = SIZE_MAX}))
        .in_both_arithmetics(approximator_precision)
        .with("x", [](const Operation& f) { return gen::word(f.alphabet, f.arity); }),
    [](const Operation& f, const NumberSystem& numbers, const Word& x) {
      RC_PRE(is_word(x, f.alphabet, f.arity));
      const FeedForward network = under_test(exact_approximator(f));
      expect_equal({"Eq. 12"}, evaluate(network, one_hot(x, f.alphabet), numbers),
                   one_hot(f(x), f.alphabet));
      expect_at_most({"size"}, count_parameters(network), detail::approximator_size(f));
    }};

}  // namespace
}  // namespace lemmacheck::paper
