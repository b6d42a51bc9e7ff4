// A config means what it means to TransformerLens.

#include <sstream>

#include "ctest/suite/weight_file.hpp"

namespace lemmacheck::test {
namespace {

class Config : public OneHead {
 protected:
  // The changes hold for one check.
  testing::AssertionResult is_bad_with(const Json& changes, const std::string& cause) {
    const Json before = config;
    config.update(changes);
    testing::AssertionResult result = is_bad(cause);
    config = before;
    return result;
  }

  testing::AssertionResult gives_with(const Json& changes, const Logits& expected) {
    const Json before = config;
    config.update(changes);
    testing::AssertionResult result = gives(expected);
    config = before;
    return result << " with " << changes;
  }

  void state_all(const std::string& keys, const Json& value) {
    std::istringstream words(keys);
    for (std::string key; words >> key;) config[key] = value;
  }

  // It adds activation(x_1 − 2) to x_1.
  void put_network() {
    put("blocks.0.mlp.W_in", {2, 1}, {1, 0});
    put("blocks.0.mlp.b_in", {1}, {-2});
    put("blocks.0.mlp.W_out", {1, 2}, {1, 0});
  }
};

TEST_F(Config, LoadsWithEveryFieldOfVersionsTwoAndThree) {
  config.update(Json::parse(R"({"n_layers": 1, "d_model": 2, "n_ctx": 4, "d_head": 1, "n_heads": 1,
      "d_vocab": 2, "d_vocab_out": 2, "n_params": 8, "model_name": "mine", "init_mode": "gpt2",
      "device": "cuda:0", "dtype": "torch.float32", "attention_dir": "causal", "eps": 1e-05,
      "positional_embedding_type": "standard", "initializer_range": 0.5, "rotary_base": 10000,
      "NTK_original_ctx_len": 8192, "NTK_by_parts_factor": 8.0})"));
  state_all("attn_only use_attn_scale init_weights default_prepend_bos", true);
  state_all("attn_scale n_devices NTK_by_parts_low_freq_factor NTK_by_parts_high_freq_factor", 1.0);
  state_all("attn_scores_soft_cap output_logits_soft_cap", -1.0);
  state_all(R"(use_attn_result use_split_qkv_input use_hook_mlp_in use_attn_in use_hook_tokens
      use_qk_norm use_local_attn use_normalization_before_and_after use_NTK_by_parts_rope
      ungroup_grouped_query_attention from_checkpoint scale_attn_by_inverse_layer_idx final_rms
      parallel_attn_mlp gated_mlp post_embedding_ln trust_remote_code rotary_adjacent_pairs
      load_in_4bit tie_word_embeddings)",
            false);
  state_all(R"(d_mlp act_fn original_architecture checkpoint_index checkpoint_label_type
      checkpoint_value tokenizer_name tokenizer_prepends_bos window_size attn_types seed rotary_dim
      n_key_value_heads num_experts experts_per_token relative_attention_max_distance
      relative_attention_num_buckets decoder_start_token_id)",
            nullptr);
  put_window("blocks.0.attn.mask", 4, 4);
  put("blocks.0.attn.IGNORE", {}, {-INFINITY});
  EXPECT_TRUE(gives(logits_on_10(1)));

  config.update({{"d_mlp", 8}, {"act_fn", "relu"}, {"rotary_base_local", nullptr}});
  state_all("uses_rms_norm layer_norm_folding use_yarn_rope norm_topk_prob", false);
  state_all(R"(rotary_scaling_factor yarn_factor yarn_attention_factor yarn_beta_fast
      yarn_beta_slow yarn_original_max_position_embeddings)",
            1.0);
  put_window("blocks.0.attn.mask", 0, 0);
  EXPECT_TRUE(gives(logits_on_10(1)));
}

