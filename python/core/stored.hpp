#pragma once

#include <string>

#include "python/core/extended.hpp"

// Numbers as text, for pickles. A part that several formulas share is written once.

namespace lemmacheck::python {

/// The name and the formula of each shared part, and then the formula of each number.
using Formulas =
    std::pair<std::vector<std::pair<std::string, std::string>>, std::vector<std::string>>;

Formulas formulas_of(const Flat& x);
Flat from_formulas(const Formulas& formulas);

}  // namespace lemmacheck::python
