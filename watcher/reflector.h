/* A reflector keeps a sink up to date with the objects of one kind in one scope, as client-go's does: it lists them in
 * pages, and then watches them.
 *
 * A list reaches the sink only when it is complete, because the objects of a missing page would look deleted (invariant
 * 3). A watch that breaks resumes where it was. One that has expired, or keeps breaking, starts again with a list.
 *
 * Reflectors with the same kind and sink may overlap. An object is then forgotten when the last of them releases it,
 * and never goes back to an older version. A sink must not open or close a reflector. */
#pragma once
#include "watcher/kind.h"
#include "watcher/object-text.h"
#include "watcher/splitter.h"

struct reflector;

/* What `read` returns if the item that is already stored for the object is to stay. */
extern void *const ITEM_UNCHANGED;

/* A sink turns objects into rows. A key is NAME or NAMESPACE/NAME. */
struct sink {
    /* Returns what is to be kept of an object, or NULL for nothing. It must change no table, as the list may still
     * fail. */
    void *(*read)(const struct reflector *reflector, const char *key, const struct scanned *object);
    void (*store)(const struct reflector *reflector, const char *key, void *item); /* consumes the item */
    void (*forget)(const struct reflector *reflector, const char *key);
    void (*discard)(void *item); /* frees an item that will not be stored */
};

enum reflector_state {
    REFLECTOR_WILL_LIST,  /* It lists when its timer fires. */
    REFLECTOR_LISTING,    /* It has asked for a page. */
    REFLECTOR_WILL_WATCH, /* It watches when its timer fires. */
    REFLECTOR_WATCHING,
    REFLECTOR_DONE, /* With --once, it has listed or given up. */
};

struct reflector {
    /* The caller of reflector_open fills in these. */
    struct kind *kind;
    const struct sink *sink;
    jv scope;
    bool metadata_only;
    bool busy;      /* Its events grow in number with the fleet, so they are read in batches; see API_BUSY_WATCH. */
    int page_items; /* This many objects are asked for at a time, or a default number if it is 0. */
    /* `wants` filters objects before the sink reads them. `on_reconnect` is called when the connection may have moved
     * to another server. Both may be NULL. */
    bool (*wants)(const struct scanned *object);
    void (*on_reconnect)(void);

    /* The caller may read these. */
    bool listed;     /* The sink has had a complete list. */
    jv error;        /* a string while it cannot list, else null */
    jv served;       /* the kind's row when it was opened */
    struct map held; /* from the key of each object that the sink has from it to its resourceVersion */

    /* The rest is private. */
    enum reflector_state state;
    jv version;      /* where the watch resumes; null if it must list */
    jv listing;      /* the scope of the list under way */
    jv extra_scopes; /* the narrower scopes that are still to be listed for reflector_extend */
    struct map staged;
    struct splitter splitter;
    struct api_call *call;
    struct timer timer;
    jv stream_error; /* the Status of an ERROR event */
    double watching_since;
    bool had_event;    /* The current watch has brought an event or a bookmark. */
    bool error_logged; /* So its recovery is logged too. */
    int failures;
    int silences; /* So many watches have fallen silent since the last bookmark. */
    struct reflector *next;
};

/* Starts a reflector with a copy of the fields that the caller has filled in. */
struct reflector *reflector_open(const struct reflector *wanted);
/* The sink forgets each object that no other reflector has. NULL is ignored. */
void reflector_close(struct reflector *reflector);
/* Lists all objects again, for when the sink has come to want more of them. It is not `listed` until then. */
void reflector_relist(struct reflector *reflector);
/* Lists only the objects in a narrower scope again. The watch pauses meanwhile, so that no event is lost or
 * overtaken. */
void reflector_extend(struct reflector *reflector, jv scope);
/* Lets go of an object that is no longer wanted. */
void reflector_release(struct reflector *reflector, const char *key);
/* Whether the sink has all that was asked for. */
bool reflector_complete(const struct reflector *reflector);
/* Whether any reflector is neither complete nor failing. */
bool reflectors_pending(void);
/* Handles one line of a watch. Returns false if the watch must end. */
bool reflector_take_event(struct reflector *reflector, struct span line);
