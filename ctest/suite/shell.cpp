#include "ctest/suite/shell.hpp"

#include <cstdlib>
#include <sstream>

#include <fmt/format.h>
#include <sys/wait.h>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::test {

namespace fs = std::filesystem;

Shell::Shell() {
  std::string name = fs::temp_directory_path() / "lemmacheck-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  folder_ = name;
  fs::create_directory(folder_ / ".bin");
  fs::create_symlink(LEMMACHECK_PROGRAM, folder_ / ".bin/lemmacheck");
  fs::create_symlink(FIXTURE_PROGRAM, folder_ / ".bin/fixture");
  fs::create_symlink(LENGTHS_PROGRAM, folder_ / ".bin/lengths");
  fs::create_symlink(PAPERS_PROGRAM, folder_ / ".bin/papers");
  fs::create_symlink(TRACES_PROGRAM, folder_ / ".bin/traces");
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Ran Shell::run(const std::string& command) const {
  const std::string script = fmt::format(
      "cd '{}'; unset RC_PARAMS NO_COLOR COLUMNS CTEST_OUTPUT_ON_FAILURE CTEST_PARALLEL_LEVEL\n"
      "export PATH=\"$PWD/.bin:$PATH\" SOURCE='{}' LEMMACHECK_OUTPUT=\"$PWD\" "
      "LEMMACHECK_PINNED=\"$PWD/pinned\"\n"
      "({}) </dev/null >.out 2>.err",
      folder_.string(), SOURCE_FOLDER, command);
  // NOLINTNEXTLINE(bugprone-command-processor): these tests use a shell as a user would
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

testing::AssertionResult Shell::is_refused(const std::string& command,
                                           const std::string& cause) const {
  const Ran ran = run(command);
  if (ran.status == 2 && ran.out.empty()) return contains(ran.err, cause);
  return testing::AssertionFailure() << command << " exited with " << ran.status << ":\n"
                                     << ran.out << ran.err;
}

testing::AssertionResult Shell::fails_with(const std::string& command,
                                           const std::string& cause) const {
  const Ran ran = run(command);
  if (ran.status == 1) return contains(ran.out, cause);
  return testing::AssertionFailure() << command << " exited with " << ran.status << ":\n"
                                     << ran.out << ran.err;
}

std::string Shell::output_of(const std::string& command, int status) const {
  const Ran ran = run(command);
  EXPECT_EQ(ran.status, status) << command << '\n' << ran.err;
  EXPECT_NE(ran.out, "") << command;
  return ran.out;
}

void Shell::write(const std::string& name, const std::string& text) const {
  fs::create_directories((folder_ / name).parent_path());
  detail::write_atomically(folder_ / name, text);
}

std::string Shell::read(const std::string& name) const { return detail::read_file(folder_ / name); }

void ProvingShell::SetUp() {
  const std::string missing = detail::without_z3() + detail::without_flint();
  if (!missing.empty()) GTEST_SKIP() << missing;
}

testing::AssertionResult fits(const std::string& text, std::size_t lines, std::size_t columns) {
  std::istringstream all(text);
  for (std::string line; std::getline(all, line);) {
    std::erase_if(line, [](char byte) { return (byte & 0xC0) == 0x80; });
    if (lines-- == 0 || line.size() > columns)
      return testing::AssertionFailure() << line << "\nin\n" << text;
  }
  return text.empty() ? testing::AssertionFailure() << "no text" : testing::AssertionSuccess();
}

std::string line_after(const std::string& text, const std::string& label) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view rest = detail::trimmed(line);
    if (rest.starts_with(label)) return std::string(detail::trimmed(rest.substr(label.size())));
  }
  ADD_FAILURE() << "no line starts with \"" << label << "\" in:\n" << text;
  return "false";
}

}  // namespace lemmacheck::test
