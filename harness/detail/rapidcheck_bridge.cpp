#include "harness/detail/rapidcheck_bridge.hpp"

#include <charconv>
#include <chrono>
#include <cstring>

#include <cxxabi.h>
#include <fmt/format.h>
#include <gtest/gtest-spi.h>

#include "harness/detail/gtest_host.hpp"
#include "harness/detail/outcome.hpp"

namespace lemmacheck::detail {
namespace {

using rc::detail::CaseDescription;
using rc::detail::CaseResult;

constexpr const char* skip_site = "GTEST_SKIP";

struct ThrownResult : CaseResult, std::exception {
  using CaseResult::CaseResult;
  const char* what() const noexcept override { return description.c_str(); }
};

// RapidCheck hands over a string tag in quotes, with each byte of UTF-8 as \xNN. Control characters
// stay as it escaped them.
std::string unquoted(std::string_view tag) {
  if (tag.size() < 2 || tag.front() != '"' || tag.back() != '"') return std::string(tag);
  std::string text;
  for (tag = tag.substr(1, tag.size() - 2); !tag.empty(); tag.remove_prefix(1)) {
    unsigned char byte = 0;
    if (tag.starts_with("\\x") && tag.size() >= 4)
      std::from_chars(&tag[2], tag.data() + 4, byte, 16);
    if (byte >= 0x80) {
      tag.remove_prefix(3);
      text += static_cast<char>(byte);
    } else {
      if (tag.starts_with("\\\"")) tag.remove_prefix(1);
      text += tag.front();
    }
  }
  return text;
}

// Collects RC_TAG, RC_CLASSIFY and RC_LOG.
struct TagsAndLog : rc::detail::PropertyContext {
  std::vector<std::string> tags;
  std::optional<LogStream> log;

