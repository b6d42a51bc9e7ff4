#pragma once

#include "prove/bounds/value.hpp"

namespace lemmacheck::detail::bounds {

/// A sum of tables whose entries keep their own errors. An affine form has only the largest, which
/// hides the small entries of an exponential.
struct TableRanges {
  std::vector<Range> slots{};
  Range rest{};

  /// Adds factor·x.
  void add(Range factor, const TableRanges& x);
};

/// A score that is further behind the highest than this has almost no weight. Its range is then
/// good enough, however wide it is.
constexpr double negligible_gap = -50;

/// The weights e_j/D, where e_j = exp(score_j − shift) and D = Σ e_j. The shift is chosen for the
/// box, so that no e_j is above 1.
struct Softmax {
  std::vector<Value> exponentials;
  Value total;
  Value inverse;  ///< 1/D
  /// D again, if it varies so widely that no affine form is near 1/D.
  std::optional<TableRanges> wide_total;
};
Softmax softmax(const Box& box, std::span<const Operand> scores);

/// Σ_j e_j·v_j/D, written as c + M/D for a number c near it. Then M = Σ_j e_j·(v_j − c) is small,
/// and so is the error of taking its product with 1/D as linear.
struct Mean {
  Value value;
  Value numerator{};  ///< M
  /// If it is set, the value is its centre plus its radius times exactly this over D.
  std::optional<TableRanges> noise_times_total{};
};
Mean weighted_mean(const Box& box, const Softmax& weights, std::span<const Operand> values);

/// The range of M/D for a softmax with a wide total. It is nearly exact.
Range range_of_ratio(const Box& box, const TableRanges& m, const Softmax& weights);

}  // namespace lemmacheck::detail::bounds
