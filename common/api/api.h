/* The client of the API server. It keeps many requests in flight on the event loop, within --kube-api-qps and
 * --kube-api-burst. Only the programs that talk to the cluster link it.
 *
 * Each request ends in exactly one callback, unless it is cancelled. Trying again is left to the caller, who alone
 * knows whether the request is still wanted. */
#pragma once
#include "common/format/json.h"

#define API_JSON "application/json"
#define API_APPLY "application/apply-patch+yaml"
#define API_MERGE_PATCH "application/merge-patch+json"
#define API_JSON_PATCH "application/json-patch+json"

/* Finds the server and the credentials. It tries --kubeconfig, KUBECONFIG, the pod's ServiceAccount and ~/.kube/config,
 * in that order. Returns null or an error. */
must_use jv api_open(void);
/* The namespace of the ServiceAccount or of the kubeconfig's context, or "". */
const char *api_namespace(void);
const char *api_server(void); /* It is for messages, so its login is hidden. */
/* Whether the server has answered any request yet. */
bool api_has_answered(void);

enum { API_NO_ANSWER = 0, API_NOT_SENT = -1 };

struct api_reply {
    int status;         /* HTTP's, API_NO_ANSWER, or API_NOT_SENT if `allowed` said no */
    struct span body;   /* It is none for a 2xx answer that went to on_data. */
    const char *cause;  /* Unless the status is 2xx, this is the Status's message or libcurl's. */
    double retry_after; /* seconds; 0 if not given */
    bool began;         /* a 2xx answer had begun, even if it then broke */
    bool fell_silent;   /* it was given up for the request's `silence` */
};

enum api_lane {
    API_ORDINARY, /* It waits its turn within the rate limit. */
    API_URGENT,   /* It is sent at once. */
    API_WATCH,    /* It is sent at once, and its answer may be quiet for long. */
    /* The same, on a second connection. For each read, libcurl visits all streams of a connection, so a watch with many
     * events is kept apart from the dozens of quiet ones. That connection can also be read in batches. */
    API_BUSY_WATCH,
};

struct api_request {
    const char *method, *path; /* The path includes the query. */
    const char *content_type, *accept;
    jv body;        /* sent only with a content_type */
    double timeout; /* in seconds, for the whole request; 0 means 30 */
    /* A watch that cannot be pinged, as over HTTP/1.1, is given up after so many seconds without a byte. */
    double silence;
    enum api_lane lane;
    /* This is called just before the request is sent, after any wait for the rate limit. If it returns false, nothing
     * is sent. It may be NULL. */
    bool (*allowed)(void *data);
    /* If this is not NULL, it gets a 2xx body as it arrives, and on_done gets none. If it returns false, the request
     * ends as API_NO_ANSWER. Such an answer must begin within 30 s. It must not call api_cancel or api_ask. */
    bool (*on_data)(const char *bytes, size_t length, void *data);
    /* This is called once, from the loop, and never from within api_send. Before that, only a 401 is tried again, if
     * there are fresh credentials. */
    void (*on_done)(const struct api_reply *reply, void *data);
    void *data;
};

/* A body that holds a recording's mark for a password is never sent, and gets the status 422. */
struct api_call;
struct api_call *api_send(const struct api_request *request); /* copies all that it needs */
void api_cancel(struct api_call *call);                       /* on_done is not called */
static inline bool api_ok(const struct api_reply *reply)
{
    return reply->status >= 200 && reply->status < 300;
}

/* For commands that may block. It turns the loop until the answer is there, and returns its parsed body or an error.
 * `status` may be NULL. */
must_use jv api_ask(const char *method, const char *path, const char *content_type, jv body, int *status);
/* The same, for a caller that tries again and so must know when. The caller owns `value`. */
struct api_answer {
    int status;
    double retry_after;
    jv value;
};
must_use struct api_answer api_await(const char *method, const char *path, const char *content_type, jv body);

/* The URL path for a kind, which is {apiVersion, resource, namespaced} as in a `synced` row. Each part is escaped.
 * `namespace_name`, `name` and `subresource` may be NULL or "". */
must_use jv api_path(jv kind, const char *namespace_name, const char *name, const char *subresource);
/* The same for one of Kubernetes' own namespaced kinds, as in ("v1", "pods", "default", NULL). */
must_use jv api_namespaced_path(const char *api_version, const char *resource, const char *namespace_name,
                                const char *name);
/* The same for an object's key, by the `synced` table; an error if its kind is not served. */
must_use jv api_path_of(const char *key, const char *subresource);
must_use jv api_escape(const char *text); /* for a query's value */
/* While the busy watches keep bringing events, they are read only once in this many seconds. The first few events after
 * a quiet time are read at once, and so is all that has come when anything else arrives from the server. */
void api_batch_busy_watches(double seconds);
