#include "lib/model/detail/stepwise.hpp"

#include "lib/model/detail/attention.hpp"

namespace lemmacheck::detail {
namespace {

RealVector divided_by_its_length(const Rounding& a, const Norm& norm, RealVector x) {
  if (x.empty()) return x;
  const Real count = a.round(x.size());
  if (norm.kind == Norm::layer) {
    const Real minus_mean = -a.divide(a.sum(x), count);
    for (Real& value : x) value = a.add(value, minus_mean);
  }
  const Real squares = norm.kind == Norm::euclidean ? a.dot(x, x) : a.divide(a.dot(x, x), count);
  const Real length = a.round(sqrt(a.add(squares, a.round(norm.epsilon))));

  const Formula vanishes = length == 0;
  if (norm.keeps_zero) {
    for (Real& value : x) value = choose(vanishes, 0, a.divide(value, choose(vanishes, 1, length)));
    return x;
  }
  if (is_concrete(vanishes) && vanishes)
    throw std::domain_error("a norm of zero, with no ε, is 0/0");
  for (Real& value : x) value = a.divide(value, length);
  return x;
}

}  // namespace

// One fold goes through all the products, and the bias comes last.
RealVector Stepwise::affine(std::size_t size, std::span<const Product> products,
                            const RealVector& bias) {
  RealVector sums(size);
  for (const auto& [w, x] : products) a_.add_products(sums, w, x);
  return a_.add_weights(std::move(sums), bias);
}

RealVector Stepwise::normalised(const Norm& norm, std::vector<RealVector> parts) {
  for (RealVector& part : parts) part = divided_by_its_length(a_, norm, std::move(part));
  RealVector y = joined(parts);
  for (std::size_t i = 0; i < norm.gain.size(); ++i)
    y[i] = a_.multiply(y[i], a_.round(norm.gain[i]));
  return a_.add_weights(std::move(y), norm.bias);
}

RealVector Stepwise::activated(Activation activation, RealVector x) {
  for (Real& z : x) {
    if (activation == Activation::relu) z = relu(z);
    if (activation == Activation::step) z = z >= 0;
    if (activation == Activation::gelu) z = a_.round(z * (1 + erf(z / sqrt(Real(2)))) / 2);
  }
  return x;
}

RealVector Stepwise::rotated(RealVector x, const RealVector& angles) {
  for (std::size_t k = 0; k < angles.size(); ++k) {
    const Real cosine = a_.round(cos(angles[k]));
    const Real sine = a_.round(sin(angles[k]));
    const RealVector pair{x[2 * k], x[2 * k + 1]};
    x[2 * k] = a_.dot({cosine, -sine}, pair);
    x[2 * k + 1] = a_.dot({sine, cosine}, pair);
  }
  return x;
}

RealVector Stepwise::scores(const View& view) {
  if (view.seen.size == 0) return {};
  const Real scale = a_.round(view.scale());
  const Real temperature = a_.round(view.head.temperature);
  RealVector scores;
  scores.reserve(view.seen.size);
  for (std::size_t j = view.seen.begin; j < view.seen.end(); ++j)
    scores.push_back(
        a_.divide(a_.multiply(a_.dot(view.query(), view.at(j).key), scale), temperature));
  return scores;
}

std::optional<RealVector> Stepwise::weights(Rule rule, const RealVector& scores) {
  return weights_of(a_, rule, scores);
}

// The values fold in the order of their positions.
std::optional<RealVector> Stepwise::attended(const View& view) {
  const std::optional<RealVector> shares = weights(view.rule, scores(view));
  if (!shares) return {};
  RealVector sums(view.head.output.columns());
  for (std::size_t j = 0; j < view.seen.size; ++j) {
    if (is_literally((*shares)[j], 0)) continue;
    const RealVector& value = view.at(view.seen.begin + j).value;
    for (std::size_t c = 0; c < value.size(); ++c) a_.add_product(sums[c], (*shares)[j], value[c]);
  }
  return sums;
}

}  // namespace lemmacheck::detail
