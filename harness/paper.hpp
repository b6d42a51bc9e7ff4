#pragma once

#include <string>
#include <vector>

// Papers and their faults. Like claims, they are declared at namespace scope.

namespace lemmacheck {

struct PaperSpec {
  /// A lemma that the overview of a run opens with, and the claims that check it.
  struct KeyResult {
    std::string name;
    std::vector<std::string> claims;
    std::string meaning{};  ///< what the lemma says, in one ordinary sentence
  };

  /// In lower-case letters, digits, "-" and "_": "xu-sato".
  std::string id;
  std::string title;
  /// Where to find it: "arXiv 2509.25239".
  std::string source;
  /// Which text was checked, and how it was obtained.
  std::string version;
  /// One sentence on what stands.
  std::string conclusion;
  /// What the claims leave out, and why.
  std::string not_covered;
  /// Whatever else a reader of the findings should know, one paragraph each.
  std::vector<std::string> notes;
  std::vector<KeyResult> key_results;
};

/// From the gravest down.
enum class Severity {
  statement,  ///< a lemma or theorem is false as stated
  unproved,   ///< the proof gives less than is stated, and whether the statement is true is open
  proof,      ///< the statement stands, but its construction needs other weights or another idea
  local,      ///< a sentence or one changed constant mends it
  typo,       ///< notation only
};

/// A second way to mend a fault, with the claims that run it.
struct OtherRepair {
  std::string repair;
  std::vector<std::string> repaired_by;
};

/// One cause, however many claims show it. Its status comes from the run.
struct FindingSpec {
  /// The paper's id, a dot and a name: "xu-sato.gate".
  std::string id;
  Severity severity = Severity::local;
  /// As a claim's.
  std::vector<std::string> refs;
  /// What is wrong and what to change, in one line each.
  std::string summary;
  std::string repair;
  /// Claims that are to be refuted. The first gives the counterexample. Without any, the finding
  /// is an argument. Here and below, a claim brings its twin in the rationals with it.
  std::vector<std::string> shown_by;
  /// Claims that run `repair` as it is worded, and are to hold. Those that a solver proves in a run
  /// are quoted under it.
  std::vector<std::string> repaired_by;
  /// The step as the paper has it, and why it fails.
  std::string printed;
  std::string why;
  /// What the authors might reply, and so on, one paragraph each.
  std::vector<std::string> notes;
  std::vector<OtherRepair> other_repairs;
};

struct Paper {
  explicit Paper(const PaperSpec& spec);
};

struct Finding {
  explicit Finding(const FindingSpec& spec);
};

}  // namespace lemmacheck
