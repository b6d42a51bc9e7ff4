#pragma once

// All that a file of claims needs.

#include <algorithm>
#include <string>
#include <vector>

#include <rapidcheck.h>

#include "formats/load_safetensors.hpp"
#include "generators/approximators.hpp"
#include "generators/classes.hpp"
#include "generators/digraphs.hpp"
#include "generators/graphs.hpp"
#include "generators/integers.hpp"
#include "generators/machines.hpp"
#include "generators/notation.hpp"
#include "generators/numbers.hpp"
#include "generators/operations.hpp"
#include "generators/sequences.hpp"
#include "generators/shrinking.hpp"
#include "generators/tasks.hpp"
#include "generators/transformers.hpp"
#include "harness/claim.hpp"
#include "harness/detail/rapidcheck_bridge.hpp"
#include "harness/expect.hpp"
#include "harness/paper.hpp"
#include "lib/construct/approximator.hpp"
#include "lib/construct/cot_compiler.hpp"
#include "lib/construct/gate.hpp"
#include "lib/construct/latent_compiler.hpp"
#include "lib/construct/retrieval.hpp"
#include "lib/construct/selector.hpp"
#include "lib/construct/side_by_side.hpp"
#include "lib/graph/graph.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/encoder.hpp"
#include "lib/transformer/fields.hpp"
#include "lib/transformer/form.hpp"
#include "prove/circuit/every_input.hpp"
#include "prove/every_length.hpp"
#include "prove/solver.hpp"
