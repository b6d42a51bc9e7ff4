#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ctest/harness/detail/commands.hpp"
#include "ctest/harness/detail/results.hpp"
#include "ctest/harness/detail/suite.hpp"

// The commands about claims. Each returns its exit status, and throws std::invalid_argument on a
// wrong call or bad input.

namespace lemmacheck::detail {

struct CheckOptions {
  std::vector<std::string> patterns;
  Settings settings;
  bool with_long = false;
  bool json = false;
};

/// Checks the chosen claims, with a progress line on a terminal.
Results check_with_progress(const CheckOptions& options, const SuiteFolders& folders,
                            const std::function<void(const ClaimResult&)>& on_result);

int list_command(const std::vector<std::string>& patterns, bool json);
int check_command(const CheckOptions& options, const SuiteFolders& folders,
                  const Commands& commands);
int replay_command(const std::vector<std::string>& files, const Settings& settings);
int merge_command(const std::vector<std::string>& files, bool json, const SuiteFolders& folders,
                  const Commands& commands);

}  // namespace lemmacheck::detail
