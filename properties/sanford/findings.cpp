#include <lemmacheck.hpp>

namespace lemmacheck::sanford {
namespace {

const Paper paper{
    {.id = "sanford",
     .title = "Transformers, parallel computation, and logarithmic depth",
     .source = "arXiv 2402.09268",
     .version = "By Clayton Sanford, Daniel Hsu and Matus Telgarsky, in the version that proves "
                "Lemma D.2 in Appendix F.4. We read text extracted from its PDF.",
     .conclusion = "Depth O(log k) holds on sampled words in the reals once repaired, with "
                   "⌈log2 k⌉ + 2 layers. We neither prove nor refute Theorem 4.2's ⌊log2 k⌋ + 2.",
     .not_covered =
         "The simulations between transformers and MPC, the lower bounds, the "
         "experiments, and the logarithmic precision of Lemmas A.2, D.1 and D.2: we run in "
         "the reals. We do not check the width m = O(1): we let a position-wise map "
         "overwrite the state after each head, where the paper's layers only add.",
     .notes = {"Lemma A.2 holds on sampled cases as we read it: with the scores scaled by our "
               "constant c = ln(2N·max|v|·2^p)/ξ, the softmax is within 2^-p of hardmax. Lemma D.1 "
               "holds for τ(i) ≤ i, which is how it is used.",
               "The paper lets Q, K and V be any functions of a position. Our Q and K are maps "
               "of the printed formulas, and another map rounds what each head fetched and files "
               "it. We give the start token the key 0 in Lemma D.1. In Theorem 4.2, position 1 has "
               "no X_(i−1), so we give it a key that never wins."}}};

const Finding on_depth{
    {.id = "sanford.depth",
     .severity = Severity::unproved,
     .refs = {"Theorem 4.2"},
     .summary = "The recurrence adds 2^(ℓ−2) hops for the bit k_(ℓ−1), which is worth 2^(ℓ−1).",
     .repair = "Take ⌈log2 k⌉ + 2 layers. Start from find^1, and let layer ℓ + 1 add 2^(ℓ−2) hops "
               "if bit ℓ − 2 of k − 1 is 1.",
     .shown_by = {"hop.printed_recurrence_refuted", "hop.printed_depth_refuted"},
     .repaired_by = {"hop.one_more_layer", "hop.one_more_layer_long_chains"},
     .printed = "find^(k:ℓ−1)(i) = find^(k:ℓ−2)(find^(2^(ℓ−2))(i)) if k_(ℓ−1) = 1, where k:ℓ sums "
                "the bits up to k_ℓ·2^ℓ.",
     .why = "The right side has k:ℓ−2 + 2^(ℓ−2) hops, so k = 2 gets hop_1. No shift of the indices "
            "helps: layer 2 knows 1 hop and a Lemma D.1 look-up at most doubles that, so layer L "
            "knows 2^(L−2), which is below k = 3 at L = 3.",
     .notes =
         {"It reaches the theorem: the construction answers wrongly. That these look-ups need "
          "the layer is an argument. Other heads may do better, so we do not know whether "
          "⌊log2 k⌋ + 2 layers are enough.",
          "Appendix G.2 concludes that trained models match the stated depth ⌊log2 k⌋ + 2. One "
          "of its data points suits the repaired depth better: 3 layers solve only k = 1 and "
          "2, where Theorem 4.2 promises k = 3 too. One trained model settles neither depth.",
          "Each of these claims has the head of Lemma D.2 repaired, as in sanford.angles."},
     .other_repairs = {
         OtherRepair{"Keep ⌊log2 k⌋ + 2 layers, and give the first the mask i′ < i, which is "
                     "outside the paper's model. It finds the last earlier X_i, and so find^1, by "
                     "itself. Start from find^0, and let layer ℓ + 2 add 2^ℓ hops if k_ℓ = 1.",
                     {"hop.strict_mask", "hop.strict_mask_long_chains"}}}}};

const Finding on_angles{
    {.id = "sanford.angles",
     .refs = {"Lemma D.2"},
     .summary =
         "A key with μ1(X_i′) = μ2(X_i) + 1 can score as high as the matching key, or higher.",
     .repair = "Use the angles 2π(2N·μ + i)/(2N·|Σ|), and the start key cos(2π(N − 1/2)/(2N·|Σ|)).",
     .shown_by = {"occurrence.printed_angles_refuted", "hop.printed_angles_refuted"},
     .repaired_by = {"occurrence.doubled_angles", "occurrence.unrelated_maps",
                     "occurrence.head_all_maps", "occurrence.every_length"},
     .printed =
         "With the angles 2π(N·μ + i)/(N·|Σ|), a key of another symbol scores at most cos(2π/N).",
     .why = "If μ1(X_i′) = μ2(X_i) + 1 modulo |Σ|, the score is cos(2π(N − (i − i′))/(N·|Σ|)), "
            "which is cos(2π/(N·|Σ|)) at i − i′ = N − 1. That ties with a match at i − 1, and "
            "beats any earlier match and the start token. No scale of the softmax changes that.",
     .notes = {"It reaches Theorem 4.2: the printed head gives a wrong hop_1.",
               "The start key must change with the angles. The printed one fails beside the new "
               "angles (occurrence.printed_start_refuted)."}}};

const Finding on_notation{
    {.id = "sanford.notation",
     .severity = Severity::typo,
     .refs = {"Lemma D.1", "Lemma D.2"},
     .summary = "Lemma D.2 states i′ < i where its proof has i′ ≤ i, and Lemma D.1 omits τ(i) ≤ i.",
     .repair = "Write i′ ≤ i in Lemma D.2, and require τ(i) ≤ i in Lemma D.1.",
     .repaired_by = {"lookup.earlier_position", "occurrence.doubled_angles"},
     .printed = "The head gives the largest i′ < i; τ maps into [N].",
     .why = "The mask lets a position see itself and nothing later.",
     .notes = {"In our text, the base case of Theorem 4.2 has find^(k:0) = find^1 if k_0 = 0. We "
               "read k_0 ≠ 0. The PDF may have that already, so it is no part of this finding."}}};

}  // namespace
}  // namespace lemmacheck::sanford
