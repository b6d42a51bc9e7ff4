// Lemmas 1, 2, 5 and 8 on the hash, and 9 and 10 on the tie-breaker, for all reals, by Z3.

#include "properties/merrill/construction.hpp"

namespace lemmacheck::merrill {
namespace {

using Pair = SymbolicVector;
const auto all_pairs = proved_in(Solver(NumberSystem::real())).with_unknowns("v", 2);

Spec lemma(int number, const char* id, const char* statement, const char* domain) {
  return Topic{"merrill", {"Lemma " + std::to_string(number)}}.printed(id, statement,
                                                                       {.domain = domain});
}

SymbolicVector hash(const Solver& solver, const Symbolic& x, const Symbolic& y = 1) {
  const Matrix projection = Matrix::of({{1, 0}, {0, 1}, {-1, 0}, {0, -1}});
  return normalise({.kind = Norm::euclidean, .projections = {projection}}, {x, y}, solver);
}

const Claim scale{lemma(1, "hash.scale", "φ(x/i, 1/i) = φ_x.", "all real x, and all i > 0"),
                  all_pairs, [](const Solver& solver, const Pair& v) {
                    solver.assume(v[1] > 0);
                    expect_equal(solver, {"Lemma 1"}, hash(solver, v[0] * v[1], v[1]), phi(v[0]));
                  }};

const Claim equality{
    lemma(2, "hash.equality", "φ_q·φ_k is 1 if q = k, and otherwise less.", "all real q and k"),
    all_pairs, [](const Solver& solver, const Pair& v) {
      const Symbolic score = inner_product(hash(solver, v[0]), hash(solver, v[1]), solver);
      expect_true(solver, {"Lemma 2"}, (v[0] == v[1] && score == 1) || (v[0] != v[1] && score < 1));
    }};

const Claim monotone{lemma(5, "hash.monotone", "φ_x's first coordinate rises with x.",
                           "all reals. The step to means is left to prose"),
                     all_pairs, [](const Solver& solver, const Pair& v) {
                       expect_true(solver, {"Lemma 5"},
                                   v[0] >= v[1] || hash(solver, v[0])[0] < hash(solver, v[1])[0]);
                     }};

const Claim neighbours{
    lemma(8, "hash.neighbours", "φ_i·φ_(i−1) ≤ 1 − 1/(2i⁴).", "all real i ≥ 2"), all_pairs,
    [](const Solver& solver, const Pair& v) {
      solver.assume(v[0] >= 2);
      const Symbolic score = inner_product(hash(solver, v[0]), hash(solver, v[0] - 1), solver);
      expect_true(solver, {"Lemma 8"}, 2 * v[0] * v[0] * v[0] * v[0] * (1 - score) >= 1);
    }};

const Claim closed_form{
    lemma(9, "tie.closed_form", "f(i, k) = k!/(i·(i − 1)·…·(i − k)).", "all real i > k, for k ≤ 3"),
    all_pairs.with("k", std::vector{0, 1, 2, 3}), [](const Solver& solver, const Pair& v, int k) {
      solver.assume(v[0] > k);
      Symbolic product = v[0];
      for (int j = 1; j <= k; ++j) product = product * (v[0] - j) / j;
      expect_equal(solver, {"Lemma 9"}, {difference(v[0], k) * product}, {1});
    }};

const Claim small_enough{
    lemma(10, "tie.small_enough", "f(i) < 1/(2i⁴).", "i from 1 to 4, and all real i ≥ 5"),
    all_pairs, [](const Solver& solver, const Pair& v) {
      for (int i = 1; i <= 4; ++i) RC_ASSERT(2 * i * i * i * i * tie_breaker(i) < 1);
      solver.assume(v[0] >= 5);
      expect_true(solver, {"Lemma 10"}, 2 * v[0] * v[0] * v[0] * v[0] * difference(v[0], 3) < 100);
    }};

}  // namespace
}  // namespace lemmacheck::merrill
