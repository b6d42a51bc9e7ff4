#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <vector>

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"
#include "lib/transformer/map.hpp"
#include "lib/transformer/positional_table.hpp"

namespace lemmacheck {

/// How a head turns scores into weights.
enum class Rule {
  softmax,
  average_hard,    ///< the mean over the best scores
  leftmost_hard,   ///< the first of them
  rightmost_hard,  ///< the last of them
};

/// Which positions j a position i sees. One that sees none gets the zero vector.
enum class Mask {
  none,                 ///< all
  causal,               ///< j ≤ i
  strictly_causal,      ///< j < i
  anticausal,           ///< j ≥ i
  strictly_anticausal,  ///< j > i
};

/// The sinusoidal PE (cos i·ω_1, sin i·ω_1, cos i·ω_2, …).
RealVector sinusoid(const Real& i, const RealVector& frequencies);

struct Norm {
  enum Kind {
    layer,      ///< the RMS norm of x − mean(x)
    rms,        ///< x / √(mean of squares + ε)
    euclidean,  ///< x / √(sum of squares + ε)
  };
  Kind kind = layer;
  Real epsilon;
  /// Optional. Each coordinate of the result is multiplied by its gain, and then gets its bias.
  RealVector gain;
  RealVector bias;
  /// If there are any, each P·x is normalised alone, and the results stand one after another.
  std::vector<Matrix> projections;
  /// Whether a vector of length 0 gives 0. Otherwise that is 0/0, unless there is an ε.
  bool keeps_zero = false;
};

/// One attention head. The defaults are Definition A.1, and an empty matrix or bias is none. Here
/// and below, a Block or a Form can stand for a matrix.
struct Head {
  Matrix query;         ///< head size × width
  Matrix key;           ///< head size × width
  Matrix value;         ///< value size × width
  OutputMatrix output;  ///< width × value size: this head's columns of O
  /// Unless set, hardmax (`average_hard`) in the rationals and the softmax elsewhere.
  std::optional<Rule> rule{};
  /// Unless set, causal in chain of thought and Coconut, and none elsewhere.
  std::optional<Mask> mask{};
  RealVector query_bias{}, key_bias{}, value_bias{};
  /// Each takes the place of its matrix.
  VectorMap query_map{}, key_map{}, value_map{};
  /// A score is ⟨q, k⟩·scale(n) / temperature.
  detail::LengthMap scale{};
  Real temperature = 1;
  /// At position i, coordinates 2k and 2k + 1 of q and k turn by the angle i·rotary[k].
  RealVector rotary{};
  /// A function of the position i that attends and a position j that it sees, which is added to
  /// their score last. ALiBi's is −slope·(i − j).
  detail::PairMap score_bias{};
  /// Unless it is 0, position i sees only those j of its mask for which |i − j| < window.
  std::size_t window = 0;
};

/// x ← x + O·(a_1, …, a_H) + b_O, then x ← x + FF(x). A norm before a sublayer changes only what
/// that reads, and one after it replaces x.
struct Layer {
  std::vector<Head> heads;
  FeedForward feed_forward;
  /// Takes the place of the feed-forward network.
  VectorMap map{};
  /// Without it, x ← FF(x).
  bool feed_forward_residual = true;
  RealVector attention_bias{};
  std::optional<Norm> before_attention{}, after_attention{};
  std::optional<Norm> before_feed_forward{}, after_feed_forward{};
};

namespace detail {
/// The rule of a head that names none.
inline Rule usual_rule(const NumberSystem& numbers) {
  return numbers.is_exact() ? Rule::average_hard : Rule::softmax;
}
/// The size of what the norm gives, if there is one, for a vector of that size.
std::size_t size_after(const std::optional<Norm>& norm, std::size_t size);
/// Whether two positions with the same query may score or see the same key differently.
inline bool is_relative(const Head& head) { return head.score_bias || head.window > 0; }
inline bool has_a_map(const Head& head) { return head.query_map || head.key_map || head.value_map; }
}  // namespace detail

/// Weights, their architecture, names for their coordinates, and nothing else.
struct Transformer {
  /// A function of the position i and the length n, and the block to which it is added.
  struct PositionBlock {
    Block block;
    detail::PositionMap function;
  };

  Layout layout;
  Matrix word_embedding;  ///< symbols × width: row x is WE(x)
  /// With no positions, it adds nothing and sets no limit on the length.
  PositionalTable positional;
  std::vector<Layer> layers;
  Matrix output;  ///< a row of width entries for each logit
  /// PE(i, n) over the whole width, added after the table's.
  detail::PositionMap position_function{};
  std::optional<Norm> before_output{};
  RealVector output_bias{};
  /// PE(i, n) block by block, added last.
  std::vector<PositionBlock> positions{};
  /// In a looped model, so many of the first layers and of the last run only once.
  std::size_t layers_before_loop = 0;
  std::size_t layers_after_loop = 0;

  std::size_t width() const { return layout.width(); }
  std::size_t symbols() const { return word_embedding.rows(); }
};

/// Throws std::invalid_argument, naming the matrix, if the shapes do not fit together.
void validate(const Transformer& model);

/// Nonzero weights and biases, by part. A proof cannot count them if one is symbolic.
struct ParameterCount {
  std::size_t embeddings = 0;  ///< WE and OUT
  std::size_t positional = 0;
  std::size_t attention = 0;
  std::size_t feed_forward = 0;

  std::size_t total() const { return embeddings + positional + attention + feed_forward; }
};
ParameterCount count_parameters(const Transformer& model);
std::size_t count_parameters(const FeedForward& network);

/// The forward pass met something that has no value, such as √2 in the rationals, the norm of the
/// zero vector, or an overflow in a float.
class Undefined : public std::domain_error {
 public:
  /// Both count from 1. Layer 0 is the embedding, and OUT is one more than the last.
  Undefined(const std::string& message, Position position, std::size_t layer)
      : std::domain_error(message), position_(position), layer_(layer) {}

  Position position() const { return position_; }
  std::size_t layer() const { return layer_; }

 private:
  Position position_;
  std::size_t layer_;
};

/// Every rounded exponential of a softmax was 0, so its weights are 0/0.
class UndefinedSoftmax : public Undefined {
 public:
  UndefinedSoftmax(Position position, std::size_t layer, std::size_t head);
  std::size_t head() const { return head_; }

 private:
  std::size_t head_;
};

}  // namespace lemmacheck
