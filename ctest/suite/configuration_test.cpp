// Which program `ctest -C` tests, in a project that calls lemmacheck_add_suite.

#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Configurations : public Shell {
 protected:
  void SetUp() override {
    if (run("ninja --version").status != 0) GTEST_SKIP() << "Ninja is not installed";
  }

  Ran configure(const std::string& options, const std::string& more_arguments = "") const {
    write("claims.cpp", "");
    write("CMakeLists.txt", fmt::format(R"(
      cmake_minimum_required(VERSION 3.21)
      project(outside LANGUAGES CXX)
      enable_testing()
      add_library(lemmacheck::detail_cli INTERFACE IMPORTED)
      include([==[{}/cmake/AddSuite.cmake]==])
      lemmacheck_add_suite(suite SOURCES claims.cpp {}))",
                                        SOURCE_FOLDER, more_arguments));
    return run("unset CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES; cmake -B build " + options);
  }

  // In place of a compiled suite, a script lists the fixture's tests and one named for its folder.
  void build(const std::string& folder) const {
    write("build/" + folder + "/suite",
          fmt::format("#!/bin/sh\necho 'add_test(in.{} true)'\nfixture ctest-script\n", folder));
    run("chmod +x build/" + folder + "/suite");
  }

  Ran ctest(const std::string& options) const {
    return run("ctest --test-dir build -R '^in[.]|good.long' " + options);
  }

  testing::AssertionResult is_error(const std::string& options, const std::string& cause) const {
    const Ran ran = ctest(options);
    if (ran.status == 0) return testing::AssertionFailure() << options << " passed:\n" << ran.out;
    return contains(ran.err, cause);
  }
};

TEST_F(Configurations, AreChosenByNameInAnyCaseAndNeverReplaced) {
  ASSERT_EQ(configure("-G 'Ninja Multi-Config'").status, 0);
  EXPECT_NE(run("ctest --test-dir build -C release").status, 0);
  build("Debug");
  EXPECT_TRUE(is_error("-C release", "suite is not built in Release, but only in Debug"));
  build("Release");
  for (const std::string name : {"Release", "release", "RELEASE"}) {
    const Ran ran = ctest("-C " + name);
    EXPECT_TRUE(contains(ran.out, "in.Release"));
    EXPECT_TRUE(contains(ran.out, "0 tests failed out of 1"));
  }
  EXPECT_TRUE(contains(ctest("-C debug").out, "in.Debug"));
  EXPECT_TRUE(is_error("-C relaese", "suite has no such configuration"));
  EXPECT_TRUE(is_error("-C RelWithDebInfo-long", "not built in RelWithDebInfo"));

  const Ran both = ctest("-C release-LONG");
  EXPECT_TRUE(contains(both.out, "in.Release"));
  EXPECT_TRUE(contains(both.out, "good.long"));
  const Ran unnamed = ctest("-C long");
  EXPECT_TRUE(contains(unnamed.out, "in.Debug"));
  EXPECT_TRUE(contains(unnamed.out, "good.long"));
  EXPECT_TRUE(contains(unnamed.err, "so this tests Debug"));
}

TEST_F(Configurations, OfASingleBuildAreNotMistaken) {
  ASSERT_EQ(configure("-G Ninja -DCMAKE_BUILD_TYPE=Release").status, 0);
  build(".");
  for (const std::string options : {"", "-C release"}) {
    const Ran ran = ctest(options);
    EXPECT_TRUE(contains(ran.out, "0 tests failed out of 1"));
    EXPECT_EQ(ran.err, "");
  }
  EXPECT_TRUE(contains(ctest("-C Long").out, "0 tests failed out of 2"));
  EXPECT_TRUE(is_error("-C debug", "no such configuration, but only Release"));
  EXPECT_TRUE(contains(ctest("-C nightly").err, "tests its only build"));

  ASSERT_EQ(configure("-DCMAKE_BUILD_TYPE=").status, 0);
  for (const std::string options : {"", "-C Release"})
    EXPECT_TRUE(contains(ctest(options).out, "0 tests failed out of 1"));
  EXPECT_TRUE(contains(configure("", "CASES a CASES b").err, "CASES is given twice"));
}

}  // namespace
}  // namespace lemmacheck::test
