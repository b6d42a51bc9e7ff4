#pragma once

#include <bit>

#include <lemmacheck.hpp>

// The paper's notation, written from its definitions. Expected values are built from these, and
// not from the gadgets under test.

namespace lemmacheck::xu_sato {

inline const Topic our_code;
inline const Topic lemma_b5{"xu-sato", {"Lemma B.5"}};
inline const Topic lemma_b6{"xu-sato", {"Lemma B.6"}};
inline const Topic lemma_b7{"xu-sato", {"Lemma B.7"}};
inline const Topic lemma_b8{"xu-sato", {"Lemma B.8"}};
inline const Topic lemma_b10{"xu-sato", {"Lemma B.10"}};
inline const Topic theorem_3_5{"xu-sato", {"Theorem 3.5"}};
inline const Topic theorem_3_6{"xu-sato", {"Theorem 3.6"}};
inline const Topic theorem_3_10{"xu-sato", {"Theorem 3.10"}};
inline const Topic theorem_3_12{"xu-sato", {"Theorem 3.12"}};
inline const Topic definition_b4{"xu-sato", {"Def. B.4"}};

inline Matrix identity(std::size_t size) { return Matrix::identity(size); }
inline Matrix zero(std::size_t rows, std::size_t columns) { return {rows, columns}; }

/// B_s.
inline Rational largest(int s) { return Rational::power_of_two(s) - Rational::power_of_two(-s); }

inline int ceil_log2(std::size_t n) { return n == 0 ? 0 : static_cast<int>(std::bit_width(n - 1)); }

/// x ⊙ y.
inline Vector hadamard(Vector x, const Vector& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] *= y.at(i);
  return x;
}

/// A value whose operators round as (10) and (11) do, so that a printed formula can be typed as it
/// stands and means the same in both arithmetics.
class Rounded {
 public:
  Rounded(const NumberSystem& numbers, const Rational& x)
      : numbers_(&numbers), value_(numbers.round(x)) {}

  const Rational& value() const { return value_; }

  friend Rounded operator+(const Rounded& x, const Rounded& y) {
    return x.like(x.value_ + y.value_);
  }
  friend Rounded operator-(const Rounded& x, const Rounded& y) {
    return x.like(x.value_ - y.value_);
  }
  friend Rounded operator*(const Rounded& x, const Rounded& y) {
    return x.like(x.value_ * y.value_);
  }
  friend Rounded operator+(const Rounded& x, int y) { return x + x.like(y); }
  friend Rounded operator-(const Rounded& x, int y) { return x - x.like(y); }
  friend Rounded operator-(int x, const Rounded& y) { return y.like(x) - y; }
  friend Rounded operator*(int x, const Rounded& y) { return y.like(x) * y; }
  friend Rounded relu(const Rounded& x) { return x.like(x.value_ < 0 ? 0 : x.value_); }

 private:
  Rounded like(const Rational& x) const { return {*numbers_, x}; }

  const NumberSystem* numbers_;
  Rational value_;
};

/// W·x by (11).
inline Vector product(const Matrix& w, const Vector& x, const NumberSystem& numbers) {
  Vector result;
  result.reserve(w.rows());
  for (std::size_t i = 0; i < w.rows(); ++i) {
    Rational sum;
    for (const auto& [column, weight] : w.row(i)) {
      if (x.at(column) == 0) continue;
      sum = numbers.round(sum + numbers.round(numbers.round(Rational(weight)) * x.at(column)));
    }
    result.push_back(sum);
  }
  return result;
}

/// ReLU(W1·u + b).
inline Vector hidden(const FeedForward& network, const Vector& u, const NumberSystem& numbers) {
  Vector units = rounded(product(network.w1, u, numbers) + rounded(network.bias, numbers), numbers);
  for (Rational& unit : units) unit = std::max<Rational>(unit, 0);
  return units;
}

/// FF(u) = W2·ReLU(W1·u + b), as in (25).
inline Vector feed_forward(const FeedForward& network, const Vector& u,
                           const NumberSystem& numbers) {
  return product(network.w2, hidden(network, u, numbers), numbers);
}

