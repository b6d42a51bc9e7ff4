#pragma once

#include <filesystem>
#include <vector>

#include "harness/detail/settings.hpp"

// The obligations of proofs, as files named claim.case.number.smt2. Each function throws
// std::invalid_argument if it cannot write.

namespace lemmacheck::detail {

/// The folder for the goals that were not proved.
inline std::filesystem::path unproved_in(const std::filesystem::path& folder) {
  return folder / "unproved";
}

void write_obligations(const std::filesystem::path& folder, const std::string& id,
                       std::uint64_t case_number, const std::vector<std::string>& scripts);

/// Removes the files of a claim's cases in this shard, and makes the folder if it is missing.
void clear_obligations(const std::filesystem::path& folder, const std::string& id,
                       const Shard& shard);

}  // namespace lemmacheck::detail
