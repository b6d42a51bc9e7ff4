// Each rewrite, and each fact that Z3 is given, against concrete arithmetic on random formulas.

#include "ctest/kernel/choices.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/kernel/function_facts.hpp"
#include "prove/proof_run.hpp"

namespace lemmacheck::test {
namespace {

using detail::Context;
using detail::Sort;
using detail::Substitution;
using Numbers = const NumberSystem&;
using Names = std::vector<std::string>;

// Random formulas in a whole number n, a whole number k and an element x.

struct Operands {
  Real x, y, n, k;
  Numbers numbers;

  Real held(At value) const { return numbers.is_fixed() ? numbers.nearest(value) : value; }
  Real step() const { return numbers.is_fixed() ? numbers.step() : Real(1, 4); }
};
using With = const Operands&;

// In the rationals a function must give a fraction, as it must in a pass.
Real of_a_function(With v, At result) {
  return v.numbers.is_exact() ? v.numbers.nearest(result) : result;
}

const std::map<std::string, std::function<Real(With)>> operations{
    {"x + y", [](With v) { return v.x + v.y; }},
    {"x - y", [](With v) { return v.x - v.y; }},
    {"[x·y]", [](With v) { return v.held(v.x * v.y); }},
    {"[x/y]", [](With v) { return v.held(v.x / v.y); }},
    {"[x/3]", [](With v) { return v.held(v.x / 3); }},
    {"x/n", [](With v) { return v.x / v.n; }},
    {"k/n - x", [](With v) { return v.k / v.n - v.x; }},
    {"x/(n - 2)", [](With v) { return v.x / (v.n - 2); }},
    {"x/-n", [](With v) { return v.x / -v.n; }},
    {"x/step", [](With v) { return v.x / v.step(); }},
    {"relu x", [](With v) { return relu(v.x); }},
    {"floor x", [](With v) { return floor(v.x); }},
    {"x <= y", [](With v) { return Real(v.x <= v.y); }},
    {"x == y", [](With v) { return Real(v.x == v.y); }},
    {"x < 0", [](With v) { return Real(v.x < 0); }},
    {"x or y", [](With v) { return choose(v.k > 0, v.x, v.y); }},
    {"x·(2 or -1)", [](With v) { return v.x * choose(v.n > 1, 2, -1); }},
    {"cos kπ", [](With v) { return of_a_function(v, cos(v.k * Real::pi())) + v.x; }},
    {"sin nπ", [](With v) { return of_a_function(v, sin(Real::pi() * v.n)) + v.x; }},
    {"cos (k/2)π", [](With v) { return of_a_function(v, cos(v.k / 2 * Real::pi())); }},
    {"[√k]", [](With v) { return v.held(of_a_function(v, sqrt(v.k))); }},
    {"(n + k) mod 3", [](With v) { return v.n + v.k - 3 * floor((v.n + v.k) / 3); }},
    {"floor (k/2 - n/3)", [](With v) { return floor(v.k / 2 - v.n / 3); }},
    {"[1/4]", [](With v) { return v.held(Real(1, 4)) + v.x; }},
    {"exp(2·log n - log k)",
     [](With v) { return v.numbers.is_real() ? exp(2 * log(v.n) - log(v.k)) : v.x; }},
    {"exp(k + -3·log n)",
     [](With v) { return v.numbers.is_real() ? exp(v.k + -3 * log(v.n)) : v.x; }},
    {"exp", [](With v) {
       if (!v.numbers.is_fixed()) return of_a_function(v, exp(v.k - 1));
       return apply(detail::Step::rounded_exp, v.held(v.x), v.numbers.bits());
     }}};

// Each operation takes the two latest results.
Real result_of(const Names& program, At n, At k, At x, Numbers numbers) {
  RealVector results{k, x};
  for (Name name : program)
    results.push_back(operations.at(name)({results.back(), results.end()[-2], n, k, numbers}));
  return results.back();
}

struct Point {
  NumberSystem numbers;
  Real n, k, x;

  std::string text() const { return "at (n, k, x) = " + to_string({n, k, x}); }
};

// The formula of a program. If `is_bounded`, the preconditions leave each unknown only a few
// values.
class Traced {
 public:
  Traced(Name arithmetic, const Names& program, bool is_bounded, bool rewrites)
      : program_(program), context_(context_in(arithmetic)) {
    if (!rewrites) context_->stop_rewriting();
    context_->assume(n_ >= 1);
    if (is_bounded) context_->assume(are_within({k_}, -1, 2) && (x_ == 0 || abs(x_) == 1));
    result_ = result_of(program, n_, k_, x_, detail::solver_for(context_));
    context_->conclude_side_conditions();
    context_->stop_rewriting();
    if (context_->obligations() > 0) is_defined_ = !context_->obligation(0).failure;
  }

