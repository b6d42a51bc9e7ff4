#pragma once

#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include <rapidcheck.h>

#include "prove/solver.hpp"

// This header and its .cpp are the one place that uses RapidCheck's internals. The header redefines
// its macros, so that they work in proofs and short-circuit as C++ does.

namespace lemmacheck::detail {

/// Whether the code has `&&`, `||`, `and` or `or`. RapidCheck takes a condition apart to print its
/// operands, and would then evaluate both sides of such an operator.
consteval bool has_logical_operator(std::string_view code) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  while (!code.empty()) {
    const std::string_view word = code.substr(0, code.find_first_not_of(letters));
    if (code.starts_with("&&") || code.starts_with("||") || word == "and" || word == "or")
      return true;
    code.remove_prefix(word.empty() ? 1 : word.size());
  }
  return false;
}

/// Throws RapidCheck's result. A failure is also a std::exception, which GoogleTest can print.
[[noreturn]] void end_case(rc::detail::CaseResult::Type type, const char* file, int line,
                           const char* code, const std::string& values);

/// Throws the exception that is being handled again, if it is Undecided.
void rethrow_if_undecided();

/// Whether the condition has the wanted value, so that the case continues. In a proof, the
/// condition of RC_ASSERT becomes an obligation instead, and that of RC_PRE a precondition.
bool lets_the_case_go_on(const Formula& condition, bool wanted,
                         rc::detail::CaseResult::Type otherwise);

template <class Condition>
void expect_that(const Condition& condition, bool wanted, rc::detail::CaseResult::Type otherwise,
                 const char* file, int line, const char* code) {
  if constexpr (std::is_same_v<std::remove_cvref_t<decltype(condition.value())>, Formula>) {
    if (lets_the_case_go_on(condition.value(), wanted, otherwise)) return;
  } else {
    if (lets_the_case_go_on(static_cast<bool>(condition.value()), wanted, otherwise)) return;
  }
  LogStream values;
  condition.show(values);
  end_case(otherwise, file, line, code, values.str());
}

/// Runs an RC_GTEST_PROP. A failed EXPECT_* counts as a failed case, so it is shrunk too. Shrinking
/// accepts only cases that fail at the same place, and always ends.
class OrdinaryProperty {
 public:
  void run_case(const std::function<void()>& body);
  static void check(const rc::detail::Property& property);

 private:
  std::optional<std::string> site_;
};

}  // namespace lemmacheck::detail

namespace rc::detail {

// RC_GTEST_PROP calls checkGTest. This overload matches that call better than RapidCheck's own.
template <class... Values>
void checkGTest(void (*body)(Values...)) {
  lemmacheck::detail::OrdinaryProperty ordinary;
  lemmacheck::detail::OrdinaryProperty::check(toProperty([&](Values... values) {
    ordinary.run_case([&] { body(std::forward<Values>(values)...); });
  }));
}

}  // namespace rc::detail

#define LEMMACHECK_EXPECT(captured, wanted, Result, code)                                       \
  ::lemmacheck::detail::expect_that(RC_INTERNAL_CAPTURE(captured), wanted,                      \
                                    ::rc::detail::CaseResult::Type::Result, __FILE__, __LINE__, \
                                    code)

// RC_ASSERT, RC_ASSERT_FALSE, RC_PRE and RC_SUCCEED_IF all expand to this macro.
#undef RC_INTERNAL_CONDITIONAL_RESULT
#define RC_INTERNAL_CONDITIONAL_RESULT(Result, condition, wanted, name, ...)     \
  (::lemmacheck::detail::has_logical_operator(#condition)                        \
       ? LEMMACHECK_EXPECT((condition), wanted, Result, name "(" #condition ")") \
       : LEMMACHECK_EXPECT(condition, wanted, Result, name "(" #condition ")"))

#define LEMMACHECK_FAIL(code, values)                                                         \
  ::lemmacheck::detail::end_case(::rc::detail::CaseResult::Type::Failure, __FILE__, __LINE__, \
                                 code, values)

// These two macros let the exception Undecided pass through, unless they ask for it by name. An
// undecided comparison is neither a pass nor a failure.
#undef RC_ASSERT_THROWS
#define RC_ASSERT_THROWS(expression)                                      \
  do {                                                                    \
    try {                                                                 \
      expression;                                                         \
    } catch (...) {                                                       \
      ::lemmacheck::detail::rethrow_if_undecided();                       \
      break;                                                              \
    }                                                                     \
    LEMMACHECK_FAIL("RC_ASSERT_THROWS(" #expression ")", "no exception"); \
  } while (false)

#undef RC_ASSERT_THROWS_AS
#define RC_ASSERT_THROWS_AS(expression, Exception)                                           \
  do {                                                                                       \
    try {                                                                                    \
      expression;                                                                            \
    } catch (const Exception&) {                                                             \
      break;                                                                                 \
    } catch (...) {                                                                          \
      ::lemmacheck::detail::rethrow_if_undecided();                                          \
      LEMMACHECK_FAIL("RC_ASSERT_THROWS_AS(" #expression ", " #Exception ")",                \
                      "another exception");                                                  \
    }                                                                                        \
    LEMMACHECK_FAIL("RC_ASSERT_THROWS_AS(" #expression ", " #Exception ")", "no exception"); \
  } while (false)
