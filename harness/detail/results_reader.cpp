// Reads lemmacheck-results/1, and the messages of workers. results_writer.cpp writes them.

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "formats/files.hpp"
#include "formats/text.hpp"
#include "harness/detail/names.hpp"

namespace lemmacheck::detail {
namespace {

// Each of these takes a missing key for an empty value.

std::vector<JsonReader> list_at(const JsonReader& in, const char* key) {
  const std::optional<JsonReader> list = in.find(key);
  return list ? list->elements() : std::vector<JsonReader>();
}

template <class T>
T value_at(const JsonReader& in, const char* key) {
  T value{};
  read_if_there(in, key, value);
  return value;
}

std::optional<std::size_t> count_at(const JsonReader& in, const char* key) {
  const std::optional<JsonReader> count = in.find(key);
  return count ? std::optional(count->natural()) : std::nullopt;
}

using Texts = std::vector<std::string>;

FailedCase read_failure(const JsonReader& in) {
  FailedCase failed{in["case"].natural()};
  failed.failure = {.kind = read_name(in["kind"], failure_names),
                    .message = in["message"].text(),
                    .site = value_at<std::string>(in, "site")};
  failed.failure.where.step = value_at<std::string>(in, "step");
  failed.failure.where.position = count_at(in, "position");
  failed.failure.where.layer = count_at(in, "layer");
  failed.failure.where.block = value_at<std::string>(in, "block");
  failed.failure.coordinate = count_at(in, "coordinate");
  failed.failure.expected = value_at<std::string>(in, "expected");
  failed.failure.actual = value_at<std::string>(in, "actual");
  if (const auto report = in.find("shrinking")) {
    failed.shrinking =
        ShrinkReport{(*report)["steps"].natural(), (*report)["evaluations"].natural(),
                     value_at<std::string>(*report, "stopped")};
  }
  if (const auto notation = in.find("notation")) {
    CaseRecord& record = failed.record.emplace();
    for (const auto& [name, text] : notation->members())
      record.notation.emplace_back(name, text.text());
  }
  return failed;
}

// A counterexample may come without its failure. Its values are then shown as JSON.
void read_case_record(const JsonReader& file, const JsonReader& claim, ClaimResult& result) {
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

void read_counterexample(const JsonReader& claim, ClaimResult& result) {
  const JsonReader file = claim["counterexample"];
  if (!file.json().is_string()) return read_case_record(file, claim, result);
  at_place(file, [&] {
    parse_json(file.text(), [&](const JsonReader& in) { read_case_record(in, claim, result); });
  });
}

void read_search(const JsonReader& in, ClaimResult& result) {
  Tally& tally = result.tally;
  const std::uint64_t cases = in["cases"].natural();
  tally.discarded = in["discarded"].natural();
  tally.visited = cases;
  if (result.spec.evidence != Evidence::sampled) {
    tally.visited += tally.discarded;
    tally.domain_size = count_at(in, "domain_size").value_or(tally.visited);
  }
  tally.solved = result.evidence == Evidence::proved ? cases : count_at(in, "solved").value_or(0);
  read_if_there(in, "solved_at_any_length", tally.was_any_length);
  read_if_there(in, "every_length", tally.was_any_length);
  if (in.find("every_length") && !result.is_for_every_length())
    in["every_length"].fail("only a claim that is proved can hold for every length");
  read_if_there(in, "solved_at_any_step", tally.was_any_step);
  read_if_there(in, "every_step", tally.was_any_step);
  if (in.find("every_step") && !result.is_for_every_step())
    in["every_step"].fail("only a claim that is proved can hold for every step");
  if (const auto execution = in.find("execution"))
    result.execution = read_name(*execution, execution_names);
  if (const auto classes = in.find("classes")) {
    for (const auto& [name, count] : classes->members()) tally.classes[name] = count.natural();
  }
  for (const JsonReader& discard : list_at(in, "recent_discards"))
    tally.recent_discards.emplace_back(discard.element(0).natural(), discard.element(1).natural());
  if (const auto failure = in.find("failure")) result.failed = read_failure(*failure);
  if (in.find("counterexample")) read_counterexample(in, result);
}

Cover read_cover(const JsonReader& in) {
  const JsonReader percent = in["percent"];
  if (!percent.json().is_number() || percent.json() <= 0 || percent.json() > 100)
    percent.fail("expected a number above 0 and at most 100");
  return {in["class"].text(), percent.json()};
}

ClaimResult read_claim(const JsonReader& in) {
  ClaimResult result;
  Spec& spec = result.spec;
  spec.id = in["id"].text();
  spec.refs = load<Texts>(in["refs"]);
  spec.statement = in["statement"].text();
  spec.subject = read_name(in["subject"], subject_names);
  read_if_there(in, "paper", spec.paper);
  read_if_there(in, "arithmetic", spec.arithmetic);
  spec.expected = read_name(in["expected"], verdict_names);
  read_if_there(in, "fails_at", spec.fails_at.step);
  read_if_there(in, "fails_in", spec.fails_at.block);
  read_if_there(in, "control", spec.control);
  result.evidence = read_name(in["evidence"], evidence_names);
  spec.evidence = read_name(in.find("declared").value_or(in["evidence"]), evidence_names);
  read_if_there(in, "domain", spec.domain);
  read_if_there(in, "long", spec.is_long);
  for (const JsonReader& cover : list_at(in, "covers")) spec.covers.push_back(read_cover(cover));
  spec.cases =
      spec.covers.empty() ? count_at(in, "full_run").value_or(0) : in["full_run"].natural();
  result.verdict = read_name(in["verdict"], verdict_names);
  read_if_there(in, "reason", result.reason);
  read_search(in, result);
  return result;
}

PaperSpec read_paper(const JsonReader& in) {
  PaperSpec paper;
  paper.id = in["id"].text();
  paper.title = in["title"].text();
  paper.source = in["source"].text();
  read_if_there(in, "version", paper.version);
  paper.conclusion = in["conclusion"].text();
  read_if_there(in, "not_covered", paper.not_covered);
  read_if_there(in, "notes", paper.notes);
  for (const JsonReader& key : list_at(in, "key_results")) {
    paper.key_results.push_back({key["name"].text(), load<Texts>(key["claims"])});
    read_if_there(key, "meaning", paper.key_results.back().meaning);
  }
  return paper;
}

// The claims of `run` must have been judged.
FindingSpec read_finding(const JsonReader& in, const Results& run) {
  FindingSpec finding;
  finding.id = in["id"].text();
  if (in["paper"].text() != paper_of(finding))
    refuse_at(in, "the id of finding {} does not start with its paper", in_quotes(finding.id));
  finding.severity = read_name(in["severity"], severity_names);
  read_if_there(in, "refs", finding.refs);
  finding.summary = in["summary"].text();
  finding.repair = in["repair"].text();
  read_if_there(in, "shown_by", finding.shown_by);
  read_if_there(in, "repaired_by", finding.repaired_by);
  for (const JsonReader& other : list_at(in, "other_repairs"))
    finding.other_repairs.push_back(
        {other["repair"].text(), value_at<Texts>(other, "repaired_by")});
  read_if_there(in, "printed", finding.printed);
  read_if_there(in, "why", finding.why);
  read_if_there(in, "notes", finding.notes);

  const Status stated = read_name(in["status"], status_names);
  const Status status = status_of(finding, run);
  // Older files count every error as a contradiction.
  const bool is_by_an_error = stated == Status::contradicted &&
                              std::ranges::any_of(claims_of(finding), [&](const std::string& id) {
                                const ClaimResult* result = run.find(id);
                                return result != nullptr && result->verdict == Verdict::error;
                              });
  if (stated != status && !is_by_an_error) {
    refuse_at(in, "finding {} is marked {}, but by the verdicts it is {}", in_quotes(finding.id),
              name_of(stated), name_of(status));
  }
  return finding;
}

void read_run(const JsonReader& in, Results& results) {
  if (!in.find("seed"))
    in.fail("\"seed\" is missing; results come from check --json, not from list");
  SearchSettings& settings = results.settings;
  const JsonReader seed = in["seed"];
  at_place(seed, [&] { settings.seed = parse_count("the seed", seed.text(), 0, UINT64_MAX); });
  if (const auto stated = in.find("settings")) {
    settings.max_size = static_cast<int>((*stated)["max_size"].natural(100));
    settings.max_discard_ratio = (*stated)["max_discard_ratio"].natural();
    settings.shrink = (*stated)["shrink"].boolean();
    read_if_there(*stated, "stats", settings.stats);
    settings.cases = count_at(*stated, "cases");
    settings.milliseconds = count_at(*stated, "milliseconds");
  }
  if (const auto stated = in.find("shard")) {
    const Shard shard{(*stated)["index"].natural(), (*stated)["count"].natural()};
    if (shard.index < 1 || shard.index > shard.count || shard.count > max_shards)
      refuse_at(*stated, "a shard's index is from 1 to its count, which is at most {}", max_shards);
    results.shard = shard;
  }
  read_if_there(in, "long_left_out", results.long_left_out);
  read_if_there(in, "not_run", results.not_run);
}

// A file's errors and skips stand, and its other verdicts must agree with the judge's. One
// exception is a refutation whose control failed: the judge makes it an error, but older files do
// not.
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
    if (stated[i] == result.verdict || stated[i] == Verdict::error ||
        (stated[i] == Verdict::refuted && is_as_declared))
      continue;
    std::string cause = result.failed ? "a case failed" : "it has no counterexample";
    if (result.verdict == Verdict::error) cause = result.reason;
    refuse_at(claims.element(i), "{} is marked {}, but {}", in_quotes(result.spec.id),
              name_of(stated[i]), cause);
  }
}

}  // namespace

Results parse_results(std::string bytes) {
  const std::string text = normalised_text(std::move(bytes));
  if (text.starts_with("reference ") || text.starts_with("subject ") ||
      (!text.starts_with('{') && text.find("\nclaims  ") != std::string::npos))
    throw InputError(1, "this is a verdict table or an overview; run check with --json");
  Results results;
  parse_json(text, [&](const JsonReader& in) {
    in.require_format("lemmacheck-results", 1);
    read_run(in, results);
    for (const JsonReader& claim : in["claims"].elements())
      results.claims.push_back(read_claim(claim));
    judge_again(in["claims"], results);
    for (const JsonReader& paper : list_at(in, "papers"))
      results.catalogue.papers.push_back(read_paper(paper));
    for (const JsonReader& finding : list_at(in, "findings"))
      results.catalogue.findings.push_back(read_finding(finding, results));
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

ClaimResult parse_message(std::string_view text) {
  ClaimResult found;
  const Json message = Json::parse(text);
  read_search(JsonReader(message), found);
  found.tally.domain_size = message["domain_size"];
  return found;
}

Failure parse_failure_message(std::string_view text) { return parse_message(text).failed->failure; }

}  // namespace lemmacheck::detail
