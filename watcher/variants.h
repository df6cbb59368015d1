/* Puts into the classes what the renderer must know to give nodes a variant of a DaemonSet.
 *
 * Classes tell apart the nodes that an overlay's `nodes` selects. A node that is changing from one DaemonSet to
 * another, or is due to, also gets marks that say which pods it still has. They come in the same commit as the node's
 * label, so a class without such a mark is proof that the pod is gone. With no variant, no node is looked at. */
#pragma once

/* Follows the rows that have changed since the last commit. */
void variants_settle(void);
