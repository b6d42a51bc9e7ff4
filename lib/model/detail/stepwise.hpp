#pragma once

#include "lib/model/detail/rounding.hpp"
#include "lib/model/detail/tensor_operations.hpp"

namespace lemmacheck::detail {

/// The definition of each operation in F_s, the rationals and the reals, on numbers and on
/// unknowns: every scalar step rounds its exact result.
class Stepwise : public TensorOperations {
 public:
  using TensorOperations::TensorOperations;

  RealVector round(RealVector x) override { return a_.round(std::move(x)); }
  RealVector add(RealVector x, const RealVector& y) override { return a_.add(std::move(x), y); }
  RealVector affine(std::size_t size, std::span<const Product> products,
                    const RealVector& bias) override;
  RealVector normalised(const Norm& norm, std::vector<RealVector> parts) override;
  RealVector activated(Activation activation, RealVector x) override;
  RealVector rotated(RealVector x, const RealVector& angles) override;
  RealVector scores(const View& view) override;
  std::optional<RealVector> weights(Rule rule, const RealVector& scores) override;
  std::optional<RealVector> attended(const View& view) override;

 private:
  Rounding a_{numbers()};
};

}  // namespace lemmacheck::detail
