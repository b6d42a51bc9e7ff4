#pragma once

#include "lib/transformer/reference_pass.hpp"

// Binary codes of positions have s bits, so a model that holds them has no one width. A proof for
// every s takes the model for one bit, in which one coordinate stands for each code.

namespace lemmacheck::detail {

/// Throws std::invalid_argument unless only Q and K read these coordinates, each at most one, and
/// nothing but the positions writes them.
void require_codes(const Transformer& model, const std::vector<Coordinate>& codes,
                   const NumberSystem& numbers);
bool reads_a_code(const Head& head, const std::vector<Coordinate>& codes);

/// The model with codes of that many bits, and no positions.
Transformer widened(const Transformer& model, const std::vector<Coordinate>& codes,
                    std::size_t bits);
/// Runs that model on the codes' bits, and gives its trace with numbers in their place again.
Trace encode_with_codes(const Transformer& model, const RealVector& tokens, Position position,
                        const NumberSystem& numbers, const std::vector<Coordinate>& codes);
/// Empties the query and the key of each head that reads a code, since they have no one size.
void forget_coded_vectors(Trace& trace, const Transformer& model,
                          const std::vector<Coordinate>& codes);

/// ⟨q, k⟩ of a head that reads codes, between the positions that have these two vectors.
struct CodedScore {
  TensorOperations& a;
  const Head& head;
  const std::vector<Coordinate>& codes;
  RealVector asking, answering;

  /// 0 if the two codes are equal, and otherwise what one bit that differs gives.
  Real value() const;
  /// What makes that right for any number of bits, by induction on them: a bit that agrees leaves a
  /// fold of 0 alone, and no later bit moves the fold once one has differed.
  Formula is_right() const;

 private:
  Real after_one_bit(const Real& fold, int query_bit, int key_bit) const;
};

}  // namespace lemmacheck::detail