  std::vector<Point> points() const {
    std::vector<Point> all;
    for (Numbers numbers : arithmetics_of(*context_)) {
      const Real far = numbers.is_fixed() ? numbers.largest() : 5;
      const Real near = numbers.is_fixed() ? numbers.step() : Real(1, 3);
      for (const Real& x : RealVector{0, 1, -1, near, -near, far, -far}) {
        for (const int n : {1, 2, 3}) {
          for (const int k : {-1, 0, 1, 2}) all.push_back({numbers, n, k, x});
        }
      }
    }
    std::erase_if(all, [&](const Point& point) {
      Substitution here = at(point);
      return !std::ranges::all_of(context_->hypotheses(), [&](auto& p) { return here.meets(p); });
    });
    return all;
  }

  std::optional<Real> concrete_result(const Point& point) const {
    try {
      return result_of(program_, point.n, point.k, point.x, point.numbers);
    } catch (const std::domain_error&) {
      return {};
    }
  }

  void check_formula(const Point& point) const {
    const Where where{point.text()};
    Substitution here = at(point);
    const std::optional<Real> concrete = concrete_result(point);
    expect_equal(where, here.meets(is_defined_), concrete.has_value());
    if (concrete) expect_same_number(where, here(result_), *concrete);
  }

  // k is tested before x, and x = 0 is a selector too.
  void check_cases() const {
    Real diagram;
    try {
      diagram = detail::by_cases(
          result_, {{k_, {2, -1, 0, 1}}, {x_ == 0, {0, 1}}, {x_, {1, 0, -1}}}, context_->bits(),
          [&](At leaf) { return context_->only_value_of(leaf); });
    } catch (const std::domain_error&) {
      RC_DISCARD("one of its cases has no value");
    }
    for (const Point& point : points()) {
      if (const std::optional<Real> concrete = concrete_result(point))
        expect_same_number({point.text()}, at(point)(diagram), *concrete);
    }
  }

