#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace lemmacheck::detail {

constexpr std::size_t max_file_bytes = std::size_t{256} << 20U;

/// The bytes of a file, of a pipe, or of standard input for "-". Throws std::invalid_argument with
/// the cause.
std::string read_file(const std::filesystem::path& path, std::size_t limit = max_file_bytes);

/// Refuses, before a long run, an output that cannot be written or is one of the inputs.
void require_a_place_for(const std::filesystem::path& output,
                         const std::vector<std::string>& inputs, const char* noun);

/// Writes beside `path` and renames, so a reader sees the old file or the whole new one.
/// A signal that ends the program leaves nothing behind.
/// Throws std::invalid_argument with the cause.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(std::ostream&)>& write);
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace lemmacheck::detail
