/* Deletes the families' Leases in the hook's own namespace, after an uninstall. A Lease that is still renewed stays, as
 * another operator may hold it. */
#pragma once

void leases_delete(void);
