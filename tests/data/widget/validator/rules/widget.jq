include "common/jq/host";

def forever: forever;

def itself: lazily("validator/rules/widget"; "itself");

def _fail_in($rule; $asked):
  if $asked == $rule then error("asked to fail")
  elif $asked == "\($rule)-loop" then forever
  elif $asked == "\($rule)-lazy-loop" then try lazily("validator/rules/widget"; "forever") catch forever
  elif $asked == "\($rule)-lazy-self" then lazily("validator/rules/widget"; "itself")
  elif $asked == "\($rule)-grow" then [range(1e12)]
  else .
  end;

def claim: .resource.spec | _fail_in("claim"; .fail) | {selector, fail, needs};

def facts: {};

def place:
  _fail_in("place"; [.selectedBy[].fail | values][0])
  | { labels: {"widget/seen": "true", "widget/count": (.selectedBy | length | tostring)},
      for: (.selectedBy | map_values({})),
      named: true };

def judge:
  _fail_in("judge"; .claim.fail)
  | {accepted: (.resource.spec.refuse | not), faults: [.resource.spec.refuse | values], views, objects};
