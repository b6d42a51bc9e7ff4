#include "lib/number/number_system.hpp"

#include <ostream>
#include <stdexcept>

namespace lemmacheck {

const FixedPoint& NumberSystem::fixed_point() const {
  if (!fixed_) throw std::logic_error("exact arithmetic has no precision s and no largest element");
  return *fixed_;
}

std::ostream& operator<<(std::ostream& out, const NumberSystem& numbers) {
  return numbers.is_exact() ? out << "exact" : out << "F_" << numbers.precision();
}

}  // namespace lemmacheck
