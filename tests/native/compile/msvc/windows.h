// Wine's <windows.h>, with the functions that Microsoft's has and it lacks.
#include_next <windows.h>

BOOL WINAPI IsThreadAFiber(void);
BOOL WINAPI SetThreadStackGuarantee(ULONG *bytes);
void WINAPI GetCurrentThreadStackLimits(ULONG_PTR *low, ULONG_PTR *high);
void __cdecl RtlRestoreContext(CONTEXT *context, EXCEPTION_RECORD *record);
BOOL WINAPI GetProcessMitigationPolicy(HANDLE process, PROCESS_MITIGATION_POLICY policy,
                                       void *buffer, SIZE_T size);
