#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lemmacheck {

/// What a claim checks.
enum class Subject {
  printed,   ///< a step as the paper prints it
  reading,   ///< one reading of a gap in the text
  repaired,  ///< a step after repair
  library,   ///< lemmacheck's own code
};

enum class Verdict {
  holds,
  refuted,
  error,         ///< no case ran, the search gave up, or something threw, crashed or hung
  skipped,       ///< an optional dependency is missing
  inconclusive,  ///< it was interrupted, or one shard cannot tell and the merged run decides
};

enum class Evidence {
  sampled,     ///< random cases: evidence, not proof
  exhaustive,  ///< every case of a finite domain
  proved,      ///< a solver's verdict on each case of a finite domain
};

/// Where a claim must fail. A failure anywhere else is an error.
struct FailurePlace {
  std::string step;   ///< as given to expect_equal, such as "Eq. 30"
  std::string block;  ///< optional; an index such as "[2]" is left off
};

/// A class of cases that a claim's generator must reach.
struct Cover {
  std::string name;    ///< as `check --stats` shows it: "graph has: a constant", or an RC_TAG
  double percent = 0;  ///< the least share of cases
};

/// Everything about a claim but its cases and its body.
struct Spec {
  /// "group.name" in lower case. It ends in "_refuted" exactly if that is the expected verdict.
  std::string id;
  /// One entry for each lemma, theorem and equation: "Lemma B.5", "Eq. 42".
  std::vector<std::string> refs;
  Subject subject = Subject::printed;
  /// One sentence.
  std::string statement;
  Verdict expected = Verdict::holds;
  FailurePlace fails_at;
  /// For a refuted claim: the id of the claim that holds once the repair is put in.
  std::string control;

  /// Only for a body that picks its own arithmetic: "fixed", "exact", "real" or a float's name.
  std::string arithmetic;

  /// Anything but `sampled` runs every combination of the claim's lists of values. The evidence of
  /// the result is awarded from what ran.
  Evidence evidence = Evidence::sampled;
  /// What those combinations are, in words.
  std::string domain;

  /// How many cases a sampled claim runs by default.
  std::size_t cases = 1000;
  /// A run of at least that many cases is an error if it clearly falls short of one of these.
  std::vector<Cover> covers;
  /// How many smaller cases may be tried after a failure.
  std::size_t shrink_budget = 10'000;
  /// Left out unless it is asked for.
  bool is_long = false;
  /// If not empty, the claim is skipped for this reason.
  std::string skip;
  /// The id of its Paper, which usually comes from a Topic. A claim about the library has none.
  std::string paper;
  /// How many times the usual work a proof may spend on each goal, from 1 to 40.
  unsigned effort = 1;
};

/// What several claims are about, said once. Each function gives the spec of one claim with that
/// subject. It is to be refuted if its id ends in "_refuted", and is enumerated if it has a domain.
///
///     const Topic lemma{"xu-sato", {"Lemma B.6"}};
///     lemma.printed("selector.line_16", {16}, "The hidden vector is x ⊙ (1 − e_i).")
///
/// The numbers are its equations, and `rest` has any other fields: `{.cases = 100}`.
struct Topic {
  std::string paper;
  std::vector<std::string> refs;

  using Text = const std::string&;
  using Equations = const std::vector<int>&;
  Spec printed(Text id, Equations equations, Text statement, const Spec& rest = {}) const;
  Spec reading(Text id, Equations equations, Text statement, const Spec& rest = {}) const;
  Spec repaired(Text id, Equations equations, Text statement, const Spec& rest = {}) const;
  Spec library(Text id, Equations equations, Text statement, const Spec& rest = {}) const;

  // The same, with no equations.
  Spec printed(Text id, Text statement, const Spec& rest = {}) const {
    return printed(id, {}, statement, rest);
  }
  Spec reading(Text id, Text statement, const Spec& rest = {}) const {
    return reading(id, {}, statement, rest);
  }
  Spec repaired(Text id, Text statement, const Spec& rest = {}) const {
    return repaired(id, {}, statement, rest);
  }
  Spec library(Text id, Text statement, const Spec& rest = {}) const {
    return library(id, {}, statement, rest);
  }
};

}  // namespace lemmacheck
