#pragma once

#include <string>

namespace lemmacheck::detail {

/// What `--help` says of this suite. The names for its examples are the suite's own, where it has
/// one of that kind.
struct SuiteNames {
  std::string description;
  std::string paper = "PAPER";
  std::string finding = "FINDING";
  std::string claim = "CLAIM";
  std::string group = "GROUP";
  std::string reference = "REFERENCE";
  std::string field = "FIELD";
};
SuiteNames names_of_this_suite();

}  // namespace lemmacheck::detail
