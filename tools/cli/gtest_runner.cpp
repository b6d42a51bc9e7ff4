#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include <fnmatch.h>
#include <gtest/gtest.h>

#include "harness/detail/workers.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/early_exit.hpp"
#include "tools/cli/gtest_tests.hpp"
#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

class ClaimTest : public testing::Test {
 public:
  ClaimTest(const RegisteredClaim& claim, const Call& call) : claim_(claim), call_(call) {}

  void TestBody() override {
    // CTest ends a test that takes too long with SIGKILL, so the log must name the case beforehand.
    std::string noted;
    const auto note_slow_case = [&](const RegisteredClaim&, const Progress& now) {
      if (now.shrinking && now.shrinking->is_worth_logging) tell(progress_text(now));
      if (now.running_for < std::chrono::milliseconds(300)) return;
      if (now.saved_case == nullptr && now.running_case == 0) return;
      const std::string note = note_on_running_case(now);
      if (std::exchange(noted, note) != note) tell(note);
    };
    const Results results =
        check_claims({{&claim_}}, call_.settings, call_.suite, {note_slow_case, {}, tell});
    const std::string text =
        results.claims.empty()
            ? summary(results)
            : describe_result(results.claims.front(), results.settings, call_.suite);
    if (interruption() != 0) {
      // CTest dies of the same Ctrl-C and drops our output, so the terminal is told directly.
      if (interruption() == SIGINT && isatty(STDOUT_FILENO) == 0)
        std::ofstream("/dev/tty") << '\n' << text;
      print(text);
      end_tests(exit_status(results));
    }
    if (!results.all_expected()) GTEST_FAIL() << text;
    const Verdict verdict = results.claims.front().verdict;
    if (verdict == Verdict::skipped || verdict == Verdict::inconclusive) GTEST_SKIP() << text;
    std::cout << text;
  }

 private:
  std::string note_on_running_case(const Progress& now) const {
    if (now.saved_case != nullptr) {
      return "a saved case is still running; to run it again: " +
             call_.suite.replay(now.saved_case->path);
    }
    return fmt::format("case {} is still running; to run it again: {}", now.running_case,
                       call_.suite.rerun(claim_.spec, call_.settings.search, now.running_case));
  }

  const RegisteredClaim& claim_;
  const Call& call_;
};

[[noreturn]] void end_with(int status, const std::string& cause) {
  std::fflush(nullptr);
  tell(cause);
  end_tests(status);
}

// GoogleTest passes over a pattern that matches nothing. Those after a '-' only leave tests out.
void require_a_match_for_each_pattern(const std::string& filter) {
  std::istringstream patterns(filter.substr(0, filter.find('-')));
  for (std::string pattern; std::getline(patterns, pattern, ':');) {
    bool has_match = pattern.empty();
    for_each_test([&](const std::string& name, const testing::TestInfo&) {
      has_match = has_match || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    });
    if (!has_match) end_with(2, "no test matches " + in_quotes(pattern) + nearest_id_hint(pattern));
  }
}

// RapidCheck passes, without running it, every ordinary property that the string does not name.
void confine_reproduce(RcParams& params) {
  const std::vector<std::string> ids = reproduced_ids(params.at("reproduce"));
  std::vector<std::string> named;
  bool has_others = false;
  for_each_test([&](const std::string& name, const testing::TestInfo& test) {
    if (!test.should_run() || find_claim(name) != nullptr) return;
    const bool is_named =
        std::ranges::count(ids, fmt::format("{}/{}", test.test_suite_name(), test.name())) > 0;
    if (is_named) named.push_back(name);
    has_others = has_others || !is_named;
  });
  if (named.empty()) {
    std::cout << "RC_PARAMS: reproduce names none of these tests, so they run in full.\n";
    params.erase("reproduce");
  } else if (has_others) {
    end_with(2, fmt::format("RC_PARAMS: with reproduce, other properties would pass without "
                            "running; add --gtest_filter={}",
                            fmt::join(named, ":")));
  }
}

// Sees to it that a pass means that tests ran.
struct RunListener : testing::EmptyTestEventListener {
  RcParams params = parse_rc_params(environment("RC_PARAMS"));
  bool has_seen_a_test = false;

