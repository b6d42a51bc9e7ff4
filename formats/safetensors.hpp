#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "formats/stored_type.hpp"

// The safetensors container: named arrays of numbers, and a table of strings.

namespace lemmacheck::detail {

using Shape = std::vector<std::size_t>;

/// It views the bytes of its file, which are as many as its type and shape need.
struct StoredTensor {
  const StoredType* type = nullptr;
  Shape shape;
  std::string_view bytes;

  std::size_t size() const { return 8 * bytes.size() / type->bits; }
  /// The exact value, in row-major order. Throws std::invalid_argument if it cannot be read.
  double operator[](std::size_t index) const;
};

using Metadata = std::map<std::string, std::string>;
/// The same for writing, where the order of the keys is kept.
using OrderedMetadata = std::vector<std::pair<std::string, std::string>>;

struct Safetensors {
  Metadata metadata;
  std::map<std::string, StoredTensor> tensors;
};

/// Throws std::invalid_argument with the cause, on whatever the format forbids.
Safetensors parse_safetensors(std::string_view bytes);

/// It is written one row at a time and in order, so that a large table is never dense in memory.
struct TensorSource {
  std::string name;
  Shape shape;
  std::function<void(std::size_t row, std::vector<double>&)> fill;  ///< along the last dimension
};

/// Writes F64 or F32, atomically. Throws std::invalid_argument past 16 GiB, or if it cannot write.
void write_safetensors(const std::filesystem::path& path, const OrderedMetadata& metadata,
                       const std::vector<TensorSource>& tensors, const std::string& type);

}  // namespace lemmacheck::detail
