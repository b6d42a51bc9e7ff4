#pragma once

namespace lemmacheck::detail {

/// Runs all three models on the paper's four tasks at several sizes, and prints what each took.
/// Returns 1 if a model disagrees with direct evaluation.
int compare_command(bool json);

}  // namespace lemmacheck::detail
