#include <algorithm>
#include <csignal>
#include <iostream>
#include <sstream>

#include <CLI/CLI.hpp>

#include "lib/detail/refuse.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/suite_main.hpp"
#include "tools/cli/suite_names.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

using Text = const std::string&;
using Take = const std::function<void(Text)>&;

// One subcommand, whose options fill in the call.
struct Command {
  CLI::App& app;
  Call& call;

  CLI::Option* option(Text name, Text type, Text description, Take take) {
    // CLI11 lets a repeat pass, so that `refuse_repeats` can name both values.
    return app.add_option_function<std::string>(name, take, description)
        ->type_name(type)
        ->take_last();
  }

  // Takes the index of the value.
  void choice(Text name, const std::vector<std::string>& values, Text description,
              const std::function<void(std::ptrdiff_t)>& take) {
    option(name, fmt::format("{}", fmt::join(values, "|")), description, [=](Text text) {
      take(std::ranges::find(values, text) - values.begin());
    })->check(CLI::IsMember(values).description(""));
  }

  Command& json() {
    app.add_flag("--json", call.json, "Write one JSON document to standard output");
    return *this;
  }

  Command& views() {
    json();
    app.add_flag("--all", call.all, "Show a row for every claim, in place of the overview")
        ->excludes("--json");
    return *this;
  }

  template <class T>
  Command& required(Text name, T& value, Text description) {
    app.add_option(name, value, description)->required();
    return *this;
  }

  Command& output() {
    option("-o,--output", "FILE", "The file to write", [&output = call.output](Text text) {
      if (text == "-") refuse("--output needs a file's name, not \"-\"");
      output = text;
    })->required();
    return *this;
  }

  Command& paper() {
    text("--paper", "ID", "Only this paper, with all of its findings", call.filter.paper);
    return *this;
  }

  Command& filter() {
    app.add_option("PATTERN", call.filter.patterns,
                   "Globs over claim ids, or lemmas, theorems and equations (default: all)");
    option("--subject", "S", "Only printed, reading, repaired or library claims",
           [&filter = call.filter](Text text) { filter.subject = parse_subject(text); });
    return paper();
  }

