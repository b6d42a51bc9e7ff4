#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace lemmacheck::detail {

/// 2·variable, plus 1 if it is negated.
using Literal = std::uint32_t;

/// Z3's SAT solver, which keeps what it learns between questions. It needs Z3.
class Sat {
 public:
  Sat();
  Sat(const Sat&) = delete;
  Sat& operator=(const Sat&) = delete;
  ~Sat();

  void add_clause(std::initializer_list<Literal> literals);
  /// Whether the clauses and the assumptions can all hold. Nothing, if it meets either limit.
  std::optional<bool> solve(std::initializer_list<Literal> assumptions, unsigned conflicts,
                            std::chrono::milliseconds time);
  /// In the last solution.
  bool is_true(Literal literal) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lemmacheck::detail
