#pragma once

namespace lemmacheck::detail {

/// Long work calls this between its steps. A host may set it to throw, as Python does on Ctrl-C.
inline void (*allow_interruption)() = [] {};

}  // namespace lemmacheck::detail
