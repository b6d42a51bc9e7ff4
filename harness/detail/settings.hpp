#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace lemmacheck::detail {

constexpr std::uint64_t max_shards = 1'000'000;

/// Part `index` of `count`, from 1. It runs the cases index, index + count, index + 2·count, …
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  bool has(std::uint64_t case_number) const { return (case_number - 1) % count == index - 1; }
  /// How many of the cases 1 to `last` it has.
  std::uint64_t cases_up_to(std::uint64_t last) const {
    return last < index ? 0 : (last - index) / count + 1;
  }
  /// Part `part` of `parts` of this shard, from 0.
  Shard split(std::uint64_t part, std::uint64_t parts) const {
    return {index + part * count, count * parts};
  }
};

/// What decides the results of a run. Shards must agree on all of it.
struct SearchSettings {
  std::uint64_t seed = 42;
  std::optional<std::uint64_t> cases;         ///< in place of each sampled claim's default
  std::optional<std::uint64_t> milliseconds;  ///< to search for, over all claims
  int max_size = 100;                         ///< RapidCheck's
  std::uint64_t max_discard_ratio = 10;
  bool shrink = true;
  bool stats = false;  ///< whether to count every class of cases, and not only the required ones
};

/// Which search met a case, and where.
struct CaseOrigin {
  SearchSettings settings;
  std::uint64_t case_number = 0;
};

struct Settings {
  SearchSettings search;
  std::optional<Shard> shard;
  std::size_t jobs = 1;
  /// How long one case may take.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  /// How long one failing case may be shrunk.
  std::chrono::milliseconds shrink_time = std::chrono::seconds(60);
  bool verbose_progress = false;
  bool verbose_shrinking = false;
  bool tries_saved_cases = true;
  std::optional<std::string> smt_folder;  ///< for the obligations of each proof that holds
};

/// Plain decimal digits only. Throws std::invalid_argument that names the option.
std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least,
                          std::uint64_t most);

using RcParams = std::map<std::string, std::string>;

/// RapidCheck's "key=value key=value". Throws std::invalid_argument on what RapidCheck would
/// misread or ignore: an unknown or repeated key, a number that is not plain, no cases at all, a
/// key that another cancels.
RcParams parse_rc_params(std::string_view text);
/// LEMMACHECK_NO_SAVED counts too, since CTest passes no option to a test.
Settings settings_from(const RcParams& params);

}  // namespace lemmacheck::detail
