// Searches several claims at a time. Splitting one claim among all the workers wastes time when
// there are many: a proof has few cases, shrinking uses one worker, and each worker warms up again.

#include <algorithm>
#include <csignal>
#include <map>

#include "formats/json.hpp"
#include "harness/detail/search.hpp"
#include "harness/detail/workers.hpp"

namespace lemmacheck::detail {
namespace {

// With fewer claims for each supervisor, one slow claim would leave the other cores idle.
constexpr std::size_t least_claims_for_a_supervisor = 8;

std::size_t supervisors_for(Claims claims, const Settings& settings) {
  return std::clamp<std::size_t>(claims.size() / least_claims_for_a_supervisor, 1, settings.jobs);
}

Json json_of(const Progress& progress) {
  Json out{{"done", progress.cases_done},
           {"running", progress.running_case},
           {"for", progress.running_for.count()}};
  if (const auto& shrinking = progress.shrinking) {
    out["shrinking"] = {{"steps", shrinking->steps},
                        {"candidates", shrinking->candidates},
                        {"for", shrinking->elapsed.count()},
                        {"logs", shrinking->is_worth_logging}};
  }
  return out;
}

Progress progress_from(const Json& in) {
  const auto time_of = [](const Json& part) {
    return std::chrono::milliseconds(part["for"].get<std::int64_t>());
  };
  Progress progress{in["done"], in["running"], time_of(in)};
  if (const auto part = in.find("shrinking"); part != in.end())
    progress.shrinking = {part->at("steps"), part->at("candidates"), time_of(*part),
                          part->at("logs")};
  return progress;
}

// Searches one claim, and sends its progress and then its result to the parent.
void search_and_send(Claims claims, std::size_t index, const Settings& settings,
                     const Worker& supervisor) {
  const auto send_progress = [&](const RegisteredClaim&, const Progress& progress) {
    supervisor.send(Json{{"claim", index}, {"progress", json_of(progress)}}.dump());
  };
  const std::string found = message_text(search(*claims[index], settings, {}, send_progress));
  supervisor.send(Json{{"claim", index}, {"found", found}, {"signal", interruption()}}.dump());
}

}  // namespace

bool suit_a_parallel_search(Claims claims, const Settings& settings) {
  const auto is_long = [](const RegisteredClaim* claim) { return claim->spec.is_long; };
  return supervisors_for(claims, settings) > 1 && !settings.search.milliseconds &&
         std::ranges::none_of(claims, is_long);
}

void search_in_parallel(Claims claims, const Settings& settings, const OnProgress& on_progress,
                        const std::function<void(const ClaimResult&)>& on_result) {
  const std::size_t count = supervisors_for(claims, settings);
  const SharedArray<std::atomic<std::size_t>> shared(1);
  std::atomic<std::size_t>& next_to_start = shared[0];
  const auto take_claims = [&](const Worker& supervisor) {
    Settings own = settings;
    own.jobs = (settings.jobs + supervisor.index) / count;  // these shares add up to all the jobs
    try {
      for (std::size_t k = 0; interruption() == 0 && (k = next_to_start++) < claims.size();)
        search_and_send(claims, k, own, supervisor);
    } catch (const std::exception&) {
      // No supervisor starts another claim. The caller repeats this one, and meets the cause
      // itself.
      next_to_start = claims.size();
    }
  };

  std::size_t next_to_give = 0;
  std::map<std::size_t, ClaimResult> waiting;
  const auto receive = [&](const std::string& text) {
    const Json message = Json::parse(text);
    const std::size_t index = message["claim"];
    if (message.contains("progress")) {
      const Progress progress = progress_from(message["progress"]);
      const bool is_worth_logging = progress.shrinking && progress.shrinking->is_worth_logging;
      if (on_progress && (index == next_to_give || is_worth_logging))
        on_progress(*claims[index], progress);
      return;
    }
    // A signal that reached only the supervisor must interrupt the whole run too.
    if (const int signal = message["signal"]; signal != 0) std::raise(signal);
    waiting[index] = parse_message(message["found"].get<std::string>());
    waiting[index].spec = claims[index]->spec;
    for (; waiting.contains(next_to_give); ++next_to_give)
      on_result(waiting.extract(next_to_give).mapped());
  };
  run_supervisors(count, take_claims, receive);
}

}  // namespace lemmacheck::detail
