#pragma once

#include <filesystem>
#include <string>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "ctest/unit/errors.hpp"
#include "formats/json.hpp"

namespace lemmacheck::test {

struct Ran {
  int status = -1;
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
  /// The one claim of a results document.
  Json claim() const { return json().at("claims").at(0); }
};

/// Runs programs as a user would, in an empty folder that also takes their saved cases.
class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  /// In the command, `lemmacheck`, `fixture`, `lengths`, `papers` and `traces` are programs, and
  /// $SOURCE is the project.
  Ran run(const std::string& command) const;
  /// Whether the command exits with 2, names the cause, and writes nothing to standard output.
  testing::AssertionResult is_refused(const std::string& command, const std::string& cause) const;

  /// Whether the command exits with 1, and shows that cause on standard output. The status alone
  /// does not tell a failed assertion from a crash or a time-out.
  testing::AssertionResult fails_with(const std::string& command, const std::string& cause) const;
  /// The standard output of a command that must exit with that status and print something. So what
  /// the text lacks is not missing because of a crash.
  std::string output_of(const std::string& command, int status = 0) const;

  void write(const std::string& name, const std::string& text) const;
  std::string read(const std::string& name) const;
  std::string path_of(const std::string& name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

/// Skips its tests in a build that lacks Z3 or FLINT.
class ProvingShell : public Shell {
 protected:
  void SetUp() override;
};

/// Whether the text has at most that many lines, of at most that many characters.
testing::AssertionResult fits(const std::string& text, std::size_t lines, std::size_t columns);

/// The rest of the first line that starts with `label`, after any blanks.
std::string line_after(const std::string& text, const std::string& label);

}  // namespace lemmacheck::test
