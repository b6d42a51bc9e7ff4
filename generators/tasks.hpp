#pragma once

#include <cstddef>
#include <vector>

#include <rapidcheck/Gen.h>

#include "lib/graph/graph.hpp"

// The paper's four tasks as computation graphs. A graph depends only on the size, and an instance
// is its input. Each function throws std::invalid_argument on a size that makes no sense.

namespace lemmacheck::gen {

/// The product p_1 ∘ … ∘ p_n in S5, as a balanced tree. A permutation is the five symbols
/// p(0), …, p(4), since one table for the whole group would have 14,400 rows for every gate.
Graph word_problem_graph(std::size_t permutations);
rc::Gen<Word> word_problem_input(std::size_t permutations);

/// Whether the first and the last vertex are connected, by repeated squaring. The input has a bit
/// for each pair of vertices: (0, 1), (0, 2), …, (1, 2), …
Graph connectivity_graph(std::size_t vertices);
rc::Gen<Word> connectivity_input(std::size_t vertices);

/// An expression modulo a prime ≥ 5. The input alternates operands and operators, where 0, 1, 2 and
/// 3 are +, −, × and ÷, and x ÷ 0 is 0. Brackets halve the operands, with the smaller half first.
Graph expression_graph(std::size_t operands, std::size_t prime = 5);
rc::Gen<Word> expression_input(std::size_t operands, std::size_t prime = 5);

/// The edit distance of two words of this length over three letters, one after the other. The graph
/// is the usual table, so its depth grows with the length.
Graph edit_distance_graph(std::size_t length);
rc::Gen<Word> edit_distance_input(std::size_t length);

}  // namespace lemmacheck::gen
