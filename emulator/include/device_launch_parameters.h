#pragma once

#include "emulated/kernel.hpp"
