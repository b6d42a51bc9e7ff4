#include "properties/merrill/turing_model.hpp"

namespace lemmacheck::merrill {
namespace {

constexpr std::array<int, 3> all_moves{-1, 0, 1};
Coordinate flag_of(const TuringModel::Tape& tape, int move) {
  return tape
      .move[static_cast<std::size_t>(std::ranges::find(all_moves, move) - all_moves.begin())];
}

}  // namespace

TuringModel::TuringModel(TuringMachine given, Printed as_printed)
    : machine(std::move(given)), printed(as_printed) {}

std::vector<TuringModel::Tape> TuringModel::add_tapes() {
  std::vector<Tape> all;
  for (std::size_t t = 0; t < machine.tapes; ++t) {
    const auto add = [&](const std::string& name, std::size_t size) {
      return h.add(name + " of tape " + std::to_string(t), size);
    };
    all.push_back({.cell = add("cell", machine.symbols),
                   .move = add("move", all_moves.size()),
                   .sum = add("h_(i−1)/i", 1),
                   .here = add("φ_i", 4),
                   .key = add("key", 4),
                   .fetched_hash = add("φ̄", 4),
                   .fetched_cell = add("fetched cell", machine.symbols),
                   .differs = add("φ̄ ≠ φ_i", 1),
                   .read = add("γ", machine.symbols)});
  }
  return all;
}

// A token is a diff, with its kind. Unless it says otherwise, it writes blanks and moves no head.
Matrix TuringModel::word_embedding() const {
  struct Diff {
    Block kind;
    std::optional<std::size_t> state;
    Word cells;
    std::vector<int> moves;
  };
  Matrix words(next.size, h.width());
  const auto embed = [&](Symbol token, Diff diff) {
    diff.cells.resize(tapes.size());
    diff.moves.resize(tapes.size());
    words.add(token, diff.kind[0], 1);
    if (diff.state) words.add(token, state[*diff.state], 1);
    for (std::size_t t = 0; t < tapes.size(); ++t) {
      words.add(token, tapes[t].cell[diff.cells[t]], 1);
      words.add(token, flag_of(tapes[t], diff.moves[t]), 1);
    }
  };

  std::vector<int> along_the_output(tapes.size());
  along_the_output.back() = 1;
  for (Symbol x = 0; x < machine.symbols; ++x) {
    embed(Vocabulary::output(x),
          {.kind = is_output, .state = machine.states, .moves = along_the_output});
    embed(vocabulary.input(x), {.kind = x == 0 ? is_dollar : is_input, .cells = {x}});
  }
  embed(vocabulary.delta_0(), {.kind = is_step, .state = 0});
  for (std::size_t r = 0; r < machine.table.size(); ++r) {
    const TuringMachine::Transition& row = machine.table[r];
    Word cells{0};
    cells.insert(cells.end(), row.writes.begin(), row.writes.end());
    embed(vocabulary.row(r), {is_step, row.state, cells, row.moves});
  }
  return words;
}

// The heads give 1/i and each h_(i−1)/i. The network marks positions 1 to 4, as in footnote 10.
Layer TuringModel::count_and_sum() const {
  PreNorm for_heads;
  const Block at_dollar = for_heads.of(is_dollar);
  const Form key = printed.sum ? Form(for_heads.of(one - is_input)) : 0 * at_dollar;
  std::vector<Head> heads{saturated({.value = at_dollar, .output = inverse})};
  for (const Tape& tape : tapes) {
    const Block move = for_heads.of(tape.move);
    heads.push_back(saturated(
        {.key = key, .value = move.part(2) - move.part(0), .output = tape.sum, .query_bias = {1}}));
  }

  PreNorm for_network;
  Updates marks;
  for (std::size_t k = 1; k <= early.size; ++k) {
    const Block sign = for_network.of(inverse - one / Real(k));
    marks.emplace_back(early.part(k - 1), 1 - size_of(sign));
  }
  return layer_of(for_heads, heads, for_network, network(h, marks));
}

// φ(h_i, 1) is selected by the current token's move. On the input tape an input has φ(i, 1).
Updates TuringModel::hashes_of(std::size_t t, PreNorm& pre) const {
  const Tape& tape = tapes[t];
  const Form unit = inverse + is_dollar;  // $ sees nothing, so its 1/i is 0
  const Form is_numbered = t == 0 ? Form(pre.of(is_input)) : Form(0);
  const Block move = pre.of(tape.move);

  Form here = 0;
  for (std::size_t m = 0; m < all_moves.size(); ++m) {
    const Block hash = pre.of(hash_of(tape.sum + all_moves.at(m) * unit, unit));
    here = here + unless(sum(move) - move.part(m) + is_numbered, hash);
  }
  if (t == 0) here = here + unless(pre.of(one - is_input), pre.of(hash_of(one, unit)));

  if (t == 0 || printed.key) return {{tape.here, here}, {tape.key, here}};
  return {{tape.here, here}, {tape.key, pre.of(hash_of(tape.sum, unit))}};
}

// The heads give f(i, 3) as in Appendix E.1, and the network writes ψ_i and the tapes' hashes.
Layer TuringModel::make_hashes() const {
  PreNorm for_heads;
  const Block first = for_heads.of(stacked({is_dollar, early}));
  std::vector<Head> heads;
  // f(i, 3) = −1/i + 3/(i − 1) − 3/(i − 2) + 1/(i − 3). Head k leaves out the first k positions.
  Form is_left_out = 0 * first.part(0);
  for (std::size_t k = 0; const int factor : {-1, 3, -3, 1}) {
    heads.push_back(saturated({.key = -is_left_out,
                               .value = first.part(k),
                               .output = Real(factor, 100) * late_tie_breaker,
                               .query_bias = {1}}));
    is_left_out = is_left_out + first.part(k++);
  }

  // Definition 7.
  PreNorm pre;
  const Form is_early = is_dollar + sum(early);
  const Form i_if_early = Matrix::of({{1, 2, 3, 4}}) * early;
  const Block early_psi = pre.of(hash_of(one / 1000 - i_if_early / 10'000'000'000, one));
  const Block late_psi = pre.of(hash_of(late_tie_breaker, one));
  const Block if_early = pre.of(is_early);
  const Block if_late = pre.of(one - is_early);
  Updates updates{{psi, unless(if_late, early_psi) + unless(if_early, late_psi)}};

  for (std::size_t t = 0; t < tapes.size(); ++t)
    std::ranges::copy(hashes_of(t, pre), std::back_inserter(updates));
  return layer_of(for_heads, heads, pre, network(h, updates));
}

// The heads of Appendices D and E. The network then compares each φ̄ with φ_i.
Layer TuringModel::read_tapes() const {
  PreNorm for_heads;
  const Block no_input = for_heads.of(one - is_input);
  const Block psi_j = for_heads.of(psi);
  const Block constant = for_heads.of(one);
  PreNorm for_network;
  std::vector<Head> heads;
  Updates updates;
  for (std::size_t t = 0; t < tapes.size(); ++t) {
    const Tape& tape = tapes[t];
    const Block phi_i = for_heads.of(tape.here);
    const Block phi_j = for_heads.of(tape.key);
    const Block cell = for_heads.of(tape.cell);
    Head head = saturated(
        {.value = stacked({phi_j, cell}), .output = tape.fetched_hash.through(tape.fetched_cell)});
    if (t == 0) {
      head.query = stacked({phi_i, -constant});
      head.key = stacked({phi_j, no_input});
      if (!printed.value) head.value.add(0, no_input[0], 1);
    } else {
      // ⟨e_1, −ψ_j⟩ has one term.
      head.query = stacked({phi_i, constant});
      head.key = stacked({phi_j, -psi_j.part(0)});
    }
    heads.push_back(head);
    updates.emplace_back(tape.differs, size_of(for_network.of(tape.fetched_hash - tape.here)));
  }
  return layer_of(for_heads, heads, for_network, network(h, updates));
}

// γ is the fetched symbol if φ̄ = φ_i. Otherwise it is 0, which stands for the blank.
Layer TuringModel::blank_the_misses() const {
  PreNorm pre;
  Updates updates;
  for (const Tape& tape : tapes) {
    const Block cell = pre.of(tape.fetched_cell);
    const Block differs = pre.of(tape.differs);
    for (Symbol x = 1; x < machine.symbols; ++x)
      updates.emplace_back(tape.read.part(x), relu(cell.part(x) - 2 * differs));
  }
  return {.feed_forward = network(h, updates), .before_feed_forward = pre.norm()};
}

// The transition table, with a unit for each row. In the halting state it emits the last tape's γ.
Layer TuringModel::apply_delta() const {
  PreNorm pre;
  const Block q = pre.of(state);
  std::vector<Block> gamma;
  for (const Tape& tape : tapes) gamma.push_back(pre.of(tape.read));
  const auto misreads = [&](std::size_t t, Symbol x) {
    return x == 0 ? sum(gamma[t]) : 1 - gamma[t].part(x);
  };

  Updates votes{{next.part(vocabulary.delta_0()), 1 - sum(relu(q))}};
  std::size_t row = 0;
  for (std::size_t from = 0; from < machine.states; ++from) {
    for (const Word& reads : all_words(machine.symbols, tapes.size())) {
      Form fits = q.part(from);
      for (std::size_t t = 0; t < tapes.size(); ++t) fits = fits - misreads(t, reads[t]);
      votes.emplace_back(next.part(vocabulary.row(row++)), relu(fits));
    }
  }
  for (Symbol x = 0; x < machine.symbols; ++x) {
    const Form fits = q.part(machine.states) - misreads(tapes.size() - 1, x);
    votes.emplace_back(next.part(Vocabulary::output(x)), relu(fits));
  }
  return {.feed_forward = network(h, votes), .before_feed_forward = pre.norm()};
}

Transformer TuringModel::readers() const {
  return {.layout = h,
          .word_embedding = word_embedding(),
          .layers = {count_and_sum(), make_hashes(), read_tapes()},
          .output = next};
}

Transformer TuringModel::whole() const {
  Transformer model = readers();
  model.layers.push_back(blank_the_misses());
  model.layers.push_back(apply_delta());
  return model;
}

}  // namespace lemmacheck::merrill
