#include <fmt/format.h>
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <thread>

#include "harness/support/errors.hpp"
#include "simulation/ranks/launcher.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::ranks {
namespace {

using namespace std::chrono_literals;

/// Directions have their own tags, since both neighbours can be one rank.
enum Tag { leftward, rightward, gathered, failed };

bool started = false;

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw EnvironmentError(fmt::format("MPI: {}", text.data()));
}

/// Messages are counted in 64-bit words, of which an int can count 16 GiB.
int words_in(std::size_t bytes) {
  if (bytes / 8 > std::numeric_limits<int>::max()) {
    throw EnvironmentError("an MPI message would exceed 16 GiB; use more ranks");
  }
  return static_cast<int>(bytes / 8);
}

bool wants_host_buffers() {
  const char* variable = std::getenv("KASSAY_MPI_HOST_BUFFERS");
  const std::string value = variable ? variable : "";
  if (value.empty() || value == "0" || value == "1") return value == "1";
  throw InputError(fmt::format("KASSAY_MPI_HOST_BUFFERS is '{}'; expected 0 or 1", value));
}

World join() {
  World joined;
  if (launched_ranks() <= 1) return joined;
  joined.forces_host_buffers = wants_host_buffers();
  int provided = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &joined.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &joined.size);
  if (joined.size != launched_ranks()) {
    MPI_Finalize();
    throw EnvironmentError(fmt::format(
        "the launcher started {} processes, but MPI sees {}, so they would repeat one another's "
        "work; use the mpirun of {}, or srun with an --mpi option that suits it",
        launched_ranks(), joined.size, library()));
  }
  started = true;
  MPI_Comm node = MPI_COMM_NULL;
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  MPI_Comm_rank(node, &joined.local_rank);
  MPI_Comm_size(node, &joined.local_size);
  MPI_Comm_free(&node);
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  joined.cuda_aware = MPIX_Query_cuda_support() == 1;
#endif
  return joined;
}

double reduce(double value, MPI_Op operation) {
  if (started) check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD));
  return value;
}

/// Tells the others that this rank has failed, and gives those that say the same within a moment.
std::vector<int> failed_ranks() {
  const World& all = world();
  for (int other = 0; other < all.size; ++other) {
    if (other == all.rank) continue;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, other, failed, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  std::vector<int> known{all.rank};
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (std::ssize(known) < all.size && std::chrono::steady_clock::now() < deadline) {
    int arrived = 0;
    MPI_Status notice;
    MPI_Iprobe(MPI_ANY_SOURCE, failed, MPI_COMM_WORLD, &arrived, &notice);
    if (arrived) {
      MPI_Recv(nullptr, 0, MPI_BYTE, notice.MPI_SOURCE, failed, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      known.push_back(notice.MPI_SOURCE);
    } else {
      std::this_thread::sleep_for(1ms);
    }
  }
  return known;
}

}  // namespace

const World& world() {
  static const World joined = join();
  return joined;
}

std::string library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

void exchange(const Transfer& left, const Transfer& right) {
  const auto shift = [](const Transfer& to, const Transfer& from, Tag tag) {
    check(MPI_Sendrecv(to.send.data(), words_in(to.send.size()), MPI_UINT64_T,
                       to.neighbour.value_or(MPI_PROC_NULL), tag, from.receive.data(),
                       words_in(from.receive.size()), MPI_UINT64_T,
                       from.neighbour.value_or(MPI_PROC_NULL), tag, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE));
  };
  if (!started) return;
  shift(left, right, leftward);
  shift(right, left, rightward);
}

std::vector<Array> gather(const Array& array) {
  if (world().rank != 0) {
    check(
        MPI_Send(array.data(), words_in(array.bytes()), MPI_UINT64_T, 0, gathered, MPI_COMM_WORLD));
    return {};
  }
  std::vector<Array> parts{array};
  for (int other = 1; other < world().size; ++other) {
    MPI_Status message;
    int words = 0;
    check(MPI_Probe(other, gathered, MPI_COMM_WORLD, &message));
    MPI_Get_count(&message, MPI_UINT64_T, &words);
    const Array& part = parts.emplace_back(
        array.type(), Shape{words / static_cast<Index>(size_of(array.type()) / 8)});
    check(MPI_Recv(part.data(), words, MPI_UINT64_T, other, gathered, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE));
  }
  return parts;
}

double sum(double value) { return reduce(value, MPI_SUM); }

double maximum(double value) { return reduce(value, MPI_MAX); }

void finish() {
  if (!started) return;
  // A rank that is already finalising could not be ended cleanly by one that fails later.
  check(MPI_Barrier(MPI_COMM_WORLD));
  MPI_Finalize();
}

void fail(int status, const std::string& message) {
  if (!started) return print_error(message);
  const std::vector<int> known = failed_ranks();
  const bool first = std::ranges::min(known) == world().rank;
  if (std::ssize(known) == world().size) {
    if (first) print_error(message);
    MPI_Finalize();
    return;
  }
  if (first) {
    print_error(fmt::format("rank {}: {}", world().rank, message));
  } else {
    std::this_thread::sleep_for(10s);  // The first ends this one meanwhile.
  }
  MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace kassay::ranks
