#pragma once

#include "properties/merrill/construction.hpp"

// The weights of Theorem 2. findings.cpp lists where they depart from the text.

namespace lemmacheck::merrill {

/// Which parts are as the paper prints them. By default, all are repaired.
struct Printed {
  bool value = false;  ///< the value ⟨φ_j, σ_j⟩, without 1[x_j ∉ Σ]·e_1
  bool key = false;    ///< h_j, and not h_(j−1)
  bool sum = false;    ///< the key 1[x_j ∉ Σ] in the head that sums the moves, and not 0
};

/// The tokens: Γ as outputs, then Γ as inputs with $ for the blank, δ_0, and the table's rows.
struct Vocabulary {
  std::size_t symbols;

  static Symbol output(Symbol x) { return x; }
  Symbol input(Symbol x) const { return symbols + x; }
  Symbol dollar() const { return input(0); }
  Symbol delta_0() const { return 2 * symbols; }
  Symbol row(std::size_t index) const { return delta_0() + 1 + index; }
};

class TuringModel {
 public:
  struct Tape {
    Block cell;  ///< the symbol that this token writes, or the input's
    Block move;  ///< one-hot: left, none or right
    Block sum;   ///< h_(i−1)/i
    Block here;  ///< φ(h_i, 1)
    Block key;   ///< the hash of the cell that this token stands for
    Block fetched_hash;
    Block fetched_cell;
    Block differs;
    Block read;  ///< γ_i, or 0 for the blank
  };

  explicit TuringModel(TuringMachine given, Printed as_printed = {});

  /// The model as far as the heads that read the tapes.
  Transformer readers() const;
  Transformer whole() const;

  const TuringMachine machine;
  const Printed printed;
  const Vocabulary vocabulary{machine.symbols};

  Layout h;
  const Block kind = h.add("output, input, $ or step", 4);
  const Block state = h.add("state", machine.states + 1);
  const Block inverse = h.add("1/i", 1);
  const Block early = h.add("i = 1 to 4", 4);
  const Block late_tie_breaker = h.add("f(i, 3)/100", 1);
  const Block psi = h.add("ψ_i", 4);
  const std::vector<Tape> tapes = add_tapes();
  const Block next = h.add("next", vocabulary.row(machine.table.size()));

 private:
  const Block is_output = kind.part(0);
  const Block is_input = kind.part(1);
  const Block is_dollar = kind.part(2);
  const Block is_step = kind.part(3);
  const Form one = sum(kind);

  std::vector<Tape> add_tapes();
  Matrix word_embedding() const;
  Layer count_and_sum() const;
  Layer make_hashes() const;
  Updates hashes_of(std::size_t tape, PreNorm& pre) const;
  Layer read_tapes() const;
  Layer blank_the_misses() const;
  Layer apply_delta() const;
};

}  // namespace lemmacheck::merrill
