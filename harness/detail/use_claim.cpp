// Applying the theorem of one claim in the proof of another.

#include <algorithm>

#include "formats/text.hpp"
#include "harness/detail/run_case.hpp"
#include "harness/detail/search.hpp"

namespace lemmacheck::detail {
namespace {

// A body that catches this has still not had its lemma, so it counts as a refusal.
template <class... Parts>
[[noreturn]] void cannot_use(fmt::format_string<Parts...> reason, Parts&&... parts) {
  const std::string message = fmt::format(reason, std::forward<Parts>(parts)...);
  RunContext::current().on_refusal(message);
  throw NotProved(message);
}

// A listed value must be the same, and unknowns must be as many.
bool covers(const Field& field, const std::any& listed, const std::any& value) {
  if (listed.type() != value.type()) return false;
  if (const auto* x = std::any_cast<RealVector>(&value); x != nullptr && field.in_a_run)
    return x->size() == std::any_cast<const RealVector&>(listed).size();
  return field.in_a_run || saved_text(field, listed) == saved_text(field, value);
}

// The lemma's case for these arguments, and those that go in place of its unknowns.
struct LemmaCase {
  Values values;
  std::vector<std::pair<const Field*, std::any>> for_unknowns;
};

LemmaCase case_for(const RegisteredClaim& claim, Earlier arguments) {
  const std::string& id = claim.spec.id;
  if (arguments.size() + 1 != claim.space.fields.size())
    cannot_use("{} takes {} beside its arithmetic", id,
               counted(claim.space.fields.size() - 1, "value"));
  LemmaCase result;
  for (const Field& field : claim.space.fields) {
    const Values listed = field.list(result.values);
    if (!listed.empty() && listed.front().type() == typeid(Solver)) {
      result.values.push_back(listed.front());
      continue;
    }
    const std::any& value = arguments.front();
    arguments = arguments.subspan(1);
    const auto match = std::ranges::find_if(
        listed, [&](const std::any& each) { return covers(field, each, value); });
    if (match == listed.end())
      cannot_use("{} has no case with this {}: it must have the type and the size of a listed one",
                 id, field.name);
    // Two values may be saved alike and still differ, so the lemma is proved for the caller's.
    result.values.push_back(field.in_a_run ? *match : value);
    if (field.in_a_run) result.for_unknowns.emplace_back(&field, value);
  }
  return result;
}

Theorem theorem_of(const RegisteredClaim& claim, const Values& values, const ProofRun& user) {
  CaseOutcome latest;
  ProofTask task = proof_task(claim, values, latest);
  task.names.insert(task.names.begin(), user.names().begin(), user.names().end());
  task.keeps_scripts = user.context().options().keeps_scripts;
  ProofResult result = prove_lemma(task);
  if (result.kind == ProofResult::left_out)
    cannot_use("{} leaves out the case that is used", claim.spec.id);
  if (!result.theorem)
    cannot_use("it uses {}, whose proof fails: {}", claim.spec.id, result.reason);
  return *std::move(result.theorem);
}

// One for each input of the theorem. Its words share one length, which comes before the first.
RealVector inputs_for(const Theorem& theorem, const LemmaCase& lemma, const std::string& id,
                      Context& context) {
  std::vector<Variable> wanted = theorem.variables();
  std::erase_if(wanted, [](const Variable& variable) { return !variable.is_input; });
  RealVector inputs;
  std::optional<Real> length;
  const auto add_length = [&](const Real& n) {
    if (!length) inputs.push_back(length.emplace(n));
    context.conclude(n == *length, {Purpose::lemma_domain, id});
  };
  for (const auto& [field, value] : lemma.for_unknowns) {
    if (const auto* word = std::any_cast<AnyWord>(&value)) {
      add_length(word->length());
      inputs.push_back(function_of(*word, wanted.at(inputs.size()).word.value()));
    } else if (const auto* x = std::any_cast<RealVector>(&value)) {
      inputs.insert(inputs.end(), x->begin(), x->end());
    } else if (field->is_the_length) {
      add_length(std::any_cast<const Real&>(value));
    } else {
      if (field->is_a_count && !length) add_length(1);
      inputs.push_back(std::any_cast<const Real&>(value));
    }
  }
  if (inputs.size() != wanted.size())
    cannot_use("{} makes unknowns in its body, so no other claim can use it", id);
  return inputs;
}

}  // namespace

void use_claim(const std::string& id, const Values& arguments) {
  const RegisteredClaim* claim = find_claim(id);
  if (claim == nullptr)
    cannot_use("it uses the unknown claim {}{}", in_quotes(id), nearest_id_hint(id));
  if (!claim->space.has_solver || claim->spec.expected != Verdict::holds)
    cannot_use("it uses {}, which is no proof that is expected to hold", id);
  ProofRun* run = ProofRun::current();
  if (run == nullptr || !run->is_symbolic()) return;
  if (run->traced_callbacks > 0)
    cannot_use("a hint, a word, a map or the term of a sum cannot use a claim");
  if (std::ranges::count(run->names(), id) > 0)
    cannot_use("{} is used in its own proof, through {}", id, run->names().back());

  const LemmaCase lemma = case_for(*claim, arguments);
  const Theorem& theorem = run->lemma([&] { return theorem_of(*claim, lemma.values, *run); });
  run->context().apply(theorem, inputs_for(theorem, lemma, id, run->context()), id);
}

}  // namespace lemmacheck::detail
