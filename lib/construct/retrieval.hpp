#pragma once

#include <cstddef>

#include "lib/number/vector.hpp"
#include "lib/transformer/layout.hpp"
#include "lib/transformer/transformer.hpp"

// Lemma B.5: attention that fetches the value at one position.
//
//   q_i = sbin(i) ⌢ 1        k_j = 2^(s+1)·(sbin(j) ⌢ −1)
//
// In F_s the scale rounds to B. A bit that agrees adds B − B to the fold, and one that differs
// saturates it at −B for good, so ⟨q_i, k_j⟩ is 0 if i = j and −B otherwise. That needs the two
// halves interleaved. In the rationals the score is −2^(s+2) times the Hamming distance.

namespace lemmacheck {

/// Writes sbin_k(index) ∈ {−1, 1}^k, least significant bit first, into a block of PE(position).
/// Throws std::invalid_argument unless index < 2^k.
void write_code(PositionalTable& table, Position position, const Block& block, std::size_t index);

/// The blocks that a retrieval head reads and writes.
struct Retrieval {
  Block wanted;    ///< sbin_k of the position to fetch
  Block position;  ///< sbin_k of a position's own index
  Block unit;      ///< coordinates that sum to 1, since Q and K have no bias
  Block source;    ///< what is fetched
  Block target;    ///< where it is added
};

/// Codes of k bits tell 2^k positions apart at any precision, so k and s are independent. In a
/// proof for every precision, s is `numbers.bits()`.
Head retrieval_head(const Layout& layout, const Retrieval& blocks, const Real& s);

}  // namespace lemmacheck
