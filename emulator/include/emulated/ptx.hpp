// What inline PTX is translated into. emulator/rewriter/ptx_table.cpp says which instruction calls
// what. A function's template arguments are the instruction's types, and then its other modifiers.
#pragma once

#include "ptx/arithmetic.hpp"
#include "ptx/conversions.hpp"
#include "ptx/logic.hpp"
#include "ptx/memory.hpp"
#include "ptx/threads.hpp"
