#pragma once

#include <lemmacheck.hpp>

// Shorthand for files that hold many claims about one part of the paper.

namespace lemmacheck::paper {

/// `Part{"Theorem 3.5"}(id, {"Eq. 42"}, subject, statement)` is the spec of a claim about it.
struct Part {
  const char* name;

  Spec operator()(const std::string& id, std::vector<std::string> equations, Subject subject,
                  const std::string& statement) const {
    equations.insert(equations.begin(), name);
    return {.id = id, .refs = equations, .subject = subject, .statement = statement};
  }
};

inline constexpr Part lemma_b_8{"Lemma B.8"};
inline constexpr Part theorem_3_5{"Theorem 3.5"};
inline constexpr Part theorem_3_6{"Theorem 3.6"};

/// The same claim, expected to fail at this place within `cases` cases.
inline Spec refuted(Spec spec, const FailurePlace& place, const std::string& control,
                    std::size_t cases = Spec().cases) {
  spec.expected = Verdict::refuted;
  spec.fails_at = place;
  spec.control = control;
  spec.cases = cases;
  return spec;
}

/// The same claim, whose generator must reach these classes.
inline Spec covering(Spec spec, std::vector<Cover> covers) {
  spec.covers = std::move(covers);
  return spec;
}

/// The graphs that the printed constructions trip over.
inline std::vector<Cover> hard_graphs() {
  return {{"graph has: a function at two arities", 15},
          {"graph has: a constant", 8},
          {"graph has: an output that feeds a gate", 20},
          {"graph has: 2^k + 1 nodes", 10},
          {"graph depth: 5-8", 5},
          {"graph fan-in: 5-8", 5}};
}

/// Those, with approximators at the edge of (12).
inline std::vector<Cover> hard_trials() {
  std::vector<Cover> covers = hard_graphs();
  covers.insert(covers.end(), {{"distortion error: exactly 1/3", 50},
                               {"distortion has: a huge value", 25},
                               {"distortion has: ballast", 25},
                               {"distortion has: junk", 25},
                               {"saturations: any", 50}});
  return covers;
}

}  // namespace lemmacheck::paper
