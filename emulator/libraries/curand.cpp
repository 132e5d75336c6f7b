// A stand-in for cuRAND's API for the host, on the generators of its API for devices.
#include <algorithm>
#include <array>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <cstdio>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "emulator/api/operand.hpp"
#include "emulator/include/curand_kernel.h"
#include "emulator/libraries/library.hpp"
#include "emulator/memory/heap.hpp"

using namespace kassay::emulator;

namespace {

/// Joe and Kuo's, of which Boost has the first 3667 dimensions.
using SobolTable = boost::random::detail::qrng_tables::sobol;

template <class Word>
using Directions = std::array<Word, 8 * sizeof(Word)>;

template <class Word>
Directions<Word> directions_of(unsigned dimension) {
  constexpr int bits = 8 * sizeof(Word);
  const unsigned polynomial = dimension == 0 ? 1 : SobolTable::polynomial(dimension - 1);
  const int degree = std::bit_width(polynomial) - 1;
  Directions<Word> directions = {};
  for (int i = 0; i < bits; ++i) {
    if (dimension == 0 || i < degree) {
      directions[i] = static_cast<Word>(dimension == 0 ? 1 : SobolTable::minit(dimension - 1, i))
                      << (bits - 1 - i);
      continue;
    }
    directions[i] = directions[i - degree] >> degree;
    for (int back = 1; back <= degree; ++back) {
      if ((polynomial >> (degree - back) & 1) != 0) directions[i] ^= directions[i - back];
    }
  }
  return directions;
}

/// Never destroyed, since programs keep pointers into it.
template <class Word>
std::vector<Directions<Word>>& all_directions() {
  static auto& table = *new std::vector<Directions<Word>>;
  while (table.size() < SobolTable::max_dimension)
    table.push_back(directions_of<Word>(table.size()));
  return table;
}

enum class Distribution { bits, uniform, normal, log_normal };

/// What one call asks for.
template <class T>
struct Request {
  Distribution distribution;
  T* out;
  size_t count;
  T mean = 0, deviation = 1;

  bool is_normal() const { return distribution >= Distribution::normal; }

  template <class State>
  T draw(State& state) const {
    if constexpr (std::is_integral_v<T>) {
      return curand(&state);
    } else if (is_normal()) {
      const T value = mean + deviation * (std::is_same_v<T, float>
                                              ? curand_normal(&state)
                                              : static_cast<T>(curand_normal_double(&state)));
      return distribution == Distribution::normal ? value : std::exp(value);
    } else if constexpr (std::is_same_v<T, float>) {
      return curand_uniform(&state);
    } else if constexpr (std::is_same_v<State, curandStatePhilox4_32_10>) {
      return next_53_bits(state);
    } else {
      return curand_uniform_double(&state);
    }
  }
};

/// A pseudo-random sequence, which takes turns among subsequences as the manual's ordering has it.
template <class State, size_t Subsequences, size_t InTurn>
class Interleaved {
 public:
  Interleaved(unsigned long long seed, unsigned long long offset)
      : seed_(seed), offset_(offset), turn_(offset / InTurn % Subsequences) {}

  template <class T>
  void fill(const Request<T>& request) {
    const size_t in_turn = InTurn > 1 ? InTurn : request.is_normal() ? 2 : 1;
    for (size_t i = 0; i < request.count; ++i) {
      request.out[i] = request.draw(current());
      if (++drawn_ < in_turn) continue;
      drawn_ = 0;
      turn_ = (turn_ + 1) % Subsequences;
    }
  }

 private:
  /// Each is seeded at its first use.
  State& current() {
    while (states_.size() <= turn_) {
      const unsigned long long round = Subsequences * InTurn, start = states_.size() * InTurn;
      const unsigned long long in_last_round =
          std::clamp<unsigned long long>(offset_ % round, start, start + InTurn) - start;
      State state;
      curand_init(seed_, states_.size(), offset_ / round * InTurn + in_last_round, &state);
      states_.push_back(state);
    }
    return states_[turn_];
  }

