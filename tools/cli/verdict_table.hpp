#pragma once

#include <string>
#include <vector>

#include "ctest/harness/detail/results.hpp"

namespace lemmacheck::detail {

/// One line for each claim. The widths are fixed first, so that lines can appear as claims finish.
class VerdictTable {
 public:
  explicit VerdictTable(const std::vector<ClaimResult>& claims);

  std::string header() const;
  std::string row(const ClaimResult& result) const;

  /// With the expected verdict, and no outcome.
  std::string listing_header() const;
  std::string listing_row(const ClaimResult& claim) const;

 private:
  std::string line(const std::string& reference, std::string_view subject,
                   std::string_view arithmetic, const std::string& outcome, const std::string& id,
                   const std::string& statement) const;
  std::string line(const ClaimResult& claim, const std::string& outcome,
                   const std::string& remark) const;

  std::size_t reference_width_ = 9;
  std::size_t id_width_ = 5;
};

}  // namespace lemmacheck::detail
