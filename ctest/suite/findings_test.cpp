// docs/findings.md and the suite must say the same, and cover every equation between them.

#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "ctest/suite/shell.hpp"
#include "tools/formats/files.hpp"
#include "tools/formats/text.hpp"

namespace lemmacheck::test {
namespace {

constexpr int first_equation = 13;
constexpr int last_equation = 79;

using Row = std::vector<std::string>;

// The rows of the table whose header starts with these cells.
std::vector<Row> table_after(const std::string& header) {
  std::istringstream page(detail::read_file(SOURCE_FOLDER "/docs/findings.md"));
  std::string line;
  while (std::getline(page, line) && !line.starts_with(header)) continue;
  std::getline(page, line);
  std::vector<Row> rows;
  while (std::getline(page, line) && line.starts_with('|')) {
    std::istringstream cells(line.substr(1));
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '|');)
      rows.back().emplace_back(detail::trimmed(cell));
  }
  return rows;
}

// "(13)" and "(26)-(29)", up to the colon that starts a description.
std::set<int> equations_in(const std::string& cell) {
  static const std::regex range(R"(\((\d+)\)(-\((\d+)\))?)");
  const std::string text = cell.substr(0, cell.find(':'));
  std::set<int> numbers;
  for (std::sregex_iterator match(text.begin(), text.end(), range), end; match != end; ++match) {
    const int last = std::stoi((*match)[(*match)[3].matched ? 3 : 1]);
    for (int number = std::stoi((*match)[1]); number <= last; ++number) numbers.insert(number);
  }
  return numbers;
}

std::set<int> equations_of(const Json& claim) {
  std::set<int> numbers;
  for (const std::string ref : claim["refs"]) {
    if (ref.starts_with("Eq. ")) numbers.insert(std::stoi(ref.substr(4)));
  }
  return numbers;
}

class Findings : public Shell {
 protected:
  // A user's own lemma, with other references or none, is not for this page.
  std::map<std::string, Json> claims_about_the_paper() const {
    static const std::regex part(R"(Lemma B\.[5-8]|Theorem 3\.[56])");
    std::map<std::string, Json> claims;
    const Json listing = run("lemmacheck list --json").json();
    for (const Json& claim : listing["claims"]) {
      if (!claim["refs"].empty() && std::regex_match(claim["refs"][0].get<std::string>(), part))
        claims[claim["id"]] = claim;
    }
    return claims;
  }
};

TEST_F(Findings, CoverEveryEquation) {
  std::set<int> covered;
  for (const auto& [id, claim] : claims_about_the_paper()) {
    if (claim["subject"] != "library") covered.merge(equations_of(claim));
  }
  for (const Row& row : table_after("| Where | Kind |")) covered.merge(equations_in(row.at(0)));
  for (int number = first_equation; number <= last_equation; ++number) {
    EXPECT_TRUE(covered.contains(number))
        << '(' << number << ") is in no claim, and is not listed as a definition or a slip";
  }
}

TEST_F(Findings, EveryRefutationSaysWhereItFailsAndHasAControl) {
  for (const auto& [id, claim] : claims_about_the_paper()) {
    if (claim["expected"] == "refuted") {
      EXPECT_TRUE(claim.contains("fails_at") && claim.contains("control")) << id;
    }
  }
}

// A row "in both" stands for a claim and its twin in the rationals.
std::map<std::string, std::string> arithmetic_of_each_claim(const Row& row) {
  const std::string id = row.at(3).substr(1, row.at(3).size() - 2);
  const std::string where =
      row.at(2).find(", ") == std::string::npos ? "" : row.at(2).substr(row.at(2).find(", ") + 2);
  if (where != "both") return {{id, where == "F_s" ? "fixed" : where}};
  return {{id, "fixed"},
          {std::regex_replace(id, std::regex("(_refuted)?$"), "_exact$1",
                              std::regex_constants::format_first_only),
           "exact"}};
}

// CTest holds each claim to its expected verdict, so the page is compared with that.
TEST_F(Findings, TableAgreesWithTheSuite) {
  std::map<std::string, Json> claims = claims_about_the_paper();
  for (const Row& row : table_after("| Step | Verdict | Evidence | Claim |")) {
    for (const auto& [id, arithmetic] : arithmetic_of_each_claim(row)) {
      SCOPED_TRACE(id);
      ASSERT_TRUE(claims.contains(id))
          << "the page names a claim that the suite lacks, or names it twice";
      const Json claim = claims.extract(id).mapped();
      EXPECT_TRUE(row[1].starts_with(claim["subject"].get<std::string>() + ": "));
      EXPECT_TRUE(contains(row[1], claim["expected"]));
      EXPECT_TRUE(row[2].starts_with(claim["evidence"].get<std::string>()));
      EXPECT_EQ(claim.value("arithmetic", ""), arithmetic);
      EXPECT_EQ(equations_in(row[0]), equations_of(claim));
    }
  }
  for (const auto& [id, claim] : claims)
    EXPECT_EQ(claim["subject"], "library") << id << " is not in docs/findings.md";
}

}  // namespace
}  // namespace lemmacheck::test
