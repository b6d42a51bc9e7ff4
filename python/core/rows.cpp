#include "python/core/rows.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "lib/detail/run_context.hpp"
#include "lib/model/detail/engines.hpp"
#include "lib/transformer/reference_pass.hpp"
#include "python/core/ties.hpp"

namespace lemmacheck::python {
namespace {

using Row = std::span<const Extended>;

Row row_of(const Flat& x, std::size_t index, std::size_t size) {
  detail::allow_interruption();
  if ((index + 1) * size > x.size()) throw std::out_of_range("the tensor has no such row");
  return Row(x).subspan(index * size, size);
}

RealVector finite_parts_of(Row row) {
  RealVector parts;
  parts.reserve(row.size());
  for (const Extended& x : row) parts.push_back(finite_part(x));
  return parts;
}

void append(Flat& all, const RealVector& row) {
  for (const Real& x : row) all.push_back({x});
}

bool has_known_mask(Row row) {
  return std::ranges::all_of(row,
                             [](const Extended& x) { return detail::is_concrete(x.infinity); });
}

RealVector softmax_of(detail::TensorOperations& a, const RealVector& scores) {
  std::optional<RealVector> weights = a.weights(Rule::softmax, scores);
  if (!weights) throw std::domain_error("a softmax is 0/0: every exponential rounds to 0");
  return *std::move(weights);
}

// The library subtracts the first score from all. If a large mask hides that one, the highest takes
// its place, so that it is the hidden weights that vanish.
std::size_t index_of_shift(const NumberSystem& numbers, const RealVector& scores) {
  constexpr double masking_gap = 1000;
  const auto is_concrete = [](const Real& x) { return detail::is_concrete(x); };
  if (!numbers.is_real() || scores.empty() || !std::ranges::all_of(scores, is_concrete)) return 0;
  const auto highest = std::ranges::max_element(scores, {}, &Real::to_double);
  if (highest->to_double() - scores.front().to_double() < masking_gap) return 0;
  return static_cast<std::size_t>(highest - scores.begin());
}

RealVector softmax_of_visible(detail::TensorOperations& a, Row row) {
  RealVector visible;
  for (const Extended& x : row) {
    if (x.infinity == 0) visible.push_back(x.finite);
  }
  const std::size_t shift = index_of_shift(a.numbers(), visible);
  if (shift > 0) std::swap(visible.front(), visible[shift]);
  RealVector shares = softmax_of(a, visible);
  if (shift > 0) std::swap(shares.front(), shares[shift]);
  RealVector weights;
  for (auto share = shares.begin(); const Extended& x : row)
    weights.push_back(x.infinity == 0 ? *share++ : 0);
  return weights;
}

// In F_s a score of −B has no weight. Elsewhere any visible score may be subtracted from all.
RealVector softmax_under_unknown_mask(detail::TensorOperations& a, Row row,
                                      const Formula& sees_any) {
  const NumberSystem& numbers = a.numbers();
  RealVector terms;
  if (numbers.is_fixed()) {
    for (const Extended& x : row)
      terms.push_back(choose(x.infinity == 0 || !sees_any, x.finite, -numbers.largest()));
    return choose(sees_any, softmax_of(a, terms), RealVector(row.size()));
  }
  Real shift;
  for (const Extended& x : row) shift = choose(x.infinity == 0, x.finite, shift);
  for (const Extended& x : row)
    terms.push_back(choose(x.infinity == 0,
                           numbers.nearest(exp(choose(x.infinity == 0, x.finite - shift, 0))), 0));
  const Real total = choose(sees_any, detail::Rounding{numbers}.sum(terms), 1);
  for (Real& term : terms) term = term / total;
  return terms;
}

// Drops each index that loses a tie behind a mask, which the library's search would not decide.
std::vector<std::size_t> contenders(Row row, const std::vector<std::size_t>& indices) {
  std::vector<std::size_t> kept;
  const auto is_fraction = [&](std::size_t j) {
    return detail::as_fraction(row[j].finite) != nullptr;
  };
  if (std::ranges::all_of(indices, is_fraction)) return indices;
  const auto roughly = [&](std::size_t j) { return row[j].finite.to_double(); };
  const double least = std::nextafter(roughly(std::ranges::max(indices, {}, roughly)), -HUGE_VAL);
  for (const std::size_t j : indices) {
    if (roughly(j) < least) continue;
    const auto order_to = [&](std::size_t k) {
      return order_behind_a_mask(row[j].finite, row[k].finite);
    };
    if (std::ranges::any_of(kept, [&](std::size_t k) { return order_to(k).value_or(1) <= 0; }))
      continue;
    std::erase_if(kept, [&](std::size_t k) { return order_to(k).has_value(); });
    kept.push_back(j);
  }
  return kept;
}

std::pair<Extended, Real> largest_of(Row row) {
  // The library's search does not compare two numbers that both lose, whose tie may be undecided.
  if (std::ranges::all_of(row, &Extended::is_known)) {
    const Real& kind = std::ranges::max_element(row, {}, &Extended::infinity)->infinity;
    std::vector<std::size_t> indices;
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j].infinity == kind) indices.push_back(j);
    }
    indices = contenders(row, indices);
    RealVector candidates;
    for (const std::size_t j : indices) candidates.push_back(row[j].finite);
    const std::size_t best = indices[detail::as_count(detail::argmax(candidates))];
    return {row[best], best};
  }
  std::pair<Extended, Real> best{row.front(), 0};
  for (std::size_t j = 1; j < row.size(); ++j) {
    const Formula stays = is_at_most(row[j], best.first);
    best = {chosen(stays, best.first, row[j]), choose(stays, best.second, j)};
  }
  return best;
}

}  // namespace

