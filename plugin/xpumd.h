/* Takes the cards' health from xpumd, which streams it. A warning or worse makes a card unhealthy, and a card that a
 * message does not mention keeps its verdict. */
#pragma once

/* Opens the stream unless it is open. It is called at each scan, so xpumd is never given up. */
void xpumd_refresh(void);
void xpumd_stop(void);
