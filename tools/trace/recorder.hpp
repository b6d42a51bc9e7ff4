#pragma once

#include <list>

#include "lib/model/detail/pass.hpp"
#include "tools/trace/trace.hpp"

namespace lemmacheck::detail {

/// What one head made of the positions that it saw. The weights are empty if they have no value.
struct Attention {
  Rule rule;
  Mask mask;
  std::size_t window;
  Block seen;
  RealVector scores;
  RealVector weights;
};

struct RecordedPosition {
  Position position;
  Trace trace;
  std::vector<std::vector<Attention>> attention;  ///< by layer and head
  std::vector<RealVector> hidden_units;           ///< by layer; none where no network ran
};

/// A run of a transformer, which has positions, or of one part of a model, which has vectors.
struct RecordedPass {
  std::size_t number;
  std::string what;
  NumberSystem numbers;
  Layout layout{};
  std::list<RecordedPosition> positions{};
  PassObserver::NamedVectors vectors{};

  std::size_t length = 0;  ///< how many positions ran, whether or not they were kept
  std::size_t layers = 0;
  Extent extent{};
  /// A decoder's steps are one pass. They are recognised by the traces that they share.
  const void* source = nullptr;
};

struct Recording {
  std::list<RecordedPass> passes;
  std::size_t passes_run = 0;
  bool is_cut_short = false;  ///< some that were chosen had to be left out
  bool had_unknowns = false;
};

/// Keeps the chosen passes and positions of all that this thread runs while it exists.
class Recorder : PassObserver {
 public:
  Recorder(const TraceChoice& choice, std::optional<Position> failed_position);

  const Recording& recording() const { return recording_; }

 private:
  void on_pass(const Transformer& model, const NumberSystem& numbers, const Extent& extent,
               const std::vector<Trace>& traces) override;
  void on_part(const char* part, const NumberSystem& numbers, NamedVectors vectors) override;
  void on_layout(const Layout& layout) override;
  void on_restart() override;

  /// Null if the new pass is not chosen.
  RecordedPass* start_pass(const std::string& what, const NumberSystem& numbers);
  RecordedPass* pass_continued_by(const std::vector<Trace>& traces, const Extent& extent);
  void keep_within_budget();

  RunContext context_;
  TraceChoice choice_;
  std::optional<Position> failed_position_;
  Recording recording_;
  std::size_t numbers_kept_ = 0;
};

/// The recording as tables, with the place that failed first.
TraceView view_of(const Recording& recording, const Where& failed_at, TraceChoice choice);

}  // namespace lemmacheck::detail