  Command& trace_of_a_case() {
    app.add_flag("--trace", call.trace,
                 "Show each pass that the case ran, from the place that failed");
    const auto narrow = [&](Text name, Text description, std::size_t least,
                            std::optional<std::size_t>& chosen) {
      option(name, "N", description, [=, &chosen](Text n) {
        chosen = parse_count(name, n, least, 1'000'000'000);
      })->needs("--trace");
    };
    app.add_flag("--whole", call.trace_choice.is_whole, "Leave nothing out of a long trace")
        ->needs("--trace");
    narrow("--layer", "Only this layer; 0 is the embedding", 0, call.trace_choice.layer);
    narrow("--position", "Only this position, from 1", 1, call.trace_choice.position);
    narrow("--pass", "Only this pass, from 1", 1, call.trace_choice.pass);
    return *this;
  }

  CLI::Option* timeout() {
    Settings& settings = call.settings;
    return option("--timeout", "TIME", "How long one case may take (default 60s)",
                  [&](Text text) { settings.timeout = parse_duration("--timeout", text); });
  }

  // The settings start as RC_PARAMS has them.
  std::vector<CLI::Option*> search() {
    Settings& settings = call.settings;
    app.preparse_callback(
        [&](std::size_t) { settings = settings_from(parse_rc_params(environment("RC_PARAMS"))); });
    SearchSettings& search = settings.search;
    return {option("--seed", "N|random", "The seed (default 42)",
                   [&, &is_random = call.is_seed_random](Text text) {
                     search.seed = parse_seed(text);
                     is_random = text == "random";
                   }),
            option("--cases", "N", "Cases for each sampled claim (default: its own, usually 1000)",
                   [&](Text n) { search.cases = parse_count("--cases", n, 1, 1'000'000'000'000); }),
            option("--time", "TIME", "Search for this long in all, such as 10m",
                   [&](Text t) { search.milliseconds = parse_duration("--time", t).count(); }),
            option("--jobs", "N", "Worker processes (default 1)",
                   [&](Text n) { settings.jobs = parse_count("--jobs", n, 1, 512); }),
            timeout(),
            option("--shrink-time", "TIME", "How long one failing case may be shrunk (default 60s)",
                   [&](Text t) { settings.shrink_time = parse_duration("--shrink-time", t); }),
            app.add_flag("--long", call.filter.with_long, "Include the long claims"),
            app.add_flag_callback("--no-saved", [&] { settings.tries_saved_cases = false; })
                ->description("Search without trying saved and pinned cases first")};
  }

  Command& precision(Text usual) {
    option("--precision", "S", "The s of F_s (default: " + usual + ')',
           [&s = call.model.precision](Text text) {
             s = static_cast<int>(parse_count("--precision", text, 1, FixedPoint::max_precision));
           });
    return *this;
  }

  Command& graph(Text usual = "what the weights state, or else the least that works") {
    return precision(usual).required("GRAPH", call.name,
                                     "A graph in JSON, or a .bench, Bristol or AIGER circuit");
  }

  CLI::Option* text(Text name, Text type, Text description, std::optional<std::string>& value) {
    return option(name, type, description, [&value](Text given) { value = given; });
  }

  CLI::Option* config() {
    return text("--config", "FILE",
                "The architecture of the weights, as HookedTransformerConfig's keys in JSON",
                call.config);
  }

  // What `run` and `forward` share.
  Command& pass(Text arithmetic_help, Text trace_help) {
    static const std::vector<std::string> names{"fixed",   "exact",   "real",    "float64",
                                                "float32", "float16", "bfloat16"};
    text("--input", "SYMBOLS", "0110 or 0,11,3", call.input);
    text("--input-file", "FILE", "The same, from a file", call.input_file)->excludes("--input");
    config();
    choice("--arithmetic", names, arithmetic_help,
           [&name = call.arithmetic](auto index) { name = *(names.begin() + index); });
    app.add_flag("--trace", call.trace, trace_help);
    app.add_flag_callback(
        "--no-work-limit", [&model = call.model] { model.limits_work = false; },
        "Run it however long it would take");
    return json();
  }
};

GivenOptions options_given_to(const CLI::App& command) {
  GivenOptions given;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional() && !option->empty()) given[option->get_name()] = option->results();
  }
  return given;
}

// Declares the commands, and runs the one that is called.
struct CommandLine {
  Call call;
  SuiteNames own = names_of_this_suite();
  CLI::App app{own.description};
  int status = 0;

  Command add(Text name, int (*action)(const Call&), Text description,
              const std::vector<std::string>& examples) {
    std::string footer = "Examples:";
    for (const std::string& example : examples)
      footer += fmt::format("\n  {} {} {}", app.get_name(), name, example);
    CLI::App& command = *app.add_subcommand(name, description)->footer(footer);
    command.option_defaults()->disable_flag_override();  // as in --json=false
    command.final_callback([this, action, &command] {
      call.given = options_given_to(command);
      refuse_repeats(call.given);
      if (call.given.contains("--seed") || call.given.contains("--cases"))
        refuse_overridden_params(call.given, parse_rc_params(environment("RC_PARAMS")));
      status = action(call);
    });
    return {command, call};
  }

