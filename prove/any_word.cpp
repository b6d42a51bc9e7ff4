#include "prove/any_word.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/transcripts.hpp"

namespace lemmacheck {
namespace {

using detail::Step;

// By halves, so that a position which becomes concrete later is found quickly.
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
    detail::refuse("a sum has an unknown limit only in a claim with_word or with_length");
  return false;
}

// The callback as a function. State that it keeps may show only after many calls, so a concrete run
// also calls it at each position, as a loop would, and compares.
Real checked_function(const std::function<Real(const Real&)>& callback, const Real& limit,
                      const char* what) {
  detail::ProofRun* run = detail::ProofRun::current();
  const bool is_concrete = run != nullptr && run->has_given_inputs() && detail::is_concrete(limit);
  if (is_concrete && limit < 1) return detail::traced_function([](const Real&) { return 0; }, what);

  Real function = detail::traced_function(callback, what);
  if (!is_concrete || detail::has_argument(function)) return function;
  const auto on_vectors = [&](const RealVector& j) { return RealVector{callback(j.front())}; };
  for (std::size_t j = 1; j <= limit && run->calls_left > 0; ++j) {
    --run->calls_left;
    const Real called = detail::traced({j}, on_vectors).results.front();
    if (!detail::is_concrete(called) || !detail::agree(called, apply(Step::applied, function, j)))
      detail::refuse(
          "{} keeps state: at position {} it does not give what its formula gives. It must depend "
          "only on its arguments, so write a running total with sum_up_to",
          what, j);
  }
  return function;
}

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

Real sum_up_to(const Real& limit, const std::function<Real(const Real&)>& term) {
  if (!is_a_loop(limit))
    return apply(Step::sum, checked_function(term, limit, "the term of a sum"), floor(limit));
  Real sum;
  for (std::size_t j = 1, n = detail::positions_up_to(floor(limit)); j <= n; ++j) sum += term(j);
  return sum;
}

Real last_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  if (!is_a_loop(limit)) {
    const Real function = checked_function(property, limit, "the property of a position");
    return apply(Step::last, function, floor(limit));
  }
  Real last;
  for (std::size_t j = 1, n = detail::positions_up_to(floor(limit)); j <= n; ++j)
    last = choose(property(j), j, last);
  return last;
}

Formula all_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  return last_up_to(limit, [&](const Real& j) { return !property(j); }) == 0;
}

}  // namespace lemmacheck
