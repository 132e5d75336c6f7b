// Streams and events.
#pragma once

#include "errors.h"

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01
#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaEventInterprocess 0x04
#define cudaEventRecordDefault 0x00
#define cudaEventRecordExternal 0x01
#define cudaEventWaitDefault 0x00
#define cudaEventWaitExternal 0x01

#define CUDART_CB
typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

KASSAY_CALL(cudaStreamCreate, cudaStream_t* stream);
KASSAY_CALL(cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags);
KASSAY_CALL(cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority);
KASSAY_CALL(cudaDeviceGetStreamPriorityRange, int* least, int* greatest);
KASSAY_CALL(cudaStreamGetFlags, cudaStream_t stream, unsigned* flags);
KASSAY_CALL(cudaStreamGetPriority, cudaStream_t stream, int* priority);
KASSAY_CALL(cudaStreamGetDevice, cudaStream_t stream, int* device);
KASSAY_CALL(cudaStreamGetId, cudaStream_t stream, unsigned long long* id);
KASSAY_CALL(cudaStreamQuery, cudaStream_t stream);
KASSAY_CALL(cudaStreamSynchronize, cudaStream_t stream);
KASSAY_CALL(cudaStreamDestroy, cudaStream_t stream);
KASSAY_CALL(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void* data);
KASSAY_CALL(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback, void* data,
            unsigned flags);

KASSAY_CALL(cudaEventCreate, cudaEvent_t* event);
KASSAY_CALL(cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags);
KASSAY_CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream KASSAY_DEFAULT(nullptr));
KASSAY_CALL(cudaEventRecordWithFlags, cudaEvent_t event,
            cudaStream_t stream KASSAY_DEFAULT(nullptr), unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
            unsigned flags KASSAY_DEFAULT(0));
KASSAY_CALL(cudaEventQuery, cudaEvent_t event);
KASSAY_CALL(cudaEventSynchronize, cudaEvent_t event);
KASSAY_CALL(cudaEventElapsedTime, float* milliseconds, cudaEvent_t start, cudaEvent_t end);
KASSAY_CALL(cudaEventDestroy, cudaEvent_t event);

/// From now on, the null stream is the thread's own in the whole program.
KASSAY_C_LINKAGE void kassay_default_to_per_thread_streams(void);

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
__attribute__((constructor(101))) static void kassay_choose_default_stream(void) {
  kassay_default_to_per_thread_streams();
}
#endif
