// The floats, on the machine's own numbers. Each tensor operation is computed in doubles, with its
// sums folded from the left, and its result is rounded once. Constants such as ε and a scale go in
// as the nearest doubles.

#include <map>
#include <numeric>

#include "lib/detail/refuse.hpp"
#include "lib/fast/engine.hpp"
#include "lib/fast/float_kernels.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

Doubles doubles_of(const RealVector& elements) {
  Doubles x(elements.size());
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = elements[i].to_double();
  return x;
}

// 1 at each score that a hard rule takes, and how many those are.
std::pair<Doubles, double> marks_of(Rule rule, const Doubles& scores, double best) {
  Doubles marks(scores.size());
  double count = 0;
  for (std::size_t step = 0; step < scores.size(); ++step) {
    const std::size_t j = rule == Rule::rightmost_hard ? scores.size() - 1 - step : step;
    if (scores[j] == best && (rule == Rule::average_hard || count == 0)) marks[j] = 1;
    count += marks[j];
  }
  return {std::move(marks), count};
}

// A matrix whose weights are rounded. Hand-built ones are mostly zeros, and trained ones have none.
class FloatMatrix {
 public:
  FloatMatrix(const Matrix& w, const NumberSystem& numbers)
      : rows_(w.rows()),
        columns_(w.columns()),
        transposed_(DoubleRounding(numbers.float_format())) {
    const bool is_dense = stored_weights(w) > 0 && 8 * stored_weights(w) >= rows_ * columns_;
    for (std::size_t i = 0; i < rows_; ++i) {
      if (is_dense) transposed_.set(columns_ - 1, i, 0);
      for (const auto& [j, weight] : Sparse(w).row(i)) {
        const double element = numbers.nearest(weight).to_double();
        if (is_dense) {
          transposed_.set(j, i, element);
        } else {
          entries_.push_back({i, j, element});
        }
      }
    }
    if (!is_dense) columns_ = 0;
  }

  // An open matrix may have more rows or columns than the vectors, but those are zero.
  void add_products(std::span<double> sums, std::span<const double> x) const {
    transposed_.add_products(sums.first(std::min(rows_, sums.size())),
                             x.first(std::min(columns_, x.size())), 0, 0);
    for (const auto& [row, column, weight] : entries_) sums[row] += weight * x[column];
  }

 private:
  struct Entry {
    std::size_t row;
    std::size_t column;
    double weight;
  };
  std::size_t rows_;
  std::size_t columns_;  // of the dense part
  Strips transposed_;
  std::vector<Entry> entries_;
};

// The keys and the values of a head's first positions.
struct LoadedPositions {
  explicit LoadedPositions(const DoubleRounding& rounding) : keys(rounding), values(rounding) {}

  std::size_t count = 0;
  Strips keys;    // a column for each
  Strips values;  // a row for each

  void load_those_in(const View& view) {
    for (; count < view.seen.end(); ++count) {
      const HeadTrace& next = view.at(count);
      require_size("a key", next.key.size(), view.query().size());
      for (std::size_t c = 0; c < next.key.size(); ++c) keys.set(c, count, next.key[c].to_double());
      for (std::size_t c = 0; c < next.value.size(); ++c)
        values.set(count, c, next.value[c].to_double());
    }
  }
};

class FloatOperations final : public TensorOperations {
 public:
  using TensorOperations::TensorOperations;

  RealVector round(RealVector x) override {
    for (Real& value : x) {
      if (!is_literally(value, 0)) value = numbers().nearest(value);
    }
    return x;
  }

  RealVector add(RealVector x, const RealVector& y) override {
    if (y.empty()) return x;
    return result_of(plus(doubles_of(x), doubles_of(y)));
  }

  RealVector affine(std::size_t size, std::span<const Product> products,
                    const RealVector& bias) override {
    Doubles sums(size);
    for (const auto& [w, x] : products)
      matrices_.try_emplace(&w, w, numbers()).first->second.add_products(sums, doubles_of(x));
    return result_of(plus(std::move(sums), weights_in(bias)));
  }

  RealVector normalised(const Norm& norm, std::vector<RealVector> parts) override {
    Doubles y;
    for (const RealVector& part : parts) {
      const Doubles unit = divided_by_its_length(norm, doubles_of(part));
      y.insert(y.end(), unit.begin(), unit.end());
    }
    const Doubles& gain = weights_in(norm.gain);
    for (std::size_t i = 0; i < gain.size(); ++i) y[i] *= gain[i];
    return result_of(plus(std::move(y), weights_in(norm.bias)));
  }

  RealVector activated(Activation activation, RealVector x) override {
    Doubles units = doubles_of(x);
    for (double& z : units) {
      if (activation == Activation::relu) z = std::max(z, 0.0);
      if (activation == Activation::step) z = z >= 0 ? 1 : 0;
      if (activation == Activation::gelu) z = gelu_of(z, rounding_);
    }
    return result_of(std::move(units));
  }

