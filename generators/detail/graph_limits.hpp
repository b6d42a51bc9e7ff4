#pragma once

#include "generators/graph_options.hpp"

namespace lemmacheck::gen::detail {

/// The sizes in `options.alphabet` on which all of `options.functions` are defined.
std::vector<std::size_t> usable_alphabets(const GraphOptions& options);

/// Throws std::invalid_argument, with the cause, if the options cannot be met.
void validate(const GraphOptions& options);

}  // namespace lemmacheck::gen::detail
