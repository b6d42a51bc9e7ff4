#pragma once

#include "harness/detail/search.hpp"

// What the passes of one case computed, as tables for a terminal or a page.

namespace lemmacheck::detail {

struct TraceTable {
  struct Cell {
    std::string text;
    std::optional<double> attention{};  ///< the weight that it shows, for a heat map
  };
  struct Row {
    std::string label;
    std::vector<Cell> cells;
    bool has_failed = false;
  };

  /// A table with no rows is a remark, which is all in its title.
  std::string title;
  std::string row_heading{};
  std::vector<std::string> columns{};
  std::vector<Row> rows{};
};

struct TraceSection {
  std::string title;
  std::vector<TraceTable> tables;
};
using TraceView = std::vector<TraceSection>;

/// Which part of a trace is wanted. Passes and positions count from 1, and layer 0 is the
/// embedding.
struct TraceChoice {
  std::optional<std::size_t> pass;
  std::optional<std::size_t> layer;
  std::optional<Position> position;
  /// Otherwise a long trace shows only the part around the failure.
  bool is_whole = false;
  /// Beyond so many numbers, the earliest passes and positions are left out.
  std::size_t most_numbers = 2'000'000;
};

/// How to read the cells.
inline constexpr std::string_view trace_legend =
    "A table leaves out the blocks that no row changes, and · marks a block that is unchanged. "
    "{3: 1} is a vector that is 0 but for a 1 at its coordinate 3. A value is exact unless it "
    "starts with ≈.";

/// Runs the case once more in a worker, with the reference engine, and returns what `render` makes
/// of its passes. The view opens at `failed_at`. Throws std::runtime_error if the worker fails.
std::string traced(const SavedCase& saved, const Where& failed_at, const TraceChoice& choice,
                   const Settings& settings,
                   const std::function<std::string(const TraceView&)>& render);

/// In lines of at most that many columns. Unless `is_whole`, it ends after a few screens.
std::string trace_text(const TraceView& view, std::size_t width, bool is_whole);

inline constexpr std::string_view how_to_see_more =
    "To see another part, give replay --trace a --position, a --layer or a --pass. To see all of "
    "it, add --whole.";

}  // namespace lemmacheck::detail
