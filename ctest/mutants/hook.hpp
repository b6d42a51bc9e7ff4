#pragma once

#include <lemmacheck.hpp>

#include "properties/under_test.hpp"

// In a file that is compiled with this first, each pass at one position runs a mutant's weights.
// NOLINTNEXTLINE(readability-identifier-naming)
#define encode_at(model, ...) encode_at(lemmacheck::under_test(model), __VA_ARGS__)
