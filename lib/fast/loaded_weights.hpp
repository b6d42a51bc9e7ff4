#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "lib/fast/arithmetic.hpp"
#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/matrix.hpp"

namespace lemmacheck::detail {

/// How a hot loop takes its arithmetic. A copy of a small one stays in registers, where a reference
/// would be read again after every store.
template <class A>
using InLoop = std::conditional_t<std::is_trivially_copyable_v<A>, const A, const A&>;

/// The fast engine takes only models whose weights are fractions.
inline const Rational& weight_of(const Term& term) { return *as_fraction(term.weight); }

template <Arithmetic A>
std::vector<typename A::Value> encode_all(const Vector& x, const A& a) {
  std::vector<typename A::Value> encoded;
  encoded.reserve(x.size());
  for (const Rational& value : x) encoded.push_back(a.encode(value));
  return encoded;
}

/// A matrix whose weights have been rounded into an arithmetic. Zero terms change no fold, so
/// leaving them out is exact. With `finds_repeats`, a row that repeats is computed once.
template <Arithmetic A, bool finds_repeats = false>
class LoadedMatrix {
 public:
  using Value = typename A::Value;

  LoadedMatrix(const Matrix& matrix, const A& a) {
    if (!finds_repeats) terms_.reserve(stored_weights(matrix));
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      const Terms& row = Sparse(matrix).row(i);
      if (row.empty()) continue;
      if (row.size() == 1 && weight_of(row.front()) == 1) {
        copies_.push_back({i, row.front().index});
      } else if (finds_repeats && i >= 1 && row == Sparse(matrix).row(i - 1)) {
        add_repeat(i, i - 1);
      } else if (finds_repeats && i >= 2 && row == Sparse(matrix).row(i - 2)) {  // as in x ⌢ 1
        add_repeat(i, i - 2);
      } else {
        rows_.push_back({i, terms_.size(), terms_.size() + row.size()});
        for (const Term& term : row) terms_.push_back({term.index, a.encode(weight_of(term))});
      }
    }
  }

  /// out ← W·x. Where a row is empty, `out` must be 0 already.
  void multiply(InLoop<A> a, std::span<const Value> x, std::span<Value> out) const {
    for (const Row& row : rows_) out[row.index] = fold(a, row, x);
#pragma GCC unroll 4
    for (const Copy& copy : copies_) out[copy.to] = x[copy.from];
#pragma GCC unroll 4
    for (const Copy& repeat : repeats_) out[repeat.to] = out[repeat.from];
  }

  /// out ← out + W·x. The product is complete before it is added.
  void add_product(InLoop<A> a, std::span<const Value> x, std::span<Value> out) const {
    static_assert(!finds_repeats);
    for (const Row& row : rows_) out[row.index] = a.add(out[row.index], fold(a, row, x));
    for (const Copy& copy : copies_) out[copy.to] = a.add(out[copy.to], x[copy.from]);
  }

 private:
  struct Row {
    std::size_t index;
    std::size_t begin;
    std::size_t end;
  };
  struct Copy {
    std::size_t to;
    std::size_t from;
  };
  struct LoadedTerm {
    std::size_t column;
    Value weight;
  };

  // A copy of a copy reads the original, so that the copies do not wait for each other.
  void add_repeat(std::size_t row, std::size_t earlier) {
    if (!repeats_.empty() && repeats_.back().to == earlier) earlier = repeats_.back().from;
    repeats_.push_back({row, earlier});
  }

  // (10), (11): round each product, then fold in column order, rounding at every step.
  [[gnu::always_inline]] Value fold(const A& a, const Row& row, std::span<const Value> x) const {
    if (row.end == row.begin + 1)
      return a.multiply(terms_[row.begin].weight, x[terms_[row.begin].column]);
    // Most of a one-hot state is 0. In a short row of integers, testing for that costs more.
    const bool skips_zeros = !std::is_integral_v<Value> || row.end > row.begin + 4;
    Value sum{};
    for (std::size_t i = row.begin; i < row.end; ++i) {
      const Value& input = x[terms_[i].column];
      if (skips_zeros && input == Value{}) continue;
      sum = a.add(sum, a.multiply(terms_[i].weight, input));
    }
    return sum;
  }

  std::vector<Row> rows_;
  std::vector<LoadedTerm> terms_;
  std::vector<Copy> copies_;  // rows that are a single 1
  std::vector<Copy> repeats_;
};

/// A network of Definition A.1 in an arithmetic, with room for its hidden units.
template <Arithmetic A>
class LoadedFeedForward {
 public:
  using Value = typename A::Value;

  LoadedFeedForward(const FeedForward& network, const A& a)
      : w1_(network.w1, a),
        bias_(encode_all(network.bias, a)),
        w2_(network.w2, a),
        sums_(bias_.size()),
        hidden_(sums_) {}

  /// x ← x + W2·ReLU(W1·x + b), where the shapes fit. The bias is added last.
  void apply(InLoop<A> a, std::span<Value> x) {
    w1_.multiply(a, x, sums_);
    for (std::size_t i = 0; i < bias_.size(); ++i) hidden_[i] = a.relu(a.add(sums_[i], bias_[i]));
    w2_.add_product(a, hidden_, x);
  }

 private:
  LoadedMatrix<A, true> w1_;
  std::vector<Value> bias_;
  LoadedMatrix<A> w2_;
  std::vector<Value> sums_, hidden_;
};

}  // namespace lemmacheck::detail
