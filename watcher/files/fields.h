/* Names the fields in which an object says where it came from. */
#pragma once

#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"
/* An object from a file has its FILE:LINE in this field. */
#define SOURCE_FIELD "rigger/source"
/* This has the FILE:LINE of some of its fields, by their names as a fault gives them. */
#define SOURCES_FIELD "rigger/sources"
/* An object that `rigger plan` has rebuilt from a recording has its recorded {summary, generation} in this field. */
#define RECORDED_FIELD "rigger/recorded"
