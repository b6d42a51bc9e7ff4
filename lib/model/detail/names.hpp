#pragma once

#include "lib/detail/names.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck::detail {

inline constexpr Names<Rule, 4> rule_names{{{Rule::softmax, "softmax"},
                                            {Rule::average_hard, "average_hard"},
                                            {Rule::leftmost_hard, "leftmost_hard"},
                                            {Rule::rightmost_hard, "rightmost_hard"}}};

inline constexpr Names<Mask, 5> mask_names{{{Mask::none, "none"},
                                            {Mask::causal, "causal"},
                                            {Mask::strictly_causal, "strictly_causal"},
                                            {Mask::anticausal, "anticausal"},
                                            {Mask::strictly_anticausal, "strictly_anticausal"}}};

inline constexpr Names<Activation, 3> activation_names{
    {{Activation::relu, "relu"}, {Activation::gelu, "gelu"}, {Activation::step, "step"}}};

inline constexpr Names<Norm::Kind, 3> norm_names{
    {{Norm::layer, "layer"}, {Norm::rms, "rms"}, {Norm::euclidean, "euclidean"}}};

}  // namespace lemmacheck::detail
