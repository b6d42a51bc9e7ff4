#pragma once

#include <memory>
#include <unordered_map>

#include "prove/bounds/attention.hpp"
#include "prove/bounds/program.hpp"

namespace lemmacheck::detail::bounds {

/// What one instruction gives in a box.
struct Bound {
  Value value;
  std::unique_ptr<Softmax> softmax{};  ///< if it is one
  /// If it is a weight or a mean. Its value has been moved out.
  std::unique_ptr<Mean> mean{};
};

/// The bounds of a box that its parts go on using.
class Inheritance {
  friend class Evaluation;
  std::vector<const Bound*> bounds_;
  std::vector<std::shared_ptr<const Bound>> own_;
  std::shared_ptr<const Inheritance> earlier_;  // which owns the others
};

/// The bounds of a program's instructions in one box. Each is computed when it is first needed.
class Evaluation {
 public:
  /// What it inherits must be from a box that contains this one.
  Evaluation(const Program& program, Box box, std::shared_ptr<const Inheritance> inherited = {});

  const Program& program() const { return program_; }
  const Box& box() const { return box_; }
  /// Null if it has not been needed.
  const Bound* known(Index instruction) const { return bounds_[instruction]; }
  /// The narrowest range that is known for it in this box.
  Range range(Index instruction);
  /// A measure of the time spent so far, which does not depend on the machine.
  std::uint64_t work() const { return work_; }

  /// All its bounds except those that are chosen to be computed again. A new bound gives its noise
  /// symbol a new meaning, so whatever was computed from a chosen one is left out too.
  std::shared_ptr<const Inheritance> without(std::vector<Index> chosen) const;

 private:
  Range range_of_form(const Value& x);
  void compute(Index instruction);
  bool needs_second_operand(const Instruction& instruction);
  Operand operand(Index instruction);
  Operand operand_if(bool matters, Index instruction);
  Softmax softmax_of(const Instruction& instruction);
  Bound bound_of(const Instruction& instruction);
  Value sum_of(const Instruction& instruction) const;
  Bound mean_of(const Instruction& instruction);

  const Program& program_;
  Box box_;
  std::shared_ptr<const Inheritance> inherited_;
  std::vector<const Bound*> bounds_;
  std::vector<std::pair<Index, std::shared_ptr<const Bound>>> own_;
  std::unordered_map<Index, Range> ranges_;
  std::uint64_t work_ = 1;
};

}  // namespace lemmacheck::detail::bounds
