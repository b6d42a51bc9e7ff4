// One proof's use of another's conclusion.

#include <algorithm>
#include <set>
#include <utility>

#include "formats/text.hpp"
#include "harness/detail/outcome.hpp"
#include "harness/detail/search.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

template <class... Parts>
[[noreturn]] void cannot_use(fmt::format_string<Parts...> reason, Parts&&... parts) {
  throw NotProved(fmt::format(reason, std::forward<Parts>(parts)...));
}

// The values at which a claim is used, and the case of its own proof that covers them.
struct Instance {
  Values values;
  Values covering;
};

bool is_among_its_arithmetics(const Theory& user, const Theory& used) {
  if (!used.is_every_precision()) return !user.is_every_precision() && user.numbers == used.numbers;
  return user.numbers.is_fixed() && user.numbers.precision() >= used.numbers.precision();
}

// A listed value must be the same, and unknowns must be as many.
bool covers(const Field& field, const std::any& listed, const std::any& value) {
  if (listed.type() != value.type()) return false;
  if (const auto* x = std::any_cast<RealVector>(&value); x != nullptr && field.stands_for)
    return x->size() == std::any_cast<const RealVector&>(listed).size();
  return field.stands_for || saved_text(field, listed) == saved_text(field, value);
}

Instance instance_of(const RegisteredClaim& claim, const Solver& solver, Earlier arguments) {
  const std::string& id = claim.spec.id;
  if (arguments.size() + 1 != claim.space.fields.size())
    cannot_use("{} takes {} beside its arithmetic", id,
               counted(claim.space.fields.size() - 1, "value"));
  Instance instance;
  for (const Field& field : claim.space.fields) {
    const Values listed = field.list(instance.covering);
    if (const auto* own = listed.empty() ? nullptr : std::any_cast<Solver>(&listed.front())) {
      if (!is_among_its_arithmetics(solver.theory(), own->theory()))
        cannot_use("{} is about {}, and not {}", id, own->name(), solver.name());
      instance.values.emplace_back(solver);
      instance.covering.emplace_back(*own);
      continue;
    }
    const std::any& value = arguments.front();
    arguments = arguments.subspan(1);
    const auto match = std::ranges::find_if(
        listed, [&](const std::any& each) { return covers(field, each, value); });
    if (match == listed.end())
      cannot_use("{} has no case with this {}: it must have the type and the size of a listed one",
                 id, field.name);
    if (field.stands_for)
      solver.theory().show(field.stands_for(solver, instance.values, value),
                           {fmt::format("{} may be outside the domain of {}", field.name, id)});
    instance.values.push_back(value);
    instance.covering.push_back(*match);
  }
  return instance;
}

// Its proof leaves no mark on the one that is running.
void require_proved(const RegisteredClaim& claim, const Values& covering) {
  static thread_local std::set<std::string> proved;
  const std::string name = case_text(claim, covering);
  if (proved.contains(name)) return;
  const Obligations own_obligations = obligations;
  const Outcome outcome = observe([&] { claim.body(covering); });
  obligations = own_obligations;
  proposed_case.reset();
  if (outcome.discarded_by) cannot_use("{} leaves out the case that is used", claim.spec.id);
  if (outcome.failure)
    cannot_use("it uses {}, whose proof fails: {}", claim.spec.id, outcome.failure->message);
  proved.insert(name);
}

}  // namespace

void use_claim(const std::string& id, const Values& arguments) {
  const RegisteredClaim* claim = find_claim(id);
  if (claim == nullptr)
    cannot_use("it uses the unknown claim {}{}", in_quotes(id), nearest_id_hint(id));
  if (!claim->space.has_solver || claim->spec.expected != Verdict::holds)
    cannot_use("it uses {}, which is no proof that is expected to hold", id);
  if (running_proofs.empty()) return;
  const Solver solver = running_proofs.back().solver;
  Theory& theory = solver.theory();
  if (theory.has_no_unknowns() || theory.borrowed) return;
  if (NoHypotheses::depth + RunContext::current().traced_callbacks > 0)
    cannot_use("a hint, a word, a map or the term of a sum cannot use a claim");
  if (std::ranges::count(running_proofs, id, &RunningProof::id) > 0)
    cannot_use("{} is used in its own proof, through {}", id, running_proofs.back().id);

  const Instance instance = instance_of(*claim, solver, arguments);
  require_proved(*claim, instance.covering);

  theory.borrowed = id;
  const Outcome outcome = observe([&] { claim->bare_body(instance.values); });
  theory.borrowed.reset();
  if (!outcome.failure && !outcome.discarded_by) return;
  throw StepFailed(outcome.failure ? outcome.failure->message
                                   : "a hypothesis of " + id + " is false where it is used");
}

}  // namespace lemmacheck::detail
