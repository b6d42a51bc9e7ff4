#pragma once

#include <functional>

#include "prove/search/inputs.hpp"

namespace lemmacheck::detail {

/// A case with fewer positions or lower symbols that still fails, if there is one.
Counterexample shrunk(Counterexample values, const Inputs& inputs,
                      const std::function<bool(const Counterexample&)>& fails);

}  // namespace lemmacheck::detail
