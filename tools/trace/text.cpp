// A trace in a terminal. A table that is too wide goes on below, with its row labels repeated.

#include "formats/text.hpp"

#include <algorithm>
#include <sstream>

#include "tools/trace/trace.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t margin = 2;  // holds the mark of the row that failed
constexpr std::size_t gap = 2;

// Its heading, and then a text for each row.
struct Column {
  std::vector<std::string> texts;
  std::size_t width = 0;
};

Column column_of(std::vector<std::string> texts, std::size_t widest) {
  Column column{std::move(texts)};
  for (std::string& text : column.texts) {
    text = on_one_line(text);
    column.width = std::clamp(columns_of(text), column.width, widest);
  }
  return column;
}

std::vector<std::string> lines_within(const std::string& text, std::size_t width) {
  if (columns_of(text) <= width) return {text};
  std::istringstream all(wrapped(text, 0, width));
  std::vector<std::string> lines;
  for (std::string line; std::getline(all, line);) lines.push_back(line);
  return lines;
}

std::string row_text(const std::vector<Column>& columns, std::size_t row, bool has_failed) {
  std::vector<std::vector<std::string>> cells;
  std::size_t height = 0;
  for (const Column& column : columns) {
    cells.push_back(lines_within(column.texts[row], column.width));
    height = std::max(height, cells.back().size());
  }
  std::string text;
  for (std::size_t k = 0; k < height; ++k) {
    std::string line = has_failed && k == 0 ? "> " : "  ";
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::string part = k < cells[c].size() ? cells[c][k] : "";
      line += part + std::string(columns[c].width + gap - columns_of(part), ' ');
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

// The first column has the labels. A row that has nothing in the others is left out.
std::string columns_text(const TraceTable& table, const std::vector<Column>& columns) {
  std::string text = row_text(columns, 0, false);
  for (std::size_t r = 1; r <= table.rows.size(); ++r) {
    const auto is_blank = [&](const Column& column) { return column.texts[r].empty(); };
    if (!std::all_of(columns.begin() + 1, columns.end(), is_blank))
      text += row_text(columns, r, table.rows[r - 1].has_failed);
  }
  return text;
}

std::string table_text(const TraceTable& table, std::size_t width) {
  std::string text = table.title.empty() ? "" : wrapped(table.title, 0, width);
  if (table.rows.empty()) return text;

  std::vector<std::string> labels{table.row_heading};
  for (const TraceTable::Row& row : table.rows) labels.push_back(row.label);
  const Column first = column_of(labels, width / 3);
  const std::size_t room = width - margin - first.width;

  std::vector<Column> beside{first};
  std::size_t used = 0;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::vector<std::string> texts{table.columns[c]};
    for (const TraceTable::Row& row : table.rows) texts.push_back(row.cells[c].text);
    Column column = column_of(texts, room - gap);
    if (used + gap + column.width > room) {
      text += columns_text(table, beside) + '\n';
      beside = {first};
      used = 0;
    }
    used += gap + column.width;
    beside.push_back(std::move(column));
  }
  return text + columns_text(table, beside);
}

// However few positions are shown, a model may be wide or deep.
std::string first_screens(std::string text, std::size_t width) {
  constexpr int most_lines = 200;
  std::size_t end = 0;
  for (int line = 0; line < most_lines && end < text.size(); ++line) end = text.find('\n', end) + 1;
  if (end >= text.size()) return text;
  const std::string remark = fmt::format("The trace goes on. {}", how_to_see_more);
  return text.erase(end) + '\n' + wrapped(remark, 0, width);
}

}  // namespace

std::string trace_text(const TraceView& view, std::size_t width, bool is_whole) {
  constexpr std::size_t narrowest = 20;
  width = std::max(width, narrowest);
  std::string text;
  bool has_values = false;
  for (const TraceSection& section : view) {
    if (!section.title.empty()) {
      text += '\n' + wrapped(section.title, 0, width);
      text += std::string(std::min(columns_of(section.title), width), '=') + '\n';
      has_values = true;
    }
    for (const TraceTable& table : section.tables) text += '\n' + table_text(table, width);
  }
  if (!is_whole) text = first_screens(std::move(text), width);
  return has_values ? text + '\n' + wrapped(trace_legend, 0, width) : text;
}

}  // namespace lemmacheck::detail
