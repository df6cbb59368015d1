# Functions that rules borrow from C. common/rules/host.c answers them.

# A call goes out through `debug`, and its answer comes back through `input`.
def host_call($name): [$name, .] | debug | input | if has("error") then error(.error) else .value end;

# This is the 32-bit FNV-1a hash of a string, as a number.
def fnv: host_call("fnv");

# These read a data file, by its path from the data folder.
def file($path): $path | host_call("file");
def yaml_file($path): $path | host_call("yaml_file");

# This reads a shell file as an inline script. The applier does not count its wording as a change to a pod.
def script($path): $path | host_call("script");

# The same for a script whose effect differs with the resource. Each of $values replaces its key in the file. $words are
# what any script with this effect contains, or lacks after a "!", and a change of them does restart the pod.
def script($path; $values; $words):
  reduce ($values | to_entries[]) as $value (script($path); split($value.key) | join($value.value))
  | split("\n") | .[:1] + ["# means: \($words | join(" "))"] + .[1:] | join("\n");

def to_yaml: host_call("to_yaml");
def from_yaml: host_call("from_yaml");

# This runs a definition of a module as a program of its own, which is compiled on first use. libjq's time to compile a
# program grows faster than its length, and a part that is never used takes no time or memory.
def lazily($path; $entry): {"module": $path, $entry, input: .} | host_call("lazily")[];
