#include "formats/config_keys.hpp"

#include <set>

#include <nlohmann/json.hpp>

namespace lemmacheck::detail {

const Json& architecture_defaults() {
  static const Json defaults{{"normalization_type", "LN"},
                             {"final_rms", false},
                             {"eps", 1e-5},
                             {"use_normalization_before_and_after", false},
                             {"post_embedding_ln", false},
                             {"positional_embedding_type", "standard"},
                             {"attention_dir", "causal"},
                             {"use_local_attn", false},
                             {"use_attn_scale", true},
                             {"attn_scale", -1},
                             {"scale_attn_by_inverse_layer_idx", false},
                             {"attn_scores_soft_cap", -1},
                             {"use_qk_norm", false},
                             {"attn_only", false},
                             {"act_fn", "relu"},
                             {"gated_mlp", false},
                             {"num_experts", nullptr},
                             {"experts_per_token", nullptr},
                             {"parallel_attn_mlp", false},
                             {"load_in_4bit", false},
                             {"output_logits_soft_cap", -1},
                             {"original_architecture", nullptr},
                             // These two are of the toy models.
                             {"normalization", "LN"},
                             {"shortformer_pos", false}};
  return defaults;
}

const Json& size_keys() {
  static const Json keys{{"n_layers", false}, {"d_model", false}, {"n_ctx", false},
                         {"d_head", false},   {"n_heads", -1},    {"d_vocab", -1},
                         {"d_vocab_out", -1}, {"d_mlp", nullptr}, {"n_key_value_heads", nullptr}};
  return keys;
}

bool is_inert_key(const std::string& key) {
  static const std::set<std::string> keys{
      // Where the weights came from, and how they started.
      "model_name", "from_checkpoint", "checkpoint_index", "checkpoint_label_type",
      "checkpoint_value", "init_mode", "init_weights", "initializer_range", "seed", "n_params",
      // The input is tokens, and not text.
      "tokenizer_name", "tokenizer_prepends_bos", "default_prepend_bos", "add_special_tokens",
      "trust_remote_code",
      // The caller chooses the arithmetic.
      "dtype", "device", "n_devices",
      // These add hooks, or store the same weights in another way.
      "use_attn_result", "use_split_qkv_input", "use_hook_mlp_in", "use_attn_in", "use_hook_tokens",
      "ungroup_grouped_query_attention",
      // These matter only with use_local_attn, or with num_experts.
      "window_size", "attn_types", "norm_topk_prob",
      // These matter only with rotary positions.
      "rotary_dim", "rotary_base", "rotary_base_local", "rotary_scaling_factor",
      "rotary_adjacent_pairs", "use_NTK_by_parts_rope", "NTK_by_parts_low_freq_factor",
      "NTK_by_parts_high_freq_factor", "NTK_by_parts_factor", "NTK_original_ctx_len",
      "use_yarn_rope", "yarn_factor", "yarn_attention_factor", "yarn_beta_fast", "yarn_beta_slow",
      "yarn_original_max_position_embeddings",
      // HookedTransformer does not read these. They are for T5 and for TransformerBridge.
      "tie_word_embeddings", "decoder_start_token_id", "relative_attention_max_distance",
      "relative_attention_num_buckets", "uses_rms_norm", "layer_norm_folding",
      // The fields of HookedTransformerTrainConfig, which people save in the same file.
      "num_epochs", "batch_size", "lr", "momentum", "max_grad_norm", "weight_decay",
      "optimizer_name", "warmup_steps", "save_every", "save_dir", "wandb", "wandb_project_name",
      "print_every", "max_steps"};
  return keys.contains(key);
}

bool is_toy_model_key(const std::string& key) {
  static const std::set<std::string> keys{"act_fn",        "attn_only",          "final_rms",
                                          "normalization", "normalization_type", "shortformer_pos"};
  return keys.contains(key) || size_keys().contains(key);
}

}  // namespace lemmacheck::detail
