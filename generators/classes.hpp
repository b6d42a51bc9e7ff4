#pragma once

#include "generators/class_list.hpp"
#include "generators/computation.hpp"
#include "generators/distortion.hpp"
#include "lib/transformer/transformer.hpp"

// The classes of the library's types. They are read off the value itself, so that they show what a
// generator did and not what it meant to.

namespace lemmacheck {

void classify(Classes& classes, std::size_t n);
void classify(Classes& classes, int n);
void classify(Classes& classes, const Rational& x);
void classify(Classes& classes, const Word& word);
void classify(Classes& classes, const Vector& x);
void classify(Classes& classes, const FeedForward& network);
void classify(Classes& classes, const NumberSystem& numbers);
void classify(Classes& classes, const Operation& f);
void classify(Classes& classes, const std::vector<Operation>& functions);
void classify(Classes& classes, const Distortion& d);
void classify(Classes& classes, const Transformer& model);
void classify(Classes& classes, const Computation& computation);
void classify(Classes& classes, const Graph& graph);

}  // namespace lemmacheck
