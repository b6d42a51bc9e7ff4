#include "tools/trace/tables.hpp"

#include <algorithm>
#include <set>

#include "formats/text.hpp"
#include "lib/number/formula/node.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::string_view unchanged = "·";

bool is_zero(const Real& x) { return is_literally(x, 0); }

std::string cell_text(const RealVector& x) {
  constexpr std::size_t longest_dense = 8;
  if (x.size() == 1) return surd_text(x.front());
  std::vector<std::string> all;
  std::vector<std::string> nonzeros;
  for (std::size_t c = 0; c < x.size(); ++c) {
    all.push_back(surd_text(x[c]));
    if (!is_zero(x[c])) nonzeros.push_back(fmt::format("{}: {}", c + 1, all.back()));
  }
  if (x.size() <= longest_dense || 3 * nonzeros.size() > x.size())
    return fmt::format("({})", fmt::join(all, ", "));
  return nonzeros.empty() ? "0" : fmt::format("{{{}}}", fmt::join(nonzeros, ", "));
}

// One row of a table of blocks. Without a vector before it, it is compared with 0.
struct Change {
  std::string label;
  const RealVector* before;
  const RealVector* after;
  bool has_failed = false;

  bool touches(const Block& block) const {
    const RealVector old = before != nullptr ? slice(*before, block) : RealVector(block.size);
    return !std::ranges::equal(old, slice(*after, block), is_same_formula);
  }
};

