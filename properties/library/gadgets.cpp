// The retrieval head and the selector, which later proofs use more widely than their lemmas state,
// and the approximators of Definition B.4.

#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {
namespace {

// A sequence of tokens, whose last position asks for position `wanted`.
// Position i has the code of i mod 2^k.
void check_head(int k, const NumberSystem& numbers, const Word& tokens, Position wanted) {
  constexpr std::size_t symbols = 3;
  RC_PRE(1 <= k && k <= 64 && is_word(tokens, symbols, tokens.size()) && 1 <= wanted &&
         wanted <= tokens.size());
  Transformer model;
  const Block token = model.layout.add("token", symbols);
  const Block own = model.layout.add("position", static_cast<std::size_t>(k));
  const Block asked = model.layout.add("wanted", own.size);
  const Block fetched = model.layout.add("fetched", symbols);
  model.word_embedding = model.output =
      block_matrix({{identity(symbols), zero(symbols, model.width() - symbols)}});
  model.positional = PositionalTable(tokens.size(), own.through(asked));
  for (Position i = 1; i <= tokens.size(); ++i) {
    model.positional.set(i, own, sbin(k, i));
    model.positional.set(i, asked, sbin(k, std::min(i, wanted)));
  }
  const int s = numbers.is_exact() ? k : numbers.precision();
  model.layers.push_back({{retrieval_head(model.layout, {asked, own, token, token, fetched}, s)},
                          FeedForward::empty(model.width())});

  model = under_test(std::move(model));

  const Trace last = expect_defined("Lemma B.5", [&] {
    return trace_sequence(model, tokens, numbers, Engine::reference).back();
  });
  expect_equal({"Lemma B.5", tokens.size(), 1}, model.layout, last.layers[0].after_attention,
               concatenate({one_hot(tokens.back(), symbols), sbin(k, tokens.size()),
                            sbin(k, wanted), one_hot(tokens[wanted - 1], symbols)}));
}

auto sequences_of(std::size_t positions_past_all_codes) {
  return for_all("k", gen::integer(1, 4))
      .in_both_arithmetics(1, 24)
      .with("tokens",
            [=](int k) { return gen::word(3, (std::size_t{1} << k) + positions_past_all_codes); })
      .with("wanted",
            [](int, auto&, const Word& tokens) { return gen::natural(1, tokens.size()); });
}

const Claim head{
    lemma_b5.library(
        "retrieval.head",
        "At any precision, a head with codes of k bits fetches from among 2^k positions."),
    sequences_of(0), check_head};

const Claim one_too_many{
    lemma_b5.library("retrieval.one_more_position_refuted",
                     "A head with codes of k bits fetches from among 2^k + 1 positions.",
                     {.fails_at = {"Lemma B.5", "fetched"}, .control = "retrieval.head"}),
    sequences_of(1), check_head};

void check_gadget(const NumberSystem& numbers, const Rational& b, const Vector& mask,
                  const Vector& x) {
  RC_PRE(all_within(x, numbers, 0, b) && !mask.empty() && x.size() % mask.size() == 0);
  const SelectorStream stream{x.size(), mask.size()};
  check_selection(numbers, under_test(selector(stream.layout, stream.x, stream.mask, b)), b, x,
                  mask);
}

const Claim any_mask{
    lemma_b6.library("selector.any_mask", {13},
                     "The gadget masks whole blocks by any zeros and ones, for 0 ≤ x ≤ B."),
    in_both_arithmetics(1)
        .with("B", bounds)
        .with("slots", gen::natural(1, 5))
        .with("slot_size", gen::natural(1, 4))
        .with("mask", [](auto&, auto&, std::size_t slots) { return gen::mask(slots); })
        .with("x",
              [](const NumberSystem& numbers, const Rational& b, std::size_t slots,
                 std::size_t size) {
                return gen::vector(numbers, {slots * size, slots * size}, 0, b);
              }),
    [](const NumberSystem& numbers, const Rational& b, std::size_t, std::size_t, const Vector& mask,
       const Vector& x) { check_gadget(numbers, b, mask, x); }};

const Claim all_values{
    lemma_b6.library("selector.all_values", {13}, "The gadget keeps or deletes every value.",
                     {.domain = "all x from 0 to B and both masks, for s from 1 to 7"}),
    in_fixed_point(1, 7)
        .with("B", bounds)
        .with("mask", Vector{0, 1})
        .with("x", [](const NumberSystem& numbers,
                      const Rational& b) { return gen::every_number(numbers, 0, b); }),
    [](const NumberSystem& numbers, const Rational& b, const Rational& mask, const Rational& x) {
      check_gadget(numbers, b, {mask}, {x});
    }};

const Claim generated{
    definition_b4.library("approximator.generated", {12, 25},
                          "Generated approximators are within δ after their weights are rounded.",
                          {.covers = {{"FF_f error: at the limit δ", 25}}}),
    for_all("f", gen::operation())
        .in_both_arithmetics()
        .with("delta", gen::number(NumberSystem::exact(), {1, 1000}, {1, 3}))
        .with("x", arguments_of)
        .with("FF_f", [](auto& f, auto& numbers,
                         auto& delta) { return gen::approximator(f, numbers, delta); }),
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
    definition_b4.library(
        "approximator.any_fan_in", {12},
        "The compiler's own approximators give exactly e(f(x)), up to fan-in 40."),
    for_all("f", gen::operation({.alphabet = {1, 10}, .arity = {0, 40}, .max_rows = SIZE_MAX}))
        .in_both_arithmetics(approximator_precision)
        .with("x", arguments_of),
    [](const Operation& f, const NumberSystem& numbers, const Word& x) {
      RC_PRE(is_word(x, f.alphabet, f.arity));
      const FeedForward network = under_test(exact_approximator(f));
      expect_equal({"Eq. 12"}, evaluate(network, one_hot(x, f.alphabet), numbers),
                   one_hot(f(x), f.alphabet));
      expect_at_most({"size"}, count_parameters(network), detail::approximator_size(f));
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
