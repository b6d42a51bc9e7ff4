#include "tools/report/figure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

auto& figures() {
  static std::vector<std::pair<std::string, std::function<std::string()>>> declared;
  return declared;
}

std::string svg_element(double width, double height, const std::string& title,
                        const std::string& body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(role="img" font-family="sans-serif" font-size="12"><title>{2}</title>)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>{3}</svg>)",
      width, height, escaped(title), '\n' + body);
}

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const char* colour = "#1f2328") {
  return fmt::format(R"(<text x="{:g}" y="{:g}" text-anchor="{}" fill="{}">{}</text>)", x, y,
                     anchor, colour, escaped(text)) +
         '\n';
}

// Maps the whole numbers around some values onto a stretch of pixels.
struct Axis {
  double first_pixel;
  double last_pixel;
  int least = 0;
  int most = 1;

  void include(const Rational& x) {
    least = std::min(least, static_cast<int>(std::floor(x.to_double())));
    most = std::max(most, static_cast<int>(std::ceil(x.to_double())));
  }
  double scale() const { return (last_pixel - first_pixel) / (most - least); }
  double pixel(double x) const { return first_pixel + (x - least) * scale(); }
};

std::string grid(const Axis& x, const Axis& y) {
  std::string text;
  for (int tick = x.least; tick <= x.most; ++tick) {
    text += fmt::format(R"(<path d="M{:g} {}V{}" stroke="#d8dee4"/>)", x.pixel(tick), y.first_pixel,
                        y.last_pixel);
    text += label(x.pixel(tick), y.first_pixel + 20, "middle", std::to_string(tick));
  }
  for (int tick = y.least; tick <= y.most; ++tick) {
    text += fmt::format(R"(<path d="M{} {:g}H{}" stroke="#d8dee4"/>)", x.first_pixel, y.pixel(tick),
                        x.last_pixel);
    text += label(x.first_pixel - 10, y.pixel(tick) + 4, "end", std::to_string(tick));
  }
  return text;
}

// The points stay the computed values, and the transform places them.
std::string polyline(const Curve& curve, const char* stroke, const Axis& x, const Axis& y) {
  std::string points;
  for (const auto& [at, value] : curve.points)
    points += fmt::format("{:.4g},{:.4g} ", at.to_double(), value.to_double());
  return fmt::format(
             R"svg(<polyline transform="matrix({:g} 0 0 {:g} {:g} {:g})" fill="none" )svg"
             R"svg(vector-effect="non-scaling-stroke" {} points="{}"><title>{}</title></polyline>)svg",
             x.scale(), y.scale(), x.pixel(0), y.pixel(0), stroke, points, escaped(curve.name)) +
         '\n';
}

}  // namespace

std::string plot_svg(const Plot& plot) {
  // The dashes tell the curves apart without colour.
  constexpr std::array strokes{R"(stroke="#c2410c" stroke-width="2.5" stroke-dasharray="7 4")",
                               R"(stroke="#0969da" stroke-width="2.5")",
                               R"(stroke="#57606a" stroke-width="2.5" stroke-dasharray="2 3")"};
  constexpr const char* band = R"(stroke="#c8e9cf" stroke-width="12")";
  Axis x{36, 384};
  Axis y{236, 44, -1};
  for (const auto* curves : {&plot.curves, &plot.wanted}) {
    for (const Curve& curve : *curves) {
      for (const auto& [at, value] : curve.points) {
        x.include(at);
        y.include(value);
      }
    }
  }
  std::string body =
      label(210, 22, "middle", plot.title) + grid(x, y) + label(210, 272, "middle", plot.x_name);
  double line = 276;
  const auto add_to_legend = [&](const Curve& curve, const char* stroke) {
    line += 19;
    body += fmt::format(R"(<path d="M36 {}h30" {}/>)", line - 4, stroke) +
            label(74, line, "start", curve.name);
  };
  for (const Curve& curve : plot.wanted) body += polyline(curve, band, x, y);
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    body += polyline(plot.curves[i], strokes.at(i), x, y);
    add_to_legend(plot.curves[i], strokes.at(i));
  }
  if (!plot.wanted.empty()) add_to_legend(plot.wanted.front(), band);
  return svg_element(400, line + 14, plot.title, body);
}

std::string residual_svg(const Layout& layout, const std::vector<Stage>& stages) {
  constexpr double cell = 26;
  constexpr double left = 108;
  std::size_t longest = 2;
  for (const auto& [name, block] : layout.blocks()) longest = std::max(longest, block.size);
  const double column = cell * static_cast<double>(longest) + 20;
  const auto x_of = [&](std::size_t stage) { return left + column * static_cast<double>(stage); };

  std::string body;
  for (std::size_t k = 0; k < stages.size(); ++k)
    body += label(x_of(k) + (column - 20) / 2, 20, "middle", stages[k].name);
  double y = 30;
  for (const auto& [name, block] : layout.blocks()) {
    body += label(left - 12, y + 16, "end", name);
    for (std::size_t k = 0; k < stages.size(); ++k) {
      const Vector values = slice(stages[k].state, block);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double x = x_of(k) + cell * static_cast<double>(i);
        const Rational& value = values[i];
        std::string_view colour = "#f1f3f5";
        if (value > 0) colour = "#b6dcff";
        if (value < 0) colour = "#ffd8b5";
        body +=
            fmt::format(R"(<rect x="{}" y="{}" width="{}" height="24" fill="{}" stroke="#fff"/>)",
                        x, y, cell, colour);
        body += label(x + cell / 2, y + 16, "middle", value.to_string(),
                      value == 0 ? "#6e7781" : "#1f2328");
      }
      if (k == 0 || values == slice(stages[k - 1].state, block)) continue;
      body +=
          fmt::format(R"(<rect class="changed" x="{}" y="{}" width="{}" height="24" fill="none" )"
                      R"(stroke="#1f2328" stroke-width="2"/>)",
                      x_of(k), y, cell * static_cast<double>(block.size));
    }
    y += 29;
  }
  return svg_element(x_of(stages.size()), y + 4, "The residual stream, by block and stage", body);
}

Figure::Figure(const std::string& about, const std::string& title, const std::string& caption,
               const Draw& draw) {
  figures().emplace_back(about, [=] {
    return fmt::format("<figure><figcaption><h4>{}</h4><p>{}</p></figcaption>\n{}\n</figure>\n",
                       escaped(title), escaped(caption), fmt::join(draw(), "\n"));
  });
}

std::string figures_html(const std::string& id) {
  std::string html;
  for (const auto& [about, figure] : figures()) {
    if (about == id) html += figure();
  }
  return html;
}

}  // namespace lemmacheck::detail
