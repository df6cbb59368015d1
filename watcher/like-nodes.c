#include "watcher/like-nodes.h"

#include "common/base/buffer.h"
#include "common/base/map.h"

#include <math.h>
#include <stdlib.h>

/* The members of a group that have one count. A group has very few of these. */
struct bunch {
    double count;
    size_t size;
    LIST_HEAD(, like_member) members;
    struct bunch *next;
};

struct like_group {
    const char *key;
    size_t size;
    double usual;
    struct bunch *bunches;
};

static struct map groups;

static struct bunch **place_of(struct like_group *group, double count)
{
    struct bunch **place = &group->bunches;
    while (*place && (*place)->count != count)
        place = &(*place)->next;
    return place;
}

static void leave(struct like_member *member)
{
    struct bunch **place = place_of(member->group, member->count);
    struct bunch *bunch = *place;
    LIST_REMOVE(member, link);
    member->group->size--;
    member->group = NULL;
    if (bunch && --bunch->size == 0) {
        *place = bunch->next;
        free(bunch);
    }
}

static void join(struct like_member *member, const char *key, double count)
{
    struct entry *entry = map_add(&groups, key);
    if (!entry->value)
        entry->value = allocate(sizeof(struct like_group));
    member->group = entry->value;
    member->group->key = entry->key;
    member->group->size++;
    member->count = count;
    struct bunch **place = place_of(member->group, count);
    if (!*place)
        *place = allocate(sizeof **place);
    (*place)->count = count;
    (*place)->size++;
    LIST_INSERT_HEAD(&(*place)->members, member, link);
}

static void review(struct like_group *group, void (*concerned)(const char *node))
{
    double before = group->usual;
    group->usual = 0;
    for (struct bunch *bunch = group->bunches; bunch; bunch = bunch->next) {
        if (bunch->size >= 2 && 2 * bunch->size > group->size)
            group->usual = bunch->count;
    }
    for (struct bunch *bunch = group->bunches; bunch && group->usual != before; bunch = bunch->next) {
        if (bunch->count >= fmax(before, group->usual))
            continue;
        struct like_member *member = NULL;
        LIST_FOREACH (member, &bunch->members, link)
            concerned(member->node);
    }
    if (!group->size)
        free(map_remove(&groups, group->key));
}

void like_nodes_set(struct like_member *member, const char *key, double count, void (*concerned)(const char *node))
{
    struct like_group *before = member->group;
    if (before && same_text(before->key, key) && member->count == count)
        return;
    if (before)
        leave(member);
    if (key)
        join(member, key, count);
    if (before && before != member->group)
        review(before, concerned);
    if (member->group)
        review(member->group, concerned);
}

double like_nodes_usual(const struct like_member *member)
{
    return member->group ? member->group->usual : 0;
}
