// The build step between the preprocessor and the compiler.
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "emulator/rewriter/rewrite.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: kassay_rewrite PREPROCESSED_CUDA OUTPUT");
  std::ostringstream source;
  if (!(source << std::ifstream(argv[1]).rdbuf())) {
    throw std::runtime_error(std::string("cannot read ") + argv[1]);
  }
  const std::string rewritten = kassay::emulator::rewrite(source.view());
  if (!(std::ofstream(argv[2]) << rewritten << std::flush)) {
    throw std::runtime_error(std::string("cannot write ") + argv[2]);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