  void add_claim_commands() {
    add("list", list_command, "List the claims",
        {"'" + own.group + ".*'", own.reference + " --json", "--markdown"})
        .filter()
        .json()
        .app.add_flag("--markdown", call.markdown, "Write the papers and their findings as a page")
        ->excludes("--json", "--subject", "PATTERN");

    Command check =
        add("check", check_command, "Check claims, and show what stands and the findings",
            {"--all", "--paper " + own.paper + " --subject printed",
             "'" + own.group + ".*' --cases 100000", own.reference, own.claim + " --stats",
             "--seed random --time 10m --jobs 2", "--seed 7 --shard 1/4 --json > shard-1.json"});
    check.filter().views().search();
    check.option("--shard", "I/N", "Run only part I of N, counting from 1",
                 [this](Text text) { call.settings.shard = parse_shard(text); });
    check.text("--smt", "FOLDER", "Write each obligation of each proof, as SMT-LIB 2",
               call.settings.smt_folder);
    check.app.add_flag("--stats", call.settings.search.stats,
                       "Show what kinds of cases were generated");

    Command explain =
        add("explain", explain_command,
            "Show one finding with its counterexample and repair, or one lemma with its claims",
            {own.finding, own.reference});
    explain.required("NAME", call.name, "A finding's id, or a lemma or theorem of a paper")
        .search();
    explain.app.remove_option(explain.app.get_option("--long"));  // it runs all of its claims

    Command sweep =
        add("sweep", sweep_command,
            "Hold one of a claim's values at each of a series, and find where it fails",
            {own.claim + ' ' + own.field, own.claim + ' ' + own.field + " --values 2..8 --json"});
    sweep.required("CLAIM", call.name, "Its id")
        .required("FIELD", call.field, "The name of one of its values")
        .json();
    sweep.text("--values", "LIST", "Such as 1,2,8..16 (default: those that the claim draws)",
               call.values);
    sweep.app.add_option("--with", call.held, "Hold another value too")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    for (CLI::Option* option : sweep.search()) {
      const std::string name = option->get_name();
      if (name == "--cases") option->description("Cases for each value (default 200)");
      if (name == "--time" || name == "--long" || name == "--no-saved")
        sweep.app.remove_option(option);
    }
  }

  void add_result_commands() {
    add("replay", replay_command, "Run saved cases through their claims",
        {"failures/*.json", "case.json --trace --layer 1"})
        .required("FILE", call.files, "Case files, or - for standard input")
        .trace_of_a_case()
        .timeout();
    add("merge", merge_command, "Join the results of shards into those of one run",
        {"shard-*.json"})
        .required("RESULTS", call.files, "The output of each check --shard --json")
        .views();

    Command report = add("report", report_command, "Write results as one HTML page",
                         {"-o report.html --jobs 2", "results.json -o report.html"});
    report.app.add_option("RESULTS", call.files,
                          "The output of check --json (default: check the claims now)");
    report.app.parse_complete_callback([this, of_a_new_run = report.output().paper().search()] {
      for (const CLI::Option* given : of_a_new_run)
        if (!given->empty() && !call.files.empty())
          refuse("{} is for a new run, so it excludes RESULTS", given->get_name());
    });
  }

