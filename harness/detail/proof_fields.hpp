#pragma once

#include "generators/range.hpp"
#include "harness/detail/field.hpp"

// The fields of a proof: its solver, and its unknowns. In a case that stands for many, an unknown
// is only a placeholder, since each run of the body gets new ones from a new solver.

namespace lemmacheck::detail {

const Solver& solver_in(Earlier values);

CaseSpaces with_solver(CaseSpaces spaces, const Solver& solver);

using Sizes = std::function<gen::Range(Earlier)>;
using Count = std::function<std::size_t(Earlier)>;
/// Each adds a field: one Real, or a RealVector of each of the sizes. With an alphabet, those are
/// tokens.
CaseSpaces with_unknown(CaseSpaces spaces, const std::string& name);
CaseSpaces with_count(CaseSpaces spaces, const std::string& name);
CaseSpaces with_unknowns(CaseSpaces spaces, const std::string& name, const Sizes& sizes,
                         const Count& alphabet = {});

/// Each adds a field of a proof for every length: a Real, or for a word an AnyWord. A saved case
/// gives them all or leaves them all out, since each depends on the length.
CaseSpaces with_length(CaseSpaces spaces, const std::string& name);
CaseSpaces with_position(CaseSpaces spaces, const std::string& name);
CaseSpaces with_word(CaseSpaces spaces, const std::string& name,
                     const std::function<WordKind(Earlier)>& kind,
                     const std::function<rc::Gen<Word>(Earlier)>& examples = {});

}  // namespace lemmacheck::detail
