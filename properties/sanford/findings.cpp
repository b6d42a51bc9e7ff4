#include <lemmacheck.hpp>

namespace lemmacheck::sanford {
namespace {

const Paper paper{
    {.id = "sanford",
     .title = "Transformers, parallel computation, and logarithmic depth",
     .source = "arXiv 2402.09268",
     .version = "By Clayton Sanford, Daniel Hsu and Matus Telgarsky, in the version that proves "
                "Lemma D.2 in Appendix F.4. We read text extracted from its PDF.",
     .conclusion = "Depth O(log k) stands: once repaired, the construction takes ⌈log2 k⌉ + 2 "
                   "layers. Unless k is a power of two, that is one more than Theorem 4.2 states, "
                   "whose own depth we neither prove nor refute.",
     .not_covered = "The simulations between transformers and MPC, the lower bounds, and the "
                    "experiments. We do not check the width m = O(1): we let a position-wise map "
                    "overwrite the state after each head, where the paper's layers only add.",
     .notes = {"Lemma A.2 holds, and Lemma D.1 for τ(i) ≤ i, which is how it is used. We run the "
               "true softmax in the reals, scaled by Lemma A.2, and round each result."}}};

const Finding on_depth{
    {.id = "sanford.depth",
     .severity = Severity::proof,
     .refs = {"Theorem 4.2"},
     .summary = "The recurrence adds 2^(ℓ−2) hops for a bit worth 2^(ℓ−1), and mending it can cost "
                "a layer.",
     .repair = "Take ⌈log2 k⌉ + 2 layers. Or keep ⌊log2 k⌋ + 2 with a strict first mask, outside "
               "the paper's model.",
     .shown_by = {"hop.printed_recurrence_refuted", "hop.printed_depth_refuted"},
     .repaired_by = {"hop.one_more_layer", "hop.strict_mask"},
     .printed = "find^(k:ℓ−1)(i) = find^(k:ℓ−2)(find^(2^(ℓ−2))(i)) if k_(ℓ−1) = 1, where k:ℓ sums "
                "the bits up to k_ℓ·2^ℓ.",
     .why = "The right side has k:ℓ−2 + 2^(ℓ−2) hops, so k = 2 gets hop_1. No shift of the indices "
            "helps: layer 2 knows 1 hop and a Lemma D.1 look-up at most doubles that, so layer L "
            "knows 2^(L−2), which is below k = 3 at L = 3.",
     .notes = {"It reaches the theorem: the construction answers wrongly. That these look-ups need "
               "the layer is an argument, and other heads may do better.",
               "Under a strict mask, layer 1 finds the last earlier X_i, and so find^1, by itself. "
               "That is Lemma D.2 as it is stated, with i′ < i."}}};

const Finding on_angles{
    {.id = "sanford.angles",
     .refs = {"Lemma D.2"},
     .summary = "Symbols only N steps apart overlap, so a wrong symbol far back ties with or beats "
                "the right one.",
     .repair = "Use the angle 2π(2N·μ + i)/(2N·|Σ|), and leave the start key N − 1/2 steps away.",
     .shown_by = {"occurrence.printed_angles_refuted", "hop.printed_angles_refuted"},
     .repaired_by = {"occurrence.doubled_angles", "occurrence.every_length"},
     .printed =
         "With the angles 2π(N·μ + i)/(N·|Σ|), a key of another symbol scores at most cos(2π/N).",
     .why = "The key of symbol μ + 1 at position i′ is N − (i − i′) steps from the query, which "
            "may be a single step.",
     .notes = {"It reaches Theorem 4.2: the printed head gives a wrong hop_1."}}};

const Finding on_notation{
    {.id = "sanford.notation",
     .severity = Severity::typo,
     .refs = {"Lemma D.1", "Lemma D.2", "Theorem 4.2"},
     .summary = "Lemma D.2 says i′ < i for i′ ≤ i, Lemma D.1 omits τ(i) ≤ i, and the cases of k_0 "
                "are swapped.",
     .repair = "Write i′ ≤ i and τ(i) ≤ i, and swap the cases of k_0.",
     .repaired_by = {"lookup.earlier_position", "occurrence.doubled_angles"},
     .printed =
         "The head gives the largest i′ < i; τ maps into [N]; find^(k:0) = find^1 if k_0 = 0.",
     .why = "The mask lets a position see itself and nothing later, and k:0 is k_0.",
     .notes = {"The cases of k_0 may be right in the PDF, if our text has = for its ≠."}}};

}  // namespace
}  // namespace lemmacheck::sanford
