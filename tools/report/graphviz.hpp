#pragma once

#include <map>
#include <optional>
#include <string>

#include "lib/graph/graph.hpp"

namespace lemmacheck::detail {

/// Draws graphs with Graphviz's `dot`, if that is on the PATH.
class Graphviz {
 public:
  /// An <svg> element, with each node's value if there is an input. Nothing, if the graph is too
  /// large to read or `dot` does not work.
  std::optional<std::string> draw(const Graph& graph, const std::optional<Word>& input);

  /// Whether `dot` was needed and did not work.
  bool has_failed() const { return has_failed_; }

 private:
  std::map<std::string, std::optional<std::string>> drawn_;
  bool has_failed_ = false;
};

/// The graph in the DOT language.
std::string dot_text(const Graph& graph, const std::optional<Word>& input);

}  // namespace lemmacheck::detail
