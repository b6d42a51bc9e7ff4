#include "formats/circuits.hpp"

#include "formats/files.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {

void require_within_node_limit(std::size_t nodes, std::size_t line) {
  if (nodes > max_nodes) refuse_at(line, "the graph is past the limit of {} nodes", max_nodes);
}

Graph parse_graph(std::string bytes) {
  if (starts_as_aiger(bytes, "aig")) return parse_aiger(bytes);  // binary, so left as it is
  const std::string text = normalised_text(std::move(bytes));
  Lines lines(text);
  const auto first = lines.next();
  if (!first) throw InputError(0, "the file is empty, or holds only comments");

  if (first->find_first_of("{[") == 0 || first->starts_with("/*")) return parse_json_graph(text);
  if (starts_as_aiger(*first, "aag")) return parse_aiger(text);
  if (starts_as_aiger(*first, "aig"))
    throw InputError(1, "this binary AIGER file has been saved as text, which damages it");
  if (first->find_first_of("(=") != std::string_view::npos) return parse_bench(text);
  if (first->front() >= '0' && first->front() <= '9') return parse_bristol(text);
  refuse_at(lines.number(), "{} does not start a JSON graph or a .bench, Bristol or AIGER circuit",
            in_quotes(*first));
}

Graph read_graph(const std::filesystem::path& path) {
  return naming_file(path.string(), [&] { return parse_graph(read_file(path)); });
}

}  // namespace lemmacheck::detail
