// Theorem 2 runs a Turing machine, a step for each token. Lemmas 3, 4, 6 and 7 read its tapes.

#include "properties/merrill/turing_model.hpp"

namespace lemmacheck::merrill {
namespace {

Word prompt_of(const TuringMachine& machine) {
  const Vocabulary vocabulary{machine.symbols};
  Word tokens{vocabulary.dollar()};
  for (const Symbol x : machine.input) tokens.push_back(vocabulary.input(x));
  return tokens;
}

// What should follow the prompt: δ_0, a row for each step, the output, and a blank to end it.
Word continuation_of(const TuringMachine& machine, const MachineRun& run) {
  const Vocabulary vocabulary{machine.symbols};
  Word tokens{vocabulary.delta_0()};
  for (const std::size_t row : run.rows) tokens.push_back(vocabulary.row(row));
  for (const Symbol x : run.output) tokens.push_back(Vocabulary::output(x));
  if (run.has_halted) tokens.push_back(Vocabulary::output(0));
  return tokens;
}

std::string token_name(const TuringMachine& machine, Symbol token) {
  const Vocabulary vocabulary{machine.symbols};
  if (token < vocabulary.dollar()) return "the output " + std::to_string(token);
  if (token < vocabulary.row(0)) return "δ_0";
  const std::vector<Word> reads = all_words(machine.symbols, machine.tapes);
  const std::size_t row = token - vocabulary.row(0);
  std::string text = "δ(q" + std::to_string(row / reads.size());
  for (const Symbol read : reads[row % reads.size()]) text += ", " + std::to_string(read);
  return text + ')';
}

// The cell of one head at the start, and after each of the first steps.
std::string cells_text(const MachineRun& run, std::size_t tape, std::size_t steps) {
  const std::vector<int>& cells = run.heads[tape];
  const Block so_far{0, std::min(steps + 1, cells.size())};
  return "\nthe head of tape " + std::to_string(tape) + " has been at the cells " +
         to_string(slice(cells, so_far));
}

auto decodes(Printed printed) {
  return [=](const NumberSystem& numbers, std::size_t steps, const TuringMachine& machine) {
    const MachineRun run = simulate(machine, steps);
    const Word expected = continuation_of(machine, run);
    const Transformer model = TuringModel(machine, printed).whole();
    const Word emitted = expect_defined("Theorem 2", [&] {
      return chain_of_thought(model, prompt_of(machine), expected.size(), numbers);
    });
    for (std::size_t k = 0; k < expected.size(); ++k) {
      if (emitted[k] == expected[k]) continue;
      std::string context =
          "\nat step i = " + std::to_string(machine.input.size() + k) + ", where $ is i = 0";
      for (std::size_t t = 0; t < machine.tapes && k > 0; ++t) context += cells_text(run, t, k - 1);
      throw Mismatch({"Theorem 2", machine.input.size() + k + 1}, {},
                     token_name(machine, expected[k]), token_name(machine, emitted[k]), context);
    }
  };
}

enum class Lemma3 { if_alone, if_and_only_if };

// Lemmas 3 and 4, at the token of step s.
void expect_input_read(const TuringModel& m, const MachineRun& run, const Trace& trace,
                       std::size_t s, Lemma3 lemma_3) {
  const Word& input = m.machine.input;
  const int cell = run.heads[0][s];
  const bool is_on_the_input = 1 <= cell && cell <= std::ssize(input);
  const bool matches = trace[m.tapes[0].fetched_hash] == phi(cell);
  if (matches != is_on_the_input && (is_on_the_input || lemma_3 == Lemma3::if_and_only_if)) {
    const auto side = [](bool is_equal) { return is_equal ? "φ̄ = φ_i" : "φ̄ ≠ φ_i"; };
    std::ostringstream context;
    context << "\nat i = " << input.size() + 1 + s << ", with n = " << input.size()
            << " and h_i = " << cell << cells_text(run, 0, s);
    throw Mismatch({"Lemma 3", input.size() + s + 2}, {}, side(is_on_the_input), side(matches),
                   context.str());
  }
  if (!is_on_the_input) return;
  expect_equal({"Lemma 4"}, trace[m.tapes[0].fetched_cell],
               one_hot(input[static_cast<std::size_t>(cell - 1)], m.machine.symbols));
}

// Lemmas 6 and 7, on tape 1 at the token of step s.
void expect_last_visit_read(const TuringModel& m, const MachineRun& run, const Trace& trace,
                            std::size_t s) {
  const std::vector<int>& cells = run.heads[1];
  std::optional<std::size_t> last_visit;
  for (std::size_t j = 0; j < s; ++j) {
    if (cells[j] == cells[s]) last_visit = j;
  }
  expect_equal({"Lemma 6"}, trace[m.tapes[1].fetched_hash] == phi(cells[s]),
               last_visit.has_value());
  if (!last_visit) return;
  const Symbol written = last_visit == 0 ? 0 : m.machine.table[run.rows[*last_visit - 1]].writes[0];
  expect_equal({"Lemma 7"}, trace[m.tapes[1].fetched_cell], one_hot(written, m.machine.symbols));
}

// The lemmas are about the printed key, φ(h_j, 1).
auto reads_tapes(bool has_printed_value, Lemma3 lemma_3) {
  return [=](const NumberSystem& numbers, std::size_t steps, const TuringMachine& machine) {
    const TuringModel m(machine, {.value = has_printed_value, .key = true});
    const MachineRun run = simulate(machine, steps);
    const RealVector tokens = joined({prompt_of(machine), continuation_of(machine, run)});
    const std::vector<Trace> traces = encode(m.readers(), tokens, numbers);
    for (std::size_t s = 1; s <= run.rows.size(); ++s) {
      const Trace& trace = traces[machine.input.size() + 1 + s];
      expect_input_read(m, run, trace, s, lemma_3);
      expect_last_visit_read(m, run, trace, s);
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
const Topic lemma_3{"merrill", {"Lemma 3"}};
const Topic theorem_2{"merrill", {"Theorem 2"}};
const Spec wrong{.fails_at = {"Theorem 2"}, .control = "turing.decodes"};
const Spec hard{.cases = 400,
                .covers = {{"M has: a head left of the input", 25},
                           {"M has: a head right of the input", 17},
                           {"M has: an output", 20},
                           {"M input: 0", 15}}};

const Claim printed_heads{
    lemmas.reading("tape.printed_heads",
                   "Lemmas 3, 4, 6 and 7 hold, but for the only-if of Lemma 3.", hard),
    runs(), reads_tapes(/*has_printed_value=*/true, Lemma3::if_alone)};

const Claim only_if{lemma_3.reading("tape.only_if_refuted", "φ̄ = φ_i only if 1 ≤ h_i ≤ n.",
                                    {.fails_at = {"Lemma 3"}, .control = "tape.only_if"}),
                    fair_runs(), reads_tapes(/*has_printed_value=*/true, Lemma3::if_and_only_if)};

const Claim marked_value{
    lemma_3.repaired("tape.only_if",
                     "With the value ⟨φ_j + 1[x_j ∉ Σ]·e_1, σ_j⟩, φ̄ = φ_i exactly if 1 ≤ h_i ≤ n.",
                     hard),
    runs(), reads_tapes(/*has_printed_value=*/false, Lemma3::if_and_only_if)};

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

const Claim in_floats{
    theorem_2.repaired("turing.floats_refuted",
                       "The model decodes in bfloat16, float16 and float32.", wrong),
    fair_runs(
        in_any_of({NumberSystem::bfloat16(), NumberSystem::float16(), NumberSystem::float32()}),
        24),
    decodes({})};

// On the blank and on a 1, each state writes, moves and enters the next. State 4 halts.
TuringMachine four_state_busy_beaver() {
  struct Entry {
    Symbol writes;
    int move;
    std::size_t state;
  };
  const std::vector<std::array<Entry, 2>> table{{{{1, 1, 1}, {1, -1, 1}}},
                                                {{{1, -1, 0}, {0, -1, 2}}},
                                                {{{1, 1, 4}, {1, -1, 3}}},
                                                {{{1, 1, 3}, {0, 1, 0}}}};
  TuringMachine beaver{.states = table.size()};
  for (const std::array<Entry, 2>& entries : table) {
    for (const Word& reads : all_words(2, 2)) {  // it ignores its input tape
      const Entry& entry = entries.at(reads[1]);
      beaver.table.push_back({entry.state, {entry.writes}, {1, entry.move}});
    }
  }
  return beaver;
}

const Claim busy_beaver{
    theorem_2.repaired(
        "turing.busy_beaver",
        "On one long run, the four-state busy beaver's, the model takes 107 steps to 13 ones.",
        {.cases = 1}),
    in_reals(), [](const NumberSystem& numbers) {
      const TuringModel m(four_state_busy_beaver());
      Rational steps;
      Rational ones;
      for (const Symbol token : chain_of_thought(m.whole(), prompt_of(m.machine), 120, numbers)) {
        if (token < m.vocabulary.row(0)) continue;
        const std::size_t row = token - m.vocabulary.row(0);
        const Symbol overwritten = row % 2;
        steps += 1;
        ones += Rational(m.machine.table[row].writes[0]) - overwritten;
      }
      expect_equal({"Theorem 2"}, Vector{steps, ones}, Vector{107, 13});
    }};

}  // namespace
}  // namespace lemmacheck::merrill
