// The paper, and its faults from the gravest down.

#include <lemmacheck.hpp>

namespace lemmacheck::xu_sato {
namespace {

const Paper paper{
    {.id = "xu-sato",
     .title = "A Formal Comparison Between Chain of Thought and Latent Thought",
     .source = "arXiv 2509.25239",
     .version = "By Kevin Xu and Issei Sato, in the version whose Lemma B.8 spans (23) to (34). We "
                "read text extracted from its HTML, and do not know which arXiv version that is. "
                "arXiv has a v3, of May 2026, which may differ.",
     .conclusion = "Once repaired, Theorem 3.5 is proved for small functions, with Θ(log n) "
                   "parameters. 3.6, 3.10 and 3.12's lower bound hold on sampled graphs, with "
                   "O(depth + outputs) Coconut thoughts.",
     .not_covered =
         "The upper bounds of Theorem 3.12 and Lemma 3.13, the separations that follow from them, "
         "Section 4 and Appendix C have no weights to run. Theorem 3.9 is Li et al.'s.",
     .notes =
         {"Lemmas B.6 and B.7 hold as printed, and Lemma B.10 holds with weights that we supply. "
          "Lemma B.5 holds as printed under our reading of F_s, in which its constant 2^(s+1) "
          "rounds to B_s (xu-sato.notation).",
          "Z3 proves Lemma B.6 for every s at the widths 1 to 6. It proves Lemma B.5 for every s "
          "and every length below 2^s, and takes it as a fact that exp(−B_s) rounds to 0. For "
          "every s ≥ 2, it proves the repaired Lemma B.8 on up to 4 symbols.",
          "The repaired Theorem 3.5 is proved whole, for every s ≥ 2, graph, input and number of "
          "steps, on up to 4 symbols and with up to 4 functions of up to 3 arguments. The default "
          "run takes three lists of arities (cot.whole_theorem), and a long claim takes all of "
          "them. Larger functions are only sampled.",
          "The repaired Theorem 3.6 is proved through (61) to (63), for every s ≥ 2 and every "
          "input, on two small graphs (looped.whole_theorem, coconut.whole_theorem). Its model "
          "grows with the graph, so other graphs are only sampled.",
          "The proofs of Theorems 3.5 and 3.6 print states and few weights, so most weights that "
          "we run there are ours. All of them run as matrices, and none is replaced by a formula.",
          "Our model for Theorem 3.6 has five layers: mask the inputs; gather and clamp them; add "
          "each FF_f and update the flags; gate each node's value; copy the selected output. It "
          "works at s = 2, and so gives Theorem 3.10, if size counts edges "
          "(latent.boolean_circuits).",
          "Definition B.1 cannot hold the constants of Lemma B.5. So we read F_s as Li et al.'s "
          "multiples of 2^-s, which saturate at B_s = 2^s − 2^-s. Only xu-sato.uniform-head and "
          "xu-sato.padding rest on that."},
     .key_results = {
         {"The selector (Lemma B.6)",
          {"selector.printed_weights", "selector.every_precision"},
          "One layer keeps a chosen coordinate and sets the others to 0."},
         {"The gated function (Lemma B.8)",
          {"gate.printed_weights_refuted", "gate.repaired_weights", "gate.every_precision"},
          "Two layers give f(x) exactly if a switch is on, and else 0."},
         {"Retrieval (Lemma B.5)",
          {"retrieval.scores", "retrieval.every_length"},
          "One attention head fetches the value at the position that it asks for."},
         {"The induction step (Theorem 3.5)",
          {"cot.induction_step", "cot.whole_theorem"},
          "From a DAG's values so far, three layers compute the next."}}}};

const Finding thoughts{
    {.id = "xu-sato.thoughts",
     .severity = Severity::statement,
     .refs = {"Theorem 3.6", "Eq. 76"},
     .summary = "With many outputs, O(depth) thoughts are too few for Coconut, under any weights.",
     .repair = "State O(depth + outputs) thoughts, which is what (76) already takes.",
     .shown_by = {"coconut.depth_thoughts_refuted"},
     .repaired_by = {"coconut.answer"},
     .printed = "Coconut computes F_G(x), of any output length, in O(depth(G)) iterations.",
     .why = "Take y_j = x_j XOR x_n for j < n, of depth 1 and with J = n − 1 outputs. After T "
            "thoughts, Definition A.3 decodes y_1 at position n + T − J + 1. Attention is causal, "
            "so no position before n depends on x_n, while y_1 does. Hence T ≥ J − 1 whatever the "
            "weights.",
     .notes = {"At n = 4, x = 0000 and x = 0001 give one vector at position 3, but differ in y_1.",
               "The counterexample runs our weights, since the paper prints none. That all weights "
               "fail is the argument above, whose step on causal attention is sampled on arbitrary "
               "weights (coconut.blind_before_last_input).",
               "The looped model is not affected, nor is any result on one output bit. The padding "
               "that Section 2.1 allows is for the looped model only."}}};

const Finding parameters{
    {.id = "xu-sato.parameters",
     .severity = Severity::unproved,
     .refs = {"Theorem 3.5"},
     .summary = "Q and K have Θ(log n) nonzero weights, which O(ff_param) leaves out.",
     .repair = "State O(|F|·ff_param + C_max·|Σ|·s) nonzero weights, where s = O(log n).",
     .repaired_by = {"cot.parameters_without_table", "cot.parameters"},
     .printed = "The model has O(ff_param(G)) parameters.",
     .why = "At bounded fan-in ff_param is O(1), while each head compares codes of s = Θ(log n) "
            "bits by Lemma B.5, with a weight of Q and of K for each bit.",
     .notes = {
         "Other heads may need fewer weights, so we do not know whether the stated bound is true.",
         "Definition A.1 calls PE a function and gives it no parameters, so we do not count "
         "it. (38) stores the graph there, in Θ(size·C_max·s) entries.",
         "|F| counts a function once for each of its arities, as in xu-sato.arities."}}};

const Finding gate_weights{
    {.id = "xu-sato.gate",
     .severity = Severity::proof,
     .refs = {"Lemma B.8", "Eq. 30", "Eq. 33", "Eq. 34"},
     .summary = "At t = 1, the layer (30) gives −1 where t·e(f(x)) has 0 or 1.",
     .repair = "Use ReLU(3z − 1) − ReLU(3z − t − 1), which needs s ≥ 2 and no M.",
     .shown_by = {"gate.printed_weights_refuted", "gate.line_33_refuted", "gate.line_34_refuted",
                  "gate.printed_weights_solver_refuted", "gate.printed_every_precision_refuted"},
     .repaired_by = {"gate.repaired_weights", "gate.full_all_values", "gate.two_layers_all_reals",
                     "gate.every_precision", "gate.two_layers_every_precision"},
     .printed = "The layer (30) turns z = FF_f(u) into t·e(f(x)).",
     .why =
         "At t = 1 it computes ReLU(2z) − ReLU(2z + 1), which is −1 for every z ≥ 0 and every M. "
         "(33) and (34) use two other formulas, and at z = t = 1 both give 1 − δ in place of 1.",
     .other_repairs = {
         OtherRepair{"Keep (30), and make its first two biases −M − 1/2 and −M − 3/2. That needs δ "
                     "≤ 1/4, 2 ≤ M ≤ B_s − 3/2, and a bound on z, here 5/4, which (12) lacks.",
                     {"gate.biases", "gate.biases_all_reals"}}}}};

const Finding selector_copies{
    {.id = "xu-sato.copying",
     .severity = Severity::proof,
     .refs = {"Theorem 3.5", "Theorem 3.6", "Eq. 46", "Eq. 64", "Eq. 78"},
     .summary = "(78) cites Lemma B.6 to copy e(v_o(x)), but the lemma only sets coordinates to 0.",
     .repair = "Copy with ReLU(e(v_o(x)) + (e'_k)_o − 1), and so in (64). In (46), let O place the "
               "arguments.",
     .shown_by = {"coconut.zero_mask_refuted"},
     .repaired_by = {"loop_lines.line_78", "loop_lines.line_64", "cot.projection_routes",
                     "latent.output_every_precision"},
     .printed = "By Lemma B.6 with e_i = e'_k, a layer keeps h_(k+1) and writes e(v_o(x)) to the "
                "last |Σ| coordinates.",
     .why = "The lemma maps x to x ⊙ e_i in place, so a coordinate that is 0 stays 0. In (78), "
            "e'_k is 0 for k < depth(G), and the layer then turns all of h_(k+1) into 0.",
     .notes =
         {"(64) and (46) cite the lemma for a copy too. So does (56), but (65) and (66) "
          "supersede it. The lemma is true, and (66) uses it rightly if its x > 0 is read as "
          "x ≥ 0.",
          "Our compiled model, and the one that is proved, make the copies of (46) in the first "
          "feed-forward layer. That is the second repair."},
     .other_repairs = {OtherRepair{
         "In (46), let the first feed-forward layer move each argument, with one ReLU for each "
         "coordinate.",
         {"cot.routing", "cot.every_graph"}}}}};

const Finding mean_of_flags{
    {.id = "xu-sato.flags",
     .severity = Severity::proof,
     .refs = {"Theorem 3.6", "Eq. 60", "Eq. 63"},
     .summary =
         "The mean of the predecessors' flags can be 1/2, where (63) needs t_(i,k+1) ∈ {0, 1}.",
     .repair = "Take ReLU(Σ_j t_(p_(i,j)) − (m_i − 1)) in place of the mean, with m_i ≤ B_s.",
     .shown_by = {"loop_lines.line_63_refuted"},
     .repaired_by = {"loop_lines.line_63", "loop_lines.conjunction_decodes",
                     "loop_lines.rounded_conjunction"},
     .printed = "The mean of the flags of v_i's predecessors is t_(i,k+1), which is 0 or 1.",
     .why =
         "Let v_3 read an input v_1 and a node v_2 of depth 1. At k = 0 their flags are 1 and 0, "
         "so the mean is 1/2, while t_(3,1) is 0. The next loop then uses Lemma B.8 outside its "
         "hypothesis t ∈ {0, 1}.",
     .notes = {"Over the rationals only the invariant fails: (60) overwrites each node's value, "
               "and every sampled answer was right (loop_lines.mean_decodes_exact). In F_s, three "
               "weights of 1/3 do not add up to 1. With our weights, that gives a wrong symbol at "
               "s = 2 (loop_lines.mean_decodes_refuted), which a larger s need not do."},
     .other_repairs = {OtherRepair{
         "For constant s and any m_i, store w_i = 1 − t_i, and update it to w_i − ReLU(w_i − Σ_j "
         "w_(p_(i,j))).",
         {"looped.invariant", "looped.flags_every_precision"}}}}};

const Finding uniform_head{
    {.id = "xu-sato.uniform-head",
     .refs = {"Theorem 3.6", "Eq. 57", "Eq. 59"},
     .summary = "In F_s, the head (57) does not give weights of 1/n, so (59) is not exact.",
     .repair = "Scale v by 2n in place of n, and clamp the result at 1 by x − ReLU(x − 1).",
     .shown_by = {"gather.printed_head_at_s16_refuted", "gather.printed_head_refuted"},
     .repaired_by = {"gather.clamped_head", "gather.every_length"},
     .printed = "With q = k = (1, …, 1) and v scaled by n, attention gives (e(x_1), …, e(x_n)).",
     .why = "Every score is n·|Σ|, so the sum of the exponentials saturates unless s grows like n, "
            "and not like log n. Even then 1/n is in F_s only if n is a power of two: at s = 16, "
            "1/3 rounds to 21845/65536, and 3 times that is 65535/65536.",
     .notes =
         {"Over the rationals the head is right. (12) promises nothing on inputs that are only "
          "nearly one-hot, so a small error is not harmless.",
          "The authors may reply that Definition A.1 allows hardmax, and that the looped "
          "model's input may be padded. That reply works, and is the second repair."},
     .other_repairs = {
         OtherRepair{
             "For the looped model, keep (57), use the hardmax (2), and pad the input until "
             "n is a power of two below 2^s.",
             {"gather.padded_hardmax"}},
         OtherRepair{
             "Take q = k = 0, scale v by 2n, and clamp the result at 1. Our model does that.",
             {"looped.gathering", "gather.every_precision"}}}}};

const Finding padding{
    {.id = "xu-sato.padding",
     .refs = {"Theorem 3.5", "Eq. 42"},
     .summary = "Where pred(v) is padded with 0, no key matches, and the softmax (42) is 0/0.",
     .repair = "Pad pred(v) with position 1, at the input's positions too.",
     .shown_by = {"cot.zero_padding_refuted"},
     .repaired_by = {"cot.retrieval", "cot.induction_step", "cot.whole_theorem"},
     .printed =
         "pred(v) is padded with zeros to length C_max, and each head retrieves by Lemma B.5.",
     .why = "Positions start at 1, so no key holds sbin(0). By Lemma B.5 every score is then −B_s, "
            "and every exponential rounds to 0.",
     .notes = {"Each repair needs xu-sato.arities repaired too."},
     .other_repairs = {
         OtherRepair{"Keep the zeros, and define 0/0 as 0.", {"cot.zero_over_zero_as_zero"}},
         OtherRepair{"Keep the zeros, and use hardmax in the rationals.",
                     {"cot.zero_padding_exact"}}}}};

const Finding residual{
    {.id = "xu-sato.residual",
     .refs = {"Theorem 3.6", "Eq. 67", "Eq. 69"},
     .summary = "With the residual connection, position i holds 2·e(x_i) where (67) has e(x_i).",
     .repair =
         "After the head, clamp the inputs' coordinates at 1 by x − ReLU(x − 1), as for (57).",
     .shown_by = {"loop_lines.line_67_refuted"},
     .repaired_by = {"loop_lines.line_67", "loop_lines.line_69", "looped.refill_every_precision"},
     .printed = "After uniform attention on (66), every position holds (e(x_1), 1, …, e(x_n), 1).",
     .why = "Attention adds to the state (66), which at position i already holds e(x_i). No output "
            "projection helps, since uniform attention adds the same vector at every position.",
     .notes = {"The paper leaves O open. The counterexample's O adds e(x_j) where (67) has it."}}};

const Finding clearing{
    {.id = "xu-sato.clearing",
     .refs = {"Theorem 3.5", "Theorem 3.6", "Eq. 47", "Eq. 60", "Eq. 71", "Eq. 76", "Eq. 78"},
     .summary =
         "(47) and (60) use Lemma B.8 on coordinates that are not 0, so the old value is added in.",
     .repair = "Clear those coordinates in the same layer: for x ≥ 0, add −ReLU(x).",
     .shown_by = {"cot.first_block_refuted"},
     .repaired_by = {"cot.gated_sum", "loop_lines.line_60", "looped.selection", "coconut.selection",
                     "latent.output_every_precision"},
     .printed = "By Lemma B.8, two layers give the first |Σ| coordinates of (47), and each node's "
                "value in (60).",
     .why = "Lemma B.8 starts from (0, u, t), but those coordinates hold the last token or the "
            "last loop's value. For NOT on the token 0, (26) gives e(0) + e(1) = (1, 1) in place "
            "of (0, 1). Likewise (71) adds to the last output, and each thought inherits the last "
            "one's output and e'_k.",
     .notes = {"The layers of (47) do exist, and over the rationals so do those of (60). In (47), "
               "each FF_f can overwrite its own first argument (cot.printed_width)."}}};

const Finding arities{
    {.id = "xu-sato.arities",
     .refs = {"Theorem 3.5", "Eq. 49", "Eq. 51"},
     .summary = "(51) gives f_l all C_l arguments, even at a node that has fewer predecessors.",
     .repair = "Count a function once in F for each number of arguments with which it is used.",
     .shown_by = {"cot.two_arities_refuted"},
     .repaired_by = {"cot.line_51", "cot.induction_step", "cot.whole_theorem"},
     .printed =
         "(51) applies f_l to C_l arguments, its largest fan-in, and calls that the node's value.",
     .why = "A node with fewer predecessors gets padding as arguments. No symbol is neutral for "
            "MAJORITY, and on a vector of zeros Definition B.4 promises nothing.",
     .notes = {"F may then grow with n, and each of its members takes up to ff_param weights."}}};

const Finding positions{
    {.id = "xu-sato.positions",
     .refs = {"Def. A.4", "Def. 2.3", "Eq. 55", "Eq. 65"},
     .summary = "The looped model is defined without the positional embedding that its proof uses.",
     .repair = "Start from WE(x) + PE, as Definition A.3 does.",
     .repaired_by = {"looped.answer"},
     .printed = "The initial state is WE(x), and position i starts with e_i in it.",
     .why = "Without PE, equal tokens have equal states at every loop, so none can hold e_i."}};

const Finding negative_z{
    {.id = "xu-sato.sign",
     .severity = Severity::typo,
     .refs = {"Lemma B.8", "Eq. 32"},
     .summary = "(32) writes ReLU(z) and ReLU(−z) as z and 0, although z may be negative.",
     .repair = "Keep the last two rows of (31). Their difference is z either way.",
     .shown_by = {"gate.line_32_last_rows_refuted"},
     .repaired_by = {"gate.line_31", "gate.line_32_product_exact"},
     .printed = "The hidden vector ends in (z, 0).",
     .why = "(12) bounds a wrong coordinate of z, where e(f(x)) has e = 0, from above only."}};

const Finding notation{
    {.id = "xu-sato.notation",
     .severity = Severity::typo,
     .refs = {"Appendix B"},
     .summary =
         "Indices and sizes slip in (37), (45), (54), (58), (61), (64), (65), (69), (76) and more.",
     .repair = "Correct each as this finding lists it. We read it that way already.",
     .repaired_by = {"cot.state_length", "loop_lines.line_65", "loop_lines.line_72",
                     "loop_lines.line_77"},
     .printed = "The notes give each place, with what is printed → what is meant.",
     .why = "An index is out of range, a length does not add up, or a case is left undefined.",
     .notes = {"A.1: the bias has dimension m → w. A.3: f_cot → f_ct. B.1: s + 1 → 2s + 1 bits. "
               "Before B.5: 2^i → 2^(i−1). B.5 and (40): 2^(s+1), which is outside F_s → B_s.",
               "(37), (43), (45): predecessors from 0 → from 1. Before (42): v_(n+k) → v_(n+k+1). "
               "(45): C_sum → C_sum − C_max. After (46): (1 + C_max)(n) → 1 + C_max(n). (54): "
               "y_(n+k+1) → y_(k+1).",
               "(58): n·h_j → v_j. (60): 0/0 at an input → it stays. (61): t_(i,−1) → t_(i,0). "
               "(64): t_(o,k) → t_(o,k−1). (65): e_(o_i) in n → N coordinates, at the last "
               "positions. After (69): the flag's index → n + N + (1 + |Σ|)·o_i. (72): loops 0 to "
               "depth are depth + 1 loops.",
               "(76): k < depth → k ≤ depth, and e(v_(o_i)) → e_(o_i). (77): e'_0 → e'_1, and h_1 "
               "is the state after gathering and one update."}}};

}  // namespace
}  // namespace lemmacheck::xu_sato