TEST_F(Config, TakesNumbersAsPythonSavesThem) {
  for (const Json& four : {Json(4), Json(4.0), Json("4"), Json("np.int64(4)")})
    EXPECT_TRUE(gives_with({{"n_ctx", four}, {"attn_scale", four}}, logits_on_10(0.25)));
  EXPECT_TRUE(gives_with({{"dtype", nullptr}, {"device", {{"type", "cpu"}}}}, logits_on_10(1)));
  EXPECT_TRUE(is_bad_with({{"attn_scale", "four"}}, "expected a number"));
  EXPECT_TRUE(is_bad_with({{"n_ctx", 4.5}}, "expected a whole number"));
  EXPECT_TRUE(is_bad_with({{"use_attn_scale", "False"}}, "expected true or false"));
}

TEST_F(Config, HasALayerNormUnlessItSaysOtherwise) {
  // The norm takes (a, b) to ±(d, −d) / √(d² + ε), where d = |a − b| / 2.
  const auto normed = [](double d, double eps = 1e-5) { return d / std::sqrt(d * d + eps); };
  const double at_first = normed((1 + 2 * normed(0.5)) / 2);
  config = Json::object();
  EXPECT_TRUE(gives({{-at_first, at_first}}, "--input 1 --config config"));

  std::erase_if(tensors, [](const auto& entry) { return entry.first.starts_with("blocks."); });
  put("ln_final.w", {2}, {2, 3});
  const double x = normed(0.5, 0.75);
  config["eps"] = 0.75;
  EXPECT_TRUE(gives({{-2 * x, 3 * x}, {2 * x, -3 * x}}));
  const double root = std::sqrt(0.5 + 0.75);
  EXPECT_TRUE(gives_with({{"final_rms", true}}, {{0, 3 / root}, {2 / root, 0}}));
  EXPECT_TRUE(is_bad_with({{"normalization_type", "LNPre"}}, "\"ln_final.w\" is a norm's"));
  put("ln_final.b", {2}, {1, 1});
  EXPECT_TRUE(is_bad_with({{"final_rms", true}}, "\"ln_final.b\" is a norm's"));
}

TEST_F(Config, DividesScoresByTheRootOfTheHeadSizeUnlessItSaysOtherwise) {
  widen_the_head();
  EXPECT_TRUE(gives(logits_on_10(0.5)));
  EXPECT_TRUE(gives_with({{"attn_scale", -1.0}}, logits_on_10(0.5)));
  EXPECT_TRUE(gives_with({{"attn_scale", 0.1}}, logits_on_10(10)));
  EXPECT_TRUE(gives_with({{"use_attn_scale", false}, {"attn_scale", 0}}, logits_on_10(1)));
  EXPECT_TRUE(is_bad_with({{"attn_scale", 0}}, "divided by 0"));

  for (const char* name : {"attn.W_Q", "attn.W_K", "attn.W_V", "attn.W_O"})
    tensors[std::string("blocks.1.") + name] = tensors[std::string("blocks.0.") + name];
  put("blocks.0.attn.W_O", {1, 1, 2}, {0, 0});
  EXPECT_TRUE(gives_with({{"scale_attn_by_inverse_layer_idx", true}}, logits_on_10(0.25)));
}

TEST_F(Config, ReadsNullAsTransformerLensDoesOrRefusesIt) {
  const double seeing_both = logits_on_10(1)[1][1];
  EXPECT_TRUE(gives_with({{"attention_dir", nullptr}}, {{0, 1 + seeing_both}, {1, seeing_both}}));
  EXPECT_TRUE(gives_with({{"use_attn_scale", nullptr}, {"attn_scale", 2}}, logits_on_10(1)));
  for (const char* key : {"attn_scale", "positional_embedding_type", "attn_scores_soft_cap",
                          "output_logits_soft_cap", "n_layers", "n_heads"})
    EXPECT_TRUE(is_bad_with({{key, nullptr}}, key));
  EXPECT_TRUE(is_bad_with({{"normalization_type", "LN"}, {"eps", nullptr}}, "eps"));
  put_network();
  EXPECT_TRUE(is_bad_with({{"act_fn", nullptr}}, "act_fn is null"));
}

