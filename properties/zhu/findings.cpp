#include <lemmacheck.hpp>

namespace lemmacheck::zhu {
namespace {

const Paper paper{
    {.id = "zhu",
     .title =
         "Reasoning by Superposition: A Theoretical Perspective on Chain of Continuous Thought",
     .source = "arXiv 2505.12514",
     .version = "By Zhu, Hao, Hu, Jiao, Russell and Tian, in the version whose Section B.6 treats "
                "rotary embeddings. We read text extracted from its PDF.",
     .conclusion = "For a root that is no candidate, Lemma 2 and Theorem 1 stand once one "
                   "threshold counts edges in place of vertices.",
     .not_covered = "The experiments, and a root that is itself a candidate. If the root has no "
                    "edge, Proposition B.3 divides by 0.",
     .notes = {"Lemmas 3 to 6 and Propositions B.1 to B.3 hold on sampled cases, Lemma 6 as we "
               "read it. We run the true softmax in the reals, and choose each η and τ that the "
               "paper calls large enough."}}};

const Finding on_threshold{
    {.id = "zhu.threshold",
     .refs = {"Proposition B.4"},
     .summary = "If over 4n/√3 edges start in V_c, a new vertex that only one of them enters falls "
                "below 1/(4n).",
     .repair = "Use 1/(4m) and noise below 1/(16m), where m bounds the number of edges.",
     .shown_by = {"reach.printed_threshold_refuted", "reach.printed_answer_refuted"},
     .repaired_by = {"reach.threshold_by_edges", "reach.threshold_every_weight", "reach.answer"},
     .printed = "A vertex of Δ_c has a weight of at least 1/(√3·|Δ_c|) ≥ 1/(2n).",
     .why = "Proposition B.3 divides by the number of edges that start in V_c, and not by that of "
            "the vertices that they enter. One edge out of 17 has the weight 0.034, and 1/(4n) is "
            "0.036 at n = 7. That vertex is lost, and the norm makes the others too large.",
     .notes = {"It reaches Theorem 1: both candidates then tie with every vertex that was kept. "
               "m = n_max² serves every graph."}}};

const Finding on_notation{
    {.id = "zhu.notation",
     .severity = Severity::typo,
     .refs = {"Lemma 6", "Proposition B.3"},
     .summary =
         "In the proofs, Lemma 6's ξ divides by 0 at j = 1, and the key of <R> lacks its 1/√3.",
     .repair = "Take ξ's maximum over 2 ≤ j ≤ i, with d_TE for d_PE, and put 1/√3 in the key.",
     .repaired_by = {"chooser.rotary", "reach.second_attention"},
     .printed = "ξ is a maximum over 1 ≤ j < i ≤ T, and k = τ·ũ_<A> at <R>.",
     .why = "At j = 1 the two inner products are the same. Layer 1 leaves <R> with the weight "
            "1/√3, which a larger τ makes up for."}};

}  // namespace
}  // namespace lemmacheck::zhu
