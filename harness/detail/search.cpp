#include "harness/detail/search.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include <fmt/format.h>

#include "formats/text.hpp"
#include "harness/detail/run_case.hpp"
#include "harness/detail/smt_files.hpp"
#include "harness/detail/workers.hpp"

namespace lemmacheck::detail {
namespace {

// One worker's account, in shared memory so that it survives the worker.
struct alignas(64) Ledger {
  std::atomic<std::uint64_t> number;  // of the running case
  std::atomic<std::uint64_t> visited;
  std::uint64_t attempt;
  std::uint64_t discarded;
  std::uint64_t domain_size;
  bool failed;
  bool cannot_write;  // an obligation, which is no fault of the claim. The last message says why
  std::optional<Execution> execution;  // of the case that failed, or else of all that passed
  std::uint64_t discard_entries;
  std::array<std::array<std::uint64_t, 2>, max_recent_discards> discards;  // a ring

  void add_discard() {
    if (discard_entries == 0 || discards.at((discard_entries - 1) % discards.size())[0] != number)
      discards.at(discard_entries++ % discards.size()) = {number, 0};
    ++discards.at((discard_entries - 1) % discards.size())[1];
    ++discarded;
  }

  void add_passes(const RunStatistics& ran, bool has_failed) {
    Execution of_case = Execution::no_model;
    if (ran.passes > 0) of_case = ran.passes_with_a_map > 0 ? Execution::map : Execution::weights;
    if (has_failed || execution < of_case) execution = of_case;
  }

  Tally tally() const {
    Tally result{visited, discarded, {}, domain_size};
    for (std::size_t i = 0; i < std::min<std::size_t>(discard_entries, discards.size()); ++i)
      result.recent_discards.emplace_back(discards.at(i)[0], discards.at(i)[1]);
    return result;
  }
};

void lower_to(std::atomic<std::uint64_t>& bound, std::uint64_t value) {
  for (std::uint64_t seen = bound; value < seen && !bound.compare_exchange_weak(seen, value);)
    continue;
}

// The part of a search that one worker runs.
struct Share {
  const RegisteredClaim& claim;
  const Settings& settings;
  const Worker& worker;
  Shard shard;
  Ledger& ledger;
  std::atomic<std::uint64_t>& first_failure;  // over all workers
  ClaimResult counts;                         // of classes, and of solved cases

  void begin(std::uint64_t number) {
    worker.beat();
    ledger.number = number;
    ledger.attempt = 0;
    ++ledger.visited;
  }

  void fail() {
    ledger.failed = true;
    lower_to(first_failure, ledger.number);
  }

  void classify(const Values& values, const std::vector<std::string>& tags,
                const RunStatistics& ran) {
    Classes classes{"saturations", {tags.begin(), tags.end()}};
    if (claim.spec.arithmetic == "fixed") {
      if (ran.saturations > 0) classes.put("", "any");
      if (ran.ran_the_fast_engine) {
        classes.put("", "not counted in the fast engine");
      } else {
        classes.count("", ran.saturations);
      }
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      classes.name = claim.space.fields[i].name;
      claim.space.fields[i].codec.classify(classes, values[i]);
    }
    for (const std::string& name : classes.found)
      if (settings.search.stats || std::ranges::count(claim.spec.covers, name, &Cover::name) > 0)
        ++counts.tally.classes[name];
  }

  void keep_obligations(const std::filesystem::path& folder,
                        const std::vector<std::string>& obligations) {
    try {
      write_obligations(folder, claim.spec.id, ledger.number, obligations);
    } catch (const std::invalid_argument& error) {
      worker.send(on_one_line(error.what()));
      ledger.cannot_write = true;
      first_failure = 0;  // which stops every worker
    }
  }

  // Returns the precondition that discarded the case, if one did.
  std::optional<std::string> run(const Values& values) {
    CaseOutcome outcome = run_case(claim, values, settings.smt_folder.has_value());
    if (!outcome.discarded_by) ledger.add_passes(outcome.statistics, outcome.failure.has_value());
    if (!outcome.discarded_by && (settings.search.stats || !claim.spec.covers.empty()))
      classify(values, outcome.tags, outcome.statistics);
    if (outcome.theorem) {
      counts.tally += {.solved = 1,
                       .was_any_length = outcome.unbounded_length.has_value(),
                       .was_any_step = outcome.is_for_every_step};
      if (settings.smt_folder) keep_obligations(*settings.smt_folder, outcome.theorem->scripts());
    }
    if (!outcome.open_scripts.empty())
      keep_obligations(unproved_in(*settings.smt_folder), outcome.open_scripts);
    const char mark_if_it_ran = outcome.failure ? '!' : '.';
    if (settings.verbose_progress) std::fputc(outcome.discarded_by ? 'x' : mark_if_it_ran, stderr);
    if (outcome.failure) fail();
    if (outcome.failure && claim.space.has_solver && !ledger.cannot_write) {
      const CaseRecord record = record_of(claim, outcome.concrete_case.value_or(values));
      worker.send(message_text({.failed = FailedCase{ledger.number, *outcome.failure, record}}));
    }
    if (outcome.discarded_by) ledger.add_discard();
    return std::move(outcome.discarded_by);
  }

