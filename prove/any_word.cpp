#include "prove/any_word.hpp"

#include "lib/detail/refuse.hpp"
#include "prove/kernel/induction.hpp"
#include "prove/kernel/scans.hpp"
#include "prove/transcripts.hpp"

namespace lemmacheck {
namespace {

using detail::Step;

// The choices form a binary search, so that a position which becomes concrete later is found
// quickly.
Real entry_among(const RealVector& entries, std::size_t first, std::size_t last, const Real& j) {
  if (first == last) return entries[first - 1];
  const std::size_t middle = (first + last) / 2;
  const Formula is_left = j <= middle;
  if (detail::is_concrete(is_left))
    return is_left ? entry_among(entries, first, middle, j)
                   : entry_among(entries, middle + 1, last, j);
  const Real left = entry_among(entries, first, middle, j);
  return choose(is_left, left, entry_among(entries, middle + 1, last, j));
}

// Outside a proof for every length a limit is always concrete, so a loop is all that ever runs.
bool is_a_loop(const Real& limit) {
  const detail::ProofRun* run = detail::ProofRun::current();
  if (run != nullptr && run->has_a_length()) return false;
  if (detail::is_concrete(limit)) return true;
  if (detail::has_argument(limit))
    detail::refuse("outside a proof for every length, a map cannot sum up to its own argument");
  if (!detail::Context::of(limit).has_whole_inputs())
    detail::refuse("a sum or a scan has an unknown limit only in a claim with_word or with_length");
  return false;
}

// State that a callback keeps may show only after many calls. So a concrete run also calls it at
// each position, as a loop would, and compares the result with that of its formula.
void compare_calls(const Real& limit, const char* what,
                   const std::function<Real(const Real& j)>& called,
                   const std::function<Real(const Real& j)>& by_its_formula) {
  detail::ProofRun* run = detail::ProofRun::current();
  if (run == nullptr || !run->has_given_inputs() || !detail::is_concrete(limit)) return;
  const auto on_vectors = [&](const RealVector& j) { return RealVector{called(j.front())}; };
  for (std::size_t j = 1; j <= limit && run->calls_left > 0; ++j) {
    --run->calls_left;
    const Real result = detail::traced({j}, on_vectors).results.front();
    if (!detail::is_concrete(result) || !detail::agree(result, by_its_formula(j)))
      detail::refuse(
          "{} keeps state: at position {} it does not give what its formula gives. It must depend "
          "only on its arguments, so write a running total with sum_up_to or scan",
          what, j);
  }
}

// Whether this is a concrete run in which a loop would never call its callback.
bool has_no_steps(const Real& limit) {
  const detail::ProofRun* run = detail::ProofRun::current();
  return run != nullptr && run->has_given_inputs() && detail::is_concrete(limit) && limit < 1;
}

Real checked_function(const std::function<Real(const Real&)>& callback, const Real& limit,
                      const char* what) {
  if (has_no_steps(limit)) return detail::traced_function([](const Real&) { return 0; }, what);
  Real function = detail::traced_function(callback, what);
  if (!detail::has_argument(function))
    compare_calls(limit, what, callback,
                  [&](const Real& j) { return apply(Step::applied, function, j); });
  return function;
}

Real by_a_loop(const Real& limit, Real state,
               const std::function<Real(const Real&, const Real&)>& step) {
  for (std::size_t j = 1, n = detail::positions_up_to(floor(limit)); j <= n; ++j)
    state = step(state, j);
  return state;
}

constexpr const char* a_property = "the property of a position";

}  // namespace

AnyWord detail::word_of(const Real& length, const Real& function) {
  AnyWord word;
  word.length_ = floor(length);
  word.at_ = [function](const Real& j) { return apply(Step::applied, function, j); };
  return word;
}

Real detail::function_of(const AnyWord& word, const WordKind& kind) {
  const Real j = new_argument("j", Sort::whole);
  if (is_literally(kind.least(), 0)) return function_of(j, word[j]);
  return function_of(j, choose(1 <= j && j <= word.length(), word[j], kind.least()));
}

AnyWord::AnyWord(const Real& length, std::function<Real(const Real&)> at)
    : length_(floor(length)), at_(std::move(at)) {
  if (detail::ProofRun::current() != nullptr)
    *this = detail::word_of(length_, checked_function(at_, length_, "the callback of a word"));
}

AnyWord::AnyWord(RealVector entries) : length_(entries.size()) {
  at_ = [held = std::make_shared<const RealVector>(std::move(entries))](const Real& j) {
    return held->empty() ? 0 : entry_among(*held, 1, held->size(), j);
  };
}

Real AnyWord::operator[](const Real& j) const {
  const Real position = floor(j);
  const Formula is_inside = 1 <= position && position <= length_;
  if (detail::is_concrete(is_inside) && !is_inside) return 0;
  return choose(is_inside, at_(position), 0);
}

AnyWord AnyWord::after(const Real& first) const {
  AnyWord word;
  word.length_ = length_ + 1;
  word.at_ = [first, rest = *this](const Real& j) { return choose(j == 1, first, rest[j - 1]); };
  return word;
}

RealVector AnyWord::entries() const {
  RealVector all(detail::positions_up_to(length_));
  for (std::size_t j = 1; j <= all.size(); ++j) all[j - 1] = (*this)[j];
  return all;
}

Real scan(const Real& limit, const Real& start,
          const std::function<Real(const Real&, const Real&)>& step) {
  if (is_a_loop(limit)) return by_a_loop(limit, start, step);
  if (has_no_steps(limit)) return start;
  constexpr const char* what = "the step of a scan";
  const auto on_vectors = [&](const RealVector& x) { return RealVector{step(x[0], x[1])}; };
  const RealVector arguments{detail::new_argument("state"),
                             detail::new_argument("j", detail::Sort::whole)};
  const Real function =
      detail::step_function(detail::traced_without_state(arguments, on_vectors, what), start);
  const auto after = [&](const Real& steps) { return apply(Step::scan, function, steps, start); };
  if (!detail::has_argument(function) && !detail::has_argument(start))
    compare_calls(
        limit, what, [&](const Real& j) { return step(after(j - 1), j); }, after);
  return after(floor(limit));
}

Real sum_up_to(const Real& limit, const std::function<Real(const Real&)>& term) {
  if (is_a_loop(limit))
    return by_a_loop(limit, 0, [&](const Real& sum, const Real& j) { return sum + term(j); });
  return detail::sum_of(checked_function(term, limit, "the term of a sum"), floor(limit));
}

Real first_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  const auto step = [&](const Real& first, const Real& j) {
    return choose(first == 0 && property(j), j, first);
  };
  if (is_a_loop(limit)) return by_a_loop(limit, 0, step);
  return detail::first_of(checked_function(property, limit, a_property), floor(limit));
}

Real last_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  const auto step = [&](const Real& last, const Real& j) { return choose(property(j), j, last); };
  if (is_a_loop(limit)) return by_a_loop(limit, 0, step);
  return detail::last_of(checked_function(property, limit, a_property), floor(limit));
}

Formula by_induction(const Real& limit, const std::function<Formula(const Real&)>& property) {
  if (detail::is_concrete(limit) && limit < 1) return limit < 0 ? Formula(true) : property(0);
  if (is_a_loop(limit)) return property(0) && all_up_to(limit, property);
  if (detail::RunContext::current().traced_callbacks > 0)
    detail::refuse("a hint, a word, a map or the step of a scan cannot ask for an induction");
  const Real function = checked_function(property, limit, a_property);
  if (!detail::is_concrete(limit))
    detail::Induction(detail::Context::of(limit)).over_positions(function, floor(limit));
  return detail::holds_up_to(function, floor(limit));
}

Formula all_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  return last_up_to(limit, [&](const Real& j) { return !property(j); }) == 0;
}

}  // namespace lemmacheck