RealVector finite_parts(const Flat& x) { return finite_parts_of(x); }

Flat rounded_each(const NumberSystem& numbers, const Flat& x) {
  Flat result = x;
  for (Extended& each : result) {
    if (detail::is_literally(each.finite, 0)) continue;
    detail::allow_interruption();
    each.finite = numbers.nearest(each.finite);
  }
  return result;
}

Flat affine_rows(const NumberSystem& numbers, const Flat& x, const Flat& w, const Flat& bias,
                 const ProductShape& shape) {
  const RealVector b = finite_parts(bias);
  Flat result;
  result.reserve(shape.batches * shape.rows * shape.outputs);
  for (std::size_t batch = 0; batch < shape.batches; ++batch) {
    Matrix matrix(shape.outputs, shape.size);
    for (std::size_t i = 0; i < shape.outputs; ++i) {
      const Row row = row_of(w, batch * shape.outputs + i, shape.size);
      for (std::size_t j = 0; j < shape.size; ++j) matrix.add(i, j, finite_part(row[j]));
    }
    const auto a = detail::operations_in(numbers);
    for (std::size_t i = 0; i < shape.rows; ++i) {
      const RealVector input = finite_parts_of(row_of(x, batch * shape.rows + i, shape.size));
      append(result, detail::affine(*a, shape.outputs, matrix, input, b));
    }
  }
  return result;
}

Flat softmax_rows(const NumberSystem& numbers, const Flat& x, std::size_t size, bool may_hide_all) {
  const auto a = detail::operations_in(numbers);
  Flat result;
  for (std::size_t i = 0; result.size() < x.size(); ++i) {
    const Row row = row_of(x, i, size);
    Formula sees_any = false;
    for (const Extended& score : row) {
      detail::require({score.infinity <= 0, "a softmax has a score of +∞"});
      sees_any = sees_any || score.infinity == 0;
    }
    if (!may_hide_all) detail::require({sees_any, "a softmax is 0/0: every score is −∞"});
    append(result, has_known_mask(row) ? softmax_of_visible(*a, row)
                                       : softmax_under_unknown_mask(*a, row, sees_any));
  }
  return result;
}

Flat attention_rows(const NumberSystem& numbers, const AttentionInputs& inputs,
                    const ProductShape& shape) {
  const std::size_t keys = inputs.keys.size() / (shape.batches * shape.size);
  const Head head{.output = Matrix(shape.outputs, shape.outputs),
                  .temperature = inputs.temperature};
  Flat result;
  for (std::size_t batch = 0; batch < shape.batches; ++batch) {
    std::vector<Trace> traces(keys, Trace{.layers = {{.heads = {HeadTrace()}}}});
    const auto at = [&](std::size_t j) -> HeadTrace& { return traces[j].layers[0].heads[0]; };
    for (std::size_t j = 0; j < keys; ++j) {
      at(j).key = finite_parts_of(row_of(inputs.keys, batch * keys + j, shape.size));
      at(j).value = finite_parts_of(row_of(inputs.values, batch * keys + j, shape.outputs));
    }
    const auto a = detail::operations_in(numbers);
    for (std::size_t i = batch * shape.rows; i < (batch + 1) * shape.rows; ++i) {
      // The range stands for the mask, so each query can take the first position's place.
      at(0).query = finite_parts_of(row_of(inputs.queries, i, shape.size));
      const Block seen{inputs.seen[2 * i], inputs.seen[2 * i + 1] - inputs.seen[2 * i]};
      const std::optional<RealVector> sums =
          a->attended({head, {0, 0}, Rule::softmax, Mask::none, traces, 0, seen});
      if (!sums) throw std::domain_error("a softmax is 0/0");
      append(result, *sums);
    }
  }
  return result;
}

Flat normalised_rows(const NumberSystem& numbers, const Flat& x, std::size_t size,
                     const Norm& norm) {
  const auto a = detail::operations_in(numbers);
  Flat result;
  for (std::size_t i = 0; result.size() < x.size(); ++i)
    append(result, a->normalised(norm, {finite_parts_of(row_of(x, i, size))}));
  return result;
}

Flat gelu_of_each(const NumberSystem& numbers, const Flat& x) {
  const auto a = detail::operations_in(numbers);
  Flat result;
  for (std::size_t i = 0; i < x.size(); ++i)
    append(result, a->activated(Activation::gelu, finite_parts_of(row_of(x, i, 1))));
  return result;
}

std::pair<Flat, Flat> largest_of_rows(const Flat& x, std::size_t size) {
  if (size == 0) throw std::domain_error("no number is the largest of none");
  std::pair<Flat, Flat> result;
  for (std::size_t i = 0; i * size < x.size(); ++i) {
    const auto [value, index] = largest_of(row_of(x, i, size));
    result.first.push_back(value);
    result.second.push_back({index});
  }
  return result;
}

}  // namespace lemmacheck::python
