#include <algorithm>

#include "generators/detail/require_range.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/structural.hpp"
#include "generators/machines.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck::gen {
namespace {

using Transition = TuringMachine::Transition;

Word draw_word(detail::Dice& dice, std::size_t length, Symbol least, Symbol most) {
  Word word(length);
  for (Symbol& x : word) x = dice.between(least, most);
  return word;
}

std::size_t draw_count(detail::Dice& dice, const char* what, std::size_t least, std::size_t most) {
  detail::require_range({least, most}, what);
  return dice.between(least, most);
}

TuringMachine draw_machine(detail::Dice& dice, Range states, Range length) {
  TuringMachine drawn{
      draw_count(dice, "the states", std::max<std::size_t>(states.least, 1), states.most),
      dice.between(2, 3), dice.one_in(3) ? 3U : 2U};
  const Word percent_right = draw_word(dice, drawn.tapes, 25, 75);
  const auto rarity_of_halting = dice.pick<std::size_t>({4, 8, 1000});
  drawn.table.resize(drawn.states * all_words(drawn.symbols, drawn.tapes).size());
  for (Transition& row : drawn.table) {
    row.state = dice.one_in(rarity_of_halting) ? drawn.states : dice.below(drawn.states);
    row.writes = draw_word(dice, drawn.tapes - 1, dice.below(2), drawn.symbols - 1);
    for (const std::size_t percent : percent_right)
      row.moves.push_back(dice.below(100) < percent ? 1 : -1);
    if (row.state == drawn.states && !dice.one_in(4)) row.moves.back() = -1;  // onto an output
  }
  drawn.input = draw_word(dice, draw_count(dice, "the length", length.least, length.most), 1,
                          drawn.symbols - 1);
  return drawn;
}

template <class Machine>
std::vector<Machine> with_shorter_inputs(const Machine& machine, std::size_t least) {
  std::vector<Machine> smaller;
  for (const Word& input : detail::without_an_item(machine.input, least))
    smaller.emplace_back(machine).input = input;
  return smaller;
}

// The machine on its first tape and one other, as if the rest read blanks.
TuringMachine with_one_work_tape(const TuringMachine& machine, std::size_t kept) {
  TuringMachine smaller{machine.states, machine.symbols, 2, {}, machine.input};
  for (std::size_t state = 0; state < machine.states; ++state) {
    for (const Word& pair : all_words(machine.symbols, 2)) {
      Word reads(machine.tapes);
      std::tie(reads[0], reads[kept]) = std::tie(pair[0], pair[1]);
      const auto& [next, writes, moves] = machine.table[machine.row(state, reads)];
      smaller.table.push_back(
          Transition{next, Word{writes[kept - 1]}, std::vector{moves[0], moves[kept]}});
    }
  }
  return smaller;
}

std::vector<TuringMachine> smaller_machines(const TuringMachine& machine, Range states,
                                            Range length) {
  std::vector<TuringMachine> smaller = with_shorter_inputs(machine, length.least);
  for (std::size_t t = 1; t < machine.tapes && machine.tapes > 2; ++t)
    smaller.push_back(with_one_work_tape(machine, t));
  if (machine.states > std::max<std::size_t>(states.least, 1)) {  // the last state halts instead
    TuringMachine& next = smaller.emplace_back(machine);
    next.table.resize(next.table.size() / machine.states * --next.states);
    for (Transition& row : next.table) row.state = std::min(row.state, next.states);
  }
  const std::vector<std::size_t> used = simulate(machine, 100).rows;
  for (std::size_t i = 0; i < machine.table.size(); ++i) {
    if (std::ranges::count(used, i) == 0) continue;
    if (machine.table[i].state < machine.states)
      smaller.emplace_back(machine).table[i].state = machine.states;
    for (std::size_t t = 0; t < machine.tapes; ++t) {
      if (t > 0 && machine.table[i].writes[t - 1] > 0)
        --smaller.emplace_back(machine).table[i].writes[t - 1];
      if (machine.table[i].moves[t] < 0) smaller.emplace_back(machine).table[i].moves[t] = 1;
    }
  }
  return smaller;
}

}  // namespace

rc::Gen<Automaton> automaton(Range states, Range length) {
  const std::size_t least = std::max<std::size_t>(states.least, 1);
  const auto sample = [=](detail::Dice& dice) {
    const std::size_t count = draw_count(dice, "the states", least, states.most);
    const std::size_t symbols = dice.one_in(8) ? 1 : dice.between(2, 3);
    Automaton drawn;
    while (drawn.next.size() < count) drawn.next.push_back(draw_word(dice, symbols, 0, count - 1));
    drawn.accepts = draw_word(dice, count, 0, 1);
    drawn.input =
        draw_word(dice, draw_count(dice, "the length", length.least, length.most), 0, symbols - 1);
    return drawn;
  };
  return detail::structural<Automaton>(sample, [=](const Automaton& a) {
    std::vector<Automaton> smaller = with_shorter_inputs(a, length.least);
    if (a.next.size() > least) {
      Automaton& fewer = smaller.emplace_back(a);
      fewer.next.pop_back();
      fewer.accepts.pop_back();
      for (Word& row : fewer.next) std::ranges::replace(row, a.next.size() - 1, 0);
    }
    for (std::size_t q = 0; q < a.next.size(); ++q) {
      if (a.accepts[q] == 1) smaller.emplace_back(a).accepts[q] = 0;
      for (Symbol x = 0; x < a.symbols(); ++x) {
        if (a.next[q][x] > 0) --smaller.emplace_back(a).next[q][x];
      }
    }
    return smaller;
  });
}

rc::Gen<TuringMachine> turing_machine(Range states, Range length, bool has_output) {
  const auto is_silent = [](const TuringMachine& machine) {
    return simulate(machine, 12).output.empty();
  };
  const auto sample = [=](detail::Dice& dice) {
    const bool needs_output = has_output || dice.one_in(5);  // by chance, few machines have one
    TuringMachine drawn = draw_machine(dice, states, length);
    while (needs_output && is_silent(drawn)) drawn = draw_machine(dice, states, length);
    return drawn;
  };
  return detail::structural<TuringMachine>(sample, [=](const TuringMachine& machine) {
    std::vector<TuringMachine> smaller = smaller_machines(machine, states, length);
    if (has_output) std::erase_if(smaller, is_silent);
    return smaller;
  });
}

}  // namespace lemmacheck::gen
