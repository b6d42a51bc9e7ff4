// Large jobs fit a small memory, or are refused with their cause.

#include <fmt/ranges.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Cliffs : public Shell {
 protected:
  // The sanitizers reserve too much for a cap. The libraries alone map about 100 MiB.
  static std::string capped(int mebibytes) {
    return IS_SANITIZED ? "" : fmt::format("ulimit -v {}; ", 1024 * mebibytes);
  }

  void write_graph(std::size_t inputs, const Json& function, const Json& nodes,
                   const Json& outputs) const {
    const Json graph{{"format", "lemmacheck-graph/1"}, {"alphabet", 2},  {"inputs", inputs},
                     {"functions", {{"f", function}}}, {"nodes", nodes}, {"outputs", outputs}};
    write("graph", graph.dump());
    write("input", std::string(inputs, '1'));
  }
  static Json gates(std::size_t count, std::size_t fan_in) {
    std::vector<std::size_t> arguments;
    while (arguments.size() < fan_in) arguments.push_back(arguments.size() + 1);
    return Json::array_t(count, {{"function", "f"}, {"args", arguments}});
  }
};

TEST_F(Cliffs, AWideXorRunsInLittleMemory) {
  if (IS_SANITIZED) GTEST_SKIP() << "the sanitizers reserve too much for a cap";
  write_graph(1024, {{"family", "xor"}}, gates(1, 1024), {1025});
  EXPECT_EQ(line_after(run(capped(256) + "lemmacheck run graph --input-file input").out, "output"),
            "0");
  write_graph(2, {{"family", "and"}}, gates(1, 2), std::vector(6000, 3));
  EXPECT_EQ(run(capped(256) + "lemmacheck run graph --input 11 --model looped").status, 0);
}

TEST_F(Cliffs, TooMuchWorkIsRefusedWithAWayToInsist) {
  write_graph(17, {{"arity", 17}, {"table", std::vector(1 << 17, 0)}}, gates(1, 17),
              std::vector(500'000, 18));
  EXPECT_TRUE(is_refused("lemmacheck run graph --input-file input",
                         "about 1.2e+12 multiplications, past the limit of 2^40; --no-work-limit"));
  write_graph(2, {{"family", "and"}}, gates(1, 2), {3});
  EXPECT_EQ(run("lemmacheck run graph --input 11 --no-work-limit").status, 0);
}

TEST_F(Cliffs, AHugeInputIsRefusedForItsLength) {
  write_graph(1, {{"family", "not"}}, gates(1, 1), {2});
  EXPECT_TRUE(is_refused(
      "truncate -s 200M input; " + capped(256) + "lemmacheck run graph --input-file input",
      "the graph has 1 input"));
}

}  // namespace
}  // namespace lemmacheck::test
