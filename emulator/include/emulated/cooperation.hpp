// How threads work together beyond a block's barrier: what PTX, cooperative groups and pipelines
// ask of the emulator. Each call checks its memory like any other access.
#pragma once

#include <cstddef>
#include <cstdint>

#include "atomics.hpp"
#include "keywords.hpp"

namespace kassay::emulator {

/// Lets other threads run. Volatile reads and atomics that see no change do so by themselves.
__device__ void yield_thread();

[[noreturn]] __device__ void exit_thread();

/// An atomic store of up to 16 bytes, in one piece.
__device__ void store_past_cache(void* address, const void* value, std::size_t size, Scope scope);

/// The grid's barrier, whole and in halves. Each is a finding unless the launch is cooperative.
__device__ void synchronise_grid();
__device__ void arrive_in_grid();
__device__ void wait_in_grid();
__device__ bool is_cooperative();

/// The halves of the barrier of a cluster, whose shape is `position.cluster_shape`.
__device__ void arrive_in_cluster();
__device__ void wait_in_cluster();
/// The same place in the shared memory of the cluster's block of this rank.
__device__ void* map_shared(const void* address, unsigned rank);

/// One of the block's barriers for some of its threads. PTX has numbers 0 to 15, and any other is
/// free for use. Returns the number of votes, if it waits.
__device__ int meet_at_barrier(unsigned number, unsigned threads, bool waits, bool vote = false);

// An mbarrier: 8 bytes of shared memory, whose contents are the emulator's.
__device__ void start_mbarrier(void* barrier, unsigned arrivals);
__device__ void end_mbarrier(void* barrier);
/// Returns a token, in which bit 0 is the phase's parity, and bits 32 and up were pending before.
__device__ std::uint64_t arrive_at_mbarrier(void* barrier, unsigned arrivals, bool drops_out);
/// Adds to the bytes that the phase waits for. A negative number has arrived.
__device__ void expect_at_mbarrier(void* barrier, std::int64_t bytes);
/// Whether the phase of this parity has ended. If it has not, other threads run first.
__device__ bool test_mbarrier(void* barrier, unsigned parity);

/// Starts a copy, and fills the target with zeros beyond `source_bytes`. Any use of the target is a
/// race until the copy has been waited for.
__device__ void copy_async(void* target, const void* source, std::size_t bytes,
                           std::size_t source_bytes);
/// Makes a group of the thread's copies that are in none.
__device__ void commit_copies();
/// Waits for all of the thread's groups but the newest few.
__device__ void wait_for_copies(unsigned groups_left);
/// The thread's copies so far end with the mbarrier's current phase. That is no arrival.
__device__ void end_copies_with(void* barrier);
/// A bulk copy, which ends with the mbarrier's current phase and counts its bytes there.
__device__ void copy_in_bulk(void* target, const void* source, std::size_t bytes, void* barrier);

enum class Window : std::uint8_t { global, shared, constant, local };

__device__ Window window_of(const void* address);

/// Between a pointer to shared memory and the 32 bits by which PTX knows it.
__device__ std::uint32_t to_shared_address(const void* address);
__device__ void* from_shared_address(std::uint32_t address);

/// Reports that the emulator does not support `what`, which ends the thread or the program.
[[noreturn]] __host__ __device__ void refuse(const char* what);

}  // namespace kassay::emulator
