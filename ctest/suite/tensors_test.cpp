// Each tensor is used, or is known to change nothing, or is refused by name. A note in the
// metadata counts only in a file of ours.

#include "ctest/suite/weight_file.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::test {
namespace {

using Tensors = OneHead;
using Notes = OneHead;

TEST_F(Tensors, MayHoldOnlyTheCausalMask) {
  const std::string mask = "blocks.0.attn.mask";
  put(mask, {2, 2}, {1, 0, 1, 1});
  EXPECT_TRUE(gives(logits_on_10(1)));
  put(mask, {2, 2}, {0, 0, 1, 0});
  EXPECT_TRUE(is_bad(mask + "\": position 1 does not see position 1"));
  put(mask, {2, 2}, {1, 1, 1, 1});
  EXPECT_TRUE(is_bad(mask + "\": position 1 sees position 2"));
  put(mask, {1, 1, 2}, {1, 0});
  EXPECT_TRUE(is_bad(mask + "\": its shape is [1, 1, 2]"));
  put_window(mask, 4, 3);
  EXPECT_TRUE(is_bad(mask + "\": position 4 does not see position 1"));

  config["attention_dir"] = "bidirectional";  // which never reads the mask
  const double seeing_both = logits_on_10(1)[1][1];
  EXPECT_TRUE(gives({{0, 1 + seeing_both}, {1, seeing_both}}));
}

TEST_F(Tensors, MustGiveAMaskedPositionNoWeight) {
  const std::string ignore = "blocks.0.attn.IGNORE";
  tensors[ignore] = {"F16", {}, bytes_of<std::uint16_t>({0xFC00})};
  EXPECT_TRUE(gives(logits_on_10(1)));
  tensors[ignore] = {"F16", {}, bytes_of<std::uint16_t>({0x7C00})};
  EXPECT_TRUE(is_bad("IGNORE\": it gives masked positions the score inf"));
  for (const float score : {0.0F, -1e5F, NAN}) {
    put(ignore, {}, {score});
    EXPECT_TRUE(is_bad("IGNORE\": it gives masked positions"));
  }
  put(ignore, {2}, {-INFINITY, 0});
  EXPECT_TRUE(is_bad("IGNORE\": it holds 2 values"));
}

TEST_F(Tensors, ThatNothingReadsAreRefusedByName) {
  for (const std::string name :
       {"blocks.0.attn.rotary_sin", "blocks.0.attn.q_norm.w", "blocks.0.attn._b_K",
        "blocks.0.ln1.w", "blocks.0.ln1_post.w", "blocks.2.attn.mask", "blocks.00.attn.IGNORE",
        "blocks.1.hook", "my.attn.mask", "embed.ln.b"}) {
    put(name, {1, 1}, {1});
    EXPECT_TRUE(is_bad('"' + name + '"'));
    tensors.erase(name);
  }
}

TEST_F(Tensors, OfGroupedQueriesServeConsecutiveHeads) {
  // Heads 1 and 2 have the usual keys and values. Heads 3 and 4 have the constant value 5.
  tensors.erase("blocks.0.attn.W_K");
  tensors.erase("blocks.0.attn.W_V");
  put("blocks.0.attn.W_Q", {4, 2, 1}, {0, 0, 3, 3, 0, 0, 0, 0});
  put("blocks.0.attn._W_K", {2, 2, 1}, {0, 1, 0, 0});
  put("blocks.0.attn._W_V", {2, 2, 1}, {0, 1, 0, 0});
  put("blocks.0.attn._b_V", {2, 1}, {0, 5});
  put("blocks.0.attn.W_O", {4, 1, 2}, {0, 0, 0, 2, 1, 0, 0, 0});
  config["n_key_value_heads"] = 2;
  EXPECT_TRUE(gives({{5, 3}, {6, logits_on_10(3)[1][1]}}));
  put("blocks.0.attn._W_V", {3, 2, 1}, std::vector<float>(6));
  EXPECT_TRUE(is_bad("the 3 heads of blocks.0.attn._W_V cannot serve 4 evenly"));
}

TEST_F(Tensors, NeedAConfigWhereTheyDoNotSettleTheModel) {
  EXPECT_TRUE(gives(logits_on_10(1), "--input 10"));
  for (const std::string name : {"ln_final.w", "blocks.0.attn.mask", "blocks.0.attn.IGNORE"}) {
    put(name, {2}, {1, 1});
    EXPECT_TRUE(is_bad('"' + name + '"', ""));
    EXPECT_TRUE(is_bad("give its config with --config", ""));
    tensors.erase(name);
  }
  widen_the_head();
  EXPECT_TRUE(is_bad("divides scores by √d_head", ""));
}

TEST_F(Tensors, DecodeWithoutAConfigOnlyIfTheScaleDoesNotMatter) {
  // On 10, the second logit is 1.46 with no scale, and 1.24 with one.
  widen_the_head();
  write("or.bench", "INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = OR(a, b)\n");
  const std::string command = "lemmacheck run or.bench --weights w --input 10";
  save();
  EXPECT_EQ(run(command).status, 0);
  put("unembed.b_U", {2}, {0.375, 0});
  save();
  EXPECT_TRUE(is_refused(command, "give its config"));
  EXPECT_TRUE(fails_with(command + " --config config", "DISAGREES"));
  EXPECT_TRUE(is_refused("lemmacheck prove or.bench --weights w --precision 4", "give its config"));
}

TEST_F(Tensors, WithAWindowAreRefusedByEachCommand) {
  put_adder("--for transformer-lens");
  put_window("blocks.0.attn.mask", 7, 7);
  save();
  EXPECT_EQ(run("lemmacheck prove adder.bench --weights w").status, 0);
  put_window("blocks.0.attn.mask", 7, 2);
  save();
  for (const std::string command : {"prove adder.bench --weights w", "forward w --input 1",
                                    "run adder.bench --weights w --input 110"})
    EXPECT_TRUE(is_refused("lemmacheck " + command, "\"blocks.0.attn.mask\": position 3"));
}

TEST_F(Tensors, AreEachFollowedByAProof) {
  if (!detail::without_z3().empty()) GTEST_SKIP() << detail::without_z3();
  put_adder("--for transformer-lens");
  const auto whole = tensors;
  std::size_t broken = 0;
  for (const auto& [name, tensor] : whole) {
    std::vector<float> values(tensor.bytes.size() / 4);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 2 == 0 ? 3 : -2;
    tensors = whole;
    put(name, tensor.shape, values);
    save();
    const Ran proof = run("lemmacheck prove adder.bench --weights w");
    const bool has_a_verdict = proof.status == 0 || proof.status == 1 || proof.status == 3;
    EXPECT_TRUE(has_a_verdict) << name << ' ' << proof.status << proof.err;
    if (proof.status != 0) {
      ++broken;
      continue;
    }
    const Ran runs =
        run("for x in 000 001 010 011 100 101 110 111; do "
            "lemmacheck run adder.bench --weights w --input $x --engine reference || exit 1; done");
    EXPECT_EQ(runs.status, 0) << name;
  }
  EXPECT_GE(broken, whole.size() / 2);
}

TEST_F(Notes, OfAStrangerChooseNoArithmetic) {
  metadata = {{"format", "pt"}, {"precision", "2"}};
  EXPECT_TRUE(gives(logits_on_10(1)));
  EXPECT_TRUE(gives(logits_on_10(1), "--input 10"));
  EXPECT_TRUE(is_bad("do not state their s", "--arithmetic fixed"));
}

TEST_F(Notes, OfAStrangerCountNoTokens) {
  put_adder("--for transformer-lens");
  config = Json::parse(metadata["config"].get<std::string>());
  metadata = {{"steps", "4"}, {"inputs", "1000"}, {"outputs", "logits"}, {"n_layers", "12"}};
  save();
  for (const std::string options : {"", " --config config"}) {
    const Ran ran = run("lemmacheck run adder.bench --weights w --input 101 --json" + options);
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(ran.json()["output"], (Json{0, 1}));
  }
  EXPECT_EQ(run("lemmacheck prove adder.bench --weights w --config config --precision 3").status,
            0);
}

TEST_F(Notes, OfAStrangerOnTheArchitectureAreNeverObeyed) {
  for (const auto& [key, text] : {std::pair("attn_scale", "8"),
                                  {"attention_dir", "bidirectional"},
                                  {"gated_mlp", "True"},
                                  {"config", R"({"attn_scale": 8})"}}) {
    metadata = {{"format", "pt"}, {key, text}};
    EXPECT_TRUE(gives(logits_on_10(1))) << key;
    EXPECT_TRUE(is_bad(std::string("a note on \"") + key + "\"; give its config", ""));
  }
}

TEST_F(Notes, OfOurFormatAreObeyedUnlessAConfigOverridesThem) {
  metadata = {{"format", "lemmacheck-weights/1"},
              {"precision", "2"},
              {"inputs", "2"},
              {"steps", "1"},
              {"outputs", "1"},
              {"attn_scale", "8"}};
  const std::string in_floats = "--input 10 --arithmetic float64";
  EXPECT_EQ(forward("--input 10")["arithmetic"], "F_2");
  EXPECT_TRUE(gives(logits_on_10(0.125), in_floats));
  config = {{"attn_scale", 4}};
  EXPECT_TRUE(gives(logits_on_10(0.25), in_floats + " --config config"));

  metadata["gated_mlp"] = "True";
  EXPECT_TRUE(is_bad("w: its metadata: the key gated_mlp"));
  metadata["config"] = R"({"attn_scale": 2})";
  EXPECT_TRUE(is_bad("gives attn_scale twice"));
  metadata["format"] = "lemmacheck-weights/2";
  EXPECT_TRUE(is_bad("newer format"));
}

}  // namespace
}  // namespace lemmacheck::test