  void sample_one(std::uint64_t number) {
    const std::uint64_t max_attempts = 100 * settings.search.max_discard_ratio + 1;
    begin(number);
    while (const auto cause =
               run(DrawnCase(claim, settings.search, {number, ledger.attempt}).values())) {
      worker.beat();
      if (++ledger.attempt < max_attempts) continue;
      worker.send(failure_message_text(
          {FailureKind::gave_up,
           fmt::format("gave up: {} draws in a row were discarded, the last by {}", ledger.attempt,
                       cause->substr(0, cause->find('\n')))}));
      return fail();
    }
  }

  void sample(const Deadline& deadline) {
    const std::uint64_t usual = settings.search.cases.value_or(claim.spec.cases);
    const std::uint64_t last =
        deadline && !settings.search.cases ? UINT64_MAX - shard.count : usual;
    // Time never cuts short the search that a refuted claim has to win, nor a worker's first case.
    const std::uint64_t owed = claim.spec.expected == Verdict::refuted ? usual : 0;
    for (std::uint64_t number = shard.index; number <= last && number < first_failure;
         number += shard.count) {
      const bool may_stop = ledger.visited > 0 && number > owed && first_failure == UINT64_MAX;
      if (deadline && may_stop && std::chrono::steady_clock::now() >= *deadline) return;
      sample_one(number);
    }
  }

  // A proof's case gets a process of its own, so that no other case can leave anything for it.
  void run_apart(const Values& values) {
    smt::prepare_for_copies();
    counts.tally += parse_message(in_a_copy_of_the_worker([&] {
                      counts = {};
                      run(values);
                      return message_text(counts);
                    })).tally;
  }

  void run_all() {
    enumerate(claim, [&](std::uint64_t number, const Values& values) {
      worker.beat();
      if (shard.has(number) && number < first_failure) {
        begin(number);
        if (claim.space.has_solver) {
          run_apart(values);
        } else {
          run(values);
        }
      }
      ledger.domain_size = number;  // the walk goes on past a failure, to count the domain
      return true;
    });
  }
};

// The case at which a worker stopped, if it did not finish its share.
std::optional<Stop> stop_of(const Ledger& ledger, const WorkerEnd& end, bool is_enumeration) {
  CaseKey key{std::max<std::uint64_t>(ledger.number, 1), ledger.attempt};
  if (ledger.failed && !end.last_message.empty()) {
    const FailedCase told = parse_message(end.last_message).failed.value();
    if (told.failure.kind == FailureKind::gave_up) return Stop{key, told.failure};
    return Stop{.key = key, .failed_proof = told};
  }
  if (ledger.failed) return Stop{key, std::nullopt};
  if (!end.failure) return {};
  const bool was_listing = is_enumeration && ledger.domain_size >= ledger.number;
  if (was_listing) key.number = ledger.domain_size + 1;
  return Stop{key, end.failure};
}

}  // namespace

ClaimResult search(const RegisteredClaim& claim, const Settings& settings, const Deadline& deadline,
                   const OnProgress& on_progress) {
  const bool is_enumeration = claim.spec.evidence != Evidence::sampled;
  const auto shard_of = [&](std::size_t job) {
    return settings.shard.value_or(Shard{}).split(job, settings.jobs);
  };
  const SharedArray<Ledger> ledgers(settings.jobs);
  const SharedArray<std::atomic<std::uint64_t>> shared(1);
  std::atomic<std::uint64_t>& first_failure = shared[0];
  first_failure = UINT64_MAX;

  Supervision supervision{settings.timeout};
  supervision.on_failure = [&](std::size_t job) {
    lower_to(first_failure, ledgers[job].number + 1);
  };
  supervision.keep_going = [&](std::size_t job, std::chrono::milliseconds quiet) {
    Progress progress{0, ledgers[job].number, quiet};
    for (std::size_t i = 0; i < settings.jobs; ++i) progress.cases_done += ledgers[i].visited;
    if (on_progress) on_progress(claim, progress);
    return ledgers[job].cannot_write || ledgers[job].number <= first_failure;
  };
  const std::vector<WorkerEnd> ends =
      run_workers(settings.jobs, supervision, [&](const Worker& worker) {
        Share share{claim,        settings, worker, shard_of(worker.index), ledgers[worker.index],
                    first_failure};
        if (is_enumeration) {
          share.run_all();
        } else {
          share.sample(deadline);
        }
        if (!share.ledger.failed && !share.ledger.cannot_write)
          worker.send(message_text(share.counts));
      });

  for (std::size_t job = 0; job < settings.jobs; ++job) {
    if (!ledgers[job].cannot_write) continue;
    clear_obligations(*settings.smt_folder, claim.spec.id, settings.shard.value_or(Shard{}));
    throw std::invalid_argument(ends[job].last_message);
  }

  std::optional<Stop> first;
  for (std::size_t job = 0; job < settings.jobs; ++job) {
    const std::optional<Stop> stop = stop_of(ledgers[job], ends[job], is_enumeration);
    if (stop && (!first || stop->key.number < first->key.number)) first = stop;
  }
  ClaimResult result{claim.spec};
  for (std::size_t job = 0; job < settings.jobs; ++job) {
    result.tally +=
        ledgers[job].tally().up_to(first ? first->key.number : UINT64_MAX, shard_of(job));
    if (!first) result.tally += parse_message(ends[job].last_message).tally;
    const bool is_decisive =
        !first || (!first->failure && ledgers[job].number == first->key.number);
    if (is_decisive) result.execution = std::max(result.execution, ledgers[job].execution);
  }
  if (first) result.failed = examine(claim, settings, *first, on_progress);
  return result;
}

}  // namespace lemmacheck::detail
