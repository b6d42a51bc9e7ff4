// Answers come from the weights: the model cannot see a graph, nor direct evaluation a model.

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include <gtest/gtest.h>

namespace lemmacheck::test {
namespace {

namespace fs = std::filesystem;

// The names of the files under `folder` that have the text.
std::set<std::string> files_with(const std::string& folder, const std::string& text) {
  std::set<std::string> found;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(SOURCE_FOLDER) / folder)) {
    std::ifstream file(entry.is_regular_file() ? entry.path() : "");
    for (std::string line; std::getline(file, line);) {
      if (line.find(text) != std::string::npos) found.insert(entry.path().filename());
    }
  }
  return found;
}

const std::set<std::string> none;

TEST(Layering, ModelsAndGraphsCannotSeeEachOther) {
  for (const char* folder : {"lib/number", "lib/model", "lib/graph"})
    EXPECT_EQ(files_with(folder, "construct/"), none);
  for (const char* folder : {"lib/number", "lib/model"})
    EXPECT_EQ(files_with(folder, "graph/"), none);
  for (const char* folder : {"lib/number", "lib/graph"})
    EXPECT_EQ(files_with(folder, "model/"), none);
  EXPECT_EQ(files_with("lib/graph", "lib/number/"),
            files_with("lib/graph", "lib/number/symbol.hpp"));
  EXPECT_NE(files_with("lib/construct", "graph/"), none);  // so the search does find includes
}

TEST(Layering, EachPartUsesOnlyThoseBelowIt) {
  const std::map<std::string, int> levels{
      {"lib", -1},    {"prove", 0}, {"python", 1},     {"generators", 1}, {"formats", 1},
      {"harness", 2}, {"tools", 3}, {"properties", 4}, {"examples", 4},   {"ctest", 5}};
  for (const auto& [user, its_level] : levels) {
    for (const auto& [used, level] : levels) {
      if (used == user || level < its_level) continue;
      for (const char* include : {"#include \"", "#include <"})
        EXPECT_EQ(files_with(user, include + used + '/'), none) << user << " uses " << used;
    }
    EXPECT_EQ(files_with(user, "#include \"../"), none);
  }
}

// The reference pass is what the fast engine is checked against, so they must share no code.
TEST(Layering, TheFastEngineIsApartFromTheReferencePass) {
  for (const char* header : {"attention", "forward", "rounding", "stepwise", "sublayers"})
    EXPECT_EQ(files_with("lib/fast", std::string("lib/model/detail/") + header), none) << header;
  EXPECT_NE(files_with("lib/fast", "lib/model/detail/"), none);
}

TEST(Layering, TheLibraryKnowsNothingOfTestsOrFiles) {
  for (const char* header : {"<rapidcheck", "<gtest", "<fstream>", "<filesystem>"})
    EXPECT_EQ(files_with("lib", header), none) << header;
}

// The public header gathers the library for users, so it alone names the graphs.
TEST(Layering, TheHarnessKnowsNoGraphAndNoPaper) {
  for (const char* header : {"lib/graph/", "lib/construct/"})
    EXPECT_EQ(files_with("harness", header), std::set<std::string>{"lemmacheck.hpp"});
  for (const char* name : {"Graph", "Computation", "xu_sato"})
    EXPECT_EQ(files_with("harness", name), none) << name;
}

TEST(Layering, OneFileUsesRapidChecksInternals) {
  EXPECT_EQ(files_with("harness", "rc::detail"),
            (std::set<std::string>{"rapidcheck_bridge.cpp", "rapidcheck_bridge.hpp"}));
  for (const char* folder : {"generators", "formats", "properties", "tools"})
    EXPECT_EQ(files_with(folder, "rc::detail"), none);
}

}  // namespace
}  // namespace lemmacheck::test
