// Other people's weights: forward, run --weights, and the export for TransformerLens.

#include <cmath>
#include <cstring>

#include "ctest/suite/shell.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck::test {
namespace {

class Weights : public Shell {
 protected:
  // Two symbols in a width of 2, and no layer. The logits are (x_1 + x_2/2, x_1).
  Weights() {
    put("embed.W_E", {2, 2}, {1, 3, -2, 0.25});
    put("unembed.W_U", {2, 2}, {1, 1, 0.5, 0});
  }

  void put(const std::string& name, const std::vector<std::size_t>& shape,
           const std::vector<float>& values) {
    header[name] = {{"dtype", "F32"},
                    {"shape", shape},
                    {"data_offsets", {data.size(), data.size() + 4 * values.size()}}};
    data.append(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  }
  void save() const {
    const std::string text = header.dump();
    const std::uint64_t length = text.size();
    write("w", std::string(reinterpret_cast<const char*>(&length), 8) + text + data);
  }
  Json forward(const std::string& options) const {
    save();
    const Ran ran = run("lemmacheck forward w --input 01 --json " + options);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.json();
  }
  testing::AssertionResult is_bad(const std::string& cause,
                                  const std::string& config = "{}") const {
    save();
    write("config", config);
    return is_refused("lemmacheck forward w --input 01 --config config", cause);
  }
  void add_head() {
    for (const char* name : {"Q", "K", "V"})
      put(std::string("blocks.0.attn.W_") + name, {1, 2, 1}, {1, 0});
    put("blocks.0.attn.W_O", {1, 1, 2}, {0, 1});
  }

  Json header = Json::object();
  std::string data;
};

TEST_F(Weights, GiveLogitsInTheDocumentedFormat) {
  EXPECT_EQ(forward("--arithmetic exact"),
            Json::parse(R"({"format": "lemmacheck-forward/1", "arithmetic": "exact",
    "logits": [["5/2", "1"], ["-15/8", "-2"]], "decoded": [0, 0], "error": "0"})"));
  EXPECT_EQ(forward("--precision 1")["logits"][0][0], "3/2");
  EXPECT_EQ(forward("")["arithmetic"], "float64");
  const std::string traced = run("lemmacheck forward w --input 1 --trace").out;
  EXPECT_EQ(line_after(traced, "embedding"), "(-2, 1/4)");
}

TEST_F(Weights, OfSixteenBitsAreReadExactly) {
  header["unembed.b_U"] = {{"dtype", "F16"}, {"shape", {2}}, {"data_offsets", {32, 36}}};
  data += std::string("\x01\x00\x01\xBC", 4);  // 2^-24, and −(1 + 2^-10)
  EXPECT_EQ(forward("--arithmetic exact")["logits"][0], (Json{"41943041/16777216", "-1/1024"}));
  header["unembed.b_U"]["dtype"] = "BF16";  // the second is −2^-7·(1 + 2^-7)
  EXPECT_EQ(forward("--arithmetic exact")["logits"][0][1], "16255/16384");
}

TEST_F(Weights, InTheRealsComeWithABound) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  header["__metadata__"] = {{"normalization_type", "RMSPre"}, {"eps", "0"}, {"author", "anyone"}};
  const Json result = forward("--arithmetic real");  // (1, 3) / √5
  EXPECT_EQ(result["logits"][0],
            (Json{"1.118033988749894848204587", "0.447213595499957939281835"}));
  EXPECT_EQ(result["error"], "0.000000000000000000000001");
  EXPECT_TRUE(is_refused("lemmacheck forward w --input 0 --arithmetic exact",
                         "position 1, layer 1 (OUT): ≈2.2360679775 is no fraction"));
}

TEST_F(Weights, ThatAreDamagedAreRefusedWithTheCause) {
  const Json whole = header;
  const auto with = [&](const char* key, const Json& value) {
    (header = whole)["unembed.W_U"][key] = value;
  };
  with("data_offsets", {12, 28});
  EXPECT_TRUE(is_bad("overlap"));
  with("data_offsets", {16, 36});
  EXPECT_TRUE(is_bad("out of range"));
  with("shape", {2, 3});
  EXPECT_TRUE(is_bad("its shape [2, 3] does not fit"));
  with("shape", {4, 1});
  EXPECT_TRUE(is_bad("the shape of unembed.W_U is [4, 1], but must be [2, 1]"));
  with("shape", {2, 1'000'000'000'000});
  EXPECT_TRUE(is_bad("past the limit"));
  with("dtype", "I32");
  EXPECT_TRUE(is_bad("dtype is \"I32\""));
  header = whole;
  put("unembed.b_U", {2}, {0, NAN});
  EXPECT_TRUE(is_bad("\"unembed.b_U\": it holds a NaN"));
  header = whole;
  put("blocks.1.mlp.W_gate", {1}, {0});
  EXPECT_TRUE(is_bad("unknown tensor \"blocks.1.mlp.W_gate\""));
  header = whole;
  put("ln_final.w", {2}, {1, 1});
  EXPECT_TRUE(is_bad("normalization_type"));
  header.erase("ln_final.w");
  EXPECT_TRUE(is_bad("ln_final.w is missing", R"({"normalization_type": "LN"})"));
  for (const char* size : {"0", "5", "20", "170"})
    EXPECT_TRUE(
        is_refused(std::string("head -c ") + size + " w > cut; lemmacheck forward cut --input 0",
                   "cut short"));
}

TEST_F(Weights, RefuseAKeyThatIsNotImplemented) {
  add_head();
  put("blocks.0.attn.IGNORE", {}, {-INFINITY});
  EXPECT_TRUE(is_bad("positional_embedding_type", R"({"positional_embedding_type": "rotary"})"));
  EXPECT_TRUE(is_bad("act_fn is \"silu\"", R"({"act_fn": "silu"})"));
  EXPECT_TRUE(is_bad("\"atention_dir\" is not implemented", R"({"atention_dir": "causal"})"));
  EXPECT_TRUE(is_bad("n_heads is 4", R"({"n_heads": 4})"));
  if (!detail::without_flint().empty()) GTEST_SKIP();
  write("config",
        "\xEF\xBB\xBF"
        R"({"seed": 1, "gated_mlp": false, "n_heads": 1, "attn_scale": -1.0, "act_fn": null})");
  EXPECT_EQ(forward("--config config --precision 8")["logits"][0][0], "3");
}

TEST_F(Weights, TakeTheirConfigFromTheMetadataUnlessItIsOverridden) {
  header["__metadata__"] = {{"config", R"({"act_fn": "silu"})"}};
  EXPECT_TRUE(is_bad("the config in its metadata: line 1: act_fn is \"silu\""));
  write("config", R"({"act_fn": "relu"})");
  EXPECT_EQ(forward("--config config")["decoded"], (Json{0, 0}));
}

TEST_F(Weights, RefuseTooMuchWorkAtOnce) {
  add_head();
  save();
  write("long", std::string(100'000, '0'));
  EXPECT_TRUE(
      is_refused("sed 's/0/0,/g; s/,$//' long > input; lemmacheck forward w --input-file input",
                 "past the limit of 2^26"));
}

TEST_F(Weights, DecodeAGraphAndAreNotTakenOnTrust) {
  const std::string adder = "\"$SOURCE/examples/full_adder.bench\"";
  run("lemmacheck export " + adder + " -o w; sed 's/= OR/= AND/' " + adder +
      " > other.bench; lemmacheck export other.bench -o other");
  EXPECT_EQ(run("lemmacheck run " + adder + " --weights w --input 110 --json").json()["output"],
            (Json{0, 1}));
  EXPECT_EQ(run("lemmacheck run " + adder + " --weights w --input 110 --arithmetic exact").status,
            0);
  EXPECT_EQ(run("lemmacheck run " + adder + " --weights other --input 110").status, 1);
  EXPECT_TRUE(is_refused("lemmacheck run \"$SOURCE/examples/mod3.json\" --weights w --input 110",
                         "the weights have 2 symbols"));
  EXPECT_EQ(run("cd \"$SOURCE/ctest/released\"; lemmacheck run not.bench --weights not.safetensors "
                "--input 0")
                .status,
            0);
}

TEST_F(Weights, ForTransformerLensDecodeInFloatsOrAreRefused) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  const std::string graph = " \"$SOURCE/examples/mod3.json\" ";
  ASSERT_EQ(run("lemmacheck export" + graph + "-o w --for transformer-lens").status, 0);
  for (const char* arithmetic : {"float32", "fixed"})
    EXPECT_EQ(
        run("lemmacheck run" + graph + "--weights w --input 212 --arithmetic " + arithmetic).status,
        0);

  // Two nodes, so s = 2, and 2^18 rows of a table add up what the softmax leaks.
  const Json wide{
      {"format", "lemmacheck-graph/1"},
      {"alphabet", 2},
      {"inputs", 1},
      {"functions", {{"f", {{"arity", 17}, {"table", std::vector<int>(1U << 17U, 1)}}}}},
      {"nodes", {{{"function", "f"}, {"args", std::vector<int>(17, 1)}}}},
      {"outputs", {2}}};
  write("wide.json", wide.dump());
  EXPECT_TRUE(is_refused("lemmacheck export wide.json -o w --for transformer-lens",
                         "could decode wrongly; give --precision 3"));
}

}  // namespace
}  // namespace lemmacheck::test
