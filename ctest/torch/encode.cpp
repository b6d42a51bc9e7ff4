// Reads a case with a model, an arithmetic and tokens, and prints the logits as fractions. An
// irrational one is cut to 256 bits.

#include <iostream>

#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "lib/model/encoder.hpp"

int main() {
  using namespace lemmacheck;
  for (std::string line; std::getline(std::cin, line);) {
    const Json json = Json::parse(line);
    const JsonReader in(json);
    Json rows = Json::array();
    for (const Trace& trace :
         encode(detail::load<Transformer>(in["model"]), in["tokens"].naturals(),
                detail::load<NumberSystem>(in["arithmetic"]))) {
      Json& row = rows.emplace_back(Json::array());
      for (const Real& logit : trace.logits) row.push_back(logit.bounds(256).low.to_string());
    }
    std::cout << rows << '\n' << std::flush;
  }
}
