// Theorem 2 runs a Turing machine, a step for each token. Lemmas 3, 4, 6 and 7 read its tapes.

#include "properties/merrill/construction.hpp"

namespace lemmacheck::merrill {
namespace {

// Each is repaired, unless a claim puts back what is printed.
struct Printed {
  bool value = false;  // the value ⟨φ_j, σ_j⟩, without 1[x_j ∉ Σ]·e_1
  bool key = false;    // h_j, and not h_(j−1)
  bool sum = false;    // the key 1[x_j ∉ Σ] in the head that sums the moves, and not 0
};

// The tokens are Γ as outputs, Γ as inputs with $ for the blank, δ_0, and the table's rows. Maps
// stand for the networks that choose h_i, compare hashes and apply δ, and for the heads of f(i).
// findings.cpp lists where this departs from the text.
struct MachineModel {
  enum Kind : Coordinate { is_output, is_input, is_start, is_step, state, inverse, tie, one };
  struct Tape {
    Block cell, move, sum, here, there, found;  // `here` is h_i/i, and `there` the same of a key
  };
  TuringMachine machine;
  std::size_t symbols = machine.symbols, first_row = 2 * symbols + 1;
  Layout l;
  std::vector<Tape> tapes;
  Block next;

  explicit MachineModel(TuringMachine given) : machine(std::move(given)) {
    l.add("scalars", one + 1);
    while (tapes.size() < machine.tapes)
      tapes.push_back({l.add("cell", symbols), l.add("move", 1), l.add("sum", 1), l.add("here", 1),
                       l.add("there", 1), l.add("found", 4 + symbols)});
    next = l.add("next", first_row + machine.table.size());
  }

  Terms word(Symbol x) const {
    TuringMachine::Transition row{0, Word(tapes.size() - 1), std::vector<int>(tapes.size())};
    if (x < symbols) std::tie(row.state, row.moves.back()) = std::pair(machine.states, 1);
    if (x >= first_row) row = machine.table[x - first_row];
    row.writes.insert(row.writes.begin(), x / symbols == 1 ? x - symbols : 0);
    const Coordinate kind = x == symbols ? is_start : x < 2 * symbols ? Kind(x / symbols) : is_step;
    Terms terms{{kind, 1}, {one, 1}, {state, row.state}};
    for (std::size_t t = 0; t < tapes.size(); ++t)
      terms.insert(terms.end(),
                   {{tapes[t].cell[row.writes[t]], 1}, {tapes[t].move[0], row.moves[t]}});
    return terms;
  }

  Layer positions(const Printed& printed) const {
    const Terms key = printed.sum ? Terms{{one, 1}, {is_input, -1}} : Terms();
    Layer layer{{saturated({}, {}, {}, l.read({is_start, 1}), l.write({inverse, 1}))}};
    for (const Tape& t : tapes)
      layer.heads.push_back(saturated({}, {1}, l.forms({key}), l.read(t.move), l.write(t.sum)));
    layer.feed_forward_residual = false;
    layer.map = [=, all = tapes](RealVector x) {
      x[tie] = tie_breaker(x[is_start] == 1 ? 0 : nearest_whole(1 / x[inverse]));
      x[inverse] = x[inverse] + x[is_start];  // $ sees nothing
      for (const Tape& t : all) {
        x[t.here[0]] =
            &t == all.data() && x[is_input] == 1 ? 1 : x[t.sum[0]] + x[t.move[0]] * x[inverse];
        x[t.there[0]] = x[&t == all.data() || printed.key ? t.here[0] : t.sum[0]];
      }
      return x;
    };
    return layer;
  }

  // Appendices D and E. The norm gives the kind and ψ, and for each tape φ_i, a key and a cell.
  Layer reader(const Printed& printed) const {
    Layer layer{.before_attention = Norm{.kind = Norm::euclidean,
                                         .projections = {l.read({0, 4}), to_hash(l, tie, one)}}};
    Layout n;
    n.add("normalised", 8 + tapes.size() * (8 + symbols));
    for (Coordinate q = 8; const Tape& t : tapes) {
      for (const Matrix& p :
           {to_hash(l, t.here[0], inverse), to_hash(l, t.there[0], inverse), l.read(t.cell)})
        layer.before_attention->projections.push_back(p);
      const bool reads_input = q == 8;
      const Terms no_input{{is_output, 1}, {is_start, 1}, {is_step, 1}}, minus_psi{{4, -1}};
      const Terms last = reads_input ? no_input : minus_psi;
      Matrix value = n.read({q + 4, 4 + symbols});
      if (reads_input && !printed.value) value.add(0, 0, n.forms({no_input}));
      layer.heads.push_back(saturated(block_matrix({{n.read({q, 4})}, {Matrix(1, n.width())}}),
                                      {0, 0, 0, 0, reads_input ? -1 : 1},
                                      block_matrix({{n.read({q + 4, 4})}, {n.forms({last})}}),
                                      value, l.write(t.found)));
      q += 8 + symbols;
    }
    return layer;
  }

