// Lemma B.8, beyond lemma_b8_gate.cpp: its first layer line by line, the closed gate, and the
// library's own layers.

#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {

void check_gate(const NumberSystem& numbers, const std::string& step, const FeedForward& layer,
                const RealVector& z, const Real& t, const RealVector& e) {
  RC_PRE(are_bits({t}));
  expect_equal({step}, GateStream{z.size(), 0}.layout,
               apply_layer(layer, joined({z, {t}}), numbers), joined({t * e, {t}}));
}

void check_layers(const NumberSystem& numbers, const FeedForward& first, const FeedForward& second,
                  const RealVector& u, const RealVector& z, const Real& t, const RealVector& e) {
  RC_PRE(are_bits({t}));
  const Layout layout = GateStream{z.size(), u.size()}.layout;
  const RealVector middle = apply_layer(first, joined({zeros(z.size()), u, {t}}), numbers);
  expect_equal({.step = "Eq. 29", .layer = 1}, layout, middle, joined({z, u, {t}}));
  expect_equal({.step = "Eq. 30", .layer = 2}, layout, apply_layer(second, middle, numbers),
               joined({t * e, u, {t}}));
}

namespace {

// One case, once its preconditions have been checked.
struct Instance {
  NumberSystem numbers;
  FeedForward approximator;
  Rational m;
  Vector u, z, t, e;  // z = FF_f(u), and e = e(f(x))

  Layout layout() const { return GateStream{z.size(), u.size()}.layout; }
  Vector start() const { return concatenate({zeros(z.size()), u, t}); }
};

void check_printed(const Instance& c) {
  check_layers(c.numbers, printed_first_layer(c.approximator),
               printed_gate(c.z.size(), c.u.size(), c.m), c.u, c.z, c.t[0], c.e);
}

void check_repaired(const Instance& c) {
  const GatedFunction gated = under_test(gated_function(c.approximator));
  check_layers(c.numbers, gated.first, gated.second, c.u, c.z, c.t[0], c.e);
}

auto functions(const std::vector<int>& switches, gen::OperationOptions options = {}) {
  options.max_rows = 64;
  return for_all("f", gen::operation(options))
      .in_both_arithmetics()
      .with("x", arguments_of)
      .with("FF_f", [](const Operation& f, auto& numbers) { return gen::approximator(f, numbers); })
      .with("t", switches)
      .with("M", [](auto&, auto& numbers) { return gen::number(numbers, 1, gen::reach(numbers)); });
}

auto on_instance(void (*check)(const Instance&)) {
  return [=](const Operation& f, const NumberSystem& numbers, const Word& x,
             const FeedForward& network, int t, const Rational& m) {
    RC_PRE(is_word(x, f.alphabet, f.arity) && are_bits({t}) && m >= 1 && numbers.contains(m));
    RC_PRE(network.inputs() == f.arity * f.alphabet && network.outputs() == f.alphabet);
    const Vector u = one_hot(x, f.alphabet);
    const Vector z = feed_forward(network, u, numbers);
    RC_PRE(approximates(z, f(x), {1, 3}));
    tag_error(z, f(x), {1, 3}, numbers);
    check({numbers, network, m, u, z, Vector{t}, one_hot(f(x), f.alphabet)});
  };
}

const Claim of_the_library{
    lemma_b8.library("gate.gadget", {24}, "gated_function gives (t·e(f(x)), u, t).",
                     {.covers = {{"FF_f error: at the limit δ", 25},
                                 {"t: 0", 30},
                                 {"t: 1", 30},
                                 {"saturations: any", 30}}}),
    functions({1, 0}), on_instance(check_repaired)};

const Claim line_27{lemma_b8.printed("gate.line_27", {26, 27},
                                     "The first layer's hidden units are those of FF_f, and u."),
                    functions({1, 0}), on_instance([](const Instance& c) {
                      expect_equal(
                          {"Eq. 27"},
                          hidden_units(printed_first_layer(c.approximator), c.start(), c.numbers),
                          concatenate({hidden(c.approximator, c.u, c.numbers), c.u}));
                    })};

// (28) is (29) with FF_f written out as in (25), and c.z is computed in that way.
const Claim line_29{
    lemma_b8.printed("gate.line_29", {28, 29},
                     "The first layer adds (FF_f(u), 0, 0), and so gives (FF_f(u), u, t)."),
    functions({1, 0}), on_instance([](const Instance& c) {
      const FeedForward first = printed_first_layer(c.approximator);
      expect_equal({"Eq. 28"}, c.layout(), evaluate(first, c.start(), c.numbers),
                   concatenate({c.z, zeros(c.u.size() + 1)}));
      expect_equal({"Eq. 29"}, c.layout(), apply_layer(first, c.start(), c.numbers),
                   concatenate({c.z, c.u, c.t}));
    })};

// "Choose M ≥ 1" may well mean an M that is large enough, so this is only a reading.
const Claim every_m{
    lemma_b8.reading("gate.any_m_closes_refuted", {30},
                     "At t = 0, any M ≥ 1 makes the printed layers give (0, u, 0).",
                     {.fails_at = {"Eq. 30", "z"}, .control = "gate.repaired_closes"}),
    functions({0}, fair_functions), on_instance(check_printed)};

const Claim closes{
    lemma_b8.repaired("gate.repaired_closes", {30},
                      "At t = 0, the repaired layers give (0, u, 0), and need no M."),
    functions({0}), on_instance(check_repaired)};

}  // namespace
}  // namespace lemmacheck::xu_sato
