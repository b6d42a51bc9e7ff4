// Lemma B.8 as a whole: two layers map (0, u, t) to (t·e(f(x)), u, t).

#include "properties/gate/printed.hpp"
#include "properties/paper/under_test.hpp"

namespace lemmacheck::paper {
namespace {

auto approximated_functions(const std::vector<int>& gates) {
  return for_all("f", gen::operation({.alphabet = {1, 6}, .max_rows = 64}))
      .in_both_arithmetics()
      .with("x", [](const Operation& f) { return gen::word(f.alphabet, f.arity); })
      .with("FF_f", [](const Operation& f,
                       const NumberSystem& numbers) { return gen::approximator(f, numbers); })
      .with("t", gates)
      .with("M", [](const Operation&, const NumberSystem& numbers) {
        return gen::number(numbers, 1, gen::reach(numbers));
      });
}

// One case, once its hypotheses have been checked.
struct Instance {
  NumberSystem numbers;
  FeedForward approximator;
  Rational m;
  Vector u;
  Vector z;  // FF_f(u)
  Vector t;
  Vector e;  // e(f(x))
  GateStream stream{z.size(), u.size()};

  Vector start() const { return concatenate({zeros(z.size()), u, t}); }
};

auto on_instance(const std::function<void(const Instance&)>& check) {
  return [=](const Operation& f, const NumberSystem& numbers, const Word& x,
             const FeedForward& network, int t, const Rational& m) {
    RC_PRE(is_word(x, f.alphabet, f.arity) && is_mask({t}) && m >= 1 && numbers.contains(m));
    RC_PRE(network.inputs() == f.arity * f.alphabet && network.outputs() == f.alphabet);
    const Vector u = one_hot(x, f.alphabet);
    const Vector z = feed_forward(network, u, numbers);
    RC_PRE(approximates(z, f(x), {1, 3}));
    tag_error(z, f(x), {1, 3}, numbers);
    check({numbers, network, m, u, z, {t}, one_hot(f(x), f.alphabet)});
  };
}

const std::vector<int> open_or_closed{1, 0};

const Claim line_27{{.id = "gate.line_27",
                     .refs = {"Lemma B.8", "Eq. 26", "Eq. 27"},
                     .statement = "The first layer's hidden units are those of FF_f, and u."},
                    approximated_functions(open_or_closed),
                    on_instance([](const Instance& c) {
                      expect_equal(
                          {"Eq. 27"},
                          hidden_units(printed_first_layer(c.approximator), c.start(), c.numbers),
                          concatenate({hidden(c.approximator, c.u, c.numbers), c.u}));
                    })};

// (28) is (29) with FF_f written out by (25), which is how c.z is computed.
const Claim line_29{
    {.id = "gate.line_29",
     .refs = {"Lemma B.8", "Eq. 28", "Eq. 29"},
     .statement = "The first layer adds (FF_f(u), 0, 0), and so gives (FF_f(u), u, t)."},
    approximated_functions(open_or_closed),
    on_instance([](const Instance& c) {
      const FeedForward first = printed_first_layer(c.approximator);
      expect_equal({"Eq. 28"}, c.stream.layout, evaluate(first, c.start(), c.numbers),
                   concatenate({c.z, zeros(c.u.size() + 1)}));
      expect_equal({"Eq. 29"}, c.stream.layout, apply_layer(first, c.start(), c.numbers),
                   concatenate({c.z, c.u, c.t}));
    })};

void check_layers(const Instance& c, const FeedForward& first, const FeedForward& second) {
  const Vector middle = apply_layer(first, c.start(), c.numbers);
  expect_equal({.step = "Eq. 29", .layer = 1}, c.stream.layout, middle,
               concatenate({c.z, c.u, c.t}));
  expect_equal({.step = "Eq. 30", .layer = 2}, c.stream.layout,
               apply_layer(second, middle, c.numbers), concatenate({c.t[0] * c.e, c.u, c.t}));
}

void check_printed(const Instance& c) {
  check_layers(c, printed_first_layer(c.approximator), printed_gate(c.z.size(), c.u.size(), c.m));
}

void check_repaired(const Instance& c) {
  const GatedFunction gated = under_test(gated_function(c.approximator));
  check_layers(c, gated.first, gated.second);
}

const Claim printed{{.id = "gate.printed_weights_refuted",
                     .refs = {"Lemma B.8", "Eq. 24", "Eq. 30"},
                     .statement = "The printed layers map (0, u, t) to (t·e(f(x)), u, t).",
                     .expected = Verdict::refuted,
                     .fails_at = {"Eq. 30", "z"},
                     .control = "gate.repaired_weights"},
                    approximated_functions(open_or_closed),
                    on_instance(check_printed)};

const Claim repaired{
    {.id = "gate.repaired_weights",
     .refs = {"Lemma B.8", "Eq. 24", "Eq. 30"},
     .subject = Subject::repaired,
     .statement =
         "With the gate ReLU(3z − 1) − ReLU(3z − t − 1), the layers give (t·e(f(x)), u, t).",
     .covers = {{"FF_f error: at the limit δ", 25},
                {"t: 0", 30},
                {"t: 1", 30},
                {"saturations: any", 30}}},
    approximated_functions(open_or_closed),
    on_instance(check_repaired)};

const Claim any_m{{.id = "gate.any_m_closes_refuted",
                   .refs = {"Lemma B.8", "Eq. 30"},
                   .statement = "At t = 0, any M ≥ 1 makes the printed layers give (0, u, 0).",
                   .expected = Verdict::refuted,
                   .fails_at = {"Eq. 30", "z"},
                   .control = "gate.repaired_closes"},
                  approximated_functions({0}),
                  on_instance(check_printed)};

const Claim closes{{.id = "gate.repaired_closes",
                    .refs = {"Lemma B.8", "Eq. 30"},
                    .subject = Subject::repaired,
                    .statement = "At t = 0, the repaired layers give (0, u, 0), and need no M."},
                   approximated_functions({0}),
                   on_instance(check_repaired)};

}  // namespace
}  // namespace lemmacheck::paper
