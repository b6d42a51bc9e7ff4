#pragma once

#include <rapidcheck/Random.h>

#include "harness/detail/registry.hpp"
#include "harness/detail/settings.hpp"

// The cases of a claim: drawn at random, or enumerated.

namespace lemmacheck::detail {

/// FNV-1a. Unlike std::hash, it is the same under every compiler.
constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

/// Names one random case. Nothing else affects its values, so jobs and shards can share a run.
struct CaseKey {
  std::uint64_t number = 1;   ///< from 1
  std::uint64_t attempt = 0;  ///< how many draws for this number were discarded before
};

/// A random case, with the ways to shrink each of its values.
class DrawnCase {
 public:
  /// Throws whatever a generator throws.
  DrawnCase(const RegisteredClaim& claim, const SearchSettings& settings, const CaseKey& key);

  const Values& values() const { return values_; }
  rc::Seq<rc::Shrinkable<std::any>> shrinks(std::size_t field) const {
    return trees_[field].shrinks();
  }
  /// Whether a later value is drawn from this one, other than the arithmetic.
  bool has_dependents(std::size_t field) const;
  /// With one value replaced, and those that depend on it drawn again. Variant 0 draws them from
  /// their original random streams.
  DrawnCase with(std::size_t field, const rc::Shrinkable<std::any>& smaller,
                 std::uint64_t variant) const;

  /// The same case in F_(s+1), if it has an F_s after this field that is not yet its last.
  std::optional<DrawnCase> with_one_more_bit(std::size_t field) const;

 private:
  rc::Shrinkable<std::any> draw(std::size_t field, std::uint64_t variant) const;

  const RegisteredClaim* claim_;
  rc::Random::Key stream_;
  int size_;
  std::vector<rc::Shrinkable<std::any>> trees_;
  Values values_;
};

/// Visits every combination of the claim's lists in order, with its number from 1, for as long as
/// `visit` returns true.
void enumerate(const RegisteredClaim& claim,
               const std::function<bool(std::uint64_t number, const Values&)>& visit);

}  // namespace lemmacheck::detail
