#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "ctest/suite/shell.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck::test {

/// Builds the safetensors file "w" and the config "config", with no help from our own writer.
class WeightFile : public Shell {
 protected:
  struct Tensor {
    std::string dtype;
    std::vector<std::size_t> shape;
    std::string bytes;
  };
  using Logits = std::vector<std::vector<double>>;

  template <class T>
  static std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), sizeof(T) * values.size()};
  }

  static std::string framed(const std::string& header, const std::string& data) {
    return bytes_of<std::uint64_t>({header.size()}) + header + data;
  }

  void put(const std::string& name, const std::vector<std::size_t>& shape,
           const std::vector<float>& values) {
    tensors[name] = {"F32", shape, bytes_of(values)};
  }

  /// Row i of the mask is true from i − window + 1 to i.
  void put_window(const std::string& name, std::size_t positions, std::size_t window) {
    std::string bytes;
    for (std::size_t i = 0; i < positions; ++i)
      for (std::size_t j = 0; j < positions; ++j) bytes += j <= i && i < j + window ? '\1' : '\0';
    tensors[name] = {"BOOL", {positions, positions}, bytes};
  }

  /// Symbol 0 is (1, 0) and symbol 1 is (0, 1), and the logits are the last vector. One head gives
  /// symbol 1 the score 1 and symbol 0 the score 0, and adds (0, 2) times the weight on symbol 1.
  void put_one_head() {
    put("embed.W_E", {2, 2}, {1, 0, 0, 1});
    put("pos_embed.W_pos", {4, 2}, std::vector<float>(8));
    put("blocks.0.attn.W_Q", {1, 2, 1}, {1, 1});
    put("blocks.0.attn.W_K", {1, 2, 1}, {0, 1});
    put("blocks.0.attn.W_V", {1, 2, 1}, {0, 1});
    put("blocks.0.attn.W_O", {1, 1, 2}, {0, 2});
    put("unembed.W_U", {2, 2}, {1, 0, 0, 1});
  }

  /// What that model gives on 10, if symbol 1 leads by `score` at position 2.
  static Logits logits_on_10(double score) { return {{0, 3}, {1, 2 / (1 + std::exp(-score))}}; }

  /// Pads the head with zeros to the size 4, whose root is 2.
  void widen_the_head() {
    put("blocks.0.attn.W_Q", {1, 2, 4}, {1, 0, 0, 0, 1, 0, 0, 0});
    put("blocks.0.attn.W_K", {1, 2, 4}, {0, 0, 0, 0, 1, 0, 0, 0});
  }

  /// Starts from the export of examples/full_adder.bench, which becomes "adder.bench".
  void put_adder(const std::string& options) {
    run("cp \"$SOURCE/examples/full_adder.bench\" adder.bench");
    ASSERT_EQ(run("lemmacheck export adder.bench -o w " + options).status, 0);
    const std::string file = read("w");
    std::uint64_t length = 0;
    std::memcpy(&length, file.data(), sizeof length);
    Json header = Json::parse(file.substr(8, length));
    metadata = header["__metadata__"];
    header.erase("__metadata__");
    tensors.clear();
    for (const auto& [name, entry] : header.items()) {
      const std::size_t start = entry["data_offsets"][0];
      const std::size_t end = entry["data_offsets"][1];
      tensors[name] = {entry["dtype"], entry["shape"],
                       file.substr(8 + length + start, end - start)};
    }
  }

  void save() const {
    Json header{{"__metadata__", metadata}};
    std::string data;
    for (const auto& [name, tensor] : tensors) {
      header[name] = {{"dtype", tensor.dtype},
                      {"shape", tensor.shape},
                      {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
      data += tensor.bytes;
    }
    write("w", framed(header.dump(), data));
    write("config", config.dump(1));
  }

  Json forward(const std::string& options) const {
    save();
    const Ran ran = run("lemmacheck forward w --json " + options);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.status == 0 ? ran.json() : Json();
  }

  testing::AssertionResult gives(const Logits& expected,
                                 const std::string& options = "--input 10 --config config") const {
    const Json logits = forward(options)["logits"];
    bool is_near = logits.size() == expected.size();
    for (std::size_t i = 0; is_near && i < expected.size(); ++i) {
      is_near = std::ranges::equal(logits[i], expected[i], [](const Json& text, double value) {
        return std::abs(Rational::parse(text.get<std::string>()).to_double() - value) < 1e-12;
      });
    }
    if (is_near) return testing::AssertionSuccess();
    return testing::AssertionFailure() << logits << " is not " << Json(expected);
  }

  testing::AssertionResult is_bad(const std::string& cause,
                                  const std::string& options = "--config config") const {
    save();
    return is_refused("lemmacheck forward w --input 10 " + options, cause);
  }

  std::map<std::string, Tensor> tensors;
  Json metadata = Json::object();
  Json config{{"normalization_type", nullptr}};
};

/// The softmax of unequal scores needs FLINT, and so does the root in a norm.
class OneHead : public WeightFile {
 protected:
  void SetUp() override {
    if (!detail::without_flint().empty()) GTEST_SKIP() << detail::without_flint();
    put_one_head();
  }
};

}  // namespace lemmacheck::test
