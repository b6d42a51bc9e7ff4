#include "formats/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ostream>

#include <nlohmann/json.hpp>

#include "formats/files.hpp"
#include "formats/json.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::size_t max_written_bytes = std::size_t{16} << 30U;
constexpr std::size_t max_header_bytes = std::size_t{16} << 20U;
constexpr std::size_t max_dimension = std::size_t{1} << 23U;

std::size_t width_of(const std::string& type) {
  if (type != "F64" && type != "F32" && type != "F16" && type != "BF16")
    refuse("its dtype is {}, and not F64, F32, F16 or BF16", in_quotes(type));
  return type == "F64" ? 8 : type == "F32" ? 4 : 2;
}

template <class T>
T element(std::string_view bytes, std::size_t index) {
  T value{};
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

}  // namespace

std::size_t StoredTensor::size() const {
  const double count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
  if (count * static_cast<double>(width_of(type)) != static_cast<double>(bytes.size()))
    refuse("its shape [{}] does not fit the {} bytes between its offsets", fmt::join(shape, ", "),
           bytes.size());
  return bytes.size() / width_of(type);
}

double StoredTensor::operator[](std::size_t index) const {
  if (type[1] == '6') return element<double>(bytes, index);
  if (type[1] == '3') return element<float>(bytes, index);
  const std::uint32_t bits = element<std::uint16_t>(bytes, index);
  if (type[0] == 'B') return std::bit_cast<float>(bits << 16U);
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const std::uint32_t fraction = bits & 1023U;
  if (exponent == 31) return fraction == 0 ? HUGE_VAL : NAN;
  const double size = std::ldexp(exponent == 0 ? 2 * fraction : fraction + 1024, exponent - 25);
  return bits >> 15U == 1 ? -size : size;
}

Safetensors parse_safetensors(std::string_view bytes) {
  if (bytes.size() < 9) refuse("the file is cut short: it has no header");
  if (bytes[8] != '{') refuse("this is no safetensors file: its header does not start with {{");
  const auto length = element<std::uint64_t>(bytes, 0);
  if (length > bytes.size() - 8)
    refuse("the file is cut short: its header is to take {} bytes", length);
  if (length > max_header_bytes)
    refuse("the header is past the limit of {} MiB", max_header_bytes >> 20U);
  const std::string_view data = bytes.substr(8 + length);

  Safetensors file;
  std::multimap<std::pair<std::size_t, std::size_t>, std::string> spans;
  parse_json(bytes.substr(8, length), [&](const JsonReader& header) {
    for (const auto& [name, entry] : header.members()) {
      if (name == "__metadata__") {
        for (const auto& [key, value] : entry.members()) file.metadata[key] = value.text();
        continue;
      }
      const Shape offsets = entry["data_offsets"].naturals();
      if (offsets.size() != 2 || offsets[0] > offsets[1])
        entry.fail("the offsets are not a start and an end");
      if (offsets[1] > data.size())
        refuse_at(
            entry,
            "the file is cut short, or an offset is out of range: a tensor ends at byte {} of {}",
            offsets[1], data.size());
      StoredTensor& tensor = file.tensors[name] = {
          entry["dtype"].text(), {}, data.substr(offsets[0], offsets[1] - offsets[0])};
      for (const JsonReader& side : entry["shape"].elements())
        tensor.shape.push_back(side.natural(max_dimension));
      if (offsets[0] < offsets[1]) spans.emplace(std::pair(offsets[0], offsets[1]), name);
    }
  });
  const auto before = std::ranges::adjacent_find(
      spans, [](const auto& a, const auto& b) { return a.first.second > b.first.first; });
  if (before != spans.end())
    refuse("the offsets of {} and {} overlap", in_quotes(before->second),
           in_quotes(std::next(before)->second));
  return file;
}

void write_safetensors(const std::filesystem::path& path,
                       const std::vector<std::pair<std::string, std::string>>& metadata,
                       const std::vector<TensorSource>& tensors, const std::string& type) {
  const auto rows_of = [](const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end() - 1, std::size_t{1}, std::multiplies());
  };
  Json header;
  for (const auto& [key, value] : metadata) header["__metadata__"][key] = value;
  std::size_t end = 0;
  for (const auto& [name, shape, fill] : tensors) {
    const std::size_t start =
        std::exchange(end, end + rows_of(shape) * shape.back() * width_of(type));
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
        type == "F64" ? put(row) : put(std::vector<float>(row.begin(), row.end()));
      }
    }
  });
}

}  // namespace lemmacheck::detail
