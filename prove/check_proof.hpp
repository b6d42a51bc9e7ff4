#pragma once

#include "prove/proof_run.hpp"

// A body is ordinary code, so it could do one thing on symbolic inputs and another on concrete
// ones. This checks that the kernel's Theorem is about what the body does. docs/trust.md has the
// five rules.

namespace lemmacheck::detail {

/// How one run of a body ended.
struct Ending {
  enum Kind {
    passed,
    left_out,   ///< a precondition was not met
    failed,     ///< an assertion failed
    undecided,  ///< a comparison of reals got no answer
    broke,      ///< anything else stopped it
  };
  Kind kind = passed;
  std::string message{};
};

/// Draws a word of about that length, or nothing. It is called in a concrete run with this solver,
/// and may take the inputs before that word.
using WordSource =
    std::function<std::optional<Word>(const Solver&, std::size_t length, std::uint64_t seed)>;

struct ProofTask {
  /// Only its arithmetic counts. Each run gets a new solver.
  Solver arithmetic;
  /// It takes its inputs from the solver that it is given, or from the current ProofRun.
  std::function<Ending(const Solver&)> body;
  /// The names of the proofs that asked for this one as a lemma, and then its own name.
  std::vector<std::string> names{};
  bool has_a_length = false;
  bool keeps_scripts = false;
  unsigned effort = Solver::usual_effort;
  /// One for each unknown word, in their order. It is empty if that word has no generator.
  std::vector<WordSource> word_sources{};
  bounds::Limits limits{};
  /// It is called while the body runs, and says where that is, such as "model.py:12".
  std::function<std::string()> place{};
};

struct ProofResult {
  enum Kind {
    unsettled,
    proved,
    refuted,   ///< the body's last run was on a concrete case that did not pass
    left_out,  ///< a precondition is false whatever the unknowns are
  };
  Kind kind = unsettled;
  std::string reason{};  ///< if it is unsettled or left out
  /// It is set exactly if the kind is `proved`.
  std::optional<Theorem> theorem{};
  /// The theorem that arbitrarily long words meet the preconditions, if that was proved.
  std::optional<Theorem> unbounded_length{};
  /// Whether the theorem has an induction over a number of steps that is proved to have no bound.
  bool is_for_every_step = false;
  /// If it is unsettled and the task keeps scripts: the goals that remain, in SMT-LIB 2.
  std::vector<std::string> open_scripts{};
  /// If it is unsettled, the share of a finite domain that bounds have proved.
  double settled = 0;
};

inline ProofResult unsettled(std::string reason) { return {.reason = std::move(reason)}; }

/// Runs the body on symbolic inputs, has its obligations proved, and runs it on concrete cases.
ProofResult check_proof(const ProofTask& task);

/// The same without concrete cases, for a lemma that is to be applied. Its Theorem is true whatever
/// the body does on those.
ProofResult prove_lemma(const ProofTask& task);

}  // namespace lemmacheck::detail
