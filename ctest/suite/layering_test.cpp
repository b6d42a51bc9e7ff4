// Each part uses only those below it, in its includes and when it is linked. So answers come from
// the weights: the model cannot see a graph, nor direct evaluation a model, nor a number the
// prover.

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

// Each part is a folder. It may use these, and whatever they may use.
const std::map<std::string, Names> directly_below{
    {"lib/number", {}},
    {"lib/graph", {"lib/number"}},
    {"lib/transformer", {"lib/number"}},
    {"lib/fast", {"lib/transformer"}},
    {"lib/model", {"lib/fast"}},
    {"lib/construct", {"lib/model", "lib/graph"}},
    {"prove/smt", {"lib/number"}},
    {"prove/bounds", {"lib/number"}},
    {"prove/kernel", {"prove/smt", "prove/bounds", "lib/model"}},
    {"prove/search", {"prove/kernel"}},
    {"prove/circuit", {"prove/smt", "lib/construct"}},
    {"prove", {"prove/search", "prove/circuit"}},
    {"formats", {"lib/construct"}},
    {"generators", {"lib/construct"}},
    {"python", {"prove"}},
    {"harness", {"prove", "formats", "generators"}},
    {"tools", {"harness"}},
    {"properties", {"tools"}},
    {"examples", {"harness"}}};

bool may_use(const std::string& user, const std::string& used) {
  return user == used || std::ranges::any_of(directly_below.at(user), [&](const std::string& part) {
           return may_use(part, used);
         });
}

// Empty if it is in none. What all of lib/ shares is built with the numbers.
std::string part_of(fs::path path) {
  while (!path.empty() && !directly_below.contains(path) && path != "lib")
    path = path.parent_path();
  return path == "lib" ? "lib/number" : path.string();
}

// Each line of each source file under the folder, with the file's path in the project.
void for_each_line(const std::string& folder,
                   const std::function<void(const fs::path&, const std::string&)>& visit) {
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(SOURCE_FOLDER) / folder)) {
    if (!entry.path().string().ends_with("pp")) continue;
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);)
      visit(entry.path().lexically_relative(SOURCE_FOLDER), line);
  }
}

Names files_with(const std::string& folder, const std::string& text) {
  Names found;
  for_each_line(folder, [&](const fs::path& path, const std::string& line) {
    if (line.find(text) != std::string::npos) found.insert(path.filename());
  });
  return found;
}

const Names none;
using Layering = Shell;

TEST_F(Layering, EachPartIncludesOnlyThoseBelowIt) {
  const std::string include = "#include \"";
  std::size_t includes = 0;
  for (const auto& [part, below] : directly_below) {
    for_each_line(part, [&](const fs::path& path, const std::string& line) {
      const fs::path header = line.substr(std::min(include.size(), line.size()));
      if (!line.starts_with(include) || !header.has_parent_path()) return;
      ++includes;
      EXPECT_TRUE(may_use(part_of(path), part_of(header))) << path << ": " << line;
    });
  }
  EXPECT_GT(includes, 500U);
}

// A part could also declare a function that a higher one defines.
TEST_F(Layering, EachPartLinksOnlyWithThoseBelowIt) {
  std::map<std::string, Names> defined_in, needed_by;  // the parts, for each symbol
  std::istringstream libraries(LIBRARIES);             // "lib/number=path" and so on
  for (std::string entry; std::getline(libraries, entry, '|');) {
    const std::string part = entry.substr(0, entry.find('='));
    std::istringstream symbols(run("nm -gP '" + entry.substr(part.size() + 1) + "'").out);
    for (std::string line; std::getline(symbols, line);) {
      std::string symbol, kind;
      std::istringstream(line) >> symbol >> kind;
      if (kind.empty()) continue;
      if (kind == "U") needed_by[symbol].insert(part);
      if (kind == "T" || kind == "D" || kind == "B" || kind == "R") defined_in[symbol].insert(part);
    }
  }
  std::size_t links = 0;
  for (const auto& [symbol, users] : needed_by) {
    for (const std::string& owner : defined_in[symbol]) {
      links += users.size();
      for (const std::string& user : users)
        EXPECT_TRUE(may_use(user, owner)) << user << " calls " << symbol << " of " << owner;
    }
  }
  EXPECT_GT(links, 300U);
}

TEST_F(Layering, DirectEvaluationKnowsNoArithmetic) {
  EXPECT_EQ(files_with("lib/graph", "lib/number/"),
            files_with("lib/graph", "lib/number/symbol.hpp"));
}

// The reference pass is what the fast engine is checked against, so they must share no code.
TEST_F(Layering, TheFastEngineIsApartFromTheReferencePass) {
  for (const char* header : {"reference_pass.hpp", "transformer/rounding.hpp"}) {
    EXPECT_EQ(files_with("lib/fast", header), none) << header;
    EXPECT_NE(files_with("lib", header), none) << header;
  }
}

TEST_F(Layering, TheLibraryKnowsNothingOfTestsFilesOrSolvers) {
  for (const char* header : {"<rapidcheck", "<gtest", "<fstream>", "<filesystem>", "<z3"})
    EXPECT_EQ(files_with("lib", header), none) << header;
  EXPECT_EQ(files_with("prove", "<z3"), files_with("prove/smt", "<z3"));
}

TEST_F(Layering, OneFileHoldsTheStateOfARun) {
  for (const char* folder : {"prove", "harness", "formats", "generators", "tools", "properties"})
    EXPECT_EQ(files_with(folder, "thread_local"), none) << folder;
  EXPECT_EQ(files_with("lib", "thread_local"), Names{"run_context.cpp"});
}

// The public header gathers the library for users, so it alone names the graphs.
TEST_F(Layering, TheHarnessKnowsNoGraphAndNoPaper) {
  for (const char* header : {"lib/graph/", "lib/construct/"})
    EXPECT_EQ(files_with("harness", header), Names{"lemmacheck.hpp"});
  for (const char* name : {"Graph", "Computation", "xu_sato"})
    EXPECT_EQ(files_with("harness", name), none) << name;
}

TEST_F(Layering, OneFileUsesRapidChecksInternals) {
  EXPECT_EQ(files_with("harness", "rc::detail"),
            (Names{"rapidcheck_bridge.cpp", "rapidcheck_bridge.hpp"}));
  for (const char* folder : {"generators", "formats", "properties", "tools"})
    EXPECT_EQ(files_with(folder, "rc::detail"), none);
}

}  // namespace
}  // namespace lemmacheck::test
