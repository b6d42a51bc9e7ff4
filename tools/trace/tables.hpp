#pragma once

#include "tools/trace/recorder.hpp"

// The tables of one recorded pass.

namespace lemmacheck::detail {

/// `failed_at` is empty unless this is the pass that failed.
TraceSection section_of(const RecordedPass& pass, const TraceChoice& choice,
                        const Where& failed_at);

/// The place that failed, to open a trace with. Nothing if the assertion does not narrow it down.
std::optional<TraceSection> failure_section_of(const RecordedPass& pass, const Where& failed_at,
                                               std::size_t passes, bool is_whole);

}  // namespace lemmacheck::detail
