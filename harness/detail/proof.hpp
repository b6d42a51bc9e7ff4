#pragma once

#include "generators/range.hpp"
#include "harness/detail/field.hpp"
#include "prove/detail/word_kind.hpp"

// Claims whose cases have a solver's unknowns.

namespace lemmacheck::detail {

using Body = std::function<void(Earlier)>;

/// A proof is neither earned nor refuted. Its message is the whole reason for the error.
class NotProved : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws NotProved unless the answer is a proof. Only a run on plain numbers fails an assertion,
/// so this ends the body, and the harness then looks for such a run.
void require_proof(const Answer& answer);
/// The truth of a conclusion about numbers. One about unknowns is proved, or throws NotProved.
bool is_shown(const Formula& conclusion, const std::string& step = "an assertion");
/// The truth of a hypothesis about numbers. One about unknowns is assumed from here on.
bool is_met(const Formula& hypothesis);

const Solver& solver_in(Earlier values);
/// Appends a field that has its list, and reads all the earlier ones.
CaseSpaces with_listed(CaseSpaces spaces, Field field);
Formula are_elements(const RealVector& x, const NumberSystem& numbers);

CaseSpaces with_solver(CaseSpaces spaces, const Solver& solver);
/// Each adds a field: one Real, or a RealVector of each of the sizes.
CaseSpaces with_unknown(CaseSpaces spaces, const std::string& name);
CaseSpaces with_unknowns(CaseSpaces spaces, const std::string& name,
                         const std::function<gen::Range(Earlier)>& sizes);

/// Each adds a field of a proof for every length: a Real, a Real or an AnyWord.
CaseSpaces with_length(CaseSpaces spaces, const std::string& name);
CaseSpaces with_position(CaseSpaces spaces, const std::string& name);
CaseSpaces with_word(CaseSpaces spaces, const std::string& name,
                     const std::function<WordKind(Earlier)>& kind);

/// The body of a proof, which passes only if the proof is earned. It fails as the body does on a
/// plain case, and otherwise throws NotProved.
Body earning(std::string id, Body body, std::vector<Field> fields);

/// A proof whose body is running.
struct RunningProof {
  std::string id;
  Solver solver;
};
/// The last has been asked for by the one before it.
extern thread_local std::vector<RunningProof> running_proofs;
/// The plain case that refuted the latest proof, if one did.
extern thread_local std::optional<Values> proposed_case;

/// The body of a claim that has no `proved_in`, but declares itself proved. It throws NotProved if
/// it passes in spite of a solver's answer.
Body heeding_answers(Body body);

}  // namespace lemmacheck::detail
