// Where nothing is rounded, the order of a sum does not matter. So the rationals and the reals have
// short cuts, which give the same numbers as the definition.

#include <algorithm>
#include <map>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"
#include "lib/number/flint/bulk.hpp"
#include "lib/transformer/reference_pass.hpp"

namespace lemmacheck::detail {
namespace {

// Smaller jobs are done step by step, where fractions and roots simplify as they go.
constexpr std::size_t least_terms_in_bulk = 8;
constexpr std::size_t least_products_in_bulk = 128;
constexpr std::size_t least_positions_for_a_running_sum = 32;
constexpr std::size_t most_running_sums = 1024;

// Whether x has enough irrational coordinates that a sum of products with it is best one step.
bool is_worth_a_list(const RealVector& x) {
  const auto is_irrational = [](const Real& value) {
    return as_fraction(value) == nullptr && !is_surd(value);
  };
  if (x.size() < 2 * least_terms_in_bulk || !is_concrete(x)) return false;
  const auto terms = static_cast<std::size_t>(std::ranges::count_if(x, is_irrational));
  return terms >= least_terms_in_bulk && 8 * terms >= x.size();
}

// The weighted sum of the first positions, for one query. A longer view only adds to it.
struct RunningSum {
  std::size_t positions = 0;
  Rational reference;  // the best score, or for a softmax the first
  Real total;
  RealVector sums;

  void add(const Rounding& a, Rule rule, const Rational& score, const RealVector& value) {
    const bool is_better =
        score > reference || (score == reference && rule == Rule::rightmost_hard);
    if (positions++ == 0 || (rule != Rule::softmax && is_better)) {
      reference = score;
      total = 1;
      sums = value;
    } else if (rule == Rule::softmax || (rule == Rule::average_hard && score == reference)) {
      const Real weight = a.round(exp(Real(score - reference)));
      total += weight;
      sums = sums + weight * value;
    }
  }
};

class Unrounded final : public Stepwise {
 public:
  using Stepwise::Stepwise;

  RealVector affine(std::size_t size, std::span<const Product> products,
                    const RealVector& bias) override {
    if (numbers().is_exact()) return Stepwise::affine(size, products, bias);
    const Rounding a{numbers()};
    RealVector sums(size);
    for (const auto& [w, x] : products) {
      if (!is_worth_a_list(x) || rows_of(w, x.size()).empty()) {
        a.add_products(sums, w, x);
        continue;
      }
      const List& input = list_of(x);
      for (const auto& [i, row] : rows_of(w, x.size())) sums.at(i) += dot_in_one_step(row, input);
    }
    return add(std::move(sums), bias);
  }

  std::optional<RealVector> attended(const View& view) override {
    if (std::optional<RealVector> sums = by_a_running_sum(view)) return sums;
    if (std::optional<RealVector> sums = in_bulk(view)) return sums;
    return Stepwise::attended(view);
  }

  void forget_positions() override { heads_.clear(); }

 private:
  using Rows = std::vector<std::pair<std::size_t, List>>;
  struct HeadState {
    std::map<RealVector, RunningSum, ByFormula> running_sums;
    std::vector<KeyAndValue> positions;
  };

  // Q, K and V of all the heads read one vector in turn, so the latest list is kept.
  const List& list_of(const RealVector& x) {
    if (!latest_ || !std::ranges::equal(RealNode::of(latest_->node)->items, x, is_same_formula))
      latest_.emplace(x);
    return *latest_;
  }

  // The rows that are not zero. There are none if the matrix is sparse, or has an unknown.
  const Rows& rows_of(const Matrix& w, std::size_t columns) {
    const auto [entry, is_new] = rows_.try_emplace(&w);
    if (!is_new || !Sparse(w).fits(w.rows(), columns)) return entry->second;
    Rows rows;
    for (std::size_t i = 0; i < w.rows(); ++i) {
      if (Sparse(w).row(i).empty()) continue;
      if (4 * Sparse(w).row(i).size() < columns) return entry->second;
      RealVector row(columns);
      for (const auto& [j, weight] : Sparse(w).row(i)) row[j] = weight;
      if (!is_concrete(row)) return entry->second;
      rows.emplace_back(i, List(std::move(row)));
    }
    return entry->second = std::move(rows);
  }

  // Under a causal mask, a query that comes again needs only the positions that are new to it.
  std::optional<RealVector> by_a_running_sum(const View& view) {
    const bool is_causal = view.mask == Mask::causal || view.mask == Mask::strictly_causal;
    if (!is_causal || is_relative(view.head) || view.seen.size < least_positions_for_a_running_sum)
      return {};
    auto& running_sums = heads_[view.index].running_sums;
    const auto earlier = running_sums.find(view.query());
    if (earlier == running_sums.end()) {
      if (running_sums.size() < most_running_sums) running_sums.try_emplace(view.query());
      return {};
    }
    const Rounding a{numbers()};
    RunningSum& sum = earlier->second;
    while (sum.positions < view.seen.size) {
      View next = view;
      next.seen = {sum.positions, 1};
      const Real score = scores(next).front();
      if (as_fraction(score) == nullptr) return {};
      sum.add(a, view.rule, *as_fraction(score), view.at(sum.positions).value);
    }
    return 1 / sum.total * sum.sums;
  }

  // A softmax of equal scores is a mean, which may be a fraction.
  bool has_unequal_scores(const View& view) {
    View one = view;
    one.seen.size = 1;
    const Real first = scores(one).front();
    while (++one.seen.begin < view.seen.end()) {
      if (!is_same_formula(scores(one).front(), first)) return true;
    }
    return false;
  }

  std::optional<RealVector> in_bulk(const View& view) {
    const std::size_t products =
        view.seen.size * (view.query().size() + view.head.output.columns());
    if (!numbers().is_real() || view.rule != Rule::softmax || view.head.score_bias ||
        products < least_products_in_bulk || !is_concrete(view.query()) ||
        !has_unequal_scores(view))
      return {};
    std::vector<KeyAndValue>& positions = heads_[view.index].positions;
    while (positions.size() < view.seen.end()) {
      const HeadTrace& next = view.at(positions.size());
      require_size("a key", next.key.size(), view.query().size());
      if (!is_concrete(next.key) || !is_concrete(next.value)) return {};
      positions.push_back({List(next.key), List(next.value)});
    }
    const Real factor = view.scale() / view.head.temperature;
    if (!is_concrete(factor)) return {};
    return attention_in_one_step(List(factor * view.query()),
                                 std::span(positions).subspan(view.seen.begin, view.seen.size));
  }

  std::optional<List> latest_;
  std::map<const Matrix*, Rows> rows_;
  std::map<HeadIndex, HeadState> heads_;
};

}  // namespace

std::unique_ptr<TensorOperations> unrounded_operations(const NumberSystem& numbers) {
  return std::make_unique<Unrounded>(numbers);
}

}  // namespace lemmacheck::detail