  unsigned long long seed_, offset_;
  size_t turn_, drawn_ = offset_ % InTurn;
  std::vector<State> states_;
};

/// The results hold all the points' first coordinates, then their second, and so on.
template <class Word>
struct Quasi {
  unsigned dimensions;
  unsigned long long offset;

  template <class T>
  void fill(const Request<T>& request) {
    const size_t points = request.count / dimensions;
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
      Sobol<Word> state;
      curand_init(directions_of<Word>(dimension).data(), offset, &state);
      std::generate_n(request.out + dimension * points, points,
                      [&] { return request.draw(state); });
    }
    offset += points;
  }
};

using Sequence = std::variant<
    Interleaved<curandStateXORWOW, 4096, 1>, Interleaved<curandStateMRG32k3a, 81920, 1>,
    Interleaved<curandStatePhilox4_32_10, 65536, 4>, Quasi<unsigned>, Quasi<unsigned long long>>;

struct Generator {
  curandRngType_t type;
  bool is_on_host;
  cudaStream_t stream = nullptr;
  unsigned long long seed = 0, offset = 0;
  unsigned dimensions = 1;
  std::shared_ptr<Sequence> sequence = {};  ///< Null after a setting has changed.

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }

  /// Philox stands in for the Mersenne twisters.
  Sequence start() const {
    if (type == CURAND_RNG_QUASI_SOBOL64) return Quasi<unsigned long long>{dimensions, offset};
    if (is_quasi()) return Quasi<unsigned>{dimensions, offset};
    if (type <= CURAND_RNG_PSEUDO_XORWOW) return Sequence(std::in_place_index<0>, seed, offset);
    if (type == CURAND_RNG_PSEUDO_MRG32K3A) return Sequence(std::in_place_index<1>, seed, offset);
    return Sequence(std::in_place_index<2>, seed, offset);
  }
};

using Generators = Handles<curandGenerator_t, Generator>;

curandStatus_t with_generator(const char* name, curandGenerator_t handle,
                              const std::function<curandStatus_t(Generator&)>& action) {
  return library_call(name, CURAND_STATUS_LAUNCH_FAILURE, [&] {
    Generator* const generator = Generators::find(handle);
    return generator == nullptr ? CURAND_STATUS_NOT_INITIALIZED : action(*generator);
  });
}