  // Z3 must find that the concrete run is a solution.
  void check_encoding(const Point& point, const detail::smt::Abstraction& abstraction,
                      bool is_on_the_grid) const {
    const Interval around = concrete_result(point).value().bounds(40);
    Formula is_this_run = are_equal({n_, k_, x_}, {point.n, point.k, point.x}) && is_defined_ &&
                          are_within({result_}, around.low, around.high);
    if (point.numbers.is_fixed()) {
      const Solver solver = detail::solver_for(context_);
      is_this_run = is_this_run && solver.bits() == point.numbers.bits() &&
                    solver.largest() == point.numbers.largest() &&
                    solver.step() == point.numbers.step();
    }
    detail::smt::Problem problem = context_->problem_for(is_this_run);
    if (is_on_the_grid) problem = detail::in_one_arithmetic(problem, point.numbers);
    const auto quickly = [](const detail::smt::Shape&) { return detail::smt::Strategy{20'000}; };
    expect_true({point.text()}, check(problem, {abstraction, quickly}).status !=
                                    detail::smt::Result::unsatisfiable);
  }

 private:
  Substitution at(const Point& point) const {
    const Assignment values =
        Assignment(*context_, point.numbers).with(n_, point.n).with(k_, point.k).with(x_, point.x);
    return {values.unknowns, values.values};
  }

  const Names& program_;
  std::shared_ptr<Context> context_;
  Real n_ = context_->new_input(Sort::whole);
  Real k_ = context_->new_input(Sort::whole);
  Real x_ = context_->new_input(Sort::element);
  Real result_;
  Formula is_defined_ = true;
};

auto programs() {
  const rc::Gen<Names> of_any_length = rc::gen::mapcat(gen::natural(1, 4), [](std::size_t length) {
    return rc::gen::container<Names>(length, rc::gen::elementOf(names_of(operations)));
  });
  return for_all("numbers", Names{"exact", "real", "F_2", "F_1 and above"})
      .with("program", of_any_length)
      .with("is bounded", std::vector{false, true});
}

// A program such as 1/(x − x) has no value whatever its inputs are, and so has no formula.
std::optional<Traced> traced(Name arithmetic, const Names& program, bool is_bounded,
                             bool rewrites) {
  try {
    return std::optional<Traced>(std::in_place, arithmetic, program, is_bounded, rewrites);
  } catch (const std::domain_error&) {
    RC_DISCARD("it never has a value");
  }
}

const Claim rewrites{
    soundness(
        "rule.rewrites",
        "A rewritten formula has a value exactly where the concrete run has one, and the same.",
        {.cases = 300}),
    programs(), [](Name arithmetic, const Names& program, bool is_bounded) {
      detail::RunContext apart;
      const std::optional<Traced> formula = traced(arithmetic, program, is_bounded, true);
      for (const Point& point : formula->points()) formula->check_formula(point);
    }};

// Few random programs have a quotient and then an operation that minds the sign of its divisor.
const Claim quotients{
    soundness("rule.rewrites_of_quotients", "A division moves last only past what its sign allows.",
              {.domain = "each operation on a quotient, by a divisor of either sign or of both"}),
    for_all("quotient", Names{"x/n", "x/-n", "x/(n - 2)"}).with("operation", names_of(operations)),
    [](Name quotient, Name operation) {
      detail::RunContext apart;
      const Names program{quotient, operation};
      const std::optional<Traced> formula = traced("exact", program, false, true);
      for (const Point& point : formula->points()) formula->check_formula(point);
    }};

const Claim cases{
    soundness("rule.cases", "A formula's decision diagram equals it in each of its cases.",
              {.cases = 200}),
    programs(), [](Name arithmetic, const Names& program, bool rewrites_too) {
      detail::RunContext apart;
      traced(arithmetic, program, true, rewrites_too)->check_cases();
    }};

const Claim encodings{
    soundness("rule.encodings", "Under every abstraction, a concrete run is a solution for Z3.",
              {.cases = 200}),
    programs().with("point", gen::natural(0, 999)),
    [](Name arithmetic, const Names& program, bool is_bounded, std::size_t choice) {
      detail::RunContext apart;
      const std::optional<Traced> formula = traced(arithmetic, program, is_bounded, false);
      std::vector<Point> points = formula->points();
      std::erase_if(points, [&](const Point& point) { return !formula->concrete_result(point); });
      RC_PRE(!points.empty());
      for (unsigned way = 0; way < 16; ++way) {
        const auto has = [&](unsigned bit) { return (way & bit) != 0; };
        formula->check_encoding(points[(choice + 37 * std::size_t{way}) % points.size()],
                                {has(1), has(2), has(4)}, has(8));
      }
    }};

// Facts about words, sums and searches.

const std::map<std::string, std::function<Real(const AnyWord&, At j, At i)>> terms{
    {"w[j]", [](auto& w, At j, At) { return w[j]; }},
    {"w[j] = 1", [](auto& w, At j, At) { return Real(w[j] == 1); }},
    {"w[j] = w[i]", [](auto& w, At j, At i) { return Real(w[j] == w[i]); }},
    {"j + 1 = i", [](auto&, At j, At i) { return Real(j + 1 == i); }},
    {"j > 0", [](auto&, At j, At) { return Real(j > 0); }},
    {"2 or 0", [](auto& w, At j, At) { return choose(w[j] == 1, 2, 0); }},
    {"1 or -1", [](auto& w, At j, At) { return choose(w[j] == 1, 1, -1); }},
    {"i", [](auto&, At, At i) { return i; }},
    {"earlier positions like j",
     [](auto& w, At j, At) { return sum_up_to(j - 1, [&](At k) { return Real(w[k] == w[j]); }); }}};

// Sums, searches and other scans, at limits that are equal, adjacent, 0 or negative for some i and
// k.
RealVector uses_of(Name term, const AnyWord& word, At i, At k) {
  const auto at = [&](At j) { return terms.at(term)(word, j, i); };
  const auto is_one = [&](At j) { return at(j) == 1; };
  const auto adds = [&](At state, At j) { return state + at(j); };
  const auto doubles = [&](At state, At j) { return 2 * state - at(j); };
  const auto finds = [&](At state, At j) { return choose(is_one(j), j, state); };
  const auto finds_from_its_state = [&](At state, At j) {
    return choose(is_one(state + 1), j, state);
  };
  return {sum_up_to(i, at),
          sum_up_to(k, at),
          last_up_to(i, is_one),
          last_up_to(k, is_one),
          first_up_to(i, is_one),
          first_up_to(k, is_one),
          scan(i, k, adds),
          scan(i, 1, doubles),
          scan(k, 1, doubles),
          scan(k, i, doubles),
          scan(i, 5, finds),
          scan(i, 0, finds_from_its_state),
          word[k]};
}

const Claim function_facts{
    soundness("rule.functions", "A scan is what its loop gives, and every fact about it is true.",
              {.domain = "each term, on words of symbols and of pointers of up to 3 positions"}),
    for_all("term", names_of(terms)).with("has pointers", std::vector{false, true}),
    [](Name term, bool has_pointers) {
      const auto context = context_in("exact");
      const Real n = context->new_input(Sort::whole);
      const Real i = context->new_input(Sort::whole);
      const Real k = context->new_input(Sort::whole);
      const detail::WordKind kind{
          has_pointers ? detail::WordKind::positions : detail::WordKind::symbols, 2};
      const Real name = context->new_word(kind);
      context->stop_rewriting();
      RealVector uses;
      {
        detail::ProofRun tracing(*context, {.has_a_length = true});
        uses = uses_of(term, detail::word_of(n, name), i, k);
      }
      const std::vector<Formula> facts =
          detail::facts_about_functions({are_within(uses, 0, 9)}, context->variables());
      RC_ASSERT(!facts.empty());

      const std::vector<Word> words =
          has_pointers ? std::vector<Word>{{1}, {1, 2}, {1, 1, 3}, {1, 2, 2}} : all_words(2, 3);
      for (const Word& word : words) {
        for (int pair = 0; pair < 36; ++pair) {
          const RealVector limits{pair / 6 - 1, pair % 6 - 1};
          const Where where{"on " + to_string(word) + " up to " + to_string(limits)};
          Substitution here({n, name, i, k},
                            {word.size(), function_of(word, kind), limits[0], limits[1]});
          const RealVector by_loops = uses_of(term, word, limits[0], limits[1]);
          for (std::size_t u = 0; u < uses.size(); ++u)
            expect_equal(where, here(uses[u]), by_loops[u]);
          for (const Formula& fact : facts) expect_true(where, here.meets(fact));
        }
      }
    }};

// The laws of the real functions.

const std::map<std::string, std::function<RealVector(At x, At y)>> uses_of_functions{
    {"log xy", [](At x, At y) { return RealVector{log(x * y)}; }},
    {"log x/y", [](At x, At y) { return RealVector{log(x / y)}; }},
    {"log √x", [](At x, At) { return RealVector{log(sqrt(x))}; }},
    {"log exp x", [](At x, At) { return RealVector{log(exp(x))}; }},
    {"log -2x", [](At x, At) { return RealVector{log(-2 * x)}; }},
    {"exp(x ± y)",
     [](At x, At y) {
       return RealVector{exp(x + y), exp(x - y)};
     }},
    {"exp(3x), exp(-2x), exp(x/2)",
     [](At x, At) {
       return RealVector{exp(3 * x), exp(x * -2), exp(Real(1, 2) * x)};
     }},
    {"two logs",
     [](At x, At y) {
       return RealVector{log(x), log(y)};
     }},
    {"two erfs",
     [](At x, At y) {
       return RealVector{erf(x), erf(y)};
     }},
    {"two sines", [](At x, At y) {
       return RealVector{sin(x), sin(y), cos(y)};
     }}};

const Claim laws{
    soundness("rule.laws",
              "Each law of exp, log, sin, cos and erf is true wherever its use has a value.",
              {.domain = "each law, at 25 points"}),
    for_all("use", names_of(uses_of_functions)), [](Name use) {
      detail::RunContext apart;
      const auto context = context_in("real");
      const Real x = context->new_input(Sort::element);
      const Real y = context->new_input(Sort::element);
      context->stop_rewriting();
      const RealVector uses = uses_of_functions.at(use)(x, y);
      const std::vector<Formula> all = detail::laws_of_real_functions(uses);
      const RealVector coordinates{-3, {-1, 2}, 0, 1, 4};
      for (const Word& point : all_words(coordinates.size(), 2)) {
        const RealVector values{coordinates[point[0]], coordinates[point[1]]};
        Substitution here({x, y}, values);
        if (!std::ranges::all_of(uses,
                                 [&](At each) { return here.concrete_value(each).has_value(); }))
          continue;
        for (const Formula& law : all) expect_true({"at " + to_string(values)}, here.meets(law));
      }
    }};

}  // namespace
}  // namespace lemmacheck::test
