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

inline constexpr Part theorem_3_5{"Theorem 3.5"};
inline constexpr Part theorem_3_6{"Theorem 3.6"};

/// The same claim, expected to fail at this place.
inline Spec refuted(Spec spec, const FailurePlace& place, const std::string& control) {
  spec.expected = Verdict::refuted;
  spec.fails_at = place;
  spec.control = control;
  return spec;
}

}  // namespace lemmacheck::paper