curandStatus_t create(const char* name, curandGenerator_t* handle, curandRngType_t type,
                      bool is_on_host) {
  return library_call(name, CURAND_STATUS_INITIALIZATION_FAILED, [&] {
    if (type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
      throw unsupported("scrambled Sobol sequences");
    if (type < CURAND_RNG_PSEUDO_DEFAULT) return CURAND_STATUS_TYPE_ERROR;
    static constinit bool has_told = false;
    if ((type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937) &&
        !std::exchange(has_told, true)) {
      std::fputs(
          "kassay: Philox stands in for cuRAND's Mersenne twisters, so a GPU gives other numbers\n",
          stderr);
    }
    *handle = Generators::create({type, is_on_host});
    return CURAND_STATUS_SUCCESS;
  });
}

template <class T>
curandStatus_t generate(const char* name, curandGenerator_t handle, const Request<T>& request) {
  return with_generator(name, handle, [&](Generator& generator) {
    if (std::is_integral_v<T> && (sizeof(T) == 8) != (generator.type == CURAND_RNG_QUASI_SOBOL64))
      return CURAND_STATUS_TYPE_ERROR;
    const size_t multiple = generator.is_quasi()  ? generator.dimensions
                            : request.is_normal() ? 2
                                                  : 1;
    if (request.count % multiple != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (request.count == 0) return CURAND_STATUS_SUCCESS;
    if (!generator.sequence) generator.sequence = std::make_shared<Sequence>(generator.start());
    const auto fill = [request, sequence = generator.sequence] {
      std::visit([&](auto& kind) { kind.fill(request); }, *sequence);
    };
    if (generator.is_on_host) {
      if (heap.find(request.out) != nullptr)
        throw Fault{Kind::host_access, "a host generator's output must be in host memory"};
      fill();
      return CURAND_STATUS_SUCCESS;
    }
    const auto run = [=] {
      Operand("output", request.out, request.count * sizeof(T)).write(0, request.count * sizeof(T));
      fill();
      count_library_call(name);
    };
    submit(library_stream(generator.stream), name, run, request.count);
    return CURAND_STATUS_SUCCESS;
  });
}

template <class Word, class Vectors>
curandStatus_t give_directions(const char* name, Vectors** vectors, bool is_plain) {
  return library_call(name, CURAND_STATUS_INTERNAL_ERROR, [&] {
    if (!is_plain) throw unsupported("that set of direction vectors");
    *vectors = reinterpret_cast<Vectors*>(all_directions<Word>().data());
    return CURAND_STATUS_SUCCESS;
  });
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return destroy_handle<Generators>(__func__, generator) ? CURAND_STATUS_SUCCESS
                                                         : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandSetStream(curandGenerator_t handle, cudaStream_t stream) {
  return with_generator(__func__, handle, [&](Generator& generator) {
    generator.stream = stream;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t handle,
                                                  unsigned long long seed) {
  return with_generator(__func__, handle, [&](Generator& generator) {
    if (generator.is_quasi()) return CURAND_STATUS_TYPE_ERROR;
    generator.seed = seed;
    generator.sequence.reset();
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t handle, unsigned long long offset) {
  return with_generator(__func__, handle, [&](Generator& generator) {
    generator.offset = offset;
    generator.sequence.reset();
    return CURAND_STATUS_SUCCESS;
  });
}

/// Every ordering gives the default one's results.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t handle, curandOrdering_t ordering) {
  return with_generator(__func__, handle, [&](const Generator& generator) {
    return generator.is_quasi() == (ordering == CURAND_ORDERING_QUASI_DEFAULT)
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_OUT_OF_RANGE;
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t handle,
                                                       unsigned dimensions) {
  return with_generator(__func__, handle, [&](Generator& generator) {
    if (!generator.is_quasi()) return CURAND_STATUS_TYPE_ERROR;
    if (dimensions == 0) return CURAND_STATUS_OUT_OF_RANGE;
    if (dimensions > SobolTable::max_dimension) throw unsupported("more than 3667 dimensions");
    generator.dimensions = dimensions;
    generator.sequence.reset();
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t handle) {
  return with_generator(__func__, handle, [](Generator&) { return CURAND_STATUS_SUCCESS; });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
  return generate<unsigned>(__func__, generator, {Distribution::bits, out, count});
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* out,
                                      size_t count) {
  return generate<unsigned long long>(__func__, generator, {Distribution::bits, out, count});
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define REALS(suffix, T)                                                                          \
  curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, T* out,               \
                                               size_t count) {                                    \
    return generate<T>(__func__, generator, {Distribution::uniform, out, count});                 \
  }                                                                                               \
  curandStatus_t curandGenerateNormal##suffix(curandGenerator_t generator, T* out, size_t count,  \
                                              T mean, T deviation) {                              \
    return generate<T>(__func__, generator, {Distribution::normal, out, count, mean, deviation}); \
  }                                                                                               \
  curandStatus_t curandGenerateLogNormal##suffix(curandGenerator_t generator, T* out,             \
                                                 size_t count, T mean, T deviation) {             \
    return generate<T>(__func__, generator,                                                       \
                       {Distribution::log_normal, out, count, mean, deviation});                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

REALS(, float)
REALS(Double, double)

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return give_directions<unsigned>(__func__, vectors, set == CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return give_directions<unsigned long long>(__func__, vectors,
                                             set == CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}

curandStatus_t curandGetVersion(int* version) {
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}