  // The filter has been applied, and RapidCheck has yet to read RC_PARAMS.
  void OnTestProgramStart(const testing::UnitTest& unit) override {
    const std::string filter = GTEST_FLAG_GET(filter);
    require_a_match_for_each_pattern(filter);
    if (unit.test_to_run_count() == 0 && environment("GTEST_TOTAL_SHARDS").empty())
      end_with(2, "no test matches " + in_quotes(filter) + nearest_id_hint(filter));
    if (params.contains("reproduce")) confine_reproduce(params);
    params.try_emplace("seed", std::to_string(SearchSettings().seed));
    std::string text;
    for (const auto& [key, value] : params) text += fmt::format("{}={} ", key, value);
    setenv("RC_PARAMS", text.c_str(), 1);
  }
  void OnTestStart(const testing::TestInfo& test) override {
    note_running_test(fmt::format("{}.{}", test.test_suite_name(), test.name()));
  }
  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    note_running_test("");
    has_seen_a_test = true;
  }
  // GoogleTest reports from its handler, and cannot read what RC_FAIL throws.
  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (std::string_view(part.summary()).starts_with("Unknown C++ exception") &&
        std::current_exception())
      std::cout << printable(current_failure().message) << '\n';
  }
};

// CTest chooses the tests, and each of them runs at least once.
void leave_the_choice_to_ctest() {
  const auto set_aside = [](const char* variable) {
    if (!environment(variable).empty())
      tell(fmt::format("{} has no effect under CTest, which chooses the tests", variable));
    unsetenv(variable);
  };
  for (const char* variable : {"GTEST_FILTER", "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX"})
    set_aside(variable);
  if (GTEST_FLAG_GET(repeat) >= 1) return;
  set_aside("GTEST_REPEAT");
  GTEST_FLAG_SET(repeat, 1);
}

void register_claims(const Call& call) {
  const std::string filter = ':' + GTEST_FLAG_GET(filter) + ':';
  for (const RegisteredClaim& claim : all_claims()) {
    const std::string& id = claim.spec.id;
    if (claim.spec.is_long && filter.find(':' + id + ':') == std::string::npos) continue;
    const std::size_t dot = id.find('.');
    testing::RegisterTest(id.substr(0, dot).c_str(), id.substr(dot + 1).c_str(), nullptr, nullptr,
                          claim.file.c_str(), claim.line,
                          [&]() -> testing::Test* { return new ClaimTest(claim, call); });
  }
}

// A death test of the style "threadsafe" starts the program again, with this flag.
bool is_for_a_death_test(std::string_view argument) {
  return argument.starts_with("--gtest_internal_run_death_test=");
}

}  // namespace

int run_gtest(std::vector<char*> arguments, const Suite& suite, bool is_for_ctest) {
  release_output();
  const bool is_meant_to_die = std::ranges::any_of(arguments, is_for_a_death_test);
  if (!is_meant_to_die && !is_for_ctest) refuse_clashing_gtest_flags(arguments);
  testing::UnitTest& unit = *testing::UnitTest::GetInstance();
  auto* listener = new RunListener;
  unit.listeners().Append(listener);  // which owns it
  static const Call call{.suite = suite, .settings = settings_from(listener->params)};
  std::string program = suite.program.string();
  arguments.front() = program.data();  // a death test starts it again, and does not search the PATH
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  testing::InitGoogleTest(&count, arguments.data());
  if (count > 1) throw std::invalid_argument(in_quotes(arguments[1]) + " is not a GoogleTest flag");
  if (is_meant_to_die) return RUN_ALL_TESTS();
  if (is_for_ctest) leave_the_choice_to_ctest();
  if (GTEST_FLAG_GET(repeat) == 0) refuse("a repeat of 0 would run no test");
  if (GTEST_FLAG_GET(random_seed) != 0 && !GTEST_FLAG_GET(shuffle))
    refuse("--gtest_random_seed needs --gtest_shuffle; the seed of the cases is in RC_PARAMS");

  register_claims(call);
  return watching_for_early_exit([&] {
    const int status = RUN_ALL_TESTS();
    if (status != 0 || !is_for_ctest) return status;
    if (unit.skipped_test_count() > 0 || unit.ad_hoc_test_result().Skipped()) return skipped_status;
    if (!listener->has_seen_a_test) end_with(2, "the test did not run");
    return 0;
  });
}

}  // namespace lemmacheck::detail
