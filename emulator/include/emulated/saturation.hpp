// Makes a real that is out of an integer's range convert to the nearest one, as on a device.
// x86 gives the lowest integer instead, and g++ has no option or hook that changes the result. So
// assembler macros take the place of its conversion instructions.
#pragma once

#if defined(__x86_64__) && defined(__CUDA_ARCH__) && !defined(__CUDA__)

// They keep the flags and the stack as they are, and use only xmm14 and xmm15, which
// the driver withholds from the compiler. Flipping every bit of the lowest integer gives
// the highest. A NaN gives the lowest, as on a device, except that from a float to an int it gives
// 0. The instruction does not say whether its result is unsigned, so a hook that runs before such a
// conversion leaves the real's bits, and those that must be flipped in it.
asm(R"(
.local kassay_substitution
.comm kassay_substitution, 32, 16
.pushsection .rodata
.balign 8
.Lkassay_limit32: .double 2147483648.0
.Lkassay_limit64: .double 9223372036854775808.0
.popsection

.macro kassay_saturate load, bits, source, target
  \load \source, %xmm15
  movapd %xmm15, %xmm14
  pcmpeqq kassay_substitution(%rip), %xmm14
  pand kassay_substitution+16(%rip), %xmm14
  pxor %xmm14, %xmm15
  pxor %xmm14, %xmm14
  movsd %xmm14, kassay_substitution+16(%rip)
  .ifc \load\bits, cvtss2sd32
    movapd %xmm15, %xmm14
    cmpordsd %xmm14, %xmm14
    andpd %xmm14, %xmm15
  .endif
  movsd .Lkassay_limit\bits(%rip), %xmm14
  cmplesd %xmm15, %xmm14
  cvttsd2si %xmm15, \target
  movd \target, %xmm15
  pxor %xmm14, %xmm15
  movd %xmm15, \target
.endm

# The commas inside an address split it into several arguments.
.macro kassay_replace instruction, load, bits
  .macro \instruction first, second, third, fourth
    .ifb \third
      kassay_saturate \load, \bits, "\first", \second
    .else
      .ifb \fourth
        kassay_saturate \load, \bits, "\first,\second", \third
      .else
        kassay_saturate \load, \bits, "\first,\second,\third", \fourth
      .endif
    .endif
  .endm
.endm

kassay_replace cvttsd2sil, movsd, 32
kassay_replace cvttsd2siq, movsd, 64
kassay_replace cvttss2sil, cvtss2sd, 32
kassay_replace cvttss2siq, cvtss2sd, 64
kassay_replace vcvttsd2sil, movsd, 32
kassay_replace vcvttsd2siq, movsd, 64
kassay_replace vcvttss2sil, cvtss2sd, 32
kassay_replace vcvttss2siq, cvtss2sd, 64
)");

namespace kassay::emulator {

[[gnu::visibility("hidden")]] extern double substitution[4] asm("kassay_substitution");

void substitute_for_unsigned(const void* check, unsigned long value, double* substitution);

/// Each file has its own, so that the macros need no register to reach `substitution`.
static void before_conversion(const void* check,
                              unsigned long value) asm("__ubsan_handle_float_cast_overflow");
[[gnu::used]] static void before_conversion(const void* check, unsigned long value) {
  substitute_for_unsigned(check, value, substitution);
}

}  // namespace kassay::emulator

#endif
