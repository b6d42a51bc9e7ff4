#pragma once

#include <cstddef>
#include <string_view>

namespace lemmacheck::detail {

/// A dtype of safetensors.
struct StoredType {
  std::string_view name;
  std::size_t bits;
  /// The value that starts at these bytes. Throws std::invalid_argument if no double is that value.
  /// It is null for complex numbers, and for the types whose packing the format leaves open.
  double (*read)(const char* bytes);
};

/// Null if the format has no such dtype.
const StoredType* find_stored_type(std::string_view name);

}  // namespace lemmacheck::detail
