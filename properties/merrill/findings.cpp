#include <lemmacheck.hpp>

namespace lemmacheck::merrill {
namespace {

const Paper paper{
    {.id = "merrill",
     .title = "The Expressive Power of Transformers with Chain of Thought",
     .source = "arXiv 2310.07923",
     .version = "By William Merrill and Ashish Sabharwal, in the version with multi-pre-norm. We "
                "read text extracted from its PDF.",
     .conclusion = "In the reals, Theorem 1 stands, and Theorem 2 after two local repairs. "
                   "Lemma 3's only-if is false, which is harmless if a step's σ_j is the blank.",
     .not_covered = "The upper bounds, Proposition 1 and log precision: we run in the reals. "
                    "Position-wise maps stand for the networks that the paper only asserts, and "
                    "for the heads that compute f(i).",
     .notes = {
         "A solver proves Lemmas 1, 2, 8 and 10, Lemma 9 for k ≤ 3, and the monotonicity behind "
         "Lemma 5. Lemmas 4, 6 and 7 hold on sampled machines. Lemmas 6 and 7 need |h_j| < j, "
         "which the proof does not use: it bounds the tie-breaker by f(i), and a key has f(j).",
         "The input is in cells 1 to n, as in Appendix D; Appendix B starts it at 0. We count a "
         "decoding step for each token that is fed back, so Theorem 1 emits n + 2 tokens."}}};

const Finding on_only_if{
    {.id = "merrill.only-if",
     .severity = Severity::statement,
     .refs = {"Lemma 3"},
     .summary = "At a cell h ≤ −2, the head can match an earlier step, so φ̄ = φ_i off the input.",
     .repair = "Use the query ⟨φ_i, −2⟩, so that an input always wins.",
     .shown_by = {"tape.only_if_refuted"},
     .repaired_by = {"tape.only_if", "turing.printed_penalty"},
     .printed = "If h_i is off the input, the head averages some of the inputs 1 to n, so φ̄ ≠ φ_i.",
     .why = "For h ≤ −2 every input scores below 0, while an earlier step at the same cell scores "
            "1 − 1 = 0.",
     .notes = {"It does not reach Theorem 2 if σ_j is the blank at a step, which the paper leaves "
               "open."}}};

const Finding on_written_cell{
    {.id = "merrill.written-cell",
     .refs = {"Theorem 2"},
     .summary = "A step's key is the cell that it moved to, and not the one that it wrote.",
     .repair =
         "On the work tapes, put φ(h_(j−1), 1) in the key and the value. The model has it already.",
     .shown_by = {"turing.printed_key_refuted"},
     .repaired_by = {"turing.decodes", "turing.busy_beaver"},
     .printed = "The head has the key ⟨φ(h_j, 1), −ψ_j⟩ and the value ⟨φ(h_j, 1), δ_(j−n−1)⟩, and "
                "so reads the last write at h_i.",
     .why = "h_j includes the move of δ_(j−n−1), and by Appendix B that step wrote before it "
            "moved. What is written at h_j is in the next token.",
     .notes = {"It reaches the theorem: the model gives a wrong output. The repair needs no other "
               "change: every move is ±1, so the current token, which the strict mask hides, never "
               "wrote at h_i."}}};

const Finding on_denominator{
    {.id = "merrill.denominator",
     .refs = {"Theorem 2"},
     .summary = "The head that sums the moves gives h/(i − n), and not h/i.",
     .repair = "Give it the key 0, and the value 0 at inputs.",
     .shown_by = {"turing.printed_sum_refuted"},
     .repaired_by = {"turing.decodes"},
     .printed =
         "With the query 1, the key 1[x_j ∉ Σ] and the moves as values, a head computes h_(i−1)/i.",
     .why = "Saturated attention averages over the best keys alone, which are $ and the steps.",
     .notes = {"It reaches the theorem: the hash is then of a wrong cell."}}};

const Finding on_selector{
    {.id = "merrill.selector",
     .refs = {"Theorem 1"},
     .summary = "The ReLUs that select φ^I or φ^D also zero the hash's negative half.",
     .repair = "State that it gives (a, b, 0, 0). Layer norm of that still tells positions apart, "
               "so the weights can stay.",
     .shown_by = {"automaton.selector_refuted"},
     .repaired_by = {"automaton.decodes"},
     .printed = "φ_i = ReLU(−d_i + φ^I) + ReLU(d_i − 1 + φ^D) selects one hash, and "
                "layer_norm(φ_i) = φ_i.",
     .why = "A hash is (a, b, −a, −b) with a, b ≥ 0, and the selector gives (a, b, 0, 0)."}};

}  // namespace
}  // namespace lemmacheck::merrill
