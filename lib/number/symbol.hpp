#pragma once

#include <cstddef>
#include <vector>

namespace lemmacheck {

/// An element of the alphabet Σ = {0, …, |Σ| − 1}.
using Symbol = std::size_t;
using Word = std::vector<Symbol>;

}  // namespace lemmacheck
