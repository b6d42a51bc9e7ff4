#pragma once

#include <filesystem>

namespace lemmacheck {

/// Where a suite was built. lemmacheck_add_suite fills this in.
struct SuiteFolders {
  std::filesystem::path build;         ///< the folder to give to ctest --test-dir
  std::filesystem::path failures;      ///< where unexpected failures are saved
  std::filesystem::path other_cases;   ///< where other reported cases go; they are never read back
  std::filesystem::path pinned_cases;  ///< permanent regression cases, kept with the sources
};

/// The `main` of a suite: the command line, or GoogleTest's runner if given a --gtest_ flag.
int suite_main(int argc, char** argv, const SuiteFolders& folders);

}  // namespace lemmacheck
