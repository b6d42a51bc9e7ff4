#pragma once

#include <filesystem>
#include <string>

#include "harness/detail/settings.hpp"
#include "harness/spec.hpp"

namespace lemmacheck::detail {

/// Where a suite's program and files are.
struct Suite {
  std::filesystem::path program;
  std::filesystem::path build;  ///< the folder to give to ctest --test-dir, if there is one
  std::filesystem::path output;
  std::filesystem::path pinned_cases;

  /// From argv[0] and what lemmacheck_add_suite knows, with the environment's choices put in. An
  /// installed program has no output folder, and its pinned cases are relative to it.
  Suite resolved() const;

  /// Where unexpected failures are saved.
  std::filesystem::path failures() const { return output / "failures"; }
  /// Where other reported cases go. They are never read back.
  std::filesystem::path other_cases() const { return output / "cases"; }

  // Commands that the user can paste into the shell from which they started the run.

  std::string start() const;
  std::string replay(const std::filesystem::path& file) const;
  /// Runs the search again, as far as this case, without trying saved cases first.
  std::string rerun(const Spec& spec, const SearchSettings& settings,
                    std::uint64_t case_number) const;
};

/// A variable's value, or nothing.
std::string environment(const char* variable);
/// Quoted for the shell, unless it is plain.
std::string shell_word(const std::string& text);
/// The same, and relative to the user's shell if it lies below that.
std::string shell_path(const std::filesystem::path& path);

}  // namespace lemmacheck::detail
