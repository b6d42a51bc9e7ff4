#include "prove/bounds/attention.hpp"

#include <optional>

namespace lemmacheck::detail::bounds {
namespace {

// Below this ratio of the largest D to the least, the affine form of a mean is nearly exact.
constexpr double wide_ratio = 1.5;
constexpr int most_iterations = 8;

// The sum, with the narrowest range that it has in the box.
Value total_of(const Box& box, const std::vector<Value>& values) {
  std::vector<Term> terms;
  terms.reserve(values.size());
  for (const Value& x : values) terms.push_back({{1}, as_operand(x)});
  Value total = sum(box, {0}, terms);
  total.range = range_in(box, total);
  return total;
}

Value shifted(const Box& box, const Operand& x, double shift) {
  const Term term{{1}, x};
  Value result = sum(box, {-shift}, {&term, 1});
  result.range = intersection(result.range, x.range - Range{shift});
  return result;
}

// A sum of tables whose entries keep their own errors. An affine form has only the largest, which
// hides the small entries of an exponential.
struct Entries {
  std::vector<Range> slots;
  Range rest{};

  Entries(const Box& box, const std::vector<Value>& terms) : slots(box.domain().table_slots()) {
    for (const Value& x : terms) {
      if (x.kind != Value::table) {
        rest = rest + x.range;
        continue;
      }
      Range* const own = &slots[box.domain().first_slot(x.variable)];
      for (const Index value : box.allowed(x.variable)) own[value] = own[value] + x.entries[value];
    }
  }
};

// Dinkelbach's iteration for the highest sign·M/D, where D > 0. If sign·M − t·D is at most g at
// every input, the ratio is at most t + g/min D. The next t is the ratio where that is highest.
double highest_ratio(const Box& box, const Entries& m, const Entries& d, double least_total,
                     double sign) {
  const Domain& domain = box.domain();
  std::vector<Range> gaps(m.slots.size());
  std::vector<double> highs(gaps.size());
  double best = infinity;
  Range t{0};
  for (int round = 0; round < most_iterations; ++round) {
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      gaps[k] = Range{sign} * m.slots[k] - t * d.slots[k];
      highs[k] = gaps[k].high;
    }
    const double gap = (box.range_of(gaps) + Range{sign} * m.rest - t * d.rest).high;
    const Range excess = Range{std::max(gap, 0.0)} * reciprocal({least_total});
    best = std::min(best, (t + excess).high);
    if (excess.high <= 0x1p-20 * t.magnitude()) break;

    const Point point = box.highest_point(highs);
    Range numerator = m.rest;
    Range denominator = d.rest;
    for (const Index v : domain.variables_with_tables()) {
      numerator = numerator + m.slots[domain.first_slot(v) + point[v]];
      denominator = denominator + d.slots[domain.first_slot(v) + point[v]];
    }
    const double ratio = (Range{sign} * numerator * reciprocal(denominator)).high;
    if (!std::isfinite(ratio)) break;
    t = {ratio + std::abs(ratio) * 0x1p-24};
  }
  return best;
}

}  // namespace

Softmax softmax(const Box& box, std::span<const Operand> scores) {
  double shift = -infinity;
  for (const Operand& score : scores) shift = std::max(shift, score.range.high);
  if (std::isinf(shift)) shift = 0;

  Softmax result;
  result.exponentials.reserve(scores.size());
  for (const Operand& score : scores) {
    const Value exponent = shifted(box, score, shift);
    result.exponentials.push_back(applied(box, Function::exp, as_operand(exponent)));
  }
  result.total = total_of(box, result.exponentials);
  result.inverse = applied(box, Function::reciprocal, as_operand(result.total));
  return result;
}

Mean weighted_mean(const Box& box, const Softmax& weights, std::span<const Operand> values) {
  const std::vector<Value>& exponentials = weights.exponentials;
  Range of_the_values = no_reals;
  double centre = 0;
  double total = 0;
  for (std::size_t j = 0; j < values.size(); ++j) {
    of_the_values = hull(of_the_values, values[j].range);
    centre += exponentials[j].range.middle() * values[j].range.middle();
    total += exponentials[j].range.middle();
  }
  centre /= total;
  const Range totals = weights.total.range;
  const bool is_moderate = std::abs(centre) < 1 / tiny && of_the_values.magnitude() < 1 / tiny &&
                           totals.low > tiny && totals.high < 1 / tiny;
  if (!is_moderate) return {.value = {.range = of_the_values}};

  std::vector<Value> terms;
  terms.reserve(values.size());
  for (std::size_t j = 0; j < values.size(); ++j) {
    const Value centred = shifted(box, values[j], centre);
    terms.push_back(product(box, as_operand(exponentials[j]), as_operand(centred)));
  }
  Value numerator = total_of(box, terms);
  const Value quotient = product(box, as_operand(numerator), as_operand(weights.inverse));
  Value mean = shifted(box, as_operand(quotient), -centre);
  mean.range = intersection(mean.range, of_the_values);

  if (numerator.kind == Value::affine && totals.high > wide_ratio * totals.low) {
    const Entries m(box, terms);
    const Entries d(box, exponentials);
    const Range ratios{-highest_ratio(box, m, d, totals.low, -1),
                       highest_ratio(box, m, d, totals.low, 1)};
    mean.range = intersection(mean.range, Range{centre} + ratios);
  }
  return {std::move(mean), std::move(numerator)};
}

}  // namespace lemmacheck::detail::bounds
