// The solver against concrete numbers. Hypotheses pin its unknowns to one case. It must then allow
// the concrete result, rule out every other, and agree on what has no value.

#include "ctest/unit/solving.hpp"
#include "prove/kernel/context.hpp"
#include "prove/search/tactics.hpp"

namespace lemmacheck::test {
namespace {

// One arithmetic, as a solver meets it: alone, or as one of every precision from 1.
struct Meeting {
  NumberSystem numbers;
  bool is_among_all = false;

  Rational step() const {
    return numbers.is_fixed() ? Rational::power_of_two(-numbers.precision()) : Rational(1, 3);
  }
  Rational largest() const { return numbers.is_fixed() ? numbers.fixed_point().largest() : 4; }
  Vector boundaries() const { return {0, step(), -step(), 1, -1, largest(), -largest()}; }

  Solver solver(bool rewrites = true) const {
    Solver made = detail::solver_for(
        detail::Context::create(is_among_all ? NumberSystem::fixed(1) : numbers,
                                {.is_every_precision = is_among_all, .rewrites = rewrites}));
    if (is_among_all) made.assume(made.largest() == largest());
    return made;
  }
};

std::ostream& operator<<(std::ostream& out, const Meeting& meeting) {
  return out << meeting.numbers << (meeting.is_among_all ? ", among all" : "");
}

const std::vector<Meeting> meetings{{NumberSystem::exact()},        {NumberSystem::real()},
                                    {NumberSystem::fixed(2)},       {NumberSystem::fixed(1), true},
                                    {NumberSystem::fixed(2), true}, {NumberSystem::fixed(5), true}};

using OnNumbers = std::function<RealVector(const RealVector&, const NumberSystem&)>;
using OnUnknowns = std::function<RealVector(const RealVector&, const Solver&)>;

// The question about all s at once is loose, so it need only allow the real result. At the
// meeting's own s, the same formulas must rule out every other.
void compare_among_all(detail::Context& context, const NumberSystem& numbers,
                       const Formula& is_right) {
  using detail::smt::Result;
  const auto status_at_its_s = [&](const detail::smt::Problem& problem) {
    return detail::find_values(detail::in_one_arithmetic(problem, numbers), Solver::usual_effort)
        .status;
  };
  const auto is_ruled_out_for_all_s = [](const detail::smt::Problem& problem) {
    return detail::rule_out(problem, Solver::usual_effort / 100).status == Result::unsatisfiable;
  };
  const detail::smt::Problem real_result = context.problem_for(is_right);
  EXPECT_FALSE(is_ruled_out_for_all_s(real_result));
  EXPECT_EQ(status_at_its_s(real_result), Result::satisfiable);

  context.conclude(is_right, {});
  context.conclude_side_conditions();
  for (std::size_t k = 0; k < context.obligations(); ++k) {
    const detail::smt::Problem& another_result = context.goal(k).problem();
    EXPECT_TRUE(is_ruled_out_for_all_s(another_result) ||
                status_at_its_s(another_result) == Result::unsatisfiable);
  }
}

void compare_in(const Solver& solver, const Meeting& meeting, const Vector& x,
                const OnNumbers& on_numbers, const OnUnknowns& on_unknowns) {
  const RealVector unknowns = solver.unknowns(x.size());
  solver.assume(are_equal(unknowns, {x.begin(), x.end()}));
  std::optional<RealVector> concrete;
  try {
    concrete = on_numbers(RealVector(x), meeting.numbers);
  } catch (const std::domain_error&) {
    concrete.reset();
  }
  RealVector y;
  try {
    y = on_unknowns(unknowns, solver);
  } catch (const std::domain_error& error) {  // a split into cases may show that at once
    EXPECT_FALSE(concrete) << error.what();
    return;
  }
  if (!concrete) {
    EXPECT_TRUE(is(Answer::refuted, solver.prove(true))) << "it has no value";
    return;
  }
  // An irrational result is matched to within 2^-40, and a fraction exactly.
  ASSERT_EQ(y.size(), concrete->size());
  Formula is_right = true;
  for (std::size_t i = 0; i < y.size(); ++i) {
    const Interval around = (*concrete)[i].bounds(40);
    is_right = is_right && are_within({y[i]}, around.low, around.high);
  }
  if (meeting.is_among_all)
    return compare_among_all(detail::context_of(solver), meeting.numbers, is_right);
  EXPECT_TRUE(is(Answer::proved, solver.prove(is_right))) << "it allows another result";
  EXPECT_TRUE(is(Answer::refuted, solver.prove(!is_right))) << "it rules out the real result";
}

// A pinned unknown has few values, so a solver may split on those in place of its usual encoding.
void compare(const Meeting& meeting, const Vector& x, const OnNumbers& on_numbers,
             const OnUnknowns& on_unknowns) {
  for (const bool splits : {false, true}) {
    SCOPED_TRACE(testing::Message()
                 << meeting << ", at " << to_string(x) << (splits ? ", by cases" : ""));
    const Solver solver = meeting.solver(splits);
    compare_in(solver, meeting, x, on_numbers, on_unknowns);
  }
}

void compare_on_pairs(const OnNumbers& on_numbers, const OnUnknowns& on_unknowns) {
  for (const Meeting& meeting : meetings) {
    for (const Rational& x : meeting.boundaries()) {
      for (const Rational& y : meeting.boundaries())
        compare(meeting, {x, y}, on_numbers, on_unknowns);
    }
  }
}

Real truth(bool p) { return p ? 1 : 0; }
Real truth(const Formula& p) { return choose(p, 1, 0); }

using Encoding = Solving;

TEST_F(Encoding, ComparisonsAndConnectives) {
  const auto all = [](const auto& v, const auto&) {
    const auto &x = v[0], &y = v[1];
    return std::vector{
        truth(x < y),           truth(x <= y),          truth(x == y),
        truth(x != y),          truth(x >= y),          truth(x > y),
        truth(!(x < 1)),        truth(x > 0 && y > 0),  truth(x > 0 || y > 0),
        truth(false && x == y), truth(x == y || true),  truth(Formula(true) && x == y),
        truth(x == x),          truth(x == y && false), relu(x - y)};
  };
  compare_on_pairs(all, all);
}

TEST_F(Encoding, StatementsAboutVectors) {
  compare_on_pairs(
      [](const RealVector& v, const NumberSystem&) {
        const auto is_bit = [](const Real& x) { return x == 0 || x == 1; };
        const auto is_small = [](const Real& x) { return abs(x) <= 1; };
        return RealVector{truth(std::ranges::all_of(v, is_bit)),
                          truth(std::ranges::all_of(v, is_small)), truth(v[0] == 1 && v[1] == 0),
                          truth(is_bit(v[1]))};
      },
      [](const RealVector& v, const Solver&) {
        return RealVector{truth(are_bits(v)), truth(are_within(v, -1, 1)),
                          truth(are_equal(v, {1, 0})), truth(are_bits({0, 1, 0, 1, v[1]}))};
      });
}

Real held(const Real& x, const NumberSystem& numbers) { return numbers.nearest(x); }
Real held(const Real& x, const Solver& solver) { return solver.round(x); }

TEST_F(Encoding, SumsAndProductsBeforeAndAfterRounding) {
  const auto all = [](const auto& v, const auto& arithmetic) {
    const auto &x = v[0], &y = v[1];
    std::vector results{x + y, x - y, -x, x * y, 3 * x, x / 2, -x / 2, 3 * x / 2, x / 3, 0 * x + y};
    for (std::size_t i = 0, exact = results.size(); i < exact; ++i)
      results.push_back(held(results[i], arithmetic));
    return results;
  };
  compare_on_pairs(all, all);
}

TEST_F(Encoding, Quotients) {
  const auto all = [](const auto& v, const auto& arithmetic) {
    return std::vector{v[0] / v[1], held(v[0] / v[1], arithmetic)};
  };
  compare_on_pairs(all, all);
}

TEST_F(Encoding, Roots) {
  const auto all = [](const auto& v, const auto& arithmetic) {
    return std::vector{held(sqrt(v[0]), arithmetic)};
  };
  for (const Meeting& meeting : meetings) {
    for (const Rational& x : meeting.boundaries()) compare(meeting, {x}, all, all);
  }
}

TEST_F(Encoding, IfAndOnlyIf) {
  compare_on_pairs(
      [](const RealVector& v, const NumberSystem&) {
        const bool p = v[0] > 0;
        const bool q = v[1] > 0;
        return RealVector{truth(p == q), truth(p != q), truth(p), truth(!q), p ? v[0] : v[1]};
      },
      [](const RealVector& v, const Solver&) {
        const Formula p = v[0] > 0;
        const Formula q = v[1] > 0;
        const bool yes = true;
        return RealVector{p == q, p != q, p == yes, yes != q, choose(p, v, {v[1], 0})[0]};
      });
}

TEST_F(Encoding, FloorsAndChoices) {
  const auto all = [](const RealVector& v, const NumberSystem&) {
    return RealVector{floor(v[0]), floor(v[0] + v[1] / 2), choose(v[0] < v[1], v[0], -v[1]),
                      abs(v[0])};
  };
  compare_on_pairs(all, all);
}

// Each unknown takes several values here, so a table with a wrong entry shows.
TEST_F(Encoding, ASplitIntoCasesHasEachCaseRight) {
  const Solver solver(NumberSystem::real());
  const RealVector v = solver.unknowns(2);
  solver.assume(are_symbols(v, 3));
  const Real y = cos(v[0]) * exp(v[1]) + v[0] * v[1] / (v[1] + 1);
  for (const Word& at : all_words(3, 2)) {
    const double a = static_cast<double>(at[0]);
    const double b = static_cast<double>(at[1]);
    const auto millionths = static_cast<int>(1e6 * (std::cos(a) * std::exp(b) + a * b / (b + 1)));
    const Formula is_near = abs(1'000'000 * y - millionths) < 2;
    EXPECT_TRUE(is(Answer::proved, solver.prove(v != RealVector(at) || is_near)));
    EXPECT_TRUE(is(Answer::refuted, solver.prove(v != RealVector(at) || !is_near)));
  }
}

TEST_F(Encoding, TheFoldOfAnInnerProduct) {
  compare_on_pairs(
      [](const RealVector& v, const NumberSystem& numbers) {
        const Rational &x = *v[0].fraction(), &y = *v[1].fraction();
        return RealVector{inner_product({x, x, -x}, {y, 1, y}, numbers)};
      },
      [](const RealVector& v, const Solver& solver) {
        return RealVector{inner_product({v[0], v[0], -v[0]}, {v[1], 1, v[1]}, solver)};
      });
}

// All that a pass gives, one value after another.
RealVector whole_pass(const Transformer& model, const RealVector& x,
                      const NumberSystem& arithmetic) {
  std::vector<RealVector> words;
  for (std::size_t first = 0; first < x.size(); first += model.width())
    words.push_back(slice(x, {first, model.width()}));
  RealVector all;
  for (const auto& trace : encode_vectors(model, words, arithmetic)) {
    all.insert(all.end(), trace.hidden().begin(), trace.hidden().end());
    all.insert(all.end(), trace.logits.begin(), trace.logits.end());
    all.emplace_back(trace.decoded);
  }
  return all;
}

void compare(const Meeting& meeting, const Vector& x, const Transformer& model) {
  const auto pass = [&](const auto& v, const auto& in) { return whole_pass(model, v, in); };
  compare(meeting, x, pass, pass);
}

Transformer of_width(std::size_t width) {
  Transformer model;
  model.layout.add("x", width);
  return model;
}

TEST_F(Encoding, Activations) {
  for (const Activation activation : {Activation::relu, Activation::step}) {
    Transformer model = of_width(1);
    FeedForward& network = model.layers.emplace_back().feed_forward;
    network = {Matrix::of({{1}, {Rational(-1, 2)}, {5}}),
               {0, 0, -1},
               Matrix::of({{1, Rational(1, 3), -2}})};
    network.activation = activation;
    for (const Meeting& meeting : meetings) {
      for (const Rational& x : meeting.boundaries()) compare(meeting, {x}, model);
    }
  }
}

TEST_F(Encoding, TheDecodedSymbolIsTheFirstOfTheLargest) {
  Transformer model = of_width(3);
  model.word_embedding = model.output = Matrix::identity(3);
  for (const Meeting& meeting : {meetings.front(), meetings.back()}) {
    for (const Word& logits : all_words(3, 3)) {
      const auto logit = [&](std::size_t i) { return Rational(logits[i]) - 1; };
      compare(meeting, {logit(0), logit(1), logit(2)}, model);
    }
  }
}

TEST_F(Encoding, Norms) {
  const std::vector<Norm> norms{{Norm::layer, 0},
                                {Norm::rms, 0},
                                {Norm::euclidean, 0},
                                {Norm::layer, 1, {2, -1}, {0, 1}},
                                {.kind = Norm::euclidean, .keeps_zero = true},
                                {.kind = Norm::euclidean, .projections = {Matrix::of({{1, -1}})}}};
  for (const Norm& norm : norms) {
    SCOPED_TRACE(testing::Message() << "norm " << &norm - norms.data());
    const auto all = [&](const auto& v, const auto& in) { return normalise(norm, v, in); };
    for (const Meeting& meeting : meetings) {
      const Rational b = meeting.largest();
      for (const Vector& x : {Vector{0, 0}, {1, 1}, {1, -1}, {meeting.step(), 0}, {-b, 1}, {b, b}})
        compare(meeting, x, all, all);
    }
  }
}

// Each position has a key and a value, and every query is 1.
Transformer one_head(Rule rule, Mask mask) {
  Transformer model = of_width(2);
  model.layers = {{.heads = {{.key = Matrix::of({{1, 0}}),
                              .value = Matrix::of({{0, 1}}),
                              .output = Matrix::of({{0}, {1}}),
                              .rule = rule,
                              .mask = mask,
                              .query_bias = {1}}}}};
  return model;
}

Vector with_values(const Vector& keys) {
  return {keys[0], 1, keys[1], Rational(-1, 2), keys[2], 0};
}

TEST_F(Encoding, Rules) {
  for (const Rule rule :
       {Rule::softmax, Rule::average_hard, Rule::leftmost_hard, Rule::rightmost_hard}) {
    SCOPED_TRACE(testing::Message() << "rule " << static_cast<int>(rule));
    for (const Meeting& meeting : meetings) {
      const Rational b = meeting.largest(), e = meeting.step();
      for (const Vector& keys : {Vector{0, 0, 0},
                                 {1, 1, 0},
                                 {0, e, e},
                                 {-e, 0, -e},
                                 {-b, -b, -b},
                                 {-b, 0, -b},
                                 {e - b, -b, -b},
                                 {b, b, 1},
                                 {-1, -1, -1}})
        compare(meeting, with_values(keys), one_head(rule, Mask::none));
    }
  }
}

TEST_F(Encoding, Masks) {
  for (const Mask mask : {Mask::none, Mask::causal, Mask::strictly_causal, Mask::anticausal,
                          Mask::strictly_anticausal}) {
    SCOPED_TRACE(testing::Message() << "mask " << static_cast<int>(mask));
    for (const Meeting& meeting : meetings) {
      for (const Rule rule : {Rule::softmax, Rule::rightmost_hard}) {
        compare(meeting, with_values({0, 0, 0}), one_head(rule, mask));
        compare(meeting, with_values({-meeting.largest(), 1, 0}), one_head(rule, mask));
      }
    }
  }
}

TEST_F(Encoding, ScoreBiasesAndWindows) {
  Transformer model = one_head(Rule::average_hard, Mask::none);
  Head& head = model.layers[0].heads[0];
  head.score_bias = [](const Real& i, const Real& j) { return (j - i) / 3; };
  head.window = 2;
  for (const Meeting& meeting : meetings)
    compare(meeting, with_values({meeting.largest(), 0, -1}), model);
}

TEST_F(Encoding, ScalesTemperaturesAndPositions) {
  Transformer model = one_head(Rule::average_hard, Mask::none);
  Head& head = model.layers[0].heads[0];
  head.scale = [](const Real& length) { return -1 / length; };
  head.temperature = Real(3, 2);
  model.position_function = [](const Real& i, const Real& n) { return RealVector{i / n, 0}; };
  for (const Meeting& meeting : meetings) {
    for (const Rational& x : meeting.boundaries()) compare(meeting, with_values({x, 0, -1}), model);
  }
}

}  // namespace
}  // namespace lemmacheck::test
