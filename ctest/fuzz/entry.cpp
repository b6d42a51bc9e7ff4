#include "ctest/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  lemmacheck::fuzz::try_input(std::string(data, data + size));
  return 0;
}
