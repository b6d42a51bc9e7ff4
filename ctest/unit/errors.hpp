#pragma once

#include <exception>
#include <string>

#include <gtest/gtest.h>

namespace lemmacheck::test {

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

/// Whether `run` throws an exception whose message has `cause` in it.
template <class Run>
testing::AssertionResult refuses(const Run& run, const std::string& cause) {
  try {
    run();
  } catch (const std::exception& error) {
    return contains(error.what(), cause);
  }
  return testing::AssertionFailure() << "nothing was thrown; expected \"" << cause << '"';
}

}  // namespace lemmacheck::test
