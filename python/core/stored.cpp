#include "python/core/stored.hpp"

#include <algorithm>

#include "lib/number/formula/spelling.hpp"

namespace lemmacheck::python {

Formulas formulas_of(const Flat& x) {
  RealVector finite;
  for (const Extended& each : x) finite.push_back(known(each).finite);
  detail::Listing listing = detail::listing_of(finite, detail::postfix);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!x[i].is_literally_finite()) listing.results[i] = to_string(x[i]);
  }
  return {std::move(listing.parts), std::move(listing.results)};
}

Flat from_formulas(const Formulas& formulas) {
  std::map<std::string, Real> named;
  for (const auto& [name, text] : formulas.first) named[name] = detail::parse_postfix(text, named);
  const Flat others{{0, 1}, {0, -1}, Extended::unwritten()};
  Flat x;
  for (const std::string& text : formulas.second) {
    detail::allow_interruption();
    const auto other = std::ranges::find(others, text, to_string);
    x.push_back(other != others.end() ? *other : Extended{detail::parse_postfix(text, named)});
  }
  return x;
}

}  // namespace lemmacheck::python
