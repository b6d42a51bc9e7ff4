#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lib/number/vector.hpp"

// Z3, behind plain values.

namespace lemmacheck::detail {

/// Empty if this build has Z3, and otherwise the reason to skip a proof.
std::string without_z3();

namespace smt {

/// The questions of one proof share one, so that Z3's search does not depend on other proofs.
struct Session;
std::shared_ptr<Session> new_session();
/// After that time, every answer in the session is `unknown`.
void set_deadline(const std::shared_ptr<Session>& session,
                  std::optional<std::chrono::steady_clock::time_point> deadline);

/// Z3 takes longer to start than many proofs take. A process that forks for each proof calls this
/// first, so that its copies need not start Z3 again. No answer depends on it.
void prepare_for_copies();

/// Are there values at which all these statements are true?
struct Problem {
  std::shared_ptr<Session> session;
  std::vector<Formula> statements;
  Real bits;  ///< the s that the statements round to, which may be an unknown, or 0 outside F_s
  NumberSystem numbers;
  /// Whether every larger s counts too.
  bool is_every_precision = false;
  /// If it is set, each unknown is a multiple of it. In F_s it is 2^-s, and makes rounding exact.
  std::optional<Rational> grid{};
  /// Whether some unknowns are whole numbers with no bound, as a length is.
  bool has_unbounded_integers = false;
  /// The result is to give their values too.
  RealVector watched{};
  /// Whether a result of `unsatisfiable` is to come with its question in SMT-LIB 2.
  bool wants_script = false;
};

/// How much Z3 is told. Leaving something out only adds solutions, so every choice is sound.
struct Abstraction {
  /// Nothing is said of a product of two unknowns.
  bool drops_products = false;
  /// A whole number is only a real one that is 0 or at least 1 away from any it is compared with.
  bool relaxes_integers = false;
  /// An algebraic constant meets its equation, such as y·y = 2, and not only its bounds.
  bool has_equations = false;
};

/// What is left of a problem after its abstraction.
struct Shape {
  bool has_products = false;
  bool has_integers = false;
};

/// How Z3 searches.
struct Strategy {
  /// In Z3's resource units. That is a count of work, so a busy machine gives the same result.
  unsigned effort = 0;
  unsigned seed = 0;
  bool decomposes = false;  ///< by cylindrical decomposition, which takes no integers
  bool uses_simplex = true;
  /// On products, Z3 may pass its limit of effort and never return. So such a question gets a
  /// process of its own, which ends after that many seconds of processor time.
  unsigned seconds = 20;
};

struct Method {
  Abstraction abstraction;
  std::function<Strategy(const Shape&)> strategy;
};

struct Result {
  /// The first is certain. Values may be no real case, since Z3 knows some formulas only loosely.
  enum Status { unsatisfiable, satisfiable, unknown };
  Status status = unknown;
  std::string reason{};  ///< if it is unknown

  // If it is satisfiable: each unknown that the statements mention, and its value.
  NumberSystem numbers{};
  RealVector unknowns{};
  RealVector values{};
  RealVector watched{};

  Shape shape{};
  std::string script{};
  bool ran_out_of_time = false;
};

Result check(const Problem& problem, const Method& method);
/// The whole question in SMT-LIB 2, for one that has no answer yet.
std::string open_script_of(const Problem& problem);
Shape shape_of(const Problem& problem, const Abstraction& abstraction);

/// If the status is `unsatisfiable`, then `watched` has from 1 to `most` fractions, and x takes no
/// other value where the statements are true.
Result list_values(const Problem& problem, const Method& method, const Real& x, std::size_t most);

}  // namespace smt
}  // namespace lemmacheck::detail
