#pragma once

#include "harness/detail/results.hpp"
#include "lib/detail/names.hpp"

// What results and reports call each enumerator.

namespace lemmacheck::detail {

inline constexpr Names<Subject, 4> subject_names{{{Subject::printed, "printed"},
                                                  {Subject::reading, "reading"},
                                                  {Subject::repaired, "repaired"},
                                                  {Subject::library, "library"}}};

inline constexpr Names<Verdict, 5> verdict_names{{{Verdict::holds, "holds"},
                                                  {Verdict::refuted, "refuted"},
                                                  {Verdict::error, "error"},
                                                  {Verdict::skipped, "skipped"},
                                                  {Verdict::inconclusive, "inconclusive"}}};

inline constexpr Names<Evidence, 3> evidence_names{{{Evidence::sampled, "sampled"},
                                                    {Evidence::exhaustive, "exhaustive"},
                                                    {Evidence::proved, "proved"}}};

inline constexpr Names<Execution, 3> execution_names{{{Execution::no_model, "runs no model"},
                                                      {Execution::weights, "runs as weights"},
                                                      {Execution::map, "runs with a map"}}};

inline constexpr Names<Status, 4> status_names{{{Status::confirmed, "confirmed"},
                                                {Status::contradicted, "contradicted"},
                                                {Status::not_run, "not run"},
                                                {Status::argued, "argued"}}};

inline constexpr Names<FailureKind, 6> failure_names{{{FailureKind::assertion, "assertion"},
                                                      {FailureKind::exception, "exception"},
                                                      {FailureKind::crash, "crash"},
                                                      {FailureKind::timeout, "timeout"},
                                                      {FailureKind::interrupted, "interrupted"},
                                                      {FailureKind::gave_up, "gave_up"}}};

inline constexpr Names<Severity, 5> severity_names{{{Severity::statement, "statement"},
                                                    {Severity::unproved, "unproved"},
                                                    {Severity::proof, "proof"},
                                                    {Severity::local, "local"},
                                                    {Severity::typo, "typo"}}};

inline constexpr Names<Severity, 5> severity_meanings{
    {{Severity::statement, "a lemma or theorem is false as stated"},
     {Severity::unproved,
      "the proof gives less than is stated, and whether the statement is true is open"},
     {Severity::proof,
      "the statement stands, but its construction needs other weights or another idea"},
     {Severity::local, "a sentence or one changed constant mends it"},
     {Severity::typo, "notation only"}}};

inline std::string_view name_of(Subject subject) { return name_in(subject_names, subject); }
inline std::string_view name_of(Verdict verdict) { return name_in(verdict_names, verdict); }
inline std::string_view name_of(Evidence evidence) { return name_in(evidence_names, evidence); }
inline std::string_view name_of(Execution execution) { return name_in(execution_names, execution); }
inline std::string_view name_of(Status status) { return name_in(status_names, status); }
inline std::string_view name_of(FailureKind kind) { return name_in(failure_names, kind); }
inline std::string_view name_of(Severity severity) { return name_in(severity_names, severity); }
inline std::string_view meaning_of(Severity severity) {
  return name_in(severity_meanings, severity);
}

}  // namespace lemmacheck::detail