/// Coconut's trace at each position, by the reference engine.
inline std::vector<Trace> coconut_traces(const Transformer& model, const Word& x,
                                         std::size_t thoughts, const NumberSystem& numbers) {
  std::vector<Trace> traces;
  const auto keep = [&](std::size_t, Position, const Trace& trace) { traces.push_back(trace); };
  continuous_thought(model, x, thoughts, numbers, {Engine::reference, keep});
  return traces;
}

/// The matrix with each column c moved to source(c), among `width` columns.
inline Matrix rewired(const Matrix& w, std::size_t width,
                      const std::function<Coordinate(std::size_t)>& source) {
  Matrix moved(w.rows(), width);
  for (std::size_t i = 0; i < w.rows(); ++i) {
    for (const auto& [column, weight] : w.row(i)) moved.add(i, source(column), weight);
  }
  return moved;
}

/// Whether every coordinate is an element of `numbers` from `low` to `high`.
inline bool all_within(const Vector& x, const NumberSystem& numbers, const Rational& low,
                       const Rational& high) {
  return std::ranges::all_of(
      x, [&](const Rational& v) { return numbers.contains(v) && low <= v && v <= high; });
}

/// Whether x ∈ Σ^length.
inline bool is_word(const Word& x, std::size_t alphabet, std::size_t length) {
  return x.size() == length &&
         std::ranges::all_of(x, [&](Symbol symbol) { return symbol < alphabet; });
}

/// Says, for --stats, whether z is as far from e(symbol) as δ and the arithmetic allow.
inline void tag_error(const Vector& z, Symbol symbol, const Rational& delta,
                      const NumberSystem& numbers) {
  Rational error;
  for (Symbol c = 0; c < z.size(); ++c) error = std::max(error, c == symbol ? 1 - z[c] : z[c]);
  const Rational limit = numbers.is_exact() ? delta : round_down(delta, numbers.precision());
  RC_TAG(error >= limit       ? "FF_f error: at the limit δ"
         : 2 * error >= delta ? "FF_f error: from δ/2"
         : error > 0          ? "FF_f error: below δ/2"
                              : "FF_f error: 0");
}

// Weights that several files use. Each is typed out in the file of its lemma.

/// (14) and (17), on (x, e_i) of m coordinates each.
FeedForward printed_selector(std::size_t m, const Real& b);
/// (26) and (30), on (z, u, t) of sizes n, L and 1.
FeedForward printed_first_layer(const FeedForward& f);
FeedForward printed_gate(std::size_t n, std::size_t l, const Rational& m);
/// The repaired model of Theorem 3.5 without its positions.
Transformer repaired_model(const CotStream& h, const std::vector<FeedForward>& networks,
                           const Real& s);

// Bodies that sampled claims and proofs share. Each is defined in its lemma's *_variants.cpp.

/// The layer maps (x, mask) to (x ⊙ mask, mask), for 0 ≤ x ≤ most. Each coordinate of the mask
/// stands for an equal part of x.
void check_selection(const NumberSystem& numbers, const FeedForward& layer, const Real& most,
                     const RealVector& x, const RealVector& mask);
/// The layer maps (z, t) to (t·e, t), for a bit t.
void check_gate(const NumberSystem& numbers, const std::string& step, const FeedForward& layer,
                const RealVector& z, const Real& t, const RealVector& e);
/// The two layers map (0, u, t) to (z, u, t), and then to (t·e, u, t).
void check_layers(const NumberSystem& numbers, const FeedForward& first, const FeedForward& second,
                  const RealVector& u, const RealVector& z, const Real& t, const RealVector& e);

struct SelectorStream {
  std::size_t x_size, mask_size;
  Layout layout;
  Block x = layout.add("x", x_size);
  Block mask = layout.add("mask", mask_size);
};

/// The selector's B. F_s has its own, and in the rationals it may be any B_s.
inline Vector bounds(const NumberSystem& numbers) {
  if (!numbers.is_exact()) return {largest(numbers.precision())};
  return {largest(1), largest(2), largest(3), largest(8)};
}

struct GateStream {
  std::size_t n, l;
  Layout layout;
  Block z = layout.add("z", n);
  Block u = layout.add("u", l);
  Block t = layout.add("t", 1);
};

}  // namespace lemmacheck::xu_sato
