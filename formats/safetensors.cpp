#include "formats/safetensors.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ostream>
#include <tuple>
#include <utility>

#include <nlohmann/json.hpp>

#include "formats/files.hpp"
#include "formats/json.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t max_written_bytes = std::size_t{16} << 30U;
constexpr std::size_t max_header_bytes = 100'000'000;  // the format's own limit
constexpr std::size_t max_dimension = std::size_t{1} << 23U;

// The JSON that follows the eight bytes of its length.
std::string_view header_of(std::string_view bytes) {
  std::uint64_t length = 0;
  if (bytes.size() <= sizeof length) refuse("the file is cut short: it has no header");
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  // The format's own reader allows blanks here, since writers use them to align the data.
  const std::size_t start = bytes.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || bytes[start] != '{')
    refuse("this is no safetensors file: its header does not start with {{");
  if (length > max_header_bytes)
    refuse("its header is to take {} bytes, past the limit of {}", length, max_header_bytes);
  if (length > bytes.size())
    refuse("the file is cut short: its header is to take {} bytes", length);
  if (length <= start) refuse("its header is to take {} bytes, too few for any JSON", length);
  return bytes.substr(0, length);
}

// The format takes no 2.0 for 2.
Shape whole_numbers(const JsonReader& in, std::size_t most) {
  Shape numbers;
  for (const JsonReader& number : in.elements()) {
    if (number.json().is_number_float())
      refuse_at(number, "expected a whole number in plain digits, found {}", number.json().dump());
    numbers.push_back(number.natural(most));
  }
  return numbers;
}

StoredTensor tensor_of(const JsonReader& entry, std::string_view data) {
  const std::string& type_name = entry["dtype"].text();
  const StoredType* type = find_stored_type(type_name);
  if (type == nullptr) refuse_at(entry, "{} is no dtype of safetensors", in_quotes(type_name));

  const Shape offsets = whole_numbers(entry["data_offsets"], SIZE_MAX);
  if (offsets.size() != 2 || offsets[0] > offsets[1])
    entry.fail("the offsets are not a start and an end");
  if (offsets[1] > data.size()) {
    refuse_at(entry,
              "the file is cut short, or an offset is out of range: a tensor ends at byte {} of {}",
              offsets[1], data.size());
  }
  const std::string_view bytes = data.substr(offsets[0], offsets[1] - offsets[0]);

  const Shape shape = whole_numbers(entry["shape"], max_dimension);
  const auto times = [&](std::size_t a, std::size_t b) {
    if (b != 0 && a > SIZE_MAX / b) entry.fail("the size of its shape overflows");
    return a * b;
  };
  const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, times);
  if (times(count, type->bits) != 8 * bytes.size()) {
    refuse_at(entry, "its shape [{}] does not fit the {} bytes between its offsets",
              fmt::join(shape, ", "), bytes.size());
  }
  return {type, shape, bytes};
}

// Each byte must belong to one tensor. A wrong length of the header shows here, since it shifts
// all the data.
void require_tiling(const std::map<std::string, StoredTensor>& tensors, std::string_view data) {
  std::vector<std::tuple<std::size_t, std::size_t, std::string_view>> spans;
  for (const auto& [name, tensor] : tensors)
    spans.emplace_back(tensor.bytes.data() - data.data(), tensor.bytes.size(), name);
  std::ranges::sort(spans);
  std::size_t end = 0;
  std::string_view previous;
  for (const auto& [start, size, name] : spans) {
    if (start < end)
      refuse("the offsets of {} and {} overlap", in_quotes(previous), in_quotes(name));
    if (start > end) {
      refuse("there is a hole of {} before {}, which safetensors forbids",
             counted(start - end, "byte"), in_quotes(name));
    }
    end += size;
    previous = name;
  }
  if (end < data.size()) {
    refuse("it has {} after its last tensor, which safetensors forbids",
           counted(data.size() - end, "trailing byte"));
  }
}

}  // namespace

double StoredTensor::operator[](std::size_t index) const {
  if (type->read == nullptr) refuse("its dtype is {}, which is not implemented", type->name);
  return type->read(bytes.data() + index * type->bits / 8);
}

Safetensors parse_safetensors(std::string_view bytes) {
  const std::string_view header = header_of(bytes);
  const std::string_view data = bytes.substr(sizeof(std::uint64_t) + header.size());
  Safetensors file;
  parse_json(header, [&](const JsonReader& in) {
    // parse_json allows comments, and stops at a zero byte.
    if (header.find('\0') != std::string_view::npos || !Json::accept(header))
      refuse("its header holds a comment or a zero byte, which safetensors forbids");
    for (const auto& [name, entry] : in.members()) {
      if (name != "__metadata__") {
        file.tensors[name] = tensor_of(entry, data);
      } else if (!entry.json().is_null()) {
        for (const auto& [key, value] : entry.members()) file.metadata[key] = value.text();
      }
    }
  });
  require_tiling(file.tensors, data);
  return file;
}

void write_safetensors(const std::filesystem::path& path, const OrderedMetadata& metadata,
                       const std::vector<TensorSource>& tensors, const std::string& type) {
  const auto rows_of = [](const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end() - 1, std::size_t{1}, std::multiplies());
  };
  const std::size_t width = find_stored_type(type)->bits / 8;
  Json header;
  for (const auto& [key, value] : metadata) header["__metadata__"][key] = value;
  std::size_t end = 0;
  for (const auto& [name, shape, fill] : tensors) {
    const std::size_t start = std::exchange(end, end + rows_of(shape) * shape.back() * width);
    header[name] = {{"dtype", type}, {"shape", shape}, {"data_offsets", {start, end}}};
  }
  if (end > max_written_bytes)
    refuse("the dense weights would take {} GiB, past the limit of {}", end >> 30U,
           max_written_bytes >> 30U);
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // aligns the data

  write_atomically(path, [&](std::ostream& out) {
    const auto put = [&](const auto& values) {
      out.write(reinterpret_cast<const char*>(values.data()),
                static_cast<std::streamsize>(values.size() * sizeof values[0]));
    };
    put(std::array<std::uint64_t, 1>{text.size()});
    put(text);
    for (const auto& [name, shape, fill] : tensors) {
      std::vector<double> row(shape.back());
      for (std::size_t i = 0; i < rows_of(shape) && out; ++i) {
        std::ranges::fill(row, 0);
        fill(i, row);
        if (type == "F64") {
          put(row);
        } else {
          put(std::vector<float>(row.begin(), row.end()));
        }
      }
    }
  });
}

}  // namespace lemmacheck::detail
