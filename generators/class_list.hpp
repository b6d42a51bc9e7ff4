#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace lemmacheck {

/// The classes that one named value of a case is in, for `--stats` and `covers`.
struct Classes {
  std::string name;
  std::set<std::string> found;

  /// Adds "name topic: kind".
  void put(const std::string& topic, const std::string& kind);
  /// The kind is "0", "1", "2", "3-4", "5-8" and so on.
  void count(const std::string& topic, std::uint64_t count);
  /// Adds "name has: feature", if it is so.
  void has(bool condition, const std::string& feature);
};

/// A type has no classes, unless there is an overload for it in its own namespace.
template <class T>
void classify(Classes& /*classes*/, const T& /*value*/) {}

}  // namespace lemmacheck
