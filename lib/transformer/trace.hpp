#pragma once

#include <iosfwd>
#include <vector>

#include "lib/transformer/transformer.hpp"

namespace lemmacheck {
namespace detail {

/// A symbol that may depend on unknowns. It can be used as a Symbol if it does not, and always as a
/// Real.
class Decoded {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Decoded(Real index = 0) : index_(std::move(index)) {}
  operator Symbol() const { return as_count(index_); }
  operator const Real&() const { return index_; }
  // NOLINTEND(google-explicit-constructor)

  Formula operator==(const std::convertible_to<Real> auto& other) const {
    return index_ == Real(other);
  }
  Formula operator!=(const std::convertible_to<Real> auto& other) const {
    return index_ != Real(other);
  }

 private:
  Real index_;
};

}  // namespace detail

/// What one head computed at one position.
struct HeadTrace {
  RealVector query;
  RealVector key;
  RealVector value;
  RealVector attended;  ///< a of (1) or (2)
  friend bool operator==(const HeadTrace&, const HeadTrace&) = default;
};

struct LayerTrace {
  std::vector<HeadTrace> heads;
  RealVector after_attention;     ///< h^(l − 0.5)
  RealVector after_feed_forward;  ///< h^(l)
  friend bool operator==(const LayerTrace&, const LayerTrace&) = default;
};

/// Every vector of the forward pass at one position, in any arithmetic and from any engine.
struct Trace {
  RealVector embedding;  ///< h^(0)
  std::vector<LayerTrace> layers;
  RealVector logits;
  detail::Decoded decoded;  ///< the index of the largest logit, the lowest on a tie
  Layout layout;
  Mask usual_mask = Mask::none;  ///< what a head that names none had

  /// The vector after that many layers.
  const RealVector& after(std::size_t layer) const {
    return layer == 0 ? embedding : layers.at(layer - 1).after_feed_forward;
  }
  /// The vector after the last layer, and one block of it.
  const RealVector& hidden() const { return after(layers.size()); }
  RealVector operator[](const Block& block) const { return slice(hidden(), block); }

  friend bool operator==(const Trace& a, const Trace& b);
};

/// The blocks of the embedding by name, and then those that each step changed.
std::ostream& operator<<(std::ostream& out, const Trace& trace);

}  // namespace lemmacheck