  bool reportResult(const CaseResult& /*result*/) override { return false; }  // so it is thrown
  std::ostream& logStream() override { return log ? *log : log.emplace(); }
  void addTag(std::string tag) override { tags.push_back(unquoted(tag)); }
};

// "file:line:\nRC_ASSERT(a == b)\n\nExpands to:\n1 == 2" becomes two lines.
std::string compacted(std::string text) {
  const auto replace = [&](std::string_view from, std::string_view to) {
    if (const auto at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
  };
  replace(":\n", ": ");
  replace("\n\nExpands to:\n", "\nwith values: ");
  return text;
}

// Exceptions of one type are one failure if their messages differ only in numbers and lists of
// them.
Failure from_exception(const std::string& message) {
  std::string site = abi::__cxa_current_exception_type()->name() + message;
  std::erase_if(site, [](char c) {
    return std::string_view("0123456789-/., ").find(c) != std::string_view::npos;
  });
  return {FailureKind::exception, "unexpected exception" + message, site};
}

// As `observe`, but tags and the log go to whoever collects them already.
Outcome attempt(const std::function<void()>& body) {
  Outcome outcome;
  testing::TestPartResultArray expectations;
  try {
    const testing::ScopedFakeTestPartResultReporter intercept(
        testing::ScopedFakeTestPartResultReporter::INTERCEPT_ALL_THREADS, &expectations);
    body();
  } catch (const CaseResult& result) {
    if (result.type == CaseResult::Type::Discard)
      outcome.discarded_by = compacted(result.description);
    if (result.type == CaseResult::Type::Failure) outcome.failure = current_failure();
  } catch (const rc::GenerationFailure& error) {
    outcome.discarded_by = error.what();
  } catch (...) {
    outcome.failure = current_failure();
  }
  // An EXPECT_* does not throw, so the first comes before whatever was caught.
  for (int i = 0; i < expectations.size(); ++i) {
    const testing::TestPartResult& part = expectations.GetTestPartResult(i);
    if (part.passed()) continue;
    if (part.skipped())
      return {Failure{FailureKind::exception, "a case cannot be skipped; use RC_PRE", skip_site}};
    const std::string site = fmt::format(
        "{}:{}:", part.file_name() != nullptr ? part.file_name() : "", part.line_number());
    // EXPECT_THROW and EXPECT_NO_THROW catch whatever comes, and only their message names its type.
    const bool is_undecided =
        std::strstr(part.message(), "it throws lemmacheck::Undecided") != nullptr;
    return {Failure{is_undecided ? FailureKind::exception : FailureKind::assertion,
                    site + ' ' + part.message(), site}};
  }
  return outcome;
}

// Offers smaller cases only while `goes_on` says so.
rc::Shrinkable<CaseDescription> bounded(rc::Shrinkable<CaseDescription> tree,
                                        const std::function<bool()>& goes_on) {
  return rc::shrinkable::mapShrinks(
      std::move(tree), [=](rc::Seq<rc::Shrinkable<CaseDescription>> smaller) {
        return rc::seq::map(
            rc::seq::takeWhile(std::move(smaller), [=](const auto&) { return goes_on(); }),
            [=](auto&& each) { return bounded(each, goes_on); });
      });
}

}  // namespace

void end_case(CaseResult::Type type, const char* file, int line, const char* code,
              const std::string& values) {
  const std::string message = rc::detail::makeExpressionMessage(file, line, code, values);
  if (type == CaseResult::Type::Failure) throw ThrownResult(type, message);
  throw CaseResult(type, message);
}

bool lets_the_case_go_on(const Formula& condition, bool wanted, CaseResult::Type otherwise) {
  const Formula statement = wanted ? condition : !condition;
  if (otherwise == CaseResult::Type::Failure) return is_shown(statement);
  if (otherwise == CaseResult::Type::Discard) return is_met(statement);
  return statement;
}

void rethrow_if_undecided() {
  try {
    throw;
  } catch (const Undecided&) {
    throw;
  } catch (...) {
    return;
  }
}

Failure current_failure() {
  try {
    throw;
  } catch (const CaseResult& result) {
    const std::string& text = result.description;
    return {FailureKind::assertion, compacted(text), text.substr(0, text.find('\n'))};
  } catch (const Mismatch& mismatch) {
    const Where& where = mismatch.where();
    const std::string site =
        fmt::format("{}/{}/{}", where.step, where.layer.value_or(0), without_index(where.block));
    return {FailureKind::assertion, mismatch.what(),  site, where, mismatch.coordinate(),
            mismatch.expected(),    mismatch.actual()};
  } catch (const NotProved& error) {
    return {FailureKind::exception, error.what(), "not proved"};
  } catch (const std::exception& error) {
    return from_exception(fmt::format(": {}", error.what()));
  } catch (const std::string& text) {
    return from_exception(": " + text);
  } catch (const char* text) {
    return from_exception(fmt::format(": {}", text));
  } catch (...) {
    return from_exception(" that is no std::exception");
  }
}

Outcome observe(const std::function<void()>& body) {
  TagsAndLog context;
  const rc::detail::ImplicitParam<rc::detail::param::CurrentPropertyContext> let(&context);
  Outcome outcome = attempt(body);
  if (!do_death_tests_fork()) {
    outcome = {Failure{FailureKind::exception,
                       "a death test in a claim forks, so a body must not set death_test_style"}};
  }
  outcome.tags = std::move(context.tags);
  if (outcome.failure && context.log) outcome.failure->message += "\nnote: " + context.log->str();
  return outcome;
}

void OrdinaryProperty::run_case(const std::function<void()>& body) {
  const Outcome outcome = attempt(body);
  if (outcome.discarded_by) throw CaseResult(CaseResult::Type::Discard, *outcome.discarded_by);
  if (!outcome.failure) return;
  if (outcome.failure->site == skip_site) GTEST_SKIP();
  if (!site_) site_ = outcome.failure->site;
  if (site_ == outcome.failure->site)
    throw CaseResult(CaseResult::Type::Failure, outcome.failure->message);
}

void OrdinaryProperty::check(const rc::detail::Property& property) {
  using Clock = std::chrono::steady_clock;
  int budget = 10'000;
  Clock::time_point end = Clock::time_point::max();
  const auto goes_on = [&] {
    end = std::min(end, Clock::now() + std::chrono::seconds(20));
    if (Clock::now() > end) budget = 0;
    return --budget >= 0;
  };
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const rc::detail::TestResult result = rc::detail::checkProperty(
      [&](const rc::Random& random, int size) { return bounded(property(random, size), goes_on); },
      {fmt::format("{}/{}", test.test_suite_name(), test.name()), test.name()});
  std::ostringstream text;
  printResultMessage(result, text);
  if (budget < 0) text << "\nShrinking stopped at its limit of 10000 cases or 20 s.";
  if (!result.is<rc::detail::SuccessResult>())
    GTEST_FAIL_AT(test.file(), test.line()) << text.str();
  else if (!result.get<rc::detail::SuccessResult>().distribution.empty())
    std::cout << text.str() << '\n';
}

std::vector<std::string> reproduced_ids(const std::string& reproduce) {
  std::vector<std::string> ids;
  try {
    for (const auto& test : rc::detail::configFromString("reproduce=" + reproduce).reproduce)
      ids.push_back(test.first);
  } catch (const std::exception&) {  // bad_alloc too: it reserves whatever length a string states
    return {};
  }
  return ids;
}

}  // namespace lemmacheck::detail
