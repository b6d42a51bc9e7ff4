#pragma once

#include "formats/weights.hpp"
#include "harness/detail/search.hpp"
#include "lib/construct/detail/cot_parts.hpp"
#include "lib/construct/detail/latent_parts.hpp"
#include "tools/cli/conflicts.hpp"
#include "tools/trace/trace.hpp"

namespace lemmacheck::detail {

enum class ModelKind { cot, looped, coconut };

/// "cot", "looped" or "coconut".
std::string_view name_of(ModelKind kind);
/// "step", "loop" or "thought".
std::string iteration_of(ModelKind kind);

struct ModelOptions {
  ModelKind kind = ModelKind::cot;
  std::optional<int> precision;
  bool exact = false;
  std::optional<Engine> engine;  ///< unless set, the fast one where it applies
  bool limits_work = true;
  /// If set, receives the lines of the trace. Otherwise a terminal shows progress.
  std::function<void(const std::string&)> trace;
};

struct ModelRun {
  Word output;
  std::size_t iterations = 0;  ///< counted as they ran
  int precision = 0;
  std::size_t width = 0;
  std::size_t nonzero_parameters = 0;
};

/// Compiles the graph and decodes the input from the weights.
/// Throws std::invalid_argument if the precision is too low or the model would be past the limits.
ModelRun run_model(Graph graph, const Word& input, const ModelOptions& options);
/// The same from weights that are given.
ModelRun run_chain(const CotProgram& program, const Word& input, const NumberSystem& numbers,
                   const ModelOptions& options);

// These refuse what is past the stated limits, before anything large is allocated.
CotProgram compile_within_limits(Graph graph, const ModelOptions& options);
LatentPlan plan_within_limits(const Graph& graph, Latent kind, const ModelOptions& options);
void require_little_work(const Transformer& model, std::size_t length, const NumberSystem& numbers,
                         const ModelOptions& options, bool is_decoding);
/// For one pass, which keeps either every vector or only those that are yet to be read.
void require_little_memory(const Transformer& model, std::size_t length,
                           const NumberSystem& numbers, const ModelOptions& options,
                           bool keeps_every_vector);

/// What the command line asks for.
struct Call {
  Suite suite;
  std::string name;  ///< of the finding or the claim, or of the file that it is about
  std::vector<std::string> files;
  std::string output;
  bool json = false;
  bool all = false;
  bool markdown = false;
  Filter filter;
  Settings settings;
  bool is_seed_random = false;
  ModelOptions model;
  std::optional<std::string> input;
  std::optional<std::string> input_file;
  bool trace = false;
  TraceChoice trace_choice;
  std::optional<std::string> arithmetic;
  std::optional<std::string> weights;
  std::optional<std::string> config;
  bool is_for_transformer_lens = false;
  std::string field;
  std::optional<std::string> values;
  std::vector<std::string> held;
  GivenOptions given;
};

// Each returns the exit status, and throws std::invalid_argument on a wrong call or bad input.
int list_command(const Call& call);
int check_command(const Call& call);
int explain_command(const Call& call);
int replay_command(const Call& call);
int merge_command(const Call& call);
int report_command(const Call& call);
int run_command(const Call& call);
int prove_command(const Call& call);
int export_command(const Call& call);
int compare_command(const Call& call);
int forward_command(const Call& call);
int sweep_command(const Call& call);

/// Runs claims and ordinary tests under GoogleTest. For CTest, only a test that ran can pass.
int run_gtest(std::vector<char*> arguments, const Suite& suite, bool is_for_ctest);
/// The CMake code that adds each of them to CTest.
std::string ctest_script(const Suite& suite);

/// Checks the chosen claims, with a progress line on a terminal.
Results check_with_progress(const Call& call,
                            const std::function<void(const ClaimResult&)>& on_result = {});
int exit_status(const Results& results);

/// What the call asks for, or else the F_s that the weights state, or else float64.
NumberSystem arithmetic_for(const Call& call, const Weights& weights);
/// The graph says only how many tokens to generate, and only if the file does not. Refuses weights
/// that do not fit it.
CotProgram program_for(const Graph& graph, Weights weights, int precision);
/// From --input or --input-file, as parse_symbols reads them.
Word symbols_of(const Call& call, std::size_t alphabet, std::size_t inputs);

// The values of options. Each parser throws std::invalid_argument that names the option.

/// A number, or "random".
std::uint64_t parse_seed(std::string_view text);
/// "500ms", "30s", "10m", "1.5h".
std::chrono::milliseconds parse_duration(std::string_view option, std::string_view text);
Subject parse_subject(std::string_view text);
/// "I/N".
Shard parse_shard(std::string_view text);
/// "0110", or "0,11,3". On more than ten symbols, digits without a comma are one symbol if the
/// graph has one input.
Word parse_symbols(std::string_view text, std::size_t alphabet, std::size_t inputs);
/// The inverse of parse_symbols.
std::string symbols_text(const Word& word, std::size_t alphabet);

}  // namespace lemmacheck::detail
