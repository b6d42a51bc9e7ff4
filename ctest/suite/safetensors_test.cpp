// What the safetensors format forbids is refused, and what it allows is read.

#include <fmt/format.h>

#include "ctest/suite/weight_file.hpp"

namespace lemmacheck::test {
namespace {

// The model multiplies 5 by 7.
class Safetensors : public WeightFile {
 protected:
  static std::string entry(const std::string& name, const std::string& offsets,
                           const std::string& shape = "1, 1", const std::string& dtype = "F32") {
    return fmt::format(R"("{}": {{"dtype": "{}", "shape": [{}], "data_offsets": [{}]}})", name,
                       dtype, shape, offsets);
  }

  // The logit, or else the message of the refusal.
  std::string outcome(const std::string& file) const {
    write("w", file);
    const Ran ran = run("lemmacheck forward w --input 0 --arithmetic exact --json");
    if (ran.status == 0) return ran.json()["logits"][0][0];
    EXPECT_EQ(ran.status, 2);
    return ran.err;
  }

  std::string with_entries(const std::string& entries, const std::string& more_data = "") const {
    return outcome(framed('{' + embedding + ',' + entries + '}', data + more_data));
  }

  // One value of that dtype stands in place of the 7, and 1 in place of the 5.
  std::string value_of(const std::string& dtype, const std::string& bytes) const {
    const std::string stored =
        entry("unembed.W_U", fmt::format("4, {}", 4 + bytes.size()), "1, 1", dtype);
    return outcome(framed('{' + embedding + ',' + stored + '}', bytes_of<float>({1}) + bytes));
  }