  void add_model_commands() {
    Command run =
        add("run", run_command,
            "Compile a graph to weights, decode an input, and compare with direct evaluation",
            {"adder.bench --input 110", "graph.json --input 2,1,2 --trace"});
    run.graph().pass(
        "F_s with softmax (the default), or the rationals with hardmax; the others need --weights",
        "Show the blocks that each layer changes, or the nodes that each pass makes ready");
    run.app.get_option("--config")
        ->needs(run.text("--weights", "FILE", "Decode from these weights, and compile nothing",
                         call.weights));
    run.choice("--model", {"cot", "looped", "coconut"}, "The kind of model (default cot)",
               [this](auto index) { call.model.kind = static_cast<ModelKind>(index); });
    run.choice("--engine", {"fast", "reference"}, "Both give the same bits (default fast)",
               [this](auto i) { call.model.engine = i == 0 ? Engine::fast : Engine::reference; });

    Command prove =
        add("prove", prove_command,
            "Prove that the chain-of-thought model decodes a graph's outputs on every input",
            {"adder.bench", "adder.bench --weights adder.safetensors --json"});
    CLI::Option* weights = prove.graph().json().text(
        "--weights", "FILE", "Prove these weights, and compile nothing", call.weights);
    prove.config()->needs(weights);
    prove.option("--time", "TIME", "Give up after this long (default 10m)", [this](Text t) {
      call.settings.search.milliseconds = parse_duration("--time", t).count();
    });

    add("forward", forward_command, "Run a safetensors file on a sequence, in any arithmetic",
        {"model.safetensors --config config.json --input 3,1,4 --arithmetic real",
         "adder.safetensors --input 110 --trace"})
        .required("WEIGHTS", call.name, "Under TransformerLens's names")
        .precision("what the file states")
        .pass("The default is the F_s that the file states, or else float64",
              "Show every vector at every position");

    add("export", export_command, "Write a graph's chain-of-thought weights as safetensors",
        {"adder.bench -o adder.safetensors"})
        .graph("the least that works")
        .output()
        .choice("--for", {"transformer-lens"},
                "Write what HookedTransformer loads, with its config",
                [this](auto) { call.is_for_transformer_lens = true; });
    add("compare", compare_command,
        "Compare chain of thought with latent thought, on four built-in tasks", {"--json"})
        .json();
  }

  int run(int argc, char** argv) {
    app.name(call.suite.program.filename().string())->require_subcommand(0, 1);
    app.set_version_flag("--version", "lemmacheck " LEMMACHECK_VERSION);
    app.footer(
        "Any --gtest_ flag runs the claims as GoogleTest tests.\n"
        "Exit status: 0 as expected, 1 not as expected, 2 a wrong call or bad input, 3 prove "
        "cannot tell.");
    add_claim_commands();
    add_result_commands();
    add_model_commands();
    app.add_subcommand("ctest-script")->group("")->callback([this] {
      print(ctest_script(call.suite));
    });
    try {
      app.parse(argc, argv);
      if (app.get_subcommands().empty()) throw CLI::ParseError("no command was given", 2);
    } catch (const CLI::Success& help) {
      std::ostringstream text;
      app.exit(help, text);
      print(text.str());
    } catch (const CLI::ParseError& error) {
      if (app.get_subcommands().empty()) std::cerr << app.help();
      throw std::invalid_argument(std::string(error.what()) + "; see --help");
    }
    return status;
  }
};

std::terminate_handler usual_terminate;

void tell_current_exception(const std::string& when) {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    tell(when + "out of memory");
  } catch (const std::exception& error) {
    tell(when + error.what());
  } catch (...) {
    tell(when + current_failure().message);
  }
}

}  // namespace

void guard_start_up() {
  reserve_output();
  usual_terminate = std::set_terminate([] {
    if (std::current_exception()) tell_current_exception("a declaration failed at start-up: ");
    std::_Exit(2);
  });
}

int suite_main(int argc, char** argv, const char* build, const char* output, const char* pinned) {
  std::set_terminate(usual_terminate);
  std::signal(SIGCHLD, SIG_DFL);  // or a worker's status is lost
  std::signal(SIGXFSZ, SIG_IGN);  // so the write fails, and says why
  try {
    const Suite suite = Suite{argv[0], build, output, pinned}.resolved();
    std::vector<char*> arguments(argv, argv + argc);
    const bool is_for_ctest = argc > 1 && std::string_view(argv[1]) == "ctest-run";
    if (is_for_ctest) arguments.erase(arguments.begin() + 1);
    if (std::ranges::any_of(arguments,
                            [](std::string_view a) { return a.starts_with("--gtest_"); }))
      return run_gtest(arguments, suite, is_for_ctest);
    // If a later member throws, GCC 12 destroys a nested aggregate twice. So this one has a name.
    const Call call{suite};
    return CommandLine{call}.run(argc, argv);
  } catch (...) {
    tell_current_exception("");
    return 2;
  }
}

}  // namespace lemmacheck::detail
