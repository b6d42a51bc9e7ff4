#pragma once

#include <string>
#include <string_view>

namespace lemmacheck::detail {

/// Text that stays text in HTML and SVG, between tags or in a quoted attribute.
std::string escaped(std::string_view text);

}  // namespace lemmacheck::detail
