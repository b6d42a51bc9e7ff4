#include "lib/construct/retrieval.hpp"

#include <bit>

#include "lib/detail/refuse.hpp"
#include "lib/transformer/form.hpp"
#include "lib/transformer/positional_table.hpp"

namespace lemmacheck {
namespace {

// code ⌢ (c, …, c).
Form interleaved(const Block& code, const Form& constant) {
  std::vector<Form> parts;
  parts.reserve(2 * code.size);
  for (std::size_t i = 0; i < code.size; ++i) {
    parts.emplace_back(code.part(i));
    parts.push_back(constant);
  }
  return stacked(std::move(parts));
}

}  // namespace

void write_code(PositionalTable& table, Position position, const Block& block, std::size_t index) {
  if (static_cast<std::size_t>(std::bit_width(index)) > block.size)
    detail::refuse("{} does not fit {} bits", index, block.size);
  detail::RawTable::set_signs(table, position, block, index);
}

Head retrieval_head(const Layout& layout, const Retrieval& blocks, const Real& s) {
  detail::require_size("the wanted position", blocks.wanted.size, blocks.position.size);
  detail::require_size("the target block", blocks.target.size, blocks.source.size);
  const Form one = sum(blocks.unit);
  const Real scale = 2 / detail::apply(detail::Step::grid_step, s);  // 2^(s+1)
  return {.query = interleaved(blocks.wanted, one),                  // (39)
          .key = scale * interleaved(blocks.position, -one),         // (40)
          .value = layout.read(blocks.source),                       // (41)
          .output = layout.write(blocks.target)};                    // (43)
}

}  // namespace lemmacheck
