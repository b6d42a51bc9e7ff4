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
     .conclusion = "For a root with an outgoing edge, Lemma 2 and Theorem 1 hold on sampled graphs "
                   "in the reals, once one threshold counts edges in place of vertices.",
     .not_covered = "The experiments, graphs with loops, and a root without an outgoing edge. That "
                    "root is itself the answer, Proposition B.3 divides by 0, and the model can "
                    "answer wrongly (reach.root_without_edge_refuted).",
     .notes = {
         "Lemmas 3 to 6 and Propositions B.1 to B.3 hold on sampled cases, Lemma 6 as we "
         "read it. We run the true softmax in the reals with U = I, and choose each η and τ "
         "that the paper calls large enough.",
         "Both layers run as the printed matrices, and so do the Q and K of Lemmas 3 and 6. Only "
         "the positional encoding is a formula, as in Definition 1. In Proposition B.4 we read "
         "W_1 as diag(Uᵀ, Uᵀ), as its proof uses it.",
         "Theorem 1 asks for one θ for all graphs of up to n_max vertices. We run one θ on all "
         "graphs of 3 vertices (reach.one_model), which are too small for the fault below, and one "
         "on eight graphs of 7 vertices that have it (reach.one_model_dense). Each other claim "
         "builds its θ for the n, m and T of its graph."}}};

const Finding on_threshold{
    {.id = "zhu.threshold",
     .refs = {"Proposition B.4"},
     .summary = "If over 4n/√3 edges start in V_c, ε = 1/(4n) drops a new vertex that only one of "
                "them enters.",
     .repair = "Use ε = 1/(4m) and noise below 1/(16m), where m bounds the number of edges.",
     .shown_by = {"reach.printed_threshold_refuted", "reach.printed_answer_refuted",
                  "reach.one_model_dense_refuted"},
     .repaired_by = {"reach.threshold_by_edges", "reach.threshold_every_size", "reach.answer",
                     "reach.one_model", "reach.one_model_dense"},
     .printed = "A vertex of Δ_c has a weight λ of at least 1/(√3·|Δ_c|) ≥ 1/(2n).",
     .why = "Proposition B.3 divides by |I_c|, the number of edges that start in V_c, and not by "
            "|Δ_c|, that of the vertices that they enter. One edge out of 17 gives λ = 1/(17·√3) = "
            "0.034, and ε is 1/28 = 0.036 at n = 7. That vertex is missing from [t_(c+1)].",
     .notes = {"It reaches Theorem 1: if the lost vertex is the reachable candidate, both "
               "candidates tie with every vertex that was kept. m = n_max² serves every graph."}}};

const Finding on_notation{
    {.id = "zhu.notation",
     .severity = Severity::typo,
     .refs = {"Lemma 6", "Proposition B.3"},
     .summary = "In the proofs, Lemma 6's ξ divides by 0 at j = 1, and the formula for k at <R> "
                "lacks a 1/√3.",
     .repair = "Take ξ's maximum over 2 ≤ j ≤ i, with d_TE for d_PE. Write k = τ·ũ_<A>/√3 at <R>; "
               "the matrix K stays as it is.",
     .repaired_by = {"chooser.rotary", "reach.second_attention"},
     .printed = "ξ is a maximum over 1 ≤ j < i ≤ T, and k = τ·ũ_<A> at <R>.",
     .why = "At j = 1 the two inner products in ξ's denominator are the same. By Proposition B.2, "
            "<R> has the content ũ_<R>/√3, so K gives τ·ũ_<A>/√3. Only the proof's formulas "
            "change: τ is chosen large enough either way."}};

}  // namespace
}  // namespace lemmacheck::zhu
