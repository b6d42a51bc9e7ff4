#include "harness/detail/suite.hpp"

#include <climits>
#include <cstdlib>
#include <sstream>

#include <fmt/format.h>
#include <unistd.h>

namespace lemmacheck::detail {

namespace fs = std::filesystem;

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

Suite Suite::resolved() const {
  Suite suite = *this;
  std::error_code ignored;
  std::istringstream search_path(environment("PATH") + ':');
  for (std::string folder;
       !suite.program.has_parent_path() && std::getline(search_path, folder, ':');) {
    const fs::path candidate = fs::path(folder.empty() ? "." : folder) / program;
    if (fs::is_regular_file(candidate, ignored) && access(candidate.c_str(), X_OK) == 0)
      suite.program = candidate;
  }
  suite.program = fs::weakly_canonical(fs::absolute(suite.program, ignored), ignored);
  if (!pinned_cases.empty())
    suite.pinned_cases = (suite.program.parent_path() / pinned_cases).lexically_normal();

  const auto choose = [](fs::path& folder, const char* variable, const char* below = "") {
    if (!environment(variable).empty()) folder = environment(variable) + below;
  };
  if (output.empty()) {
    suite.output = "lemmacheck-output";
    choose(suite.output, "HOME", "/.local/state/lemmacheck");
    choose(suite.output, "XDG_STATE_HOME", "/lemmacheck");
  }
  choose(suite.output, "LEMMACHECK_OUTPUT");
  choose(suite.pinned_cases, "LEMMACHECK_PINNED");
  return suite;
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-+";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word;
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return '\'' + word + '\'';
}

// CTest changes the folder, but not PWD.
std::string shell_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(path, ignored);
  const fs::path relative = fs::relative(whole, environment("PWD"), ignored);
  return shell_word(relative.empty() || *relative.begin() == ".." ? whole : relative);
}

std::string Suite::start() const {
  const std::string path = shell_path(program);
  return path.find('/') == std::string::npos ? "./" + path : path;
}

std::string Suite::replay(const fs::path& file) const {
  return start() + " replay " + shell_path(file);
}

std::string Suite::rerun(const Spec& spec, const SearchSettings& settings,
                         std::uint64_t case_number) const {
  const SearchSettings usual;
  const bool needs_count = spec.evidence == Evidence::sampled && case_number > 0;
  const bool suits_ctest =
      case_number <= INT_MAX && !build.empty() && fs::exists(build / "CTestTestfile.cmake");
  std::string params = fmt::format("seed={}", settings.seed);
  if (needs_count && suits_ctest) params += fmt::format(" max_success={}", case_number);
  if (settings.max_size != usual.max_size) params += fmt::format(" max_size={}", settings.max_size);
  if (settings.max_discard_ratio != usual.max_discard_ratio)
    params += fmt::format(" max_discard_ratio={}", settings.max_discard_ratio);
  if (!settings.shrink) params += " noshrink=1";
  if (!suits_ctest) {
    return fmt::format("RC_PARAMS=\"{}\" {} check --no-saved {}{}", params, start(),
                       shell_word(spec.id),
                       needs_count ? fmt::format(" --cases {}", case_number) : "");
  }
  return fmt::format(
      "RC_PARAMS=\"{}\" LEMMACHECK_NO_SAVED=1 ctest --test-dir {} -R {}{} --output-on-failure",
      params, shell_path(build), shell_word('^' + spec.id + '$'), spec.is_long ? " -C long" : "");
}

}  // namespace lemmacheck::detail
