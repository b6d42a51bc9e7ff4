#include "lib/fast/arithmetic.hpp"

#include <cmath>
#include <stdexcept>

#include "lib/detail/refuse.hpp"
#include "lib/detail/run_context.hpp"

namespace lemmacheck::detail {

MachineFixedPoint::MachineFixedPoint(const FixedPoint& numbers) : s_(numbers.precision()) {
  if (s_ > max_precision) refuse("machine integers hold F_s only up to s = 31");
  one_ = Value{1} << s_;
  largest_ = one_ * one_ - 1;
  RunContext::current().statistics.ran_the_fast_engine = true;
}

MachineFixedPoint::Value MachineFixedPoint::encode_slowly(const Rational& x) const {
  const auto units = (x * one_).to_integer();
  if (units && std::abs(*units) <= largest_) return *units;
  return (FixedPoint(s_).round(x) * one_).to_integer().value();
}

MachineFixedPoint::Value MachineFixedPoint::multiply_widely(Value x, Value y) const {
  return saturate(rescale(Wide{x} * y));
}

MachineFixedPoint::Value MachineFixedPoint::divide_slowly(Value x, Value y) const {
  if (y == 0) throw std::domain_error("division by zero");
  const Wide top = Wide{std::abs(x)} * one_;
  const Wide bottom = std::abs(y);
  const Wide size = top / bottom + static_cast<int>(2 * (top % bottom) > bottom);
  return saturate((x < 0) == (y < 0) ? size : -size);
}

MachineFixedPoint::Value MachineFixedPoint::exp_slowly(Value x) const {
  if (x >= s_ * one_) return largest_;
  if (x <= -(s_ + 1) * one_) return 0;
  // Here x is exact as a double. The estimate decides unless it is near a tie, where "near" is
  // 256 times the error of a C library's exp.
  const double estimate = std::ldexp(std::exp(std::ldexp(static_cast<double>(x), -s_)), s_);
  const double nearest = std::round(estimate);
  if (std::abs(estimate - nearest) + estimate * 0x1p-44 < 0.5)
    return saturate(static_cast<Value>(nearest));
  return encode(FixedPoint(s_).exp(decode(x)));
}

}  // namespace lemmacheck::detail
