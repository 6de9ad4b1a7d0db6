// Wine's <windows.h>, with three functions that Microsoft's has and it lacks.
#include_next <windows.h>

BOOL WINAPI IsThreadAFiber(void);
BOOL WINAPI SetThreadStackGuarantee(ULONG *bytes);
void WINAPI GetCurrentThreadStackLimits(ULONG_PTR *low, ULONG_PTR *high);
