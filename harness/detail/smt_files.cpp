#include "harness/detail/smt_files.hpp"

#include <set>

#include "formats/files.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

// The case of a file that `write_obligations` could have named for this claim.
std::optional<std::uint64_t> case_of(const std::filesystem::path& file, const std::string& id) {
  const std::filesystem::path with_number = file.stem();
  const std::filesystem::path with_case = with_number.stem();
  if (file.extension() != ".smt2" || with_case.stem() != id ||
      !parse_natural(with_number.extension().string().erase(0, 1)))
    return {};
  return parse_natural(with_case.extension().string().erase(0, 1));
}

}  // namespace

void write_obligations(const std::filesystem::path& folder, const std::string& id,
                       std::uint64_t case_number, const std::vector<std::string>& scripts) {
  std::error_code ignored;  // writing reports it
  std::filesystem::create_directory(folder, ignored);
  std::set<std::string_view> written;
  for (const std::string& script : scripts) {
    if (!written.insert(script).second) continue;
    const std::string heading =
        fmt::format("; {}, case {}: obligation {}\n", id, case_number, written.size());
    write_atomically(folder / fmt::format("{}.{}.{}.smt2", id, case_number, written.size()),
                     heading + script);
  }
}

void clear_obligations(const std::filesystem::path& folder, const std::string& id,
                       const Shard& shard) {
  try {
    std::filesystem::create_directories(folder);
    for (const std::filesystem::path& file :
         std::vector<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
      const std::optional<std::uint64_t> number = case_of(file, id);
      if (number && shard.has(*number)) std::filesystem::remove(file);
    }
  } catch (const std::filesystem::filesystem_error& error) {
    refuse("cannot write obligations to {}: {}", folder.string(), error.code().message());
  }
}

}  // namespace lemmacheck::detail
