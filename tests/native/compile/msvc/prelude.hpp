// As prelude.h, for C++. Microsoft's C++ library is not to be had, so MinGW's is included first.
// From then on the compiler passes for Microsoft's, with the macros of <windows.h> in the way.
#include <windows.h>

#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>
#include <version>
#ifdef __cpp_impl_coroutine
#include <coroutine>
#endif

#include "prelude.h"

#undef __GNUC__
#undef __declspec
#undef __forceinline
#define _MSC_VER 1930
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
