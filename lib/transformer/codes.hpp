#pragma once

#include "lib/transformer/transformer.hpp"

// The binary code of a position has s bits, so a model that holds such codes has no one width. It
// is written with one coordinate for each code, which holds a whole number x. Widening it puts
// sbin(x) in that place. The compiler of Theorem 3.5 builds its weights in this way, so a proof
// about the narrow model is about those weights.

namespace lemmacheck::detail {

/// Those of the codes that a matrix reads.
std::vector<Coordinate> codes_read_by(const Matrix& w, const std::vector<Coordinate>& codes);
bool reads_a_code(const Head& head, const std::vector<Coordinate>& codes);

/// Where each coordinate goes when each code has that many bits.
class Widening {
 public:
  Widening(std::size_t width, const std::vector<Coordinate>& codes, std::size_t bits);

  Block wide(const Block& block) const;

  /// The model with no positions. A head that reads a code has all its rows once for each bit. The
  /// model must have no map and no norm.
  Transformer weights(Transformer narrow) const;
  /// Writes PE(position) from its narrow form, which starts at the coordinate `first`. Throws
  /// std::domain_error if a code is no whole number that fits its bits.
  void write_position(PositionalTable& table, Position position, Coordinate first,
                      const RealVector& narrow) const;
  /// The narrow form of a vector, in which the codes are those of `with_the_codes`.
  RealVector narrowed(const RealVector& x, RealVector with_the_codes) const;

 private:
  Matrix reading(const Matrix& w, std::size_t copies = 1) const;
  Matrix writing(const Matrix& w) const;

  std::vector<Coordinate> codes_;
  std::size_t bits_;
  std::vector<bool> is_code_;
  std::vector<Coordinate> starts_;  // of each coordinate, and then the whole width
};

}  // namespace lemmacheck::detail