TEST_F(Config, MayHaveAnyValueInAKeyThatChangesNothing) {
  const Json harmless = Json::parse(R"([
      {"attn_only": true, "act_fn": "solu_ln", "gated_mlp": true, "d_mlp": 99, "num_experts": 8},
      {"final_rms": true, "use_normalization_before_and_after": true, "eps": null},
      {"use_local_attn": true, "attn_types": ["global"], "window_size": 1},
      {"use_local_attn": true, "attn_types": ["local"], "window_size": 4, "n_ctx": 4},
      {"attn_scores_soft_cap": 0, "output_logits_soft_cap": -30},
      {"use_NTK_by_parts_rope": true, "use_yarn_rope": true, "rotary_dim": 2},
      {"original_architecture": "GPT2LMHeadModel", "tie_word_embeddings": true},
      {"lr": 0.01, "batch_size": 64}])");
  for (const Json& changes : harmless) EXPECT_TRUE(gives_with(changes, logits_on_10(1)));
}

TEST_F(Config, IsRefusedByNameForAKeyThatIsNotImplemented) {
  put_network();
  config = {{"n_ctx", 4}, {"attn_types", {"local"}}, {"window_size", 3}};
  const Json changes = Json::parse(R"({"positional_embedding_type": "rotary", "act_fn": "gelu_new",
      "normalization_type": "ln", "attention_dir": "Causal", "use_local_attn": true,
      "use_qk_norm": true, "gated_mlp": 1, "num_experts": 2, "experts_per_token": 1,
      "parallel_attn_mlp": true, "post_embedding_ln": true, "load_in_4bit": true,
      "use_normalization_before_and_after": true, "attn_scores_soft_cap": 50.0,
      "output_logits_soft_cap": 0.5, "original_architecture": "Olmo2ForCausalLM",
      "shortformer_pos": true, "atention_dir": "causal", "NTK_of_my_own": 1})");
  for (const auto& [key, value] : changes.items()) {
    EXPECT_TRUE(is_bad_with({{key, value}}, key));
    EXPECT_TRUE(is_bad_with({{key, value}}, "its config: line 7: "));
  }
}

TEST_F(Config, OfAToyModelIsReadAsItsOwnLoaderReadsIt) {
  config = {{"normalization", nullptr}, {"shortformer_pos", false}, {"warmup_tokens", 1000}};
  EXPECT_TRUE(gives(logits_on_10(1)));
  EXPECT_TRUE(gives_with({{"normalization_type", "LN"}, {"eps", 1e-5}}, logits_on_10(1)));
  EXPECT_TRUE(is_bad_with({{"attention_dir", "bidirectional"}}, "drops attention_dir"));
}

TEST_F(Config, MustAgreeWithTheTensors) {
  EXPECT_TRUE(is_bad_with({{"attn_only", false}}, "blocks.0.mlp.W_in is missing"));
  put_network();
  EXPECT_TRUE(gives(logits_on_10(1)));  // with ReLU
  EXPECT_TRUE(is_bad_with({{"attn_only", true}}, "attn_only is true"));
  for (const std::string key : {"n_layers", "d_model", "n_ctx", "d_head", "n_heads", "d_vocab",
                                "d_vocab_out", "d_mlp", "n_key_value_heads"})
    EXPECT_TRUE(is_bad_with({{key, 0}}, key + " is 0, but the shapes"));
  tensors.erase("pos_embed.W_pos");
  EXPECT_TRUE(is_bad_with({{"positional_embedding_type", "standard"}}, "W_pos is missing"));
}

TEST_F(Config, IsReadAsEditorsSaveIt) {
  save();
  write("saved",
        "\xEF\xBB\xBF{\r\n\"normalization_type\": null, // none\r\n\"attn_scale\": 2}\r\n");
  EXPECT_TRUE(gives(logits_on_10(0.5), "--input 10 --config saved"));
}

}  // namespace
}  // namespace lemmacheck::test
