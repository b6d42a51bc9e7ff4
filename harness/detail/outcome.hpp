#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/expect.hpp"

namespace lemmacheck::detail {

/// Why a case did not pass. Only an assertion refutes a claim.
enum class FailureKind { assertion, exception, crash, timeout, interrupted, gave_up };

struct Failure {
  FailureKind kind = FailureKind::assertion;
  std::string message;
  /// Which assertion or exception it was. Shrinking keeps this the same.
  std::string site;

  // From a Mismatch.
  Where where;
  std::optional<std::size_t> coordinate;
  std::string expected;
  std::string actual;
};

/// "argument" for "argument[2]".
inline std::string without_index(const std::string& block) {
  return block.substr(0, block.find('['));
}

/// What a body did with one case. It passed if neither of the first two is set.
struct Outcome {
  std::optional<Failure> failure;
  std::optional<std::string> discarded_by;
  std::vector<std::string> tags;
};

/// Runs a body, catching RC_ASSERT, RC_PRE, Mismatch, GoogleTest's assertions and any exception.
Outcome observe(const std::function<void()>& body);

/// The exception that is being handled.
Failure current_failure();

/// The tests that RapidCheck's `reproduce` string names, as "Suite/Name". Empty if it is not one.
std::vector<std::string> reproduced_ids(const std::string& reproduce);

}  // namespace lemmacheck::detail
