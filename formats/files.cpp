#include "formats/files.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <iostream>
#include <random>

#include <unistd.h>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

namespace fs = std::filesystem;

std::string system_cause() { return std::generic_category().message(errno); }

void require_within_limit(std::uintmax_t bytes, std::size_t limit) {
  if (bytes > limit) refuse("the file is past the limit of {} MiB", limit >> 20U);
}

void write_directly(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream out(path, std::ios::binary);
  if (out) write(out);
  if (out) out.close();
  if (!out) throw std::system_error(errno, std::generic_category());
}

// A file that is removed at the end of its scope, or by a signal that would end the program.
class PartialFile {
 public:
  explicit PartialFile(const fs::path& path) {
    current = path.c_str();
    swap_handlers(SIG_DFL, remove_and_end);
  }
  PartialFile(const PartialFile&) = delete;
  ~PartialFile() {
    unlink(current);
    swap_handlers(remove_and_end, SIG_DFL);
  }

 private:
  static void swap_handlers(void (*from)(int), void (*to)(int)) {
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU})
      if (const auto before = std::signal(signal, to); before != from) std::signal(signal, before);
  }

  static void remove_and_end(int signal) {
    unlink(current);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static inline const char* current = nullptr;
};

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  std::error_code error;
  if (fs::is_directory(path, error)) throw std::invalid_argument("this is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  std::istream& in = !file && path == "-" ? std::cin : file;
  if (!in) throw std::invalid_argument("cannot open the file: " + system_cause());
  std::string bytes;
  if (const std::uintmax_t size = fs::file_size(path, error); !error) {
    require_within_limit(size, limit);
    bytes.reserve(size);
  }
  std::array<char, 1U << 16U> buffer{};
  while (in.read(buffer.data(), buffer.size()).gcount() > 0) {
    const auto count = static_cast<std::size_t>(in.gcount());
    require_within_limit(bytes.size() + count, limit);
    bytes.append(buffer.data(), count);
  }
  if (in.bad()) throw std::invalid_argument("cannot read the file: " + system_cause());
  return bytes;
}

void require_a_place_for(const fs::path& output, const std::vector<std::string>& inputs,
                         const char* noun) {
  std::error_code ignored;
  if (fs::is_directory(output, ignored)) refuse("cannot write {}: it is a folder", output.string());
  if (output.empty() || !fs::is_directory(fs::absolute(output).parent_path(), ignored))
    refuse("cannot write {}: its folder does not exist", output.string());
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, output, ignored))
      refuse("{} is the {} itself", output.string(), noun);
  }
}

void write_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::error_code ignored;
  try {
    // A rename would replace a pipe, a device or a link, instead of writing to it.
    if (fs::is_other(path, ignored)) return write_directly(path, write);
    const fs::path target = fs::weakly_canonical(path);
    const fs::path partial =
        fmt::format("{}.{:08x}.partial", target.string(), std::random_device()());
    const PartialFile removed(partial);
    write_directly(partial, write);
    fs::rename(partial, target);
  } catch (const std::system_error& error) {
    refuse("cannot write {}: {}", path.string(), error.code().message());
  }
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  write_atomically(path, [&](std::ostream& out) { out << bytes; });
}

}  // namespace lemmacheck::detail
