#pragma once

#include <filesystem>
#include <stdexcept>

#include "harness/detail/registry.hpp"
#include "harness/detail/results.hpp"

// The lemmacheck-case/1 format. It holds values, not seeds, so it outlives any generator.

namespace lemmacheck::detail {

std::string case_text(const RegisteredClaim& claim, const Values& values);
/// One value of a case, as it is saved.
std::string saved_text(const Field& field, const std::any& value);
CaseRecord record_of(const RegisteredClaim& claim, const Values& values);

/// A case file of a known claim. Its values stay text until a worker reads them.
struct SavedCase {
  std::filesystem::path path;
  const RegisteredClaim* claim = nullptr;
  std::string text;
  std::optional<CaseOrigin> origin;
};

/// The file is sound, but its claim is gone or takes other values now.
class StaleCase : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// These throw StaleCase, or std::invalid_argument if the file itself is broken.
SavedCase parse_case(std::string bytes, const std::filesystem::path& path = "the case");
SavedCase read_case(const std::filesystem::path& path);
/// Throws StaleCase if they do not fit the claim.
Values values_in(const SavedCase& saved);

/// Writes a case into the folder, under a name made from its values, and returns the path.
/// It never replaces a file. Throws std::invalid_argument if `read_case` would refuse the text.
std::filesystem::path save_case(const std::filesystem::path& folder, const std::string& id,
                                const std::string& text,
                                const std::optional<CaseOrigin>& origin = {});

}  // namespace lemmacheck::detail
