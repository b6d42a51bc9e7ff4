#pragma once

#include "lib/transformer/codes.hpp"
#include "lib/transformer/reference_pass.hpp"

// A binary code has s bits, so a model that uses one is wider for each precision s. A proof for
// every s therefore takes a model in which each code is a single coordinate that holds the coded
// number. lib/transformer/codes.hpp describes how that coordinate widens into s bits.

namespace lemmacheck::detail {

/// Throws std::invalid_argument unless these coordinates can stand for codes. Only the positional
/// encoding may write them. Only a head's Q and K may read them, and each must then read exactly
/// one.
void require_codes(const Transformer& model, const std::vector<Coordinate>& codes,
                   const NumberSystem& numbers);

/// The concrete model that `model` stands for in F_s. Each code has s bits, and the positional
/// encoding is a table of n positions.
Transformer with_binary_codes(const Transformer& model, const std::vector<Coordinate>& codes,
                              const NumberSystem& numbers, std::size_t n);

/// The first hidden vector h^(0), with each code as a number. The parts of the positional encoding
/// are summed before the word's vector is added, so that the rounding matches that table.
RealVector embedded_with_codes(TensorOperations& a, const Transformer& model, RealVector word,
                               const Real& position, const Real& n);

/// Runs the model with binary codes, and returns its trace with each code as a number again. The
/// trace leaves out the query and the key of a head that reads a code, since their size depends
/// on s.
Trace encode_with_codes(const Transformer& model, const RealVector& tokens, Position position,
                        const NumberSystem& numbers, const std::vector<Coordinate>& codes);

/// The score ⟨q, k⟩ between two positions, in a head that reads codes. It is a rounded sum over the
/// s bits, taken from the left.
struct CodedScore {
  TensorOperations& a;
  const Head& head;
  const std::vector<Coordinate>& codes;
  RealVector asking;     ///< the hidden vector that gives the query
  RealVector answering;  ///< the hidden vector that gives the key

  /// The score is 0 if the two codes are equal. Otherwise it is the sum after one bit that differs.
  Real value() const;

  /// The condition under which `value` is right for any number of bits, by induction on them. A bit
  /// that agrees must leave a sum of 0 unchanged. Once a bit has differed, no later bit may change
  /// the sum.
  Formula is_right() const;

 private:
  Real after_one_bit(const Real& fold, int query_bit, int key_bit) const;
};

}  // namespace lemmacheck::detail
