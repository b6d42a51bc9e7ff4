#pragma once

#include "prove/kernel/context.hpp"

namespace lemmacheck::detail {

/// Whether the statement is long, and compares some term with several constants, as an embedding
/// does with a token.
bool has_token_cases(const Formula& statement);

/// Z3 is slow on the many ReLUs of a network. But where the network reads a few tokens, it is
/// concrete once those are. So this splits the goal into the cases of those tokens.
void split_on_tokens(Context& context, Goal& goal);

}  // namespace lemmacheck::detail
