#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "lib/transformer/layout.hpp"

// The figures of a suite's report. A suite computes the numbers, and these draw them.

namespace lemmacheck::detail {

struct Curve {
  std::string name;
  std::vector<std::pair<Rational, Rational>> points;
};

struct Plot {
  std::string title;
  std::string x_name;
  std::vector<Curve> curves;  ///< at most three
  std::vector<Curve> wanted;  ///< drawn as wide bands behind them; the first names them all
};

/// A residual vector at one point of the forward pass.
struct Stage {
  std::string name;
  Vector state;
};

std::string plot_svg(const Plot& plot);
/// One row for each block and one column for each stage, with what a stage changed marked.
std::string residual_svg(const Layout& layout, const std::vector<Stage>& stages);

/// Declaring one at namespace scope puts it in the program's reports. It is `about` a finding, or
/// about a claim of a key result, and stands beside that.
struct Figure {
  using Draw = std::function<std::vector<std::string>()>;  ///< gives each panel as SVG

  Figure(const std::string& about, const std::string& title, const std::string& caption,
         const Draw& draw);
};

}  // namespace lemmacheck::detail