  std::string embedding = entry("embed.W_E", "0, 4");
  std::string output = entry("unembed.W_U", "4, 8");
  std::string header = '{' + embedding + ',' + output + '}';
  std::string data = bytes_of<float>({5, 7});
};

TEST_F(Safetensors, MayHaveNullMetadataPaddingAndAnyOrder) {
  EXPECT_EQ(with_entries(output + R"(, "__metadata__": null)"), "35");
  EXPECT_EQ(with_entries(output + R"(, "__metadata__": {})"), "35");
  EXPECT_EQ(outcome(framed(header + "   \t\r\n", data)), "35");
  EXPECT_EQ(outcome(framed("\n  " + header, data)), "35");
  EXPECT_EQ(outcome(framed('{' + output + ',' + embedding + '}', data)), "35");
  EXPECT_EQ(with_entries(entry("unembed.W\\u005fU", "4, 8")), "35");
  EXPECT_EQ(outcome(framed(header + std::string(17 << 20, ' '), data)), "35");
}

TEST_F(Safetensors, MayHaveEmptyTensorsBetweenTheOthers) {
  const auto with_empty_network = [&](const std::string& offsets) {
    return with_entries(output + ',' + entry("blocks.0.mlp.W_in", offsets, "1, 0") + ',' +
                        entry("blocks.0.mlp.W_out", offsets, "0, 1"));
  };
  for (const char* offsets : {"0, 0", "4, 4", "8, 8"}) EXPECT_EQ(with_empty_network(offsets), "35");
  EXPECT_TRUE(contains(with_empty_network("2, 2"), "overlap"));
}

TEST_F(Safetensors, HaveEachByteInOneTensor) {
  EXPECT_TRUE(contains(with_entries(output, "x"), "1 trailing byte after its last tensor"));
  EXPECT_TRUE(contains(with_entries(entry("unembed.W_U", "8, 12"), "four"),
                       "a hole of 4 bytes before \"unembed.W_U\""));
  EXPECT_TRUE(contains(with_entries(entry("unembed.W_U", "0, 4")), "overlap"));
  EXPECT_TRUE(contains(with_entries(entry("unembed.W_U", "3, 7")), "overlap"));
  EXPECT_TRUE(contains(with_entries(entry("unembed.W_U", "8, 12")), "out of range"));
  EXPECT_TRUE(contains(with_entries(entry("unembed.W_U", "8, 4")), "not a start and an end"));
  EXPECT_TRUE(contains(with_entries(entry("unembed.W_U", "4, 8, 8")), "not a start and an end"));
  embedding = entry("embed.W_E", "8, 12");
  EXPECT_TRUE(contains(with_entries(output, "four"), "a hole of 4 bytes"));
}

TEST_F(Safetensors, StateTheLengthOfTheirHeader) {
  const auto with_length = [&](std::uint64_t length) {
    return outcome(bytes_of<std::uint64_t>({length}) + header + "    " + data);
  };
  EXPECT_EQ(with_length(header.size() + 4), "35");
  EXPECT_TRUE(contains(with_length(header.size() + 2), "2 trailing bytes"));
  EXPECT_TRUE(contains(with_length(header.size() - 1), "cut short"));
  EXPECT_TRUE(contains(with_length(header.size() + 5), "zero byte"));
  EXPECT_TRUE(contains(with_length(0), "too few"));
  EXPECT_TRUE(contains(with_length(100'000'000), "cut short"));
  EXPECT_TRUE(contains(with_length(100'000'001), "past the limit"));
  EXPECT_TRUE(contains(with_length(UINT64_MAX), "past the limit"));
  const std::string whole = framed(header, data);
  for (const std::size_t size : {std::size_t{0}, std::size_t{8}, std::size_t{20}, whole.size() - 1})
    EXPECT_TRUE(contains(outcome(whole.substr(0, size)), "cut short"));
}

TEST_F(Safetensors, HaveStrictJsonAsTheirHeader) {
  EXPECT_TRUE(contains(with_entries(output + ',' + output), "defined twice"));
  EXPECT_TRUE(contains(with_entries(output + "/* note */"), "a comment"));
  EXPECT_TRUE(contains(outcome(framed(header + '\0' + "junk", data)), "zero byte"));
  EXPECT_TRUE(contains(outcome(framed(header + "{}", data)), "not valid JSON"));
  EXPECT_TRUE(contains(outcome(framed("\xEF\xBB\xBF" + header, data)), "no safetensors file"));
  const auto with_metadata = [&](const std::string& value) {
    return with_entries(output + R"(, "__metadata__": )" + value);
  };
  EXPECT_TRUE(contains(with_metadata(R"({"epoch": 3})"), "expected a string"));
  EXPECT_TRUE(contains(with_metadata(R"({"epoch": null})"), "expected a string"));
  EXPECT_TRUE(contains(with_metadata("[]"), "expected an object"));
  EXPECT_TRUE(contains(with_metadata("{\"a\": \"\xFF\"}"), "not valid JSON"));
}

TEST_F(Safetensors, HaveShapesThatFitTheirBytes) {
  const auto with_shape = [&](const std::string& shape, const std::string& dtype = "F32") {
    return with_entries(entry("unembed.W_U", "4, 8", shape, dtype));
  };
  EXPECT_TRUE(contains(with_shape("1, 2"), "its shape [1, 2] does not fit the 4 bytes"));
  EXPECT_TRUE(contains(with_shape("1, 1", "F16"), "does not fit"));
  EXPECT_TRUE(contains(with_shape("1, 5", "F6_E2M3"), "does not fit"));
  EXPECT_TRUE(contains(with_shape("1, 1.0"), "plain digits"));
  EXPECT_TRUE(contains(with_shape("-1, -1"), "expected a whole number"));
  EXPECT_TRUE(contains(with_shape("1, 1000000000000"), "past the limit"));
  EXPECT_TRUE(contains(with_shape("4194304, 4194304, 4194304, 0"), "overflows"));
  EXPECT_TRUE(contains(with_shape("1, 1", "f32"), "\"f32\" is no dtype"));
  // A scalar has one value, so only the model objects.
  EXPECT_TRUE(contains(with_shape(""), "the shape of unembed.W_U is [], but needs 2 dimensions"));
}

TEST_F(Safetensors, HoldIntegersThatAreReadExactly) {
  EXPECT_EQ(value_of("BOOL", "\1"), "1");
  EXPECT_EQ(value_of("I8", "\xFE"), "-2");
  EXPECT_EQ(value_of("U8", "\xFE"), "254");
  EXPECT_EQ(value_of("I16", "\xFE\xFF"), "-2");
  EXPECT_EQ(value_of("U16", "\xFE\xFF"), "65534");
  EXPECT_EQ(value_of("I32", "\xFE\xFF\xFF\xFF"), "-2");
  EXPECT_EQ(value_of("U32", "\xFE\xFF\xFF\xFF"), "4294967294");
  EXPECT_EQ(value_of("I64", bytes_of<std::int64_t>({INT64_MIN})), "-9223372036854775808");
  EXPECT_EQ(value_of("U64", bytes_of<std::int64_t>({INT64_MIN})), "9223372036854775808");
  EXPECT_TRUE(contains(value_of("I64", bytes_of<std::int64_t>({(1LL << 53) + 1})),
                       "\"unembed.W_U\": it holds 9007199254740993"));
  EXPECT_TRUE(contains(value_of("U64", bytes_of<std::uint64_t>({UINT64_MAX})), "53 binary digits"));
}

TEST_F(Safetensors, HoldFloatsThatAreReadExactly) {
  EXPECT_EQ(value_of("F64", bytes_of<double>({-0x1.0000000001p0})), "-1099511627777/1099511627776");
  EXPECT_EQ(value_of("BF16", "\x01\xBC"), "-129/16384");
  EXPECT_EQ(value_of("F16", "\x01\xBC"), "-1025/1024");
  EXPECT_EQ(value_of("F16", bytes_of<std::uint16_t>({1})), "1/16777216");
  EXPECT_EQ(value_of("F16", "\xFF\x7B"), "65504");
  // The least number above 0, and the lowest finite one.
  EXPECT_EQ(value_of("F8_E5M2", "\x01"), "1/65536");
  EXPECT_EQ(value_of("F8_E5M2", "\xFB"), "-57344");
  EXPECT_EQ(value_of("F8_E4M3", "\x01"), "1/512");
  EXPECT_EQ(value_of("F8_E4M3", "\xFE"), "-448");
  EXPECT_EQ(value_of("F8_E5M2FNUZ", "\x01"), "1/131072");
  EXPECT_EQ(value_of("F8_E5M2FNUZ", "\xFF"), "-57344");
  EXPECT_EQ(value_of("F8_E4M3FNUZ", "\x01"), "1/1024");
  EXPECT_EQ(value_of("F8_E4M3FNUZ", "\xFF"), "-240");
  EXPECT_EQ(value_of("F8_E8M0", "\x7D"), "1/4");
}

TEST_F(Safetensors, AreRefusedByNameForWhatIsNoNumber) {
  EXPECT_TRUE(contains(value_of("F32", bytes_of<float>({NAN})), "\"unembed.W_U\": it holds a NaN"));
  EXPECT_TRUE(contains(value_of("F8_E5M2", "\xFC"), "an infinity"));
  for (const char* dtype : {"F8_E5M2", "F8_E4M3", "F8_E8M0"})
    EXPECT_TRUE(contains(value_of(dtype, "\xFF"), "a NaN"));
  for (const char* dtype : {"F8_E5M2FNUZ", "F8_E4M3FNUZ"})
    EXPECT_TRUE(contains(value_of(dtype, "\x80"), "a NaN"));
  EXPECT_TRUE(
      contains(value_of("C64", bytes_of<float>({1, 0})), "\"unembed.W_U\": its dtype is C64"));
  EXPECT_TRUE(
      contains(with_entries(entry("unembed.W_U", "4, 8", "1, 8", "F4")), "its dtype is F4"));
}

}  // namespace
}  // namespace lemmacheck::test
