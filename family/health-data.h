/* Reads a family's `data.health`, which says how a node with broken devices can be told.
 *
 * The watcher uses it to choose the facts for a node's row, and the planner to turn those facts into signals. What they
 * must agree on is here. docs/reference/health.md describes the format. */
#pragma once
#include "common/base/value.h"

/* The signals that rigger finds by itself. Rules name them as they name a node's conditions. */
#define SIGNAL_UNHEALTHY "DevicesUnhealthy"
#define SIGNAL_NONE_ALLOCATABLE "NoDevicesAllocatable"
#define SIGNAL_MISSING "DevicesMissing"
#define SIGNAL_FEWER "FewerDevicesThanLikeNodes"
#define SIGNAL_CRASHING "OperandCrashing"

/* With this annotation, an administrator says how many devices a node is meant to offer. */
#define EXPECTED_DEVICES_ANNOTATION "rigger/expected-devices"

/* A fault must last this long before it is acted on, if no rule says otherwise. */
enum { SIGNAL_DEFAULT_SECONDS = 300 };

/* Gives the kinds file with what follows from its `data.health`, or an error: the signals of family/data/health.yaml,
 * and the labels that classes must have. In each rule, `condition` becomes a list. */
must_use jv health_data_implied(jv file);
/* Gives `data.health` with each of its selectors parsed, for health_data_selects. */
must_use jv health_data_parsed(jv health);
/* Whether one of the parsed selectors under `field` matches. */
bool health_data_selects(jv parsed, const char *field, jv labels);
/* Whether the extended resource of that name stands for the family's devices. */
bool health_data_has_resource(jv health, const char *resource);

/* The status in which a rule's condition is bad. */
const char *signal_rule_status(jv rule);
/* A rule's `for` in whole seconds, or `otherwise` if it has none that is valid. */
double signal_rule_seconds(jv rule, double otherwise);
/* Gives someone else's text as one line of at most so many bytes, without characters that steer a terminal. */
must_use jv signal_text(const char *text, size_t length, size_t most);
