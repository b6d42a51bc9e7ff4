#pragma once

#include "prove/body_run.hpp"
#include "prove/search/pace.hpp"
#include "prove/search/thorough.hpp"

namespace lemmacheck::detail {

/// Runs the body of a proof on concrete cases. Each function that runs some gives a result as soon
/// as one of them fails, and nothing otherwise. It shrinks a failing word first.
class ConcreteRuns {
 public:
  /// The context and the inputs are those of the symbolic run. All three must outlive this.
  ConcreteRuns(const ProofTask& task, Context& context, const Inputs& inputs)
      : task_(task), context_(context), inputs_(inputs) {}

  std::optional<ProofResult> try_cases(const std::vector<Counterexample>& cases);
  /// One case in the proof's own arithmetic.
  std::optional<ProofResult> try_input(const RealVector& values);
  /// A few words that need no solver.
  std::optional<ProofResult> try_random_words();
  /// Cases that should meet the preconditions. `witness` is the result of `find_witness`.
  std::optional<ProofResult> try_within_preconditions(const smt::Result& witness, Breadth breadth);
  /// The cases at which Z3 doubts the obligation, up to that length.
  std::optional<ProofResult> try_suspects(const Unproved& open, std::size_t longest = SIZE_MAX);
  /// A short search among longer words. It keeps none of its runs, so no proof depends on its time.
  std::optional<ProofResult> try_likely_failures(const Unproved& open) const;
  /// Z3 cannot tell at which length a scan first reaches some value. So if the open obligation has
  /// a scan, this tries longer and longer words.
  std::optional<ProofResult> try_long_words(const Unproved& open);
  /// A theorem says nothing of its exceptions, so each must be run. This also gives a result if one
  /// of them is undecided, or if the time runs out.
  std::optional<ProofResult> try_exceptions(const Theorem& theorem);

  /// The cases so far that passed or were left out, each with its run.
  const std::vector<std::pair<Counterexample, BodyRun>>& finished() const { return finished_; }
  /// The length of the shortest word that was not run for lack of time.
  std::optional<std::size_t> too_long() const { return too_long_; }

 private:
  BodyRun run_on(const Counterexample& values);
  ProofResult refuted_by(Counterexample values, Ending::Kind how);
  bool has_generators() const;
  Counterexample with_drawn_word(Counterexample values, std::size_t w, const WordKind& kind);
  std::vector<Counterexample> with_drawn_words(std::vector<Counterexample> cases);

  const ProofTask& task_;
  Context& context_;
  const Inputs& inputs_;
  std::vector<std::pair<Counterexample, BodyRun>> finished_;
  Pace pace_;
  std::optional<std::size_t> too_long_;
  std::uint64_t words_drawn_ = 0;
};

}  // namespace lemmacheck::detail
