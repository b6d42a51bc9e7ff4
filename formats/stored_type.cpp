#include "formats/stored_type.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

template <class T>
T unaligned(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
double read_native(const char* bytes) {
  return unaligned<T>(bytes);
}

template <class Integer>
double read_wide_integer(const char* bytes) {
  const auto value = unaligned<Integer>(bytes);
  const auto nearest_double = static_cast<double>(value);
  const double past_the_type = std::ldexp(1, std::numeric_limits<Integer>::digits);
  if (nearest_double == past_the_type || static_cast<Integer>(nearest_double) != value)
    refuse("it holds {}, which needs more than 53 binary digits", value);
  return nearest_double;
}

double read_bool(const char* bytes) { return *bytes == 0 ? 0 : 1; }

// The upper half of an F32.
double read_bfloat16(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{unaligned<std::uint16_t>(bytes)} << 16U);
}

// Which patterns of bits are no finite number.
enum class Specials {
  top_exponent,   // as in IEEE 754: an infinity if the fraction is 0, and otherwise a NaN
  all_ones,       // one NaN of each sign
  negative_zero,  // one NaN
};

// A sign, an exponent e and a fraction f stand for ±1.f · 2^(e − bias), and for ±0.f · 2^(1 − bias)
// if e is 0.
template <class Bits, int FractionBits, int Bias, Specials Kind>
double read_small_float(const char* bytes) {
  constexpr int sign_bit = 1 << (std::numeric_limits<Bits>::digits - 1);
  constexpr int one = 1 << FractionBits;
  const int bits = unaligned<Bits>(bytes);
  const int sign = bits < sign_bit ? 1 : -1;
  const int magnitude = bits % sign_bit;
  const int exponent = magnitude / one;
  const int fraction = magnitude % one;
  if (Kind == Specials::top_exponent && exponent == sign_bit / one - 1)
    return fraction == 0 ? sign * HUGE_VAL : NAN;
  if (Kind == Specials::all_ones && magnitude == sign_bit - 1) return NAN;
  if (Kind == Specials::negative_zero && bits == sign_bit) return NAN;
  const int digits = exponent == 0 ? fraction : one + fraction;
  return std::ldexp(sign * digits, std::max(exponent, 1) - Bias - FractionBits);
}

// An exponent alone.
double read_power_of_two(const char* bytes) {
  const int exponent = unaligned<std::uint8_t>(bytes);
  return exponent == 255 ? NAN : std::ldexp(1, exponent - 127);
}

constexpr auto stored_types = std::to_array<StoredType>({
    {"F64", 64, read_native<double>},
    {"F32", 32, read_native<float>},
    {"BF16", 16, read_bfloat16},
    {"F16", 16, read_small_float<std::uint16_t, 10, 15, Specials::top_exponent>},
    {"F8_E5M2", 8, read_small_float<std::uint8_t, 2, 15, Specials::top_exponent>},
    {"F8_E4M3", 8, read_small_float<std::uint8_t, 3, 7, Specials::all_ones>},
    {"F8_E5M2FNUZ", 8, read_small_float<std::uint8_t, 2, 16, Specials::negative_zero>},
    {"F8_E4M3FNUZ", 8, read_small_float<std::uint8_t, 3, 8, Specials::negative_zero>},
    {"F8_E8M0", 8, read_power_of_two},
    {"I64", 64, read_wide_integer<std::int64_t>},
    {"U64", 64, read_wide_integer<std::uint64_t>},
    {"I32", 32, read_native<std::int32_t>},
    {"U32", 32, read_native<std::uint32_t>},
    {"I16", 16, read_native<std::int16_t>},
    {"U16", 16, read_native<std::uint16_t>},
    {"I8", 8, read_native<std::int8_t>},
    {"U8", 8, read_native<std::uint8_t>},
    {"BOOL", 8, read_bool},
    {"C64", 64, nullptr},
    {"F6_E2M3", 6, nullptr},
    {"F6_E3M2", 6, nullptr},
    {"F4", 4, nullptr},
});

}  // namespace

const StoredType* find_stored_type(std::string_view name) {
  for (const StoredType& type : stored_types)
    if (type.name == name) return &type;
  return nullptr;
}

}  // namespace lemmacheck::detail
