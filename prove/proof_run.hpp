#pragma once

#include "prove/any_word.hpp"
#include "prove/kernel/context.hpp"
#include "prove/search/concrete_cases.hpp"
#include "prove/solver.hpp"

namespace lemmacheck::detail {

/// A precondition or an assertion that a body made.
struct Event {
  bool is_precondition;
  Formula statement;
  std::string step{};
  RealVector values{};  ///< those that an assertion compares
};

/// What one run of a body did.
struct Transcript {
  Inputs inputs;
  std::vector<Event> events;
  std::vector<Theorem> lemmas;  ///< those that it applied
  RealVector steps;             ///< the number of steps of each decoder that it called
  /// The first thing that the library refused, whether or not the body caught that.
  std::string refusal;
  /// The first answer that it got from `Solver::prove` and that was no proof.
  std::optional<Answer> unproved_answer;
};

/// The context of one run of a proof's body, on symbolic or on concrete inputs. It hands out the
/// inputs, passes the body's statements on to the kernel, and writes the transcript.
class ProofRun final : public RunContext {
 public:
  struct Options {
    std::span<const std::string> names{};  ///< as a ProofTask has them
    bool has_a_length = false;
    /// If it is set, the inputs are these, and zeros after them.
    const Counterexample* given = nullptr;
    /// In a replay, the first run.
    const Transcript* replayed = nullptr;
    /// The event at this index is treated as a precondition that is not met.
    std::size_t unmet_event = SIZE_MAX;
  };
  ProofRun(Context& context, const Options& options);
  ~ProofRun() override;

  /// The run on this thread, or null.
  static ProofRun* current();
  /// The run that uses this context, or null. In another proof, throws std::invalid_argument.
  static ProofRun* of(const Context& context);
  /// The run to which a precondition or an assertion belongs, or null.
  static ProofRun* for_statement(const Formula& statement);

  Context& context() const { return context_; }
  std::span<const std::string> names() const { return options_.names; }
  bool has_given_inputs() const { return options_.given != nullptr; }
  bool has_a_length() const { return options_.has_a_length; }
  /// Whether there is anything to prove: an unknown input, or an unknown s.
  bool is_symbolic() const;

  /// Only a token has an alphabet.
  Real next_number(Input::Role role, std::size_t alphabet = 0);
  /// The length is made once, and then returned again. These four throw UnmetHypothesis if the
  /// given values do not fit together.
  Real length();
  Real next_position();
  Real next_count();
  AnyWord next_word(const WordKind& kind);

  // Each returns whether the body goes on.
  bool assume(const Formula& precondition);
  bool conclude(const Formula& conclusion, const std::string& step, RealVector values);
  /// For `Solver::prove`, whose answer the body can read.
  Answer ask(const Formula& conclusion, const std::function<Answer()>& solve);
  /// The result of `prove`, or in a replay the theorem that it gave at this point.
  const Theorem& lemma(const std::function<Theorem()>& prove);

  bool is_a_proof() const override { return true; }
  void on_refusal(const std::string& message) override;
  void on_side_condition(const std::shared_ptr<Scope>& scope) override;

  Transcript transcript;
  /// How many more calls of callbacks are compared with their formulas. Sums may be nested, so
  /// without a limit a long word would take too long.
  std::size_t calls_left = 10'000;

 private:
  /// Returns false inside a callback, whose statements are no events.
  bool record(Event event);

  Context& context_;
  Options options_;
  std::size_t numbers_given_ = 0, words_given_ = 0;
  std::optional<Real> length_;
};

/// The context of a case that is no proof. Its body may use solvers of its own.
class SolverAudit final : public RunContext {
 public:
  /// Throws NotProved if a solver gave an answer that was no proof, or if something that was
  /// computed from its unknowns may have no value.
  void require_only_proofs();
  void on_side_condition(const std::shared_ptr<Scope>& scope) override { scopes_.insert(scope); }

  bool has_unproved_answer = false;

 private:
  std::set<std::shared_ptr<Scope>> scopes_;
};

}  // namespace lemmacheck::detail
