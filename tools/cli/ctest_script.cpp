#include <algorithm>
#include <cctype>

#include <fnmatch.h>

#include "formats/text.hpp"
#include "harness/detail/names.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/gtest_tests.hpp"

namespace lemmacheck::detail {
namespace {

// "Lemma B.8" becomes "lemma-B.8".
std::string label_of(std::string ref) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.'; };
  std::ranges::replace_if(ref, std::not_fn(is_plain), '-');
  return lower_case(ref.substr(0, 1)) + (ref.empty() ? "" : ref.substr(1));
}

// The script that includes this sets ${timeout} and ${with_long_claims}.
std::string ctest_entry(const Suite& suite, const std::string& name,
                        std::vector<std::string> labels, bool is_long) {
  if (is_long) labels.emplace_back("long");
  const std::string entry = fmt::format(
      "add_test([==[{0}]==] [==[{1}]==] ctest-run [==[--gtest_filter={0}]==])\n"
      "set_tests_properties([==[{0}]==] PROPERTIES LABELS [==[{2}]==] SKIP_RETURN_CODE {3} "
      "${{timeout}})\n",
      name, suite.program.string(), fmt::join(labels, ";"), skipped_status);
  return is_long ? "if(with_long_claims)\n" + entry + "endif()\n" : entry;
}

}  // namespace

std::string ctest_script(const Suite& suite) {
  std::string script;
  for (const RegisteredClaim& claim : all_claims()) {
    const Spec& spec = claim.spec;
    std::vector<std::string> labels{"claim", std::string(name_of(spec.expected)),
                                    std::string(name_of(spec.subject)),
                                    std::string(name_of(spec.evidence))};
    for (const std::string& ref : spec.refs)
      if (!equation_number(ref)) labels.push_back(label_of(ref));
    script += ctest_entry(suite, spec.id, labels, spec.is_long);
  }
  testing::InitGoogleTest();  // expands parameterised tests
  for_each_test([&](const std::string& name, const testing::TestInfo&) {
    const bool is_disabled = fnmatch("*[./]DISABLED_*", ('.' + name).c_str(), 0) == 0;
    if (!is_disabled)
      script += ctest_entry(suite, name, {"test"}, name.find(".LONG_") != std::string::npos);
  });
  return script;
}

}  // namespace lemmacheck::detail
