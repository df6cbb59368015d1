# MaintenancePolicies. The API server has checked their form, and the planner judges them against the nodes, so each is
# accepted here.

def claim: {};

def facts: {};

def place: empty;

def judge: {accepted: true, faults: []};
