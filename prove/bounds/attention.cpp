#include "prove/bounds/attention.hpp"

#include <array>

namespace lemmacheck::detail::bounds {
namespace {

// Below this ratio of the largest D to the least, the affine form of a mean is nearly exact.
constexpr double wide_ratio = 1.5;
// A form whose own error is more than this share of its range gives way to the exact ratio.
constexpr double most_noise = 0.2;
constexpr int most_iterations = 8;
constexpr double negligible_share = 0x1p-60;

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

TableRanges ranges_of_sum(const Box& box, const std::vector<Value>& terms) {
  TableRanges sum{std::vector<Range>(box.domain().table_slots())};
  for (const Value& x : terms) {
    if (x.kind != Value::table) {
      sum.rest = sum.rest + x.range;
      continue;
    }
    Range* const own = &sum.slots[box.domain().first_slot(x.variable)];
    for (const Index value : box.allowed(x.variable)) own[value] = own[value] + x.entries[value];
  }
  return sum;
}

// Dinkelbach's iteration for the highest sign·M/D, where D > 0. If sign·M − t·D is at most g at
// every input, the ratio is at most t + g/min D. The next t is the ratio where that is highest.
double highest_ratio(const Box& box, const TableRanges& m, const TableRanges& d, double least_total,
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
    if (round > 0 && excess.high <= 0x1p-20 * t.magnitude()) break;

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

Softmax with_a_constant_shift(const Box& box, std::span<const Operand> scores) {
  double shift = -infinity;
  for (const Operand& score : scores) shift = std::max(shift, score.range.high);
  if (std::isinf(shift)) shift = 0;

  Softmax result;
  result.exponentials.reserve(scores.size());
  for (const Operand& score : scores) {
    if (const Range gap = score.range - Range{shift};
        score.value->kind == Value::affine && gap.high < negligible_gap) {
      result.exponentials.push_back({.range = image(Function::exp, gap)});
      continue;
    }
    const Value exponent = shifted(box, score, shift);
    result.exponentials.push_back(applied(box, Function::exp, as_operand(exponent)));
  }
  result.total = total_of(box, result.exponentials);
  result.inverse = applied(box, Function::reciprocal, as_operand(result.total));
  if (result.total.kind == Value::affine &&
      result.total.range.high > wide_ratio * result.total.range.low)
    result.wide_total = ranges_of_sum(box, result.exponentials);
  return result;
}

// Subtracting a score from all takes out the noise that they share, but spoils their tables. That
// does not matter if the others have less weight than the leader's own variation would cost.
bool is_worth_subtracting(const Operand& leader, std::span<const Operand> scores) {
  if (leader.value->kind != Value::table) return leader.value->kind == Value::affine;
  double others = 0;
  for (const Operand& score : scores)
    others += &score == &leader ? 0 : std::exp(score.range.high - leader.range.low);
  return 8 * others < std::min(leader.range.width(), 1.0);
}

}  // namespace

Softmax softmax(const Box& box, std::span<const Operand> scores) {
  const Operand& leader =
      *std::ranges::max_element(scores, {}, [](auto& x) { return x.range.low; });
  if (!is_worth_subtracting(leader, scores)) return with_a_constant_shift(box, scores);

  std::vector<Value> gaps;
  gaps.reserve(scores.size());
  for (const Operand& score : scores) {
    const std::array<Term, 2> terms{{{{1}, score}, {{-1}, leader}}};
    Value& gap = gaps.emplace_back(&score == &leader ? Value{.range = {0}} : sum(box, {0}, terms));
    if (gap.range.high > negligible_gap) gap.range = range_in(box, gap);
  }
  std::vector<Operand> operands;
  std::ranges::transform(gaps, std::back_inserter(operands), as_operand);
  return with_a_constant_shift(box, operands);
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
  const auto range_of_term = [&](std::size_t j) {
    return exponentials[j].range * (values[j].range - Range{centre});
  };
  double largest_term = 0;
  for (std::size_t j = 0; j < values.size(); ++j)
    largest_term = std::max(largest_term, range_of_term(j).width());
  for (std::size_t j = 0; j < values.size(); ++j) {
    const bool is_costly = values[j].value->kind == Value::affine;
    if (is_costly && range_of_term(j).width() < negligible_share * largest_term) {
      terms.push_back({.range = range_of_term(j)});
      continue;
    }
    const Value centred = shifted(box, values[j], centre);
    terms.push_back(product(box, as_operand(exponentials[j]), as_operand(centred)));
  }
  Value numerator = total_of(box, terms);
  const Value quotient = product(box, as_operand(numerator), as_operand(weights.inverse));
  Value mean = shifted(box, as_operand(quotient), -centre);
  mean.range = intersection(mean.range, of_the_values);

  if (!weights.wide_total) return {std::move(mean), std::move(numerator)};

  TableRanges m = ranges_of_sum(box, terms);
  mean.range = intersection(mean.range, Range{centre} + range_of_ratio(box, m, weights));
  const auto is_a_form = [](const Value& x) { return x.kind == Value::affine; };
  if (mean.radius < most_noise * mean.range.width() || std::ranges::any_of(terms, is_a_form))
    return {std::move(mean), std::move(numerator)};

  // (mean − centre)/radius = (M + (c − centre)·D)/(radius·D).
  mean = as_affine(mean.range);
  if (mean.kind != Value::affine) return {std::move(mean), std::move(numerator)};
  m.add(Range{centre} - Range{mean.centre}, *weights.wide_total);
  TableRanges scaled;
  scaled.add(reciprocal({mean.radius}), m);
  return {std::move(mean), std::move(numerator), std::move(scaled)};
}

Range range_of_ratio(const Box& box, const TableRanges& m, const Softmax& weights) {
  const TableRanges& d = weights.wide_total.value();
  const double least_total = weights.total.range.low;
  return {-highest_ratio(box, m, d, least_total, -1), highest_ratio(box, m, d, least_total, 1)};
}

void TableRanges::add(Range factor, const TableRanges& x) {
  slots.resize(x.slots.size());
  for (std::size_t k = 0; k < slots.size(); ++k) slots[k] = slots[k] + factor * x.slots[k];
  rest = rest + factor * x.rest;
}

}  // namespace lemmacheck::detail::bounds
