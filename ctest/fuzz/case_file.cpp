// Linked with every claim, since a claim's types and precisions take part in reading its cases.

#include "ctest/fuzz/fuzz.hpp"
#include "harness/detail/search.hpp"

namespace lemmacheck::fuzz {

void try_input(const std::string& bytes) {
  const auto saved = accepted([&] { return detail::parse_case(bytes); });
  if (!saved) return;
  const auto values = accepted([&] { return detail::values_in(*saved); });
  if (!values) return;
  const std::string text = detail::record_of(*saved->claim, *values).file;
  require(detail::case_text(*saved->claim, detail::values_in(detail::parse_case(text))) == text,
          "a case is the same once it is saved");
}

}  // namespace lemmacheck::fuzz

// Writes one small case of each claim into the folder SEED_FOLDER, if that is set.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace lemmacheck::detail;
  const char* folder = std::getenv("SEED_FOLDER");
  for (const RegisteredClaim& claim : all_claims()) {
    if (folder == nullptr || claim.spec.is_long) continue;
    const DrawnCase drawn(claim, {.max_size = 10}, {.number = 2});
    save_case(folder, claim.spec.id, case_text(claim, drawn.values()));
  }
  return 0;
}