// A row for each change, and a column for each of these blocks.
TraceTable with_blocks(TraceTable table, const std::vector<Layout::NamedBlock>& blocks,
                       const std::vector<Change>& changes) {
  for (const Layout::NamedBlock& named : blocks) table.columns.push_back(named.name);
  for (const Change& change : changes) {
    TraceTable::Row row{change.label, {}, change.has_failed};
    for (const auto& [name, block] : blocks) {
      const bool is_shown = change.before == nullptr || change.touches(block);
      row.cells.push_back(
          {is_shown ? cell_text(slice(*change.after, block)) : std::string(unchanged)});
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

// Only the blocks that some row changes, and the block that failed.
TraceTable blocks_table(TraceTable table, const Layout& layout, const std::vector<Change>& changes,
                        const std::string& failed_block) {
  std::vector<Layout::NamedBlock> shown;
  for (const Layout::NamedBlock& named : layout.blocks()) {
    const auto touches = [&](const Change& change) { return change.touches(named.block); };
    if (named.name == failed_block || std::ranges::any_of(changes, touches)) shown.push_back(named);
  }
  if (shown.empty()) return {table.title + ": no block changes"};
  return with_blocks(std::move(table), shown, changes);
}

std::vector<TraceTable::Cell> cells_of(const RealVector& values, const Block& seen,
                                       std::size_t columns, bool are_weights) {
  std::vector<TraceTable::Cell> cells(columns);
  for (std::size_t j = 0; j < seen.size; ++j) {
    TraceTable::Cell& cell = cells[seen[j]];
    cell.text = values.empty() ? "none" : surd_text(values[j]);
    if (are_weights && !values.empty()) cell.attention = values[j].to_double();
  }
  return cells;
}

std::vector<std::string> numbered_columns(std::size_t count) {
  std::vector<std::string> columns;
  for (std::size_t j = 1; j <= count; ++j) columns.push_back(fmt::format("j = {}", j));
  return columns;
}

// Of a wide table of weights: the column that each row weighs most, and the last few.
std::set<std::size_t> columns_to_show(const TraceTable& weights) {
  constexpr std::size_t last_few = 5;
  const std::size_t count = weights.columns.size();
  std::set<std::size_t> columns;
  for (std::size_t j = count - std::min(count, last_few); j < count; ++j) columns.insert(j);
  for (const TraceTable::Row& row : weights.rows) {
    const auto most = std::ranges::max_element(row.cells, {}, &TraceTable::Cell::attention);
    if (most != row.cells.end() && most->attention)
      columns.insert(static_cast<std::size_t>(most - row.cells.begin()));
  }
  return columns;
}

TraceTable with_columns(const TraceTable& table, const std::set<std::size_t>& columns) {
  TraceTable part{table.title, table.row_heading};
  for (const std::size_t j : columns) part.columns.push_back(table.columns[j]);
  for (const TraceTable::Row& row : table.rows) {
    part.rows.push_back({row.label, {}, row.has_failed});
    for (const std::size_t j : columns) part.rows.back().cells.push_back(row.cells[j]);
  }
  return part;
}

// The tables of one pass. Layers and heads count from 0 here, and from 1 in what is shown.
struct PassTables {
  const RecordedPass& pass;
  const TraceChoice& choice;
  Where failed_at;  // empty, unless this is the pass that failed

  bool shows_layer(std::size_t number) const { return choice.layer.value_or(number) == number; }

  bool ran_layer(std::size_t l) const {
    return pass.extent.first_layer <= l && l < pass.extent.end_layer;
  }

  TraceTable::Row row_at(const RecordedPosition& at, std::vector<TraceTable::Cell> cells) const {
    return {std::to_string(at.position), std::move(cells), at.position == failed_at.position};
  }

  // `step` gives a position's vector before and after, or no vector if the pass did not get there.
  TraceTable step_table(const std::string& title,
                        const std::function<Change(const Trace&)>& step) const {
    std::vector<Change> changes;
    for (const RecordedPosition& at : pass.positions) {
      Change change = step(at.trace);
      if (change.after == nullptr || change.after->size() != pass.layout.width()) continue;
      change.label = std::to_string(at.position);
      change.has_failed = at.position == failed_at.position;
      changes.push_back(change);
    }
    if (changes.empty()) return {title + ": not reached"};
    return blocks_table({title, "position"}, pass.layout, changes, "");
  }

  static Change attention_step(const Trace& trace, std::size_t l) {
    if (l >= trace.layers.size()) return {};
    return {"", &trace.after(l), &trace.layers[l].after_attention};
  }
  static Change feed_forward_step(const Trace& trace, std::size_t l) {
    if (l >= trace.layers.size()) return {};
    return {"", &trace.layers[l].after_attention, &trace.layers[l].after_feed_forward};
  }

  std::vector<TraceTable> head_tables(std::size_t l, std::size_t h) const {
    const std::string name = fmt::format("Layer {}, head {}", l + 1, h + 1);
    std::vector<const RecordedPosition*> reached;
    std::size_t columns = 0;
    for (const RecordedPosition& at : pass.positions) {
      if (l >= at.attention.size() || h >= at.attention[l].size()) continue;
      reached.push_back(&at);
      columns = std::max(columns, at.attention[l][h].seen.end());
    }
    if (reached.empty()) return {};

    const Attention& first = reached.front()->attention[l][h];
    const std::string window = first.window > 0 ? fmt::format(", window {}", first.window) : "";
    TraceTable vectors{fmt::format("{} (rule {}, mask {}{})", name, name_in(rule_names, first.rule),
                                   name_in(mask_names, first.mask), window),
                       "position",
                       {"query", "key", "value", "fetched"}};
    TraceTable scores{name + ", scores", "position", numbered_columns(columns)};
    TraceTable weights{name + ", weights", "position", numbered_columns(columns)};
    for (const RecordedPosition* at : reached) {
      const HeadTrace& head = at->trace.layers[l].heads[h];
      const Attention& attention = at->attention[l][h];
      vectors.rows.push_back(row_at(*at, {{cell_text(head.query)},
                                          {cell_text(head.key)},
                                          {cell_text(head.value)},
                                          {cell_text(head.attended)}}));
      scores.rows.push_back(
          row_at(*at, cells_of(attention.scores, attention.seen, columns, false)));
      weights.rows.push_back(
          row_at(*at, cells_of(attention.weights, attention.seen, columns, true)));
    }
    if (columns == 0) return {vectors, {name + ": it sees no position"}};
    if (choice.is_whole) return {vectors, scores, weights};
    const std::set<std::size_t> shown = columns_to_show(weights);
    return {vectors, with_columns(scores, shown), with_columns(weights, shown)};
  }

  std::vector<TraceTable> layer_tables(std::size_t l) const {
    std::vector<TraceTable> tables;
    for (std::size_t h = 0;; ++h) {
      const std::vector<TraceTable> of_head = head_tables(l, h);
      if (of_head.empty()) break;
      tables.insert(tables.end(), of_head.begin(), of_head.end());
    }
    const TraceTable attention =
        step_table(fmt::format("Layer {}, after attention", l + 1),
                   [&](const Trace& trace) { return attention_step(trace, l); });
    if (!tables.empty() || !attention.rows.empty()) tables.push_back(attention);
    TraceTable units{fmt::format("Layer {}, hidden units", l + 1), "position", {"value"}};
    for (const RecordedPosition& at : pass.positions) {
      if (l < at.hidden_units.size() && !at.hidden_units[l].empty())
        units.rows.push_back(row_at(at, {{cell_text(at.hidden_units[l])}}));
    }
    if (!units.rows.empty()) tables.push_back(units);
    tables.push_back(step_table(fmt::format("Layer {}, after feed-forward", l + 1),
                                [&](const Trace& trace) { return feed_forward_step(trace, l); }));
    return tables;
  }

  std::vector<TraceTable> transformer_tables() const {
    std::vector<TraceTable> tables;
    if (shows_layer(0)) {
      const char* title = pass.extent.first_layer > 0 ? "Input" : "Embedding";
      tables.push_back(step_table(title, [](const Trace& trace) {
        return Change{"", nullptr, &trace.embedding};
      }));
    }
    for (std::size_t l = 0; l < pass.layers; ++l) {
      if (ran_layer(l) && shows_layer(l + 1))
        std::ranges::move(layer_tables(l), std::back_inserter(tables));
    }
    TraceTable output{"Output", "position", {"logits", "decoded"}};
    for (const RecordedPosition& at : pass.positions) {
      if (at.trace.logits.empty() || !shows_layer(pass.layers + 1)) continue;
      output.rows.push_back(
          row_at(at, {{cell_text(at.trace.logits)}, {Real(at.trace.decoded).to_string()}}));
    }
    if (!output.rows.empty()) tables.push_back(output);
    return tables;
  }

  // The vectors that fit the layout are shown by block.
  std::vector<TraceTable> part_tables() const {
    std::vector<Change> by_block;
    TraceTable others{"", "vector", {"value"}};
    for (const auto& [name, x] : pass.vectors) {
      if (x.size() == pass.layout.width() && name != "hidden units") {
        by_block.push_back({name, nullptr, &x});
      } else {
        others.rows.push_back({name, {{cell_text(x)}}});
      }
    }
    if (by_block.empty()) return {others};
    const TraceTable blocks = with_blocks({"", "vector"}, pass.layout.blocks(), by_block);
    if (others.rows.empty()) return {blocks};
    return {blocks, others};
  }

  TraceSection section() const {
    std::string title = fmt::format("Pass {}: {}", pass.number, pass.what);
    if (pass.length > 0) title += " on " + counted(pass.length, "position");
    title += ", in " + pass.numbers.name() + (pass.numbers.is_fixed() ? "" : " arithmetic");
    if (pass.length == 0) return {title, part_tables()};
    return {title, pass.positions.empty() ? std::vector<TraceTable>() : transformer_tables()};
  }

  // One position from its embedding to the layer that failed, and where its heads looked.
  TraceSection failed_section(const RecordedPosition& at) const {
    const Trace& trace = at.trace;
    const std::size_t last = std::min(failed_at.layer.value_or(SIZE_MAX), trace.layers.size());
    std::vector<Change> steps{{"embedding", nullptr, &trace.embedding}};
    TraceTable heads{"Where its heads looked", "head"};
    std::size_t columns = 0;
    for (std::size_t l = 0; l < last; ++l) {
      for (const Attention& head : at.attention[l]) columns = std::max(columns, head.seen.end());
    }
    for (std::size_t l = 0; l < last; ++l) {
      const auto add_step = [&](const char* name, Change change) {
        change.label = fmt::format("layer {}, {}", l + 1, name);
        const Block whole{0, pass.layout.width()};
        if (change.after->size() == whole.size && change.touches(whole)) steps.push_back(change);
      };
      add_step("attention", attention_step(trace, l));
      add_step("feed-forward", feed_forward_step(trace, l));
      for (std::size_t h = 0; h < at.attention[l].size(); ++h) {
        const Attention& head = at.attention[l][h];
        const std::string name = fmt::format("layer {}, head {}", l + 1, h + 1);
        heads.rows.push_back({name + ", score", cells_of(head.scores, head.seen, columns, false)});
        heads.rows.push_back({name + ", weight", cells_of(head.weights, head.seen, columns, true)});
      }
    }
    heads.columns = numbered_columns(columns);
    if (!choice.is_whole) heads = with_columns(heads, columns_to_show(heads));

    TraceSection opening{
        fmt::format("Where it failed: pass {}, position {}", pass.number, at.position),
        {blocks_table({"What each step changed there", "step"}, pass.layout, steps,
                      failed_at.block)}};
    std::vector<std::string> always_zero;
    for (const auto& [name, block] : pass.layout.blocks()) {
      if (std::ranges::count(opening.tables.front().columns, name) == 0)
        always_zero.push_back(name);
    }
    if (!always_zero.empty())
      opening.tables.push_back({fmt::format("These stayed 0: {}.", fmt::join(always_zero, ", "))});
    if (columns > 0) opening.tables.push_back(heads);
    return opening;
  }
};

}  // namespace

TraceSection section_of(const RecordedPass& pass, const TraceChoice& choice,
                        const Where& failed_at) {
  return PassTables{pass, choice, failed_at}.section();
}

std::optional<TraceSection> failure_section_of(const RecordedPass& pass, const Where& failed_at,
                                               std::size_t passes, bool is_whole) {
  const TraceChoice everything{.is_whole = is_whole};
  const PassTables tables{pass, everything, failed_at};
  const auto at =
      std::ranges::find(pass.positions, failed_at.position, &RecordedPosition::position);
  if (at != pass.positions.end()) return tables.failed_section(*at);
  if (pass.length > 0 || passes == 1) return {};
  return TraceSection{fmt::format("Where it failed: after pass {}", pass.number),
                      tables.part_tables()};
}

}  // namespace lemmacheck::detail