  RealVector rotated(RealVector x, const RealVector& angles) override {
    Doubles y = doubles_of(x);
    for (std::size_t k = 0; k < angles.size(); ++k) {
      const double cosine = constant(cos(angles[k]));
      const double sine = constant(sin(angles[k]));
      const double first = y[2 * k];
      const double second = y[2 * k + 1];
      y[2 * k] = cosine * first - sine * second;
      y[2 * k + 1] = sine * first + cosine * second;
    }
    return result_of(std::move(y));
  }

  RealVector scores(const View& view) override { return result_of(scores_in(view)); }

  std::optional<RealVector> weights(Rule rule, const RealVector& scores) override {
    return result_of(weights_from(rule, doubles_of(scores)));
  }

  std::optional<RealVector> attended(const View& view) override {
    const Doubles shares = weights_from(view.rule, scores_in(view));
    Doubles sums(view.head.output.columns());
    positions_in(view).values.add_products(sums, shares, view.seen.begin, 0);
    return result_of(std::move(sums));
  }

  void forget_positions() override { positions_.clear(); }

 private:
  const LoadedPositions& positions_in(const View& view) {
    LoadedPositions& positions = positions_.try_emplace(view.index, rounding_).first->second;
    positions.load_those_in(view);
    return positions;
  }

  void round_in_place(Doubles& x, double factor = 1, double divisor = 1) const {
    if (scale_and_round(x, factor, divisor, rounding_)) return;
    const auto fits = [&](double value) { return rounding_.fits(value); };
    throw_overflow(*std::ranges::find_if_not(x, fits), numbers());
  }

  RealVector result_of(Doubles x) const {
    round_in_place(x);
    RealVector elements(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) elements[i] = exactly(x[i]);
    return elements;
  }

  // An empty y is none.
  static Doubles plus(Doubles x, const Doubles& y) {
    if (!y.empty()) require_size("a vector that is added", y.size(), x.size());
    for (std::size_t i = 0; i < y.size(); ++i) x[i] += y[i];
    return x;
  }

  const Doubles& weights_in(const RealVector& weights) {
    static const Doubles none;
    if (weights.empty()) return none;
    if (!vectors_.contains(&weights)) vectors_.emplace(&weights, doubles_of(round(weights)));
    return vectors_.at(&weights);
  }

  // Rounding an irrational is slow, and the same ones come again for each head.
  double constant(const Real& x) {
    constexpr std::size_t most_kept = 1U << 14U;
    if (const auto known = constants_.find(x); known != constants_.end()) return known->second;
    if (constants_.size() == most_kept) constants_.clear();
    const double nearest = NumberSystem::float64().nearest(x).to_double();
    constants_.emplace(x, nearest);
    return nearest;
  }

  Doubles divided_by_its_length(const Norm& norm, Doubles x) {
    if (x.empty()) return x;
    const auto count = static_cast<double>(x.size());
    if (norm.kind == Norm::layer) {
      const double mean = std::accumulate(x.begin(), x.end(), 0.0) / count;
      for (double& value : x) value -= mean;
    }
    double squares = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
    if (norm.kind != Norm::euclidean) squares /= count;
    const double length = std::sqrt(squares + constant(norm.epsilon));
    if (!std::isfinite(length)) throw_overflow(length, numbers());
    if (length == 0 && !norm.keeps_zero)
      throw std::domain_error("a norm of zero, with no ε, is 0/0");
    for (double& value : x) value = length == 0 ? 0 : value / length;
    return x;
  }

  // The products are one operation, their scaling is another, and the bias a third.
  Doubles scores_in(const View& view) {
    if (view.seen.size == 0) return {};
    const double scale = constant(view.scale());
    const double temperature = constant(view.head.temperature);
    if (temperature == 0) throw std::domain_error("division of a score by zero");

    Doubles scores(view.seen.size);
    positions_in(view).keys.add_products(scores, doubles_of(view.query()), 0, view.seen.begin);
    round_in_place(scores);
    if (scale != 1 || temperature != 1) round_in_place(scores, scale, temperature);
    if (!view.head.score_bias) return scores;

    Doubles biases(scores.size());
    for (std::size_t k = 0; k < biases.size(); ++k)
      biases[k] = constant(view.bias(view.seen.begin + k));
    round_in_place(biases);
    scores = plus(std::move(scores), biases);
    round_in_place(scores);
    return scores;
  }

  // A softmax subtracts its largest score, so it is never 0/0.
  Doubles weights_from(Rule rule, const Doubles& scores) const {
    if (scores.empty()) return scores;
    const double best = largest_of(scores);
    auto [shares, total] =
        rule == Rule::softmax ? exponentials_of(scores, best) : marks_of(rule, scores, best);
    round_in_place(shares, 1, total);
    return std::move(shares);
  }

  DoubleRounding rounding_{numbers().float_format()};
  std::map<const Matrix*, FloatMatrix> matrices_;
  std::map<const RealVector*, Doubles> vectors_;
  std::map<Real, double, ByFormula> constants_;
  std::map<HeadIndex, LoadedPositions> positions_;
};

}  // namespace

std::unique_ptr<TensorOperations> float_operations(const NumberSystem& numbers) {
  return std::make_unique<FloatOperations>(numbers);
}

}  // namespace lemmacheck::detail
