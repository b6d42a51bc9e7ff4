#pragma once

#include <chrono>
#include <functional>

#include "prove/bounds/evaluation.hpp"
#include "prove/bounds/statements.hpp"

// Branch and bound: covers a finite domain with boxes, in each of which bounds show a statement.

namespace lemmacheck::detail::bounds {

/// What to do with a box in which the statement is undecided. No advice can make a false proof.
struct Advice {
  /// How to `split` it.
  Index variable = no_index;
  std::vector<Index> label_of_value{};
  /// The instructions to compute again in its parts.
  std::vector<Index> stale{};
  /// An input at which the statement seems to be false.
  std::optional<Point> suspect{};
  /// The instruction that adds most to the doubt.
  Index loosest = no_index;
  std::uint64_t work = 0;  ///< the work that it took to give this advice
};
/// Several threads call it at once. The box has more than one input.
using Strategy = std::function<Advice(Evaluation&)>;

struct Limits {
  std::uint64_t work = UINT64_MAX;  ///< as an Evaluation counts it
  std::optional<std::chrono::steady_clock::time_point> deadline{};
  unsigned threads = 1;
  /// It is called from time to time, with the share that is settled.
  std::function<void(double)> on_progress{};
};

struct Outcome {
  enum Kind {
    proved,  ///< at every input but the exceptions
    /// At the last of the inputs. Exact arithmetic has confirmed that, unless it has a rounding
    /// error in it.
    refuted,
    open,
  };
  Kind kind = open;
  /// Each has a value for each token. Those of a proof are its exceptions, at which the statement
  /// depends on rounding errors. For an open outcome they are inputs at which nothing was decided.
  std::vector<RealVector> inputs{};

  /// The share of the domain on which a part of the statement is proved, on average over the parts
  /// that needed more than one box.
  double settled = 0;
  std::size_t parts = 0;
  std::uint64_t boxes = 0;
  /// The instruction that most often kept a box open.
  std::optional<Instruction> loosest{};
};

/// Whether the statement is true wherever the hypotheses are.
Outcome cover(const Hypotheses& hypotheses, const Formula& statement, const Strategy& strategy,
              const Limits& limits);

}  // namespace lemmacheck::detail::bounds
