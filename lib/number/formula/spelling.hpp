#pragma once

#include <map>

#include "lib/number/formula/node.hpp"

// Formulas as text.

namespace lemmacheck::detail {

/// Names that stand for some parts of a formula.
using PartNames = std::map<Real, std::string, ByFormula>;

/// Formulas with each part that they use twice written once, since text that repeated those parts
/// could be exponentially long.
struct Listing {
  std::vector<std::pair<std::string, std::string>> parts;  ///< each name and its formula, in order
  std::vector<std::string> results;
};
using Notation = std::string (*)(const Real&, const PartNames&, std::size_t);
Listing listing_of(const RealVector& formulas, Notation notation);

/// "1 2 sqrt +". Past `most` bytes it is cut short.
std::string postfix(const Real& x, const PartNames& names = {}, std::size_t most = SIZE_MAX);
/// "1 + sqrt(2)".
std::string infix(const Real& x, const PartNames& names = {}, std::size_t most = SIZE_MAX);

/// The inverse of `postfix`. Throws std::invalid_argument, or std::domain_error if it has no value.
Real parse_postfix(const std::string& text, const std::map<std::string, Real>& named = {});

}  // namespace lemmacheck::detail
