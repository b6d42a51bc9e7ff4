#include <cstring>
#include <utility>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Export : public Shell {
 protected:
  // v2 = NOT(v1). The width is 2 + 1 + 2 + 2 + 2 + 2.
  Export() { write("not.bench", "INPUT(a)\nOUTPUT(y)\ny = NOT(a)\n"); }

  std::pair<Json, std::string> exported() const {
    const std::string bytes = read("w");
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), sizeof length);
    return {Json::parse(bytes.substr(8, length)), bytes.substr(8 + length)};
  }

  std::vector<double> tensor(const std::string& name) const {
    const auto [header, data] = exported();
    const std::size_t begin = header[name]["data_offsets"][0];
    std::vector<double> values((header[name]["data_offsets"][1].get<std::size_t>() - begin) / 8);
    std::memcpy(values.data(), data.data() + begin, 8 * values.size());
    return values;
  }
};

TEST_F(Export, HasTheDocumentedNamesShapesAndValues) {
  ASSERT_EQ(run("lemmacheck export not.bench -o w").status, 0);
  const auto [header, data] = exported();
  EXPECT_EQ(
      header["__metadata__"],
      Json::parse(
          R"({"format": "lemmacheck-weights/1", "precision": "2", "inputs": "1", "steps": "1", "outputs": "1"})"));
  Json shapes;
  std::size_t end = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    shapes[name] = entry["shape"];
    EXPECT_EQ(entry["data_offsets"][0], std::exchange(end, entry["data_offsets"][1]));
  }
  EXPECT_EQ(end, data.size());
  EXPECT_EQ(shapes, Json::parse(R"({"embed.W_E": [2, 11], "pos_embed.W_pos": [1, 11],
    "blocks.0.attn.W_Q": [1, 11, 4], "blocks.0.attn.W_K": [1, 11, 4], "blocks.0.attn.W_V": [1, 11, 2],
    "blocks.0.attn.W_O": [1, 2, 11], "blocks.0.mlp.W_in": [11, 0], "blocks.0.mlp.b_in": [0], "blocks.0.mlp.W_out": [0, 11],
    "blocks.1.mlp.W_in": [11, 4], "blocks.1.mlp.b_in": [4], "blocks.1.mlp.W_out": [4, 11],
    "blocks.2.mlp.W_in": [11, 4], "blocks.2.mlp.b_in": [4], "blocks.2.mlp.W_out": [4, 11], "unembed.W_U": [11, 2]})"));
  EXPECT_EQ(tensor("pos_embed.W_pos"), (std::vector<double>{0, 0, 1, 1, -1, 1, -1, 0, 0, 0, 0}));
  EXPECT_EQ(tensor("blocks.0.attn.W_K")[1], -3.75);  // −2^(s+1), as F_2 holds it
}

TEST_F(Export, LeavesAnExistingFileAloneUnlessItSucceeds) {
  write("w", "precious");
  EXPECT_TRUE(is_refused("lemmacheck export not.bench -o w --precision 27", "F64 cannot hold"));
  EXPECT_TRUE(is_refused("lemmacheck export missing -o w", "cannot open"));
  EXPECT_TRUE(
      is_refused("trap '' XFSZ; ulimit -f 2; lemmacheck export not.bench -o w", "cannot write w"));
  EXPECT_EQ(run("cat w*").out, "precious");
  EXPECT_TRUE(is_refused("lemmacheck export not.bench -o not.bench", "the graph itself"));
  EXPECT_TRUE(is_refused("lemmacheck export not.bench -o no/such/folder", "cannot write"));
  EXPECT_EQ(run("lemmacheck export not.bench -o w --precision 26").status, 0);
}

TEST_F(Export, IsDecodedByTheNumPyExample) {
  // Debian's NumPy is for Debian's Python, which need not be first on the path.
  const std::string python =
      run("python3 -c 'import numpy'").status == 0 ? "python3" : "/usr/bin/python3";
  if (run(python + " -c 'import numpy'").status != 0) GTEST_SKIP() << "NumPy is not installed";
  const std::string decode = python + " \"$SOURCE/examples/decode.py\" w ";
  EXPECT_EQ(run("lemmacheck export \"$SOURCE/examples/full_adder.bench\" -o w && for x in 000 100 "
                "011 111; do " +
                decode + "$x; done")
                .out,
            "00\n10\n01\n11\n");
  EXPECT_EQ(
      run("lemmacheck export \"$SOURCE/examples/mod3.json\" -o w && " + decode + "2,2,2 --float32")
          .out,
      "2\n");
}

}  // namespace
}  // namespace lemmacheck::test
