#include "generators/machines.hpp"

#include <algorithm>
#include <map>
#include <ostream>
#include <set>

#include "lib/detail/refuse.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck {
namespace {

bool are_below(const Word& word, std::size_t end) {
  return std::ranges::all_of(word, [&](Symbol x) { return x < end; });
}

}  // namespace

Word states_of(const Automaton& automaton) {
  Word states{0};
  for (const Symbol x : automaton.input) states.push_back(automaton.next.at(states.back()).at(x));
  return states;
}

std::size_t TuringMachine::row(std::size_t state, const Word& reads) const {
  for (const Symbol x : reads) state = state * symbols + x;
  return state;
}

MachineRun simulate(const TuringMachine& machine, std::size_t steps) {
  validate(machine);
  MachineRun run{.heads = {machine.tapes, {0}}};
  std::vector<std::map<int, Symbol>> cells(machine.tapes);
  for (int cell = 1; const Symbol x : machine.input) cells[0][cell++] = x;
  for (std::size_t state = 0; !run.has_halted && run.rows.size() < steps;) {
    Word reads;
    for (std::size_t t = 0; t < machine.tapes; ++t) reads.push_back(cells[t][run.heads[t].back()]);
    const auto& [next, writes, moves] =
        machine.table[run.rows.emplace_back(machine.row(state, reads))];
    for (std::size_t t = 0; t < machine.tapes; ++t) {
      if (t > 0) cells[t][run.heads[t].back()] = writes[t - 1];
      run.heads[t].push_back(run.heads[t].back() + moves[t]);
    }
    state = next;
    run.has_halted = state == machine.states;
  }
  for (int cell = run.heads.back().back(); run.has_halted && cells.back()[cell] != 0; ++cell)
    run.output.push_back(cells.back()[cell]);
  return run;
}

void validate(const Automaton& automaton) {
  const auto& [next, accepts, input] = automaton;
  const auto is_row = [&](const Word& row) {
    return row.size() == automaton.symbols() && are_below(row, automaton.next.size());
  };
  if (next.empty() || !std::ranges::all_of(next, is_row) || accepts.size() != next.size() ||
      !are_below(accepts, 2) || !are_below(input, automaton.symbols()))
    detail::refuse(
        "an automaton needs a state, and for each state a 0 or 1 and a next state on every symbol");
}

void validate(const TuringMachine& machine) {
  const auto& [states, symbols, tapes, table, input] = machine;
  if (states == 0 || states > table.size() || symbols < 2 || tapes < 2 || tapes > 20 ||
      table.size() != states * all_words(symbols, tapes).size())
    detail::refuse(
        "a Turing machine needs a state, 2 symbols, 2 tapes, and a row for all that its heads can "
        "read");
  for (const auto& [state, writes, moves] : table) {
    if (state > states || writes.size() + 1 != tapes || !are_below(writes, symbols) ||
        moves.size() != tapes ||
        std::ranges::any_of(moves, [](int move) { return move != 1 && move != -1; }))
      detail::refuse(
          "a row needs a state, a symbol for each tape but the first, and a move of 1 or -1 for "
          "each");
  }
  if (!are_below(input, symbols) || std::ranges::count(input, 0) > 0)
    detail::refuse("the input must be of symbols from 1 to {}", symbols - 1);
}

void classify(Classes& classes, const Automaton& automaton) {
  classes.count("states", automaton.next.size());
  classes.count("symbols", automaton.symbols());
  classes.count("input", automaton.input.size());
  classes.put("answer", automaton.accepts[states_of(automaton).back()] == 1 ? "accept" : "reject");
}

void classify(Classes& classes, const TuringMachine& machine) {
  const MachineRun run = simulate(machine, 12);
  const std::vector<int>& last = run.heads.back();
  classes.count("tapes", machine.tapes);
  classes.count("input", machine.input.size());
  classes.has(std::ranges::min(run.heads[0]) < 0, "a head left of the input");
  classes.has(std::ranges::max(run.heads[0]) > std::ssize(machine.input),
              "a head right of the input");
  classes.has(std::set(last.begin(), last.end()).size() < last.size(), "a cell that is read again");
  classes.has(!run.output.empty(), "an output");
}

std::ostream& operator<<(std::ostream& out, const Automaton& automaton) {
  out << fmt::format("input ({})", fmt::join(automaton.input, ", "));
  for (std::size_t q = 0; q < automaton.next.size(); ++q) {
    std::vector<std::string> rules;
    for (Symbol x = 0; x < automaton.next[q].size(); ++x)
      rules.push_back(fmt::format("δ(q{}, {}) = q{}", q, x, automaton.next[q][x]));
    out << fmt::format("\n{}; q{} {}", fmt::join(rules, ", "), q,
                       automaton.accepts[q] == 1 ? "accepts" : "rejects");
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const TuringMachine& machine) {
  const std::vector<std::size_t> used = simulate(machine, 100).rows;
  const std::vector<Word> reads = all_words(machine.symbols, machine.tapes);
  out << fmt::format("{} tapes, input ({}) from cell 1 of the first, which is only read",
                     machine.tapes, fmt::join(machine.input, ", "))
      << "\n0 is the blank, and each head starts at cell 0, left of the input";
  for (const std::size_t row : std::set(used.begin(), used.end())) {
    const auto& [state, writes, moves] = machine.table[row];
    out << fmt::format("\nq{} reads ({}): write ({}), move ({:+}), {}", row / reads.size(),
                       fmt::join(reads[row % reads.size()], ", "), fmt::join(writes, ", "),
                       fmt::join(moves, ", "),
                       state == machine.states ? "halt" : fmt::format("q{}", state));
  }
  return out;
}

}  // namespace lemmacheck
