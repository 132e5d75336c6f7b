// The supported part of cuRAND's API for the host.
#pragma once
#define CURAND_H_

#include "cuda_runtime.h"

#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)

typedef struct curandGenerator_st* curandGenerator_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999,
} curandStatus_t;

typedef enum curandRngType {
  CURAND_RNG_TEST = 0,
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32 = 201,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202,
  CURAND_RNG_QUASI_SOBOL64 = 203,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204,
} curandRngType_t;

typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT = 101,
  CURAND_ORDERING_PSEUDO_SEEDED = 102,
  CURAND_ORDERING_PSEUDO_LEGACY = 103,
  CURAND_ORDERING_PSEUDO_DYNAMIC = 104,
  CURAND_ORDERING_QUASI_DEFAULT = 201,
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 = 102,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 = 104,
} curandDirectionVectorSet_t;

#define KASSAY_RAND(name, ...) KASSAY_FUNCTION(curandStatus_t, curand##name, __VA_ARGS__)

KASSAY_RAND(CreateGenerator, curandGenerator_t* generator, curandRngType_t type);
KASSAY_RAND(CreateGeneratorHost, curandGenerator_t* generator, curandRngType_t type);
KASSAY_RAND(DestroyGenerator, curandGenerator_t generator);
KASSAY_RAND(SetStream, curandGenerator_t generator, cudaStream_t stream);
KASSAY_RAND(SetPseudoRandomGeneratorSeed, curandGenerator_t generator, unsigned long long seed);
KASSAY_RAND(SetGeneratorOffset, curandGenerator_t generator, unsigned long long offset);
KASSAY_RAND(SetGeneratorOrdering, curandGenerator_t generator, curandOrdering_t ordering);
KASSAY_RAND(SetQuasiRandomGeneratorDimensions, curandGenerator_t generator, unsigned dimensions);
KASSAY_RAND(GenerateSeeds, curandGenerator_t generator);
KASSAY_RAND(Generate, curandGenerator_t generator, unsigned* out, size_t count);
KASSAY_RAND(GenerateLongLong, curandGenerator_t generator, unsigned long long* out, size_t count);
KASSAY_RAND(GenerateUniform, curandGenerator_t generator, float* out, size_t count);
KASSAY_RAND(GenerateUniformDouble, curandGenerator_t generator, double* out, size_t count);
KASSAY_RAND(GenerateNormal, curandGenerator_t generator, float* out, size_t count, float mean,
            float deviation);
KASSAY_RAND(GenerateNormalDouble, curandGenerator_t generator, double* out, size_t count,
            double mean, double deviation);
KASSAY_RAND(GenerateLogNormal, curandGenerator_t generator, float* out, size_t count, float mean,
            float deviation);
KASSAY_RAND(GenerateLogNormalDouble, curandGenerator_t generator, double* out, size_t count,
            double mean, double deviation);
KASSAY_RAND(GetDirectionVectors32, curandDirectionVectors32_t** vectors,
            curandDirectionVectorSet_t set);
KASSAY_RAND(GetDirectionVectors64, curandDirectionVectors64_t** vectors,
            curandDirectionVectorSet_t set);
KASSAY_RAND(GetVersion, int* version);

#undef KASSAY_RAND
