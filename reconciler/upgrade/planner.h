/* The planner turns the tables of a commit into the rows that docs/dev/planner.md describes. It joins the
 * maintenance of nodes, in reconciler/nodes, to the repairs and to the strategies that this program has. */
#pragma once

/* Takes in the commit's changes. */
void planner_read(double now);
/* Does that, and then decides and puts the rows. */
void planner_update(double now);
/* Frees all that the planner holds. */
void planner_forget(void);