  // Whether φ̄ = φ_i. A float gets a few units in its last place.
  static bool matches(const RealVector& x, const Tape& t, const NumberSystem& numbers) {
    const Rational slack =
        numbers.is_float() ? Rational::power_of_two(2 - numbers.float_format().digits) : 0;
    return std::ranges::equal(slice(x, {t.found[0], 4}), phi(x[t.here[0]] / x[inverse]),
                              [&](auto& u, auto& v) { return u <= v + slack && v <= u + slack; });
  }
  Symbol read(const RealVector& x, const Tape& t) const {
    return index_of_largest(slice(x, {t.found[4], symbols}));
  }

  // The token of δ(q, reads). The direct run finds its rows by other code.
  Symbol token_of(std::size_t q, const Word& reads) const {
    const std::vector<Word> all = all_words(symbols, tapes.size());
    return first_row + q * all.size() + Symbol(std::ranges::find(all, reads) - all.begin());
  }

  Transformer model(const Printed& printed, const NumberSystem& numbers) const {
    std::vector<Terms> words;
    while (words.size() < next.size) words.push_back(word(words.size()));
    Transformer whole{l, l.forms(words), {}, {positions(printed), reader(printed)}, l.read(next)};
    whole.layers[1].map = [=, *this](const RealVector& x) {
      Word reads;
      for (const Tape& t : tapes) reads.push_back(matches(x, t, numbers) ? read(x, t) : 0);
      const auto q = static_cast<std::size_t>(x[state].to_double());
      const Symbol step = q == machine.states ? reads.back() : token_of(q, reads);
      return reals(one_hot(next[x[is_step] + x[is_output] == 1 ? step : first_row - 1], x.size()));
    };
    return whole;
  }

  // The prompt, and what should follow it.
  Word tokens(const MachineRun& run) const {
    Word all{symbols};
    for (const Symbol x : machine.input) all.push_back(symbols + x);
    all.push_back(first_row - 1);
    for (const std::size_t row : run.rows) all.push_back(first_row + row);
    all.insert(all.end(), run.output.begin(), run.output.end());
    all.resize(all.size() + (run.has_halted ? 1 : 0));
    return all;
  }

