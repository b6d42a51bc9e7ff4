// Writes lemmacheck-results/1, and the messages of workers.

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "harness/detail/names.hpp"

namespace lemmacheck::detail {
namespace {

// Most keys are left out if their value is empty, 0 or not set.
template <class T>
void add_if_set(Json& out, const char* key, const T& value) {
  if (value != T{}) out[key] = value;
}
template <class T>
void add_if_set(Json& out, const char* key, const std::optional<T>& value) {
  if (value) out[key] = *value;
}

Json json_of(const FailedCase& failed) {
  const Failure& failure = failed.failure;
  Json out{
      {"kind", name_of(failure.kind)}, {"case", failed.case_number}, {"message", failure.message}};
  add_if_set(out, "step", failure.where.step);
  add_if_set(out, "position", failure.where.position);
  add_if_set(out, "layer", failure.where.layer);
  add_if_set(out, "block", failure.where.block);
  add_if_set(out, "coordinate", failure.coordinate);
  add_if_set(out, "expected", failure.expected);
  add_if_set(out, "actual", failure.actual);
  if (const auto& report = failed.shrinking) {
    out["shrinking"] = {{"steps", report->steps}, {"evaluations", report->evaluations}};
    add_if_set(out["shrinking"], "stopped", report->stopped);
  }
  if (failed.record) {
    out["notation"] = Json::object();
    for (const auto& [name, text] : failed.record->notation) out["notation"][name] = text;
  }
  return out;
}

// "proved" says by itself that every case was solved.
void add_search(Json& out, const ClaimResult& result, bool with_recent_discards) {
  const Tally& tally = result.tally;
  out["cases"] = result.cases();
  out["discarded"] = tally.discarded;
  if (result.spec.evidence != Evidence::sampled) out["domain_size"] = tally.domain_size;
  if (result.evidence != Evidence::proved) add_if_set(out, "solved", tally.solved);
  if (result.is_for_every_length()) {
    out["every_length"] = true;
  } else {
    add_if_set(out, "solved_at_any_length", tally.was_any_length);
  }
  add_if_set(out, result.is_for_every_step() ? "every_step" : "solved_at_any_step",
             tally.was_any_step);
  if (result.execution) out["execution"] = name_of(*result.execution);
  add_if_set(out, "classes", tally.classes);
  if (with_recent_discards) out["recent_discards"] = tally.recent_discards;
  if (!result.failed) return;
  const std::optional<CaseRecord>& record = result.failed->record;
  if (record && !record->file.empty()) out["counterexample"] = Json::parse(record->file);
  out["failure"] = json_of(*result.failed);
}

Json json_of(const Spec& spec, Evidence evidence) {
  Json out{{"id", spec.id},
           {"refs", spec.refs},
           {"statement", spec.statement},
           {"subject", name_of(spec.subject)}};
  add_if_set(out, "paper", spec.paper);
  add_if_set(out, "arithmetic", spec.arithmetic);
  out["expected"] = name_of(spec.expected);
  add_if_set(out, "fails_at", spec.fails_at.step);
  add_if_set(out, "fails_in", spec.fails_at.block);
  add_if_set(out, "control", spec.control);
  out["evidence"] = name_of(evidence);
  if (evidence != spec.evidence) out["declared"] = name_of(spec.evidence);
  add_if_set(out, "domain", spec.domain);
  out["long"] = spec.is_long;
  for (const auto& [name, percent] : spec.covers)
    out["covers"].push_back({{"class", name}, {"percent", percent}});
  if (!spec.covers.empty()) out["full_run"] = spec.cases;
  return out;
}

Json json_of(const PaperSpec& paper) {
  Json out{{"id", paper.id}, {"title", paper.title}, {"source", paper.source}};
  add_if_set(out, "version", paper.version);
  out["conclusion"] = paper.conclusion;
  add_if_set(out, "not_covered", paper.not_covered);
  add_if_set(out, "notes", paper.notes);
  for (const auto& [name, claims, meaning] : paper.key_results) {
    out["key_results"].push_back({{"name", name}, {"claims", claims}});
    add_if_set(out["key_results"].back(), "meaning", meaning);
  }
  return out;
}

// The proofs follow from the verdicts, so they are never read.
void add_status(Json& out, const FindingSpec& finding, const Results& run) {
  for (const ClaimResult* proof : proved_among(finding.repaired_by, run))
    out["proved_by"].push_back(proof->spec.id);
  for (const auto& [repair, ids] : repairs_of(finding)) {
    for (const ClaimResult* proof : proved_among(ids, run)) {
      out["proved"].push_back({{"repair", repair},
                               {"claim", proof->spec.id},
                               {"statement", proof->spec.statement},
                               {"domain", proof->spec.domain}});
    }
  }
  out["status"] = name_of(status_of(finding, run));
}

// The run is null in a listing.
Json json_of(const FindingSpec& finding, const Results* run) {
  Json out{{"id", finding.id},
           {"paper", paper_of(finding)},
           {"severity", name_of(finding.severity)},
           {"refs", finding.refs},
           {"summary", finding.summary},
           {"repair", finding.repair},
           {"shown_by", finding.shown_by},
           {"repaired_by", finding.repaired_by}};
  for (const auto& [repair, ids] : finding.other_repairs)
    out["other_repairs"].push_back({{"repair", repair}, {"repaired_by", ids}});
  if (run != nullptr) add_status(out, finding, *run);
  add_if_set(out, "printed", finding.printed);
  add_if_set(out, "why", finding.why);
  add_if_set(out, "notes", finding.notes);
  return out;
}

void add_catalogue(Json& out, const Catalogue& catalogue, const Results* run) {
  if (catalogue.papers.empty()) return;
  for (const PaperSpec& paper : catalogue.papers) out["papers"].push_back(json_of(paper));
  out["findings"] = Json::array();
  for (const FindingSpec& finding : catalogue.findings)
    out["findings"].push_back(json_of(finding, run));
}

Json json_of(const SearchSettings& settings) {
  Json out{{"max_size", settings.max_size},
           {"max_discard_ratio", settings.max_discard_ratio},
           {"shrink", settings.shrink}};
  add_if_set(out, "stats", settings.stats);
  add_if_set(out, "cases", settings.cases);
  add_if_set(out, "milliseconds", settings.milliseconds);
  return out;
}

bool is_within_json_limits(const std::string& text) {
  try {
    parse_json(text, [](const JsonReader&) {});
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

// Cases that can each be read may be too deep or too many inside one document. As strings they are
// not. One that cannot be read alone is left out, and its failure still shows its values.
void quote_counterexamples(Json& claims) {
  for (Json& claim : claims) {
    if (!claim.contains("counterexample")) continue;
    const std::string text = claim["counterexample"].dump();
    claim["counterexample"] = text;
    if (!is_within_json_limits(text)) claim.erase("counterexample");
  }
}

}  // namespace

std::string results_text(const Results& results) {
  // The seed is a string, since many JSON readers lose integers above 2^53.
  Json out{{"format", "lemmacheck-results/1"},
           {"seed", std::to_string(results.settings.seed)},
           {"settings", json_of(results.settings)}};
  if (results.shard)
    out["shard"] = {{"index", results.shard->index}, {"count", results.shard->count}};
  out["long_left_out"] = results.long_left_out;
  add_if_set(out, "not_run", results.not_run);
  add_catalogue(out, results.catalogue, &results);
  out["claims"] = Json::array();
  for (const ClaimResult& result : results.claims) {
    Json claim = json_of(result.spec, result.evidence);
    if (may_be_cut_short(result.spec, results.settings)) claim["full_run"] = result.spec.cases;
    claim["verdict"] = name_of(result.verdict);
    add_if_set(claim, "reason", result.reason);
    add_search(claim, result, results.shard.has_value());
    out["claims"].push_back(std::move(claim));
  }
  if (std::string text = json_text(out); is_within_json_limits(text)) return text;
  quote_counterexamples(out["claims"]);
  return json_text(out);
}

std::string listing_text(const Results& results) {
  Json out{{"format", "lemmacheck-results/1"}};
  add_catalogue(out, results.catalogue, nullptr);
  out["claims"] = Json::array();
  for (const ClaimResult& result : results.claims)
    out["claims"].push_back(json_of(result.spec, result.spec.evidence));
  return json_text(out);
}

std::string message_text(const ClaimResult& found) {
  Json out;
  // The reader has no spec and no verdict, so the fields must not depend on those.
  add_search(out, {.tally = found.tally, .failed = found.failed, .execution = found.execution},
             /*with_recent_discards=*/true);
  out["domain_size"] = found.tally.domain_size;
  if (found.failed) out["failure"]["site"] = found.failed->failure.site;
  return out.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string failure_message_text(const Failure& failure) {
  return message_text({.failed = FailedCase{0, failure}});
}

}  // namespace lemmacheck::detail
