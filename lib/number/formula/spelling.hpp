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

/// The parts of a postfix listing as one text, in which ":t1" names the formula before it.
std::string definitions_of(const Listing& listing);
/// As `postfix`, with each shared part written once: "1 pi + :t1 t1 t1 *".
std::string shared_postfix(const Real& x);

// Each of these throws std::invalid_argument, or std::domain_error if a formula has no value.

using NamedFormulas = std::map<std::string, Real>;
/// The inverse of `postfix` and of `shared_postfix`.
Real parse_postfix(const std::string& text, const NamedFormulas& named = {});
/// The inverse of `definitions_of`.
NamedFormulas parse_definitions(const std::string& text);
/// As `Rational::parse`, whose time is quadratic, but with a limit on the digits.
Rational parse_saved_fraction(std::string_view text);

}  // namespace lemmacheck::detail