  // Of a token that follows the prompt.
  std::string name(Symbol x) const {
    if (x < first_row) return x < symbols ? "the output " + std::to_string(x) : "δ_0";
    const std::vector<Word> reads = all_words(symbols, tapes.size());
    std::string text = "δ(q" + std::to_string((x - first_row) / reads.size());
    for (const Symbol read : reads[(x - first_row) % reads.size()])
      text += ", " + std::to_string(read);
    return text + ')';
  }
};

// The cell of one head at the start, and after each of the first steps.
std::string cells_text(const MachineRun& run, std::size_t tape, std::size_t steps) {
  const std::vector<int>& cells = run.heads[tape];
  return "\nthe head of tape " + std::to_string(tape) + " has been at the cells " +
         to_string(
             slice(Vector(cells.begin(), cells.end()), {0, std::min(steps + 1, cells.size())}));
}

auto decodes(Printed printed) {
  return [=](const NumberSystem& numbers, std::size_t steps, const TuringMachine& machine) {
    const MachineModel m(machine);
    const MachineRun run = simulate(machine, steps);
    const Word all = m.tokens(run), prompt = slice(all, {0, machine.input.size() + 1});
    const Transformer model = m.model(printed, numbers);
    Position i = prompt.size();
    for (const Symbol x : chain_of_thought(model, prompt, all.size() - i, numbers)) {
      if (x != all[i]) {
        std::string context = "\nat step i = " + std::to_string(i - 1);
        for (std::size_t t = 0; t < machine.tapes && i > prompt.size(); ++t)
          context += cells_text(run, t, i - prompt.size() - 1);
        throw Mismatch({"Theorem 2"}, {}, m.name(all[i]), m.name(x), context);
      }
      ++i;
    }
  };
}

// Lemmas 3, 4, 6 and 7 at each step, with the keys as printed.
auto reads_tapes(bool printed_value, bool checks_only_if) {
  return [=](const NumberSystem& numbers, std::size_t steps, const TuringMachine& machine) {
    const MachineModel m(machine);
    const MachineRun run = simulate(machine, steps);
    const auto traces = encode(m.model({printed_value, true}, numbers), m.tokens(run), numbers);
    for (std::size_t s = 1, n = machine.input.size(); s <= run.rows.size(); ++s) {
      const RealVector& x = traces[n + 1 + s].layers[1].after_attention;
      const auto cell = static_cast<std::size_t>(run.heads[0][s] - 1);
      if ((cell < n || checks_only_if) && m.matches(x, m.tapes[0], numbers) != (cell < n)) {
        const std::array sides{"φ̄ ≠ φ_i", "φ̄ = φ_i"};
        throw Mismatch({"Lemma 3"}, {}, sides[cell < n], sides[cell >= n],
                       "\nat i = " + std::to_string(n + 1 + s) + ", with n = " + std::to_string(n) +
                           " and h_i = " + std::to_string(run.heads[0][s]) + cells_text(run, 0, s));
      }
      if (cell < n) expect_equal({"Lemma 4"}, m.read(x, m.tapes[0]), machine.input[cell]);
      std::size_t j = s;
      while (j > 0 && run.heads[1][j - 1] != run.heads[1][s]) --j;
      expect_equal({"Lemma 6"}, m.matches(x, m.tapes[1], numbers), j > 0);
      if (j > 1)
        expect_equal({"Lemma 7"}, m.read(x, m.tapes[1]), machine.table[run.rows[j - 2]].writes[0]);
    }
  };
}

auto runs() {
  return in_reals().with("steps", gen::natural(0, 12)).with("M", gen::turing_machine());
}
// For counterexamples, which have an input.
auto fair_runs(const Cases<NumberSystem>& numbers = in_reals(), std::size_t most = 12) {
  return numbers.with("steps", gen::natural(1, most))
      .with("M", gen::turing_machine({1, 3}, {1, 4}));
}
const Topic lemmas{"merrill", {"Lemma 3", "Lemma 4", "Lemma 6", "Lemma 7"}};
const Topic lemma_3{"merrill", {"Lemma 3"}}, theorem_2{"merrill", {"Theorem 2"}};
const Spec wrong{.fails_at = {"Theorem 2"}, .control = "turing.decodes"};
const Spec hard{.cases = 400,
                .covers = {{"M has: a head left of the input", 25},
                           {"M has: a head right of the input", 17},
                           {"M has: an output", 20},
                           {"M input: 0", 15}}};

const Claim printed_heads{
    lemmas.reading("tape.printed_heads",
                   "Lemmas 3, 4, 6 and 7 hold, but for the only-if of Lemma 3.", hard),
    runs(), reads_tapes(true, false)};
const Claim only_if{lemma_3.reading("tape.only_if_refuted", "φ̄ = φ_i only if 1 ≤ h_i ≤ n.",
                                    {.fails_at = {"Lemma 3"}, .control = "tape.only_if"}),
                    fair_runs(), reads_tapes(true, true)};
const Claim marked_value{
    lemma_3.repaired("tape.only_if",
                     "With the value ⟨φ_j + 1[x_j ∉ Σ]·e_1, σ_j⟩, φ̄ = φ_i exactly if 1 ≤ h_i ≤ n.",
                     hard),
    runs(), reads_tapes(false, true)};

const Claim repaired{
    theorem_2.repaired("turing.decodes", "The model emits each step, and then the output.", hard),
    runs(), decodes({})};
const Claim with_outputs{
    theorem_2.repaired("turing.outputs",
                       "On machines that halt with an output, the model emits all of it.",
                       {.cases = 150, .covers = {{"M has: an output", 100}}}),
    in_reals()
        .with("steps", std::vector<std::size_t>{12})
        .with("M", gen::turing_machine({1, 3}, {0, 4}, /*has_output=*/true)),
    decodes({})};
const Claim printed_value{
    theorem_2.reading(
        "turing.printed_penalty",
        "The model decodes with Lemma 3's printed head, if σ_j is the blank off the input.", hard),
    runs(), decodes({.value = true})};
const Claim printed_key{
    theorem_2.reading("turing.printed_key_refuted",
                      "The model decodes with the printed key, φ(h_j, 1).", wrong),
    fair_runs(), decodes({.key = true})};
const Claim printed_sum{
    theorem_2.reading("turing.printed_sum_refuted",
                      "The model decodes with the printed sum of moves.", wrong),
    fair_runs(), decodes({.sum = true})};
const Claim in_floats{theorem_2.repaired("turing.floats_refuted",
                                         "The model decodes in bfloat16 and float32.", wrong),
                      fair_runs(in_any_of({NumberSystem::bfloat16(), NumberSystem::float32()}), 24),
                      decodes({})};

const Claim busy_beaver{
    theorem_2.repaired(
        "turing.busy_beaver",
        "On one long run, the four-state busy beaver's, the model takes 107 steps to 13 ones.",
        {.cases = 1}),
    in_reals(), [](const NumberSystem& numbers) {
      TuringMachine beaver{4};
      for (const std::string_view row : {"1RB1LB", "1LA0LC", "1RE1LD", "1RD0RA"}) {
        for (const std::size_t at : {0U, 3U, 0U, 3U})
          beaver.table.push_back({Symbol(row[at + 2] - 'A'),
                                  {Symbol(row[at] - '0')},
                                  {1, row[at + 1] == 'R' ? 1 : -1}});
      }
      const MachineModel m(beaver);
      Vector counts = zeros(2);
      for (const Symbol x : chain_of_thought(m.model({}, numbers), {2}, 120, numbers)) {
        if (x >= m.first_row)
          counts = counts + Vector{1, Rational(beaver.table[x - m.first_row].writes[0]) -
                                          (x - m.first_row) % 2};
      }
      expect_equal({"Theorem 2"}, counts, Vector{107, 13});
    }};

}  // namespace
}  // namespace lemmacheck::merrill
