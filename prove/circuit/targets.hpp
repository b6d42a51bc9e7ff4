#pragma once

#include <map>
#include <tuple>

#include "prove/circuit/watch.hpp"

// Where the heads of the first layer attend, whatever the tokens are.

namespace lemmacheck::detail {

/// Numbers the distinct values that it is given.
template <class T>
class Numbering {
 public:
  std::size_t operator()(const T& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }
  const T& operator[](std::size_t number) const { return *values_[number]; }
  std::size_t size() const { return values_.size(); }

 private:
  std::map<T, std::size_t> numbers_;
  std::vector<const T*> values_;
};

/// A position that gets weight from a head, on some tokens. On any pair of tokens that no match
/// covers, the exponential of its score is 0.
struct Target {
  struct Match {
    std::size_t own, theirs;  ///< the numbers of two sets of tokens
    Rational score;
    friend auto operator<=>(const Match&, const Match&) = default;
  };
  std::size_t values;  ///< the number of its table of values
  std::vector<Match> matches;
  friend bool operator==(const Target&, const Target&) = default;
  friend bool operator<(const Target& a, const Target& b) {
    return std::tie(a.values, a.matches) < std::tie(b.values, b.matches);
  }
};

/// What the heads at one position may attend to.
struct Sight {
  /// Each head's targets, in the order of their positions. A head that is_idle has none.
  std::vector<std::vector<Target>> targets;
  /// Where all those are, in the same order.
  std::vector<Position> positions;
};

struct TargetTables {
  Numbering<Word> token_sets;
  std::vector<std::vector<Vector>> values;  ///< each table has a value for each token
};

/// Whether it adds nothing, and its softmax is never 0/0.
bool is_idle(const Head& head);

/// Calls `visit` on positions 1 to `count`. The heads must be causal ones of the default
/// architecture. Throws GivenUp if one has more than 64 targets.
void find_targets(const Transformer& model, const FixedPoint& numbers, std::size_t count,
                  TargetTables& tables, const std::function<void(Position, const Sight&)>& visit);

}  // namespace lemmacheck::detail
