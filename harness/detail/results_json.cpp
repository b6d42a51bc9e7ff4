#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "formats/files.hpp"
#include "formats/json.hpp"
#include "formats/text.hpp"
#include "harness/detail/results.hpp"

// Each `keys` function below both writes and reads its type, so the two cannot disagree.

namespace lemmacheck::detail {
namespace {

enum class Form { listing, results, message };

// A JSON value that is being written, or one that is being read.
struct Place {
  const Results& run;
  Form form;
  Json* out = nullptr;
  std::optional<JsonReader> in;

  template <class Key>
  Place at(const Key& key) const {
    if (!in) return {run, form, &(*out)[key]};
    if constexpr (std::is_integral_v<Key>)
      return {run, form, nullptr, in->element(key)};
    else
      return {run, form, nullptr, (*in)[key]};
  }
  /// Whether an optional key is there or, in writing, is wanted.
  bool has(const char* key, bool is_wanted) const {
    return in ? in->find(key).has_value() : is_wanted;
  }

  template <class T>
  void required(const char* key, T& value) const {
    keys(at(key), value);
  }
  /// Left out if it is empty or 0.
  template <class T>
  void optional(const char* key, T& value) const {
    if constexpr (requires { value.has_value(); }) {
      if (has(key, value.has_value())) required(key, in ? value.emplace() : *value);
    } else if constexpr (requires { value.empty(); }) {
      if (has(key, !value.empty())) required(key, value);
    } else if (has(key, value != T{})) {
      required(key, value);
    }
  }
  /// Always written, but older or shorter files may lack it.
  template <class T>
  void usual(const char* key, T& value) const {
    if (has(key, true)) required(key, value);
  }
};

void keys(const Place& p, std::string& text) {
  p.in ? void(text = p.in->text()) : void(*p.out = text);
}
void keys(const Place& p, bool& flag) { p.in ? void(flag = p.in->boolean()) : void(*p.out = flag); }
template <std::unsigned_integral Count>
void keys(const Place& p, Count& n) {
  p.in ? void(n = p.in->natural()) : void(*p.out = n);
}

template <class Enum>
  requires std::is_enum_v<Enum>
void keys(const Place& p, Enum& value) {
  if (!p.in) return void(*p.out = name_of(value));
  for (value = Enum{}; !name_of(value).empty();
       value = static_cast<Enum>(static_cast<int>(value) + 1)) {
    if (name_of(value) == p.in->text()) return;
  }
  p.in->fail("unknown value " + in_quotes(p.in->text()));
}

template <class T>
void keys(const Place& p, std::vector<T>& list) {
  if (!p.in) *p.out = Json::array();
  for (std::size_t i = 0; i < (p.in ? p.in->length() : list.size()); ++i)
    keys(p.at(i), p.in ? list.emplace_back() : list[i]);
}

void keys(const Place& p, std::pair<std::uint64_t, std::uint64_t>& pair) {
  keys(p.at(0U), pair.first);
  keys(p.at(1U), pair.second);
}

void keys(const Place& p, ClassCounts& classes) {
  if (!p.in) return void(*p.out = classes);
  for (const auto& [name, count] : p.in->members()) classes[name] = count.natural();
}

void keys(const Place& p, Cover& cover) {
  p.required("class", cover.name);
  if (!p.in) return void((*p.out)["percent"] = cover.percent);
  const JsonReader percent = (*p.in)["percent"];
  if (!percent.json().is_number() || percent.json() <= 0 || percent.json() > 100)
    percent.fail("expected a number above 0 and at most 100");
  cover.percent = percent.json();
}

void keys(const Place& p, ShrinkReport& report) {
  p.required("steps", report.steps);
  p.required("evaluations", report.evaluations);
  p.optional("stopped", report.stopped);
}

void keys(const Place& p, FailedCase& failed) {
  Failure& failure = failed.failure;
  p.required("kind", failure.kind);
  p.required("case", failed.case_number);
  p.required("message", failure.message);
  if (p.form == Form::message) p.required("site", failure.site);
  p.optional("step", failure.where.step);
  p.optional("position", failure.where.position);
  p.optional("layer", failure.where.layer);
  p.optional("block", failure.where.block);
  p.optional("coordinate", failure.coordinate);
  p.optional("expected", failure.expected);
  p.optional("actual", failure.actual);
  p.optional("shrinking", failed.shrinking);
  if (p.in || !failed.record) return;
  Json& notation = (*p.out)["notation"] = Json::object();
  for (const auto& [name, text] : failed.record->notation) notation[name] = text;
}

// A counterexample may come without its failure. Its values are then shown as JSON.
void read_counterexample(const JsonReader& claim, ClaimResult& result) {
  const JsonReader file = claim["counterexample"];
  file.require_format("lemmacheck-case", 1);
  const bool is_alone = !result.failed;
  if (is_alone) {
    result.failed.emplace().case_number = result.cases();
    result.failed->failure.where = {.step = result.spec.fails_at.step,
                                    .block = result.spec.fails_at.block};
  }
  CaseRecord& record = result.failed->record.emplace();
  record.file = json_text(file.json());
  for (const auto& [name, value] :
       (is_alone ? file["case"] : claim["failure"]["notation"]).members())
    record.notation.emplace_back(
        name, is_alone && !value.json().is_string() ? value.json().dump() : value.text());
}

// What a search found. "proved" says by itself that every case was solved.
void keys_of_search(const Place& p, ClaimResult& result) {
  Tally& tally = result.tally;
  const bool is_enumeration = result.spec.evidence != Evidence::sampled;
  std::uint64_t cases = result.cases();
  p.required("cases", cases);
  p.required("discarded", tally.discarded);
  tally.visited = cases + (is_enumeration ? tally.discarded : 0);
  if (p.in && is_enumeration) tally.domain_size = tally.visited;
  if (is_enumeration) p.usual("domain_size", tally.domain_size);
  result.evidence == Evidence::proved ? void(tally.solved = cases)
                                      : p.optional("solved", tally.solved);
  p.optional("execution", result.execution);
  p.optional("classes", tally.classes);
  if (p.run.shard) p.usual("recent_discards", tally.recent_discards);
  if (!p.in && result.failed && result.failed->record)
    (*p.out)["counterexample"] = Json::parse(result.failed->record->file);
  p.optional("failure", result.failed);
  if (p.has("counterexample", false)) read_counterexample(*p.in, result);
}

void keys(const Place& p, ClaimResult& result) {
  Spec& spec = result.spec;
  p.required("id", spec.id);
  p.required("refs", spec.refs);
  p.required("statement", spec.statement);
  p.required("subject", spec.subject);
  p.optional("paper", spec.paper);
  p.optional("arithmetic", spec.arithmetic);
  p.required("expected", spec.expected);
  p.optional("fails_at", spec.fails_at.step);
  p.optional("fails_in", spec.fails_at.block);
  p.optional("control", spec.control);
  p.required("evidence", p.form == Form::listing ? spec.evidence : result.evidence);
  if (p.in) spec.evidence = result.evidence;
  if (p.has("declared", p.form != Form::listing && spec.evidence != result.evidence))
    p.required("declared", spec.evidence);
  p.optional("domain", spec.domain);
  p.usual("long", spec.is_long);
  p.optional("covers", spec.covers);
  if (!spec.covers.empty()) p.required("full_run", spec.cases);
  if (p.form == Form::listing) return;
  p.required("verdict", result.verdict);
  p.optional("reason", result.reason);
  keys_of_search(p, result);
}

void keys(const Place& p, PaperSpec& paper) {
  p.required("id", paper.id);
  p.required("title", paper.title);
  p.required("source", paper.source);
  p.optional("version", paper.version);
  p.required("conclusion", paper.conclusion);
  p.optional("not_covered", paper.not_covered);
  p.optional("notes", paper.notes);
}

void keys(const Place& p, OtherRepair& other) {
  p.required("repair", other.repair);
  p.usual("repaired_by", other.repaired_by);
}

// These follow from the verdicts, so they are never read.
void write_proofs(const FindingSpec& finding, const Results& run, Json& out) {
  for (const ClaimResult* proof : proved_among(finding.repaired_by, run))
    out["proved_by"].push_back(proof->spec.id);
  for (const auto& [repair, ids] : repairs_of(finding)) {
    for (const ClaimResult* proof : proved_among(ids, run)) {
      out["proved"].push_back(Json{{"repair", repair},
                                   {"claim", proof->spec.id},
                                   {"statement", proof->spec.statement},
                                   {"domain", proof->spec.domain}});
    }
  }
}

// In reading, the claims are already judged.
void keys(const Place& p, FindingSpec& finding) {
  p.required("id", finding.id);
  std::string paper = paper_of(finding);
  p.required("paper", paper);
  if (paper != paper_of(finding))
    p.in->fail("the id of finding " + in_quotes(finding.id) + " does not start with its paper");
  p.required("severity", finding.severity);
  p.usual("refs", finding.refs);
  p.required("summary", finding.summary);
  p.required("repair", finding.repair);
  p.usual("shown_by", finding.shown_by);
  p.usual("repaired_by", finding.repaired_by);
  p.optional("other_repairs", finding.other_repairs);
  if (!p.in && p.form != Form::listing) write_proofs(finding, p.run, *p.out);
  const Status status = status_of(finding, p.run);
  Status stated = status;
  if (p.form != Form::listing) p.required("status", stated);
  if (stated != status) {
    p.in->fail(fmt::format("finding {} is marked {}, but by the verdicts it is {}",
                           in_quotes(finding.id), name_of(stated), name_of(status)));
  }
  p.optional("printed", finding.printed);
  p.optional("why", finding.why);
  p.optional("notes", finding.notes);
}

void keys(const Place& p, SearchSettings& settings) {
  if (p.in) settings.max_size = static_cast<int>((*p.in)["max_size"].natural(100));
  if (!p.in) (*p.out)["max_size"] = settings.max_size;
  p.required("max_discard_ratio", settings.max_discard_ratio);
  p.required("shrink", settings.shrink);
  p.optional("stats", settings.stats);
  p.optional("cases", settings.cases);
  p.optional("milliseconds", settings.milliseconds);
}

void keys(const Place& p, Shard& shard) {
  p.required("index", shard.index);
  p.required("count", shard.count);
  if (p.in && (shard.index < 1 || shard.index > shard.count || shard.count > max_shards))
    p.in->fail(
        fmt::format("a shard's index is from 1 to its count, which is at most {}", max_shards));
}

void keys_of_run(const Place& p, Results& results) {
  // The seed is a string, since many JSON readers lose integers above 2^53.
  std::string seed = std::to_string(results.settings.seed);
  if (!p.has("seed", true))
    p.in->fail("\"seed\" is missing; results come from check --json, not from list");
  p.required("seed", seed);
  results.settings.seed = parse_count("the seed", seed, 0, UINT64_MAX);
  p.usual("settings", results.settings);
  p.optional("shard", results.shard);
  p.usual("long_left_out", results.long_left_out);
  p.optional("not_run", results.not_run);
}

void keys(const Place& p, Catalogue& catalogue) {
  p.optional("papers", catalogue.papers);
  if (p.has("findings", !catalogue.papers.empty())) p.required("findings", catalogue.findings);
}

// A file's errors and skips stand. Its other verdicts must be the judge's, or ones that a failed
// control makes errors, which older files do not say.
void judge_again(const JsonReader& claims, Results& results) {
  std::vector<Verdict> stated;
  std::set<std::string> ids;
  for (ClaimResult& result : results.claims) {
    if (!ids.insert(result.spec.id).second)
      claims.element(stated.size()).fail(in_quotes(result.spec.id) + " is listed twice");
    stated.push_back(result.verdict);
    const std::string reason = result.reason.empty() ? "no reason is given" : result.reason;
    if (result.verdict == Verdict::skipped) result.spec.skip = reason;
    if (result.verdict == Verdict::error && !result.was_interrupted()) result.trouble = reason;
  }
  judge(results);
  for (std::size_t i = 0; i < stated.size(); ++i) {
    const ClaimResult& result = results.claims[i];
    const bool is_as_declared =
        result.failed && is_declared_failure(result.spec, result.failed->failure);
    if (stated[i] == result.verdict || (stated[i] == Verdict::error) ||
        (stated[i] == Verdict::refuted && is_as_declared))
      continue;
    claims.element(i).fail(fmt::format("{} is marked {}, but {}", in_quotes(result.spec.id),
                                       name_of(stated[i]),
                                       result.verdict == Verdict::error ? result.reason
                                       : result.failed                  ? "a case failed"
                                                       : "it has no counterexample"));
  }
}

std::string text_of(Results& results, Form form) {
  Json out{{"format", "lemmacheck-results/1"}};
  const Place p{results, form, &out};
  if (form == Form::results) keys_of_run(p, results);
  keys(p, results.catalogue);
  p.required("claims", results.claims);
  return json_text(out);
}

}  // namespace

std::string results_text(Results results) { return text_of(results, Form::results); }
std::string listing_text(Results results) { return text_of(results, Form::listing); }

Results parse_results(std::string bytes) {
  const std::string text = normalised_text(std::move(bytes));
  if (text.starts_with("reference ") || text.starts_with("subject ") ||
      (!text.starts_with('{') && text.find("\nclaims  ") != std::string::npos))
    throw InputError(1, "this is a verdict table or an overview; run check with --json");
  Results results;
  parse_json(text, [&](const JsonReader& in) {
    in.require_format("lemmacheck-results", 1);
    const Place p{results, Form::results, nullptr, in};
    keys_of_run(p, results);
    p.required("claims", results.claims);
    judge_again(in["claims"], results);
    keys(p, results.catalogue);
  });
  std::vector<Spec> claims;
  for (const ClaimResult& result : results.claims) claims.push_back(result.spec);
  validate(results.catalogue, claims, Listed::some);
  std::ranges::stable_sort(results.catalogue.findings, {}, &FindingSpec::severity);
  return results;
}

Results read_results(const std::filesystem::path& path) {
  return naming_file(path.string(), [&] { return parse_results(read_file(path)); });
}

std::string message_text(ClaimResult found) {
  Json out;
  keys_of_search({Results{}, Form::message, &out}, found);
  return out.dump(-1, ' ', false, Json::error_handler_t::replace);
}

ClaimResult parse_message(std::string_view text) {
  ClaimResult found;
  keys_of_search({Results{}, Form::message, nullptr, JsonReader(Json::parse(text))}, found);
  return found;
}

std::string_view name_of(Subject subject) {
  return name_in(std::array{"printed", "reading", "repaired", "library"}, subject);
}

std::string_view name_of(Verdict verdict) {
  return name_in(std::array{"holds", "refuted", "error", "skipped", "inconclusive"}, verdict);
}

std::string_view name_of(Evidence evidence) {
  return name_in(std::array{"sampled", "exhaustive", "proved"}, evidence);
}

std::string_view name_of(Execution execution) {
  return name_in(std::array{"runs no model", "runs as weights", "runs with a map"}, execution);
}

std::string_view name_of(Status status) {
  return name_in(std::array{"confirmed", "contradicted", "not run", "argued"}, status);
}

std::string_view name_of(FailureKind kind) {
  return name_in(std::array{"assertion", "exception", "crash", "timeout", "interrupted", "gave_up"},
                 kind);
}

}  // namespace lemmacheck::detail
