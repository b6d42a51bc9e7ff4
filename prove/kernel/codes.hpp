#pragma once

#include "lib/transformer/codes.hpp"
#include "lib/transformer/reference_pass.hpp"

// A proof for every s takes a model in which one coordinate stands for each binary code, as
// lib/transformer/codes.hpp describes.

namespace lemmacheck::detail {

/// Throws std::invalid_argument unless only Q and K read these coordinates, each at most one, and
/// nothing but the positions writes them.
void require_codes(const Transformer& model, const std::vector<Coordinate>& codes,
                   const NumberSystem& numbers);

/// What the model stands for on n positions of F_s: one with codes of s bits, and a table of all
/// its positions.
Transformer with_binary_codes(const Transformer& model, const std::vector<Coordinate>& codes,
                              const NumberSystem& numbers, std::size_t n);
/// h^(0) of the model with numbers as its codes. As in that table, PE is summed before it is added.
RealVector embedded_with_codes(TensorOperations& a, const Transformer& model, RealVector word,
                               const Real& position, const Real& n);
/// Runs the model with binary codes, and gives its trace with numbers in their place again. A head
/// that reads a code has no query and no key in it, since they have no one size.
Trace encode_with_codes(const Transformer& model, const RealVector& tokens, Position position,
                        const NumberSystem& numbers, const std::vector<Coordinate>& codes);

/// ⟨q, k⟩ of a head that reads codes, between the positions that have these two vectors.
struct CodedScore {
  TensorOperations& a;
  const Head& head;
  const std::vector<Coordinate>& codes;
  RealVector asking, answering;  ///< the vectors that give the query and the key

  /// 0 if the two codes are equal, and otherwise what one bit that differs gives.
  Real value() const;
  /// What makes that right for any number of bits, by induction on them: a bit that agrees leaves a
  /// fold of 0 alone, and no later bit moves the fold once one has differed.
  Formula is_right() const;

 private:
  Real after_one_bit(const Real& fold, int query_bit, int key_bit) const;
};

}  // namespace lemmacheck::detail
