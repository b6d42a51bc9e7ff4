#include "formats/circuits.hpp"
#include "formats/files.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {

int export_command(const Call& call) {
  require_a_place_for(call.output, {call.name}, "graph");
  release_output();  // it may be /dev/stdout
  const CotProgram program = compile_within_limits(
      read_graph(call.name), {.precision = call.model.precision, .limits_work = false});
  (call.is_for_transformer_lens ? export_for_transformer_lens : export_weights)(program,
                                                                                call.output);
  return 0;
}

}  // namespace lemmacheck::detail
