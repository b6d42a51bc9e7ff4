#pragma once

#include <iosfwd>

#include <rapidcheck/Gen.h>

#include "generators/class_list.hpp"
#include "generators/range.hpp"
#include "lib/members.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

/// A deterministic finite automaton that starts in state 0, and an input.
struct Automaton {
  std::vector<Word> next;  ///< for each state, by symbol
  Word accepts;            ///< for each state, 0 or 1
  Word input;
  std::size_t symbols() const { return next.front().size(); }
  friend bool operator==(const Automaton&, const Automaton&) = default;
};
LEMMACHECK_MEMBERS(Automaton, next, accepts, input);

/// The states q_0, …, q_n of its run on its input.
Word states_of(const Automaton& automaton);

/// A Turing machine that starts in state 0 with every head at cell 0, and an input. Symbol 0 is the
/// blank. Tape 0 has the input in cells 1 to n and is only read. The last tape is for the output.
struct TuringMachine {
  /// It writes, and then moves.
  struct Transition {
    std::size_t state = 0;   ///< `states` halts
    Word writes;             ///< on tapes 1 and up
    std::vector<int> moves;  ///< 1 or −1, on every tape
    friend bool operator==(const Transition&, const Transition&) = default;
  };
  std::size_t states = 1, symbols = 2, tapes = 2;
  /// By state, and then by what each head reads, with tape 0 most significant.
  std::vector<Transition> table;
  Word input;

  std::size_t row(std::size_t state, const Word& reads) const;
  friend bool operator==(const TuringMachine&, const TuringMachine&) = default;
};
LEMMACHECK_MEMBERS(TuringMachine::Transition, state, writes, moves);
LEMMACHECK_MEMBERS(TuringMachine, states, symbols, tapes, table, input);

struct MachineRun {
  std::vector<std::size_t> rows;  ///< the row of the table that each step uses
  /// For each tape, the cell of its head at the start and after each step.
  std::vector<std::vector<int>> heads;
  bool has_halted = false;
  Word output;  ///< once it has halted: the last tape, from its head up to a blank
};
/// Runs the machine on its input, for at most that many steps.
MachineRun simulate(const TuringMachine& machine, std::size_t steps);

/// These throw std::invalid_argument if a row is missing, or names a state, a symbol or a move that
/// does not exist.
void validate(const Automaton& automaton);
void validate(const TuringMachine& machine);
void classify(Classes& classes, const Automaton& automaton);
/// By its first 12 steps.
void classify(Classes& classes, const TuringMachine& machine);
std::ostream& operator<<(std::ostream& out, const Automaton& automaton);
/// With the rows that its first 100 steps use.
std::ostream& operator<<(std::ostream& out, const TuringMachine& machine);

namespace gen {

/// From 1 to 3 symbols. Shrinks by shortening the input, dropping a state and simplifying the
/// table.
rc::Gen<Automaton> automaton(Range states = {1, 5}, Range length = {0, 8});
/// One or two symbols beside the blank, and 2 or 3 tapes. Its heads drift, turn back and leave the
/// input on either side. With `has_output`, it halts within 12 steps and its output is not empty.
/// Shrinks as an automaton does, and by dropping a tape.
rc::Gen<TuringMachine> turing_machine(Range states = {1, 3}, Range length = {0, 4},
                                      bool has_output = false);

}  // namespace gen
}  // namespace lemmacheck
