#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

// The safetensors container: named arrays of floats, and a table of strings.

namespace lemmacheck::detail {

using Shape = std::vector<std::size_t>;

/// It views the bytes of its file.
struct StoredTensor {
  std::string type;
  Shape shape;
  std::string_view bytes;

  /// Throws std::invalid_argument unless it holds F64, F32, F16 or BF16, as many as its shape says.
  std::size_t size() const;
  double operator[](std::size_t index) const;
};

struct Safetensors {
  std::map<std::string, std::string> metadata;
  std::map<std::string, StoredTensor> tensors;
};

/// Throws std::invalid_argument with the cause.
Safetensors parse_safetensors(std::string_view bytes);

/// It is written one row at a time and in order, so that a large table is never dense in memory.
struct TensorSource {
  std::string name;
  Shape shape;
  std::function<void(std::size_t row, std::vector<double>&)> fill;  ///< along the last dimension
};

/// Writes F64 or F32, atomically. Throws std::invalid_argument past 16 GiB, or if it cannot write.
void write_safetensors(const std::filesystem::path& path,
                       const std::vector<std::pair<std::string, std::string>>& metadata,
                       const std::vector<TensorSource>& tensors, const std::string& type);

}  // namespace lemmacheck::detail
