// Other people's weights: forward, run --weights, and the export for TransformerLens.

#include <lemmacheck.hpp>

#include "ctest/suite/weight_file.hpp"

namespace lemmacheck::test {
namespace {

class Weights : public WeightFile {
 protected:
  // Two symbols in a width of 2, and no layer. The logits are (x_1 + x_2/2, x_1).
  Weights() {
    put("embed.W_E", {2, 2}, {1, 3, -2, 0.25});
    put("unembed.W_U", {2, 2}, {1, 1, 0.5, 0});
  }
};

TEST_F(Weights, GiveLogitsInTheDocumentedFormat) {
  EXPECT_EQ(forward("--input 01 --arithmetic exact"),
            Json::parse(R"({"format": "lemmacheck-forward/1", "arithmetic": "exact",
    "logits": [["5/2", "1"], ["-15/8", "-2"]], "decoded": [0, 0], "error": "0"})"));
  EXPECT_EQ(forward("--input 01 --precision 1")["logits"][0][0], "3/2");
  EXPECT_EQ(forward("--input 01")["arithmetic"], "float64");
  const std::string traced = run("lemmacheck forward w --input 1 --trace").out;
  EXPECT_EQ(line_after(traced, "embedding"), "(-2, 1/4)");
}

TEST_F(Weights, LoadIntoAClaim) {
  save();
  const Transformer model = load_safetensors(path_of("w"), path_of("config"));
  EXPECT_EQ(encode(model, {0, 1}, NumberSystem::exact()).back().logits,
            (RealVector{Real(-15, 8), -2}));
  EXPECT_TRUE(refuses([&] { load_safetensors(path_of("missing")); }, "cannot open"));
}

TEST_F(Weights, InTheRealsComeWithABound) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  config = {{"normalization_type", "RMSPre"}, {"eps", 0}};
  const Json result = forward("--input 01 --config config --arithmetic real");  // (1, 3) / √5
  EXPECT_EQ(result["logits"][0],
            (Json{"1.118033988749894848204587", "0.447213595499957939281835"}));
  EXPECT_EQ(result["error"], "0.000000000000000000000001");
  EXPECT_TRUE(is_refused("lemmacheck forward w --input 0 --config config --arithmetic exact",
                         "position 1, layer 1 (OUT): ≈2.2360679775 is no fraction"));
}

TEST_F(Weights, MustHaveShapesThatFitEachOther) {
  tensors["unembed.W_U"].shape = {4, 1};
  EXPECT_TRUE(is_bad("the shape of unembed.W_U is [4, 1], but must be [2, 1]"));
  tensors.erase("unembed.W_U");
  EXPECT_TRUE(is_bad("the tensor unembed.W_U is missing"));
}

TEST_F(Weights, RefuseTooMuchWorkAtOnce) {
  put_one_head();
  tensors.erase("pos_embed.W_pos");
  save();
  write("long", std::string(300'000, '0'));
  EXPECT_TRUE(is_refused("lemmacheck forward w --input-file long", "past the limit of 2^39"));
  EXPECT_TRUE(is_refused("lemmacheck forward w --input-file long --arithmetic real",
                         "past the limit of 2^30"));
}

TEST_F(Weights, RefuseAPassThatWouldNotFitTheMemory) {
  if (IS_SANITIZED) GTEST_SKIP() << "AddressSanitizer needs a huge address space";
  put_one_head();
  tensors.erase("pos_embed.W_pos");
  save();
  write("long", std::string(5000, '0'));
  EXPECT_TRUE(
      is_refused("ulimit -v 400000; lemmacheck forward w --input-file long --arithmetic real",
                 "past this process's cap of 390 MiB"));
  EXPECT_EQ(run("ulimit -v 400000; lemmacheck forward w --input-file long").status, 0);
}

TEST_F(Weights, RefuseAnOptionThatWouldBeIgnored) {
  put_adder("");
  const std::string decode = "lemmacheck run adder.bench --input 110 ";
  EXPECT_EQ(run(decode + "--weights w --engine fast").status, 0);
  EXPECT_TRUE(is_refused(decode + "--weights w --engine fast --arithmetic float32",
                         "--engine fast cannot run these weights in float32"));
  EXPECT_TRUE(is_refused(decode + "--weights w --model looped", "excludes --model"));
  EXPECT_TRUE(is_refused(decode + "--weights w --arithmetic exact --precision 3", "--precision"));
  EXPECT_TRUE(is_refused(decode + "--weights w --arithmetic real --trace", "--trace"));
  EXPECT_TRUE(is_refused(decode + "--arithmetic float32", "needs --weights"));
  EXPECT_TRUE(is_refused(decode + "--config w", "--weights"));
  EXPECT_TRUE(is_refused(decode + "--input-file w", "excludes"));
  EXPECT_TRUE(is_refused("lemmacheck prove adder.bench --config w", "--weights"));
  EXPECT_TRUE(is_refused("lemmacheck forward w --input 1 --arithmetic real --precision 3",
                         "needs --arithmetic fixed"));
}

TEST_F(Weights, DecodeAGraphAndAreNotTakenOnTrust) {
  const std::string adder = "\"$SOURCE/examples/full_adder.bench\"";
  run("lemmacheck export " + adder + " -o w; sed 's/= OR/= AND/' " + adder +
      " > other.bench; lemmacheck export other.bench -o other");
  EXPECT_EQ(run("lemmacheck run " + adder + " --weights w --input 110 --json").json()["output"],
            (Json{0, 1}));
  EXPECT_EQ(run("lemmacheck run " + adder + " --weights w --input 110 --arithmetic exact").status,
            0);
  EXPECT_TRUE(fails_with("lemmacheck run " + adder + " --weights other --input 110", "DISAGREES"));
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
