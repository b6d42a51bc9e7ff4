#include <lemmacheck.hpp>

namespace lemmacheck::merrill {
namespace {

const Paper paper{
    {.id = "merrill",
     .title = "The Expressive Power of Transformers with Chain of Thought",
     .source = "arXiv 2310.07923",
     .version = "By William Merrill and Ashish Sabharwal, in the version with multi-pre-norm. We "
                "read text extracted from its PDF.",
     .conclusion = "In the reals, Theorems 1 and 2 hold on sampled machines, after one and two "
                   "local repairs. Lemma 3's only-if is false, which harms neither.",
     .not_covered = "The upper bounds, Proposition 1 and log precision: we run in the reals.",
     .notes = {
         "Both models run as weights, the tie-breaker f(i) and the transition tables included. The "
         "paper prints the heads and the ReLUs that select φ_i. The other networks it only "
         "describes, so their weights are ours. Theorem 1 then takes 3 layers, and Theorem 2 takes "
         "5.",
         "Each sublayer reads its input through multi-pre-norm. We use the RMS norm throughout, "
         "where Appendix C allows it only for the hash. The paper's layer norm gives a multiple of "
         "the same result if each projection x is written as (x, −x). A norm sends 0 to 0, as "
         "Theorem 1's key 0 needs. A network then tests φ̄ = "
         "φ_i on the norm of their difference. The paper does not say how it tests that.",
         "The proof of Theorem 1 does not say how the model knows that q_n is the last state. Such "
         "a test is routine, and Theorem 2 has one, so this is no finding. We add the key's hash "
         "to the value, and answer once the head returns another hash than its query. Without a "
         "test the model goes on (automaton.no_stop_refuted).",
         "Beside the two repairs of Theorem 2, we fill in or choose six points, none of which is a "
         "fault. (1) The proof selects between the moves +1 and −1, and we also handle δ_0's move "
         "of 0. (2) Outputs have tokens of their own, which hold a halting state and the move +1, "
         "so no head looks left for a halting state. (3) $ counts as no input, by the proof's key "
         "1[x_j ∉ Σ]; Appendix D has 1[n < j]. (4) The input is in cells 1 to n, as in Appendix D, "
         "and each head starts at cell 0, left of it; Appendix B starts the input at 0. (5) Our "
         "machines write the blank b as 0. (6) We count a decoding step for each token that is fed "
         "back, so Theorem 1 emits n + 2 tokens.",
         "Lemmas 1, 2, 8 and 10, Lemma 9 for k ≤ 3, and the monotonicity behind Lemma 5 go to a "
         "solver, as formulas. Lemmas 4, 6 and 7 are sampled on machines. Lemmas 6 and 7 need "
         "|h_j| < j, which the proof does not use: it bounds the tie-breaker by f(i), and a key "
         "has f(j)."}}};

const Finding on_only_if{
    {.id = "merrill.only-if",
     .severity = Severity::statement,
     .refs = {"Lemma 3"},
     .summary = "φ̄ = φ_i can hold off the input: at h_i ≤ −2, an earlier step with h_j = h_i wins.",
     .repair = "Use the value ⟨φ_j + 1[x_j ∉ Σ]·e_1, σ_j⟩, so that only inputs can give φ̄ = φ_i.",
     .shown_by = {"tape.only_if_refuted"},
     .repaired_by = {"tape.only_if"},
     .printed = "If h_i is off the input, the head averages some of the inputs 1 to n, so φ̄ ≠ φ_i.",
     .why = "Input j scores φ(h_i, 1)·φ(j, 1), which has the sign of h_i·j + 1 and so is below 0 "
            "for h_i ≤ −2. An earlier step with h_j = h_i scores 1 − 1 = 0, and wins. A head that "
            "goes to the cells −1, −2, −3 and −2 shows it. On the empty input, any cell that is "
            "visited twice does.",
     .notes =
         {"The coordinates of every hash sum to 0, so with the repair φ̄ = φ_i leaves no weight "
          "on $ or on a step, and the printed argument applies. The query ⟨φ_i, −2⟩ would "
          "not do: on the empty input there is no input to win.",
          "The lemma's head runs as printed. The layers before it supply its h_i, which the lemma "
          "takes as given."},
     .other_repairs = {OtherRepair{
         "Keep the head, drop the only-if, and say that σ_j is the blank at $ and at each step. "
         "Theorem 2 then reads the blank either way.",
         {"turing.printed_penalty"}}}}};

const Finding on_written_cell{
    {.id = "merrill.written-cell",
     .refs = {"Theorem 2"},
     .summary =
         "The key φ(h_j, 1) names the cell that step j moved to, and not the one that it wrote.",
     .repair = "On each tape but the input's, put φ(h_(j−1), 1) in the key and the value.",
     .shown_by = {"turing.printed_key_refuted"},
     .repaired_by = {"turing.decodes", "turing.outputs"},
     .printed = "The head has the key ⟨φ(h_j, 1), −ψ_j⟩ and the value ⟨φ(h_j, 1), δ_(j−n−1)⟩, and "
                "so reads the last write at h_i.",
     .why = "h_j includes the move of δ_(j−n−1), and by Appendix B that step wrote before it "
            "moved. Let δ_1 write 1 at cell 0 and move right, and δ_2 move back. The last key of "
            "cell 0 is then δ_0's, so the head reads the blank in place of 1.",
     .notes = {"It reaches the theorem: the model emits a wrong δ. The model has h_(j−1)/j "
               "already, and the repair needs no other change: every move is ±1, so the current "
               "token, which the strict mask hides, never wrote at h_i."}}};

const Finding on_denominator{
    {.id = "merrill.denominator",
     .refs = {"Theorem 2"},
     .summary = "The head that sums the moves gives h_(i−1)/(i − n), and not h_(i−1)/i.",
     .repair = "Give it the key 0 in place of 1[x_j ∉ Σ], and the value 0 at $ and at each input.",
     .shown_by = {"turing.printed_sum_refuted"},
     .repaired_by = {"turing.decodes"},
     .printed =
         "With the query 1, the key 1[x_j ∉ Σ] and the moves as values, a head computes h_(i−1)/i.",
     .why =
         "Saturated attention averages over the best keys alone, which are $ and the steps. "
         "At n = 1 and i = 4 it sees $, δ_0 and δ_1, so a first move of +1 gives 1/3 and not 1/4.",
     .notes = {"It reaches the theorem: the hash is then of a wrong cell."}}};

const Finding on_selector{
    {.id = "merrill.selector",
     .refs = {"Theorem 1"},
     .summary = "The ReLUs that select φ^I or φ^D also zero the hash's two negative coordinates.",
     .repair = "State that φ_i is (a, b, 0, 0). Its layer norm still tells positions apart, "
               "so the weights can stay.",
     .shown_by = {"automaton.selector_refuted"},
     .repaired_by = {"automaton.decodes"},
     .printed = "φ_i = ReLU(−d_i + φ^I) + ReLU(d_i − 1 + φ^D) selects one hash, and "
                "layer_norm(φ_i) = φ_i.",
     .why = "A hash is (a, b, −a, −b) with a, b ≥ 0, and the ReLUs give (a, b, 0, 0). At i = 1, "
            "φ^I is (1, 1, −1, −1)/2, and φ_1 is (1, 1, 0, 0)/2."}};

}  // namespace
}  // namespace lemmacheck::merrill
